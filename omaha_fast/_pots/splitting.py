"""Who wins a pot and how it is split. Winners are masks with a bit for each seat."""

from typing import Any

import numpy as np

from .._cards.deck import MOST_PLAYERS
from .._compile.helpers import inlined
from .._compile.primitives import popcount, smaller
from .._compile.vectors import Lanes, Memory, lanewise

EVERY_SEAT = (1 << MOST_PLAYERS) - 1
PART = np.array([0.0, *(1 / winners for winners in range(1, MOST_PLAYERS + 1))])


@inlined
def winners(scores: Any, nothing: int, among: int) -> int:
    """The seats `among` these with the best score. A score of `nothing` does not win."""
    best, seats = nothing - 1, 0
    for seat in range(len(scores)):
        best = smaller(best, int(scores[seat]) | ((((among >> seat) & 1) - 1) & 0xFFFF))
    for seat in range(len(scores)):
        seats |= (1 if scores[seat] == best else 0) << seat
    return seats & among


@lanewise
def admit(scores: Memory, best: Memory, seats: Memory, seat: Lanes) -> None:
    """`winners` for many deals, a seat at a time. `best` starts one below the score of nothing."""
    score, so_far, leaders = scores.load().resized(16), best.load(), seats.load()
    bit = leaders.like(seat.like(1) << seat)
    seats.store(bit.where(score < so_far, (leaders | bit).where(score.equals(so_far), leaders)))
    best.store(score.lesser(so_far))


@inlined
def share(seat: int, high: int, low: int, pot: float) -> float:
    """A seat's part of `pot`. Each half goes to its winners; with no low, high takes all."""
    part = pot * ((high >> seat) & 1) / popcount(high)
    return (part + pot * ((low >> seat) & 1) / popcount(low)) / 2 if low else part


@inlined
def write_shares(high: int, low: int, shares: Any) -> None:
    """Every seat's `share` of 1, with no division."""
    half = 1 - (low != 0) / 2
    high_part, low_part = PART[popcount(high)] * half, PART[popcount(low)] / 2
    for seat in range(len(shares)):
        shares[seat] = high_part * ((high >> seat) & 1) + low_part * ((low >> seat) & 1)
