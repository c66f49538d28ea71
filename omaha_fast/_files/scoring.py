"""Score a block of rows, and name the columns that the results go in."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .. import _tables
from .._arrow import TEXT, from_numpy, strings
from .._deck import BOARD_SIZES, DECK_SIZE, FULL_BOARD
from .._describing import Category, high_names, low_names
from .._errors import FileError, quoted
from .._inputs.cards import Cards
from .._inputs.faults import HAND, explain
from .._kernels.rows import mark_tables, show_down
from .._showdown import empty_results
from .._threads import run_tasks
from .card_columns import read_cards
from .layout import Layout, group_name
from .options import Options
from .source import Block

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
        self.hands = np.column_stack([seat.sets() for seat in self.seats])
        self.boards = self.board.sets()
        self.board_sizes = range(FULL_BOARD + 1) if options.equity else BOARD_SIZES
        self.legal = np.empty(len(self.boards), dtype=np.bool_)
        mark_tables(self.hands, self.boards, self.board_sizes[0], self.legal)
        if options.equity:
            crowded = np.bitwise_count(self.hands).sum(axis=1) > DECK_SIZE - FULL_BOARD
            for row in np.flatnonzero(crowded & self.legal).tolist():
                self.problems.setdefault(row, "too few cards are left to finish the board")
        self.legal[list(self.problems)] = False

    def cause(self, row: int) -> str:
        if row in self.problems:
            return self.problems[row]
        hands = [(HAND, self.seats[0].given((row,)))]
        if len(self.seats) > 1:
            names = self.block.table.schema.names
            hands = [
                (f"the hand in {quoted(group_name(group, names))}", seat.given((row,)))
                for seat, group, cards in zip(
                    self.seats, self.layout.seats, self.hands[row], strict=True
                )
                if cards
            ]
        return explain(hands, self.board.given((row,)), board_sizes=self.board_sizes).cause

    def error(self, row: int) -> FileError:
        cause = self.cause(row)
        cause = cause if len(cause) <= LONGEST_CAUSE else cause[:LONGEST_CAUSE] + "..."
        if row not in self.problems:
            values = [quoted(cards.given((row,))) for cards in [*self.seats, self.board]]
            cause += f" ({', '.join(values)})"
        return FileError(f"{self.block.unit} {self.block.numbers[row]}: {cause}")


def score_block(block: Block, layout: Layout, options: Options, threads: int | None) -> Scored:
    rows = _Rows(block, layout, options)
    bad = np.flatnonzero(~rows.legal)
    if len(bad) and options.on_error == "stop":
        raise rows.error(int(bad[0]))
    causes = [rows.cause(row) for row in bad.tolist()]
    hands, boards = rows.hands, rows.boards
    hands[bad], boards[bad] = 0, 0

    highs, lows, shares = empty_results(*hands.shape)
    show_down(hands, boards, options.hilo, _tables.folded(options.rules), highs, lows, shares)
    equities = _equities(hands, boards, rows.legal, options, threads) if options.equity else shares
    scored = highs != _tables.NO_SCORE  # not a bad row, an empty seat or a board before the flop
    highs *= scored

    def column(kind: str, seat: int) -> pa.Array:
        if kind == "equity":
            return from_numpy(equities[:, seat], hands[:, seat] != 0)
        values = from_numpy(
            {"low": lows, "share": shares}.get(kind, highs)[:, seat], scored[:, seat]
        )
        if kind in ("description", "low"):
            return _names(options.rules if kind == "description" else None).take(values)
        return values

    seats = hands.shape[1]
    columns = [column(kind, seat) for seat in range(seats) for kind in _kinds(seats, options)]
    if options.on_error == "keep":
        columns.append(strings(causes).take(from_numpy(np.cumsum(~rows.legal) - 1, ~rows.legal)))
    by_score = np.bincount(highs.ravel(), minlength=_tables.WORST_SCORE + 1)[1:]
    categories = np.bincount(_tables.meanings(options.rules)[:, 0], by_score, max(Category) + 1)
    return Scored(columns, len(bad), categories.astype(np.int64))


def _equities(hands: Any, boards: Any, legal: Any, options: Options, threads: int | None) -> Any:
    from .._equity.counted import count_known, tables_per_task

    hands, boards = hands[legal], boards[legal]
    found, equities = np.empty(hands.shape), np.zeros((len(legal), hands.shape[1]))
    step = tables_per_task(hands.shape[1], 4, FULL_BOARD)

    def task(number: int) -> None:
        span = slice(number * step, (number + 1) * step)
        count_known(hands[span], boards[span], options.hilo, options.rules, found[span])

    run_tasks(task, -(-len(hands) // step), threads)
    equities[legal] = found
    return equities
