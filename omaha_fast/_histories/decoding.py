"""Cut a file's bytes into the pieces that have one encoding each, and have those decoded."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from .._runtime.encoding import decoded, encoding_of

BLOCK = 1 << 21  # bytes that are read at a time
SAMPLE = 1024  # bytes that tell UTF-16 from the rest
UPPER_BYTES = bytes(range(0x80, 0x100))
UPPER_RUN = re.compile(rb"([\x80-\xff]+)")
# A byte-order mark with text after it, where one file was joined to another.
NEW_FILE = re.compile(rb"(?=\xff\xfe[^\0]\0|\xfe\xff\0[^\0]|\xef\xbb\xbf[\t-~]{2})")
# What is left of text that came in the other width, with no mark to announce it.
NARROW_READ_AS_WIDE = re.compile(r"[^\0-\xff]{200,}")
WIDE_READ_AS_NARROW = re.compile(r"(?:[^\0]\0){20,}")
GARBLED = "\uffff"  # stands for such text


def text_blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text, with plain line breaks and no byte-order marks."""
    line_breaks = io.IncrementalNewlineDecoder(None, translate=True)
    decoder: _Decoder | None = None
    for block in _byte_blocks(stream):
        may_change = b"\0" in block or (decoder is not None and decoder.is_wide)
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
        end = len(block.rstrip(UPPER_BYTES) or block)
        held = block[end:]
        yield block[:end]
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
            return text if text.isascii() else NARROW_READ_AS_WIDE.sub(f"\n{GARBLED}\n", text)
        text = _narrow_text(block)
        return WIDE_READ_AS_NARROW.sub(f"\n{GARBLED}\n", text) if "\0" in text else text


def _narrow_text(block: bytes) -> str:
    """One stray byte makes a block of UTF-8 look like Windows-1252, so such a block is not decoded
    as a whole. Each run of its bytes outside ASCII is, and few of those are distinct."""
    if block.isascii() or encoding_of(block) != "cp1252":
        return block.decode(errors="replace")
    pieces = UPPER_RUN.split(block)
    pieces[1::2] = map(_run_as_utf8, pieces[1::2])
    return b"".join(pieces).decode()


@lru_cache(maxsize=1 << 12)
def _run_as_utf8(run: bytes) -> bytes:
    """Without the spaces, a run could pass for a byte-order mark or for UTF-8 that is cut short."""
    return decoded(b" %b " % run)[1:-1].encode()
