"""The index of situations, strength against a range, and `jit` inside a user's compiled loop."""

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


@numba.njit
def value_each(hands, boards, bets, folded, tables):
    values = np.empty(bets.shape)
    for table in range(len(hands)):
        jit.expected_payouts(
            hands[table], boards[table], bets[table], folded, 0, False, tables, values[table]
        )
    return values


@pytest.mark.parametrize("seats", [2, SEATS])
@pytest.mark.parametrize(
    ("street", "board_cards", "tables"),
    [("before the flop", 0, 200), ("on the flop", 3, 5000), ("on the turn", 4, 20_000)],
    ids=["preflop", "flop", "turn"],
)
def test_jit_expected_payouts(race, seats, street, board_cards, tables):
    def prepare(number):
        bets = np.random.default_rng(number).integers(1, 1000, (tables, seats))
        return *fresh(number, tables, players=seats, board_cards=board_cards), bets

    race(
        "bots",
        f"`jit.expected_payouts` in a user's loop, {tables:,} tables of {seats} {street}",
        partial(value_each, folded=np.zeros(seats, dtype=bool), tables=jit.load_tables()),
        partial(of.expected_payouts, threads=1),
        against="`expected_payouts`",
        agree=np.allclose,
        prepare=prepare,
    )


@numba.njit
def outs_of_each(holes, boards, tables):
    outs = np.empty((3, len(holes)), np.uint8)
    for row in range(len(holes)):
        outs[0, row], outs[1, row], outs[2, row] = jit.draws(holes[row], boards[row], tables)
    return outs


@pytest.mark.parametrize(("streets", "board_cards"), [("flops", 3), ("turns", 4)])
def test_jit_draws(race, streets, board_cards):
    def agree(ours, theirs):
        return np.array_equal(ours, [theirs.straight_outs, theirs.flush_outs, theirs.nut_outs])

    race(
        "bots",
        f"`jit.draws` in a user's loop, 100,000 {streets}",
        partial(outs_of_each, tables=jit.load_tables()),
        partial(of.draws, threads=1),
        against="`draws`",
        agree=agree,
        prepare=partial(fresh, deals=100_000, board_cards=board_cards),
    )


@numba.njit
def strength_of_each(holes, boards, tables):
    strengths = np.empty(len(holes))
    for row in range(len(holes)):
        strengths[row] = jit.strength(holes[row], boards[row], 1, 1000, row, False, tables)
    return strengths


def are_close_estimates(ours, theirs):
    return abs(ours - theirs).max() < 0.12 and abs((ours - theirs).mean()) < 0.003


sampled_strength = partial(of.hand_strength, trials=1000, seed=1, threads=1)
fresh_flops = partial(fresh, deals=2000, board_cards=3)


def test_jit_strength(race):
    race(
        "bots",
        "`jit.strength` in a user's loop, 2,000 flops of 1,000 trials",
        partial(strength_of_each, tables=jit.load_tables()),
        sampled_strength,
        against="`hand_strength`",
        agree=are_close_estimates,
        prepare=fresh_flops,
    )


@pytest.mark.parametrize("trials", [1, 10, 100])
def test_few_trials_against_the_release(race, release, trials):
    flops = 100_000 // trials
    options = {"trials": trials, "seed": 99, "threads": 1}  # no round deals with this seed
    race(
        "bots",
        f"`hand_strength(trials={trials})`, {flops:,} flops",
        partial(of.hand_strength, **options),
        partial(release.hand_strength, **options),
        against="the release",
        agree=lambda ours, old: abs((ours - old).mean()) < 0.01,  # over four standard errors
        prepare=partial(fresh, deals=flops, board_cards=3),
    )


def test_strength_against_a_range(race):
    def is_equity(found, holes, boards):
        deals = zip(holes[:3], boards[:3], strict=True)
        exact = [of.equity([hole, "15%"], board).equity[0] for hole, board in deals]
        return np.allclose(found[:3], exact, atol=0.07)

    race(
        "bots",
        '`hand_strength(versus="15%")`, 2,000 flops of 1,000 trials',
        lambda holes, boards: (sampled_strength(holes, boards, versus="15%"), holes, boards),
        sampled_strength,
        against="the same against a random rival",
        agree=lambda ours, _: is_equity(*ours),
        prepare=fresh_flops,
    )
