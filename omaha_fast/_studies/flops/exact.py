"""Exact equity on each of many flops, by the route with the least work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import prod

import numpy as np

from ..._cards.deck import FEWEST_BOARD, FULL_BOARD
from ..._cards.indexes import subsets_of
from ..._cards.sets import Sets, as_ids
from ..._compile.arguments import FloatRows
from ..._equity.counting.known import count_known
from ..._equity.engines import Engine, choose_engine
from ..._equity.matchup import Matchup
from ..._equity.result import equities
from ..._equity.sweeping import board_classes
from ..._equity.sweeping.swept import Duel, narrower
from ..._equity.symmetry import Renaming, classes_of
from ..._equity.tally import DEALS, pot_size
from ..._ranges.listing import hands_within
from ..._runtime.errors import RangeError
from ..._runtime.threads import TASK_NANOSECONDS, run_spans, run_tasks
from .result import FlopFigures

Route = Callable[[int, bool], FlopFigures]  # takes `threads` and `progress`
KNOWN_FLOPS_PER_TASK = 512
SETTING_UP = 500e3  # nanoseconds of Python for one flop


def cheapest_route(matchup: Matchup, flops: Sets, renamings: set[Renaming]) -> tuple[float, Route]:
    """Rough nanoseconds on one thread, and the route. No two of `flops` are in one class."""
    if matchup.all_known:
        return 0, partial(_count_known_hands, matchup, flops)
    each = _cost_of_a_flop(matchup, flops)
    all_boards = board_classes.cost_for_seat(matchup, narrower(matchup), renamings)
    if each * len(flops) < all_boards:
        return each * len(flops), partial(_flop_by_flop, matchup, flops, each)
    return all_boards, partial(_sweep_all_boards, matchup, flops, renamings)


def _count_known_hands(matchup: Matchup, flops: Sets, threads: int, progress: bool) -> FlopFigures:
    equity = np.empty((len(flops), len(matchup.seats)))
    hands = np.tile([seat.known for seat in matchup.seats], (len(flops), 1))

    def task(span: slice) -> None:
        decks = matchup.unseen & ~flops[span]
        equity[span] = count_known(hands[span], flops[span], decks, matchup.game)

    label = "Counting" if progress else None
    run_spans(task, len(flops), KNOWN_FLOPS_PER_TASK, threads, label=label)
    return FlopFigures(np.ones(len(flops)), equity)


def _cost_of_a_flop(matchup: Matchup, flops: Sets) -> float:
    """The mean over a few of the flops."""
    some = [replace(matchup, boards=(flop,)) for flop in flops[:: 1 + len(flops) // 8].tolist()]
    costs = [_engine_for(on_flop).cost(on_flop) for on_flop in some if all(on_flop.sizes)]
    return SETTING_UP + sum(costs) / max(1, len(costs))


def _engine_for(on_flop: Matchup) -> Engine:
    engine = choose_engine(on_flop, "exact")
    assert engine is not None
    return engine


def _flop_by_flop(
    matchup: Matchup, flops: Sets, cost_of_each: float, threads: int, progress: bool
) -> FlopFigures:
    chances, equity = np.zeros(len(flops)), np.zeros((len(flops), 2))
    # A long flop shares out its own work, so that Ctrl-C need not wait for it.
    outer, inner = (threads, 1) if cost_of_each < TASK_NANOSECONDS else (1, threads)

    def task(row: int) -> None:
        on_flop = replace(matchup, boards=(int(flops[row]),))
        if not all(on_flop.sizes):
            return
        try:
            columns = _engine_for(on_flop).solve(on_flop, inner, False).columns
        except RangeError:  # the flop leaves the players no two hands that fit together
            return
        # An engine scales each range so that its heaviest hand on this flop has weight 1.
        ranges = [seat.range for seat in matchup.seats if seat.range is not None]
        scale = prod(hands_within(held, on_flop.unseen)[1].max() for held in ranges)
        chances[row], equity[row] = scale * columns[0, DEALS], equities(columns, 2)

    run_tasks(task, range(len(flops)), outer, label="Counting" if progress else None)
    return FlopFigures(chances, equity)


def _sweep_all_boards(
    matchup: Matchup, flops: Sets, renamings: set[Renaming], threads: int, progress: bool
) -> FlopFigures:
    """A five-card board follows ten flops: sweep it once, and add its totals to each of them."""
    duel = Duel(matchup, narrower(matchup))
    boards, copies = board_classes.distinct_runouts(matchup, renamings)
    by_board = duel.play(boards, threads, progress, copies).by_runout

    every_flop = subsets_of(matchup.unseen, FEWEST_BOARD)
    classes = classes_of(every_flop, renamings)
    by_class = np.array([classes.add_up(row) for row in _by_flop(by_board, boards, every_flop)])
    won, met = (by_class / classes.sizes)[:, np.searchsorted(classes.examples, flops)]
    share = np.divide(won, met * pot_size(2), out=np.zeros(len(flops)), where=met > 0)
    return FlopFigures(met, np.roll(np.column_stack([share, 1 - share]), duel.seat, axis=1))


def _by_flop(by_board: FloatRows, boards: Sets, flops: Sets) -> FloatRows:
    """Each row of totals, added up over the boards that each flop is in."""
    cards = as_ids(boards, FULL_BOARD)
    totals = np.zeros((len(by_board), len(flops)))
    for places in combinations(range(FULL_BOARD), FEWEST_BOARD):
        inside = sum(1 << cards[:, place].astype(np.int64) for place in places)
        rows = np.searchsorted(flops, inside)
        totals += [np.bincount(rows, values, len(flops)) for values in by_board]
    return totals
