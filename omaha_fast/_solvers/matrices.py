"""Buckets of hands against buckets of rivals: one `bucket_sweep` for each block of columns."""

from collections.abc import Iterator
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from .._compile.arguments import FloatRows, Floats, Ints
from .._runtime.threads import run_tasks, units_per_task
from .._sweeping.bucket_sweep import COLUMNS, NO_BUCKET, BySlot, bucket_sweep_kernel, new_rows
from .._sweeping.counters import counter_count
from .._sweeping.field import LONGER_TASKS, Ranking, affordable, sweep_cost
from .._sweeping.fixed_point import COUNTER_BITS, KEPT, Side
from .node import TerminalNode


class Buckets(NamedTuple):
    """Of each hand in one player's list."""

    labels: Ints
    weights: Floats

    @property
    def size(self) -> int:
        return int(self.labels.max(initial=NO_BUCKET)) + 1


class Task(NamedTuple):
    slots: BySlot
    exponents: Ints  # a column's unit is 2 to this power
    first_column: int
    runouts: list[int] | None  # None counts the pairs


def bucket_matrices(
    node: TerminalNode, hands: Buckets, rivals: Buckets, threads: int | None, progress: bool
) -> tuple[FloatRows, FloatRows]:
    """The pots and the pairs of `Terminal.matrix`."""
    cards, width, rows = node.game.hole_cards, COLUMNS[node.game.hole_cards], hands.size
    pots, pairs = np.zeros((2, rows, rivals.size))
    threads = affordable(threads, 8 * width * counter_count(cards))
    spare_counters: SimpleQueue[Ints] = SimpleQueue()  # a sweep leaves them as zeros, for the next
    for _ in range(threads):
        spare_counters.put(new_rows(cards))

    def play(task: Task) -> tuple[Task, FloatRows]:
        sweep, sums = bucket_sweep_kernel(cards), np.zeros((rows, width))
        counters = spare_counters.get()
        try:
            for ranking, times in _rankings(node, task.runouts):
                sweep(*ranking, task.slots, task.first_column, times, counters, sums)
        finally:
            spare_counters.put(counters)
        return task, sums

    def collect(result: tuple[Task, FloatRows]) -> None:
        task, sums = result
        columns = slice(task.first_column, task.first_column + width)
        exponents, total = task.exponents[columns], pairs if task.runouts is None else pots
        total[:, columns] += np.ldexp(sums[:, : len(exponents)], exponents)

    # Where both players are alike, each pair is also played the other way, and its shares make 1.
    mirrored = node.rivals is node.hands and all(map(np.array_equal, hands, rivals))
    spans = [*_spans_of_runouts(node), *([] if mirrored else [None])]
    for slots, exponents in _parts(node, hands, rivals):
        blocks = np.flatnonzero(np.bincount(slots.columns[slots.whole != 0] // width))
        tasks = [
            Task(slots, exponents, width * block, runouts)
            for block in blocks.tolist()
            for runouts in spans
        ]
        run_tasks(play, tasks, threads, collect, "Sweeping" if progress else None)
    if mirrored:
        pairs = (pots + pots.T) / node.runouts_of_a_pair
    return pots / node.runouts_of_a_pair, pairs


def _rankings(node: TerminalNode, runouts: list[int] | None) -> Iterator[tuple[Ranking, float]]:
    """Each with what a tie is worth. When all hands tie, that counts each pair once."""
    if runouts is None:
        yield node.field.all_tied, 1.0
    for runout in runouts or ():
        rankings = node.rankings(runout)
        for ranking in rankings:
            yield ranking, 1 / (2 * len(rankings))


def _spans_of_runouts(node: TerminalNode) -> list[list[int]]:
    cost = sweep_cost(node.game, 2 * len(node.hands.sets), len(node.rivals.sets))
    step = units_per_task(cost / LONGER_TASKS)
    return [node.runouts[start : start + step] for start in range(0, len(node.runouts), step)]


def _parts(node: TerminalNode, hands: Buckets, rivals: Buckets) -> Iterator[tuple[BySlot, Ints]]:
    """The rivals' weights as whole numbers, with a unit for each bucket.

    Weights that are too light for their bucket's unit wait for a later part, with a finer one.
    """
    rows, weights = _by_slot(node, node.hands, hands)
    columns, left = _by_slot(node, node.rivals, rivals)
    while len(waiting := np.flatnonzero(left)):
        labels, amounts = columns[waiting], left[waiting]
        heaviest = np.zeros(rivals.size)
        np.maximum.at(heaviest, labels, abs(amounts))
        counts = np.bincount(labels, minlength=rivals.size)
        exponents = np.frexp(heaviest)[1] + np.frexp(counts)[1] - COUNTER_BITS
        exact = np.ldexp(amounts, -exponents[labels])
        heavy = abs(exact) >= KEPT
        whole = np.zeros(len(left), np.int64)
        whole[waiting[heavy]], left[waiting[heavy]] = np.rint(exact[heavy]), 0
        yield BySlot(rows, weights, columns, whole), exponents


def _by_slot(node: TerminalNode, side: Side, buckets: Buckets) -> tuple[Ints, Floats]:
    """Labels and weights. A hand has both or neither."""
    labels, weights = np.full(node.field.size, NO_BUCKET), np.zeros(node.field.size)
    plays = ((buckets.labels != NO_BUCKET) & (buckets.weights != 0))[side.places]
    slots, places = side.slots[plays], side.places[plays]
    labels[slots], weights[slots] = buckets.labels[places], buckets.weights[places]
    return labels, weights
