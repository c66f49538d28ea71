"""Sampled equity on each of many flops. How often the hands fit a flop gives its chance."""

from dataclasses import replace
from math import prod

import numpy as np

from ..._cards.deck import DECK
from ..._cards.sets import Sets
from ..._compile.arguments import Floats
from ..._dealing.pools import HandPools, make_pools
from ..._dealing.seating import fit_often, seat_ranges, seat_rows
from ..._ranges.listing import hands_within
from ..._runtime.errors import OptionError
from ..._runtime.threads import run_tasks
from ..engines import EXACT_LIMIT
from ..matchup import Matchup
from ..result import equities
from ..sampling.sampled import PILOT_ROWS, TRIALS_PER_TASK, errors_of
from ..sampling.trials import play_trials, player_totals
from ..tally import COLUMNS
from .result import Found

PILOT_ATTEMPTS = 1 << 24
FLOP_PILOT_ROWS = 5
ATTEMPTS_PER_TASK = 1 << 19
HARD_TO_FIT = 50  # a flop that fits this many times less often than none gets pools of its own
TOO_RARE = 10_000  # and one that still fits this many times less often is left out
TRIAL_COST, DRAW_COST = 20, 20  # rough nanoseconds for each player


def sample_flops(
    matchup: Matchup, flops: Sets, trials: int, key: int, threads: int, progress: bool
) -> Found:
    players, seater = len(matchup.seats), Seater(matchup)
    attempts_each = 1 / seater.fit_rate
    if len(flops) * trials * players * (TRIAL_COST + DRAW_COST * attempts_each) > EXACT_LIMIT:
        raise OptionError(
            f"{trials:,} trials on each of {len(flops):,} flops would take over two hours on one "
            "core; ask for fewer `trials=` or `flops=`"
        )
    step = int(np.clip(ATTEMPTS_PER_TASK / attempts_each, 1, TRIALS_PER_TASK))
    tasks_each = -(-trials // step)
    columns, tried = np.zeros((len(flops), players, COLUMNS)), np.zeros(len(flops))

    def task(number: int) -> tuple[int, Floats, float] | None:
        row, part = divmod(number, tasks_each)
        numbers = range(row * trials, (row + 1) * trials)[part * step : (part + 1) * step]
        on_flop = replace(matchup, boards=(int(flops[row]),))
        if (seating := seater.seat(on_flop, key, numbers)) is None:
            return None
        taken, seated, attempts = seating
        return row, player_totals(play_trials(on_flop, key, numbers, taken, seated)), attempts

    def collect(result: tuple[int, Floats, float] | None) -> None:
        if result is not None:
            row, totals, attempts = result
            columns[row] += totals
            tried[row] += attempts

    label = "Sampling" if progress else None
    run_tasks(task, range(len(flops) * tasks_each), threads, collect, label)
    chances = np.divide(trials, tried, out=np.zeros(len(flops)), where=tried > 0)
    by_player = columns.reshape(-1, COLUMNS)
    equity = equities(by_player, players).reshape(-1, players)
    return Found(chances, equity, errors_of(by_player, players).reshape(-1, players))


class Seater:
    """Draws the hands of a matchup's ranges around one flop after another."""

    def __init__(self, matchup: Matchup) -> None:
        seats = enumerate(matchup.seats)
        self.ranges = {number: seat.range for number, seat in seats if seat.range is not None}
        self.deck, self.fit_rate = matchup.unseen, 1.0
        if not self.ranges:
            return
        self.pools = make_pools(list(self.ranges.values()), self.deck)
        taken = np.full(PILOT_ROWS, DECK & ~self.deck)
        hands = np.empty((len(self.ranges), PILOT_ROWS), dtype=np.int64)
        rows, attempts = seat_rows(0, 0, PILOT_ATTEMPTS, self.pools, taken, hands)
        if not rows:
            raise matchup.cannot_be_dealt(", or such deals are too rare to find")
        self.fit_rate = rows / attempts

    def seat(
        self, on_flop: Matchup, key: int, numbers: range
    ) -> tuple[Sets, dict[int, Sets], float] | None:
        """For these trials: the cards that are gone, the hands by seat, and the draws they took."""
        gone = DECK & ~on_flop.unseen
        if not self.ranges:
            return np.array([gone]), {}, len(numbers)
        pools, weight_left = self.pools, 1.0
        if not self._fit(pools, gone, HARD_TO_FIT):
            if not all(on_flop.sizes):
                return None
            pools = make_pools(list(self.ranges.values()), on_flop.unseen)
            weight_left = self._weight_within(on_flop.unseen) / self._weight_within(self.deck)
            if not self._fit(pools, gone, TOO_RARE):
                return None
        taken = np.full(len(numbers), gone)
        hands, attempts = seat_ranges(key, numbers.start, pools, taken)
        return taken, dict(zip(self.ranges, hands, strict=True)), attempts / weight_left

    def _fit(self, pools: HandPools, gone: int, times_rarer: int) -> bool:
        return fit_often(pools, gone, FLOP_PILOT_ROWS, self.fit_rate / times_rarer)

    def _weight_within(self, deck: int) -> float:
        return prod(float(hands_within(held, deck)[1].sum()) for held in self.ranges.values())
