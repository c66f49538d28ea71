"""Which card sets make a legal deal."""

from typing import Any

from .._compile.arguments import FlagsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import popcount
from .deck import ALL_LEGAL, FEWEST_BOARD, FEWEST_HOLE, FULL_BOARD, MOST_CARDS
from .sets import SeatSets, Sets


@inlined
def is_deal(hole: int, board: int) -> bool:
    """Whether two card sets are a legal deal. BAD_SET is too large to be either side."""
    held, shared = popcount(hole), popcount(board)
    sized = (held >= FEWEST_HOLE) & (held <= MOST_CARDS) & (shared >= FEWEST_BOARD)
    return sized & (shared <= FULL_BOARD) & ((hole & board) == 0)


@inlined
def is_table(hands: Any, board: int, fewest_board: int) -> bool:
    """Whether hands of one size, empty seats aside, and a board are legal together."""
    seen, size, seated = board, 0, 0
    for seat in range(len(hands)):
        seen |= hands[seat]
        size, seated = max(size, popcount(hands[seat])), seated + (hands[seat] != 0)
    apart = popcount(seen) == popcount(board) + size * seated  # so none is short, or repeats
    sized = FEWEST_HOLE <= size <= MOST_CARDS and fewest_board <= popcount(board) <= FULL_BOARD
    return apart and sized


def first_illegal(legal: FlagsOut) -> int:
    return ALL_LEGAL if legal.all() else int(legal.argmin())


@kernel(plain=lambda holes, *_: 3 * len(holes))
def mark_deals(holes: Sets, boards: Sets, legal: FlagsOut) -> int:
    for row in range(len(legal)):
        legal[row] = is_deal(holes[row], boards[row])
    return ALL_LEGAL


@kernel(plain=lambda hands, *_: 4 * hands.size)
def mark_tables(hands: SeatSets, boards: Sets, fewest_board: int, legal: FlagsOut) -> None:
    for row in range(len(legal)):
        legal[row] = is_table(hands[row], boards[row], fewest_board)
