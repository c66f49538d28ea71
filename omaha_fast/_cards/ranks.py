"""The ranks in a card set: counted in four bits each, or as a mask of their clubs."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from .._compile.helpers import inlined
from .deck import CLUBS, RANKS, set_of

_HALVES = 0b0101 * CLUBS
_QUARTERS = 0b0011 * CLUBS


@inlined
def rank_counts(cards: int) -> int:
    """The number of cards of each rank, in the four bits of that rank."""
    cards -= (cards >> 1) & _HALVES
    return (cards & _QUARTERS) + ((cards >> 2) & _QUARTERS)


@inlined
def at_least(copies: int, counts: int) -> int:
    """A mask of the ranks with that many cards. A mask of ranks is the set of their clubs."""
    return ((counts + (8 - copies) * CLUBS) >> 3) & CLUBS


@inlined
def ranks_of(cards: int) -> int:
    cards |= cards >> 2
    return (cards | (cards >> 1)) & CLUBS


@cache
def straights(rules: str) -> NDArray[np.int64]:
    """The mask of ranks of each straight, from the highest down. Rank -1 is the low ace."""
    bottoms = range(len(RANKS) - 5, -2 if rules == "standard" else -1, -1)
    runs = [[4 * (rank % len(RANKS)) for rank in range(low, low + 5)] for low in bottoms]
    return np.array([set_of(run) for run in runs], dtype=np.int64)
