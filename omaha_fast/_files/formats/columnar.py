"""Read Parquet, and Arrow IPC, which is also Feather."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ..._runtime.arrow import TEXT, from_numpy, to_numpy
from ..._runtime.errors import FileError
from ..columns.layout import SAMPLE_ROWS, find_layout
from ..inputs import Input
from ..options import Options
from .source import ROWS_PER_BLOCK, Block, Pending, Source, sample_of

Batches = Callable[[int], Iterator[pa.RecordBatch]]  # from the start, of at most so many rows


def read_parquet(file: Any, options: Options, given: Input) -> Source:
    from pyarrow.parquet import ParquetFile

    fine, coarse = (
        ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=unit)
        for unit in ("ns", "us")
    )
    # INT96 times have nanoseconds, of which 64 bits hold only the years 1678 to 2261. The parts
    # of a dataset must agree on a unit, so they take microseconds wherever those lose nothing.
    parquet, notes = fine, []
    if times := [column.path for column in fine.schema if column.physical_type == "INT96"]:
        if not _casts(coarse, fine, times):
            _refuse_lost_nanoseconds(fine, coarse, times)
            parquet, notes = coarse, ["read times to the microsecond, to keep their distant years"]
        elif not given.alone and _casts(fine, coarse, times):
            parquet = coarse
    batches = partial(parquet.iter_batches, use_threads=False)
    return _source(parquet.schema_arrow, batches, parquet.metadata.num_rows, options, given, notes)


def _casts(parquet: Any, other: Any, columns: list[str]) -> bool:
    """Whether these columns fit the types that `other` reads them as."""
    ours, theirs = (
        one.iter_batches(columns=columns, use_threads=False) for one in (parquet, other)
    )
    try:
        for batch, target in zip(ours, theirs, strict=True):
            batch.cast(target.schema)
    except pa.ArrowInvalid:
        return False
    return True


def _refuse_lost_nanoseconds(fine: Any, coarse: Any, columns: list[str]) -> None:
    """A distant year overflows alike in both products, so only nanoseconds tell them apart."""
    readers = (one.iter_batches(columns=columns, use_threads=False) for one in (fine, coarse))
    for batches in zip(*readers, strict=True):
        times = (_whole_numbers(batch.to_struct_array()) for batch in batches)
        if any((nanos != micros * 1000).any() for nanos, micros in zip(*times, strict=True)):
            raise FileError(
                "its times have both nanoseconds and years outside 1678 to 2261, and no type holds "
                "both. To drop the nanoseconds, pass evaluate_file the table from "
                "pyarrow.parquet.read_table(path, coerce_int96_timestamp_unit='us')"
            )


def _whole_numbers(array: pa.Array) -> Iterator[Any]:
    """The times in a column of any depth, in their own unit and without nulls."""
    if pa.types.is_struct(array.type):
        for member in array.flatten():
            yield from _whole_numbers(member)
    elif pa.types.is_nested(array.type):
        yield from _whole_numbers(array.values)
    elif pa.types.is_timestamp(array.type):
        yield to_numpy(array.drop_null().cast(pa.int64()))


def read_arrow(file: Any, options: Options, given: Input) -> Source:
    is_stream = file.read(6) != b"ARROW1"

    def opened() -> Any:
        file.seek(0)
        return (pa.ipc.open_stream if is_stream else pa.ipc.open_file)(file)

    stored = opened().schema
    schema = pa.schema(_without_views(pa.struct(stored)), stored.metadata)

    def batches(rows: int) -> Iterator[pa.RecordBatch]:
        reader = opened()
        for batch in (
            reader if is_stream else map(reader.get_batch, range(reader.num_record_batches))
        ):
            batch.validate(full=True)  # the reader trusts the file's offsets
            batch = batch if schema == stored else batch.cast(schema)
            yield from (batch.slice(start, rows) for start in range(0, len(batch), rows))

    rows = sum(map(len, batches(ROWS_PER_BLOCK)))
    return _source(schema, batches, rows, options, given, [])


def _without_views(kind: pa.DataType) -> pa.DataType:
    """Polars stores text as views, which much of Arrow cannot yet work on."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_views(field.type)) for field in kind])
    if pa.types.is_list(kind):
        return pa.list_(kind.value_field.with_type(_without_views(kind.value_type)))
    if pa.types.is_large_list(kind):
        return pa.large_list(_without_views(kind.value_type))
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(_without_views(kind.value_type), kind.list_size)
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _without_views(kind.value_type), kind.ordered)
    if kind == pa.binary_view():
        return pa.large_binary()
    return TEXT if kind == pa.string_view() else kind


def _source(
    schema: pa.Schema, batches: Batches, rows: int, options: Options, given: Input, notes: list[str]
) -> Source:
    first = next(batches(SAMPLE_ROWS), None)
    sample = sample_of(pa.Table.from_batches([] if first is None else [first], schema))
    schema, index = _with_index(schema, rows, notes)
    # The cards may be in a partition column; those come last.
    more = {key: [value] for key, value in given.partitions.items() if key not in schema.names}
    sample += [[]] * (index is not None) + list(more.values())
    layout = find_layout([*schema.names, *more], sample, options)

    def blocks() -> Iterator[Pending]:
        done = 0
        for batch in batches(ROWS_PER_BLOCK):
            start, done, columns = done, done + len(batch), batch.columns
            if index is not None:
                columns.append(from_numpy(index.start + index.step * np.arange(start, done)))
            table = pa.Table.from_arrays(columns, schema=schema)
            yield Pending(partial(Block, table, "row", range(start + 1, done + 1)), done / rows)

    return Source(schema, layout, blocks(), notes)


def _with_index(schema: pa.Schema, rows: int, notes: list[str]) -> tuple[pa.Schema, range | None]:
    """pandas stores evenly spaced ids only as a range in its metadata. Give them a column."""
    try:
        pandas = schema.pandas_metadata
        (stored,) = pandas["index_columns"]
        name, index = stored["name"], range(stored["start"], stored["stop"], stored["step"])
        column = {"name": name, "field_name": str(name), "metadata": None}
        pandas["columns"].append(column | {"pandas_type": "int64", "numpy_type": "int64"})
    except (TypeError, KeyError, ValueError):  # not from pandas, or the index is a column already
        return schema, None
    if name is None or str(name) in schema.names:
        return schema, None
    if len(index) != rows:
        notes.append(f"pandas did not store which rows have which {name}, so that is left out")
        return schema, None
    metadata = schema.metadata | {b"pandas": json.dumps(pandas | {"index_columns": [str(name)]})}
    return pa.schema([*schema, (str(name), pa.int64())], metadata), index
