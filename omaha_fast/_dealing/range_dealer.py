"""Seat the ranges of `deal`, where a row may take seconds, or never be found."""

import threading

import numpy as np

from .._cards.sets import SeatSets, SeatSetsOut, Sets, SetsOut
from .._compile.kernels import kernel
from .._ranges.range import Range
from .._runtime.errors import RangeError, quoted
from .pools import HandPools, draw_hand, make_pools
from .seating import grow_population
from .streams import new_stream

ROWS_PER_TASK = 1 << 10  # for ranges that fit often
PILOT_ROWS = 8
ATTEMPTS_PER_CALL = 1 << 20  # between two looks at Ctrl-C
FIRST_ATTEMPTS = 1 << 24  # before any row is given up; fewer would lose deals that seeds stand for
RAREST_FIT = 1e-9  # the share of attempts that must fit, for a row to take about a minute
PATIENCE = 30  # times the attempts that a row is expected to need


class RangeDealer:
    def __init__(self, ranges: list[Range], deck: int, key: int) -> None:
        self.ranges, self.pools, self.key = ranges, make_pools(ranges, deck), key
        self.stopped = threading.Event()  # so that Ctrl-C need not wait for other threads' rows

    def rows_per_task(self, taken: int) -> int:
        """One, if rows are so slow that the progress bar should show each."""
        seated = np.empty((len(self.ranges), PILOT_ROWS), dtype=np.int64)
        attempts = PILOT_ROWS * ATTEMPTS_PER_CALL // ROWS_PER_TASK
        found, _ = seat_together(0, 0, 0, attempts, self.pools, np.full(PILOT_ROWS, taken), seated)
        return ROWS_PER_TASK if found == PILOT_ROWS else 1

    def seat(self, first_row: int, taken: Sets) -> SeatSets:
        """The hands [range, row], which are also added to `taken`."""
        try:
            return self._seat(first_row, taken)
        except KeyboardInterrupt:
            self.stopped.set()
            raise

    def _seat(self, first_row: int, taken: Sets) -> SeatSets:
        seated = np.zeros((len(self.ranges), len(taken)), dtype=np.int64)
        done = resume = attempts = 0  # the last two are those of the first row that is not done
        fit_rate = most_attempts = 0.0
        while done < len(taken):
            if self.stopped.is_set():
                raise KeyboardInterrupt
            row, part = first_row + done, np.empty_like(seated[:, done:], order="C")
            found, resume = seat_together(
                self.key, row, resume, ATTEMPTS_PER_CALL, self.pools, taken[done:], part
            )
            seated[:, done : done + found] = part[:, :found]
            done, attempts = done + found, 0 if found else attempts + ATTEMPTS_PER_CALL
            if attempts == FIRST_ATTEMPTS:
                fit_rate = grow_population(0, 0, self.pools, int(taken[done])).fit_rate
                most_attempts = PATIENCE / fit_rate if fit_rate >= RAREST_FIT else 0
            if attempts >= max(FIRST_ATTEMPTS, most_attempts):
                raise self._too_rare(row, fit_rate)
        return seated

    def _too_rare(self, row: int, fit_rate: float) -> RangeError:
        names = ", ".join(quoted(held.text) for held in self.ranges)
        if fit_rate:
            finding = "can be dealt together with the known cards, but"
        else:
            finding = "cannot be dealt together with the known cards, or"
        return RangeError(
            f"row {row}: the ranges {names} {finding} such deals are too rare to find"
        )


@kernel
def seat_together(
    key: int,
    first_row: int,
    resume: int,
    attempts: int,
    pools: HandPools,
    taken: SetsOut,
    out: SeatSetsOut,
) -> tuple[int, int]:
    """Seat each row from a stream of its own, so that a seed fixes it whatever the others are.

    Returns the rows done within `attempts`, and how far the next row's stream has moved. A later
    call that starts at that row goes on from there if it is given this as `resume`.
    """
    row, start = 0, new_stream(~key, first_row)  # the key itself is for the other cards
    state = start + np.uint64(resume)
    for _ in range(attempts if len(taken) else 0):
        at, clash = np.uint64(row), 0
        held = taken[at]
        for pool in range(len(out)):
            state, hand = draw_hand(state, pools, pool)
            out[pool, at], clash, held = hand, held & hand, held | hand
            if clash:
                break
        if not clash:
            taken[at], row = held, row + 1
            state = start = new_stream(~key, first_row + row)
            if row == len(taken):
                break
    return row, int(np.int64(state - start))
