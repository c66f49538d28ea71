import os
from contextlib import contextmanager
from functools import partial
from math import isclose

import baselines
import numpy as np
import poker_equity
import pytest
from yardsticks import best_case, fresh

import omaha_fast as of

TRIALS = 1_000_000
equity = partial(of.equity, threads=1)


def equal(ours, theirs):
    return isclose(ours.equity[0], theirs, abs_tol=1e-9)


def within_error(ours, theirs):
    return abs(ours.equity[0] - theirs) < 5 * 2**0.5 * ours.stderr[0]


@contextmanager
def one_core():
    """poker-equity's exact call takes no thread count."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def peers_equity(variant, hands, board=""):
    with one_core():
        return poker_equity.exact_from_text(variant, hands, board)["players"][0]["equity"]


@pytest.mark.parametrize(
    ("name", "calls"), [("call after call", 200), ("one call after other work", 1)]
)
def test_preflop(race, name, calls):
    def prepare(number):
        hands = fresh(number, calls, players=2)[0]
        return of.format_cards(hands).tolist(), hands[-1]

    race(
        "equity",
        f"`equity`, heads-up preflop, {name}",
        lambda texts, _: [*map(equity, texts)][-1],
        lambda _, ids: baselines.preflop(ids),
        against="the baseline",
        agree=equal,
        prepare=prepare,
        calls=calls,
        scale=calls,
        rounds=25,
    )


def test_preflop_in_batches(race):
    race(
        "equity",
        "`batch_equity`, heads-up preflop",
        partial(of.batch_equity, threads=1),
        lambda hands, _: list(map(baselines.preflop, hands[:4])),
        against="the baseline",
        agree=lambda ours, theirs: np.allclose(ours[:4, 0], theirs),
        deals=4000,
        scale=1000,
        prepare=partial(fresh, deals=4000, players=2, board_cards=0),
    )


@pytest.mark.parametrize("call", ["equity", "batch_equity"])
@pytest.mark.parametrize(
    ("name", "players", "hole_cards"),
    [("three players", 3, 4), ("hi-lo", 2, 4), ("five cards", 2, 5), ("six cards", 2, 6)],
)
def test_preflop_variants(race, release, name, players, hole_cards, call):
    def with_library(library):
        count = partial(getattr(library, call), hilo=name == "hi-lo", threads=1)
        if call == "batch_equity":
            return lambda tables: count(tables, "")
        return lambda tables: [count(hands).equity for hands in tables]

    def prepare(number):
        hands = fresh(number, 200, players=players, hole_cards=hole_cards)[0]
        return [of.format_cards(hands).tolist() if call == "equity" else hands]

    race(
        "equity",
        f"`{call}`, preflop, {name}",
        with_library(of),
        with_library(release),
        against="the release",
        agree=np.allclose,
        prepare=prepare,
        deals=200,
    )


def fresh_flop(number):
    return [side[0] for side in of.deal(1, board_cards=3, seed=number)]


def test_against_any_on_a_flop(race, release):
    race(
        "equity",
        "exact, a hand against `*` on a flop",
        lambda hand, flop: equity([hand, "*"], flop, method="exact"),
        lambda hand, flop: release.equity([hand, "*"], flop, method="exact", threads=1).equity[0],
        against="the release",
        agree=equal,
        prepare=fresh_flop,
        rounds=25,
    )


def test_sampling_against_any(race):
    def ours(hole, _):
        return equity([hole[0], "*"], method="sample", trials=TRIALS, seed=1), hole[0]

    race(
        "equity",
        "a million trials, a hand against `*` preflop",
        ours,
        best_case,
        against="the baseline's best case, two scores a trial",
        scale=2.5,
        rounds=15,
        agree=lambda found, _: within_error(found[0], of.starting_hand(found[1]).equity),
        prepare=partial(fresh, deals=1000),
    )


def test_hand_against_range(race):
    race(
        "equity",
        "exact, AsAhKsKh against `QQ` on Qs7d2h",
        partial(equity, ["AsAhKsKh", "QQ"], "Qs7d2h", method="exact"),
        partial(peers_equity, "omaha", ["AsAhKsKh", "QQ**"], "Qs7d2h"),
        against="poker-equity",
        agree=equal,
        rounds=5,
    )


def test_range_against_range(race):
    flop, random = of.parse_cards("Qs7d2h"), np.random.default_rng(0)
    ours = partial(equity, ["AA", "15%"], flop, method="exact")
    drawn = np.stack(
        [random.choice(of.Range(text).hands, 20_000) for text in ("AA", "15%")], axis=1
    )
    cards = np.sort(np.hstack([drawn.reshape(-1, 8), np.tile(flop, (len(drawn), 1))]), axis=1)
    pairs = drawn[np.diff(cards, axis=1).all(axis=1)][:4000]

    def agree(ours, theirs):
        close = abs(theirs.mean() - ours.equity[0]) < 5 * theirs.std() / len(pairs) ** 0.5
        return close and np.allclose(theirs, of.batch_equity(pairs, flop)[:, 0])

    race(
        "equity",
        "exact, `AA` against `15%` on Qs7d2h",
        ours,
        partial(baselines.on_flop, pairs, flop),
        against="the baseline, scaled up from 4,000 pairs",
        scale=ours().deals / (820 * len(pairs)),
        agree=agree,
        rounds=5,
    )


def test_range_against_range_as_released(race, release):
    question = ["AA", "15%"], "Qs7d2h"
    race(
        "equity",
        "exact, `AA` against `15%` on Qs7d2h",
        partial(equity, *question, method="exact"),
        lambda: release.equity(*question, method="exact", threads=1).equity[0],
        against="the release",
        agree=equal,
        rounds=5,
    )


def test_sampling_three_ranges(race):
    def peer(seed):
        found = poker_equity.chunk_from_text(
            "omaha", ["AA**", "KK**", "QQ**"], samples=TRIALS, seed=seed, threads=1
        )
        return found["players"][0]["equity"]

    race(
        "equity",
        "a million trials, `AA`, `KK` and `QQ` preflop",
        lambda seed: equity(["AA", "KK", "QQ"], method="sample", trials=TRIALS, seed=seed),
        peer,
        against="poker-equity",
        agree=within_error,
        prepare=lambda number: (number,),
        rounds=3,
    )


@pytest.mark.parametrize(
    ("players", "board"),
    [
        (["AsAhKsKh", "*"], ""),
        (["AA", "15%"], ""),
        (["AA", "KK", "QQ"], ""),
        (["AA", "15%"], "Qs7d2h"),
    ],
    ids=["any", "two", "three", "flop"],
)
def test_sampling_as_released(race, release, players, board):
    question = {"players": players, "board": board, "method": "sample", "trials": TRIALS}
    race(
        "equity",
        f"a million trials, `{' '.join(players)}` {f'on {board}' if board else 'preflop'}",
        lambda seed: equity(**question, seed=seed),
        lambda seed: release.equity(**question, seed=seed, threads=1).equity[0],
        against="the release",
        agree=within_error,
        prepare=lambda number: (number,),
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a hand and a board", {}),
        ("six seats", {"players": 6}),
        ("four dead cards", {"dead": "AsAhKsKh"}),
    ],
    ids=["one", "six", "dead"],
)
def test_deal_as_released(race, release, name, options):
    race(
        "calls",
        f"`deal`, {name}",
        lambda seed: of.deal(TRIALS, seed=seed, threads=1, **options),
        lambda seed: release.deal(TRIALS, seed=seed, threads=1, **options),
        against="the release",
        agree=lambda ours, theirs: all(map(np.array_equal, ours, theirs)),
        prepare=lambda number: (number,),
        deals=TRIALS,
        rounds=15,
    )


def test_each_hand_as_released(race, release):
    """We play more runouts than the release, so that neither player's errors are any larger."""

    def agree(ours, theirs):
        for our_curve, their_curve in zip(ours, theirs, strict=True):
            both = our_curve.to_frame().merge(their_curve.to_frame(), on="hand")
            misses = (both.equity_x - both.equity_y) / np.hypot(both.stderr_x, both.stderr_y)
            assert len(both) == len(their_curve.hands) and (misses**2).mean() < 2
            assert both.stderr_x.mean() <= both.stderr_y.mean()
        return True

    for library in (of, release):  # to compile, since a round of the real question is long
        library.equity_by_hand(["AAKK", "5%"], runouts=2)
    race(
        "equity",
        "`equity_by_hand`, `*` against `15%` preflop, for the same standard error",
        lambda: of.equity_by_hand(["*", "15%"], runouts=2400, seed=1, threads=1),
        lambda: release.equity_by_hand(["*", "15%"], runouts=2000, seed=2, threads=1),
        against="the release",
        agree=agree,
        rounds=1,
        warm=False,
    )


