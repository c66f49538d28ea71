"""How far a hand is from the nuts: the better scores that two unseen cards make."""

from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, DECK
from .._cards.legality import is_deal
from .._cards.ranks import at_least, rank_counts, ranks_of
from .._cards.sets import Sets
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined, subroutine
from .._compile.kernels import kernel
from .._compile.primitives import popcount, stack_array
from .._lookup.one_deal import high_on, low_ranks, pair_index, pop_rank, rank_row, read_board
from .._lookup.tables import NO_LOW, PAIRS, WORST_SCORE, Tables, TablesHolder

PLAIN_SEARCH = 150  # microseconds for `better_scores` uncompiled
MOST_BETTER = 2 * PAIRS  # each pair of ranks, with a flush and without
_SCORE_WORDS = WORST_SCORE // 64 + 1


@kernel(plain=lambda holes, *_: 2 * PLAIN_SEARCH * len(holes))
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
    """The high nut rank of one legal deal, given as card sets. It shares no memory with others."""
    better, seen = stack_array(MOST_BETTER, np.uint16), stack_array(_SCORE_WORDS, np.uint64)
    for word in range(_SCORE_WORDS):
        seen[word] = 0
    rank = 1
    for place in range(better_scores(hole, board, tables, better)):
        word, bit = better[place] >> 6, np.uint64(1) << np.uint64(better[place] & 63)
        rank += int(not (seen[word] & bit))
        seen[word] |= bit
    return rank


@subroutine
def better_scores(hole: int, board: int, tables: Tables, better: Any) -> int:
    """Write the scores of unseen pairs that beat the hand, some repeated, and return how many."""
    number, suit = read_board(board, tables)
    row, own = tables.unsuited[number], high_on(hole, board, number, suit, tables)
    unseen = DECK & ~hole & ~board
    left, off_suit = ranks_of(unseen), ranks_of(unseen & ~suit)
    pockets, count = at_least(2, rank_counts(unseen)), 0
    highs = left
    while highs:
        bit, (high, highs) = highs & -highs, pop_rank(highs)
        # The ranks up to this one that go with it in some pair that makes no flush.
        lows = ((left if off_suit & bit else off_suit) & (bit - 1)) | (pockets & bit)
        while lows:
            low, lows = pop_rank(lows)
            better[count] = score = row[np.uint64(pair_index(low, high))]
            count += int(score < own)
    flushes, lower = tables.suited[rank_row(board & suit, tables)], unseen & suit
    while lower:
        low, lower = pop_rank(lower)
        higher = lower
        while higher:
            high, higher = pop_rank(higher)
            column = np.uint64(pair_index(low, high))
            better[count] = score = min(row[column], flushes[column])
            count += int(score < own)
    return count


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
