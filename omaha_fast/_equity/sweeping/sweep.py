"""For each hand, the weight of the rivals that it beats or ties, with no loop over pairs.

Hands go by in groups of equal score, the worst first. Each adds its weight to a counter for every
subset of its cards; inclusion-exclusion over a hand's own subsets then gives the weight so far of
those that share no card with it. Counters are whole numbers, so what cancels does so exactly.
"""

from functools import reduce
from math import comb
from operator import add
from typing import NamedTuple

import numpy as np

from ..._cards.deck import DECK_SIZE, FEWEST_HOLE, HOLE_SIZES, MOST_CARDS
from ..._cards.indexes import BINOMIAL
from ..._compile.arguments import FloatRowsOut, IntRows, IntRowsOut, Ints
from ..._compile.kernels import Kernel, kernel, variants
from ..._compile.vectors import Lanes, Memory, vectorised

ID_BITS = 6
INDEX_SHIFT = ID_BITS * MOST_CARDS  # an entry is a hand's index, above its ascending ids
# Summed over a subset's ascending cards, [place, id] gives its counter; smaller sizes come first.
TERMS = BINOMIAL[1:].astype(np.int64) + np.array([[comb(DECK_SIZE, size)] for size in range(7)])
SIDE_BY_SIDE = 8  # vectors in one sweep; with more hole cards their counters would leave the cache
NOWHERE = np.empty((0, 1))


class Breadth(NamedTuple):
    cards: int
    vectors: int  # of weights, side by side


class Sums(NamedTuple):
    """[hand, vector], to add to. They may be one array, and all but `through` may be NOWHERE."""

    below: FloatRowsOut  # the rivals that a hand beats
    through: FloatRowsOut  # those that it beats or ties
    met: FloatRowsOut  # all of them


def new_counters(breadth: Breadth) -> IntRows:
    return np.zeros(
        (sum(comb(DECK_SIZE, size) for size in range(breadth.cards)), breadth.vectors), np.int64
    )


@variants([Breadth(FEWEST_HOLE, SIDE_BY_SIDE), *(Breadth(cards, 1) for cards in HOLE_SIZES)])
def sweep_kernel(breadth: Breadth) -> Kernel[..., None]:
    cards, vectors = breadth
    terms = TERMS * vectors

    def sweep(
        entries: Ints, ends: Ints, readers: int, weights: IntRows, doubled: int,
        counters: IntRowsOut, sums: Sums,
    ) -> None:  # fmt: skip
        """Sums are for the first `readers` hands. The counters are zero before, and after."""
        limit, start = readers << INDEX_SHIFT, 0
        below, through, met = sums
        for end in ends:
            group = entries[start:end]
            for entry in group if start else group[:0]:
                if entry < limit:
                    add_apart(
                        cards, vectors, False, entry, terms, counters, weights, doubled, below
                    )
            for entry in group:
                if vectors > 1 or weights[np.uint64(entry >> INDEX_SHIFT), 0]:
                    count_in(cards, vectors, entry, terms, counters, weights)
            for entry in group:
                if entry < limit:
                    add_apart(
                        cards, vectors, True, entry, terms, counters, weights, doubled, through
                    )
            start = end
        for entry in entries[: start if len(met) else 0]:
            if entry < limit:
                add_apart(cards, vectors, True, entry, terms, counters, weights, doubled, met)
        if (start << (cards + 2)) < len(counters):  # few hands touch few counters
            for entry in entries[:start]:
                clear(cards, vectors, entry, terms, counters)
        else:
            for counter in range(len(counters)):
                for vector in range(vectors):
                    counters[counter, vector] = 0

    return kernel(sweep, variant=f"{cards}{vectors}")


class Reading(NamedTuple):
    cards: int
    vectors: int
    counted_in: bool  # whether the hand itself is; it has no counter, as no other hand shares one


@vectorised(Reading)
def add_apart(
    how: Reading, entry: Lanes, terms: Memory, counters: Memory, weights: Memory, doubled: Lanes,
    out: Memory,
) -> None:  # fmt: skip
    hand = (entry >> INDEX_SHIFT) * how.vectors
    by_parity: list[list[Lanes]] = [[], []]
    for size, counter in _counters(how.cards, entry, terms, counters):
        by_parity[size % 2].append(counter.load(how.vectors))
    if how.counted_in:
        by_parity[how.cards % 2].append(weights.after(hand).load(how.vectors))
    even, odd = (reduce(add, counts) for counts in by_parity)
    out.after(hand).add_floats(((even - odd) << doubled).as_floats())


@vectorised(Breadth)
def count_in(
    breadth: Breadth, entry: Lanes, terms: Memory, counters: Memory, weights: Memory
) -> None:
    weight = weights.after((entry >> INDEX_SHIFT) * breadth.vectors).load(breadth.vectors)
    for _, counter in _counters(breadth.cards, entry, terms, counters):
        counter.store(counter.load(breadth.vectors) + weight)


@vectorised(Breadth)
def clear(breadth: Breadth, entry: Lanes, terms: Memory, counters: Memory) -> None:
    for _, counter in _counters(breadth.cards, entry, terms, counters):
        counter.store(counter.load(breadth.vectors).like(0))


def _counters(
    cards: int, entry: Lanes, terms: Memory, counters: Memory
) -> list[tuple[int, Memory]]:
    """The size and the counter of each subset of a hand, but for the whole of it."""
    subsets = [(0, counters)]
    for place in range(cards):
        card = terms.after((entry >> (ID_BITS * place)) & 63)
        steps = [card[size * TERMS.shape[1]] for size in range(min(place + 1, cards - 1))]
        subsets += [(size + 1, at.after(steps[size])) for size, at in subsets if size < cards - 1]
    return subsets
