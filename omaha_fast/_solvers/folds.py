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
from .._sweeping.fixed_point import KEPT, rounded_off, unit_for
from .node import Node
from .subsets import NO_TWIN, Links, Subsets


def add_folds(node: Node, weights: Floats, times: float, out: FloatsOut) -> None:
    """Add `times * fold(weights)` to `out`."""
    cards, subsets = node.game.hole_cards, node.subsets()
    fold, ours, theirs = fold_kernel(cards), node.hands.places, node.rivals.places
    left: Floats | None = weights
    while left is not None:
        counters = np.zeros(subsets.starts[-1], np.int64)
        unit, lost = fold(subsets, ours, theirs, left, left.view(np.int64), counters, times, out)
        left = rounded_off(left, unit, lost, node.rivals, blockers=cards)


@variants(HOLE_SIZES)
def fold_kernel(cards: int) -> Kernel[..., tuple[float, float]]:
    paths = factorial(cards)
    own_paths = (-1) ** cards * paths

    def fold(
        subsets: Subsets,
        places: Ints,
        rival_places: Ints,
        weights: Floats,
        bits: Ints,
        counters: IntsOut,
        times: float,
        out: FloatsOut,
    ) -> tuple[float, float]:
        """Add the folds of one rounding of the weights, and return what `round_weights` would."""
        of_hands, of_rivals, of_subsets, starts, twins = subsets
        unit = unit_for(bits, paths * len(rival_places))
        if not unit > 0:
            return unit, 0.0

        scale, lost = 1 / unit, 0.0
        for rival in range(len(rival_places)):
            exact = weights[np.uint64(rival_places[rival])] * scale
            whole = round(exact)
            _add_to_linked(counters, of_rivals, cards * rival, cards, whole)
            if (abs(exact) < KEPT) & (exact != 0):
                lost += abs(exact - whole)

        _add_up(cards, of_subsets, starts, counters)
        _hand_back(cards, of_subsets, starts, counters)

        for hand in range(len(places)):
            total = _sum_of_linked(counters, of_hands, cards * hand, cards)
            if twins[hand] != NO_TWIN:  # its weight stands in for the counter of the whole hand
                total += own_paths * round(weights[np.uint64(twins[hand])] * scale)
            out[np.uint64(places[hand])] += total / paths * unit * times
        return unit, lost * unit

    return kernel(fold, variant=str(cards))


@inlined
def _add_up(cards: int, links: Links, starts: Ints, counters: IntsOut) -> None:
    room = cards - 1
    for subset in range(starts[1]):
        _add_to_linked(counters, links, room * subset, room, counters[subset])
    for lacking in range(2, cards + 1):
        for subset in range(starts[lacking - 1], starts[lacking]):
            counters[subset] //= lacking  # a rival came by way of each card that the subset lacks
            _add_to_linked(counters, links, room * subset, cards - lacking, counters[subset])


@inlined
def _hand_back(cards: int, links: Links, starts: Ints, counters: IntsOut) -> None:
    room, times = cards - 1, 1
    for lacking in range(cards, 1, -1):
        for subset in range(starts[lacking - 1], starts[lacking]):
            smaller_ones = _sum_of_linked(counters, links, room * subset, cards - lacking)
            counters[subset] = times * counters[subset] + smaller_ones
        times *= -lacking
    for subset in range(starts[1]):  # apart, as a constant number of links is quicker
        smaller_ones = _sum_of_linked(counters, links, room * subset, room)
        counters[subset] = times * counters[subset] + smaller_ones


@inlined
def _add_to_linked(counters: IntsOut, links: Links, start: int, count: int, amount: int) -> None:
    for place in range(count):
        counters[links[np.uint64(start + place)]] += amount


@inlined
def _sum_of_linked(counters: Ints, links: Links, start: int, count: int) -> int:
    total = 0
    for place in range(count):
        total += counters[links[np.uint64(start + place)]]
    return total
