"""Pay many high-only tables at once, where no pot is split.

A seat can win at most its level: the pot, and of every bet as much as it put in itself. Better
hands take their levels first, and it gets what they leave of its own. That needs no pots to be cut
and no branch, so each step runs in vectors across a block of tables.
"""

from typing import Any

import numpy as np

from .._cards.deck import MOST_PLAYERS
from .._compile.arguments import FlagsOut, IntRows, IntRowsOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._lookup.tables import NO_SCORE, ScoreRows

BLOCK = 64  # tables
ROOM = MOST_PLAYERS * BLOCK


@kernel
def pay_sole_winners(
    highs: ScoreRows, bets: IntRows, pots: Ints, paid: IntRowsOut, settled: FlagsOut
) -> None:
    """Pay at least BLOCK tables, and mark those that are settled. The others must be paid again.

    Chips that two seats tie for go to neither here, nor do chips that only folded seats put in. So
    a table is settled exactly when no chip is left over.
    """
    seats = bets.shape[1]
    scores, stakes = stack_array(ROOM, np.int64), stack_array(ROOM, np.int64)
    levels, won = stack_array(ROOM, np.int64), stack_array(ROOM, np.int64)
    left_over = stack_array(BLOCK, np.int64)
    for start in range(0, len(bets), BLOCK):
        first = min(start, len(bets) - BLOCK)  # the last block does some tables again
        for table in range(BLOCK):
            row = np.uint64(first + table)
            left_over[table] = pots[row] if len(pots) > 1 else pots[0]
        for seat in range(seats):
            for table in range(BLOCK):
                scores[at(seat, table)] = highs[np.uint64(first + table), seat]
                stakes[at(seat, table)] = bets[np.uint64(first + table), seat]
                levels[at(seat, table)] = left_over[table]

        add_matched_bets(seats, stakes, levels)
        for seat in range(seats):
            find_winnings(seat, seats, scores, levels, won)
            for table in range(BLOCK):
                left_over[table] += stakes[at(seat, table)] - won[at(seat, table)]

        for table in range(BLOCK):
            settled[np.uint64(first + table)] = left_over[table] == 0
        for seat in range(seats):
            for table in range(BLOCK):
                paid[np.uint64(first + table), seat] = won[at(seat, table)]


@inlined
def add_matched_bets(seats: int, stakes: Any, levels: Any) -> None:
    for seat in range(seats):
        for other in range(seats):
            for table in range(BLOCK):
                levels[at(seat, table)] += min(stakes[at(seat, table)], stakes[at(other, table)])


@inlined
def find_winnings(seat: int, seats: int, scores: Any, levels: Any, won: Any) -> None:
    taken = stack_array(BLOCK, np.int64)  # by hands that are as good or better
    for table in range(BLOCK):
        taken[table] = 0
    for other in range(seats):
        if other != seat:
            for table in range(BLOCK):
                comes_first = scores[at(other, table)] <= scores[at(seat, table)]
                taken[table] = max(taken[table], levels[at(other, table)] * comes_first)
    for table in range(BLOCK):
        still_in = scores[at(seat, table)] != NO_SCORE
        won[at(seat, table)] = max(0, levels[at(seat, table)] - taken[table]) * still_in


@inlined
def at(seat: int, table: int) -> np.uint64:
    """A place in a block's arrays. It is unsigned, as numba's test of the sign stops vectors."""
    return np.uint64(seat * BLOCK + table)
