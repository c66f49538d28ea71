"""Batches of text, parsed in compiled code."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE
from .._cards.spelling import encoded
from .cards import Cards, Index
from .text import parse_rows

PIECE = 1 << 16  # rows, so that temporary offsets stay in the cache
MISSING = "?"  # parsed in place of a value that is not text

# UTF-8 bytes, and where each row starts and ends in them.
Piece = tuple[NDArray[np.uint8], NDArray[Any], NDArray[Any]]


def parse(
    pieces: Callable[[], Iterator[Piece]], shape: Index, given: Callable[[Index], object]
) -> Cards:
    """Parse rows of text into ids as wide as the longest row, starting over if one is longer."""
    rows, width = int(np.prod(shape)), 1
    while True:
        ids = np.empty((rows, width), dtype=np.uint8)
        done, padded = 0, False
        for text, starts, ends in pieces():
            bounds = np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(ends, np.int64)
            if width == 1:  # a glance at a few rows saves parsing a whole piece in vain
                most = parse_rows(text, *bounds, ids[done : done + min(8, len(starts))])[1]
                if most > width:
                    break
            fewest, most = parse_rows(text, *bounds, ids[done : done + len(starts)])
            # More cards than the deck holds repeat one, which a row cut off there still shows.
            if most > width and width <= DECK_SIZE:
                break
            done, padded = done + len(starts), padded or fewest < width
        else:
            return Cards(ids.reshape(*shape, width), given, padded)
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
        ends = np.flatnonzero(text == 0)
        yield text, np.concatenate([[0], ends[:-1] + 1]), ends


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
        starts = np.arange(len(piece)) * (len(units) // len(piece))
        yield units.astype(np.uint8, copy=False), starts, starts + np.strings.str_len(piece)


def from_strings(texts: NDArray[Any] | list[Any]) -> Cards:
    """A hand for each string; or, if they hold one card each, a hand along the last axis."""
    if isinstance(texts, list):
        cards = parse(lambda: list_pieces(texts), (len(texts),), lambda index: texts[index[0]])
    elif texts.dtype.kind in "SU":
        cards = parse(lambda: array_pieces(texts.reshape(-1)), texts.shape, texts.__getitem__)
    else:
        cards = parse(lambda: list_pieces(texts.ravel().tolist()), texts.shape, texts.__getitem__)
    return grouped_if_single(cards)


def grouped_if_single(cards: Cards) -> Cards:
    ids = cards.ids
    if ids.shape[-1] > 1 or not cards.shape or not (ids < DECK_SIZE).any():
        return cards
    width = cards.shape[-1]
    given = lambda index: [cards.given((*index, place)) for place in range(width)]  # noqa: E731
    return Cards(ids[..., 0], given, cards.padded, ungrouped=cards)
