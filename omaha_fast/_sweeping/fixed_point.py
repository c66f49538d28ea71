"""Float weights as whole numbers for the sweep's counters.

One rounding keeps a weight to within about 2**-40 of the largest. That is nothing beside the heavy
rivals of a hand, but a hand may block them all. Then what was rounded off is swept in its turn.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._cards.deck import DECK_SIZE
from .._cards.sets import Sets
from .._compile.arguments import Floats, FloatsOut, Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import highest, lowest, stack_array
from .._compile.vectors import Lanes, Memory, vectorised
from .bundles import zeros_by_slot
from .field import Field

COUNTER_BITS = 61  # a sum of all the weights fits, with room to spare
KEPT = 2.0**30  # a hand's rivals weigh this many times what rounding takes from them
# Of a float64: where its exponent is stored, the one of NaN and infinity, and the least in use.
FRACTION_BITS, NOT_FINITE, LEAST_EXPONENT = 52, 0x7FF, -1022
EXPONENT, AT_ONCE = NOT_FINITE << FRACTION_BITS, 16
EXPONENTS = np.full(AT_ONCE, EXPONENT)
WITNESSES, LONGEST_STEP = 1000, 101  # the fewest hands to look at, and the most to step over


class Side(NamedTuple):
    """Those of one player's hands that can be held."""

    places: Ints  # of each in the player's vector of weights or values
    sets: Sets
    slots: Ints  # in the field


def in_whole_numbers(
    weights: Floats, side: Side, field: Field, blockers: int
) -> Iterator[tuple[Ints, float]]:
    """Parts by slot, each with its unit, that add up to the weights of a side's hands.

    Sums stay accurate whichever `blockers` cards are taken away. A weight that is not finite, also
    of a hand that cannot be held, raises FloatingPointError.
    """
    left: Floats | None = weights
    while left is not None:
        whole = zeros_by_slot(field.size, np.int64)
        unit, lost = round_weights(left, left.view(np.int64), side.places, side.slots, whole)
        left = rounded_off(left, unit, lost, side, blockers)
        if unit:
            yield whole, unit


def rounded_off(
    weights: Floats, unit: float, lost: float, side: Side, blockers: int
) -> Floats | None:
    """What a rounding left of each weight, or None if that is too little to matter."""
    if not math.isfinite(unit):
        raise FloatingPointError
    if not lost or lost * KEPT <= unblockable_weight(weights, side.places, side.sets, blockers):
        return None
    with np.errstate(all="ignore"):  # weights that changed meanwhile fail in the next rounding
        return weights - np.rint(weights / unit) * unit


@kernel
def round_weights(
    weights: Floats, bits: Ints, places: Ints, slots: Ints, whole: IntsOut
) -> tuple[float, float]:
    """Return the unit, and what is lost from weights that are too light to round without harm."""
    unit = unit_for(bits, len(places))
    if not unit > 0:
        return unit, 0.0
    scale, lost = 1 / unit, 0.0
    for hand in range(len(places)):
        exact = weights[np.uint64(places[hand])] * scale
        whole[np.uint64(slots[hand])] = rounded = np.rint(exact)
        if abs(exact) < KEPT:
            lost += abs(exact - rounded)
    return unit, lost * unit


@inlined
def unit_for(bits: Ints, terms: int) -> float:
    """The unit in which a sum of this many weights fits a counter. `bits` is a view of them all.

    It is 0 if there is no weight, and NaN if any is not finite.
    """
    top = _largest_exponent(bits)
    if top == 0:  # zeros, and numbers under 1e-307
        return 0.0
    if top == NOT_FINITE:
        return math.nan

    # A power of two, so that scaling rounds nothing.
    weight_bits, count_bits = top + LEAST_EXPONENT, highest(terms | 1) + 1
    exponent = weight_bits + count_bits - COUNTER_BITS
    return math.ldexp(1.0, exponent if exponent > LEAST_EXPONENT else LEAST_EXPONENT)


@inlined
def _largest_exponent(bits: Ints) -> int:
    """As it is stored. Vectors find it among the bits sooner than they would the largest float."""
    tops, in_vectors = stack_array(AT_ONCE, np.int64), len(bits) - len(bits) % AT_ONCE
    for lane in range(AT_ONCE):
        tops[lane] = bits[in_vectors + lane] & EXPONENT if in_vectors + lane < len(bits) else 0
    for start in range(0, in_vectors, AT_ONCE):
        _raise_tops(bits, start, EXPONENTS, tops)
    top = 0
    for lane in range(AT_ONCE):
        top = max(top, tops[lane])
    return top >> FRACTION_BITS


@vectorised()
def _raise_tops(bits: Memory, start: Lanes, exponents: Memory, tops: Memory) -> None:
    """An exponent lies in one half of its float, and processors compare halves more quickly."""
    found, mask, top = (
        one.load(2 * AT_ONCE, bits=32) for one in (bits.after(start), exponents, tops)
    )
    tops.store(top.greater(found & mask))


@kernel
def unblockable_weight(weights: Floats, places: Ints, sets: Sets, blockers: int) -> float:
    """Some weight that is left whichever cards go. A part of the hands is enough to show it."""
    by_card, total = stack_array(DECK_SIZE, np.float64), 0.0
    for card in range(DECK_SIZE):
        by_card[card] = 0
    for hand in range(0, len(sets), min(1 + len(sets) // WITNESSES, LONGEST_STEP)):
        cards, weight = sets[hand], abs(weights[places[hand]])
        total += weight
        while cards:
            by_card[lowest(cards)] += weight
            cards &= cards - 1
    left = total * (1 - 1 / KEPT)  # a margin for the rounding of these sums
    for _ in range(blockers):
        heaviest = 0
        for card in range(DECK_SIZE):
            if by_card[card] > by_card[heaviest]:
                heaviest = card
        left -= by_card[heaviest]
        by_card[heaviest] = 0
    return left


@kernel
def add_to_places(sums: Floats, places: Ints, slots: Ints, unit: float, out: FloatsOut) -> None:
    """The way back, from whole numbers by slot."""
    for hand in range(len(places)):
        out[np.uint64(places[hand])] += sums[np.uint64(slots[hand])] * unit
