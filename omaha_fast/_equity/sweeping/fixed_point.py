"""Float weights as whole numbers for the sweep's counters.

One rounding keeps a weight to within about 2**-40 of the largest. That is nothing beside the heavy
rivals of a hand, but a hand may block them all. Then what was rounded off is swept in its turn.
"""

import math
import sys
from collections.abc import Iterator

import numpy as np

from ..._cards.deck import DECK_SIZE
from ..._cards.sets import Sets
from ..._compile.arguments import Floats, FloatsOut, Ints, IntsOut
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest
from .field import Field
from .sweep import aligned_zeros

COUNTER_BITS = 61  # a sum of all the weights, doubled, still fits
KEPT = 2.0**30  # a hand's rivals weigh this many times what rounding takes from them
WITNESSES, LONGEST_STEP = 1000, 101  # the fewest hands to look at, and the most to step over
SIGNLESS = (1 << 63) - 1


def in_whole_numbers(
    weights: Floats, places: Ints, field: Field, blockers: int
) -> Iterator[tuple[Ints, float]]:
    """Parts by slot, each with its unit, that add up to `weights[places]`, the field's hands.

    Sums stay accurate whichever `blockers` cards are taken away. A weight that is not finite, also
    outside those places, raises FloatingPointError.
    """
    if not math.isfinite(largest := _largest(weights)):
        raise FloatingPointError
    rest, unblockable = weights, None
    while largest >= sys.float_info.min:
        # A power of two, so that scaling rounds nothing.
        exponent = math.frexp(largest)[1] + len(places).bit_length() - COUNTER_BITS
        unit = max(math.ldexp(1.0, exponent), sys.float_info.min)
        whole = aligned_zeros(field.size, np.int64)
        lost = unit * round_weights(rest, places, field.slots, 1 / unit, whole)
        yield whole, unit
        if lost and unblockable is None:
            unblockable = _unblockable(weights, places, field.sets, blockers)
        if lost * KEPT <= (unblockable or 0):
            return
        rest = rest - np.rint(rest / unit) * unit
        largest = _largest(rest)


def _largest(weights: Floats) -> float:
    """In magnitude; NaN if any is."""
    return float(np.int64(largest_bits(weights.view(np.int64))).view(np.float64))


def _unblockable(weights: Floats, places: Ints, sets: Sets, blockers: int) -> float:
    """Some weight that is left whichever cards go. A part of the hands is enough to show it."""
    by_card, step = np.zeros(DECK_SIZE), min(1 + len(places) // WITNESSES, LONGEST_STEP)
    total = weigh_cards(weights, places, sets, step, by_card)
    by_card.sort()
    return max(0.0, total * (1 - 1 / KEPT) - float(by_card[-blockers:].sum()))


@kernel
def largest_bits(bits: Ints) -> int:
    """Without their signs, the bits of floats are in order as integers, which vectors compare."""
    largest = 0
    for hand in range(len(bits)):
        largest = max(largest, bits[hand] & SIGNLESS)
    return largest


@kernel
def weigh_cards(weights: Floats, places: Ints, sets: Sets, step: int, by_card: FloatsOut) -> float:
    total = 0.0
    for hand in range(0, len(sets), step):
        cards, weight = sets[hand], abs(weights[places[hand]])
        total += weight
        while cards:
            by_card[lowest(cards)] += weight
            cards &= cards - 1
    return total


@kernel
def round_weights(
    weights: Floats, places: Ints, slots: Ints, scale: float, whole: IntsOut
) -> float:
    """Return the units lost from the weights that are too light to round without harm."""
    lost = 0.0
    for hand in range(len(places)):
        exact = weights[np.uint64(places[hand])] * scale
        whole[np.uint64(slots[hand])] = rounded = np.rint(exact)
        if abs(exact) < KEPT:
            lost += abs(exact - rounded)
    return lost


@kernel
def add_scaled(sums: Floats, places: Ints, slots: Ints, scale: float, out: FloatsOut) -> None:
    """The way back, from slots to places."""
    for hand in range(len(places)):
        out[np.uint64(places[hand])] += sums[np.uint64(slots[hand])] * scale
