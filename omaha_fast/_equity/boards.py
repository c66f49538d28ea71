"""Exact equity of known hands on several boards, over all their runouts together.

Each board's runouts are listed with their winners. A unit of work is a runout of each board but
the last. The last board's runouts that fit it are only counted, a run of equal winners at a time.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from math import comb, prod
from typing import NamedTuple

import numpy as np

from .._cards.deck import FULL_BOARD, MOST_PLAYERS
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._compile.arguments import Floats, IntRows, IntRowsOut, Ints
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._lookup.game import Game
from .._lookup.one_deal import PLAIN_DEAL
from .._lookup.tables import TablesHolder
from .._pots.showdown import play_table
from .._pots.splitting import share
from .._runtime.threads import run_spans, units_per_task
from .matchup import Matchup
from .result import Totals
from .tally import COLUMNS, DEALS, Tally, credit, new_tally

JOINT_NANOSECONDS = 4


class Runouts(NamedTuple):
    """The runouts of all the boards, end to end."""

    cards: Sets
    winners: IntRows  # [runout, high or low]
    board_starts: Ints
    run_starts: Ints  # of the last board's runs of equal winners


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    hands = [seat.known for seat in matchup.seats]
    return play_runouts(hands, matchup.boards, matchup.unseen, matchup.game, threads, progress)


def play_runouts(
    hands: Sequence[int],
    boards: Sequence[int],
    deck: int,
    game: Game,
    threads: int | None = 1,
    progress: bool = False,
) -> Totals:
    players, runouts = len(hands), _list_runouts(hands, boards, deck, game)
    *others, last = np.diff(runouts.board_starts).tolist()

    def task(span: slice) -> Floats:
        tally = new_tally(players)
        tally_joint(span.start, span.stop, runouts, tally)
        return tally["totals"][:players]

    columns, step = np.zeros((players, COLUMNS)), units_per_task(JOINT_NANOSECONDS * last)
    label = "Counting" if progress else None
    run_spans(task, prod(others), step, threads, columns.__iadd__, label)
    return Totals(columns, int(columns[0, DEALS]))


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    if not matchup.all_known:
        return math.inf
    unseen = matchup.unseen.bit_count()
    sizes = [comb(unseen, FULL_BOARD - board.bit_count()) for board in matchup.boards]
    return JOINT_NANOSECONDS * float(prod(sizes)) + 15 * len(matchup.seats) * sum(sizes)


def _list_runouts(hands: Sequence[int], boards: Sequence[int], deck: int, game: Game) -> Runouts:
    boards = sorted(boards, reverse=True, key=int.bit_count)  # the longest list goes last
    lists = [subsets_of(deck, FULL_BOARD - board.bit_count()) for board in boards]
    cards, starts = np.concatenate(lists), np.array([0, *accumulate(map(len, lists))])
    winners = np.empty((len(cards), 2), dtype=np.int64)
    full_boards = cards | np.repeat(boards, np.diff(starts))
    list_winners(np.array(hands), full_boards, game.hilo, game.holder, winners)

    last = slice(starts[-2], None)
    outcomes = (winners[last, 0] << MOST_PLAYERS) | winners[last, 1]
    order = np.argsort(outcomes)
    cards[last], winners[last] = cards[last][order], winners[last][order]
    run_starts = last.start + np.flatnonzero(np.diff(outcomes[order], prepend=-1, append=-1))
    return Runouts(cards, winners, starts, run_starts)


@kernel(plain=lambda hands, boards, *_: PLAIN_DEAL * len(hands) * len(boards))
def list_winners(
    hands: Sets, boards: Sets, hilo: bool, holder: TablesHolder, out: IntRowsOut
) -> None:
    highs = stack_array(MOST_PLAYERS, np.uint16)[: len(hands)]
    lows = stack_array(MOST_PLAYERS, np.uint8)[: len(hands)]
    for at in range(len(boards)):
        out[at, 0], out[at, 1] = play_table(hands, int(boards[at]), hilo, holder[0], highs, lows)


def _plain_tally(first: int, last: int, runouts: Runouts, tally: Tally) -> float:
    return (last - first) * (len(runouts.cards) + 20 * len(runouts.run_starts) * int(tally.players))


@kernel(plain=_plain_tally)
def tally_joint(first: int, last: int, runouts: Runouts, tally: Tally) -> None:
    """Tally units `first` to `last`."""
    cards, winners, starts, run_starts = runouts
    boards, parts = len(starts) - 1, stack_array(MOST_PLAYERS, np.float64)
    for unit in range(first, last):
        taken = clash = highs = lows = 0
        rest = unit
        parts[:] = 0
        for board in range(boards - 1):
            rest, offset = divmod(rest, starts[board + 1] - starts[board])
            at = starts[board] + offset
            clash, taken = clash | (taken & cards[at]), taken | cards[at]
            highs, lows = highs | winners[at, 0], lows | winners[at, 1]
            for seat in range(tally.players):
                parts[seat] += share(seat, winners[at, 0], winners[at, 1], tally.pot)
        if clash:
            continue
        for run in range(len(run_starts) - 1):
            fitting = 0
            for place in range(np.uint64(run_starts[run]), np.uint64(run_starts[run + 1])):
                fitting += (cards[place] & taken) == 0
            high, low = winners[run_starts[run], 0], winners[run_starts[run], 1]
            for seat in range(tally.players):
                part = (parts[seat] + share(seat, high, low, tally.pot)) / boards
                credit(tally, seat, part, highs | high, lows | low, fitting)
