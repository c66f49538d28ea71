"""Columns of cards in; columns of results, and the causes of the bad rows, out."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._cards.deck import ANY_BOARD, BOARD_SIZES, DECK_SIZE, FEWEST_BOARD, FULL_BOARD
from .._cards.sets import Sets
from .._equity.tables import table_equities
from .._inputs.cards import Cards
from .._inputs.faults import BOARD, HAND, explain
from .._inputs.seated import Seated, TableSets
from .._lookup.game import Game
from .._lookup.tables import WORST_SCORE, meanings
from .._pots.showdown import play
from .._runtime.arrow import TEXT, from_numpy, strings
from .._runtime.errors import CardError, quoted
from .._scoring.calls import evaluate, evaluate_low
from .._scoring.describing import Category, high_names, low_names
from .card_columns import Group, group_name, read_cards

_TYPES = {
    "score": pa.uint16(),
    "description": TEXT,
    "low": TEXT,
    "share": pa.float64(),
    "equity": pa.float64(),
}


class Wanted(NamedTuple):
    game: Game
    describe: bool
    equity: bool
    errors: bool  # a column of causes; without it, only the first bad row is explained


class Scored(NamedTuple):
    columns: list[pa.Array]
    causes: dict[int, str]  # by row
    categories: NDArray[np.int64]  # hands, by the value of their Category


def score_frame(
    table: pa.Table, seats: Sequence[Group], board: Group, wanted: Wanted,
    problems: dict[int, str], threads: int | None,
) -> Scored:  # fmt: skip
    """The columns of `result_fields`. `problems` are the rows that are bad already."""
    problems, game = dict(problems), wanted.game
    hands = [read_cards(table, group, problems) for group in seats]
    boards, causes = read_cards(table, board, problems), {}
    values = None if len(seats) > 1 or problems else _score_one_seat(hands[0], boards, game)
    if values is None:
        values, held, bad = _score_tables(hands, boards, wanted, problems, threads)
        names = [f"the hand in {quoted(group_name(seat, table.schema.names))}" for seat in seats]
        for row in np.flatnonzero(bad)[: None if wanted.errors else 1].tolist():
            seated = zip(names if len(seats) > 1 else [HAND], hands, held[row], strict=True)
            given = [
                (name, hand.given((row,))) for name, hand, has in seated if has or not seats[1:]
            ]
            shown = ", ".join(quoted(cards.given((row,))) for cards in [*hands, boards])
            causes[row] = problems.get(row) or (
                explain(given, [(BOARD, boards.given((row,)))], None, _board_sizes(wanted)).cause
                + f" ({shown})" * (not wanted.errors)
            )
    highs = values["score"]

    def column(kind: str, seat: int) -> pa.Array:
        numbers = values.get(kind, highs)[:, seat]
        found = from_numpy(numbers, numbers >= 0 if kind == "equity" else highs[:, seat] != 0)
        if kind in ("description", "low"):
            return _names(game.rules if kind == "description" else None).take(found)
        return found

    kinds = _kinds(len(seats), wanted)
    columns = [column(kind, seat) for seat in range(len(seats)) for kind in kinds]
    if wanted.errors:
        bad = np.isin(np.arange(len(table)), list(causes))
        columns.append(strings(causes.values()).take(from_numpy(np.cumsum(bad) - 1, bad)))
    by_score = np.bincount(highs.ravel(), minlength=WORST_SCORE + 1)[1:]
    categories = np.bincount(meanings(game.rules)[:, 0], by_score, max(Category) + 1)
    return Scored(columns, causes, categories.astype(np.int64))


def _score_one_seat(hands: Cards, boards: Cards, game: Game) -> dict[str, NDArray[Any]] | None:
    """The usual block, one column of legal hands, needs no showdown."""
    try:
        values = {"score": evaluate(hands, boards, rules=game.rules, threads=1)[:, None]}
    except CardError:
        return None
    return values | ({"low": evaluate_low(hands, boards, threads=1)[:, None]} if game.hilo else {})


def _score_tables(
    hands: list[Cards], boards: Cards, wanted: Wanted, problems: dict[int, str], threads: int | None
) -> tuple[dict[str, NDArray[Any]], Sets, NDArray[np.bool_]]:
    """Results [row, seat] by kind, the hands, and the bad rows. No score is 0, no equity -1."""
    held, shared = np.column_stack([hand.sets() for hand in hands]), boards.sets()

    def tables(rows: Any) -> Seated:
        sides = Cards.of_sets(held[rows]), Cards.of_sets(shared[rows])
        return Seated(*sides, _board_sizes(wanted), vacancies=True)

    legal = tables(slice(0)).legal(TableSets(held, [shared], None, None))
    crowded = np.bitwise_count(held).sum(axis=1) > DECK_SIZE - FULL_BOARD
    for row in np.flatnonzero(crowded & legal & wanted.equity).tolist():
        problems.setdefault(row, "too few cards are left to finish the board")
    legal[list(problems)] = False
    highs, lows, shares = (np.zeros(held.shape, kind) for kind in (np.uint16, np.uint8, float))
    equities = np.full(held.shape, -1.0)
    if wanted.errors or legal.all():
        shown = legal & (np.bitwise_count(shared) >= FEWEST_BOARD)
        (highs[shown],), (lows[shown],), shares[shown] = play(tables(shown), wanted.game, 1)
        if wanted.equity:
            equities[legal] = table_equities(tables(legal), None, wanted.game, threads)
    highs[held == 0], equities[held == 0] = 0, -1
    return {"score": highs, "low": lows, "share": shares, "equity": equities}, held, ~legal


def _board_sizes(wanted: Wanted) -> range:
    return ANY_BOARD if wanted.equity else BOARD_SIZES


def result_fields(
    seat_names: Sequence[str], taken: Sequence[str], wanted: Wanted
) -> list[pa.Field]:
    """The columns to add. A name that the input has already gets a number instead."""
    suffixes = [f"_{name}" for name in seat_names] if len(seat_names) > 1 else [""]
    needed = [
        (kind + suffix, _TYPES[kind])
        for suffix in suffixes
        for kind in _kinds(len(suffixes), wanted)
    ]
    used, fields = {name.casefold() for name in taken}, []
    for base, kind in needed + [("error", TEXT)] * wanted.errors:
        name, copies = base, 1
        while name.casefold() in used:
            copies += 1
            name = f"{base}_{copies}"
        used.add(name.casefold())
        fields.append(pa.field(name, kind))
    return fields


def _kinds(seats: int, wanted: Wanted) -> list[str]:
    chosen = [True, wanted.describe, wanted.game.hilo, seats > 1, wanted.equity]
    return [kind for kind, is_wanted in zip(_TYPES, chosen, strict=True) if is_wanted]


@cache
def _names(rules: str | None) -> pa.Array:
    return strings((low_names() if rules is None else high_names(rules)).tolist())
