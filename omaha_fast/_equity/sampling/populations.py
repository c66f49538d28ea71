"""Sampling for ranges that seldom fit together: sequential Monte Carlo.

Each population of deals counts by how often its hands fitted, which makes its totals unbiased.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK, DECK_SIZE
from ..._cards.sets import Sets
from ..._compile.arguments import Floats, FloatsOut, Ints
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest, stack_array
from ..._dealing.pools import HandPools, decode, make_pools
from ..._dealing.seating import POPULATION, grow_population
from ..._ranges.range import Range
from ..._runtime.threads import run_tasks
from ..matchup import Matchup
from ..result import Totals, equities, standard_error
from ..tally import DEALS, SHARE, pot_size
from .trials import AddUp, play_trials

FEWEST_POPULATIONS = 32  # their spread gives the standard error
UNIT_ODDS = 0.5  # a price makes a card rarer in the draws, by this factor for each unit
HIGHEST_PRICE = 18  # the whole deck at this price is still within the range of a float


def sample_in_populations(
    matchup: Matchup,
    ranges: dict[int, Range],
    trials: int,
    key: int,
    threads: int | None,
    label: str | None,
    add_up: AddUp,
) -> Totals:
    held, players, gone = list(ranges.values()), len(matchup.seats), DECK & ~matchup.unseen
    odds = partial(_odds, fit_prices(make_pools(held, matchup.unseen)))
    pools = make_pools(held, matchup.unseen, odds)
    populations = min(trials, max(FEWEST_POPULATIONS, -(-trials // POPULATION)))
    sizes = trials // populations + (np.arange(populations) < trials % populations)

    def task(number: int) -> Floats | None:
        seated, fit_rate = grow_population(key, number, pools, gone)
        if not len(seated):
            return None
        hands = seated[np.arange(sizes[number]) % len(seated)].T
        cards, by_seat = np.bitwise_or.reduce(hands), dict(zip(ranges, hands, strict=True))
        numbers = range(number * POPULATION, number * POPULATION + len(cards))
        played = play_trials(matchup, key, numbers, cards | gone, by_seat)
        return add_up(played._replace(weights=fit_rate / odds(cards)))

    results: list[Floats | None] = []
    run_tasks(task, range(populations), threads, results.append, label)
    living = [number for number, part in enumerate(results) if part is not None]
    if not living:
        raise matchup.cannot_be_dealt(", or such deals are too rare to find")
    parts = np.array([results[number] for number in living])
    parts /= parts[:, 0, DEALS].mean()
    columns = parts.sum(axis=0)
    misses = parts[..., SHARE] / pot_size(players) - equities(columns, players) * parts[..., DEALS]
    with np.errstate(invalid="ignore"):
        variance = ((misses * populations / columns[:, DEALS]) ** 2).sum(axis=0) / populations
    variance[np.count_nonzero(parts[..., DEALS], axis=0) < 2] = np.nan
    return Totals(columns, int(sizes[living].sum()), standard_error(variance, populations))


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
        for pool in range(pools.ranges):
            add_demand(pools, pool, UNIT_ODDS**prices, demand)
        if demand.max() < 1.05:
            break
        prices = np.clip(prices + 0.4 * np.log2(demand), 0, HIGHEST_PRICE)
    return np.rint(prices).astype(np.int64)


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
