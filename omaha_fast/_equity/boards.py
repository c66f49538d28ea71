"""Exact equity of known hands on several boards, over all their runouts together."""

import math
from functools import partial
from itertools import accumulate
from math import comb, prod

import numpy as np

from .._cards.deck import FULL_BOARD, MOST_PLAYERS
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._compile.arguments import Floats, Ints
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._lookup.tables import ScoreRows, ScoreRowsOut, TablesHolder
from .._pots.showdown import play_table
from .._runtime.threads import run_spans, units_per_task
from .matchup import Matchup
from .result import Totals, equities
from .tally import COLUMNS, DEALS, SHARE, Tally, add_outcome, new_tally, pot_size, settle

JOINT_NANOSECONDS = 4


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    if any(map(matchup.missing, matchup.seats)):
        return math.inf
    sizes = [comb(matchup.unseen.bit_count(), size) for size in _to_come(matchup)]
    return JOINT_NANOSECONDS * float(prod(sizes)) + 15 * len(matchup.seats) * sum(sizes)


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    """A share is the mean of each board's own. Only wins and ties need the joint runouts."""
    players, game = len(matchup.seats), matchup.game
    boards = sorted(matchup.boards, reverse=True, key=int.bit_count)  # the longest list goes last
    lists = [subsets_of(matchup.unseen, FULL_BOARD - board.bit_count()) for board in boards]
    runouts, starts = np.concatenate(lists), np.array([0, *accumulate(map(len, lists))])
    outcomes = np.empty((len(runouts), 2), dtype=np.uint16)
    hands, shares = np.array([seat.known for seat in matchup.seats]), np.zeros(players)

    def tallied(lists: Ints, span: slice) -> Floats:
        tally_joint(span.start, span.stop, lists, runouts, outcomes, tally := new_tally(players))
        return tally["totals"][:players]

    for number, board in enumerate(boards):
        part = slice(*starts[number : number + 2])
        list_outcomes(hands, board, runouts[part], game.hilo, game.holder, outcomes[part])
        shares += equities(tallied(starts[number : number + 2], slice(0, 1)))
    columns, step = np.zeros((players, COLUMNS)), units_per_task(JOINT_NANOSECONDS * len(lists[-1]))
    units, label = prod(map(len, lists[:-1])), "Counting" if progress else None
    run_spans(partial(tallied, starts), units, step, threads, columns.__iadd__, label)
    columns[:, SHARE] = shares / len(boards) * columns[:, DEALS] * pot_size(players)
    return Totals(columns, int(columns[0, DEALS]))


def _to_come(matchup: Matchup) -> list[int]:
    return [FULL_BOARD - board.bit_count() for board in matchup.boards]


@kernel
def list_outcomes(
    hands: Sets, board: int, runouts: Sets, hilo: bool, holder: TablesHolder, out: ScoreRowsOut
) -> None:
    highs = stack_array(MOST_PLAYERS, np.uint16)[: len(hands)]
    lows = stack_array(MOST_PLAYERS, np.uint8)[: len(hands)]
    for at in range(len(runouts)):
        out[at, 0], out[at, 1] = play_table(
            hands, board | runouts[at], hilo, holder[0], highs, lows
        )


@kernel
def tally_joint(
    first: int, last: int, starts: Ints, runouts: Sets, outcomes: ScoreRows, tally: Tally
) -> None:
    """Tally who wins on any board. A unit is a runout of each board but the last."""
    for unit in range(first, last):
        taken = clash = high = low = 0
        rest = unit
        for board in range(len(starts) - 2):
            rest, offset = divmod(rest, starts[board + 1] - starts[board])
            at = starts[board] + offset
            clash, taken = clash | (taken & runouts[at]), taken | runouts[at]
            high, low = high | outcomes[at, 0], low | outcomes[at, 1]
        for place in range(np.uint64(starts[-2]), np.uint64(0 if clash else starts[-1])):
            fits = (runouts[place] & taken) == 0
            add_outcome(tally, high | outcomes[place, 0], low | outcomes[place, 1], fits)
    settle(tally)
