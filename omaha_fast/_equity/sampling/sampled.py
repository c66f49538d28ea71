"""Equity by sampling. Each trial has its own random streams, so threads change no answer."""

import numpy as np

from ..._cards.deck import DECK
from ..._compile.arguments import Floats
from ..._dealing.pools import HandPools, make_pools, seat_together
from ..._ranges.listing import WORTH_KEEPING
from ..._ranges.range import Range
from ..._runtime.threads import run_spans
from ..matchup import Matchup
from ..result import Totals, equities, standard_error
from ..tally import COLUMNS, SHARE_SQUARED, pot_size
from .populations import sample_in_populations
from .trials import play_trials

TRIALS_PER_TASK = 1 << 16
PILOT_ROWS = 200
RAREST_FIT = 0.01  # below this, ranges are seated one at a time


def sample(matchup: Matchup, trials: int, key: int, threads: int | None, progress: bool) -> Totals:
    seats, label = matchup.seats, "Sampling" if progress else None
    # The narrowest go first, as they clash soonest.
    narrow_first = sorted(range(len(seats)), key=matchup.sizes.__getitem__)
    ranges = {seat: held for seat in narrow_first if (held := seats[seat].range) is not None}
    pools = _pools_that_fit(matchup, list(ranges.values()), trials) if ranges else None
    if ranges and pools is None:
        return sample_in_populations(matchup, ranges, trials, key, threads, label)

    def task(span: slice) -> Floats:
        taken = np.full(span.stop - span.start, DECK & ~matchup.unseen)
        seated = np.empty((len(ranges), len(taken)), dtype=np.int64)
        if pools is not None:  # the pilot showed that this ends
            seat_together(key, span.start, 1 << 62, pools, taken, seated)
        return play_trials(matchup, key, span.start, taken, dict(zip(ranges, seated, strict=True)))

    columns = np.zeros((len(seats), COLUMNS))
    run_spans(task, trials, TRIALS_PER_TASK, threads, columns.__iadd__, label)
    squares = columns[:, SHARE_SQUARED] / (trials * pot_size(len(columns)) ** 2)
    return Totals(columns, trials, standard_error(squares - equities(columns) ** 2, trials))


def _pools_that_fit(matchup: Matchup, ranges: list[Range], trials: int) -> HandPools | None:
    """Few trials do not repay leaving out the hands that known cards block."""
    few = 10 * trials < sum(map(len, ranges)) <= len(ranges) * WORTH_KEEPING
    for deck in dict.fromkeys([DECK] * few + [matchup.unseen]):
        pools, taken = make_pools(ranges, deck), np.full(PILOT_ROWS, DECK & ~matchup.unseen)
        seated = np.empty((len(ranges), PILOT_ROWS), dtype=np.int64)
        # The pilot has a fixed key, so that a matchup takes the same route whatever the seed.
        if seat_together(0, 0, int(PILOT_ROWS / RAREST_FIT), pools, taken, seated) == PILOT_ROWS:
            return pools
    return None
