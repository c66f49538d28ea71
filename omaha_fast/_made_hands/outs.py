"""The next cards that give a hand a straight, a flush or the nuts."""

import numpy as np

from .._cards.deck import ALL_LEGAL, CLUBS, DECK, DEUCES, FULL_BOARD, RANKS
from .._cards.legality import is_deal
from .._cards.ranks import at_least, rank_counts, ranks_of
from .._cards.sets import Sets
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined, subroutine
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._lookup.one_deal import best_pair, rank_row
from .._lookup.tables import NO_SCORE, ROW_WIDTH, Tables, TablesHolder
from .classes import has_wheel
from .nuts import PLAIN_RANK, can_be_dealt, nut_rank_of, packed
from .straights import straight_cards


@kernel(plain=lambda holes, *_: 10 * PLAIN_RANK * len(holes))
def count_outs(
    holes: Sets,
    boards: Sets,
    holder: TablesHolder,
    straight: BytesOut,
    flush: BytesOut,
    nut: BytesOut,
) -> int:
    """Fill in each deal's numbers of straight, flush and nut outs.

    Return the first row that is illegal or has a river, or ALL_LEGAL.
    """
    for row in range(len(holes)):
        hole, board = int(holes[row]), int(boards[row])
        if not is_deal(hole, board) or popcount(board) == FULL_BOARD:
            return row
        straight[row], flush[row], nut[row] = out_counts_of(hole, board, holder[0])
    return ALL_LEGAL


@subroutine
def out_counts_of(hole: int, board: int, tables: Tables) -> tuple[int, int, int]:
    """The straight, flush and nut outs of one legal flop or turn, given as card sets."""
    unseen = DECK & ~hole & ~board
    straight = unseen & straight_cards(ranks_of(hole), ranks_of(board), has_wheel(tables))
    flush = unseen & flush_suits(hole, board)
    return popcount(straight), popcount(flush), popcount(nut_cards(hole, board, tables))


@inlined
def nut_cards(hole: int, board: int, tables: Tables) -> int:
    """The unseen cards that leave the hand with the nuts."""
    unseen = DECK & ~hole & ~board
    has_flush = suits_with(board, 3) & suits_with(hole, 2)
    hopeful = DECK if has_flush else flush_suits(hole, board) | unbeaten_ranks(hole, board, tables)

    # Cards of one rank are alike, but for those of a suit that the board has twice or more.
    plain, untried, nuts = unseen & ~suits_with(board, 2), unseen & hopeful, 0
    while untried:
        card = untried & -untried
        alike = plain & (DEUCES << (lowest(card) & ~3)) if plain & card else card
        untried &= ~alike
        nuts |= alike * int(nut_rank_of(hole, board | card, tables) == 1)
    return nuts


@inlined
def unbeaten_ranks(hole: int, board: int, tables: Tables) -> int:
    """The whole ranks that might leave the hand with the nuts, if it makes no flush.

    Most fail against a pair that can be dealt whichever card comes, which is quick to see.
    """
    counts = rank_counts(DECK & ~hole & ~board)
    singles, pockets = packed(at_least(2, counts)), packed(at_least(3, counts))
    doubtful = stack_array(ROW_WIDTH, np.uint16)
    for column in range(ROW_WIDTH):
        doubtful[column] = 0 if can_be_dealt(column, singles, pockets) else NO_SCORE

    unbeaten = 0
    for rank in range(len(RANKS)):
        cards = (DEUCES << (4 * rank)) & ~board
        row = tables.unsuited[rank_row(board | (cards & -cards), tables)]
        rival = np.uint16(NO_SCORE)
        for column in range(ROW_WIDTH):
            rival = min(rival, np.uint16(row[column] | doubtful[column]))
        unbeaten |= cards * int(best_pair(row, hole) <= rival)
    return unbeaten


@inlined
def flush_suits(hole: int, board: int) -> int:
    """The whole suits of which the board has just two cards, and the hand at least two."""
    return suits_with(board, 2) & ~suits_with(board, 3) & suits_with(hole, 2)


@inlined
def suits_with(cards: int, least: int) -> int:
    suits = 0
    for shift in range(4):
        suits |= (CLUBS << shift) * int(popcount(cards & (CLUBS << shift)) >= least)
    return suits
