"""Sampling for ranges that seldom fit together: sequential Monte Carlo.

A population of partial deals grows one range at a time, and counts by how often its hands fitted,
which makes its totals unbiased.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK, DECK_SIZE
from ..._cards.sets import SeatSets, SeatSetsOut, Sets
from ..._compile.arguments import Floats, FloatsOut, Ints
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest, stack_array
from ..._dealing.pools import HandPools, decode, draw_hand, make_pools
from ..._dealing.streams import below, new_stream
from ..._ranges.range import Range
from ..._runtime.threads import run_tasks
from ..matchup import Matchup
from ..result import Totals, equities, standard_error
from ..tally import COLUMNS, DEALS, SHARE, pot_size
from .trials import play_trials

POPULATION = 1 << 14
FEWEST_POPULATIONS = 32  # their spread gives the standard error
ATTEMPTS_PER_STEP = 1 << 21
UNIT_ODDS = 0.5  # a price makes a card rarer in the draws, by this factor for each unit
HIGHEST_PRICE = 18  # the whole deck at this price is still within the range of a float


def sample_in_populations(
    matchup: Matchup, ranges: dict[int, Range], trials: int, key: int, threads: int | None,
    label: str | None,
) -> Totals:  # fmt: skip
    held, players = list(ranges.values()), len(matchup.seats)
    odds = partial(_odds, fit_prices(make_pools(held, matchup.unseen)))
    pools = make_pools(held, matchup.unseen, odds)
    populations = min(trials, max(FEWEST_POPULATIONS, -(-trials // POPULATION)))
    sizes = trials // populations + (np.arange(populations) < trials % populations)

    def task(number: int) -> Floats:
        seated, fit_rate = np.zeros((1, len(held)), dtype=np.int64), 1.0
        for pool in range(len(held)):
            earlier, seated = seated, np.empty((POPULATION + 1, len(held)), dtype=np.int64)
            stream = number * len(held) + pool
            found, made = seat_next(~key, stream, ATTEMPTS_PER_STEP, pools, pool, earlier, seated)
            if found > POPULATION:  # the fit that ended the search would bias the rate upward
                found, made = found - 1, made - 1
            if not found:
                return np.zeros((players, COLUMNS))
            seated, fit_rate = seated[:found], fit_rate * found / made
        hands = seated[np.arange(sizes[number]) % len(seated)].T
        cards, by_seat = np.bitwise_or.reduce(hands), dict(zip(ranges, hands, strict=True))
        taken = cards | (DECK & ~matchup.unseen)
        return play_trials(
            matchup, key, number * POPULATION, taken, by_seat, fit_rate / odds(cards)
        )

    results: list[Floats] = []
    run_tasks(task, range(populations), threads, results.append, label)
    parts = np.array(results)
    living = parts[:, 0, DEALS] > 0
    if not living.any():
        raise matchup.cannot_be_dealt(": millions of guided attempts found no deal")
    parts /= parts[:, 0, DEALS].mean()
    columns = parts.sum(axis=0)
    misses = parts[..., SHARE] / pot_size(len(columns)) - equities(columns) * parts[..., DEALS]
    spread = (misses**2).mean(axis=0) if living.sum() > 1 else np.full(len(columns), np.nan)
    return Totals(columns, int(sizes[living].sum()), standard_error(spread, populations))


def _odds(prices: Ints, sets: Sets) -> Floats:
    total = np.zeros(len(sets), dtype=np.int64)
    for card in np.flatnonzero(prices):
        total += prices[card] * ((sets >> card) & 1)
    return np.power(UNIT_ODDS, total)


def fit_prices(pools: HandPools) -> NDArray[np.int64]:
    """Prices at which the ranges together expect to hold no card more than once.

    That brings forward the rare hands that a range must fall back on. Any prices give right
    answers, as the draws are weighed back; good ones only make them fit more often.
    """
    prices = np.zeros(DECK_SIZE)
    for _ in range(int(np.clip(1e8 / len(pools.codes), 3, 300))):
        demand = np.full(DECK_SIZE, 1e-9)
        for pool in range(len(pools.first_groups) - 1):
            add_demand(pools, pool, UNIT_ODDS**prices, demand)
        if demand.max() < 1.05:
            break
        prices = np.clip(prices + 0.4 * np.log2(demand), 0, HIGHEST_PRICE)
    return np.rint(prices).astype(np.int64)


@kernel
def seat_next(
    key: int, stream: int, attempts: int, pools: HandPools, pool: int,
    earlier: SeatSets, out: SeatSetsOut,
) -> tuple[int, int]:  # fmt: skip
    """Fill `out` with random rows of `earlier`, each joined by a hand of `pool` that fits it.

    Returns the rows filled and the attempts made.
    """
    state, found = new_stream(key, stream), 0
    for attempt in range(attempts):
        state, parent = below(state, len(earlier))
        state, hand = draw_hand(state, pools, pool)
        held = 0
        for seat in range(pool):
            held |= earlier[parent, seat]
        if not (held & hand):
            for seat in range(out.shape[1]):
                out[found, seat] = hand if seat == pool else earlier[parent, seat]
            found += 1
            if found == len(out):
                return found, attempt + 1
    return found, attempts


@kernel
def add_demand(pools: HandPools, pool: int, odds: Floats, demand: FloatsOut) -> None:
    """Add each card's chance of being in a hand of `pool`, if a card scales a hand by its odds."""
    held, total, previous = stack_array(DECK_SIZE, np.float64), 0.0, 0
    held[:] = 0
    for group in range(pools.first_groups[pool], pools.first_groups[pool + 1]):
        start, stop = pools.group_starts[group], pools.group_starts[group + 1]
        each, previous = (
            (pools.thresholds[group] - previous) / (stop - start),
            pools.thresholds[group],
        )
        for position in range(start, stop):
            hand = cards = decode(pools, position)
            weight = each
            while cards:
                weight, cards = weight * odds[lowest(cards)], cards & (cards - 1)
            total += weight
            while hand:
                held[lowest(hand)] += weight
                hand &= hand - 1
    for card in range(DECK_SIZE):
        demand[card] += held[card] / total