@pytest.mark.parametrize("rivals", [["AA"], ["AA", "KK"]], ids=["one", "two"])
def test_sampled_breakdown(race, rivals):
    options = {"hole_cards": 5, "method": "sample", "trials": TRIALS, "threads": 1}
    race(
        "equity",
        f"sampled `breakdown`, five-card `15%` against `{'` and `'.join(rivals)}` on Ts9s4d",
        lambda seed: of.breakdown("15%", "Ts9s4d", versus=rivals, seed=seed, **options),
        lambda seed: of.equity(["15%", *rivals], "Ts9s4d", seed=seed, **options),
        against="our sampled `equity`",
        agree=lambda hits, whole: within_error(whole, hits.overall),
        prepare=lambda number: (number,),
        rounds=5,
    )


@pytest.mark.parametrize(
    ("text", "hole_cards"),
    [("AA$ds, KK$ss@50, 9876-$ds, 15%!RRR", 4), ("AA$ds, KK:xxyz@50, 9876-$ds", 6)],
)
def test_building_a_range(benchmark, record, text, hole_cards):
    assert benchmark.pedantic(
        of.Range, [text], {"hole_cards": hole_cards}, rounds=5, warmup_rounds=1
    )
    record(
        "limits",
        name=f"building `{text}`, {hole_cards} cards",
        seconds=benchmark.stats["median"],
    )
