"""A weighted set of hands."""

import re
from collections.abc import Callable, Iterator
from math import comb
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.deck import ANY_BOARD, BOARD_SIZES, DECK, RANKS, ids_of
from .._cards.indexes import all_sets, indexes_of
from .._cards.sets import Sets, as_ids
from .._cards.spelling import card_names, text_of
from .._inputs.faults import BOARD, HAND, read_set
from .._lookup.game import Game, read_game
from .._pickles import public
from .._runtime.display import SHOWN_ROWS, frame, html_table
from .._runtime.errors import RangeError, quoted
from .._types import CardIds, Cards, FilePath, FloatArray, Rules
from .arrays import dense_weights
from .notation.file_text import FileText
from .notation.syntax import Fault, Item, Node, Patterns, Slot
from .weighing import PIECE, Weights, pack_weights, weigh

if TYPE_CHECKING:
    import pandas as pd

LONGEST_LABEL = 1000  # of two ranges combined
COMBINED_LABEL = "combined ranges"
OLD_FULL_WEIGHT = 10_000  # early pickles hold hundredths of a percent


@public
class Range:
    """A set of hands, each with a weight.

    A range never changes. `len(held)` counts its hands, and `hand in held` looks for one.
    `a & b`, `a | b` and `a - b` give what `:`, `,` and `!` give in text.

    Parameters
    ----------
    text : str
        The range, in the notation of docs/ranges.md.
    hole_cards : {4, 5, 6}, default 4
        The number of cards in a hand.
    hilo : bool, optional
        Whether percentages such as `15%` order hands by their hi-lo equity. If it is not given
        they go by high equity, and a hi-lo call refuses the range.
    board : cards, optional
        Up to five cards. Hands that hold one of them are left out. With three or more, words
        such as `set+` and `wrap` are terms of the text.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight, for the words.

    Raises
    ------
    RangeError
        If the text cannot be read, or has two readings, as `AKs` has. The message points at the
        place, and gives a spelling for each reading.
    CardError
        If the board is not a set of up to five cards.

    Examples
    --------
    >>> aces = of.Range("AA$ds")
    >>> len(aces), "AsAhKsKh" in aces
    (864, True)
    """

    # Whether it has percentages in the high order only by default. Early pickles lack this.
    _by_high_order = False

    def __init__(
        self,
        text: str,
        *,
        hole_cards: int = 4,
        hilo: bool | None = None,
        board: Cards | None = None,
        rules: Rules = "standard",
    ) -> None:
        game = read_game(False if hilo is None else hilo, rules, hole_cards)
        shown = 0 if board is None else read_set(board, BOARD, ANY_BOARD)
        node = read_text(text, game.hole_cards, words=shown.bit_count() in BOARD_SIZES)
        if shown:
            blocked = Patterns(((Slot(among=shown),),))
            node = Item((node,), (blocked,), 1)
        self._fill(text, game.hole_cards, weigh(node, game, shown))
        self._by_high_order = node.has_band and hilo is None

    def _fill(self, text: str, hole_cards: int, weights: Weights) -> "Range":
        self._text, self._hole_cards = str(text), hole_cards
        self._levels, self._palette = weights
        self._size = int(np.count_nonzero(weights.levels))
        return self

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        *,
        hole_cards: int = 4,
        hilo: bool | None = None,
        notation: Literal["generic", "monker"] | None = None,
        board: Cards | None = None,
        rules: Rules = "standard",
    ) -> "Range":
        """Read a file that holds range text, or a hand on each line with or without a weight.

        Parameters
        ----------
        path : str or path-like
            The file, of up to 16 MiB.
        hole_cards : {4, 5, 6}, default 4
            The number of cards in a hand.
        hilo : bool, optional
            Whether percentages such as `15%` order hands by their hi-lo equity. If it is not given
            they go by high equity, and a hi-lo call refuses the range.
        notation : {"generic", "monker"}, optional
            Whose notation the file is in. By default MonkerSolver's for a `.rng` file, and
            ProPokerTools' generic one for any other.
        board : cards, optional
            Up to five cards. Hands that hold one of them are left out. With three or more, words
            such as `set+` and `wrap` are terms of the text.
        rules : {"standard", "no-wheel"}, default "standard"
            Whether A-2-3-4-5 is a straight, for the words.

        Returns
        -------
        Range
            The hands in the file.

        Raises
        ------
        RangeError
            If the file is not a range, or has two readings. The message names the line.
        OSError
            If the file cannot be opened.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("button.txt").write_text("AsKsQdJd 0.75")
        >>> of.Range.from_file("button.txt").weights
        array([0.75])
        """
        from .notation.files import file_text

        text = file_text(path, notation)
        return cls(text, hole_cards=hole_cards, hilo=hilo, board=board, rules=rules)

    @classmethod
    def from_weights(
        cls, weights: ArrayLike, hands: Cards | None = None, *, hole_cards: int | None = None
    ) -> "Range":
        """Make a range from an array of weights.

        Parameters
        ----------
        weights : array_like
            A weight for each of `hands`, or one for them all. Without `hands`, a weight for every
            hand index. Weights are kept as they are, but if the largest is over 1, all are
            divided by it.
        hands : cards, optional
            Different hands of one size, in any form that `evaluate` takes.
        hole_cards : {4, 5, 6}, optional
            The size that the hands must have. By default, the other arguments tell it.

        Returns
        -------
        Range
            The hands whose weight is above 0.

        Raises
        ------
        RangeError
            If a weight is negative or not finite, a hand is repeated, or the shapes differ.
        CardError
            If one of `hands` is not a hand of the right size.

        Examples
        --------
        >>> of.Range.from_weights([3, 4], ["AsAhKsKh", "2c2d3c3d"]).weights
        array([1.  , 0.75])
        """
        dense, size = dense_weights(weights, hands, hole_cards)
        count = int(np.count_nonzero(dense))
        label = f"{count:,} weighted hand{'s' * (count != 1)}"
        return cls.__new__(cls)._fill(label, size, pack_weights(dense.__getitem__, size))

    @property
    def text(self) -> str:
        """The text that the range was made from, or a short label if that was an array."""
        return self._text

    @property
    def hole_cards(self) -> int:
        """The number of cards in each hand."""
        return self._hole_cards

    @property
    def hands(self) -> CardIds:
        """A new `uint8` array of its hands' ids, shape (n, hole_cards), highest card first."""
        parts = [as_ids(part.sets, self._hole_cards) for part in members(self)]
        return np.concatenate([np.empty((0, self._hole_cards), dtype=np.uint8), *parts])

    @property
    def weights(self) -> FloatArray:
        """A new `float64` array with the weight of each of `hands`, above 0 and at most 1."""
        return weights_at(self, self._levels != 0)

    def dense(self) -> FloatArray:
        """Give every possible hand's weight, by its hand index.

        Returns
        -------
        numpy.ndarray
            A new `float64` array, of shape (270725,) for four cards. An absent hand has 0.

        Examples
        --------
        >>> weights = of.Range("AA@50").dense()
        >>> weights.shape, float(weights[of.hand_index("AsAhKsKh")])
        ((270725,), 0.5)
        """
        return self._levels.copy() if self._palette is None else weights_at(self, slice(None))

    def to_frame(self) -> "pd.DataFrame":
        """List the hands in a pandas frame.

        Returns
        -------
        pandas.DataFrame
            A row for each of `hands`, with the columns `hand` (text) and `weight`.

        Raises
        ------
        ImportError
            If pandas is not installed.

        Examples
        --------
        >>> of.Range("AsAhKsKh, AdAcKdKc@50").to_frame()
               hand  weight
        0  AdAcKdKc     0.5
        1  AsAhKsKh     1.0
        """
        return frame({"hand": card_names(self.hands).astype(str), "weight": self.weights})

    def _repr_html_(self) -> str:
        rows = (
            [text_of(int(hand)), f"{weight:g}"]
            for part in members(self)
            for hand, weight in zip(part.sets[:SHOWN_ROWS], part.weights, strict=False)
        )
        return html_table(repr(self)[1:-1], ["hand", "weight"], rows, self._size)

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
        weights = pack_weights(
            lambda piece: combine(weights_at(self, piece), weights_at(other, piece)), size
        )
        combined = Range.__new__(Range)._fill(_joined_text(self, sign, other), size, weights)
        combined._by_high_order = self._by_high_order or other._by_high_order
        return combined

    def __len__(self) -> int:
        return self._size

    def __contains__(self, hand: Cards) -> bool:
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
    node = read_text(text, game.hole_cards, words=board.bit_count() in BOARD_SIZES)
    return Range.__new__(Range)._fill(text, game.hole_cards, weigh(node, game, board))


