"""Batches of text, parsed in compiled code."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE, NO_CARD
from .._cards.rows import packed_rows
from .._cards.sets import WORTH_VECTORS, IdsOut
from .._cards.spelling import encoded
from .cards import CardRows, Index
from .compact_text import bounded_decoder, decode_packed
from .text import parse_rows

PIECE = 1 << 16  # rows, so that temporary offsets stay in the cache
MISSING = "?"  # parsed in place of a value that is not text


class Spaced(NamedTuple):
    """UTF-8 bytes, and the length of each row in them."""

    text: NDArray[np.uint8]
    lengths: NDArray[Any]
    stride: int = 0  # from one row's start to the next; 0 if one byte parts them

    @property
    def rows(self) -> int:
        return len(self.lengths)

    def read_into(self, ids: IdsOut) -> int:
        """As `parse_rows`, in vectors if every row is two characters a card."""
        rows, width = ids.shape
        text, stride = self.text, self.stride or 2 * width + 1
        enough_text = len(text) >= (rows - 1) * stride + 2 * width
        if rows >= WORTH_VECTORS and enough_text and (self.lengths == 2 * width).all():
            if stride != 2 * width:
                text = packed_rows(text, stride, np.empty((rows, 2 * width), np.uint8)).reshape(-1)
            if decode_packed(text, ids):
                return width
        lengths = self.lengths[:rows].astype(np.int64)
        starts = np.arange(rows) * stride if self.stride else np.cumsum(lengths + 1) - lengths - 1
        return parse_rows(self.text, starts, starts + lengths, ids)


class Bounded(NamedTuple):
    """UTF-8 bytes, with a row between each two consecutive bounds, as in Arrow."""

    text: NDArray[np.uint8]
    bounds: NDArray[Any]

    @property
    def rows(self) -> int:
        return len(self.bounds) - 1

    def read_into(self, ids: IdsOut) -> int:
        """As `Spaced.read_into`."""
        rows, width = ids.shape
        if rows >= WORTH_VECTORS and bounded_decoder(self.bounds.itemsize)(*self, ids):
            return width
        bounds = self.bounds[: rows + 1].astype(np.int64)
        return parse_rows(self.text, bounds[:-1], bounds[1:], ids)


Piece = Spaced | Bounded


def parse_pieces(
    pieces: Callable[[], Iterator[Piece]], shape: Index, given: Callable[[Index], object]
) -> CardRows:
    """Parse rows of text into ids as wide as the longest row, starting over if one is longer."""
    rows, width = int(np.prod(shape)), 1
    while True:
        ids = np.empty((rows, width), dtype=np.uint8)
        done = 0
        for piece in pieces():
            part = ids[done : done + piece.rows]
            if width == 1:  # a glance at a few rows saves parsing a whole piece in vain
                most = piece.read_into(part[:8])
                if most > width:
                    break
            most = piece.read_into(part)
            # More cards than the deck holds repeat one, which a row cut off there still shows.
            if most > width and width <= DECK_SIZE:
                break
            done += len(part)
        else:
            return CardRows(ids.reshape(*shape, width), given)
        width = min(most, DECK_SIZE + 1)


def list_pieces(texts: list[Any]) -> Iterator[Piece]:
    for start in range(0, len(texts), PIECE):
        piece = texts[start : start + PIECE]
        try:
            joined = "\0".join(piece)
        except TypeError:
            joined = None
        if joined is None or joined.count("\0") != len(piece) - 1:
            joined = "\0".join(map(_joinable, piece))
        text = np.frombuffer(encoded(joined + "\0"), dtype=np.uint8)
        yield Spaced(text, np.diff(np.flatnonzero(text == 0), prepend=-1) - 1)


def _joinable(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value if isinstance(value, str) and "\0" not in value else MISSING


def array_pieces(texts: NDArray[Any]) -> Iterator[Piece]:
    """Pieces of a flat numpy array of fixed-width strings."""
    for start in range(0, len(texts), PIECE):
        piece = np.ascontiguousarray(texts[start : start + PIECE])
        units = piece.view(np.uint8 if piece.dtype.kind == "S" else np.uint32)
        if units.max(initial=0) > 127:  # not ASCII, or not in this machine's byte order
            yield from list_pieces(piece.tolist())
            continue
        text = units.astype(np.uint8, copy=False)
        yield Spaced(text, np.strings.str_len(piece), stride=len(units) // len(piece))


def from_strings(texts: NDArray[Any] | list[Any]) -> CardRows:
    """A hand for each string; or, if they hold one card each, a hand along the last axis."""
    if isinstance(texts, list):
        cards = parse_pieces(
            lambda: list_pieces(texts), (len(texts),), lambda index: texts[index[0]]
        )
    elif texts.dtype.kind in "SU":
        cards = parse_pieces(
            lambda: array_pieces(texts.reshape(-1)), texts.shape, texts.__getitem__
        )
    else:
        cards = parse_pieces(
            lambda: list_pieces(texts.ravel().tolist()), texts.shape, texts.__getitem__
        )
    return grouped_if_single(cards)


def grouped_if_single(cards: CardRows) -> CardRows:
    ids = cards.ids
    if ids.shape[-1] > 1 or not cards.shape or not (ids < DECK_SIZE).any():
        return cards
    width = cards.shape[-1]
    given = lambda index: [cards.given((*index, place)) for place in range(width)]  # noqa: E731
    ids = ids[..., 0]
    if cards.padded:  # an empty string adds no card, wherever it stands
        ids = np.take_along_axis(ids, np.argsort(ids == NO_CARD, kind="stable"), axis=-1)
    return CardRows(ids, given, ungrouped=cards)
