"""Open files, and the files in zips, and give the text of each hand in them."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO

from .cutting import HandText, Skipped, cut_into_hands
from .decoding import text_blocks

MOST_EXPANSION = 300  # times a zip's size; hand histories expand some 10 to 20 times
FREE_EXPANSION = 10_000_000  # bytes
ZIP_MARK = b"PK\x03\x04"
SAVE_MARK = "omaha_fast_histories"  # the first key in a saved folder's JSON
HOW_TO_LOAD = "a saved folder opens with --keep FOLDER or Histories.load(folder)"
OTHER_FILES = {  # by their first bytes
    ZIP_MARK: "a zip within a zip is not opened",
    b"PAR1": f"a Parquet table, which pandas reads; {HOW_TO_LOAD}",
    f'{{"{SAVE_MARK}"'.encode(): f"a list of saved tables; {HOW_TO_LOAD}",
}
UNREADABLE = "the file cannot be read"
READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

Found = Iterator[HandText | Skipped]


def hand_texts(path: str, advance: Callable[[float], None]) -> Found:
    """The hands in a file or zip. `advance` is told of the bytes of it that have been read."""
    done = 0
    try:
        with open(path, "rb") as file:
            is_zip = file.peek(len(ZIP_MARK)).startswith(ZIP_MARK)
            for found in _in_zip(path, file) if is_zip else _in_stream(path, file):
                yield found
                if (reached := file.tell()) > done:
                    advance(reached - done)
                    done = reached
    except READ_ERRORS as error:
        yield _unreadable(path, error)


def _in_zip(path: str, file: IO[bytes]) -> Found:
    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if _is_wanted(member)]
        # zipfile reads no more than the size that a member declares.
        allowed = max(FREE_EXPANSION, MOST_EXPANSION * os.path.getsize(path))
        if sum(member.file_size for member in members) > allowed:
            yield Skipped(path, None, None, f"the zip expands more than {MOST_EXPANSION} times")
            return
        for member in members:
            name = f"{path}/{member.filename}"
            try:
                with archive.open(member) as stream:
                    yield from _in_stream(name, stream)
            except READ_ERRORS as error:
                yield _unreadable(name, error)


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    """macOS adds a hidden twin of each file."""
    return not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")


def _unreadable(name: str, error: Exception) -> Skipped:
    reason = getattr(error, "strerror", None) or error
    if "password" in str(reason):
        reason = "it needs a password"
    return Skipped(name, None, None, f"{UNREADABLE}: {reason}")


def _in_stream(name: str, stream: IO[bytes]) -> Found:
    opening = stream.read(max(map(len, OTHER_FILES)))
    for mark, cause in OTHER_FILES.items():
        if opening.startswith(mark):
            yield Skipped(name, None, None, cause)
            return
    stream.seek(0)
    yield from cut_into_hands(name, text_blocks(stream))
