"""Open an input, and hand it to the reader for its format."""

import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..._runtime.errors import FileError
from ..naming import naming
from ..options import Options
from ..paths import STANDARD_STREAM, split_name
from .delimited import read_delimited
from .json_lines import read_json_lines
from .npy import read_npy
from .parquet import read_parquet
from .source import Source
from .text_stream import TextStream

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_FORMATS = {b"PAR1": "parquet", b"\x93NUMPY": "npy", b"{": "jsonl", b"\xef\xbb\xbf{": "jsonl"}
_ZIP = b"PK\x03\x04"
_JSON_ARRAY = re.compile(rb'(\xef\xbb\xbf)?\s*\[\s*(\{|\[\s*")')


def _starting(stream: Any, marks: dict[bytes, str]) -> str | None:
    head = stream.peek(8)
    return next((name for mark, name in marks.items() if head.startswith(mark)), None)


@contextmanager
def open_source(path: str, options: Options) -> Iterator[Source]:
    with ExitStack() as stack:
        with naming(path):
            source = _open(path, options, stack)
        yield source


def _open(path: str, options: Options, stack: ExitStack) -> Source:
    file: Any = sys.stdin.buffer if path == STANDARD_STREAM else Path(path).open("rb")  # noqa: SIM115
    if path != STANDARD_STREAM:
        stack.enter_context(file)
    if not hasattr(file, "peek"):
        file = io.BufferedReader(file)
    stream = file
    if compression := _starting(file, _COMPRESSIONS):
        stream = io.BufferedReader(pa.CompressedInputStream(file, compression))
    if stream.peek(4).startswith(_ZIP):
        raise FileError("this is a zip archive or a workbook; save the sheet as CSV")
    if _JSON_ARRAY.match(stream.peek(64)):
        raise FileError("this is one JSON array; write an object a line, as `jq -c '.[]'` does")
    named, found = split_name(path)[1], _starting(stream, _FORMATS)
    kind = found if found in ("parquet", "npy") else named or found or "csv"

    if kind in ("csv", "tsv"):
        size = os.path.getsize(path) if path != STANDARD_STREAM and file.seekable() else 0
        text = TextStream(stream, options.encoding, lambda: file.tell() / size if size else 0)
        return read_delimited(text, options)
    if stream is not file or path == STANDARD_STREAM or not file.seekable():  # read more than once
        spooled = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, spooled)
        spooled.seek(0)
        stream = spooled
    return {"jsonl": read_json_lines, "npy": read_npy, "parquet": read_parquet}[kind](
        stream, options
    )
