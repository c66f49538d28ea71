"""Give tables our column types and order of rows again, after Parquet, pandas or Polars."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy
from .._runtime.errors import quoted
from .columns import POOL, as_numbers, codes_of, in_one_chunk
from .joining import TABLES, join_parts, with_key
from .ledger import LAST_SEAT_NUMBER
from .tables import KEY, networks_of, with_networks

Rows = NDArray[np.intp]
HANDS_PER_BLOCK = 5_000  # bounds the memory for checking every action
ORDER_IN_HAND = {"seats": "seat", "actions": "order"}
LACKED_BY_OLD_PICKLES = ("limit", "utc", "last_street", "showdown")
USE_FILTER = "to choose hands, use `filter`"


def conformed(given: Mapping[str, object]) -> dict[str, pa.Table]:
    """The tables with our columns alone, and each hand's rows in the order of `hands`."""
    tables = {name: _as_table(name, given[name]) for name in TABLES}
    networks = networks_of(tables["hands"])
    tables = {name: _with_our_types(name, table) for name, table in tables.items()}
    hands = tables["hands"]
    sites, ids = (in_one_chunk(hands[name]) for name in KEY)
    counts = {}
    for name, order in ORDER_IN_HAND.items():
        table, counts[name] = _in_order_of_hands(name, tables[name], hands, order)
        tables[name] = with_key(table.drop_columns(KEY), sites, ids, counts[name])
    if not counts["seats"].all():
        raise ValueError(f"`seats` must have the seats of `hands`; {USE_FILTER}")
    _check_hands_are_whole(tables, counts)
    hands = with_key(hands.drop_columns(KEY), sites, ids, np.ones(len(hands), np.int8))
    return tables | {"hands": with_networks(hands, networks)}


def _check_hands_are_whole(tables: Mapping[str, pa.Table], counts: Mapping[str, Rows]) -> None:
    """With a row lost or doubled, one seat's actions or chips would pass for another's."""
    bounds = {name: np.append(0, np.cumsum(rows)) for name, rows in counts.items()}
    hands = tables["hands"]

    def part(name: str, column: str, start: int, stop: int) -> NDArray[np.integer]:
        numbers = as_numbers(tables[name][column][bounds[name][start] : bounds[name][stop]])
        is_seat = (numbers >= 0) & (numbers <= LAST_SEAT_NUMBER)
        if column == "seat" and not is_seat.all():
            raise ValueError(f"`{name}` has a `seat` that is not from 0 to {LAST_SEAT_NUMBER}")
        return numbers

    for start, stop in pairwise([*range(0, len(hands), HANDS_PER_BLOCK), len(hands)]):
        seat_counts, action_counts = (counts[name][start:stop] for name in ORDER_IN_HAND)
        rows = np.arange(stop - start)
        is_taken = np.zeros((len(rows), LAST_SEAT_NUMBER + 1), np.bool_)
        is_taken[rows.repeat(seat_counts), part("seats", "seat", start, stop)] = True
        hand_rows = rows.repeat(action_counts)
        orders = np.arange(len(hand_rows)) - (np.cumsum(action_counts) - action_counts)[hand_rows]
        faults = {
            "`seats` has a seat twice": rows[np.count_nonzero(is_taken, axis=1) < seat_counts],
            "`actions` lacks an action, or has one twice": hand_rows[
                part("actions", "order", start, stop) != orders
            ],
            "`actions` has a seat that `seats` lacks": hand_rows[
                ~is_taken[hand_rows, part("actions", "seat", start, stop)]
            ],
        }
        for cause, wrong in faults.items():
            if len(wrong):
                hand = quoted(hands["hand"][start + int(wrong[0])].as_py())
                raise ValueError(f"in hand {hand}, {cause}; {USE_FILTER}")


def _as_table(name: str, table: object) -> pa.Table:
    if isinstance(table, pa.Table):
        return table
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"{name} must be a table of pyarrow, pandas or Polars, not {quoted(table)}")
    return pa.table(table)


@cache
def _empty_tables() -> dict[str, pa.Table]:
    return dict(zip(TABLES, join_parts([]), strict=True))


