"""Straights and straight draws, for all ten runs of five ranks at once.

Ranks come as masks, four bits to a rank. A ladder is such a mask moved up by one rank, with the
ace at both ends. A mask of runs marks the lowest step of each run on the ladder.
"""

from .._cards.deck import CLUBS, DEUCES
from .._cards.ranks import at_least
from .._compile.helpers import inlined

ACE_SHIFT = 48  # of the ace in a mask of ranks
EVERY_RUN = 0x11_1111_1111
WHEEL_RUN = 1


@inlined
def straight_cards(held: int, shown: int, wheel: bool) -> int:
    """The cards, seen or not, that give these hole and board ranks a higher straight."""
    hand, board = ladder(held), ladder(shown)
    in_hand, on_board, in_either = run_counts(hand), run_counts(board), run_counts(hand | board)
    within_reach = at_least(2, in_hand) & at_least(2, on_board) & at_least(4, in_either)
    within_reach &= straight_runs(wheel)
    complete = at_least(5, in_either)
    made = within_reach & complete & at_least(3, on_board)
    higher = within_reach & ~from_highest_down(made)

    outs = steps_of(higher) & ~(hand | board)
    # With no rank missing, the board needs a third, so that only two come from the hand.
    outs |= steps_of(higher & complete) & ~board
    return (((outs >> 4) | ((outs & 1) << ACE_SHIFT)) & CLUBS) * DEUCES


@inlined
def has_top_straight(held: int, shown: int, wheel: bool) -> bool:
    """Whether the hole ranks make the highest straight that the board's ranks allow."""
    hand, board = ladder(held), ladder(shown)
    possible = straight_runs(wheel) & at_least(3, run_counts(board))
    made = possible & at_least(2, run_counts(hand)) & at_least(5, run_counts(hand | board))
    return made > (possible ^ made)


@inlined
def from_highest_down(ranks: int) -> int:
    """A mask of ranks or of runs, with all those below its highest added."""
    ranks |= ranks >> 4
    ranks |= ranks >> 8
    ranks |= ranks >> 16
    return ranks | (ranks >> 32)


@inlined
def straight_runs(wheel: bool) -> int:
    return EVERY_RUN if wheel else EVERY_RUN ^ WHEEL_RUN


@inlined
def ladder(ranks: int) -> int:
    return (ranks << 4) | (ranks >> ACE_SHIFT)


@inlined
def run_counts(steps: int) -> int:
    """How many of a ladder's steps lie in each run, in the four bits of that run."""
    return steps + (steps >> 4) + (steps >> 8) + (steps >> 12) + (steps >> 16)


@inlined
def steps_of(runs: int) -> int:
    """The ladder of all the steps in these runs."""
    return runs | (runs << 4) | (runs << 8) | (runs << 12) | (runs << 16)
