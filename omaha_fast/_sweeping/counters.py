"""The sweep's counters, one for each subset of cards, and the vector code that works on them.

A counter holds the weight of the hands so far that contain its subset. Inclusion-exclusion turns
those into the weight that shares no card with a hand: take the counter of the empty set, subtract
those of the hand's cards, add those of its pairs, and so on. Counters are whole numbers, so what
cancels does so exactly.
"""

from functools import cache, reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np

from .._cards.deck import DECK_SIZE, MOST_CARDS
from .._compile.arguments import Floats, IntRows, Ints
from .._compile.helpers import inlined
from .._compile.primitives import prefetch
from .._compile.vectors import Lanes, Memory, vectorised
from .bundles import ID_MASK, SLOTS, Bundles, first_slot, higher_card, lowest_club, zeros_by_slot
from .float_lanes import as_floats, calculate

AHEAD = 16  # bundles between asking for weights and sums, and reading them


def new_counters(cards: int) -> Ints:
    return zeros_by_slot(counter_count(cards), np.int64)


@cache
def counter_count(cards: int) -> int:
    """A whole hand has no counter, as no other hand contains it."""
    return int(LAYOUT[:cards, 0].sum())


@inlined
def fetch_ahead(bundles: Bundles, at: Any, weights: Ints, sums: Floats) -> None:
    ahead = np.int64(at) + AHEAD
    if ahead < len(bundles):
        coming = first_slot(bundles[np.uint64(ahead)])
        prefetch(weights, coming)
        if coming < len(sums):
            prefetch(sums, coming)


def _layout() -> IntRows:
    """Summed over a subset's ascending cards, [place, id] gives the position of its counter.

    This is the hand index, with smaller subsets first. Each run of subsets that differ only in
    their lowest card is padded to whole bundles.
    """
    terms, subsets_below = [], np.arange(ID_MASK + 1)
    for _ in range(MOST_CARDS):
        terms.append(subsets_below)
        padded = -(-subsets_below // SLOTS) * SLOTS
        subsets_below = np.cumsum(padded) - padded
    one_card_fewer = [SLOTS, *(row[DECK_SIZE] for row in terms[:-1])]
    return np.array(terms) + np.array(one_card_fewer)[:, None]


LAYOUT = _layout()

# The functions below run at compile time. Their loops over subsets become straight vector code.


class CountedHand(NamedTuple):
    cards: int


class Reader(NamedTuple):
    cards: int
    counted_in: bool  # whether the hand itself has gone by


class Counter(NamedTuple):
    size: int  # of its subset
    lanes: int | None  # SLOTS if the subset has the lowest card; else one number serves every hand
    memory: Memory

    def load(self) -> Lanes:
        return self.memory.load(self.lanes)


@vectorised()
def has_weight(bundle: Lanes, weights: Memory) -> Lanes:
    return weights.after(first_slot(bundle)).load(SLOTS) >= 1  # unsigned, so negative ones too


@vectorised(CountedHand)
def count_in(
    hand: CountedHand, bundle: Lanes, weights: Memory, counters: Memory, layout: Memory
) -> None:
    """Add the weight of each hand of a bundle to the counters of all its subsets."""
    each = _of_present_hands(bundle, weights.after(first_slot(bundle)).load(SLOTS))
    together = each.reduced("add")
    for counter in counters_of(hand.cards, bundle, counters, layout):
        counter.memory.store(counter.load() + (each if counter.lanes else together))


@vectorised(Reader)
def read(
    hand: Reader,
    bundle: Lanes,
    weights: Memory,
    counters: Memory,
    layout: Memory,
    times: Memory,
    sums: Memory,
) -> None:
    """Add to each hand's sum `times[0]` times the weight so far that shares no card with it."""
    slot = first_slot(bundle)
    subsets = counters_of(hand.cards, bundle, counters, layout)
    if hand.counted_in:  # its own weight stands in for the counter of the whole hand
        subsets.append(Counter(hand.cards, SLOTS, weights.after(slot)))
    own = _even_less_odd([counter for counter in subsets if counter.lanes])
    shared = _even_less_odd([counter for counter in subsets if not counter.lanes])
    rivals = as_floats(_of_present_hands(bundle, own + shared))
    sums.after(slot).add_floats(calculate("fmul", rivals, times.load(1).picked([0] * SLOTS)))


@vectorised(CountedHand)
def clear(hand: CountedHand, bundle: Lanes, counters: Memory, layout: Memory) -> None:
    for counter in counters_of(hand.cards, bundle, counters, layout):
        counter.memory.store(counter.load().like(0))


def counters_of(cards: int, bundle: Lanes, counters: Memory, layout: Memory) -> list[Counter]:
    """Those of each subset of a bundle's hands, but for the whole hands."""
    empty = Counter(0, None, counters)
    subsets = [empty, Counter(1, SLOTS, counters.after(layout[lowest_club(bundle)]))]
    for place in range(1, cards):
        terms = layout.after(higher_card(bundle, place))
        steps = [terms[size * LAYOUT.shape[1]] for size in range(min(place + 1, cards - 1))]
        subsets += [
            Counter(size + 1, lanes, memory.after(steps[size]))
            for size, lanes, memory in subsets
            if size + 1 < cards
        ]
    return subsets


def _even_less_odd(counters: list[Counter]) -> Lanes:
    even = reduce(add, [counter.load() for counter in counters if counter.size % 2 == 0])
    odd = reduce(add, [counter.load() for counter in counters if counter.size % 2 == 1])
    return even - odd


def _of_present_hands(bundle: Lanes, values: Lanes) -> Lanes:
    suit_bits = Lanes.beside(*(bundle.like(1 << suit) for suit in range(SLOTS)))
    return values.where((suit_bits & bundle) >= 1, 0)
