"""Cut the bets of one table into the main pot, the side pots and a bet that goes back.

A pot's level is its chips together with those of the pots below it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.sets import SeatSets
from .._compile.arguments import IntRows, IntRowsOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest

MOST_CHIPS = np.iinfo(np.int64).max
TOO_MANY_CHIPS = f"the bets add up to more than {MOST_CHIPS:,} chips"


class Pots(NamedTuple):
    """The pots that have chips, the main pot first. Zeros follow a table's last pot."""

    chips: IntRows  # [table, pot]
    contenders: IntRows  # [table, pot]: a bit for each seat that plays for it
    returned: IntRows  # [table, seat]: the unmatched bet


def cut_pots(hands: SeatSets, bets: IntRows, dead_money: Ints) -> Pots:
    """The pots of each table. A seat with no hand has folded."""
    chips, contenders, returned = np.zeros((3, *bets.shape), dtype=np.int64)
    list_pots(hands, bets, dead_money, chips, contenders, returned)
    return Pots(chips, contenders, returned)


@kernel(plain=lambda hands, *_: 10 * hands.size)
def list_pots(
    hands: SeatSets,
    bets: IntRows,
    dead_money: Ints,
    chips: IntRowsOut,
    contenders: IntRowsOut,
    returned: IntRowsOut,
) -> None:
    for table in range(len(hands)):
        still_in = 0
        for seat in range(hands.shape[1]):
            still_in |= (1 if hands[table, seat] else 0) << seat
        top_seat, matched, in_play = match_bets(bets[table])
        returned[table, top_seat] = bets[table, top_seat] - matched
        pots, below = 0, -int(dead_money[table])
        while still_in:
            level, seats_above = next_pot(bets[table], matched, in_play, still_in, still_in)
            if level > below:
                chips[table, pots], contenders[table, pots] = level - below, still_in
                pots += 1
            below, still_in = level, seats_above


@inlined
def match_bets(bets: Any) -> tuple[int, int, int]:
    """The seat that bet the most, how much of that was matched, and all the chips in play."""
    top_seat = largest = matched = total = 0
    for seat in range(len(bets)):
        bet = int(bets[seat])
        top_seat = seat if bet > largest else top_seat
        largest, matched = max(largest, bet), max(matched, min(largest, bet))
        total += bet
    return top_seat, matched, total - (largest - matched)


@inlined
def next_pot(bets: Any, matched: int, in_play: int, still_in: int, cutters: int) -> tuple[int, int]:
    """Cut at the least bet of `cutters`. Return the level there, and the seats that play on."""
    cut = matched
    while cutters:
        cut = min(cut, int(bets[lowest(cutters)]))
        cutters &= cutters - 1
    level = above = 0
    for place in range(len(bets)):
        bet = int(bets[np.uint64(len(bets) - 1 - place)])
        level += min(bet, cut)
        above = 2 * above + (bet > cut)
    still_in &= above if cut < matched else 0
    # What folded seats put in above the last cut joins the last pot.
    return (level if still_in else in_play), still_in


def overflowing(bets: NDArray[Any], pot: Any = 0) -> NDArray[np.intp]:
    """The index of each table whose bets and pot add up to more than MOST_CHIPS."""
    if not bets.size or not np.size(pot):
        return np.argwhere([])
    if int(bets.max()) * bets.shape[-1] + int(np.max(pot)) <= MOST_CHIPS:
        return np.argwhere([])
    unbounded = np.frompyfunc(int, 1, 1)
    return np.argwhere(unbounded(bets).sum(axis=-1) + unbounded(pot) > MOST_CHIPS)
