"""Open an input, and hand it to the reader for its format."""

import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..._paths.formats import STANDARD_STREAM, split_name
from ..._paths.messages import naming
from ..._runtime.arrow import from_numpy, strings
from ..._runtime.errors import FileError
from ..inputs import Input, Partitions
from ..options import Options
from .columnar import read_arrow, read_parquet
from .delimited import read_delimited
from .json_lines import read_json_lines
from .npy import read_npy
from .source import Block, Pending, Source
from .text_stream import TextStream

# How files begin.
_COMPRESSIONS = {rb"\x1f\x8b": "gzip", rb"\x28\xb5\x2f\xfd": "zstd"}
_BINARY = {rb"PAR1": "parquet", rb"\x93NUMPY": "npy", rb"ARROW1\0|\xff{4}...\0": "arrow"}
_JSON_LINES = {rb"(\xef\xbb\xbf)?\{": "jsonl"}
_EXPORT = "; export its table as CSV or Parquet"
_FOREIGN = {
    rb'(\xef\xbb\xbf)?\s*\[\s*(\{|\[\s*")': (
        "one JSON array; write an object a line, as `jq -c '.[]'` does"
    ),
    rb"PK\x03\x04": "a zip archive or a workbook; unzip it, or save the sheet as CSV",
    rb"\xd0\xcf\x11\xe0": "an old Excel workbook; save the sheet as CSV",
    rb"BZh.1AY&SY": "compressed with bzip2; unpack it first",
    rb"\xfd7zXZ": "compressed with xz; unpack it first",
    rb"\x04\x22\x4d\x18": "compressed with LZ4; unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar(\0|  \0)": "an archive of files; unpack it first",
    rb"SQLite format 3\0": "an SQLite database" + _EXPORT,
    rb".{8}DUCK..\0\0": "a DuckDB database" + _EXPORT,
    rb"\x80[\x02-\x05]": "a Python pickle" + _EXPORT,
    rb"\x89HDF": "an HDF5 file" + _EXPORT,
    rb"ORC.{0,16}[\0-\x08]": "an ORC file" + _EXPORT,
    rb"Obj\x01": "an Avro file" + _EXPORT,
    rb"FEA1.{0,64}\0": "a Feather file of version 1" + _EXPORT,
    rb"(RDX.\n)?X\n\0\0": "an R data file" + _EXPORT,
    rb"%PDF-": "a PDF document" + _EXPORT,
}
_NOT_TEXT = re.compile(rb"(?s)(?!\xff\xfe|\xfe\xff).{0,512}?([\x01-\x08\x0e-\x19]|\0{4})")


@contextmanager
def open_source(given: Input, options: Options, into_json: bool) -> Iterator[Source]:
    """`into_json` tells whether the output is JSON Lines, into which JSON passes as written."""
    with ExitStack() as stack:
        with naming(given.path):
            if given.table is None:
                source = _open(given, options, into_json, stack)
            else:
                source = read_arrow(_spooled_table(given.table, stack), options, given)
            source = _with_partitions(source, given.partitions)
        yield source


def _open(given: Input, options: Options, into_json: bool, stack: ExitStack) -> Source:
    path = given.path
    file: Any = sys.stdin.buffer if path == STANDARD_STREAM else Path(path).open("rb")  # noqa: SIM115
    if path != STANDARD_STREAM:
        stack.enter_context(file)
    if not hasattr(file, "peek"):
        file = io.BufferedReader(file)
    stream = file
    if compression := _starting(file.peek(), _COMPRESSIONS):
        stream = io.BufferedReader(pa.CompressedInputStream(file, compression))
    head = stream.peek()
    kind = _starting(head, _BINARY)
    if not kind and (foreign := _starting(head, _FOREIGN)):
        raise FileError(f"this is {foreign}")
    kind = kind or split_name(path)[1] or _starting(head, _JSON_LINES) or "csv"

    if kind in ("csv", "tsv"):
        size = os.path.getsize(path) if path != STANDARD_STREAM and file.seekable() else 0
        text = TextStream(stream, options.encoding, lambda: file.tell() / size if size else 0, [])
        try:
            return read_delimited(text, options)
        except FileError:
            if _NOT_TEXT.match(head):
                raise FileError("this is a binary file of an unknown format" + _EXPORT) from None
            raise
    if stream is not file or path == STANDARD_STREAM or not file.seekable():  # read more than once
        spooled = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, spooled)
        spooled.seek(0)
        stream = spooled
    if kind in ("parquet", "arrow"):
        return (read_arrow if kind == "arrow" else read_parquet)(stream, options, given)
    if kind == "npy":
        return read_npy(stream, options)
    return read_json_lines(stream, options, into_json)


def _spooled_table(table: Any, stack: ExitStack) -> Any:
    """An Arrow stream as a temporary file, as it may be larger than memory and is read twice."""
    spooled = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    batches = pa.RecordBatchReader.from_stream(table)
    with pa.ipc.new_stream(spooled, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    spooled.seek(0)
    return spooled


def _starting(head: bytes, marks: dict[bytes, str]) -> str | None:
    return next((name for mark, name in marks.items() if re.match(mark, head, re.DOTALL)), None)


def _with_partitions(source: Source, partitions: Partitions) -> Source:
    """Add the columns that only the names of the file's folders hold."""
    values = {
        key: _one_cell(value) for key, value in partitions.items() if key not in source.schema.names
    }

    def widened(read: Callable[[], Block]) -> Block:
        block = read()
        for key, value in values.items():
            block.table = block.table.append_column(key, pa.repeat(value[0], len(block.table)))
        return block

    fields = [*source.schema, *((key, value.type) for key, value in values.items())]
    blocks = (Pending(partial(widened, read), fraction) for read, fraction in source.blocks)
    schema = pa.schema(fields, source.schema.metadata)
    return replace(source, schema=schema, blocks=blocks, partitions=tuple(values))


def _one_cell(value: str | int | None) -> pa.Array:
    if value is None:
        return pa.nulls(1)
    return strings([value]) if isinstance(value, str) else from_numpy(np.array([value]))
