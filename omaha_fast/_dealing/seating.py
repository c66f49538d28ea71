"""Seat several ranges at one table: draw a hand from each, with no card in two."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE, HOLE_SIZES
from .._cards.sets import SeatSets, SeatSetsOut, Sets, SetsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .pools import BLOCK, HandPools, draw_hand, draw_hands
from .streams import below, new_stream

ENDLESS = 1 << 62  # draws, for ranges that are known to fit often
MOST_RANGES = DECK_SIZE // HOLE_SIZES[0]
DRAWN_ROOM = MOST_RANGES * BLOCK
POPULATION = 1 << 14
ATTEMPTS_PER_STEP = 1 << 21


class Seating(NamedTuple):
    hands: SeatSets  # [range, row]
    taken: Sets  # each row's hands, and the cards that were gone before
    attempts: float  # the rows over this are the chance that a hand from each range fits


def seat_ranges(
    key: int,
    stream: int,
    pools: HandPools,
    gone: int,
    rows: int,
    most_draws: int = ENDLESS,
    more_for_a_row: int = 0,
) -> Seating:
    """Draw a hand from each range for each row.

    There are fewer rows if the draws run out. Each row that is found allows `more_for_a_row`.
    """
    assert pools.ranges <= MOST_RANGES
    hands, taken = np.empty((pools.ranges, rows), np.int64), np.empty(rows, np.int64)
    # The key itself is for the boards.
    found, attempts = seat_rows.unchecked(
        ~key, stream, most_draws, more_for_a_row, pools, gone, taken, hands
    )
    return Seating(hands[:, :found], taken[:found], attempts)


def fit_often(pools: HandPools, gone: int, rows: int, least_rate: float) -> bool:
    """Whether about this share of the draws gives a row, or more, whatever the seed."""
    return len(seat_ranges(0, 0, pools, gone, rows, int(rows / least_rate)).taken) == rows


@kernel
def seat_rows(
    key: int,
    stream: int,
    most_draws: int,
    more_for_a_row: int,
    pools: HandPools,
    gone: int,
    taken: SetsOut,
    out: SeatSetsOut,
) -> tuple[int, float]:
    """Fill out[range, row] and `taken`. Return the rows done, and `Seating.attempts`.

    A clash of two hands loses the whole row: redrawing only the later hand would favour the
    earlier ones. Hands are drawn in blocks, which costs less than a branch on each clash would.
    """
    drawn = stack_array(DRAWN_ROOM, np.int64)  # [range, place in the block]
    held, clashes = stack_array(BLOCK, np.int64), stack_array(BLOCK, np.int64)
    fitting, free_hands = stack_array(BLOCK, np.uint16), stack_array(MOST_RANGES, np.int64)
    free_hands[:] = 0
    done, draws, compared, state = 0, 0, 0, new_stream(key, stream)
    while done < len(taken) and draws < most_draws + done * more_for_a_row:
        held[:], clashes[:], size = gone, 0, BLOCK
        draws += BLOCK
        for pool in range(len(out)):
            hands = drawn[pool * BLOCK :]
            state, free = _draw_free_hands(state, pools, pool, gone, hands)
            free_hands[pool] += free
            size = min(size, free)
            for place in range(BLOCK):  # a constant length is quicker, and the rest is not used
                clashes[place] |= held[place] & hands[place]
                held[place] |= hands[place]

        found = 0
        for place in range(np.uint64(size)):
            fitting[np.uint64(found)] = place
            found += clashes[place] == 0
        found = min(found, len(taken) - done)
        _gather(held, fitting, taken[done : done + found])
        for pool in range(len(out)):
            _gather(drawn[pool * BLOCK :], fitting, out[pool, done : done + found])
        done += found
        compared += size if done < len(taken) else int(fitting[found - 1]) + 1

    attempts = float(compared)
    for pool in range(len(out)):
        attempts *= draws / max(1, free_hands[pool])
    return done, attempts


@inlined
def _draw_free_hands(
    state: Any, pools: HandPools, pool: int, gone: int, hands: SetsOut
) -> tuple[Any, int]:
    """Draw a block, and keep the hands that have no card of `gone`. Give their number."""
    state, cards = draw_hands(state, pools, pool, hands), 0
    for place in range(BLOCK):
        cards |= hands[place]
    if not cards & gone:  # as is usual, since pools leave out the known cards
        return state, BLOCK
    free = 0
    for place in range(BLOCK):
        hands[np.uint64(free)] = hand = hands[place]
        free += (hand & gone) == 0
    return state, free


@inlined
def _gather(sets: Sets, places: NDArray[np.uint16], out: SetsOut) -> None:
    for row in range(np.uint64(len(out))):
        out[row] = sets[places[row]]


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
