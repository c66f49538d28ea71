"""The sweep for buckets: each counter is a row, with a column for each bucket of rivals.

A rival adds to one column, and a hand reads whole rows. Reading is the dearer, so a hand reads only
once: its group is counted in before and again after, and the counters then hold twice the weight
that it beats, and once the weight that it ties. A sweep takes a few columns, to stay in the cache.
"""

from typing import NamedTuple

import numpy as np

from .._cards.deck import HOLE_SIZES
from .._compile.arguments import FloatRowsOut, Floats, Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import lowest, stack_array
from .._compile.vectors import Lanes, Memory, vectorised
from .bundles import SLOTS, SUIT_BITS, Bundles, first_slot, zeros_by_slot
from .counters import LAYOUT, CountedHand, Counter, counter_count, counters_of
from .float_lanes import as_floats, calculate

COLUMNS = {4: 16, 5: 16, 6: 8}  # in one sweep, by the size of a hand. Six cards have many counters
NO_BUCKET = -1


class BySlot(NamedTuple):
    rows: Ints  # the bucket of each hand, or NO_BUCKET
    weights: Floats
    columns: Ints  # the bucket of each rival, or NO_BUCKET
    whole: Ints  # its weight


def new_rows(cards: int) -> Ints:
    return zeros_by_slot(COLUMNS[cards] * counter_count(cards), np.int64)


@variants(HOLE_SIZES)
def bucket_sweep_kernel(cards: int) -> Kernel[..., None]:
    width = COLUMNS[cards]
    layout = LAYOUT * width

    @inlined
    def count_in(bundles: Bundles, slots: BySlot, first: int, times: int, counters: Ints) -> None:
        for bundle in bundles:
            suits = bundle & _in_columns(bundle, slots.columns, first, width)
            while suits:
                suit, suits = lowest(suits), suits & (suits - 1)
                slot = np.uint64(first_slot(bundle) + suit)
                column, amount = slots.columns[slot] - first, times * slots.whole[slot]
                _add_to_column(cards, bundle, suit, column, amount, counters, layout)

    def bucket_sweep(
        ranked: Bundles,
        group_ends: Ints,
        slots: BySlot,
        first: int,
        times: float,
        counters: IntsOut,
        sums: FloatRowsOut,
    ) -> None:
        """Add `times` for a tie, and twice that for a win, against the columns from `first` on.

        The counters start and end as zeros.
        """
        weight, start = stack_array(1, np.float64), 0
        for end in group_ends:
            count_in(ranked[start:end], slots, first, 1, counters)
            for bundle in ranked[start:end]:
                suits = bundle & SUIT_BITS
                while suits:
                    suit, suits = lowest(suits), suits & (suits - 1)
                    slot = np.uint64(first_slot(bundle) + suit)
                    if slots.rows[slot] != NO_BUCKET:
                        weight[0], row = times * slots.weights[slot], sums[slots.rows[slot]]
                        column, own = slots.columns[slot] - first, slots.whole[slot]
                        _read_rows(cards, bundle, suit, column, own, counters, layout, weight, row)
            count_in(ranked[start:end], slots, first, 1, counters)
            start = end

        if (len(ranked) << (cards + 2)) < len(counters):  # few hands touch few counters
            count_in(ranked, slots, first, -2, counters)
        else:
            for at in range(len(counters)):
                counters[at] = 0

    return kernel(bucket_sweep, variant=str(cards))


# The functions below run at compile time, as those of counters.py do.


@vectorised()
def _in_columns(bundle: Lanes, columns: Memory, first: Lanes, width: Lanes) -> Lanes:
    """A bit for each suit. Lanes are unsigned, so a column before the first is far past it."""
    return (columns.after(first_slot(bundle)).load(SLOTS) - first) < width


@vectorised(CountedHand)
def _add_to_column(
    hand: CountedHand,
    bundle: Lanes,
    suit: Lanes,
    column: Lanes,
    amount: Lanes,
    counters: Memory,
    layout: Memory,
) -> None:
    for row in _rows_of(hand.cards, bundle, suit, counters.after(column), layout):
        row.memory.store(row.memory.load(None) + amount)


@vectorised(CountedHand)
def _read_rows(
    hand: CountedHand,
    bundle: Lanes,
    suit: Lanes,
    column: Lanes,
    own: Lanes,
    counters: Memory,
    layout: Memory,
    weight: Memory,
    sums: Memory,
) -> None:
    """The hand's `own` weight as a rival, in its `column`, stands in for the whole hand's row."""
    width = COLUMNS[hand.cards]
    columns = Lanes.beside(*(column.like(number) for number in range(width)))
    rivals = columns.like(own * (-1) ** hand.cards).where(columns.equals(column), 0)
    for row in _rows_of(hand.cards, bundle, suit, counters, layout):
        rivals = rivals - row.load() if row.size % 2 else rivals + row.load()
    sums.add_floats(calculate("fmul", as_floats(rivals), weight.load(1).picked([0] * width)))


def _rows_of(
    cards: int, bundle: Lanes, suit: Lanes, counters: Memory, layout: Memory
) -> list[Counter]:
    """Those of each subset of the bundle's hand whose lowest card has this suit."""
    width = COLUMNS[cards]
    return [
        Counter(size, width, memory.after(suit * width) if has_lowest_card else memory)
        for size, has_lowest_card, memory in counters_of(cards, bundle, counters, layout)
    ]
