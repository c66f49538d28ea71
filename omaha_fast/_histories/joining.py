"""Join the tables of several batches or results, so that each hand counts once."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy, to_numpy
from .actions import count_actions
from .columns import POOL, in_one_chunk, release_memory, with_column, with_whole_dictionaries
from .copies import merge_copies
from .seat_rows import hand_row_of_seats
from .tables import KEY, Part, make_part, networks_of, with_networks

PARTS_TO_MERGE = 8
TABLES = ("hands", "seats", "skipped", "actions")


def join_parts(parts: list[Part]) -> tuple[pa.Table, pa.Table, pa.Table, pa.Table]:
    """The hands, seats, what was skipped, and actions. `parts` is emptied, to save memory."""
    parts.insert(0, make_part([], []))
    part = merge_copies(_concatenated(parts))
    release_memory()  # before the keys add to it
    return as_tables(part)


def as_tables(part: Part) -> tuple[pa.Table, pa.Table, pa.Table, pa.Table]:
    """`site` and `hand` have one type in all the tables, or other tools could not join them."""
    sites = in_one_chunk(part.hands["site"])
    ids = pc.dictionary_encode(in_one_chunk(part.hands["hand"]), memory_pool=POOL)
    hands = with_key(part.hands.drop_columns(KEY), sites, ids, np.ones(len(ids), np.int8))
    return (
        with_networks(hands, part.networks),
        with_key(part.seats, sites, ids, part.seat_counts),
        part.skipped,
        with_key(part.actions, sites, ids, part.action_counts),
    )


def no_actions() -> pa.Table:
    return join_parts([])[-1]


def as_part(hands: pa.Table, seats: pa.Table, skipped: pa.Table, actions: pa.Table) -> Part:
    sites = hands["site"].cast(pa.dictionary(pa.int32(), pa.string()))
    return Part(
        with_column(with_column(hands, "site", sites), "hand", decoded(hands["hand"])),
        seats.drop_columns(KEY),
        skipped,
        actions.drop_columns(KEY),
        np.bincount(hand_row_of_seats(seats, hands)).astype(np.int8),
        count_actions(actions, hands),
        networks_of(hands),
    )


def in_larger_parts(parts: Iterator[Part]) -> Iterator[Part]:
    """Join parts as they come. Each has its own list of names, and small ones waste memory."""
    while some := list(islice(parts, PARTS_TO_MERGE)):
        part = _concatenated(some)
        yield part._replace(**{name: getattr(part, name).combine_chunks(POOL) for name in TABLES})


def with_key(
    table: pa.Table, sites: pa.Array, ids: pa.Array, counts: NDArray[np.integer]
) -> pa.Table:
    """`table` has `counts` rows for each hand."""
    narrowest = np.min_scalar_type(-len(sites.dictionary) - 1)
    for at, (column, code_type) in enumerate([(sites, narrowest), (ids, np.dtype(np.int32))]):
        codes = from_numpy(np.repeat(to_numpy(column.indices).astype(code_type), counts))
        repeated = pa.DictionaryArray.from_arrays(codes, column.dictionary)
        table = table.add_column(at, KEY[at], repeated)
    return table


def _concatenated(parts: list[Part]) -> Part:
    """Each column of text gets one dictionary, which grouping and joining need."""
    tables = {name: pa.concat_tables([getattr(part, name) for part in parts]) for name in TABLES}
    seat_counts = np.concatenate([part.seat_counts for part in parts])
    action_counts = np.concatenate([part.action_counts for part in parts])
    networks = frozenset().union(*(part.networks for part in parts))
    parts.clear()
    for name in TABLES:
        tables[name] = with_whole_dictionaries(tables[name])
    release_memory()
    return Part(**tables, seat_counts=seat_counts, action_counts=action_counts, networks=networks)
