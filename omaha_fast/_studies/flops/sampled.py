"""Sampled equity on each of many flops. How often the hands fit a flop gives its chance."""

from dataclasses import replace
from math import prod

import numpy as np

from ..._cards.deck import DECK
from ..._cards.sets import Sets
from ..._compile.arguments import Floats
from ..._dealing.drawing import as_word
from ..._dealing.pools import make_pools
from ..._dealing.seating import Seating, seat_ranges
from ..._equity.engines import EXACT_LIMIT
from ..._equity.matchup import Matchup
from ..._equity.result import equities
from ..._equity.sampling.sampled import PILOT_ROWS, TRIALS_PER_TASK, errors_of
from ..._equity.sampling.trials import Trials, play_trials, player_totals
from ..._equity.tally import COLUMNS
from ..._ranges.listing import count_within, hands_within
from ..._ranges.range import Range
from ..._runtime.errors import OptionError
from ..._runtime.threads import run_tasks
from .result import FlopFigures

PILOT_ATTEMPTS = 1 << 24
FLOP_PILOT_ROWS = 5
ATTEMPTS_PER_TASK = 1 << 19
HARD_TO_FIT = 50  # a flop that fits this many times less often than none gets pools of its own
TOO_RARE = 10_000  # and one that still fits this many times less often is left out
TRIAL_COST, DRAW_COST = 20, 20  # rough nanoseconds for each player


def sample_flops(
    matchup: Matchup, flops: Sets, trials: int, key: int, threads: int, progress: bool
) -> FlopFigures:
    players, seater = len(matchup.seats), Seater(matchup, trials)
    attempts_each = 1 / seater.fit_rate
    _check_work(len(flops) * trials, players, attempts_each)
    # A task is a part of one flop's trials, or all the trials of several flops.
    per_task = int(np.clip(ATTEMPTS_PER_TASK / attempts_each, 1, TRIALS_PER_TASK))
    flops_per_task, parts = max(1, per_task // trials), -(-trials // per_task)
    columns, tried = np.zeros((len(flops), players, COLUMNS)), np.zeros(len(flops))

    def task(number: int) -> list[tuple[int, Floats, float]]:
        group, part = divmod(number, parts)
        rows = range(len(flops))[group * flops_per_task :][:flops_per_task]
        size = min(per_task, trials - part * per_task)
        first = rows.start * trials + part * per_task  # of the task's random streams
        seatings = {
            row: seater.seat(int(flops[row]), key, first + at, size) for at, row in enumerate(rows)
        }
        seated = {row: seating for row, seating in seatings.items() if seating is not None}
        if not seated:
            return []
        played = _play(matchup, flops[list(seated)], list(seated.values()), key, first)
        return [
            (row, player_totals(played.part(at * size, size)), seating.attempts)
            for at, (row, seating) in enumerate(seated.items())
        ]

    def collect(results: list[tuple[int, Floats, float]]) -> None:
        for row, totals, attempts in results:
            columns[row] += totals
            tried[row] += attempts

    tasks = range(-(-len(flops) // flops_per_task) * parts)
    run_tasks(task, tasks, threads, collect, "Sampling" if progress else None)
    chances = np.divide(trials, tried, out=np.zeros(len(flops)), where=tried > 0)
    by_player = columns.reshape(-1, COLUMNS)
    equity = equities(by_player, players).reshape(-1, players)
    return FlopFigures(chances, equity, errors_of(by_player, players).reshape(-1, players))


def _check_work(trials: int, players: int, attempts_each: float) -> None:
    if trials * players * (TRIAL_COST + DRAW_COST * attempts_each) > EXACT_LIMIT:
        raise OptionError(
            f"{trials:,} trials in all would take over two hours on one core; "
            "ask for fewer `trials=` or `flops=`"
        )


def _play(matchup: Matchup, flops: Sets, seatings: list[Seating], key: int, first: int) -> Trials:
    """The trials of several flops in one batch, since a call costs as much as a thousand trials."""
    taken = np.concatenate([seating.taken for seating in seatings])
    hands = np.concatenate([seating.hands for seating in seatings], axis=1)
    seated = dict(zip(_ranges_by_seat(matchup), hands, strict=True))
    words = np.repeat([as_word(flop) for flop in flops.tolist()], len(taken) // len(flops))
    on_a_flop = replace(matchup, boards=(int(flops[0]),))
    return play_trials(on_a_flop, key, range(first, first + len(taken)), taken, seated, words)


def _ranges_by_seat(matchup: Matchup) -> dict[int, Range]:
    return {at: seat.range for at, seat in enumerate(matchup.seats) if seat.range is not None}


class Seater:
    """Draws the hands of a matchup's ranges around one flop after another."""

    def __init__(self, matchup: Matchup, trials: int) -> None:
        self.trials = trials  # on each flop
        self.ranges = list(_ranges_by_seat(matchup).values())
        self.deck, self.fit_rate = matchup.unseen, 1.0
        if not self.ranges:
            return
        self.pools = make_pools(self.ranges, self.deck)
        pilot = seat_ranges(0, 0, self.pools, DECK & ~self.deck, PILOT_ROWS, PILOT_ATTEMPTS)
        if not len(pilot.taken):
            raise matchup.cannot_be_dealt(
                ", or such deals are too rare to find on each flop; `equity` can find rarer ones"
            )
        self.fit_rate = len(pilot.taken) / pilot.attempts

    def seat(self, flop: int, key: int, stream: int, rows: int) -> Seating | None:
        """None if the flop cannot come. The attempts count as if drawn from the whole ranges."""
        deck = self.deck & ~flop
        gone = DECK & ~deck
        if not self.ranges:
            return Seating(np.empty((0, rows), np.int64), np.full(rows, gone), rows)
        for_a_row = int(HARD_TO_FIT / self.fit_rate)
        patience = FLOP_PILOT_ROWS * for_a_row, for_a_row
        seating = seat_ranges(key, stream, self.pools, gone, rows, *patience)
        if len(seating.taken) == rows:
            return seating
        if not all(count_within(held, deck) for held in self.ranges):
            return None
        pools = make_pools(self.ranges, deck)
        most_draws = int(FLOP_PILOT_ROWS * TOO_RARE / self.fit_rate)
        pilot = seat_ranges(0, 0, pools, gone, FLOP_PILOT_ROWS, most_draws)
        if len(pilot.taken) < FLOP_PILOT_ROWS:
            return None
        _check_work(self.trials, len(self.ranges), pilot.attempts / FLOP_PILOT_ROWS)
        seating = seat_ranges(key, stream, pools, gone, rows)
        weight_left = self._weight_within(deck) / self._weight_within(self.deck)
        return seating._replace(attempts=seating.attempts / weight_left)

    def _weight_within(self, deck: int) -> float:
        return prod(float(hands_within(held, deck)[1].sum()) for held in self.ranges)
