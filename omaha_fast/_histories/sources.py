"""Cut files, and the files in zips, into the texts of single hands, a block at a time."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from .._runtime.encoding import encoding_of
from .cutting import Family, family_of
from .formats import TEXT_FORMATS

BLOCK = 1 << 21  # bytes that tell the encoding, and characters that are read at a time
LONGEST_HAND = 100_000  # characters
MOST_EXPANSION = 300  # times a zip's size; hand histories expand some 10 to 20 times
FREE_EXPANSION = 10_000_000  # bytes
ZIP_MARK = b"PK\x03\x04"
NOT_A_HISTORY = "not a hand history in a known format"
STRAY_TEXT = "part of a hand without its first line"
SEAT_LINE = re.compile(r"^ *Seat \d+: ", re.MULTILINE)
PARAGRAPH = re.compile(r"\S.*+(?:\n[ \t]*+\S.*+)*+")
READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class HandText(NamedTuple):
    file: str
    line: int
    format: str
    text: str


class Skipped(NamedTuple):
    file: str
    line: int | None
    hand: str | None
    cause: str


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
    return Skipped(name, None, None, f"the file cannot be read: {reason}")


def _in_stream(name: str, stream: IO[bytes]) -> Found:
    sample = stream.read(BLOCK)
    if sample.startswith(ZIP_MARK):
        yield Skipped(name, None, None, "a zip within a zip is not opened")
        return
    stream.seek(0)
    decoded = io.TextIOWrapper(stream, encoding_of(sample), errors="replace")
    try:
        blocks = map(_without_marks, iter(lambda: decoded.read(BLOCK), ""))
        opening = "\n" + next(blocks, "")  # so that the first line begins as the others do
        family = family_of(opening)
        found = _name_texts(name, _cut(family, opening, blocks)) if family else iter(())
        if first := next(found, None):
            yield first
            yield from found
        else:
            yield Skipped(
                name, None, None, NOT_A_HISTORY if opening.strip() else "the file is empty"
            )
    finally:
        decoded.detach()  # the stream is the caller's to close


def _without_marks(block: str) -> str:
    """Files that were joined keep their byte-order marks, and may lack a last line break."""
    return block.replace("\n\ufeff", "\n").replace("\ufeff", "\n")


def _cut(family: Family, text: str, blocks: Iterator[str]) -> Iterator[tuple[int, str | None, str]]:
    """The line, format and text of each part. What precedes the first hand has no format."""
    line, format_name, head = 0, None, ""  # `head` is what is kept of a part that is too long
    part_line, searched = 1, 0
    while True:
        block, at = next(blocks, None), 0
        # The end of a block may hold only some of a hand's first lines, so it waits for the next.
        end = len(text) if block is None else len(text) - 1000
        for start in family.start.finditer(text, searched):
            if start.start() > end:
                break
            begins = start.start(1)
            yield part_line, format_name, head or text[at:begins]
            line += text.count("\n", at, begins)
            part_line, format_name, head = line, family.format_of(start[1]), ""
            at, searched = begins, start.end()
        if block is None:
            yield part_line, format_name, head or text[at:]
            return
        if end - at > LONGEST_HAND:
            head = head or text[at:end]
            line += text.count("\n", at, end)
            at = end
        text, searched = text[at:] + block, max(0, searched - at)


def _name_texts(name: str, parts: Iterator[tuple[int, str | None, str]]) -> Found:
    session = ""
    for line, format_name, text in parts:
        if len(text) > LONGEST_HAND:
            text = text.rstrip()
        if format_name is None and re.search(r"(?m)^\s*variant\s*=", text[:LONGEST_HAND]):
            format_name = "phh"  # a file of one hand has no heading
        if format_name is None:
            yield from stray_hands(name, line, text.removeprefix("\n"))
        elif len(text) > LONGEST_HAND:
            yield Skipped(name, line, None, f"the hand is longer than {LONGEST_HAND:,} characters")
        elif format_name == "ipoker" and not text.startswith("<game"):
            session = text  # it has the game and the stakes of the hands that follow
            if "</game>" in text:
                yield Skipped(name, line, None, STRAY_TEXT)
        else:
            yield HandText(name, line, format_name, session + text)
            if format_name not in TEXT_FORMATS:  # their parsers stop at the end of the hand
                yield from stray_hands(name, line, text)


def stray_hands(name: str, line: int, text: str) -> Iterator[Skipped]:
    """A row for each paragraph that lists seats, or one for all if its lines are spaced out."""
    if not SEAT_LINE.search(text):
        return
    paragraphs = [
        found for found in PARAGRAPH.finditer(text) if len(SEAT_LINE.findall(found[0])) > 1
    ]
    counted = 0
    for start in [found.start() for found in paragraphs] or [0]:
        line, counted = line + text.count("\n", counted, start), start
        yield Skipped(name, line, None, STRAY_TEXT)