def range_holding(cards: int, game: Game) -> Range:
    """The hands that hold all of these cards."""
    node = Patterns((tuple(Slot(among=1 << card) for card in ids_of(cards)),))
    return Range.__new__(Range)._fill(text_of(cards), game.hole_cards, weigh(node, game, 0))


def read_text(text: str, hole_cards: int, words: bool) -> Node:
    """The meaning of range text, or of a file's. With `words`, there is a board for them."""
    from .notation.parsing import parse, pointing_at

    if not isinstance(text, str):
        raise TypeError(f"a range is written as text, not {quoted(text)}")
    source = f"{text.path}: " if isinstance(text, FileText) else ""
    try:
        if isinstance(text, FileText):
            from .notation.files import parse_file

            return parse_file(text, hole_cards, words)
        return parse(text, hole_cards, words)
    except Fault as fault:
        raise RangeError(source + pointing_at(text, fault), fault.position) from None


def check_ordering(held: Range, game: Game) -> None:
    """For a call that is given a `Range`: as text, its percentages would mean other hands."""
    if game.hilo and held._by_high_order:
        raise RangeError(
            f"the Range {quoted(held.text)} has percentages and was made without `hilo`, but this "
            "game is hi-lo: make it with hilo=True for the hi-lo order, or with hilo=False for the "
            "high order; to keep a stored range's hands, pass Range.from_weights(held.dense())"
        )


def _joined_text(first: Range, sign: str, second: Range) -> str:
    """Range text for two ranges combined, or a label if that would be long or ambiguous."""
    from .notation.parsing import parse

    if len(first.text) + len(second.text) > LONGEST_LABEL:
        return COMBINED_LABEL
    # In parentheses, a whole hand of bare ranks is MonkerSolver's suited hand.
    bare_ranks = re.compile(rf"\s*(?:(?:[{RANKS}]|10)\s*){{{first.hole_cards}}}", re.IGNORECASE)
    texts = [held.text for held in (first, second)]
    joined = sign.join(text if bare_ranks.fullmatch(text) else f"({text})" for text in texts)
    if all("%" in text for text in texts):  # 15% and 16%-50% are plain only apart
        try:
            parse(joined, first.hole_cards, words=True)
        except Fault:
            return COMBINED_LABEL
    return joined


def weights_at(held: Range, indexes: Any) -> FloatArray:
    """The weights of the hands with these indexes. A slice may give a view: do not write to it."""
    levels = held._levels[indexes]
    return levels if held._palette is None else held._palette[levels]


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
                weights = weights_at(held, first + places)
                yield Members(lower_cards[places] | (1 << top), weights, top, places)
