"""Each hand's chips against vectors of weights. compiled.py has the same steps for numba."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import Floats, FloatsOut, Ints
from .._runtime.threads import run_spans, run_tasks, units_per_task
from .._sweeping.bundles import zeros_by_slot
from .._sweeping.counters import new_counters
from .._sweeping.field import LONGER_TASKS, affordable, sweep_cost
from .._sweeping.fixed_point import add_to_places, in_whole_numbers
from .._sweeping.sweep import NOBODY, Sums, sweep_kernel
from .folds import add_folds
from .node import TerminalNode


def fill_values(
    node: TerminalNode,
    reach: NDArray[Any],
    pot: float,
    stake: float,
    out: FloatsOut,
    threads: int | None,
    progress: bool,
) -> None:
    """Write `pot * showdown - stake * fold`. A weight that is not finite is FloatingPointError."""
    threads = affordable(threads, 40 * node.field.size)
    # Threads share out the runouts if those are many, and otherwise the vectors.
    many_runouts = pot != 0 and len(node.runouts) > _runouts_per_task(node)
    hands, blockers = node.hands, node.game.hole_cards

    def task(vector: tuple[int, ...]) -> None:
        weights, values = np.ascontiguousarray(reach[vector], np.float64), out[vector]
        values.fill(0)
        if not pot:
            add_folds(node, weights, -stake, values)
            return
        for whole, unit in in_whole_numbers(weights, node.rivals, node.field, blockers):
            if node.is_river:
                sums = _showdowns(node, whole, node.runouts, pot, stake)
            else:
                sums = _mean_showdown(node, whole, pot, threads, progress and many_runouts)
            add_to_places(sums, hands.places, hands.slots, unit, values)
        if stake and not node.is_river:
            add_folds(node, weights, -stake, values)

    run_tasks(task, list(np.ndindex(reach.shape[:-1])), 1 if many_runouts else threads)


def _mean_showdown(
    node: TerminalNode, whole: Ints, pot: float, threads: int, progress: bool
) -> Floats:
    def task(span: slice) -> Floats:
        return _showdowns(node, whole, node.runouts[span], pot, stake=0)

    sums, label = np.zeros(node.hand_slot_count), "Sweeping" if progress else None
    run_spans(task, len(node.runouts), _runouts_per_task(node), threads, sums.__iadd__, label)
    sums /= node.runouts_of_a_pair
    return sums


def _showdowns(
    node: TerminalNode, whole: Ints, runouts: list[int], pot: float, stake: float
) -> Floats:
    """The values by slot, added up over these runouts.

    A rival that is beaten is added twice, as beaten and as beaten or tied, and one that ties is
    added once. So each time counts for half of what the ranking decides. Only a river may have a
    stake: its sweep ends with every rival counted, so the hands can read their folds there.
    """
    cards, sums = node.game.hole_cards, zeros_by_slot(node.hand_slot_count, np.float64)
    sweep, counters, into = sweep_kernel(cards), new_counters(cards), Sums(sums, sums, sums)
    paying, paid = node.hand_bundles if stake else NOBODY, np.array([-stake], float)
    for runout in runouts:
        rankings = node.rankings(runout)
        times = np.array([pot / (2 * len(rankings))])
        for ranking in rankings:
            sweep(*ranking, paying, whole, counters, into, times, paid)
            paying = NOBODY
    return sums


def _runouts_per_task(node: TerminalNode) -> int:
    cost = sweep_cost(node.game, len(node.hands.sets), len(node.rivals.sets))
    return units_per_task(cost / LONGER_TASKS)
