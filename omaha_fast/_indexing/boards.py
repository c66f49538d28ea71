"""The classes of boards, and the steps that lead from a board's cards to its class.

A class is given by the board in it whose suits descend: clubs have the highest ranks of the first
round, ties go to the later rounds, and so on down to spades. Suits that the board cannot tell
apart are therefore neighbours, and are called alike.
"""

from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK, DECK_SIZE, SUITS
from .._cards.indexes import subsets_of
from .._cards.sets import Sets, as_ids

SUIT_COUNT = len(SUITS)
# A step is a class, and below it a renaming: each suit's new name, in two bits.
RENAMING_BITS = 8


class BoardClasses(NamedTuple):
    boards: NDArray[np.uint8]  # [class, card]
    sets: Sets  # [class]
    leaders: NDArray[np.uint8]  # [class, suit]: the first of the suits that are like this one
    first_steps: NDArray[np.int32]  # [set index of the first round]
    later_steps: tuple[NDArray[np.int32], ...]  # for each later card: [class so far, card]


def board_classes(rounds: tuple[int, ...]) -> BoardClasses:
    """Every round after the first has one card."""
    classes = _first_round(rounds[0] if rounds else 0)
    for _ in rounds[1:]:
        classes = _with_one_more_card(classes)
    return classes


def _first_round(size: int) -> BoardClasses:
    """Classes are numbered by their card sets, ascending."""
    every_set = sets = subsets_of(DECK, size)
    for suit in range(1, SUIT_COUNT):
        sets = sets[_ranks_in(sets, suit - 1) >= _ranks_in(sets, suit)]
    ranks = [_ranks_in(sets, suit) for suit in range(SUIT_COUNT)]

    steps = np.empty(len(every_set), dtype=np.int32)
    numbers = np.arange(len(sets)) << RENAMING_BITS
    for names in permutations(range(SUIT_COUNT)):
        before_renaming = sum(ranks[name] << suit for suit, name in enumerate(names))
        steps[np.searchsorted(every_set, before_renaming)] = numbers | _packed(names)

    leaders = np.zeros((len(sets), SUIT_COUNT), dtype=np.uint8)
    for suit in range(1, SUIT_COUNT):
        leaders[:, suit] = np.where(ranks[suit] == ranks[suit - 1], leaders[:, suit - 1], suit)
    return BoardClasses(as_ids(sets, size), sets, leaders, steps, ())


def _with_one_more_card(earlier: BoardClasses) -> BoardClasses:
    """Classes are numbered by the class so far, then by the new card."""
    cards = np.arange(DECK_SIZE, dtype=np.uint8)
    suits = cards % SUIT_COUNT
    # Among alike suits the new card moves to the first, by swapping the two names.
    new_suits = earlier.leaders[:, suits]
    is_free = (earlier.sets[:, None] & (1 << cards.astype(np.int64))) == 0
    is_class = is_free & (new_suits == suits)
    numbers = np.cumsum(is_class, dtype=np.int32).reshape(is_class.shape) - np.int32(1)
    reached = np.take_along_axis(numbers, cards - suits + new_suits, axis=1)
    steps = np.ascontiguousarray((reached << RENAMING_BITS) | _swaps()[suits, new_suits])

    children = is_class.sum(axis=1)
    added = np.broadcast_to(cards, is_class.shape)[is_class]
    boards = np.column_stack([earlier.boards.repeat(children, axis=0), added])
    sets = earlier.sets.repeat(children) | (1 << added.astype(np.int64))
    # The new card's suit leaves its group, and the next suit leads what is left of that.
    leaders, added_suits = earlier.leaders.repeat(children, axis=0), added % SUIT_COUNT
    for suit in range(1, SUIT_COUNT):
        leaders[:, suit] += (leaders[:, suit] == added_suits) & (added_suits != suit)
    return BoardClasses(boards, sets, leaders, earlier.first_steps, (*earlier.later_steps, steps))


def _ranks_in(sets: Sets, suit: int) -> Sets:
    return (sets >> suit) & CLUBS


def _packed(names: tuple[int, ...]) -> int:
    return sum(name << (2 * suit) for suit, name in enumerate(names))


@cache
def _swaps() -> NDArray[np.int32]:
    """[suit, suit]: the renaming that swaps the two."""
    suits = range(SUIT_COUNT)

    def swap(first: int, second: int) -> int:
        return _packed(tuple({first: second, second: first}.get(suit, suit) for suit in suits))

    return np.array([[swap(first, second) for second in suits] for first in suits], dtype=np.int32)
