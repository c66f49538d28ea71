"""What range text means, as a tree."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK, DEUCES, RANKS, SUITS

FULL_WEIGHT = 10_000  # weights are hundredths of a percent
SUIT_VARIABLES = "wxyz"
RANK_LETTERS = RANKS.lower()


class Fault(Exception):
    """Something wrong at a position in the text."""

    def __init__(self, cause: str, position: int) -> None:
        self.cause, self.position = cause, position


class Slot(NamedTuple):
    """One card of a pattern. A rank or suit is a literal, a variable, or "" for any."""

    rank: str = ""
    suit: str = ""
    among: int = DECK  # what brackets or a card macro allow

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


@dataclass(slots=True)
class Patterns:
    """The hands that match any of them."""

    patterns: list[Pattern]
    leaves = 1


@dataclass(slots=True)
class Hands:
    sets: NDArray[np.int64]
    weights: NDArray[np.uint16]
    leaves = 1


@dataclass(slots=True)
class Band:
    """The starting hands from one percentile up to another."""

    start: float
    stop: float
    leaves = 1


@dataclass(slots=True)
class Item:
    """The hands in every term of `kept` and in no term of `removed`."""

    kept: list["Node"]
    removed: list["Node"]
    weight: int
    leaves: int


@dataclass(slots=True)
class Union:
    items: list["Node"]
    leaves: int


Node = Patterns | Hands | Band | Item | Union
EVERY_HAND = Patterns([()])
