"""How far a hand is from the nuts: the better scores that two unseen cards make.

A board's row has the score of every pair of ranks. The loops over a row do not branch and keep to
16 bits, so that they compile to a few vectors.
"""

from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, DECK, RANKS
from .._cards.legality import is_deal
from .._cards.ranks import at_least, rank_counts, ranks_of
from .._cards.sets import Sets
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined, subroutine
from .._compile.kernels import kernel
from .._compile.primitives import popcount
from .._lookup.one_deal import high_on, low_ranks, pair_index, rank_row, read_board
from .._lookup.tables import NO_LOW, ROW_WIDTH, Tables, TablesHolder
from .classes import LAST_FLUSH

PLAIN_RANK = 800  # microseconds for `nut_rank_of` uncompiled
# Sixteen scores that include every straight, under either rules, and differ in their low four bits.
STRAIGHTS_FROM, STRAIGHTS_TO = LAST_FLUSH + 1, LAST_FLUSH + 16


@kernel(plain=lambda holes, *_: PLAIN_RANK * len(holes))
def rank_nuts(holes: Sets, boards: Sets, low: bool, holder: TablesHolder, ranks: BytesOut) -> int:
    """Fill in each deal's nut rank. Return the first illegal row, or ALL_LEGAL."""
    for row in range(len(ranks)):
        hole, board = int(holes[row]), int(boards[row])
        if not is_deal(hole, board):
            return row
        if low:
            ranks[row] = low_nut_rank(hole, board, holder[0])
        else:
            ranks[row] = nut_rank_of(hole, board, holder[0])
    return ALL_LEGAL


@subroutine
def nut_rank_of(hole: int, board: int, tables: Tables) -> int:
    """The high nut rank of one legal deal, given as card sets."""
    number, suit = read_board(board, tables)
    row, own = tables.unsuited[number], np.uint16(high_on(hole, board, number, suit, tables))
    flushes = tables.suited[rank_row(board & suit, tables)]
    unseen = DECK & ~hole & ~board
    counts = rank_counts(unseen)
    singles, pockets = packed(at_least(1, counts)), packed(at_least(2, counts))
    in_suit, off_suit = packed(ranks_of(unseen & suit)), packed(ranks_of(unseen & ~suit))

    # Two pairs of ranks tie only with a straight. So straights get a bit each, and the others are
    # simply counted.
    others, straights = np.uint16(0), np.uint16(0)
    for column in range(ROW_WIDTH):
        ranks, score, flush = COLUMN_RANKS[column], row[column], flushes[column]
        makes_flush = ((ranks & in_suit) == ranks) & (flush < score)
        avoids_flush = ((ranks & off_suit) != 0) | (score < flush)
        beats = can_be_dealt(column, singles, pockets) & avoids_flush & (score < own)
        is_straight = (score >= STRAIGHTS_FROM) & (score <= STRAIGHTS_TO)
        straights = np.uint16(straights | (np.uint16(beats & is_straight) << (score & 15)))
        others = np.uint16(others + (beats & ~is_straight) + (makes_flush & (flush < own)))
    return 1 + int(others) + popcount(straights)


@inlined
def can_be_dealt(column: int, singles: Any, pockets: Any) -> Any:
    """Whether a column's pair is left, given the `packed` ranks with one card left and with two."""
    return ((COLUMN_RANKS[column] & ~singles) | (COLUMN_POCKET[column] & ~pockets)) == 0


@inlined
def packed(ranks: int) -> np.uint16:
    """A mask of ranks in 16 bits. Each rank keeps a bit of its own, though not in order."""
    return np.uint16((ranks | (ranks >> 15) | (ranks >> 30) | (ranks >> 45)) & 0xFFFF)


@inlined
def low_nut_rank(hole: int, board: int, tables: Tables) -> int:
    lows, left = tables.low[low_ranks(board)], low_ranks(DECK & ~hole & ~board)
    own, made = int(lows[low_ranks(hole)]), 0
    if own == NO_LOW:
        return NO_LOW
    while left:
        first = left & -left
        others = left = left ^ first
        while others:
            score = int(lows[first | (others & -others)])
            made |= int(score < own) << (score & 63)
            others &= others - 1
    return 1 + popcount(made)


# For each column, the `packed` ranks of its pair; and those again if it is a pocket pair.
COLUMN_RANKS, COLUMN_POCKET = np.zeros((2, ROW_WIDTH), np.uint16)
for _high in range(len(RANKS)):
    COLUMN_POCKET[pair_index(_high, _high)] = packed(1 << (4 * _high))
    for _low in range(_high + 1):
        COLUMN_RANKS[pair_index(_low, _high)] = packed((1 << (4 * _low)) | (1 << (4 * _high)))
