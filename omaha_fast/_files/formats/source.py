"""What every reader gives: a schema, where the cards are, and blocks of rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from ..columns.layout import Layout

ROWS_PER_BLOCK = 1 << 16
SAMPLE_ROWS = 50  # looked at to tell which columns hold cards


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


@dataclass
class Source:
    schema: pa.Schema
    layout: Layout
    # Each block is a call that finishes reading it, which any thread may make, and the fraction
    # of the file that lies up to its end.
    blocks: Iterator[tuple[Callable[[], Block], float]]
    notes: list[str] = field(default_factory=list)  # what was assumed about the file, so far
    partitions: tuple[str, ...] = ()  # the columns that came from the names of its folders


def sample_of(table: pa.Table) -> list[list[Any]]:
    """The first values of each column."""
    plain = (pa.types.is_temporal, pa.types.is_struct, pa.types.is_map)  # never cards
    return [
        [] if any(test(column.type) for test in plain) else column[:SAMPLE_ROWS].to_pylist()
        for column in table.columns
    ]
