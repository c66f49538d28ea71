"""Columns of any type as text, as CSV cells and as JSON values, with no loop over rows."""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._compile.arguments import BytesOut, Ints, IntsOut
from .._compile.kernels import kernel
from .._runtime.arrow import (
    TEXT,
    decoded,
    from_numpy,
    from_text,
    is_list,
    list_lengths,
    literal,
    strings,
    text_bytes,
    to_numpy,
)

Column: TypeAlias = pa.Array | pa.ChunkedArray
MOST_PLACES = 6  # with more decimals, Arrow gives small amounts an exponent
LONGEST_AMOUNT = 20  # the digits of an int64, and a point
POINT, ZERO = np.uint64(ord(".")), np.uint64(ord("0"))


def joined(parts: Sequence[Any], separator: str = "") -> pa.Array:
    """Each row's parts end to end. A null part counts as empty."""
    return pc.binary_join_element_wise(*parts, literal(separator), null_handling="replace")


def join_lists(lists: pa.Array, items: pa.Array, separator: str) -> pa.Array:
    """Join `items`, the text of the flattened `lists`, within each list."""
    bounds = from_numpy(np.concatenate([[0], np.cumsum(list_lengths(lists))]))
    return pc.binary_join(pa.LargeListArray.from_arrays(bounds, items), literal(separator))


def _null_where_null(array: pa.Array, texts: pa.Array) -> pa.Array:
    return pc.if_else(array.is_valid(), texts, pa.nulls(1, TEXT)[0]) if array.null_count else texts


@cache
def _small_numbers() -> pa.Array:
    return from_numpy(np.arange(1 << 16)).cast(TEXT)


def cell_text(column: Column) -> pa.Array:
    """Each value as it would be typed; lists and records as JSON. Nulls stay null."""
    array = decoded(column)
    if pa.types.is_nested(array.type):
        return _null_where_null(array, json_text(array))
    if array.type == pa.uint16():  # scores: looking them up is quicker than spelling them
        return _small_numbers().take(array)
    if pa.types.is_decimal128(array.type) and (texts := _money_text(array)) is not None:
        return texts
    try:
        return array.cast(TEXT)
    except pa.ArrowException:  # bytes that are not text, and types with no text form in Arrow
        values = array.to_pylist()
        return strings(
            None if value is None else value.hex() if isinstance(value, bytes) else str(value)
            for value in values
        )


def _money_text(amounts: pa.Array) -> pa.Array | None:
    """Decimals of a usual size, as Arrow would spell them at three times the cost; else None."""
    places = amounts.type.scale
    if not (len(amounts) and 0 < places <= MOST_PLACES):
        return None
    words = np.frombuffer(amounts.buffers()[1], np.int64, 2 * len(amounts), 16 * amounts.offset)
    low_words, high_words = words[::2], words[1::2]
    present = to_numpy(amounts.is_valid())
    if (present & ((high_words != 0) | (low_words < 0))).any():
        return None
    text, bounds = (
        np.empty(len(amounts) * LONGEST_AMOUNT, np.uint8),
        np.empty(len(amounts) + 1, np.int64),
    )
    spell_amounts(low_words * present, places, text, bounds)
    return from_text(text, bounds, present)


@kernel(plain=lambda units, *_: 10 * len(units))
def spell_amounts(units: Ints, places: int, text: BytesOut, bounds: IntsOut) -> None:
    """Write each number with a point before its last `places` digits, backwards from the end."""
    at = bounds[len(units)] = len(text)
    for row in range(len(units) - 1, -1, -1):
        rest, digits = np.uint64(units[row]), 0
        while rest or digits <= places:
            if digits == places:
                at -= 1
                text[at] = POINT
            at -= 1
            text[at] = ZERO + rest % np.uint64(10)
            rest, digits = rest // np.uint64(10), digits + 1
        bounds[row] = at


def csv_text(column: Column, delimiter: str) -> pa.Array:
    """Cells, quoted only where they must be. A null is an empty one."""
    texts, special = cell_text(column), delimiter + '"\r\n'
    texts = texts.fill_null(literal("")) if texts.null_count else texts
    data = text_bytes(texts).tobytes()
    if not any(character in data for character in special.encode()):
        return texts
    quoted = joined([literal('"'), pc.replace_substring(texts, '"', '""'), literal('"')])
    return pc.if_else(pc.match_substring_regex(texts, f"[{special}]"), quoted, texts)


def json_text(column: Column) -> pa.Array:
    array = decoded(column)
    kind = array.type
    if pa.types.is_map(kind):
        return json_text(array.cast(pa.list_(pa.struct([kind.key_field, kind.item_field]))))
    if is_list(kind):
        items = join_lists(array, json_text(array.flatten()), ",")
        texts = joined([literal("["), items, literal("]")])
    elif pa.types.is_struct(kind):
        members = json_members([field.name for field in kind], array.flatten())
        texts = joined([pa.nulls(len(array), TEXT), literal("{"), *members, literal("}")])
    elif pa.types.is_nested(kind):
        texts = strings(json.dumps(value, default=str) for value in array.to_pylist())
    elif pa.types.is_floating(kind):  # JSON has no infinity and no NaN
        finite = pc.is_finite(array.cast(pa.float64()))
        texts = pc.if_else(finite, array.cast(TEXT), literal("null"))
    elif pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        texts = array.cast(TEXT)
    else:
        texts = joined([literal('"'), _escaped(cell_text(array)), literal('"')])
    return _null_where_null(array, texts).fill_null(literal("null"))


def json_members(names: Sequence[str], columns: Sequence[Column]) -> list[Any]:
    """Parts that, joined, are the inside of each row's JSON object."""
    parts = []
    for number, (name, column) in enumerate(zip(names, columns, strict=True)):
        key = "," * bool(number) + json.dumps(name, ensure_ascii=False) + ":"
        parts += [strings([key])[0], json_text(column)]
    return parts


def _escaped(texts: pa.Array) -> pa.Array:
    present = {found.decode() for found in re.findall(rb'[\0-\x1f"\\]', text_bytes(texts))}
    for character in sorted(present, reverse=True):  # the backslash goes first
        texts = pc.replace_substring(texts, character, json.dumps(character)[1:-1])
    return texts
