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
from .._cards.indexes import set_index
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
    last_place, last_twin = int(side.places.max(initial=0)), int(rivals.places.max(initial=0))
    count = find_runs(side.sets, side.places, twins, last_place, last_twin, firsts, rows)
    return firsts[:count], rows[:count]


def _one_card_fewer(
    firsts: Sets, present: Numbers, size: int, first_number: int
) -> tuple[Sets, Numbers]:
    """The subsets of runs and of their gaps, ascending, and their numbers by set index."""
    occurs = np.zeros(comb(DECK_SIZE, size - 1), np.bool_)
    subsets = np.empty(min(len(occurs), size * LONGEST_RUN * len(firsts)), np.int64)
    count = list_subsets(firsts, present, size, occurs, subsets)
    numbers = np.empty(len(occurs), np.uint32)
    numbers[occurs] = np.arange(first_number, first_number + count)
    return np.sort(subsets[:count]), numbers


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
    count = first = 0
    for hand in range(len(sets)):
        step = lowest(sets[hand]) - lowest(sets[first])
        if twins[first] == NO_TWIN:
            twin_follows = twins[hand] == NO_TWIN
        else:
            twin_follows = twins[hand] == twins[first] + step <= last_twin - RUN_LANES
        if (
            0 < step < LONGEST_RUN
            and _without_lowest(sets[hand]) == _without_lowest(sets[first])
            and places[hand] == places[first] + step <= last_place - RUN_LANES
            and twin_follows
        ):
            rows[count - 1, PRESENT] |= 1 << step
        else:
            first, row, firsts[count] = hand, rows[count], sets[hand]
            row[PRESENT], row[PLACE], row[TWIN] = 1, places[hand], twins[hand]
            count += 1
    return count


@kernel
def list_subsets(
    firsts: Sets, present: Numbers, size: int, occurs: FlagsOut, subsets: SetsOut
) -> int:
    """Return the number of subsets."""
    count = 0
    for run in range(len(firsts)):
        for step in range(highest(present[run]) + 1):
            cards = left = _without_lowest(firsts[run]) | (1 << (lowest(firsts[run]) + step))
            for _ in range(size):
                subset, left = cards ^ (left & -left), _without_lowest(left)
                index = set_index(subset, size - 1)
                if not occurs[index]:
                    occurs[index], subsets[count] = True, subset
                    count += 1
    return count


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
