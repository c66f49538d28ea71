"""Bundles: up to four hands that differ only in the suit of their lowest card.

Such hands have neighbouring counters and mostly the same score, so they are swept together, in the
lanes of one vector. Each bundle has four slots, one for each suit, in every array of weights or
sums. A bundle is one int64, which holds from its lowest bit up:

- a bit for each suit whose hand is present,
- the rank of the lowest card,
- the ids of the other cards, ascending,
- the number of its first slot.

The functions that take a bundle apart serve numbers and `Lanes` alike.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import MOST_CARDS
from .._cards.sets import Sets, SetsOut
from .._compile.arguments import Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest

Bundles: TypeAlias = Ints

SLOTS = 4  # in a bundle
SUIT_BITS = (1 << SLOTS) - 1
ID_BITS = 6
ID_MASK = (1 << ID_BITS) - 1
# The suit bits take the place of the two bits that the lowest card's id has for its suit.
IDS_SHIFT = SLOTS - 2
SLOT_SHIFT = IDS_SHIFT + ID_BITS * MOST_CARDS


def make_bundles(hands: Sets, hole_cards: int) -> tuple[Bundles, Sets, Ints]:
    """The bundles, the first hand of each, and each hand's slot. Only neighbours are bundled."""
    bundles, first_hands = np.empty((2, len(hands)), dtype=np.int64)
    slots = np.empty(len(hands), dtype=np.int64)
    count = bundle_hands(hands, hole_cards, bundles, first_hands, slots)
    return bundles[:count].copy(), first_hands[:count], slots


def zeros_by_slot(slots: int, dtype: type[np.int64 | np.float64]) -> NDArray[Any]:
    """Aligned, so that no bundle lies across two cache lines."""
    memory = np.zeros(slots + SLOTS, dtype)
    start = (-memory.ctypes.data // memory.itemsize) % SLOTS
    return memory[start : start + slots]


@inlined
def first_slot(bundle: Any) -> Any:
    return bundle >> SLOT_SHIFT


@inlined
def lowest_club(bundle: Any) -> Any:
    """The id of the lowest card of the hand in the first slot."""
    return (bundle >> IDS_SHIFT) & (ID_MASK - 3)


def higher_card(bundle: Any, place: int) -> Any:
    """The id at a place from 1 up, which all the bundle's hands share."""
    return (bundle >> (IDS_SHIFT + ID_BITS * place)) & ID_MASK


@inlined
def with_suits(bundle: int, suits: int) -> int:
    """The part of a bundle that has these suit bits."""
    return bundle & (suits | ~SUIT_BITS)


@kernel
def bundle_hands(
    hands: Sets, hole_cards: int, bundles: IntsOut, first_hands: SetsOut, slots: IntsOut
) -> int:
    """Fill the arrays of `make_bundles`, and return the number of bundles."""
    number, previous_ids = -1, -1
    for hand in range(np.uint64(len(hands))):  # unsigned indexes spare numba a test for negatives
        cards = hands[hand]
        suit, ids = lowest(cards) & 3, 0
        for place in range(MOST_CARDS):
            if place < hole_cards:
                ids |= lowest(cards) << (ID_BITS * place)
                cards &= cards - 1
        ids -= suit
        if ids != previous_ids:
            number, previous_ids = number + 1, ids
            first_hands[np.uint64(number)] = hands[hand]
            bundles[np.uint64(number)] = ((SLOTS * number) << SLOT_SHIFT) | (ids << IDS_SHIFT)
        bundles[np.uint64(number)] |= 1 << suit
        slots[hand] = SLOTS * number + suit
    return number + 1
