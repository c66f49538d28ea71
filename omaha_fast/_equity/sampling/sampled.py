"""Equity by sampling. Each task has its own random streams, so threads change no answer."""

import numpy as np

from ..._cards.deck import DECK
from ..._compile.arguments import Floats
from ..._dealing.pools import HandPools, make_pools
from ..._dealing.seating import fit_often, seat_ranges
from ..._ranges.listing import WORTH_KEEPING
from ..._ranges.range import Range
from ..._runtime.threads import run_spans
from ..matchup import Matchup
from ..result import Totals, equities, standard_error
from ..tally import DEALS, SHARE_SQUARED, pot_size
from .populations import sample_in_populations
from .trials import AddUp, play_trials, player_totals

TRIALS_PER_TASK = 1 << 16
PILOT_ROWS = 200
RAREST_FIT = 0.01  # below this, ranges are seated one at a time


def sample(
    matchup: Matchup,
    trials: int,
    key: int,
    threads: int | None,
    progress: bool,
    add_up: AddUp = player_totals,
) -> Totals:
    """The totals that `add_up` gives, over all the trials, with each row's standard error."""
    everyone, label = matchup.seats + matchup.mucked, "Sampling" if progress else None
    # The narrowest go first, as they clash soonest.
    sizes = [*matchup.sizes, *map(matchup.size, matchup.mucked)]
    narrow_first = sorted(range(len(everyone)), key=sizes.__getitem__)
    ranges = {seat: held for seat in narrow_first if (held := everyone[seat].range) is not None}
    pools = _pools_that_fit(matchup, list(ranges.values()), trials) if ranges else None
    if ranges and pools is None:
        return sample_in_populations(matchup, ranges, trials, key, threads, label, add_up)

    def task(span: slice) -> Floats:
        numbers, gone = range(trials)[span], DECK & ~matchup.unseen
        if pools is None:
            return add_up(play_trials(matchup, key, numbers, np.array([gone]), {}))
        hands, taken, _ = seat_ranges(key, span.start, pools, gone, len(numbers))
        seated = dict(zip(ranges, hands, strict=True))
        return add_up(play_trials(matchup, key, numbers, taken, seated))

    sums: list[Floats] = []  # the one running total

    def collect(part: Floats) -> None:
        sums.append(sums.pop() + part if sums else part)

    run_spans(task, trials, TRIALS_PER_TASK, threads, collect, label)
    return Totals(sums[0], trials, errors_of(sums[0], len(matchup.seats)))


def errors_of(columns: Floats, players: int) -> Floats:
    """The standard error of each row's equity, from independent trials of equal weight."""
    counts = columns[:, DEALS]
    squares = columns[:, SHARE_SQUARED] / (np.maximum(counts, 1) * pot_size(players) ** 2)
    return standard_error(squares - equities(columns, players) ** 2, counts)


def _pools_that_fit(matchup: Matchup, ranges: list[Range], trials: int) -> HandPools | None:
    """Few trials do not repay leaving out the hands that known cards block."""
    few = 10 * trials < sum(map(len, ranges)) <= len(ranges) * WORTH_KEEPING
    for deck in dict.fromkeys([DECK] * few + [matchup.unseen]):
        pools = make_pools(ranges, deck)
        if fit_often(pools, DECK & ~matchup.unseen, PILOT_ROWS, RAREST_FIT):
            return pools
    return None
