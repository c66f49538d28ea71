"""Cut a file's bytes into the pieces that have one encoding each, and have those decoded."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from .._runtime.encoding import encoding_of

BLOCK = 1 << 21  # bytes that are read at a time
SAMPLE = 1024  # bytes that tell UTF-16 from the rest
UPPER_BYTES = bytes(range(0x80, 0x100))
ONLY_UPPER_BYTES = b" " * 0x80 + UPPER_BYTES  # for `translate`
UPPER_RUN = re.compile(rb"[\x80-\xff]+")
MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)
# A byte-order mark with text after it, where one file was joined to another.
NEW_FILE = re.compile(rb"(?=\xff\xfe[^\0]\0|\xfe\xff\0[^\0]|\xef\xbb\xbf[\t-~]{2})")
# What is left of text that came in the other width, with no mark to announce it.
SHORTEST_GARBLE = 200
NARROW_READ_AS_WIDE = re.compile(rf"[^\0-\xff]{{{SHORTEST_GARBLE},}}")
WIDE_READ_AS_NARROW = re.compile(r"(?:[^\0]\0){20,}")
GARBLED = "\uffff"  # stands for such text


def text_blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text, with plain line breaks and no byte-order marks."""
    line_breaks = io.IncrementalNewlineDecoder(None, translate=True)
    decoder: _Decoder | None = None
    for block in _byte_blocks(stream):
        has_wide_text = b"\0" in block or (decoder is not None and decoder.is_wide)
        start = 0 if decoder else 1  # the file's own mark is no change
        may_change = has_wide_text and any(block.find(mark, start) >= 0 for mark in MARKS)
        texts = []
        for at, piece in enumerate(NEW_FILE.split(block) if may_change else [block]):
            if at or decoder is None:
                decoder = _Decoder(piece[:SAMPLE])
            texts.append(decoder.decode(piece))
        yield line_breaks.decode("".join(texts).replace("\ufeff", ""))


def _byte_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """No block ends within a character of UTF-8."""
    held = b""
    while more := stream.read(BLOCK):
        block = held + more
        end = len(block) if len(more) < BLOCK else len(block.rstrip(UPPER_BYTES) or block)
        held = block[end:]
        yield block[:end]
    if held:
        yield held


class _Decoder:
    """Decodes the blocks of a text that begins with `sample`."""

    def __init__(self, sample: bytes) -> None:
        encoding = encoding_of(sample)
        self.is_wide = encoding.startswith(("utf-16", "utf-32"))
        self._stream = codecs.getincrementaldecoder(encoding)(errors="replace")

    def decode(self, block: bytes) -> str:
        if self.is_wide:
            text = self._stream.decode(block)
            garble = NARROW_READ_AS_WIDE
            may_have_it = not text.isascii() and max(map(len, text.split("\n"))) >= SHORTEST_GARBLE
        else:
            text = _narrow_text(block)
            garble, may_have_it = WIDE_READ_AS_NARROW, "\0" in text
        return garble.sub(f"\n{GARBLED}\n", text) if may_have_it else text


def _narrow_text(block: bytes) -> str:
    """One stray byte makes a block of UTF-8 look like Windows-1252.

    So in such a block each run of bytes outside ASCII has its own encoding. Few runs are distinct.
    """
    if block.isascii() or encoding_of(block) != "cp1252":
        return block.decode(errors="replace")
    encodings = {
        run: _encoding_of_run(run) for run in set(block.translate(ONLY_UPPER_BYTES).split())
    }
    if set(encodings.values()) == {"cp1252"}:
        return block.decode("cp1252", errors="replace")
    as_utf8 = {run: run.decode(name, "replace").encode() for run, name in encodings.items()}
    return UPPER_RUN.sub(lambda run: as_utf8[run[0]], block).decode()


@lru_cache(maxsize=1 << 12)
def _encoding_of_run(run: bytes) -> str:
    """Without the spaces, a run could pass for a byte-order mark or for UTF-8 that is cut short."""
    return encoding_of(b" %b " % run)
