"""Every flop, beside one flop and beside plain sampling."""

import numpy as np
import pytest

import omaha_fast as of

PLAYERS, FLOP = ["AA", "15%"], "Qs7d2h"
ONE_FLOP = f"their exact `equity` on {FLOP}"
FLOP_CALLS = 40  # one call is too short to set beside a minute's work on a noisy machine


def one_flop():
    return [of.equity(PLAYERS, FLOP, method="exact", threads=1) for _ in range(FLOP_CALLS)][-1]


def sampled(trials):
    return of.equity(PLAYERS, method="sample", trials=trials, threads=1)


@pytest.fixture(autouse=True)
def compiled():
    of.equity(PLAYERS, FLOP, method="exact")
    of.equity_by_flop(PLAYERS, trials=1, method="sample")


def test_every_flop_exactly(race):
    def agree(study, single):
        flops = of.canonical(None, study.flops)[1]
        (row,) = np.flatnonzero((flops == of.canonical(None, FLOP)[1]).all(axis=1))
        return np.allclose(study.equity[row], single.equity)

    race(
        "study",
        "exact `equity_by_flop`, `AA` against `15%`",
        lambda: of.equity_by_flop(PLAYERS, method="exact", threads=1),
        one_flop,
        against=ONE_FLOP,
        agree=agree,
        scale=1 / FLOP_CALLS,
        rounds=1,
        warm=False,
    )


def test_exact_preflop_equity(race):
    def agree(exact, _):
        estimate = sampled(4_000_000)
        return abs(exact.equity[0] - estimate.equity[0]) < 5 * estimate.stderr[0]

    race(
        "study",
        "exact `equity` before the flop, `AA` against `15%`",
        lambda: of.equity(PLAYERS, method="exact", threads=1),
        one_flop,
        against=ONE_FLOP,
        agree=agree,
        scale=1 / FLOP_CALLS,
        rounds=1,
        warm=False,
    )


def test_every_flop_sampled(race):
    race(
        "study",
        "sampled `equity_by_flop`, 5,000 trials a flop",
        lambda: of.equity_by_flop(PLAYERS, method="sample", threads=1),
        lambda: sampled(1754 * 5000),
        against="sampled `equity`, as many trials in all",
        agree=lambda ours, one: np.allclose(ours.weights @ ours.equity, one.equity, atol=0.002),
        rounds=5,
    )
