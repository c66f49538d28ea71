"""The renamings of suits that change nothing in a matchup, and the classes of cards under them."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from .._cards.deck import CLUBS
from .._cards.indexes import indexes_of
from .._cards.sets import Sets
from .._compile.arguments import Floats, Ints
from .._ranges.range import Range, members, weights_at
from .matchup import Matchup

Renaming = tuple[int, ...]  # the new name of each suit
UNCHANGED: Renaming = (0, 1, 2, 3)
PIECE = 1 << 14  # sets at a time, which stay in the processor's cache


class SetClasses(NamedTuple):
    """Card sets, grouped where a renaming turns one into another."""

    examples: Sets  # the highest set of each class, ascending
    of_each: Ints  # the class of each set that was given

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.of_each)

    def add_up(self, values: Floats) -> Floats:
        """For each class, the sum of its sets' values."""
        return np.asarray(np.bincount(self.of_each, values, len(self.examples)), np.float64)


def symmetries(matchup: Matchup) -> set[Renaming]:
    """The renamings that leave the board, the dead cards and each player as they are."""
    known = np.array([matchup.board, matchup.dead, *(seat.known for seat in matchup.seats)])
    ranges = {seat.range for seat in matchup.seats + matchup.mucked if seat.range is not None}
    found = {UNCHANGED}
    for renaming in permutations(range(4)):
        if renaming in found or (renamed(known, renaming) != known).any():
            continue
        if all(_is_unchanged(held, matchup.unseen, renaming) for held in ranges):
            found = _with_all_products(found | {renaming})  # which then need no look at the ranges
    return found


def classes_of(sets: Sets, renamings: set[Renaming]) -> SetClasses:
    """Of ascending sets, which each renaming only reorders."""
    highest = highest_forms(sets, renamings)
    examples = sets[highest == sets]
    return SetClasses(examples, np.searchsorted(examples, highest))


def highest_forms(sets: Sets, renamings: set[Renaming]) -> Sets:
    """The example of each set's class."""
    highest = sets.copy()
    for start in range(0, len(sets), PIECE):
        piece = slice(start, start + PIECE)
        for renaming in renamings - {UNCHANGED}:
            np.maximum(highest[piece], renamed(sets[piece], renaming), out=highest[piece])
    return highest


def renamed(sets: Sets, renaming: Renaming) -> Sets:
    result = np.zeros_like(sets)
    for suit, new_suit in enumerate(renaming):
        result |= ((sets >> suit) & CLUBS) << new_suit
    return result


def _is_unchanged(held: Range, deck: int, renaming: Renaming) -> bool:
    return all(
        np.array_equal(weights_at(held, indexes_of(renamed(part.sets, renaming))), part.weights)
        for part in members(held, deck)
    )


def _with_all_products(renamings: set[Renaming]) -> set[Renaming]:
    while (products := set(_products(renamings))) != renamings:
        renamings = products
    return renamings


def _products(renamings: set[Renaming]) -> Iterator[Renaming]:
    for first in renamings:
        for second in renamings:
            yield tuple(second[suit] for suit in first)
