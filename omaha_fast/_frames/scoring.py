"""Columns of cards in; columns of results, and the causes of the bad rows, out."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._cards.deck import ANY_BOARD, BOARD_SIZES, FEWEST_BOARD
from .._compile.arguments import IntRows
from .._equity.tables import enough_cards, table_equities
from .._inputs.cards import Cards
from .._inputs.faults import HAND, board_name, explain
from .._inputs.seated import Seated, TableSets
from .._lookup.game import Game
from .._lookup.tables import WORST_SCORE, meanings
from .._pots.payouts import table_payouts
from .._pots.showdown import play
from .._runtime.arrow import TEXT, from_numpy, strings
from .._runtime.errors import CardError, quoted
from .._scoring.calls import evaluate, evaluate_low
from .._scoring.describing import Category, high_names, low_names
from .bets import as_money, money_type, read_bet_columns
from .card_columns import Group, group_name, read_cards

ANY_STREET = "equity", "payout", "expected"  # the results that need no score beside them


class Places(NamedTuple):
    """The columns that hold each thing."""

    seats: Sequence[Group]
    boards: Sequence[Group]  # a second one may be empty in any row
    bets: Group = ()


class Wanted(NamedTuple):
    game: Game
    describe: bool
    equity: bool
    errors: bool  # a column of causes; without it, only the first bad row is explained
    chip: Decimal | None = None  # None without bets


class Scored(NamedTuple):
    columns: list[pa.Array]
    causes: dict[int, str]  # by row
    categories: NDArray[np.int64]  # hands, by the value of their Category


def score_frame(
    table: pa.Table, places: Places, wanted: Wanted, problems: dict[int, str], threads: int | None
) -> Scored:
    """The columns of `result_fields`. `problems` are the rows that are bad already."""
    problems, game, seats = dict(problems), wanted.game, places.seats
    hands = [read_cards(table, group, problems) for group in seats]
    boards, causes = [read_cards(table, group, problems) for group in places.boards], {}
    values = None if len(seats) > 1 or problems else _score_one_seat(hands[0], boards[0], game)
    if values is None:
        held = np.column_stack([hand.sets() for hand in hands])
        bets = (
            None
            if wanted.chip is None
            else read_bet_columns(table, places.bets, held != 0, wanted.chip, problems)
        )
        sets = TableSets(held, [board.sets() for board in boards], None, None)
        values, bad = _score_tables(sets, bets, wanted, problems, threads)
        names = [f"the hand in {quoted(group_name(seat, table.schema.names))}" for seat in seats]
        for row in np.flatnonzero(bad)[: None if wanted.errors else 1].tolist():
            seated = zip(names if len(seats) > 1 else [HAND], hands, held[row], strict=True)
            given = [
                (name, hand.given((row,))) for name, hand, has in seated if has or not seats[1:]
            ]
            shared = [
                (board_name(number), board.given((row,)))
                for number, board in enumerate(boards)
                if not number or sets.boards[number][row]
            ]
            shown = ", ".join(quoted(cards.given((row,))) for cards in [*hands, *boards])
            sizes = ANY_BOARD if bets is not None and len(given) == 1 else _board_sizes(wanted)
            causes[row] = problems.get(row) or (
                explain(given, shared, None, sizes).cause + f" ({shown})" * (not wanted.errors)
            )
    highs = values["score"]

    def column(kind: str, seat: int) -> pa.Array:
        numbers = values.get(kind, highs)[:, seat]
        found = from_numpy(numbers, numbers >= 0 if kind in ANY_STREET else highs[:, seat] != 0)
        if kind in ("description", "low"):
            return _names(game.rules if kind == "description" else None).take(found)
        return as_money(found, wanted.chip) if kind == "payout" and wanted.chip else found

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
    sets: TableSets, bets: IntRows | None, wanted: Wanted, problems: dict[int, str],
    threads: int | None,
) -> tuple[dict[str, NDArray[Any]], NDArray[np.bool_]]:  # fmt: skip
    """Results [row, seat] by kind, and the bad rows. No score is 0, and none of ANY_STREET -1."""
    held, game = sets.hands, wanted.game
    counts = 1 + sum(board != 0 for board in sets.boards[1:]) + np.zeros(len(held), dtype=int)

    def tables(rows: Any, count: int) -> Seated:
        hands, board, *more = (Cards.of_sets(side[rows]) for side in [held, *sets.boards[:count]])
        sizes = _board_sizes(wanted)
        return Seated(
            hands, board, sizes, vacancies=True, more_boards=more, uncontested=bets is not None
        )

    legal = np.zeros(len(held), dtype=np.bool_)
    for count in range(1, len(sets.boards) + 1):
        own = sets._replace(boards=sets.boards[:count])
        legal |= (fine := (counts == count) & tables(slice(0), count).legal(own))
        for row in np.flatnonzero(fine & ~enough_cards(own)).tolist() if wanted.equity else ():
            problems.setdefault(row, "too few cards are left to finish the board")
    legal[list(problems)] = False

    highs, lows, shares = (np.zeros(held.shape, kind) for kind in (np.uint16, np.uint8, float))
    equities, expected = np.full((2, *held.shape), -1.0)
    paid = np.full(held.shape, -1, dtype=np.int64)
    for count in range(1, len(sets.boards) + 1) if wanted.errors or legal.all() else ():
        rows = legal & (counts == count)
        shown = rows & (np.bitwise_count(sets.boards[:count]) >= FEWEST_BOARD).all(axis=0)
        (highs[shown], *_), (lows[shown], *_), shares[shown] = play(tables(shown, count), game, 1)
        if wanted.equity:
            equities[rows] = table_equities(tables(rows, count), None, game, threads)
        if bets is not None and wanted.equity:
            chips = table_equities(tables(rows, count), bets[rows], game, threads)
            expected[rows] = chips * float(wanted.chip or 1)
        elif bets is not None:
            paid[rows] = table_payouts(tables(rows, count), bets[rows], -1, game, 1)
    highs[held == 0], equities[held == 0] = 0, -1
    values = {"score": highs, "low": lows, "share": shares, "equity": equities}
    return values | {"payout": paid, "expected": expected}, ~legal


def _board_sizes(wanted: Wanted) -> range:
    return ANY_BOARD if wanted.equity else BOARD_SIZES


def result_fields(
    seat_names: Sequence[str], taken: Sequence[str], wanted: Wanted
) -> list[pa.Field]:
    """The columns to add. A name that the input has already gets a number instead."""
    suffixes = [f"_{name}" for name in seat_names] if len(seat_names) > 1 else [""]
    needed = [
        (kind + suffix, holds)
        for suffix in suffixes
        for kind, holds in _kinds(len(suffixes), wanted).items()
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


def _kinds(seats: int, wanted: Wanted) -> dict[str, pa.DataType]:
    chosen = [
        ("score", pa.uint16(), True),
        ("description", TEXT, wanted.describe),
        ("low", TEXT, wanted.game.hilo),
        ("share", pa.float64(), seats > 1),
        ("equity", pa.float64(), wanted.equity),
        ("payout", money_type(wanted.chip or Decimal(1)), wanted.chip and not wanted.equity),
        ("expected", pa.float64(), wanted.chip and wanted.equity),
    ]
    return {kind: holds for kind, holds, is_wanted in chosen if is_wanted}


@cache
def _names(rules: str | None) -> pa.Array:
    return strings((low_names() if rules is None else high_names(rules)).tolist())
