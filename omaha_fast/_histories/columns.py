"""Arrow columns from Python's values, and for numpy."""

import struct
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from .._runtime.arrow import decoded, from_numpy, strings, to_numpy
from .ledger import CENTS

# Arrow's usual allocator holds on to freed memory: some 150 MB for a million hands.
POOL = pa.system_memory_pool()
EPOCH, SECOND = datetime(1970, 1, 1), timedelta(seconds=1)


def release_memory() -> None:
    """Neither allocator uses what the other has freed, so both hand it back between large steps."""
    pa.default_memory_pool().release_unused()
    POOL.release_unused()


def table_of(**columns: pa.Array) -> pa.Table:
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def text_column(values: Iterable[str | None]) -> pa.Array:
    return strings(values).cast(pa.string())


def dictionary_column(values: Sequence[str | None], code_type: DTypeLike = np.int32) -> pa.Array:
    distinct = [text for text in dict.fromkeys(values) if text is not None]
    codes: dict[str | None, int] = {text: code for code, text in enumerate(distinct)}
    codes[None] = -1
    return coded_column(integers([codes[text] for text in values]).astype(code_type), distinct)


def coded_column(codes: NDArray[np.integer], texts: Iterable[str]) -> pa.Array:
    """The text that each code stands for, or null for -1."""
    return pa.DictionaryArray.from_arrays(
        from_numpy(np.maximum(codes, 0), codes >= 0), text_column(texts)
    )


def integers(values: Sequence[int]) -> NDArray[np.int64]:
    """This takes less than half the time of `np.array`, which first looks at each value's type."""
    return np.frombuffer(struct.Struct(f"{len(values)}q").pack(*values), np.int64)


def number_column(values: Sequence[int], dtype: DTypeLike) -> pa.Array:
    return from_numpy(integers(values).astype(dtype))


def nullable_column(values: Sequence[float | None], dtype: DTypeLike) -> pa.Array:
    floats = np.array(values, np.float64)
    return from_numpy(np.nan_to_num(floats).astype(dtype), ~np.isnan(floats))


def money_column(cents: Sequence[int | None]) -> pa.Array:
    amounts = np.array(cents, np.float64) / CENTS  # None becomes NaN
    return from_numpy(amounts, ~np.isnan(amounts))


def time_column(times: Sequence[datetime | None]) -> pa.Array:
    seconds = [None if time is None else (time - EPOCH) // SECOND for time in times]
    return nullable_column(seconds, np.int64).cast(pa.timestamp("s"))


def as_numbers(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column for numpy. One that has nulls becomes floats, with NaN for them."""
    values = decoded(column)
    if not values.null_count:
        return to_numpy(values)
    return np.where(to_numpy(values.is_valid()), to_numpy(values), np.nan)


def as_codes(column: pa.ChunkedArray) -> tuple[NDArray[np.int32], list[str]]:
    """A dictionary column's codes, with -1 for a null, and the text of each code."""
    encoded = in_one_chunk(column)
    return codes_of(encoded), encoded.dictionary.to_pylist()


def codes_of(encoded: pa.DictionaryArray) -> NDArray[np.int32]:
    codes = to_numpy(encoded.indices)
    return np.where(to_numpy(encoded.is_valid()), codes, -1) if encoded.null_count else codes


def in_one_chunk(column: pa.ChunkedArray) -> pa.Array:
    if not column.num_chunks:
        return pa.nulls(0, column.type)
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks, POOL)


def with_column(table: pa.Table, name: str, column: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, column)


def with_whole_dictionaries(table: pa.Table) -> pa.Table:
    for at, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            table = table.set_column(at, field, in_one_chunk(table[at]))
    return table
