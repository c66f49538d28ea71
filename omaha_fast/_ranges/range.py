"""A weighted set of hands."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.deck import BOARD_SIZES, DECK, FULL_BOARD, ids_of
from .._cards.indexes import all_sets, indexes_of
from .._cards.sets import Sets, as_ids
from .._inputs.faults import BOARD, HAND, read_set
from .._lookup.game import Game, read_game
from .._pickles import public
from .._runtime.errors import RangeError, RangeWarning, quoted
from .arrays import read_weights
from .notation.syntax import Fault, Item, Node, Patterns, Slot
from .players import FileText
from .weighing import PIECE, Weights, packed, weigh

LONGEST_LABEL = 1000  # of two ranges combined
OLD_FULL_WEIGHT = 10_000  # early pickles hold hundredths of a percent


@public
class Range:
    """The hands that range text stands for; see docs/ranges.md. `hilo` decides what `15%` means.

    With a `board` it leaves out the hands that the board blocks, and words such as `set` are terms.

    >>> aces = Range("AA$ds")
    >>> len(aces), "AsAhKsKh" in aces
    (864, True)
    """

    def __init__(
        self, text: str, *, hole_cards: int = 4, hilo: bool = False, board: Any = None,
        rules: str = "standard",
    ) -> None:  # fmt: skip
        game = read_game(hilo, rules, hole_cards)
        shown = 0 if board is None else read_set(board, BOARD, range(FULL_BOARD + 1))
        node = _read(text, game, shown)
        if shown:
            blocked = Patterns(((Slot(among=shown),),))
            node = Item((node,), (blocked,), 1)
        self._fill(text, game.hole_cards, weigh(node, game, shown))

    def _fill(self, text: str, hole_cards: int, weights: Weights) -> "Range":
        self._text, self._hole_cards = str(text), hole_cards
        self._levels, self._palette = weights
        self._size = int(np.count_nonzero(weights.levels))
        return self

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], *, hole_cards: int = 4, hilo: bool = False,
        notation: str | None = None, board: Any = None, rules: str = "standard",
    ) -> "Range":  # fmt: skip
        """The range in a file: range text, or a hand on each line, with or without a weight.

        `notation` is "generic" or "monker"; by default, "monker" for a .rng file only.
        """
        from .notation.files import file_text

        text = file_text(path, notation)
        return cls(text, hole_cards=hole_cards, hilo=hilo, board=board, rules=rules)

    @classmethod
    def from_weights(
        cls, weights: ArrayLike, hands: Any = None, *, hole_cards: int | None = None
    ) -> "Range":
        """A range from a weight for each of `hands`, or without them for every hand index.

        Weights are kept as they are; if the largest is over 1, all are divided by it.

        >>> Range.from_weights([3, 4], ["AsAhKsKh", "2c2d3c3d"]).weights
        array([1.  , 0.75])
        """
        dense, size = read_weights(weights, hands, hole_cards)
        count = int(np.count_nonzero(dense))
        label = f"{count:,} weighted hand{'s' * (count != 1)}"
        return cls.__new__(cls)._fill(label, size, packed(dense.__getitem__, size))

    @property
    def text(self) -> str:
        """What it was made from, or a short label if that was an array."""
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
        """A copy of the weight of each of `hands`, above 0 and at most 1."""
        return self._at(self._levels != 0)

    def dense(self) -> NDArray[np.float64]:
        """A new array of every hand's weight by its hand index; 0 for a hand that is absent."""
        return self._levels.copy() if self._palette is None else self._at(slice(None))

    def _at(self, indexes: Any) -> NDArray[np.float64]:
        levels = self._levels[indexes]
        return levels if self._palette is None else self._palette[levels]

    def __and__(self, other: "Range") -> "Range":
        return self._combined(other, ":", np.minimum)

    def __or__(self, other: "Range") -> "Range":
        return self._combined(other, ",", np.maximum)

    def __sub__(self, other: "Range") -> "Range":
        return self._combined(other, "!", lambda ours, theirs: ours * (theirs == 0))

    def _combined(self, other: "Range", sign: str, combine: Callable[..., Any]) -> "Range":
        if not isinstance(other, Range):
            return NotImplemented
        size = self._hole_cards
        if other._hole_cards != size:
            raise RangeError(f"cannot combine hands of {size} cards and of {other._hole_cards}")
        weights = packed(lambda piece: combine(self._at(piece), other._at(piece)), size)
        short = len(self._text) + len(other._text) <= LONGEST_LABEL
        label = f"({self._text}){sign}({other._text})" if short else "combined ranges"
        return Range.__new__(Range)._fill(label, size, weights)

    def __len__(self) -> int:
        return self._size

    def __contains__(self, hand: Any) -> bool:
        cards = read_set(hand, HAND, [self._hole_cards])
        return bool(self._levels[indexes_of(np.array(cards))])

    def __repr__(self) -> str:
        return f"<Range {quoted(self._text)}: {self._size:,} hands of {self._hole_cards} cards>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._palette is not None and self._palette.dtype.kind == "u":
            self._palette = self._palette / OLD_FULL_WEIGHT


def range_on(board: int, text: str, game: Game) -> Range:
    """A range whose words go by this set of cards. The hands that it blocks may still be there."""
    weights = weigh(_read(text, game, board), game, board)
    return Range.__new__(Range)._fill(text, game.hole_cards, weights)


def _read(text: str, game: Game, board: int) -> Node:
    from .notation.files import parse_file
    from .notation.parsing import parse, pointing_at

    if not isinstance(text, str):
        raise TypeError(f"a range is written as text, not {quoted(text)}")
    words = board.bit_count() in BOARD_SIZES
    source = f"{text.path}: " if isinstance(text, FileText) else ""
    try:
        if isinstance(text, FileText):
            node, doubts = parse_file(text, game.hole_cards, words)
        else:
            node, doubts = parse(text, game.hole_cards, words)
    except Fault as fault:
        raise RangeError(source + pointing_at(text, fault), fault.position) from None
    for doubt in doubts:
        level = 1  # Python shows a warning once for each line, which must be the user's
        while sys._getframe(level - 1).f_globals.get("__name__", "").startswith("omaha_fast._"):
            level += 1
        warnings.warn(source + pointing_at(text, doubt), RangeWarning, stacklevel=level)
    return node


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
        first = comb(top, size)
        levels = held._levels[first : comb(top + 1, size)]
        for start in range(0, len(levels), PIECE):
            places = start + np.flatnonzero(levels[start : start + PIECE] != 0)
            if deck != DECK:
                places = places[(lower_cards[places] & ~deck) == 0]
            if len(places):
                weights = held._at(first + places)
                yield Members(lower_cards[places] | (1 << top), weights, top, places)


@contextmanager
def range_of(owner: str) -> Iterator[None]:
    """Make a RangeError say whose range it is about."""
    try:
        yield
    except RangeError as error:
        raise RangeError(f"{owner}: {error}", error.position) from None
