"""The three tables: make them from settled hands, and join them so that each hand counts once."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from .._runtime.arrow import decoded, from_numpy, strings, to_numpy
from .._runtime.warning import warn_user
from .ledger import CENTS, Hand
from .showdowns import all_in_boards
from .sources import Skipped

KEY = ["site", "hand"]
PARTS_TO_MERGE = 20
# Arrow's usual allocator holds on to freed memory: some 150 MB for a million hands.
POOL = pa.system_memory_pool()
EPOCH, SECOND = datetime(1970, 1, 1), timedelta(seconds=1)


class Part(NamedTuple):
    """Some hands. Their seats are in the same order, and have no `site` or `hand` yet."""

    hands: pa.Table
    seats: pa.Table
    skipped: pa.Table
    sizes: NDArray[np.int8]  # the number of seats in each hand


def make_part(hands: Sequence[Hand], skipped: Sequence[Skipped]) -> Part:
    sizes = np.array([len(hand.seats) for hand in hands], np.int8)
    return Part(_hand_table(hands), _seat_table(hands), _skipped_table(skipped), sizes)


def as_part(hands: pa.Table, seats: pa.Table, skipped: pa.Table) -> Part:
    sizes = np.bincount(hand_rows(seats, hands)).astype(np.int8)
    return Part(hands, seats.drop_columns(KEY), skipped, sizes)


def in_larger_parts(parts: Iterator[Part]) -> Iterator[Part]:
    """Merge parts as they come. Each has its own list of names, and small ones waste memory."""
    while some := list(islice(parts, PARTS_TO_MERGE)):
        *tables, sizes = zip(*some, strict=True)
        hands, seats, skipped = (pa.concat_tables(kind).combine_chunks(POOL) for kind in tables)
        yield Part(hands, seats, skipped, np.concatenate(sizes))


def join_parts(parts: list[Part]) -> tuple[pa.Table, pa.Table, pa.Table]:
    """One set of tables, with the first copy of each hand. `parts` is emptied, to save memory."""
    parts.insert(0, make_part([], []))
    hands = _concatenated([part.hands for part in parts])
    ids = pc.dictionary_encode(whole(hands["hand"]), memory_pool=POOL)
    is_first = _first_copies(hands, ids)
    seats, skipped, sizes = [], [], []
    for keep in np.split(is_first, np.cumsum([len(part.hands) for part in parts])[:-1]):
        part = parts.pop(0)
        seats.append(_kept(part.seats, np.repeat(keep, part.sizes)))
        skipped.append(part.skipped)
        sizes.append(part.sizes * keep)

    joined, seat_counts = _concatenated(seats), np.concatenate(sizes)
    sites = whole(hands["site"])
    narrowest = np.min_scalar_type(-len(sites.dictionary) - 1)
    for at, (column, code_type) in enumerate([(sites, narrowest), (ids, np.dtype(np.int32))]):
        codes = from_numpy(np.repeat(to_numpy(column.indices).astype(code_type), seat_counts))
        repeated = pa.DictionaryArray.from_arrays(codes, column.dictionary)
        joined = joined.add_column(at, KEY[at], repeated)
    return _kept(hands, is_first), joined, _concatenated(skipped)


def hand_rows(seats: pa.Table, hands: pa.Table) -> NDArray[np.int32]:
    """For each seat, the row of its hand."""
    rows = np.zeros(len(seats), np.int32)
    for name in KEY:
        codes = to_numpy(whole(seats[name]).indices)
        rows[1:] |= codes[1:] != codes[:-1]
    np.cumsum(rows, out=rows)
    if len(hands) != (rows[-1] + 1 if len(rows) else 0):
        raise ValueError("`seats` must have the seats of `hands`, in the same order")
    return rows


def with_hands(
    seats: pa.Table,
    hands: pa.Table,
    chosen: pa.ChunkedArray | None = None,
    columns: Sequence[str] | None = None,
) -> pa.Table:
    """The seats, each followed by its hand's columns. Rows and columns may be chosen."""
    rows, hands = from_numpy(hand_rows(seats, hands)), hands.drop_columns(KEY)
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
    """`with_hands` in blocks of `size` hands, for writing. All at once would double the memory."""
    bounds = np.searchsorted(hand_rows(seats, hands), range(0, len(hands) + size, size)).tolist()
    for number, (start, stop) in enumerate(pairwise(bounds)):
        block = with_hands(seats.slice(start, stop - start), hands.slice(number * size, size))
        # Parquet would store every id and name again with each block.
        for name in ("hand", "player", "table", "file"):
            own = decoded(block[name]).dictionary_encode()
            block = block.set_column(block.column_names.index(name), name, own)
        yield block


