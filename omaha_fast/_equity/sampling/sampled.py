"""Equity by sampling. Each task has its own random streams, so threads do not change the answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._cards.deck import FULL_BOARD
from ..._cards.sets import Sets
from ..._compile.arguments import Floats
from ..._runtime.threads import run_spans, run_tasks
from ..._scoring.calls import evaluate, evaluate_low
from ..matchup import Matchup
from ..result import Totals, equities
from ..tally import COLUMNS, DEALS, SHARE, SHARE_SQUARED, new_tally, pot_size
from .kernels import Pools, deal_rest, seat_next, seat_together, tally_scores
from .pools import NO_PRICES, UNIT_ODDS, fit_prices, make_pools, price_of

TRIALS_PER_TASK = 1 << 15
STREAMS_PER_TASK = 16  # one for each range, and the last for the other cards
PILOT_ATTEMPTS = 20_000
RAREST_FIT = 0.01  # below this, ranges are seated one at a time
POPULATION = 1 << 14
FEWEST_POPULATIONS = 32  # their spread gives the standard error
ATTEMPTS_PER_STEP = 1 << 21
UNWEIGHTED = np.empty(0)


@dataclass(frozen=True)
class Table:
    """A matchup with its ranges in the first seats, narrowest first."""

    matchup: Matchup
    order: list[int]
    key: int

    def known_cards(self, rows: int) -> Sets:
        seated = np.empty((rows, len(self.order)), dtype=np.int64)
        for column, seat in enumerate(self.order):
            seated[:, column] = self.matchup.seats[seat].known
        return seated

    def play(self, task: int, seated: Sets, weights: Floats = UNWEIGHTED) -> Floats:
        """The tally columns, in the players' own order, of a deal for each row of `seated`."""
        matchup, players, trials = self.matchup, len(self.order), len(seated)
        holes = np.empty((players, trials, matchup.game.hole_cards), dtype=np.uint8)
        boards = np.empty((trials, FULL_BOARD), dtype=np.uint8)
        stream = (task + 1) * STREAMS_PER_TASK - 1
        deal_rest(self.key, stream, seated, matchup.board, matchup.unseen, holes, boards)

        highs = np.empty((players, trials), dtype=np.uint16)
        lows = np.empty((players * matchup.game.hilo, trials), dtype=np.uint8)
        for seat, hole in enumerate(holes):
            evaluate(hole, boards, rules=matchup.game.rules, threads=1, out=highs[seat])
            if matchup.game.hilo:
                evaluate_low(hole, boards, threads=1, out=lows[seat])
        tally = new_tally(players)
        tally_scores(highs, lows, weights, tally)
        return tally["totals"][np.argsort(self.order)]

    def pools(self, prices: Any = NO_PRICES) -> Pools:
        seats, sizes = self.matchup.seats, self.matchup.sizes
        ranged = [
            (held, sizes[seat]) for seat in self.order if (held := seats[seat].range) is not None
        ]
        ranges, counts = zip(*ranged, strict=True)
        return make_pools(list(ranges), sum(counts), self.matchup.unseen, prices)


def sample(matchup: Matchup, trials: int, key: int, threads: int | None, progress: bool) -> Totals:
    seats, label = matchup.seats, "Sampling" if progress else None
    order = sorted(
        range(len(seats)), key=lambda seat: (seats[seat].range is None, matchup.sizes[seat])
    )
    table = Table(matchup, order, key)
    pools = table.pools() if any(seat.range is not None for seat in seats) else None
    # The pilot has a fixed key, so that a matchup takes the same route whatever the seed.
    enough = table.known_cards(int(RAREST_FIT * PILOT_ATTEMPTS))
    if pools is None or seat_together(0, 0, PILOT_ATTEMPTS, pools, enough) == len(enough):
        return _independently(table, pools, trials, threads, label)
    prices = fit_prices(pools)
    if prices.any():
        del pools  # two sets of pools may not fit in memory
        pools = table.pools(prices)
    return _in_populations(table, pools, prices, trials, threads, label)


def _independently(
    table: Table, pools: Pools | None, trials: int, threads: int | None, label: str | None
) -> Totals:
    def task(span: slice) -> Floats:
        number, seated = span.start // TRIALS_PER_TASK, table.known_cards(span.stop - span.start)
        if pools is not None:  # the pilot showed that this ends
            seat_together(table.key, number * STREAMS_PER_TASK, 1 << 62, pools, seated)
        return table.play(number, seated)

    columns = np.zeros((len(table.order), COLUMNS))
    run_spans(task, trials, TRIALS_PER_TASK, threads, columns.__iadd__, label)
    squares = columns[:, SHARE_SQUARED] / (trials * pot_size(len(columns)) ** 2)
    return Totals(columns, trials, _standard_error(squares - equities(columns) ** 2, trials))


def _in_populations(
    table: Table, pools: Pools, prices: Any, trials: int, threads: int | None, label: str | None
) -> Totals:
    """Sequential Monte Carlo: grow a population of partial deals, one range at a time.

    A population counts by how often its hands fitted, which makes its totals unbiased.
    """
    populations = min(trials, max(FEWEST_POPULATIONS, -(-trials // POPULATION)))
    sizes = trials // populations + (np.arange(populations) < trials % populations)

    def task(number: int) -> Floats:
        seated, fit_rate = table.known_cards(1), 1.0
        ranges = len(pools.first_groups) - 1
        for pool in range(ranges):
            earlier, seated = seated, np.empty((POPULATION + 1, len(table.order)), dtype=np.int64)
            stream = number * STREAMS_PER_TASK + pool
            found, made = seat_next(
                table.key, stream, ATTEMPTS_PER_STEP, pools, pool, earlier, seated
            )
            if found > POPULATION:  # the fit that ended the search would bias the rate upward
                found, made = found - 1, made - 1
            if not found:
                return np.zeros((len(table.order), COLUMNS))
            seated, fit_rate = seated[:found], fit_rate * found / made
        seated = seated[np.arange(sizes[number]) % len(seated)]
        priced = price_of(np.bitwise_or.reduce(seated[:, :ranges], axis=1), prices)
        return table.play(number, seated, fit_rate * UNIT_ODDS**-priced)

    results: list[Floats] = []
    run_tasks(task, range(populations), threads, results.append, label)
    parts = np.array(results)
    living = parts[:, 0, DEALS] > 0
    if not living.any():
        raise table.matchup.cannot_be_dealt(": millions of guided attempts found no deal")
    parts /= parts[:, 0, DEALS].mean()
    columns = parts.sum(axis=0)
    misses = parts[..., SHARE] / pot_size(len(columns)) - equities(columns) * parts[..., DEALS]
    spread = (misses**2).mean(axis=0) if living.sum() > 1 else np.full(len(columns), np.nan)
    return Totals(columns, int(sizes[living].sum()), _standard_error(spread, populations))


def _standard_error(variance: Floats, samples: int) -> Floats:
    if samples == 1:
        return np.full_like(variance, np.nan)
    return np.sqrt(np.maximum(variance, 0) / (samples - 1))
