"""The ranges of a matchup, laid out for drawing hands from them."""

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK_SIZE
from ..._cards.indexes import all_sets
from ..._cards.sets import Sets
from ..._ranges.range import Range, members
from .kernels import FULL_SCALE, TOP_SHIFT, Pools, add_demand

# A price makes a card rarer in the draws, by this factor for each unit.
UNIT_ODDS = 0.5
HIGHEST_PRICE = 18  # the whole deck at this price is still within the range of a float
NO_PRICES = np.zeros(DECK_SIZE, dtype=np.int64)


def price_of(sets: Sets, prices: NDArray[np.int64]) -> NDArray[np.int64]:
    total = np.zeros(len(sets), dtype=np.int64)
    for card in np.flatnonzero(prices):
        total += prices[card] * ((sets >> card) & 1)
    return total


def make_pools(ranges: list[Range], hands: int, deck: int, prices: NDArray[np.int64]) -> Pools:
    """Pools of the `hands` hands in all that the ranges have within `deck`."""
    codes, filled = np.empty(hands, dtype=np.uint32), 0
    sizes, thresholds, first_groups = [], [], [0]
    for held in ranges:
        run_odds, run_sizes = [], []
        for part in members(held, deck):
            odds = (
                part.weights * UNIT_ODDS ** price_of(part.sets, prices)
                if prices.any()
                else part.weights
            )
            order = np.argsort(odds, kind="stable")
            codes[filled : filled + len(order)] = part.places[order] | (part.top << TOP_SHIFT)
            filled += len(order)
            odds, size = _runs(odds[order], np.ones(len(order), dtype=np.int64))
            run_odds.append(odds)
            run_sizes.append(size)
        odds, size = _runs(np.concatenate(run_odds), np.concatenate(run_sizes))
        chances = np.cumsum(odds * size.astype(np.float64))
        sizes.append(size)
        thresholds.append((chances / chances[-1] * FULL_SCALE).astype(np.int64))
        first_groups.append(first_groups[-1] + len(size))
    starts = np.cumsum(np.concatenate([[0], *sizes]))
    lower_cards = all_sets(ranges[0].hole_cards - 1)
    return Pools(codes, lower_cards, starts, np.concatenate(thresholds), np.array(first_groups))


def _runs(
    odds: NDArray[np.generic], sizes: NDArray[np.int64]
) -> tuple[NDArray[np.generic], NDArray[np.int64]]:
    """Merge neighbouring groups of equal odds."""
    starts = np.flatnonzero(np.concatenate([[True], odds[1:] != odds[:-1]]))
    return odds[starts], np.add.reduceat(sizes, starts)


def fit_prices(pools: Pools) -> NDArray[np.int64]:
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
