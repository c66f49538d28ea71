"""For each hand, the weight of the rivals that it beats or ties, with no loop over pairs.

Hands go by in groups of equal score, the worst first. Each adds its weight to a counter for every
subset of its cards; inclusion-exclusion over a hand's own subsets then gives the weight so far of
those that share no card with it. Counters are whole numbers, so what cancels does so exactly.

Hands that differ only in the suit of their lowest card form a bundle. They have neighbouring
counters and mostly the same score, so they go by together, in the lanes of a vector.
"""

from functools import reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np

from ..._cards.deck import DECK_SIZE, HOLE_SIZES, MOST_CARDS
from ..._cards.sets import Width
from ..._compile.arguments import FloatsOut, IntRows, Ints, IntsOut
from ..._compile.kernels import Kernel, kernel, variants
from ..._compile.primitives import prefetch
from ..._compile.vectors import Lanes, Memory, vectorised

BUNDLE = 4  # slots, one for each suit
# From its low bits up, an entry is a bit for each suit that is present, the ascending ids without
# the lowest card's suit, and the number of the bundle.
ID_BITS, IDS_SHIFT = 6, 2
BUNDLE_SHIFT = IDS_SHIFT + ID_BITS * MOST_CARDS
PRESENT = (1 << BUNDLE) - 1
AHEAD = 16  # entries between asking for a bundle's weights and sums, and reading them
NOWHERE = np.empty(0)


class Sums(NamedTuple):
    """By slot, to add to. They may be one array, and all but `through` may be NOWHERE."""

    below: FloatsOut  # the rivals that a hand beats
    through: FloatsOut  # those that it beats or ties
    met: FloatsOut  # all of them


@variants(HOLE_SIZES)
def sweep_kernel(cards: int) -> Kernel[..., None]:
    def sweep(
        entries: Ints, ends: Ints, weights: Ints, doubled: int, counters: IntsOut, sums: Sums
    ) -> None:
        """Only the slots that `sums` has room for are read. The counters start and end as zeros."""
        below, through, met = sums
        limit, start = (len(through) // BUNDLE) << BUNDLE_SHIFT, 0
        for end in ends:
            for at in range(start, end if start else 0):
                coming = (entries[min(at + AHEAD, len(entries) - 1)] >> BUNDLE_SHIFT) * BUNDLE
                prefetch(weights, coming)
                if entries[at] < limit:
                    prefetch(below, coming)
                    add_apart(cards, False, entries[at], TERMS, counters, weights, doubled, below)
            for entry in entries[start:end]:
                if weighs(entry, weights):
                    count_in(cards, entry, TERMS, counters, weights)
            for entry in entries[start:end]:
                if entry < limit:
                    add_apart(cards, True, entry, TERMS, counters, weights, doubled, through)
            start = end
        for entry in entries[: len(entries) if len(met) else 0]:
            if entry < limit:
                add_apart(cards, True, entry, TERMS, counters, weights, doubled, met)
        if (len(entries) << (cards + 2)) < len(counters):  # few hands touch few counters
            for entry in entries:
                clear(cards, entry, TERMS, counters)
        else:
            counters[:] = 0

    return kernel(sweep, variant=str(cards))


def new_counters(cards: int) -> Ints:
    return aligned_zeros(int(TERMS[:cards, 0].sum()), np.int64)


def aligned_zeros(size: int, dtype: Any) -> Any:
    """Numbers of eight bytes, of which no bundle lies across two cache lines."""
    memory = np.zeros(size + BUNDLE, dtype)
    return memory[(-memory.ctypes.data // 8) % BUNDLE :][:size]


def _terms() -> IntRows:
    """Summed over a subset's ascending cards, [place, id] gives its counter.

    This is the hand index, with smaller subsets first and every run padded to whole bundles.
    """
    below, terms = np.arange(64), []
    for _ in range(MOST_CARDS):
        terms.append(below)
        padded = -(-below // BUNDLE) * BUNDLE
        below = np.cumsum(padded) - padded
    return np.array(terms) + np.array([[BUNDLE], *([row[DECK_SIZE]] for row in terms[:-1])])


TERMS = _terms()


class Reading(NamedTuple):
    cards: int
    counted_in: bool  # whether the hand itself is; it has no counter, as no other hand shares one


class Counter(NamedTuple):
    size: int  # of its subset
    lanes: int | None  # BUNDLE if the subset has the lowest card; else one number serves them all
    at: Memory


@vectorised(Reading)
def add_apart(
    how: Reading, entry: Lanes, terms: Memory, counters: Memory, weights: Memory, doubled: Lanes,
    out: Memory,
) -> None:  # fmt: skip
    subsets = _counters(how.cards, entry, terms, counters)
    if how.counted_in:
        subsets.append(Counter(how.cards, BUNDLE, _bundle(entry, weights)))

    def signed_sum(lanes: int | None) -> Lanes:
        by_parity: list[list[Lanes]] = [[], []]
        for counter in subsets:
            if counter.lanes == lanes:
                by_parity[counter.size % 2].append(counter.at.load(lanes))
        return reduce(add, by_parity[0]) - reduce(add, by_parity[1])

    apart = (signed_sum(BUNDLE) + signed_sum(None)) << doubled
    _bundle(entry, out).add_floats(_of_present(entry, apart).as_floats())


@vectorised()
def weighs(entry: Lanes, weights: Memory) -> Lanes:
    return _bundle(entry, weights).load(BUNDLE) >= 1


@vectorised(Width)
def count_in(hand: Width, entry: Lanes, terms: Memory, counters: Memory, weights: Memory) -> None:
    each = _of_present(entry, _bundle(entry, weights).load(BUNDLE))
    total = each.reduced("add")
    for _, lanes, at in _counters(hand.cards, entry, terms, counters):
        at.store(at.load(lanes) + (each if lanes else total))


@vectorised(Width)
def clear(hand: Width, entry: Lanes, terms: Memory, counters: Memory) -> None:
    for _, lanes, at in _counters(hand.cards, entry, terms, counters):
        at.store(at.load(lanes).like(0))


def _counters(cards: int, entry: Lanes, terms: Memory, counters: Memory) -> list[Counter]:
    """Those of each subset of a bundle's hands, but for the whole hands."""
    club = (entry >> IDS_SHIFT) & (64 - BUNDLE)
    subsets = [Counter(0, None, counters), Counter(1, BUNDLE, counters.after(terms[club]))]
    for place in range(1, cards):
        card = terms.after((entry >> (IDS_SHIFT + ID_BITS * place)) & 63)
        steps = [card[size * TERMS.shape[1]] for size in range(min(place + 1, cards - 1))]
        subsets += [
            Counter(size + 1, lanes, at.after(steps[size]))
            for size, lanes, at in subsets
            if size < cards - 1
        ]
    return subsets


def _bundle(entry: Lanes, by_slot: Memory) -> Memory:
    return by_slot.after((entry >> BUNDLE_SHIFT) * BUNDLE)


def _of_present(entry: Lanes, values: Lanes) -> Lanes:
    suits = Lanes.beside(*(entry.like(1 << suit) for suit in range(BUNDLE)))
    return values.where((suits & entry) >= 1, 0)
