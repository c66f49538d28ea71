"""A node's hands and their subsets, numbered and linked for folds.py.

Only subsets that occur get a number, so a few hands make a few counters. The largest come first,
ascending, and the empty set last. A set's links are the numbers of its subsets with one card fewer,
beginning with the one that lacks its lowest card.

A run is hands that differ only in their lowest card, and lie as far apart in the player's list as
those cards do in the deck: `all_hands` is made of such runs. Their weights, values and counters
then lie side by side, so that vectors can take them. A hand that the board blocks is a gap.
"""

from math import comb
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE
from .._cards.indexes import all_sets, set_index
from .._cards.sets import Sets, SetsOut
from .._compile.arguments import Array, FlagsOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import highest, lowest
from .._sweeping.fixed_point import Side

Numbers = Annotated[NDArray[np.uint32], Array(np.uint32)]
Rows = Annotated[NDArray[np.uint32], Array(np.uint32, 2, writable=True)]

# The columns of a run's row. The last three are those of its first hand.
PRESENT = 0  # a bit for each hand that is no gap
PLACE = 1  # in its player's list
TWIN = 2  # the place of the same cards among the rivals
LINKS = 3
NO_TWIN = 2**32 - 1
LONGEST_RUN = 32
RUN_LANES = 4  # in a vector, of which a run's last may reach past its end


class Subsets(NamedTuple):
    hand_runs: Rows
    lone_hands: Rows  # runs of one, which are quicker without vectors
    rival_runs: Rows
    lone_rivals: Rows
    links: Rows  # of each subset
    starts: Ints  # the first number of each size, from the largest down, and then the end


def find_subsets(hands: Side, rivals: Side, twins: Ints, cards: int) -> Subsets:
    """Both sides are ascending. They may be one object, and then share their rows."""
    sides = [_runs(hands, twins, rivals, cards)]
    if rivals is not hands:
        sides.append(_runs(rivals, rivals.places, rivals, cards))
    firsts = np.concatenate([sets for sets, _ in sides])
    present = np.concatenate([rows[:, PRESENT] for _, rows in sides])
    subsets, numbers = _one_card_fewer(firsts, present, cards, first_number=0)
    runs = []
    for sets, rows in sides:
        write_links(sets, cards, numbers, LINKS, rows)
        is_lone = rows[:, PRESENT] == 1
        runs.append((rows.compress(~is_lone, axis=0), rows.compress(is_lone, axis=0)))

    links, starts = [], [0, len(subsets)]
    for size in range(cards - 1, 0, -1):
        present = np.ones(len(subsets), np.uint32)
        smaller, numbers = _one_card_fewer(subsets, present, size, first_number=starts[-1])
        links.append(np.zeros((len(subsets), cards - 1), np.uint32))
        write_links(subsets, size, numbers, 0, links[-1])
        starts.append(starts[-1] + len(smaller))
        subsets = smaller
    return Subsets(*runs[0], *runs[-1], np.concatenate(links), np.array(starts))


def _runs(side: Side, twins: Ints, rivals: Side, cards: int) -> tuple[Sets, Rows]:
    """Each run's first hand, and its row but for the links."""
    firsts = np.empty(len(side.sets), np.int64)
    rows = np.empty((len(side.sets), LINKS + cards), np.uint32)
    last_place = int(side.places.max(initial=0))
    last_twin = last_place if rivals is side else int(rivals.places.max(initial=0))
    count = find_runs(side.sets, side.places, twins, last_place, last_twin, firsts, rows)
    return firsts[:count], rows[:count]


def _one_card_fewer(
    firsts: Sets, present: Numbers, size: int, first_number: int
) -> tuple[Sets, Numbers]:
    """The subsets of runs and of their gaps, ascending, and their numbers by set index."""
    occurs = np.zeros(comb(DECK_SIZE, size - 1), np.bool_)
    mark_subsets(firsts, present, size, occurs)
    indexes, numbers = np.flatnonzero(occurs), np.empty(len(occurs), np.uint32)
    numbers[indexes] = np.arange(first_number, first_number + len(indexes))
    return all_sets(size - 1)[indexes], numbers


@kernel
def find_runs(
    sets: Sets,
    places: Ints,
    twins: Ints,
    last_place: int,
    last_twin: int,
    firsts: SetsOut,
    rows: Rows,
) -> int:
    """Return the number of runs. No run's vectors reach past the last place, or the last twin."""
    count = hand = 0
    while hand < len(sets):
        first, place, twin = sets[hand], places[hand], twins[hand]
        room = min(LONGEST_RUN - 1, last_place - RUN_LANES - place)  # the longest step
        if twin != NO_TWIN:
            room = min(room, last_twin - RUN_LANES - twin)
        present, hand = 1, hand + 1
        while hand < len(sets) and _without_lowest(sets[hand]) == _without_lowest(first):
            step = lowest(sets[hand]) - lowest(first)
            wanted_twin = NO_TWIN if twin == NO_TWIN else twin + step
            if not (
                0 < step <= room and places[hand] == place + step and twins[hand] == wanted_twin
            ):
                break
            present, hand = present | (1 << step), hand + 1
        row, firsts[count] = rows[count], first
        row[PRESENT], row[PLACE], row[TWIN] = present, place, twin
        count += 1
    return count


@kernel
def mark_subsets(firsts: Sets, present: Numbers, size: int, occurs: FlagsOut) -> None:
    for run in range(len(firsts)):
        left, length = firsts[run], highest(present[run]) + 1
        for place in range(size):
            index = set_index(firsts[run] ^ (left & -left), size - 1)
            left = _without_lowest(left)
            # Each step moves the lowest card, and so the index, on by one. One subset lacks it.
            for step in range(length if place else 1):
                occurs[np.uint64(index + step)] = True


@kernel
def write_links(sets: Sets, size: int, numbers: Numbers, first_column: int, rows: Rows) -> None:
    for row in range(len(sets)):
        left = sets[row]
        for column in range(first_column, first_column + size):
            rows[row, column] = numbers[set_index(sets[row] ^ (left & -left), size - 1)]
            left = _without_lowest(left)


@inlined
def _without_lowest(cards: Any) -> Any:
    return cards & (cards - 1)
