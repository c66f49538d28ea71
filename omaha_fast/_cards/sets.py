"""Arrays of card sets."""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from .._ranges.matching import index_sets
from .._scoring.rows import to_ids
from .deck import DECK, ids_of

Sets = NDArray[np.int64]


def subsets_of(cards: int, size: int) -> Sets:
    """Every subset of `cards` with `size` cards, ascending."""
    sets = np.zeros(1, dtype=np.int64)
    for width in range(size):
        tops = enumerate(reversed(ids_of(cards)))
        sets = np.concatenate(
            [sets[:0], *(sets[: comb(below, width)] | 1 << top for below, top in tops)]
        )
    return sets


@cache
def all_sets(size: int) -> Sets:
    """Every set of up to five cards, by its set index."""
    return subsets_of(DECK, size)


def indexes_of(sets: Sets) -> NDArray[np.int64]:
    indexes = np.empty(sets.size, dtype=np.int64)
    index_sets(np.ascontiguousarray(sets).reshape(-1), indexes)
    return indexes.reshape(sets.shape)


def as_ids(sets: Sets, size: int) -> NDArray[np.uint8]:
    """Sets of `size` cards as rows of ids, highest first."""
    ids = np.empty((len(sets), size), dtype=np.uint8)
    to_ids(np.ascontiguousarray(sets), ids)
    return ids


def single_cards(sets: Sets, size: int) -> list[Sets]:
    """For sets of `size` cards, the set of each one's lowest card, of its next, and so on."""
    cards = []
    for _ in range(size):
        cards.append(sets & -sets)
        sets = sets ^ cards[-1]
    return cards
