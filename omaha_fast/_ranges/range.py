"""A weighted set of hands."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from math import comb
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK, ids_of
from .._cards.indexes import all_sets, indexes_of
from .._cards.sets import Sets, as_ids
from .._inputs.faults import HAND, read_set
from .._lookup.game import read_game
from .._runtime.errors import RangeError, quoted
from .syntax import FULL_WEIGHT
from .weighing import PIECE, relabelled, weigh


class Range:
    """The hands that range text stands for; see docs/ranges.md. `hilo` decides what `15%` means.

    >>> aces = Range("AA$ds")
    >>> len(aces), "AsAhKsKh" in aces
    (864, True)
    """

    __module__ = "omaha_fast"

    def __init__(self, text: str, *, hole_cards: int = 4, hilo: bool = False) -> None:
        from .parsing import parse

        if not isinstance(text, str):
            raise TypeError(f"a range is written as text, not {quoted(text)}")
        game = read_game(hilo, hole_cards=hole_cards)
        self._text, self._hole_cards = text, game.hole_cards
        table = weigh(parse(text, game.hole_cards), game)
        # A range has few distinct weights, so a byte a hand is nearly always enough.
        used = np.zeros(FULL_WEIGHT + 1, dtype=np.bool_)
        used[0] = True
        for start in range(0, len(table), PIECE):
            used[table[start : start + PIECE]] = True
        self._palette = np.flatnonzero(used).astype(np.uint16)
        labels = (np.cumsum(used) - 1).astype(np.min_scalar_type(len(self._palette)))
        self._levels = relabelled(table, labels)
        self._size = int(np.count_nonzero(self._levels))

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], *, hole_cards: int = 4, hilo: bool = False
    ) -> "Range":
        """The range in a text file, such as a list of hands, one a line."""
        text = read_range_text(path)
        with range_of(os.fspath(path)):
            return cls(text, hole_cards=hole_cards, hilo=hilo)

    @property
    def text(self) -> str:
        return self._text

    @property
    def hole_cards(self) -> int:
        return self._hole_cards

    @property
    def hands(self) -> NDArray[np.uint8]:
        """The ids of its hands, shape (n, hole_cards), each from its highest card down."""
        parts = [as_ids(part.sets, self._hole_cards) for part in members(self)]
        return np.concatenate([np.empty((0, self._hole_cards), dtype=np.uint8), *parts])

    @property
    def weights(self) -> NDArray[np.float64]:
        """The weight of each of `hands`, above 0 and at most 1."""
        return relabelled(self._levels[self._levels > 0], self._palette / FULL_WEIGHT)

    def __len__(self) -> int:
        return self._size

    def __contains__(self, hand: Any) -> bool:
        cards = read_set(hand, HAND, [self._hole_cards])
        return bool(self._levels[indexes_of(np.array(cards))])

    def __repr__(self) -> str:
        return f"<Range {quoted(self._text)}: {self._size:,} hands of {self._hole_cards} cards>"


class Members(NamedTuple):
    sets: Sets
    weights: NDArray[np.float64]
    top: int  # the highest card of each
    places: NDArray[np.int64]  # the set indexes of their other cards


def members(held: Range, deck: int = DECK) -> Iterator[Members]:
    """A range's hands within `deck`, in parts by their highest card. No part is empty."""
    size = held.hole_cards
    lower_cards = all_sets(size - 1)
    for top in reversed(ids_of(deck)):
        levels = held._levels[comb(top, size) : comb(top + 1, size)]
        for start in range(0, len(levels), PIECE):
            places = start + np.flatnonzero(levels[start : start + PIECE] != 0)
            if deck != DECK:
                places = places[(lower_cards[places] & ~deck) == 0]
            if len(places):
                weights = held._palette[levels[places]] / FULL_WEIGHT
                yield Members(lower_cards[places] | (1 << top), weights, top, places)


@contextmanager
def range_of(owner: str) -> Iterator[None]:
    """Make a RangeError say whose range it is about."""
    try:
        yield
    except RangeError as error:
        raise RangeError(f"{owner}: {error}", error.position) from None


def read_range_text(path: str | os.PathLike[str]) -> str:
    from .parsing import LONGEST_TEXT

    with Path(path).open("rb") as file:
        content = file.read(LONGEST_TEXT + 1)
    if len(content) > LONGEST_TEXT:
        raise RangeError(f"{path} is larger than {LONGEST_TEXT >> 20} MiB")
    wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