def numbers(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column for numpy. One that has nulls becomes floats, with NaN for them."""
    values = decoded(column)
    if not values.null_count:
        return to_numpy(values)
    return np.where(to_numpy(values.is_valid()), to_numpy(values), np.nan)


def _hand_table(hands: Sequence[Hand]) -> pa.Table:
    times = [None if hand.time is None else (hand.time - EPOCH) // SECOND for hand in hands]
    later_runs = [hand.boards[1:] for hand in hands]
    return _table(
        site=_repeating([hand.site for hand in hands]),
        hand=_text([hand.id for hand in hands]),
        time=_nullable(times, np.int64).cast(pa.timestamp("s")),
        table=_repeating([hand.table for hand in hands]),
        tournament=_plain([hand.tournament for hand in hands], np.bool_),
        currency=_repeating([hand.currency for hand in hands]),
        big_blind=_money([hand.big_blind for hand in hands]),
        hole_cards=_plain([hand.hole_cards for hand in hands], np.int8),
        hilo=_plain([hand.variant.hilo for hand in hands], np.bool_),
        button=_nullable([hand.button for hand in hands], np.int8),
        board=_text(["".join(hand.boards[0]) for hand in hands]),
        more_boards=pa.ListArray.from_arrays(
            from_numpy(np.cumsum([0, *map(len, later_runs)], dtype=np.int32)),
            _text(["".join(board) for boards in later_runs for board in boards]),
        ),
        total_pot=_money([hand.total_pot for hand in hands]),
        rake=_money([hand.rake or 0 for hand in hands]),
        all_in_board=_text(
            ["".join(all_in_boards(hand)[0]) if hand.adjusted else None for hand in hands]
        ),
        file=_repeating([hand.file for hand in hands]),
        line=_plain([hand.line for hand in hands], np.int64),
    )


def _seat_table(hands: Sequence[Hand]) -> pa.Table:
    seats = [seat for hand in hands for seat in hand.seats]
    holes = [
        "".join(seat.cards) if len(seat.cards) == hand.hole_cards else None
        for hand in hands
        for seat in hand.seats
    ]
    stack = np.array([seat.stack for seat in seats], np.int64)
    put_in = stack - np.array([seat.left for seat in seats], np.int64)
    won = np.array([seat.collected + seat.cash_out for seat in seats], np.int64)
    net = won - put_in + np.array([seat.insurance for seat in seats], np.int64)
    expected = np.array([seat.expected for seat in seats], np.float64)  # None becomes NaN
    return _table(
        seat=_plain([seat.number for seat in seats], np.int8),
        player=_repeating([seat.name for seat in seats]),
        hero=_plain([seat.hero for seat in seats], np.bool_),
        position=_repeating([seat.position for seat in seats], np.int8),
        stack=from_numpy(stack / CENTS),
        hole=_text(holes),
        folded=_plain([seat.folded for seat in seats], np.bool_),
        put_in=from_numpy(put_in / CENTS),
        won=from_numpy(won / CENTS),
        net=from_numpy(net / CENTS),
        equity=_nullable([seat.equity for seat in seats], np.float64),
        expected_net=from_numpy(np.where(np.isnan(expected), net, expected - put_in) / CENTS),
    )


def _skipped_table(skipped: Sequence[Skipped]) -> pa.Table:
    return _table(
        file=_repeating([row.file for row in skipped]),
        line=_nullable([row.line for row in skipped], np.int64),
        hand=_text([row.hand for row in skipped]),
        cause=_repeating([row.cause for row in skipped]),
    )


def _table(**columns: pa.Array) -> pa.Table:
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def _text(values: Iterable[str | None]) -> pa.Array:
    return strings(values).cast(pa.string())


def _repeating(values: Sequence[str | None], code_type: DTypeLike = np.int32) -> pa.Array:
    distinct = [text for text in dict.fromkeys(values) if text is not None]
    codes: dict[str | None, int] = {text: code for code, text in enumerate(distinct)}
    indices = _nullable(list(map(codes.get, values)), code_type)
    return pa.DictionaryArray.from_arrays(indices, _text(distinct))


def _plain(values: Sequence[int], dtype: DTypeLike) -> pa.Array:
    return from_numpy(np.array(values, dtype))


def _nullable(values: Sequence[float | None], dtype: DTypeLike) -> pa.Array:
    floats = np.array(values, np.float64)
    return from_numpy(np.nan_to_num(floats).astype(dtype), ~np.isnan(floats))


def _money(amounts: Sequence[int]) -> pa.Array:
    return from_numpy(np.array(amounts, np.int64) / CENTS)


def whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks, POOL)


def _kept(table: pa.Table, keep: NDArray[np.bool_]) -> pa.Table:
    return table if keep.all() else pc.filter(table, from_numpy(keep), memory_pool=POOL)


def _first_copies(hands: pa.Table, ids: pa.DictionaryArray) -> NDArray[np.bool_]:
    if len(ids.dictionary) == len(ids):
        return np.ones(len(ids), np.bool_)
    sites = to_numpy(whole(hands["site"]).indices).astype(np.int64)
    keys = sites * len(ids) + to_numpy(ids.indices)
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    first = firsts[kinds]
    pots = numbers(hands["total_pot"])
    tables = numbers(pa.chunked_array([whole(hands["table"]).indices]))
    unlike = np.flatnonzero((pots != pots[first]) | (abs(tables - tables[first]) > 0))
    if len(unlike):
        (row,) = hands.select(["hand", "file", "line"]).slice(unlike[0], 1).to_pylist()
        warn_user(
            f"{len(unlike):,} of the hands had the id of an earlier hand but another pot or table, "
            f"and only the earlier one was kept. The first is hand {row['hand']} at "
            f"{row['file']}, line {row['line']}"
        )
    return first == np.arange(len(ids))


def _concatenated(tables: list[pa.Table]) -> pa.Table:
    """Each column of text gets one dictionary, which grouping and joining need."""
    table = pa.concat_tables(tables)
    tables.clear()
    for at, name in enumerate(table.column_names):
        if pa.types.is_dictionary(table[at].type):
            table = table.set_column(at, name, whole(table[at]))
    return table
