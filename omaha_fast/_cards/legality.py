"""Which card sets make a legal deal."""

from typing import Any

from .._compile.arguments import FlagsOut
from .._compile.kernels import inlined, kernel
from .._compile.llvm import popcount
from .deck import ALL_LEGAL, FEWEST_BOARD, FEWEST_HOLE, FULL_BOARD, MOST_CARDS
from .sets import SeatSets, Sets


@inlined
def is_deal(hole: int, board: int) -> bool:
    """Whether two card sets are a legal deal. BAD_SET is too large to be either side."""
    sized = FEWEST_HOLE <= popcount(hole) <= MOST_CARDS
    sized &= FEWEST_BOARD <= popcount(board) <= FULL_BOARD
    return sized & ((hole & board) == 0)


@inlined
def is_table(hands: Any, board: int, fewest_board: int) -> bool:
    """Whether hands of one size, empty seats aside, and a board are legal together."""
    seen, size, legal = board, 0, fewest_board <= popcount(board) <= FULL_BOARD
    for hand in hands:
        if hand:
            size = size or popcount(hand)
            legal &= (popcount(hand) == size) & ((seen & hand) == 0)
            seen |= hand
    return legal & (FEWEST_HOLE <= size <= MOST_CARDS)


@kernel
def mark_deals(holes: Sets, boards: Sets, legal: FlagsOut) -> int:
    for row in range(len(legal)):
        legal[row] = is_deal(holes[row], boards[row])
    return ALL_LEGAL


@kernel
def mark_tables(hands: SeatSets, boards: Sets, fewest_board: int, legal: FlagsOut) -> None:
    for row in range(len(legal)):
        legal[row] = is_table(hands[row], boards[row], fewest_board)
