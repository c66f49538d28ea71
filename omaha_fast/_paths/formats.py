"""File formats, compressions and the standard streams, by name."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from .._runtime.checks import check_choice
from .._runtime.errors import OptionError

STANDARD_STREAM = "-"
FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".npy": "npy",
}
FORMAT_NAMES = tuple(dict.fromkeys(FORMATS.values()))
COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".zst": "zstd", ".zstd": "zstd"}
ARROW_SUFFIXES = (".feather", ".arrow", ".arrows", ".ipc")  # read, but not written
TEXT_FORMATS = ("csv", "tsv", "jsonl")


def split_name(path: str) -> tuple[str, str | None, str | None]:
    """A file's bare name, and the format and compression that its extensions say."""
    name = PurePath(path)
    compression = COMPRESSIONS.get(name.suffix.lower())
    name = name.with_suffix("") if compression else name
    return name.stem, FORMATS.get(name.suffix.lower()), compression


def is_folder(output: str) -> bool:
    return output != STANDARD_STREAM and (output.endswith(("/", os.sep)) or os.path.isdir(output))


def is_device(output: str) -> bool:
    return output == STANDARD_STREAM or output.startswith("/dev/")


def output_format(
    path: str, asked: str | None = None, for_spreadsheet: bool = False
) -> tuple[str, str | None]:
    """The format and compression in which to write `path`, or an OptionError."""
    if asked is not None:
        check_choice("format", asked, FORMAT_NAMES)
    _, named, compression = split_name(path)
    chosen = asked or named or ("csv" if is_device(path) else None)
    if chosen is None and path.lower().endswith((".xlsx", ".xls", ".ods")):
        raise OptionError(f"{path}: workbooks are not written; write .csv, with `for_spreadsheet=`")
    if chosen is None:
        raise OptionError(
            f"{path}: cannot tell the format; end the name in .csv, .tsv, .jsonl, .parquet or "
            ".npy, or pass `format=`"
        )
    if compression and chosen not in TEXT_FORMATS:
        raise OptionError(f"{path}: only CSV, TSV and JSON Lines are written with {compression}")
    if for_spreadsheet and chosen not in ("csv", "tsv"):
        raise OptionError(f"`for_spreadsheet=` writes CSV or TSV, not {chosen}")
    return chosen, compression


@contextmanager
def closed_pipe() -> Iterator[None]:
    """Windows reports a write to a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL and error.filename is None and sys.platform == "win32":
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise
