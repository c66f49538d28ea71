"""The sweep: for each hand, the weight of the rivals that it beats or ties.

The hands go by in groups of equal score, from the worst up. Each adds its weight to a counter for
every subset of its cards. From the counters of its own subsets, a hand can then read the weight
that has gone by and shares no card with it. Before its group is counted in, that is the rivals that
it beats. After, it is those that it beats or ties.

field.py puts the hands in order, and counters.py does the counting and reading. Both take up to
four hands at a time, as a bundle: see bundles.py.
"""

from typing import NamedTuple

import numpy as np

from .._cards.deck import HOLE_SIZES
from .._compile.arguments import Floats, FloatsOut, Ints, IntsOut
from .._compile.kernels import Kernel, kernel, variants
from .bundles import Bundles, first_slot
from .counters import LAYOUT, clear, count_in, fetch_ahead, has_weight, read

NOWHERE = np.empty(0)
NOBODY = np.empty(0, dtype=np.int64)


class Sums(NamedTuple):
    """What a sweep adds to, by slot. They may be one array, and may end before the last slot."""

    beaten: FloatsOut  # the rivals that a hand beats
    beaten_or_tied: FloatsOut
    met: FloatsOut  # all of its rivals


@variants(HOLE_SIZES)
def sweep_kernel(cards: int) -> Kernel[..., None]:
    def sweep(
        ranked: Bundles,
        group_ends: Ints,
        meeting: Bundles,
        weights: Ints,
        counters: IntsOut,
        sums: Sums,
        times: Floats,
        met_times: Floats,
    ) -> None:
        """Add to `sums` for the `ranked` bundles, and to `sums.met` for those in `meeting`.

        What is added is first multiplied by `times[0]`, or by `met_times[0]`. The counters start
        and end as zeros.
        """
        beaten, beaten_or_tied, met = sums
        wanted = len(beaten_or_tied)  # hands in later slots are only rivals
        start = np.uint64(0)  # unsigned indexes spare numba a test for negatives
        for group in range(len(group_ends)):
            end = np.uint64(group_ends[group])
            # Before a group is counted in, its hands read the rivals that they beat.
            for at in range(start, end if group else start):  # the first group beats nobody
                fetch_ahead(ranked, at, weights, beaten)
                if first_slot(ranked[at]) < wanted:
                    read(cards, False, ranked[at], weights, counters, LAYOUT, times, beaten)
            for at in range(start, end):
                if has_weight(ranked[at], weights):
                    count_in(cards, ranked[at], weights, counters, LAYOUT)
            # Now the counters also hold the rivals that they tie.
            for at in range(start, end):
                if first_slot(ranked[at]) < wanted:
                    read(cards, True, ranked[at], weights, counters, LAYOUT, times, beaten_or_tied)
            start = end

        # Every hand has gone by.
        for at in range(np.uint64(len(meeting))):
            if first_slot(meeting[at]) < wanted:
                read(cards, True, meeting[at], weights, counters, LAYOUT, met_times, met)

        if (len(ranked) << (cards + 2)) < len(counters):  # few hands touch few counters
            for bundle in ranked:
                clear(cards, bundle, counters, LAYOUT)
        else:
            for at in range(len(counters)):
                counters[at] = 0

    return kernel(sweep, variant=str(cards))
