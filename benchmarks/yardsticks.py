"""What several benchmarks measure against."""

from functools import partial

import numpy as np

import omaha_fast as of
from omaha_fast._cli.bench.peers import baseline_loop

DEALS, MILLION = 4_000_000, 1_000_000
REPEATED = 1000  # deals, whose entries in the baseline's table stay in the cache
baseline, evaluate = baseline_loop(), partial(of.evaluate, threads=1)


def fresh(number, deals=DEALS, **options):
    return of.deal(deals, seed=number, **options)


def at_any_street(number, deals=DEALS, **options):
    """Flops, turns and rivers in no order. A quarter of the seats are empty, but no table is."""
    hands, board = fresh(number, deals, **options)
    random = np.random.default_rng(number)
    board[np.arange(5) >= random.integers(3, 6, (deals, 1))] = of.NO_CARD
    empty = random.random(hands.shape[:-1]) < 0.25
    if "players" in options:
        empty[empty.all(axis=1)] = False
    hands[empty] = of.NO_CARD
    return hands, board


def best_case(hole, board, scores=MILLION):
    """The baseline on the first of these deals, over and over, until it has this many scores."""
    hole, board = hole[:REPEATED], board[:REPEATED]
    return [baseline(hole, board) for _ in range(scores // REPEATED)][-1]


def by_subsets(scores, *deals):
    """Whether the last scores are those of the five-card table."""
    last = (side[-5000:] if np.ndim(side) != 1 else side for side in deals)
    return np.array_equal(scores[-5000:], of.evaluate(*last, method="subsets"))


def beside_the_headline(race, table, name, call, make, check, deals=DEALS, **options):
    """Race `call(*make(round))` with `evaluate` on as many random deals.

    The two do different work, so `check(result, *arguments)` compares ours with another route.
    """
    race(
        table,
        name,
        lambda ours, _: (call(*ours), *ours),
        lambda _, usual: evaluate(*usual),
        prepare=lambda number: (make(number), fresh(number, min(deals, DEALS))),
        scale=max(1, deals / DEALS),
        against="`evaluate`",
        agree=lambda ours, _: check(*ours),
        deals=deals,
        **options,
    )
