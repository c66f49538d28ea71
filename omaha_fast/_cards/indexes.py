"""Number the card sets of each size: C(a,1) + C(b,2) + ... of a set's ascending ids."""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import IntsOut
from .._compile.kernels import inlined, kernel
from .._compile.llvm import lowest, popcount
from .deck import DECK, MOST_CARDS, ids_of
from .sets import Sets

BINOMIAL = np.array([[comb(n, k) for n in range(64)] for k in range(8)], dtype=np.uint32)


@inlined
def set_index(cards: int, size: int) -> int:
    """The place of a card set among those of its size: C(a,1) + C(b,2) + ... of its ids."""
    index = 0
    for place in range(MOST_CARDS):
        if place < size:
            index += BINOMIAL[place + 1, lowest(cards)]
            cards &= cards - 1
    return index & 0xFFFFFFFF  # tells LLVM that the index is not negative


def indexes_of(sets: Sets) -> NDArray[np.int64]:
    indexes = np.empty(sets.size, dtype=np.int64)
    index_sets(np.ascontiguousarray(sets).reshape(-1), indexes)
    return indexes.reshape(sets.shape)


@kernel
def index_sets(sets: Sets, indexes: IntsOut) -> None:
    for row in range(len(sets)):
        indexes[row] = set_index(sets[row], popcount(sets[row]))


@cache
def all_sets(size: int) -> Sets:
    """Every set of up to five cards, by its set index."""
    return subsets_of(DECK, size)


def subsets_of(cards: int, size: int) -> Sets:
    """Every subset of `cards` with `size` cards, ascending."""
    sets = np.zeros(1, dtype=np.int64)
    for width in range(size):
        tops = enumerate(reversed(ids_of(cards)))
        sets = np.concatenate(
            [sets[:0], *(sets[: comb(below, width)] | (1 << top) for below, top in tops)]
        )
    return sets
