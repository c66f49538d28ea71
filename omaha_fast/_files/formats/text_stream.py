"""A file's text as UTF-8, in pieces, whatever encoding it was saved in."""

import codecs
import re
from collections.abc import Callable
from typing import Any

from ..._runtime.errors import FileError
from .records import LONGEST_LINE

PIECE = 2 << 20
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def line_breaks(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")


def _wide_or_marked(head: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    if re.match(rb"([^\0]\0){2}", head):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\0[^\0]){2}", head) else None


def _narrow(piece: bytes) -> str:
    """UTF-8 unless most of what is not ASCII fails as that: one damaged byte must not decide."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(piece)
    failed = text.count("\ufffd")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "cp1252" if 2 * failed > beyond_ascii else "utf-8"


class TextStream:
    """`pending` is the text that was read and not yet consumed; it begins on line `line`."""

    def __init__(self, file: Any, encoding: str | None, fraction: Callable[[], float]) -> None:
        self.file, self.encoding, self.fraction = file, encoding, fraction
        self.pending, self.line, self.ended = b"", 1, False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._started = False

    def read_more(self) -> None:
        """Extend `pending`. At the end of the file it gets a newline, and `ended` is set."""
        piece = self._read()
        if not self._started:
            self.encoding = self.encoding or _wide_or_marked(piece)
        if self.encoding is None and not piece.isascii():
            piece += self.file.read(3)  # enough to finish a character that would decide
            self.encoding = _narrow(piece)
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
            raise FileError(
                f"line {line}: this is not {encoding} text; name its encoding with `encoding=`"
            ) from None

    def consume(self, size: int, next_line: int) -> None:
        self.pending, self.line = self.pending[size:], next_line


def too_long(line: int, advice: str = "") -> FileError:
    return FileError(f"line {line}: the line is longer than {LONGEST_LINE >> 20} MiB{advice}")
