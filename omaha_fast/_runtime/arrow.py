"""Move data in and out of Arrow by its buffers.

`pa.array`, `pa.scalar`, `to_numpy` and a Python value given to a compute function all import
pandas if it is installed, which costs half a second and is not ours to do.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

TEXT = pa.large_string()


def _bits(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _validity(present: NDArray[np.bool_] | None) -> pa.Buffer | None:
    return None if present is None or present.all() else _bits(present)


def from_numpy(values: NDArray[Any], present: NDArray[np.bool_] | None = None) -> pa.Array:
    """Numbers or truths, null wherever they are not `present`."""
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    data = _bits(values) if values.dtype == np.bool_ else pa.py_buffer(values)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [_validity(present), data])


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """Numbers or truths. What lies under a null is undefined."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).view(np.bool_)
    if pa.types.is_floating(array.type):
        kind = "f"
    else:
        kind = "u" if pa.types.is_unsigned_integer(array.type) else "i"
    dtype = np.dtype(f"{kind}{array.type.byte_width}")
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)


def from_text(
    data: Any, bounds: NDArray[Any], present: NDArray[np.bool_] | None = None
) -> pa.Array:
    """The strings between consecutive `bounds` of UTF-8 bytes, null where not `present`."""
    offsets = pa.py_buffer(bounds.astype(np.int64, copy=False))
    buffers = [_validity(present), offsets, pa.py_buffer(data)]
    return pa.Array.from_buffers(TEXT, len(bounds) - 1, buffers)


def to_text(texts: pa.Array) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """The bytes of a string or large string array, and its bounds in them."""
    _, offsets, data = texts.buffers()
    dtype = np.dtype(np.int64 if texts.type == TEXT else np.int32)
    if not len(texts):
        return np.empty(0, np.uint8), np.zeros(1, dtype)
    bounds = np.frombuffer(offsets, dtype, len(texts) + 1, texts.offset * dtype.itemsize)
    return np.frombuffer(data or b"", dtype=np.uint8), bounds


def text_bytes(texts: pa.Array) -> memoryview:
    """All the strings, end to end."""
    data, bounds = to_text(texts)
    return data[bounds[0] : bounds[-1]].data


def strings(values: Iterable[str | None]) -> pa.Array:
    values = list(values)
    parts = [(value or "").encode(errors="replace") for value in values]
    present = np.array([value is not None for value in values], dtype=np.bool_)
    return from_text(b"".join(parts), np.cumsum([0, *map(len, parts)]), present)


@cache
def literal(text: str) -> pa.Scalar:
    return strings([text])[0]


def is_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return is_text(kind.value_type)
    return kind in (pa.string(), TEXT, pa.string_view(), pa.null())


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def decoded(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column in one piece, with a dictionary's values in place of its indices."""
    if isinstance(column, pa.ChunkedArray):
        if pa.types.is_dictionary(column.type) and column.num_chunks:
            return pa.concat_arrays([decoded(chunk) for chunk in column.chunks])
        if not column.num_chunks:
            return decoded(pa.nulls(0, column.type))
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        values = column.dictionary
        return (values.cast(TEXT) if values.type == pa.string_view() else values).take(
            column.indices
        )
    return column


def list_lengths(lists: pa.Array) -> NDArray[np.int64]:
    """The length of each list, 0 for a null: how `flatten` sees them."""
    lengths = to_numpy(lists.value_lengths()).astype(np.int64)
    return lengths * to_numpy(lists.is_valid()) if lists.null_count else lengths
