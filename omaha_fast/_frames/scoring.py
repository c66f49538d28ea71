"""Score a block of rows, and name the columns that the results go in."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._cards.deck import BOARD_SIZES, DECK_SIZE, FULL_BOARD
from .._files.columns.layout import Layout
from .._files.columns.names import group_name
from .._files.formats.source import Block
from .._files.options import Options
from .._inputs.cards import Cards
from .._inputs.faults import HAND, explain
from .._lookup import tables as _tables
from .._pots.showdown import empty_results
from .._runtime.arrow import TEXT, from_numpy, strings
from .._runtime.errors import CardError, FileError, quoted
from .._runtime.threads import run_tasks
from .._scoring.calls import evaluate, evaluate_low
from .._scoring.describing import Category, high_names, low_names
from .._scoring.rows import mark_tables, show_down
from .card_columns import read_cards, refuse_late_cards

LONGEST_CAUSE = 400  # characters in a message; the error column has the whole cause
_TYPES = {
    "score": pa.uint16(),
    "description": TEXT,
    "low": TEXT,
    "share": pa.float64(),
    "equity": pa.float64(),
}


class Scored(NamedTuple):
    columns: list[pa.Array]
    bad_rows: int
    categories: NDArray[np.int64]  # hands, by the value of their Category


class Results(NamedTuple):
    values: dict[str, NDArray[Any]]  # [row, seat], by kind; a score of 0 is no score
    seated: NDArray[np.bool_]  # [row, seat]; nobody is seated in a bad row
    causes: list[str]  # of the bad rows


def _kinds(seats: int, options: Options) -> list[str]:
    wanted = [True, options.describe, options.hilo, seats > 1, options.equity]
    return [kind for kind, is_wanted in zip(_TYPES, wanted, strict=True) if is_wanted]


def result_fields(
    seat_names: Sequence[str], taken: Sequence[str], options: Options
) -> list[pa.Field]:
    """The columns to add. A name that the input has already gets a number instead."""
    suffixes = [f"_{name}" for name in seat_names] if len(seat_names) > 1 else [""]
    wanted = [
        (kind + suffix, _TYPES[kind])
        for suffix in suffixes
        for kind in _kinds(len(suffixes), options)
    ]
    used, fields = {name.casefold() for name in taken}, []
    for base, kind in wanted + [("error", TEXT)] * (options.on_error == "keep"):
        name, copies = base, 1
        while name.casefold() in used:
            copies += 1
            name = f"{base}_{copies}"
        used.add(name.casefold())
        fields.append(pa.field(name, kind))
    return fields


@cache
def _names(rules: str | None) -> pa.Array:
    return strings((low_names() if rules is None else high_names(rules)).tolist())


class _Rows:
    """A block's cards, and what is wrong with them."""

    def __init__(self, block: Block, layout: Layout, options: Options) -> None:
        self.block, self.layout, self.problems = block, layout, dict(block.problems)
        self.seats: list[Cards] = [
            read_cards(block.table, group, self.problems) for group in layout.seats
        ]
        self.board = read_cards(block.table, layout.board, self.problems)
        self.options = options
        self.board_sizes = range(FULL_BOARD + 1) if options.equity else BOARD_SIZES

    def score_if_plain(self) -> Results | None:
        """The usual block, one even column of legal hands, goes through the batch kernels."""
        hole, board, options = self.seats[0], self.board, self.options
        if len(self.seats) > 1 or self.problems or hole.padded or board.padded:
            return None
        try:
            highs = evaluate(hole.ids, board.ids, rules=options.rules, threads=1)
        except CardError:
            return None
        results = {"score": highs[:, None]}
        if options.hilo:
            results["low"] = evaluate_low(hole.ids, board.ids, threads=1)[:, None]
        return Results(results, np.ones((len(hole.ids), 1), dtype=np.bool_), [])

    def score(self, threads: int | None) -> Results:
        options, boards = self.options, self.board.sets()
        hands = np.column_stack([seat.sets() for seat in self.seats])
        legal = np.empty(len(boards), dtype=np.bool_)
        mark_tables(hands, boards, self.board_sizes[0], legal)
        if options.equity:
            crowded = np.bitwise_count(hands).sum(axis=1) > DECK_SIZE - FULL_BOARD
            for row in np.flatnonzero(crowded & legal).tolist():
                self.problems.setdefault(row, "too few cards are left to finish the board")
        legal[list(self.problems)] = False
        bad = np.flatnonzero(~legal).tolist()
        if bad and options.on_error == "stop":
            raise self.error(bad[0], hands[bad[0]])
        causes = [self.cause(row, hands[row]) for row in bad]
        hands[bad], boards[bad] = 0, 0

        highs, lows, shares = empty_results(*hands.shape)
        show_down(hands, boards, options.hilo, _tables.folded(options.rules), highs, lows, shares)
        highs[highs == _tables.NO_SCORE] = 0
        results = {"score": highs, "low": lows, "share": shares}
        if options.equity:
            results["equity"] = _equities(hands, boards, legal, options, threads)
        return Results(results, hands != 0, causes)

    def cause(self, row: int, held: Any) -> str:
        if row in self.problems:
            return self.problems[row]
        hands = [(HAND, self.seats[0].given((row,)))]
        if len(self.seats) > 1:
            names = self.block.table.schema.names
            hands = [
                (f"the hand in {quoted(group_name(group, names))}", seat.given((row,)))
                for seat, group, cards in zip(self.seats, self.layout.seats, held, strict=True)
                if cards
            ]
        return explain(hands, self.board.given((row,)), board_sizes=self.board_sizes).cause

    def error(self, row: int, held: Any) -> FileError:
        cause = self.cause(row, held)
        cause = cause if len(cause) <= LONGEST_CAUSE else cause[:LONGEST_CAUSE] + "..."
        if row not in self.problems:
            values = [quoted(cards.given((row,))) for cards in [*self.seats, self.board]]
            cause += f" ({', '.join(values)})"
        return FileError(self.block.place(row) + cause)


