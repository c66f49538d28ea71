"""Who wins on each row of ranks, and the tally of ways by those winners.

`work` is scratch memory, too large for a thread's stack. The steps of one count hand their rows on
in it, and add what they find to the `tally` that they are given.
"""

import threading
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..._compile.arguments import Array
from ..._compile.helpers import subroutine
from ..._compile.vectors import Lanes, Memory, lanewise
from ..._lookup.tables import NO_LOW, NO_SCORE
from ..tally import TALLY, Tally, add_outcome, next_left, take_alike
from .rows import MOST_ROWS, MOST_SPARE, MULTISETS, NO_RANK, START, WAYS_ROOM, count_draws

# Limits for `give_high`. numba would compile it again for each plain int.
BELOW_FULL_HOUSES = np.int64(1000)  # any score between the worst full house and the best straight
ANY_SCORE = np.int64(0)

WORKSPACE = np.dtype(
    [
        ("ways", np.uint16, (1, WAYS_ROOM)),
        ("others", np.uint16, (1, WAYS_ROOM)),  # the ways without one suit
        ("suited", np.uint16, (4, MOST_SPARE + 1, WAYS_ROOM)),  # the ways with a flush possible
        ("rows", np.uint16, MOST_ROWS),  # the table row of the board with each draw
        ("scores", np.uint16, MOST_ROWS),  # of the hand that is being admitted
        ("left", np.uint16, MOST_ROWS),  # the ways that are not tallied yet
        ("moved", np.uint16, MOST_ROWS),  # the ways that a flush takes from other winners
        ("best", np.uint16, MOST_ROWS),  # the best high score so far
        ("highs", np.uint16, MOST_ROWS),  # the seats that have it
        ("best_low", np.uint16, MOST_ROWS),
        ("lows", np.uint16, MOST_ROWS),
        ("partners", np.uint16, WAYS_ROOM),  # these two are for `score_multisets`
        ("by_size", np.uint16, WAYS_ROOM),
        ("length", np.int64),  # of the rows in use
        ("count", np.int64),  # of the outcomes in use
        ("outcomes", np.int64, (MOST_ROWS, 2)),  # high winners, low winners
        ("tally", TALLY),  # for a kernel that counts many tables, and copies each one's totals out
    ],
    align=True,
)
Workspace = Annotated[Any, Array(WORKSPACE, writable=True)]
_local = threading.local()


def workspace() -> NDArray[np.void]:
    """This thread's scratch memory. It holds no answers between calls."""
    if not hasattr(_local, "workspace"):
        _local.workspace = np.zeros(1, dtype=WORKSPACE)
    return _local.workspace


@subroutine
def start_rows(deck: int, size: int, work: Any) -> None:
    """Count the draws of `size` cards, which nobody wins yet."""
    count_draws(deck, 0, 0, size, work.ways)
    work.length = MULTISETS[NO_RANK, size]
    set_all(work.length, work.best, NO_SCORE - 1)
    set_all(work.length, work.best_low, NO_LOW - 1)
    set_all(work.length, work.lows, 0)


@subroutine
def tally_outcomes(size: int, weight: float, work: Any, tally: Tally) -> None:
    """List the outcomes that the rows have, flushes aside, and tally their ways."""
    left, work.count = work.left, 0
    copy(work.length, work.ways[0, START[size] :], left)
    row = next_left(left, 0, work.length)
    while row < work.length:
        outcome = work.outcomes[work.count]
        outcome[0], outcome[1] = work.highs[row], work.lows[row]
        work.count += 1
        ways = take_alike(row, work.length, left, work.highs, work.lows)
        add_outcome(tally, outcome[0], outcome[1], weight * ways)
        row = next_left(left, row, work.length)


@subroutine
def give_high(
    ways: Any, seat: int, worse_than: Any, weight: float, work: Any, tally: Tally
) -> None:
    """Give `seat` the high half of these ways, where the best score so far is `worse_than` this."""
    for outcome in range(work.count):
        high, low = work.outcomes[outcome, 0], work.outcomes[outcome, 1]
        if high != (1 << seat):
            moved = ways_with(
                work.length, ways, work.highs, work.lows, work.best, high, low, worse_than
            )
            add_outcome(tally, high, low, -weight * moved)
            add_outcome(tally, 1 << seat, low, weight * moved)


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
