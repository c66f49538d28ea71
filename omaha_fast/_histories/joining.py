"""Join the tables of several batches or results, so that each hand counts once."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._runtime.arrow import from_numpy, to_numpy
from .columns import POOL, in_one_chunk
from .copies import merge_copies
from .seat_rows import hand_row_of_seats
from .tables import KEY, Part, make_part, networks_of, with_networks

PARTS_TO_MERGE = 20


def join_parts(parts: list[Part]) -> tuple[pa.Table, pa.Table, pa.Table]:
    """The hands, the seats and what was skipped. `parts` is emptied, to save memory."""
    parts.insert(0, make_part([], []))
    hands, seats, skipped, seat_counts, networks = merge_copies(_concatenated(parts))
    sites = in_one_chunk(hands["site"])
    ids = pc.dictionary_encode(in_one_chunk(hands["hand"]), memory_pool=POOL)
    narrowest = np.min_scalar_type(-len(sites.dictionary) - 1)
    for at, (column, code_type) in enumerate([(sites, narrowest), (ids, np.dtype(np.int32))]):
        codes = from_numpy(np.repeat(to_numpy(column.indices).astype(code_type), seat_counts))
        repeated = pa.DictionaryArray.from_arrays(codes, column.dictionary)
        seats = seats.add_column(at, KEY[at], repeated)
    return with_networks(hands, networks), seats, skipped


def as_part(hands: pa.Table, seats: pa.Table, skipped: pa.Table) -> Part:
    seat_counts = np.bincount(hand_row_of_seats(seats, hands)).astype(np.int8)
    return Part(hands, seats.drop_columns(KEY), skipped, seat_counts, networks_of(hands))


def in_larger_parts(parts: Iterator[Part]) -> Iterator[Part]:
    """Join parts as they come. Each has its own list of names, and small ones waste memory."""
    while some := list(islice(parts, PARTS_TO_MERGE)):
        hands, seats, skipped, seat_counts, networks = _concatenated(some)
        hands, seats, skipped = (table.combine_chunks(POOL) for table in (hands, seats, skipped))
        yield Part(hands, seats, skipped, seat_counts, networks)


def _concatenated(parts: list[Part]) -> Part:
    """Each column of text gets one dictionary, which grouping and joining need."""
    hands, seats, skipped, seat_counts, networks = zip(*parts, strict=True)
    tables = [pa.concat_tables(kind) for kind in (hands, seats, skipped)]
    del hands, seats, skipped
    parts.clear()
    for number in range(len(tables)):
        for at, field in enumerate(tables[number].schema):
            if pa.types.is_dictionary(field.type):
                column = in_one_chunk(tables[number][at])
                tables[number] = tables[number].set_column(at, field, column)
    hands, seats, skipped = tables
    return Part(hands, seats, skipped, np.concatenate(seat_counts), frozenset().union(*networks))
