"""The next cards that give a hand a straight, a flush or the nuts."""

import numpy as np

from .._cards.deck import ALL_LEGAL, CLUBS, DECK, DEUCES, FULL_BOARD
from .._cards.legality import is_deal
from .._cards.ranks import ranks_of
from .._cards.sets import Sets
from .._compile.arguments import IntRowsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._lookup.tables import TablesHolder
from .classes import has_wheel
from .nuts import MOST_BETTER, PLAIN_SEARCH, better_scores
from .straights import straight_cards


@kernel(plain=lambda holes, *_: 30 * PLAIN_SEARCH * len(holes))
def find_outs(holes: Sets, boards: Sets, holder: TablesHolder, outs: IntRowsOut) -> int:
    """Fill in each deal's sets of straight, flush and nut outs.

    Return the first row that is illegal or has a river, or ALL_LEGAL.
    """
    better, wheel = stack_array(MOST_BETTER, np.uint16), has_wheel(holder[0])
    for row in range(len(outs)):
        hole, board = int(holes[row]), int(boards[row])
        if not is_deal(hole, board) or popcount(board) == FULL_BOARD:
            return row
        unseen = DECK & ~hole & ~board
        outs[row, 0] = unseen & straight_cards(ranks_of(hole), ranks_of(board), wheel)
        outs[row, 1] = unseen & flush_suits(hole, board)
        # Cards of one rank are alike, but for those of a suit that the board has twice or more.
        plain, untried, nuts = unseen & ~suits_with(board, 2), unseen, 0
        while untried:
            card = untried & -untried
            alike = plain & (DEUCES << (lowest(card) & ~3)) if plain & card else card
            untried &= ~alike
            if not better_scores(hole, board | card, holder[0], better):
                nuts |= alike
        outs[row, 2] = nuts
    return ALL_LEGAL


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