def score_block(block: Block, layout: Layout, options: Options, threads: int | None) -> Scored:
    refuse_late_cards(block, layout)
    rows = _Rows(block, layout, options)
    values, seated, causes = rows.score_if_plain() or rows.score(threads)
    highs = values["score"]

    def column(kind: str, seat: int) -> pa.Array:
        present = seated[:, seat] if kind == "equity" else highs[:, seat] != 0
        numbers = from_numpy(values.get(kind, highs)[:, seat], present)
        if kind in ("description", "low"):
            return _names(options.rules if kind == "description" else None).take(numbers)
        return numbers

    seats = len(layout.seats)
    columns = [column(kind, seat) for seat in range(seats) for kind in _kinds(seats, options)]
    if options.on_error == "keep":
        bad = np.asarray(~seated.any(axis=1))
        columns.append(strings(causes).take(from_numpy(np.cumsum(bad) - 1, bad)))
    by_score = np.bincount(highs.ravel(), minlength=_tables.WORST_SCORE + 1)[1:]
    categories = np.bincount(_tables.meanings(options.rules)[:, 0], by_score, max(Category) + 1)
    return Scored(columns, len(causes), categories.astype(np.int64))


def _equities(hands: Any, boards: Any, legal: Any, options: Options, threads: int | None) -> Any:
    from .._equity.counting.counted import count_known, tables_per_task

    hands, boards = hands[legal], boards[legal]
    found, equities = np.empty(hands.shape), np.zeros((len(legal), hands.shape[1]))
    hole_cards = int(np.bitwise_count(hands).max(initial=0))
    to_come = FULL_BOARD - int(np.bitwise_count(boards).min(initial=FULL_BOARD))
    step = tables_per_task(hands.shape[1], hole_cards, to_come)

    def task(number: int) -> None:
        span = slice(number * step, (number + 1) * step)
        count_known(hands[span], boards[span], options.hilo, options.rules, found[span])

    run_tasks(task, -(-len(hands) // step), threads)
    equities[legal] = found
    return equities
