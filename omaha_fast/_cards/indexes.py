"""Number the card sets of each size: C(a,1) + C(b,2) + ... of a set's ascending ids."""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount
from .deck import DECK, FEWEST_HOLE, MOST_CARDS
from .sets import Sets, SetsOut

BINOMIAL = np.array([[comb(n, k) for n in range(64)] for k in range(8)], dtype=np.uint32)


@inlined
def set_index(cards: int, size: int) -> int:
    """The place of a card set among those of its size: C(a,1) + C(b,2) + ... of its ids."""
    index = 0
    for place in range(MOST_CARDS):
        if place < size:
            index += int(BINOMIAL[place + 1, lowest(cards)])
            cards &= cards - 1
    return index & 0xFFFFFFFF  # tells LLVM that the index is not negative


def indexes_of(sets: Sets) -> NDArray[np.int64]:
    """Of legal hands."""
    indexes = np.empty(sets.size, dtype=np.int64)
    index_sets(np.ascontiguousarray(sets).reshape(-1), indexes)
    return indexes.reshape(sets.shape)


@kernel(plain=lambda sets, _: 8 * len(sets))
def index_sets(sets: Sets, indexes: IntsOut) -> bool:
    """Stop at a set that is no hand; return whether there was none."""
    for row in range(len(sets)):
        size = popcount(sets[row])
        if not FEWEST_HOLE <= size <= MOST_CARDS:
            return False
        indexes[row] = set_index(int(sets[row]), size)
    return True


@cache
def all_sets(size: int) -> Sets:
    """Every set of this size, by its set index."""
    return subsets_of(DECK, size)


def subsets_of(cards: int, size: int) -> Sets:
    """Every subset of `cards` with `size` cards, ascending."""
    subsets = np.empty(comb(int(cards).bit_count(), size), dtype=np.int64)
    fill_subsets(int(cards), size, subsets)
    return subsets


@kernel(plain=lambda cards, size, out: 2 * len(out))
def fill_subsets(cards: int, size: int, out: SetsOut) -> None:
    subset = with_lowest(0, cards, size)
    for place in range(len(out)):
        out[place] = subset
        subset = next_subset(subset, cards)


@inlined
def next_subset(subset: int, cards: int) -> int:
    """The next subset of `cards` of the same size; 0 after the last."""
    carried = ((subset | ~cards) + (subset & -subset)) & cards
    return with_lowest(carried, cards, popcount(subset) - popcount(carried)) if carried else 0


@inlined
def with_lowest(subset: int, cards: int, count: int) -> int:
    for _ in range(count):
        subset |= cards & -cards
        cards &= cards - 1
    return subset