def _with_our_types(name: str, table: pa.Table) -> pa.Table:
    model, columns = _empty_tables()[name], []
    for field in model.schema:
        if field.name not in table.column_names:
            if field.name not in LACKED_BY_OLD_PICKLES:
                raise ValueError(f"`{name}` has no column {field.name!r}")
            table = table.append_column(field, pa.nulls(len(table), field.type))
        try:
            if name != "skipped" and field.name in KEY:
                columns.append(_as_key(table[field.name]))
            else:
                columns.append(_like(in_one_chunk(model[field.name]), table[field.name]))
        except pa.ArrowException as error:
            raise ValueError(f"the column {field.name!r} of `{name}`: {error}") from None
    return pa.Table.from_arrays(columns, model.column_names)


def _as_key(column: pa.ChunkedArray) -> pa.Array:
    if column.null_count:
        raise pa.ArrowInvalid("it has an empty cell")
    return _encoded(column)


def _like(model: pa.Array, column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if column.null_count == len(column):  # pandas and DuckDB cannot tell its type
        column = pa.chunked_array([pa.nulls(len(column), model.type)])
    if not pa.types.is_dictionary(model.type):
        is_same = column.type.equals(model.type, check_metadata=True)
        return column if is_same else decoded(column).cast(model.type)
    encoded = _encoded(column).cast(model.type)
    if len(model.dictionary) and not encoded.dictionary.equals(model.dictionary):
        return pa.concat_arrays([model, encoded], POOL)  # streets and actions keep their codes
    return encoded


def _encoded(column: pa.ChunkedArray) -> pa.Array:
    kind = column.type
    if column.num_chunks and pa.types.is_dictionary(kind) and kind.value_type == pa.string():
        return in_one_chunk(column)
    return decoded(column).cast(pa.string()).dictionary_encode()


def _in_order_of_hands(
    name: str, table: pa.Table, hands: pa.Table, order: str
) -> tuple[pa.Table, Rows]:
    """The table, and the number of its rows for each hand. It is copied only if out of order."""
    is_start = np.zeros(len(table), np.bool_)
    is_start[:1] = True
    for key in KEY:
        codes = codes_of(in_one_chunk(table[key]))
        is_start[1:] |= codes[1:] != codes[:-1]
    starts = np.flatnonzero(is_start)
    lengths = np.diff(starts, append=len(table))
    rows = _hand_rows(name, table.select(KEY).take(from_numpy(starts)), hands)
    places = as_numbers(table[order])
    if (np.diff(rows) <= 0).any() or not (is_start[1:] | (places[1:] > places[:-1])).all():
        table = table.take(from_numpy(np.lexsort((places, np.repeat(rows, lengths)))))
    return table, np.bincount(rows, lengths, len(hands)).astype(np.intp)


def _hand_rows(name: str, keys: pa.Table, hands: pa.Table) -> Rows:
    """The row in `hands` of each site and hand."""
    wanted, known = _key_numbers(keys, hands), _key_numbers(hands, hands)
    order = np.argsort(known, kind="stable")
    if (np.diff(known[order]) == 0).any():
        raise ValueError("`hands` has a hand twice; to join results, use `Histories.concat`")
    places = np.searchsorted(known[order], wanted)
    if (is_absent := np.append(known[order], -1)[places] != wanted).any():
        hand = quoted(keys["hand"][int(is_absent.argmax())].as_py())
        raise ValueError(f"`{name}` has hand {hand}, which `hands` lacks; {USE_FILTER}")
    return order[places]


def _key_numbers(table: pa.Table, hands: pa.Table) -> NDArray[np.int64]:
    """A number for each row's site and hand, made of their codes in `hands`."""
    numbers = np.zeros(len(table), np.int64)
    for key in KEY:
        column, texts = in_one_chunk(table[key]), in_one_chunk(hands[key]).dictionary
        codes = codes_of(column)
        if not column.dictionary.equals(texts):
            places = as_numbers(pc.index_in(column.dictionary, texts))
            codes = np.nan_to_num(places, nan=len(texts)).astype(np.int32)[codes]
        numbers = numbers * (len(texts) + 1) + codes
    return numbers
