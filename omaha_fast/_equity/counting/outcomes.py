"""Who wins on each row of ranks, and the tally of ways by those winners."""

import threading
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..._compile.arguments import Array, FloatRows
from ..._compile.helpers import subroutine
from ..._compile.vectors import Lanes, Memory, lanewise
from ..._lookup.tables import NO_LOW, NO_SCORE
from ..tally import TALLY, add_outcome, next_left, take_alike
from .rows import MOST_ROWS, MOST_SPARE, MULTISETS, NO_RANK, START, WAYS_ROOM, count_draws

BELOW_FULL_HOUSES = 1000  # any score between the worst full house and the best straight

WORKSPACE = np.dtype(
    [
        ("ways", np.uint16, (1, WAYS_ROOM)),
        ("others", np.uint16, (1, WAYS_ROOM)),  # the ways without one suit
        ("suited", np.uint16, (4, MOST_SPARE + 1, WAYS_ROOM)),  # the ways with a flush possible
        *((name, np.uint16, MOST_ROWS) for name in ("rows", "scores", "left", "moved")),
        *((name, np.uint16, MOST_ROWS) for name in ("best", "highs", "best_low", "lows")),
        *((name, np.uint16, WAYS_ROOM) for name in ("partners", "by_size")),
        ("length", np.int64),  # of the rows in use
        ("count", np.int64),
        ("outcomes", np.int32, (MOST_ROWS, 2)),  # high winners, low winners
        ("tally", TALLY),
    ],
    align=True,
)
Workspace = Annotated[Any, Array(WORKSPACE, writable=True)]
_local = threading.local()


def workspace() -> NDArray[np.void]:
    """This thread's scratch memory. It holds no answers between calls."""
    if not hasattr(_local, "workspace"):
        _local.workspace = np.zeros(1, dtype=WORKSPACE)
        _local.totals = _local.workspace["tally"]["totals"][0]
    return _local.workspace


def last_totals() -> FloatRows:
    """The tally that this thread's last kernel left, until the next one runs."""
    return _local.totals


@subroutine
def start_rows(deck: int, size: int, work: Any) -> None:
    """Count the draws of `size` cards, which nobody wins yet."""
    count_draws(deck, 0, 0, size, work.ways)
    work.length = MULTISETS[NO_RANK, size]
    set_all(work.length, work.best, NO_SCORE - 1)
    set_all(work.length, work.best_low, NO_LOW - 1)
    set_all(work.length, work.lows, 0)


@subroutine
def tally_rows(size: int, weight: float, work: Any) -> None:
    """List the outcomes that the rows have, flushes aside, and tally their ways."""
    left, work.count = work.left, 0
    copy(work.length, work.ways[0, START[size] :], left)
    row = next_left(left, 0, work.length)
    while row < work.length:
        high, low = work.highs[row], work.lows[row]
        work.outcomes[work.count, 0], work.outcomes[work.count, 1] = high, low
        work.count += 1
        ways = take_alike(row, work.length, left, work.highs, work.lows)
        add_outcome(work.tally, high, low, weight * ways)
        row = next_left(left, row, work.length)


@subroutine
def hand_over(ways: Any, seat: int, worse_than: int, weight: float, work: Any) -> None:
    """Give `seat` the high half of these ways, where the best score so far is `worse_than` this."""
    for outcome in range(work.count):
        high, low = work.outcomes[outcome, 0], work.outcomes[outcome, 1]
        if high != (1 << seat):
            moved = ways_with(
                work.length, ways, work.highs, work.lows, work.best, high, low, worse_than
            )
            add_outcome(work.tally, high, low, -weight * moved)
            add_outcome(work.tally, 1 << seat, low, weight * moved)


@lanewise
def set_all(values: Memory, value: Lanes) -> None:
    values.store(values.load().like(value))


@lanewise
def copy(source: Memory, target: Memory) -> None:
    target.store(source.load())


@lanewise
def ways_with(
    ways: Memory, highs: Memory, lows: Memory, best: Memory, high: Lanes, low: Lanes, limit: Lanes
) -> Lanes:
    found = highs.load().equals(high) & lows.load().equals(low) & (best.load() >= limit)
    return ways.load().where(found, 0)
