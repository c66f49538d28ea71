"""Float weights as whole numbers for the sweep's counters.

One rounding keeps a weight to within about 2**-40 of the largest. That is nothing beside the heavy
rivals of a hand, but a hand may block them all. Then what was rounded off is swept in its turn.
"""

from collections.abc import Iterator

import numpy as np

from ..._cards.sets import Sets
from ..._compile.arguments import FloatRows, FloatRowsOut, Floats, IntRows, IntRowsOut, Ints
from ..._compile.kernels import kernel
from ..._compile.primitives import popcount

COUNTER_BITS = 61  # a sum of all the weights, doubled, still fits
KEPT_BITS = 30  # of the weights that make up a hand's sum
BLOCK = 256  # hands: their vectors change places within the first-level cache
SIGNLESS = (1 << 63) - 1


def in_whole_numbers(
    weights: FloatRows, extremes: tuple[Floats, Floats], places: Ints, sets: Sets
) -> Iterator[tuple[IntRows, Floats]]:
    """Parts [hand, vector] and each vector's unit, which add up to the finite `weights[:, places]`.

    `extremes` are their `magnitudes`, and `sets` the hands at those places.
    """
    largest, smallest = extremes
    units = _units(largest, len(sets))
    for vector, unit in enumerate(units * 2**KEPT_BITS):
        if smallest[vector] < unit and cannot_all_be_blocked(weights[vector], places, sets, unit):
            smallest[vector] = unit
    while True:
        whole = np.empty((len(sets), len(weights)), dtype=np.int64)
        round_weights(weights, places, 1 / units, whole)
        yield whole, units
        if (units * 2**KEPT_BITS <= smallest).all():
            return
        weights = weights - np.rint(weights / units[:, None]) * units[:, None]
        largest = magnitudes(weights)[0]
        smallest[largest < np.finfo(float).tiny] = np.inf
        units = _units(largest, len(sets))


def _units(largest: Floats, hands: int) -> Floats:
    """Powers of two, so that scaling rounds nothing."""
    exponents = np.frexp(largest)[1] + hands.bit_length() - COUNTER_BITS
    return np.ldexp(1.0, exponents.clip(min=np.finfo(float).minexp))


def magnitudes(weights: FloatRows) -> tuple[Floats, Floats]:
    """Each vector's largest, which is NaN if any is, and its smallest above 0, or infinity."""
    found = np.empty((2, len(weights)))
    find_extremes(weights.view(np.int64), found.view(np.int64))
    found[1, found[0] == 0] = np.inf
    return found[0], found[1]


@kernel
def find_extremes(weights: IntRows, found: IntRowsOut) -> None:
    """Without their signs, the bits of floats are in order as integers, which vectors compare."""
    for vector in range(len(weights)):
        bits, largest, smallest = weights[vector], 0, SIGNLESS - 1
        for hand in range(len(bits)):
            largest = max(largest, bits[hand] & SIGNLESS)
            smallest = min(smallest, (bits[hand] - 1) & SIGNLESS)  # which takes 0 to the top
        found[0, vector], found[1, vector] = largest, smallest + 1


@kernel
def cannot_all_be_blocked(weights: Floats, places: Ints, sets: Sets, heavy: float) -> bool:
    """Whether more heavy hands lie apart than a hand has cards."""
    taken = found = 0
    for hand in range(len(sets)):
        if not sets[hand] & taken and abs(weights[places[hand]]) >= heavy:
            taken, found = taken | sets[hand], found + 1
            if found > popcount(sets[hand]):
                return True
    return False


@kernel
def round_weights(weights: FloatRows, places: Ints, scales: Floats, whole: IntRowsOut) -> None:
    for start in range(0, len(places), BLOCK):
        block, out = places[start : start + BLOCK], whole[start:]
        for vector in range(len(weights)):
            values, scale = weights[vector], scales[vector]
            for hand in range(len(block)):
                out[hand, vector] = np.rint(values[np.uint64(block[hand])] * scale)


@kernel
def add_scaled(sums: FloatRows, places: Ints, scales: Floats, out: FloatRowsOut) -> None:
    """The way back: add sums [hand, vector] to out[vector, place]."""
    for start in range(0, len(places), BLOCK):
        block, part = places[start : start + BLOCK], sums[start:]
        for vector in range(len(out)):
            values, scale = out[vector], scales[vector]
            for hand in range(len(block)):
                values[np.uint64(block[hand])] += part[hand, vector] * scale
