"""High scores straight from the five-card table: every hole pair with every board triple.

A hand's index is a sum over its ascending cards. For one hole pair, what a board card adds does not
depend on the other two, so nine terms make the indexes of all ten triples.
"""

from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, FULL_BOARD, MOST_CARDS
from .._cards.indexes import BINOMIAL
from .._cards.legality import is_deal
from .._cards.sets import Sets, write_ascending
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import least, popcount, prefetch, smaller, stack_array
from .._lookup.tables import NO_SCORE, Scores, ScoresOut

MOST_SUBSETS = 150
SKIPS = FULL_BOARD - 2  # a triple's card has none, one or two unused board cards below it


@kernel
def score_subsets(holes: Sets, boards: Sets, by_index: Scores, out: ScoresOut) -> int:
    """Return the first illegal row, or ALL_LEGAL."""
    hole, board = stack_array(MOST_CARDS, np.uint8), stack_array(MOST_CARDS, np.uint8)
    indexes = stack_array(MOST_SUBSETS, np.uint32)
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        write_ascending(holes[row], hole)
        write_ascending(boards[row], board)
        listed, size = 0, popcount(boards[row])
        for higher in range(popcount(holes[row])):
            for lower in range(higher):
                listed += list_hands(
                    hole[lower], hole[higher], board, size, by_index, indexes[listed:]
                )
        out[row] = least_of(by_index, indexes, listed)
    return ALL_LEGAL


@inlined
def term(card: int, place: int) -> int:
    """What a card adds to the index at this place among five, counted from 0."""
    return np.int64(BINOMIAL[np.uint64(place + 1), np.uint64(card)])  # type: ignore[return-value]


@inlined
def board_term(card: int, place: int, lower: int, higher: int) -> int:
    """The term of the card at `place` in a triple, and of moving up the hole cards above it."""
    under_lower, under_higher = int(card < lower), int(card < higher)
    return (
        term(card, place + 2 - under_lower - under_higher)
        + under_lower * (term(lower, place + 1) - term(lower, place))
        + under_higher * (term(higher, place + 2) - term(higher, place + 1))
    )


@inlined
def list_hands(lower: int, higher: int, board: Any, size: int, table: Scores, indexes: Any) -> int:
    """List the indexes of a hole pair with each triple of a board of `size`; return how many."""
    terms = stack_array(9, np.int64)
    for place in range(3):
        for skipped in range(SKIPS):
            terms[SKIPS * place + skipped] = board_term(
                board[place + skipped], place, lower, higher
            )
    pair, listed = term(lower, 0) + term(higher, 1), 0
    # Constant bounds let these loops unroll.
    for third in range(SKIPS):
        for second in range(SKIPS):
            for first in range(SKIPS):
                if first <= second <= third and third + 3 <= size:
                    index = pair + terms[first] + terms[SKIPS + second] + terms[2 * SKIPS + third]
                    prefetch(table, index)  # it is too large for the near caches
                    indexes[np.uint64(listed)] = index
                    listed += 1
    return listed


@inlined
def least_of(table: Scores, indexes: Any, size: int) -> int:
    """The least entry at six or more indexes, taken six at a time."""
    best = NO_SCORE
    for start in range(0, size, 6):
        at = indexes[min(start, size - 6) :]
        six = table[at[0]], table[at[1]], table[at[2]], table[at[3]], table[at[4]], table[at[5]]
        best = smaller(best, least(six))
    return best
