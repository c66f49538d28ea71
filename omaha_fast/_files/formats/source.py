"""What every reader gives: a schema, where the cards are, and blocks of rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from ..columns.layout import SAMPLE_ROWS, Layout

ROWS_PER_BLOCK = 1 << 16
CELLS_PER_BLOCK = 1 << 23  # which limits the rows if there are very many columns


@dataclass
class Block:
    table: pa.Table
    unit: str  # "line" or "row"
    numbers: Any  # each row's number, counted from 1 as an editor does
    problems: dict[int, str] = field(default_factory=dict)  # rows that could not be read whole
    json_lines: pa.Array | None = None  # the rows as they were written, if that was JSON

    def place(self, row: int) -> str:
        """How a message about this row begins."""
        return f"{self.unit} {self.numbers[row]}: "

    def cut(self, start: int, stop: int) -> "Block":
        problems = {
            row - start: cause for row, cause in self.problems.items() if start <= row < stop
        }
        lines = None if self.json_lines is None else self.json_lines[start:stop]
        return Block(self.table[start:stop], self.unit, self.numbers[start:stop], problems, lines)


class Pending(NamedTuple):
    """A block whose reading any thread may finish."""

    read: Callable[[], Block]
    fraction: float  # of the file, up to the end of this block


@dataclass
class Source:
    schema: pa.Schema
    layout: Layout
    blocks: Iterator[Pending]
    notes: list[str] = field(default_factory=list)  # what was assumed about the file, so far
    partitions: tuple[str, ...] = ()  # the columns that came from the names of its folders
    unread: tuple[str, ...] = ()  # keys of JSON lines that pass through without being columns


def sample_of(table: pa.Table) -> list[list[Any]]:
    """The values in the first rows of each column, without nulls."""
    never_cards = (pa.types.is_temporal, pa.types.is_struct, pa.types.is_map)
    sample = []
    for column in table[:SAMPLE_ROWS].columns:
        is_empty = column.null_count == len(column)
        is_skipped = is_empty or any(test(column.type) for test in never_cards)
        values = [] if is_skipped else column.to_pylist()
        sample.append([value for value in values if value is not None])
    return sample
