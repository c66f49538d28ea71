"""An equity question as plain values, which `reading.py` has checked."""

from dataclasses import dataclass, field
from functools import reduce
from math import comb
from operator import or_

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK, FULL_BOARD
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._lookup.game import Game
from .._ranges.listing import count_within, hands_within
from .._ranges.range import Range
from .._runtime.errors import RangeError, quoted


@dataclass(frozen=True)
class Participant:
    """A player: some known cards and any others, or a range."""

    label: str
    known: int = 0
    range: Range | None = None


@dataclass(frozen=True)
class Matchup:
    seats: tuple[Participant, ...]
    boards: tuple[int, ...]
    dead: int
    game: Game
    mucked: tuple[Participant, ...] = ()  # ranges that cannot win; known mucked cards are dead
    _sizes: list[int] = field(default_factory=list, init=False, compare=False)  # once counted

    @property
    def all_known(self) -> bool:
        return not self.mucked and not any(map(self.missing, self.seats))

    @property
    def board(self) -> int:
        """For the methods that take one board."""
        (board,) = self.boards
        return board

    @property
    def deck(self) -> int:
        return DECK & ~reduce(or_, self.boards) & ~self.dead

    @property
    def unseen(self) -> int:
        """The cards that nobody is known to hold."""
        return self.deck & ~sum(seat.known for seat in self.seats)

    @property
    def to_come(self) -> int:
        return FULL_BOARD - self.board.bit_count()

    @property
    def runouts(self) -> int:
        """The boards that can come once every player has a hand."""
        held = (len(self.seats) + len(self.mucked)) * self.game.hole_cards
        return comb(self.deck.bit_count() - held, self.to_come)

    def missing(self, seat: Participant) -> int:
        return self.game.hole_cards - seat.known.bit_count()

    @property
    def sizes(self) -> list[int]:
        """How many hands each player can hold, given the known cards."""
        if not self._sizes:
            self._sizes[:] = [self.size(seat) for seat in self.seats]
        return self._sizes

    def size(self, seat: Participant) -> int:
        if seat.range is None:
            return comb(self.unseen.bit_count(), self.missing(seat))
        return count_within(seat.range, self.unseen)

    def hands(self, seat: Participant) -> tuple[Sets, NDArray[np.float64]]:
        """The hands that a player can hold, and their weights, of which the largest is 1."""
        if seat.range is None:
            sets = subsets_of(self.unseen, self.missing(seat))
            sets |= seat.known
            return sets, np.ones(len(sets))
        sets, weights = hands_within(seat.range, self.unseen)
        return sets, weights / weights.max()

    def cannot_be_dealt(self, finding: str = "") -> RangeError:
        names = [quoted(seat.label) for seat in self.seats + self.mucked if seat.range is not None]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return RangeError(f"the ranges {listed} cannot be dealt together{finding}")
