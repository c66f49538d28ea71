"""Classes of card sets that score alike, each given by one set that stands for it.

In a rank class only ranks matter, and equal ranks take the suits in order. In a spade class the
spades matter too, as the suit of a flush, and the other cards form a rank class.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import FloatsOut
from .._compile.kernels import inlined, kernel
from .._compile.llvm import lowest, popcount, stack_array
from .deck import CLUBS, DECK_SIZE, DEUCES, RANKS, SPADES, set_of
from .indexes import subsets_of
from .sets import Sets


def _standing_for(ranks: tuple[int, ...], suits: int) -> int:
    copies = [ranks[:place].count(rank) for place, rank in enumerate(ranks)]
    if suits in copies:
        return 0
    return set_of(4 * rank + copy for rank, copy in zip(ranks, copies, strict=True))


@cache
def rank_classes(size: int, suits: int = 4) -> NDArray[np.int64]:
    """The class of each rank multiset, in table order; 0 where a rank outnumbers the suits."""
    falling = combinations_with_replacement(reversed(range(len(RANKS))), size)
    return np.array([_standing_for(ranks, suits) for ranks in falling][::-1], dtype=np.int64)


def spade_classes(size: int, spade_counts: Iterable[int]) -> NDArray[np.int64]:
    """The classes of `size` cards with any of these numbers of spades."""
    parts = []
    for spades in spade_counts:
        suited = subsets_of(SPADES, spades)
        parts.append((suited[:, None] | rank_classes(size - spades, 3)).ravel())
    return of_size(np.concatenate(parts), size)


def of_size(classes: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """The classes that really have `size` cards."""
    return classes[np.bitwise_count(classes) == size]


def class_of(sets: NDArray[np.int64], suit: int = 0) -> NDArray[np.int64]:
    """The rank class of each set or, if `suit` is SPADES, its spade class."""
    copies = sum(((sets & ~suit) >> shift) & CLUBS for shift in range(4))  # four bits a rank
    classes = sets & suit
    for copy in range(4):
        classes |= (((copies + (7 - copy) * CLUBS) >> 3) & CLUBS) << copy  # where copies > copy
    return classes


def suit_pattern(sets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each set with its suits renamed so that sets that differ only in those names agree."""
    suits = np.sort([(sets >> suit) & CLUBS for suit in range(4)], axis=0)
    return suits[0] | (suits[1] << 1) | (suits[2] << 2) | (suits[3] << 3)


@kernel
def count_ways(classes: Sets, taken: int, suit: int, out: FloatsOut) -> None:
    factors = stack_array(DECK_SIZE, np.float64)
    fill_factors(taken, suit, factors)
    for index in range(len(classes)):
        out[index] = ways(classes[index], factors)


@inlined
def fill_factors(taken: int, suit: int, factors: Any) -> None:
    """The factor by which each card of a class multiplies its ways, with `taken` gone."""
    for card in range(DECK_SIZE):
        if (suit >> card) & 1:
            factors[card] = 1 - ((taken >> card) & 1)
        else:
            alike, copy = (DEUCES << (card & ~3)) & ~suit, card & 3
            factors[card] = max(0, popcount(alike & ~taken) - copy) / (copy + 1)


@inlined
def ways(cards: int, factors: Any) -> int:
    product = 1.0
    while cards:
        product *= factors[lowest(cards)]
        cards &= cards - 1
    return int(product + 0.5)  # a product of binomials: only rounding keeps it from being whole
