"""Who wins a pot and how it is split. Winners are masks with a bit for each seat."""

from typing import Any

import numpy as np

from .._cards.deck import MOST_PLAYERS
from .._compile.helpers import inlined
from .._compile.primitives import least_places, lowest, popcount
from .._compile.vectors import Lanes, Memory, lanewise

EVERY_SEAT = (1 << MOST_PLAYERS) - 1
PART = np.array([0.0, *(1 / winners for winners in range(1, MOST_PLAYERS + 1))])


@inlined
def winners(scores: Any, nothing: int, among: int) -> int:
    """The seats `among` these with the best score. A score of `nothing` does not win."""
    return least_places(scores, nothing, among)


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
def add_parts(high: int, low: int, pot: float, shares: Any) -> None:
    """Add every winner's `share`, with no division."""
    for seats, half in ((high, pot / 2 if low else pot), (low, pot / 2)):
        part = half * PART[popcount(seats)]
        while seats:
            shares[lowest(seats)] += part
            seats &= seats - 1
