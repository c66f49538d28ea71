"""The index of situations, and payouts inside a user's compiled loop."""

from functools import partial

import numba
import numpy as np
import pytest
from yardsticks import MILLION, beside_the_headline, fresh

import omaha_fast as of
from omaha_fast import jit

TABLES, SEATS = 200_000, 6


def is_index_of(indexes, hole, board):
    """Whether the last indexes deal the same situations, by `canonical`."""
    dealt = of.Indexer((3,)).deal(indexes[-5000:])
    return all(map(np.array_equal, of.canonical(*dealt), of.canonical(hole[-5000:], board[-5000:])))


def test_index(race):
    beside_the_headline(
        race,
        "bots",
        "`Indexer((3,)).index`",
        partial(of.Indexer((3,)).index, threads=1),
        partial(fresh, deals=MILLION, board_cards=3),
        is_index_of,
        deals=MILLION,
    )


def test_index_against_the_release(race, release):
    indexer = of.Indexer((3,))
    race(
        "bots",
        "`Indexer((3,)).index`",
        lambda flops, _: (indexer.index(*flops, threads=1), *flops),
        lambda _, rivers: release.evaluate(*rivers, threads=1),
        against="the release's `evaluate`",
        agree=lambda ours, _: is_index_of(*ours),
        prepare=lambda number: (fresh(number, MILLION, board_cards=3), fresh(number, MILLION)),
        deals=MILLION,
    )


MAKE = """
import time, numpy
started = time.perf_counter()
import numba
importing = time.perf_counter() - started
import omaha_fast as of
of.Indexer((3,)).index(*of.deal(100_000, board_cards=3))
before, started = status("VmRSS"), time.perf_counter()
indexer = of.Indexer({rounds}, 6)
print(time.perf_counter() - started, importing, status("VmHWM") - before)
"""


@pytest.mark.parametrize("rounds", [(3, 1, 1), (5,)], ids=str)
def test_making_an_indexer(benchmark, record, fresh_python, rounds):
    runs = []
    benchmark.pedantic(
        lambda: runs.append(fresh_python(MAKE.format(rounds=rounds)).split()),
        rounds=3,
        warmup_rounds=1,
    )
    making, importing, megabytes = np.median(np.array(runs[1:], dtype=float), axis=0)
    name = f"making `Indexer({rounds}, 6)`, which takes {megabytes:.0f} MB"
    record("bots", name=name, against="`import numba`", ours=making, rival=importing, deals=None)


@numba.njit
def pay_each(hands, boards, bets, folded, tables):
    paid = np.empty_like(bets)
    for table in range(len(hands)):
        jit.payouts(
            hands[table], boards[table], bets[table], folded, 0, -1, False, tables, paid[table]
        )
    return paid


def test_jit_payouts(race):
    def prepare(number):
        bets = np.random.default_rng(number).integers(1, 1000, (TABLES, SEATS))
        return *fresh(number, TABLES, players=SEATS), bets

    race(
        "bots",
        "`jit.payouts` in a user's loop, 200,000 tables of six different bets",
        partial(pay_each, folded=np.zeros(SEATS, dtype=bool), tables=jit.load_tables()),
        partial(of.payouts, threads=1),
        against="`payouts`",
        agree=np.array_equal,
        prepare=prepare,
    )
