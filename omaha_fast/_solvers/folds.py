"""The weight of each hand's rivals, with no ranking.

As in the sweep, a counter holds the weight of the rivals that contain a subset of cards, and a hand
needs the counters of its even subsets less those of its odd ones. But here all rivals are counted
before any hand reads, so each does far less. With four cards:

1. A rival adds its weight to its four triples.
2. The triples are added up into pairs, those into cards, and those into the empty set.
3. The signed counters are handed back, from the empty set to the triples.
4. A hand reads its four triples.

A subset that lacks k of a hand's cards reaches it along k! paths. So that each still counts equally
and stays a whole number, it is first multiplied by 4! / k!, and the hand's sum is 4! times too big.
"""

from math import factorial

import numpy as np

from .._cards.deck import HOLE_SIZES
from .._compile.arguments import Floats, FloatsOut, Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import stack_array
from .._sweeping.fixed_point import rounded_off, unit_for
from .fold_vectors import FEWEST_TERMS, MASKS, NO_WEIGHTS, SCALE, TIMES, count_in, read
from .node import TerminalNode
from .subsets import RUN_LANES, Rows, Subsets


def add_folds(node: TerminalNode, weights: Floats, times: float, out: FloatsOut) -> None:
    """Add `times * fold(weights)` to `out`."""
    cards, subsets = node.game.hole_cards, node.subsets()
    left: Floats | None = weights
    while left is not None:
        counters = np.zeros(subsets.starts[-1], np.int64)
        unit, lost = fold_kernel(cards)(subsets, left, left.view(np.int64), counters, times, out)
        left = rounded_off(left, unit, lost, node.rivals, blockers=cards)


@variants(HOLE_SIZES)
def fold_kernel(cards: int) -> Kernel[..., tuple[float, float]]:
    paths = factorial(cards)

    def fold(
        subsets: Subsets,
        weights: Floats,
        bits: Ints,
        counters: IntsOut,
        times: float,
        out: FloatsOut,
    ) -> tuple[float, float]:
        """Add the folds of one rounding of the weights, and return what `round_weights` would."""
        hand_runs, lone_hands, rival_runs, lone_rivals, links, starts = subsets
        unit = unit_for(bits, paths * (FEWEST_TERMS + len(weights)))
        if not unit > 0:
            return unit, 0.0
        factors, lost = stack_array(2, np.float64), stack_array(RUN_LANES, np.float64)
        factors[SCALE], factors[TIMES] = 1 / unit, times * unit
        lost[0] = lost[1] = lost[2] = lost[3] = 0

        for run in rival_runs[::-1]:  # the last weights are still in the cache
            count_in(cards, RUN_LANES, run, MASKS, weights, factors, counters, lost)
        for run in lone_rivals:
            count_in(cards, 1, run, MASKS, weights, factors, counters, lost)

        _add_up(cards, links, starts, counters)
        _hand_back(cards, links, starts, counters)

        for run in hand_runs:
            read(cards, RUN_LANES, run, MASKS, weights, NO_WEIGHTS, factors, counters, out)
        for run in lone_hands:
            read(cards, 1, run, MASKS, weights, NO_WEIGHTS, factors, counters, out)
        return unit, (lost[0] + lost[1] + lost[2] + lost[3]) * unit

    return kernel(fold, variant=str(cards))


@inlined
def _add_up(cards: int, links: Rows, starts: Ints, counters: IntsOut) -> None:
    for subset in range(np.uint64(starts[1])):  # apart, as a constant number of links is quicker
        _add_to_linked(counters, links[subset], cards - 1, counters[subset])
    for lacking in range(2, cards):
        for subset in range(starts[lacking - 1], starts[lacking]):
            counters[subset] //= lacking  # a rival came by way of each card that the subset lacks
            _add_to_linked(counters, links[subset], cards - lacking, counters[subset])
    counters[-1] //= cards


@inlined
def _hand_back(cards: int, links: Rows, starts: Ints, counters: IntsOut) -> None:
    times = -cards
    for lacking in range(cards - 1, 1, -1):
        for subset in range(starts[lacking - 1], starts[lacking]):
            smaller_ones = _sum_of_linked(counters, links[subset], cards - lacking)
            counters[subset] = times * counters[subset] + smaller_ones
        times *= -lacking
    for largest in range(np.uint64(starts[1])):
        smaller_ones = _sum_of_linked(counters, links[largest], cards - 1)
        counters[largest] = times * counters[largest] + smaller_ones


@inlined
def _add_to_linked(counters: IntsOut, links: Rows, count: int, amount: int) -> None:
    for place in range(count):
        counters[links[place]] += amount


@inlined
def _sum_of_linked(counters: Ints, links: Rows, count: int) -> int:
    total = 0
    for place in range(count):
        total += counters[links[place]]
    return total
