"""Put each seat beside its hand. The two tables are in the same order, so no join is needed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy, to_numpy
from .columns import POOL, in_one_chunk, with_column
from .tables import KEY


def seats_with_hands(
    seats: pa.Table,
    hands: pa.Table,
    chosen: pa.ChunkedArray | None = None,
    columns: Sequence[str] | None = None,
) -> pa.Table:
    """The seats, each followed by its hand's columns. Rows and columns may be chosen."""
    rows, hands = from_numpy(hand_row_of_seats(seats, hands)), hands.drop_columns(KEY)
    if columns is not None:
        seats, hands = (
            t.select([n for n in t.column_names if n in columns]) for t in (seats, hands)
        )
    if chosen is not None:
        seats, rows = (pc.filter(part, chosen, memory_pool=POOL) for part in (seats, rows))
    taken = pc.take(hands, rows, memory_pool=POOL)
    names = seats.column_names + hands.column_names
    return pa.Table.from_arrays(seats.columns + taken.columns, names)


def blocks_with_hands(seats: pa.Table, hands: pa.Table, size: int) -> Iterator[pa.Table]:
    """The same in blocks of `size` hands, for writing. All at once would double the memory."""
    bounds = np.searchsorted(
        hand_row_of_seats(seats, hands), range(0, len(hands) + size, size)
    ).tolist()
    for number, (start, stop) in enumerate(pairwise(bounds)):
        block = seats_with_hands(seats.slice(start, stop - start), hands.slice(number * size, size))
        # Parquet would store every id and name again with each block.
        for name in ("hand", "player", "table", "file"):
            block = with_column(block, name, decoded(block[name]).dictionary_encode())
        yield block


def with_preflop_named(block: pa.Table) -> pa.Table:
    """In CSV, pandas reads an empty text as a null, with or without quotes."""
    boards = pc.replace_substring_regex(block["all_in_board"], "^$", "preflop")
    return with_column(block, "all_in_board", boards)


def hand_row_of_seats(seats: pa.Table, hands: pa.Table) -> NDArray[np.int32]:
    """For each seat, the row of its hand."""
    rows = np.zeros(len(seats), np.int32)
    for name in KEY:
        codes = to_numpy(in_one_chunk(seats[name]).indices)
        rows[1:] |= codes[1:] != codes[:-1]
    np.cumsum(rows, out=rows)
    if len(hands) != (rows[-1] + 1 if len(rows) else 0):
        raise ValueError("`seats` must have the seats of `hands`, in the same order")
    return rows
