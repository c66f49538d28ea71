"""How each four-card hand ranks against one random hand, from the committed tables."""

from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import suit_pattern
from .._cards.indexes import all_sets, indexes_of
from .._inputs.convert import as_cards
from .._inputs.faults import HAND, refuse_first
from .._lookup.tables import read_checked

HEADER = "hand,quarter_pots"
QUARTER_POTS = 4 * comb(48, 4) * comb(44, 5)  # at stake over all rival hands and boards


def table_name(hilo: bool) -> str:
    return f"starting-hands.{'hilo' if hilo else 'high'}.csv"


@cache
def rankings(hilo: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By set index: each hand's equity, and the percentage of hands that are better."""
    text = read_checked(table_name(hilo)).decode().removeprefix(HEADER)
    cells = text.replace(",", " ").split()
    patterns, pots = as_cards(cells[::2], HAND).sets(), np.array(cells[1::2], dtype=np.int64)
    order = np.argsort(patterns)
    won = pots[order[np.searchsorted(patterns[order], suit_pattern(all_sets(4)))]]
    better = np.searchsorted(np.sort(-won), -won)
    return won / QUARTER_POTS, 100 * better / len(won)


@dataclass(frozen=True, eq=False)
class StartingHand:
    """Floats for one hand, arrays for a batch."""

    __module__ = "omaha_fast"

    equity: Any  # exact, against one random hand
    percentile: Any  # the percentage of all hands that are better: 0 is best


def starting_hand(hole: Any, *, hilo: bool = False) -> StartingHand:
    """How a four-card hand, or each of a batch, fares before the flop against a random hand.

    >>> round(starting_hand("AsAhKsKh").equity, 4)
    0.7068
    """
    cards = as_cards(hole, HAND)
    sets = cards.sets()
    refuse_first(cards, (sets < 0) | (np.bitwise_count(sets) != 4), HAND, [4])
    indexes = indexes_of(sets)
    found = [ranking[indexes] for ranking in rankings(bool(hilo))]
    return StartingHand(*(found if cards.shape else map(float, found)))
