"""What range text means, as a tree. Equal branches are one node, so nodes compare by identity."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import CLUBS, DECK, DEUCES, RANKS, SUITS

SUIT_VARIABLES = "wxyz"
RANK_LETTERS = RANKS.lower()
RANK = f"[{RANK_LETTERS}]"  # as a regular expression
CARD_MACROS = {
    "b": "akqj",
    "m": "t987",
    "z": "65432",
    "r": "akqjt",
    "f": "kqj",
    "n": "kqjt9",
    "w": "a2345",
    "l": "a2345678",
}


class Fault(Exception):
    """Something wrong at a position in the text."""

    def __init__(self, cause: str, position: int) -> None:
        self.cause, self.position = cause, position


class Slot(NamedTuple):
    """One card of a pattern. A rank or suit is a literal, a variable, or "" for any."""

    rank: str = ""
    suit: str = ""
    among: int = DECK  # what brackets or a card macro allow
    group: int = 0  # which pair of braces it stands in, if any

    @property
    def literal_rank(self) -> int | None:
        return RANK_LETTERS.index(self.rank) if self.rank and self.rank in RANK_LETTERS else None

    @property
    def rank_variable(self) -> str:
        return self.rank if self.literal_rank is None else ""

    @property
    def suit_variable(self) -> str:
        return self.suit if self.suit in SUIT_VARIABLES else ""

    @property
    def rank_cards(self) -> int:
        """The cards of its literal rank, or 0."""
        return 0 if self.literal_rank is None else DEUCES << (4 * self.literal_rank)

    @property
    def suit_cards(self) -> int:
        """The cards of its literal suit, or 0."""
        return CLUBS << SUITS.index(self.suit) if self.suit and self.suit in SUITS else 0

    @property
    def cards(self) -> int:
        """The cards that it allows, whatever its variables are."""
        return self.among & (self.rank_cards or DECK) & (self.suit_cards or DECK)


Pattern = tuple[Slot, ...]


class RangeText(NamedTuple):
    """Range text, and what it is read for."""

    typed: str
    text: str  # the same in lower case and plain symbols, position for position
    hole_cards: int
    words: bool  # whether there is a board for words to describe


class Written(NamedTuple):
    """Slots as they were written; a span has several patterns."""

    patterns: list[Pattern]
    text: str  # of the first of them, without spaces
    position: int
    end: int
    span: str = ""  # the sign that follows the text
    span_end: int = 0  # where the span ends, or without one the text
    other_end: tuple["Written", ...] = ()  # of a span that has both


class Node:
    leaves = 1
    weighted = False  # whether some of its hands may have a weight below 1
    words = 0  # the mask of all the words in it
    has_band = False  # whether it depends on the order of the starting hands

    def sum_up(self, branches: tuple["Node", ...]) -> None:
        self.leaves = sum(branch.leaves for branch in branches)
        self.words = reduce(or_, (branch.words for branch in branches), 0)
        self.has_band = any(branch.has_band for branch in branches)


@dataclass(eq=False)
class Patterns(Node):
    """The hands that match any of them."""

    patterns: tuple[Pattern, ...]


@dataclass(eq=False)
class Hands(Node):
    sets: NDArray[np.int64]
    weights: NDArray[np.float64]
    weighted = True


@dataclass(eq=False)
class Band(Node):
    """The starting hands from one percentile up to another, at a table with this many seats."""

    start: float
    stop: float
    seats: int

    def __post_init__(self) -> None:
        self.has_band = 0 < self.stop - self.start < 100


@dataclass(eq=False)
class Word(Node):
    """The hands for which any of the words in `mask` holds on the board."""

    mask: int

    def __post_init__(self) -> None:
        self.words = self.mask


@dataclass(eq=False)
class Item(Node):
    """The hands in every term of `kept` and in no term of `removed`."""

    kept: tuple[Node, ...]
    removed: tuple[Node, ...]
    weight: float

    def __post_init__(self) -> None:
        self.sum_up(self.kept + self.removed)
        self.weighted = self.weight != 1 or any(term.weighted for term in self.kept)


@dataclass(eq=False)
class Union(Node):
    items: tuple[Node, ...]

    def __post_init__(self) -> None:
        self.sum_up(self.items)
        self.weighted = any(item.weighted for item in self.items)


EVERY_HAND = Patterns(((),))
