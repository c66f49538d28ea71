"""A file's text as UTF-8, in pieces, whatever encoding it was saved in."""

import codecs
import re
from collections.abc import Callable
from typing import Any

from ..._runtime.encoding import encoding_of
from ..._runtime.errors import FileError
from .records import LONGEST_LINE

PIECE = 2 << 20
_ADVICE = "name its encoding with `encoding=`"
_WIDE = "utf-16", "utf-32"
_ZERO_IN_FIRST_LINE = re.compile(rb"[^\r\n\0]*\0")
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\r\n]*.?", re.DOTALL)  # to the end of its line


def line_breaks(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")


class TextStream:
    """`pending` is the text that was read and not yet consumed; it begins on line `line`."""

    def __init__(
        self, file: Any, encoding: str | None, fraction: Callable[[], float], notes: list[str]
    ) -> None:
        self.file, self.encoding, self.fraction, self.notes = file, encoding, fraction, notes
        self._guessing = encoding is None
        self.pending, self.line, self.ended = b"", 1, False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._started = False

    def read_more(self) -> None:
        """Extend `pending`. At the end of the file it gets a newline, and `ended` is set."""
        piece = self._read()
        if self.encoding is None and not self._started and b"\0" in piece:
            self.encoding = encoding_of(piece)
            if _ZERO_IN_FIRST_LINE.match(piece) and not self.encoding.startswith(_WIDE):
                raise FileError(f"line 1: a zero byte, so this may be UTF-16; {_ADVICE}")
        elif self.encoding is None and not piece.isascii():
            piece += self.file.readline(LONGEST_LINE)
            # One line decides, so that a damaged byte further on is reported as that.
            start, end = next(_NOT_ASCII.finditer(piece)).span()
            self.encoding = encoding_of(piece[max(0, start - 100) : end])
        if self.encoding == "cp1252" and self._guessing and not self._decoder:
            self.notes.append(f"took the text for Windows-1252; if it is garbled, {_ADVICE}")
        self.ended = not piece
        text = piece if self.encoding is None else self._recoded(piece, self.encoding)
        self.pending += text if self._started else text.removeprefix(codecs.BOM_UTF8)
        self.pending += b"\n" * self.ended
        self._started = True

    def _read(self) -> bytes:
        """A system call at a time: inside one long `read`, a stalled pipe would hide Ctrl-C."""
        parts, size = [], 0
        while size < PIECE and (part := self.file.read1(PIECE - size)):
            parts.append(part)
            size += len(part)
        return b"".join(parts)

    def _recoded(self, piece: bytes, encoding: str) -> bytes:
        self._decoder = self._decoder or codecs.getincrementaldecoder(encoding)()
        state = self._decoder.getstate()
        try:
            return self._decoder.decode(piece, self.ended).encode()
        except UnicodeError:
            self._decoder.setstate(state)
            self._decoder.errors = "replace"
            before = self._decoder.decode(piece, self.ended).partition("\ufffd")[0]
            line = self.line + line_breaks(self.pending + before.encode(errors="replace"))
            name, advice = codecs.lookup(encoding).name, f"; {_ADVICE}" * self._guessing
            raise FileError(f"line {line}: this is not {name} text{advice}") from None

    def consume(self, size: int, next_line: int) -> None:
        self.pending, self.line = self.pending[size:], next_line


def too_long(line: int, advice: str = "") -> FileError:
    return FileError(f"line {line}: the line is longer than {LONGEST_LINE >> 20} MiB{advice}")
