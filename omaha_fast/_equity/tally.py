"""Add up the outcomes of deals into each player's totals.

Few outcomes are common, so their weights gather in a small cache, and an outcome is split among
the players only when it leaves. Counts of deals are whole, which float64 adds exactly.
"""

from functools import cache
from math import lcm
from typing import Annotated, Any

import numpy as np

from .._cards.deck import MOST_PLAYERS
from .._compile.helpers import inlined, subroutine
from .._compile.primitives import lowest
from .._compile.vectors import LANES, Lanes, Memory, lanewise, vectorised
from .._pots.splitting import share

SLOTS = 256
# A player's totals. Each column is a sum over deals, by their weights.
COLUMNS = 10
SHARE, DEALS, WIN, TIE, HIGH_WIN, HIGH_TIE, LOW_WIN, LOW_TIE, QUARTERED, SHARE_SQUARED = range(10)

TALLY = np.dtype(
    [
        ("players", np.int64),
        ("pot", np.float64),  # a size that every split leaves whole
        ("outcomes", np.int64, SLOTS),
        ("weights", np.float64, SLOTS),
        ("totals", np.float64, (MOST_PLAYERS, COLUMNS)),
    ]
)
Tally = Annotated[Any, TALLY]


@cache
def pot_size(players: int) -> int:
    return 2 * lcm(*range(1, players + 1))


POT_SIZES = np.array([pot_size(players) for players in range(MOST_PLAYERS + 1)], dtype=np.float64)


def new_tally(players: int) -> np.void:
    tally = np.zeros(1, dtype=(np.record, TALLY))[0]  # fields by name, as kernels read them
    tally["players"], tally["pot"] = players, pot_size(players)
    return tally


@inlined
def credit(tally: Tally, seat: int, part: float, high: int, low: int, weight: float) -> None:
    """Count `weight` deals in which `seat` takes this `part` of the pot."""
    totals, alone = tally.totals[seat], 1 << seat
    totals[DEALS] += weight
    totals[SHARE] += weight * part
    totals[SHARE_SQUARED] += weight * part * part
    if 0 < 4 * part <= tally.pot:
        totals[QUARTERED] += weight
    for column, seats in ((WIN, high | low), (HIGH_WIN, high), (LOW_WIN, low)):
        if seats & alone:  # each column of ties follows its column of wins
            totals[column + (seats != alone)] += weight


@subroutine
def settle_slot(tally: Tally, slot: int) -> None:
    weight, tally.weights[slot] = tally.weights[slot], 0
    low, high = divmod(tally.outcomes[slot], 1 << MOST_PLAYERS)
    for seat in range(tally.players if weight else 0):
        credit(tally, seat, share(seat, high, low, tally.pot), high, low, weight)


@inlined
def add_outcome(tally: Tally, high: int, low: int, weight: float) -> None:
    """Count `weight` deals with these winners. Up to four players never share a slot."""
    outcome = (low << MOST_PLAYERS) | high
    slot = (high + 16 * low + 3 * (high >> 8) + 7 * (low >> 4)) & (SLOTS - 1)
    if tally.outcomes[slot] != outcome:
        settle_slot(tally, slot)
        tally.outcomes[slot] = outcome
    tally.weights[slot] += weight


@subroutine
def settle(tally: Tally) -> None:
    """Bring `tally.totals` up to date."""
    for slot in range(min(SLOTS, 17 << tally.players)):  # few players reach only the first
        if tally.weights[slot]:
            settle_slot(tally, slot)


@inlined
def equity_of(tally: Tally, seat: int) -> float:
    return tally.totals[seat, SHARE] / (tally.totals[seat, DEALS] * tally.pot)


@subroutine
def start_tally(tally: Tally, players: int) -> None:
    """Empty a tally that is settled."""
    tally.players, tally.pot = players, POT_SIZES[players]
    for seat in range(players):
        tally.totals[seat] = 0


@inlined
def next_left(ways: Any, row: int, length: int) -> int:
    """The first row that has ways, from the vector of `row` on; `length` if there is none."""
    for start in range(row & -LANES, length, LANES):
        found = any_left(ways, start)
        if found:
            return start + lowest(found)
    return length


@inlined
def take_alike(row: int, length: int, ways: Any, highs: Any, lows: Any) -> int:
    """Clear the ways of the first `row` left and of all with its winners; return their sum."""
    start = row & -LANES
    return take(length - start, ways[start:], highs[start:], lows[start:], highs[row], lows[row])


@vectorised()
def any_left(ways: Memory, start: Lanes) -> Lanes:
    return ways.after(start).load() >= 1


@lanewise
def take(ways: Memory, highs: Memory, lows: Memory, high: Lanes, low: Lanes) -> Lanes:
    found, counts = highs.load().equals(high) & lows.load().equals(low), ways.load()
    ways.store(counts.like(0).where(found, counts))
    return counts.where(found, 0)
