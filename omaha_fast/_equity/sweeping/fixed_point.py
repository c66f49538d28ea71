"""Float weights as whole numbers for the sweep's counters.

One rounding keeps a weight to within about 2**-40 of the largest. That is nothing beside the heavy
rivals of a hand, but a hand may block them all. Then what was rounded off is swept in its turn.
"""

import math
import sys
from collections.abc import Iterator

import numpy as np

from ..._cards.sets import Sets
from ..._compile.arguments import Floats, FloatsOut, Ints, IntsOut
from ..._compile.kernels import kernel
from ..._compile.primitives import popcount
from .field import Field
from .sweep import aligned_zeros

COUNTER_BITS = 61  # a sum of all the weights, doubled, still fits
KEPT_BITS = 30  # of the weights that make up a hand's sum
SIGNLESS = (1 << 63) - 1


def in_whole_numbers(weights: Floats, places: Ints, field: Field) -> Iterator[tuple[Ints, float]]:
    """Parts by slot, each with its unit, that add up to `weights[places]`, the field's hands.

    A weight that is not finite, also outside those places, raises FloatingPointError.
    """
    largest, smallest = _magnitudes(weights)
    if not math.isfinite(largest):
        raise FloatingPointError
    heavy = (unit := _unit(largest, len(places))) * 2**KEPT_BITS
    if smallest < heavy and cannot_all_be_blocked(weights, places, field.sets, heavy):
        smallest = heavy
    while largest >= sys.float_info.min:
        whole = aligned_zeros(field.size, np.int64)
        round_weights(weights, places, field.slots, 1 / unit, whole)
        yield whole, unit
        if unit * 2**KEPT_BITS <= smallest:
            return
        weights = weights - np.rint(weights / unit) * unit
        largest = _magnitudes(weights)[0]
        unit = _unit(largest, len(places))


def _unit(largest: float, hands: int) -> float:
    """A power of two, so that scaling rounds nothing."""
    exponent = math.frexp(largest)[1] + hands.bit_length() - COUNTER_BITS
    return max(math.ldexp(1.0, exponent), sys.float_info.min)


def _magnitudes(weights: Floats) -> list[float]:
    """The largest, which is NaN if any is, and the smallest above 0."""
    return np.array(find_extremes(weights.view(np.int64))).view(np.float64).tolist()


@kernel
def find_extremes(bits: Ints) -> tuple[int, int]:
    """Without their signs, the bits of floats are in order as integers, which vectors compare."""
    largest, smallest = 0, SIGNLESS - 1
    for hand in range(len(bits)):
        largest = max(largest, bits[hand] & SIGNLESS)
        smallest = min(smallest, (bits[hand] - 1) & SIGNLESS)  # which takes 0 to the top
    return largest, smallest + 1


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
def round_weights(weights: Floats, places: Ints, slots: Ints, scale: float, whole: IntsOut) -> None:
    for hand in range(len(places)):
        whole[np.uint64(slots[hand])] = np.rint(weights[np.uint64(places[hand])] * scale)


@kernel
def add_scaled(sums: Floats, places: Ints, slots: Ints, scale: float, out: FloatsOut) -> None:
    """The way back, from slots to places."""
    for hand in range(len(places)):
        out[np.uint64(places[hand])] += sums[np.uint64(slots[hand])] * scale
