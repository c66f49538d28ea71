"""Seat several ranges at one table: draw a hand from each, with no card in two."""

from typing import NamedTuple

import numpy as np

from .._cards.sets import SeatSets, SeatSetsOut, Sets, SetsOut
from .._compile.kernels import kernel
from .pools import HandPools, draw_hand
from .streams import below, new_stream

ENDLESS = 1 << 62  # attempts, for ranges that are known to fit often
POPULATION = 1 << 14
ATTEMPTS_PER_STEP = 1 << 21


def seat_ranges(key: int, stream: int, pools: HandPools, taken: Sets) -> tuple[SeatSets, int]:
    """The hands [range, row], which are also added to `taken`, and the attempts made in all.

    It never gives up, so first ask `fit_often`.
    """
    seated = np.empty((pools.ranges, len(taken)), dtype=np.int64)
    _, attempts = seat_rows(~key, stream, ENDLESS, pools, taken, seated)  # the key is for boards
    return seated, attempts


def fit_often(pools: HandPools, taken: int, rows: int, least_rate: float) -> bool:
    """Whether about this share of attempts fit, or more. It is the same whatever the seed."""
    seated = np.empty((pools.ranges, rows), dtype=np.int64)
    return seat_rows(0, 0, int(rows / least_rate), pools, np.full(rows, taken), seated)[0] == rows


@kernel
def seat_rows(
    key: int, stream: int, attempts: int, pools: HandPools, taken: SetsOut, out: SeatSetsOut
) -> tuple[int, int]:
    """Draw a hand from each range for each row, as out[range, row], and add them to `taken`.

    A clash redraws the whole row: redrawing only the later hand would favour the earlier ones.
    Every attempt draws all the hands, which costs less than a branch on each clash would.
    Returns the rows done within `attempts`, and the attempts made.
    """
    row, state = 0, new_stream(key, stream)
    for attempt in range(attempts):
        if row == len(taken):
            return row, attempt
        at, hands, clash = np.uint64(row), 0, 0
        for pool in range(len(out)):
            state, hand = draw_hand(state, pools, pool)
            out[pool, at] = hand
            clash |= hands & hand
            hands |= hand
        fits = int((clash | (hands & taken[at])) == 0)
        taken[at] |= hands & -fits
        row += fits
    return row, attempts


class Population(NamedTuple):
    seated: SeatSets  # [deal, range]; no deals if none was found
    fit_rate: float  # an unbiased estimate of the chance that a hand from each range fits


def grow_population(key: int, number: int, pools: HandPools, taken: int) -> Population:
    """Deals for ranges that seldom fit together, by sequential Monte Carlo.

    Partial deals grow one range at a time. They share ancestors, so they are not independent.
    """
    seated, fit_rate = np.zeros((1, pools.ranges), dtype=np.int64), 1.0
    for pool in range(pools.ranges):
        earlier, seated = seated, np.empty((POPULATION + 1, pools.ranges), dtype=np.int64)
        stream = number * pools.ranges + pool
        found, made = seat_next(~key, stream, taken, pools, pool, earlier, seated)
        if found > POPULATION:  # the fit that ended the search would bias the rate upward
            found, made = found - 1, made - 1
        seated, fit_rate = seated[:found], fit_rate * found / made
        if not found:
            break
    return Population(seated, fit_rate)


@kernel
def seat_next(
    key: int,
    stream: int,
    taken: int,
    pools: HandPools,
    pool: int,
    earlier: SeatSets,
    out: SeatSetsOut,
) -> tuple[int, int]:
    """Fill `out` with random rows of `earlier`, each joined by a hand of `pool` that fits it.

    Returns the rows filled and the attempts made.
    """
    state, found = new_stream(key, stream), 0
    for attempt in range(ATTEMPTS_PER_STEP):
        state, parent = below(state, len(earlier))
        state, hand = draw_hand(state, pools, pool)
        held = taken
        for seat in range(pool):
            held |= earlier[parent, seat]
        if not (held & hand):
            for seat in range(out.shape[1]):
                out[found, seat] = hand if seat == pool else earlier[parent, seat]
            found += 1
            if found == len(out):
                return found, attempt + 1
    return found, ATTEMPTS_PER_STEP
