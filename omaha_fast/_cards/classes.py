"""Classes of card sets that score alike, each given by one set that stands for it.

In a rank class only ranks matter, and equal ranks take the suits in order. In a spade class the
spades matter too, as the suit of a flush, and the other cards form a rank class.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount
from .deck import CLUBS, DECK_SIZE, DEUCES, RANKS, SPADES, set_of
from .indexes import subsets_of
from .sets import Sets, SetsOut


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


def suit_patterns(sets: Sets) -> Sets:
    """Each set with its suits renamed so that sets that differ only in those names agree."""
    patterns = np.empty(sets.shape, dtype=np.int64)
    fill_patterns(np.ascontiguousarray(sets).reshape(-1), patterns.reshape(-1))
    return patterns


def every_pattern(size: int) -> Sets:
    """All the `suit_patterns` of this many cards, ascending.

    In a pattern the ranks of each suit, read as a number, are at least those of the suit below.
    """
    ranks = np.arange(len(RANKS))
    one_suit = ((np.arange(1 << len(RANKS))[:, None] >> ranks) & 1) @ (1 << (4 * ranks))
    by_size = [of_size(one_suit, count) for count in range(size + 1)]

    def with_suit(suit: int, lower: list[Sets], count: int) -> Sets:
        """The patterns of `count` cards up to this suit, from those of each size below it."""
        if not count:
            return by_size[0]
        parts = []
        for held in range(1, count + 1):
            own, rest = by_size[held][:, None], lower[count - held]
            parts.append(((own << suit) | rest)[own >= ((rest >> (suit - 1)) & CLUBS)])
        return np.concatenate(parts)

    # If a suit has a card, so has each suit above it.
    two_suits = [with_suit(1, by_size, count) for count in range(size - 1)]
    three_suits = [with_suit(2, two_suits, count) for count in range(size)]
    patterns = with_suit(3, three_suits, size)
    patterns.sort()
    return patterns


def sets_with(patterns: Sets) -> NDArray[np.uint8]:
    """How many sets have each pattern: 24, over the ways to swap suits that are alike."""
    differences = patterns ^ (patterns >> 1)  # between each suit and the next
    run = swaps = np.ones(len(patterns), dtype=np.uint8)
    for suit in range(3):
        run = 1 + run * ((differences & (CLUBS << suit)) == 0)
        swaps = swaps * run
    return 24 // swaps


def renamings(sets: Sets) -> Iterator[Sets]:
    """The sets under each of the 24 ways to name the suits."""
    suits = [(sets >> suit) & CLUBS for suit in range(4)]
    for first, second, third, fourth in permutations(suits):
        yield first | (second << 1) | (third << 2) | (fourth << 3)


@kernel(plain=lambda sets, _: 10 * len(sets))
def fill_patterns(sets: Sets, patterns: SetsOut) -> None:
    for row in range(len(sets)):
        patterns[row] = with_suits_in_order(int(sets[row]), 0, 0, 0)[0]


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


@inlined
def with_suits_in_order(
    first: int, second: int, third: int, fourth: int
) -> tuple[int, int, int, int]:
    """Four sets with their suits renamed together, the same way for all that differ only so."""
    a, b = transposed(first, second, third, fourth, 0), transposed(first, second, third, fourth, 1)
    c, d = transposed(first, second, third, fourth, 2), transposed(first, second, third, fourth, 3)
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
    b, c = min(b, c), max(b, c)
    return (
        transposed(d, c, b, a, 3), transposed(d, c, b, a, 2),
        transposed(d, c, b, a, 1), transposed(d, c, b, a, 0),
    )  # fmt: skip


@inlined
def transposed(first: int, second: int, third: int, fourth: int, bit: int) -> int:
    """For each rank, this one of its four bits from each of the numbers, the first highest."""
    high = (((first >> bit) & CLUBS) << 3) | (((second >> bit) & CLUBS) << 2)
    return high | (((third >> bit) & CLUBS) << 1) | ((fourth >> bit) & CLUBS)
