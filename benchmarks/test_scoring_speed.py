"""Large batches of ids."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
import pytest
from yardsticks import (
    DEALS,
    MILLION,
    REPEATED,
    baseline,
    beside_the_headline,
    best_case,
    by_subsets,
    evaluate,
    fresh,
)

import omaha_fast as of
from omaha_fast import jit
from omaha_fast._lookup.tables import held_tables
from omaha_fast._scoring import staged

SAME = {"agree": np.array_equal, "prepare": fresh, "deals": DEALS}


def test_evaluate(race):
    race(
        "scoring", "`evaluate`, four hole cards", evaluate, baseline, against="the baseline",
        speedup=30, rounds=15, **SAME,
    )  # fmt: skip


def test_against_the_best_case(race):
    race(
        "scoring", "`evaluate`", evaluate, best_case, against="the baseline's best case",
        agree=lambda ours, theirs: np.array_equal(ours[:REPEATED], theirs), prepare=fresh,
        deals=DEALS, scale=DEALS / MILLION, speedup=8.5, rounds=41,
    )  # fmt: skip


def test_against_the_release(race, release):
    race(
        "scoring", "`evaluate`", evaluate, partial(release.evaluate, threads=1),
        against="the release", speedup=1.25, rounds=41, **SAME,
    )  # fmt: skip


def test_two_threads(race):
    # A virtual machine's second core can be slow for seconds at a time.
    race(
        "scoring", "two threads", partial(of.evaluate, threads=2), evaluate, against="one thread",
        speedup=1.8, rounds=201, **SAME,
    )  # fmt: skip


def test_two_threads_against_the_bare_kernel(race):
    """What is ours in the last figure: the control has its threads and its output ready."""
    kernel, holder = staged.high_kernel(staged.Shape(4, 5)), held_tables("standard")
    out, halves = np.zeros(DEALS, np.uint16), (slice(DEALS // 2), slice(DEALS // 2, None))

    def bare(hole, board):
        list(
            pool.map(
                lambda at: kernel(hole[at], board[at], holder, staged.NOT_FOLDED, out[at]), halves
            )
        )
        return out

    with ThreadPoolExecutor(2) as pool:
        race(
            "scoring", "two threads", partial(of.evaluate, threads=2), bare, rounds=201,
            against="the bare kernel, on two waiting threads", **SAME,
        )  # fmt: skip


@pytest.mark.parametrize(("hole_cards", "limit"), [(5, 1.7), (6, 2.7)])
def test_more_hole_cards(race, hole_cards, limit):
    name, make = f"{hole_cards} hole cards", partial(fresh, hole_cards=hole_cards)
    beside_the_headline(race, "scoring", name, evaluate, make, by_subsets, slowdown=limit)


def test_low(race):
    def one_by_one(lows, hole, board):
        return lows[:5000].tolist() == list(map(of.evaluate_low, hole[:5000], board[:5000]))

    call = partial(of.evaluate_low, threads=1)
    beside_the_headline(race, "scoring", "`evaluate_low`", call, fresh, one_by_one, slowdown=1)


def test_forty_million(race):
    make = partial(fresh, deals=10 * DEALS)
    beside_the_headline(
        race, "scoring", "40 million deals", evaluate, make, by_subsets, 10 * DEALS, slowdown=1.15
    )


@pytest.mark.parametrize(
    ("name", "side", "cards"),
    [
        ("one random board, a million hands", 1, None),
        ("one board with three spades, a million hands", 1, "Qs7s2s9hKd"),
        ("one random hand, a million boards", 0, None),
    ],
)
def test_one_against_many(race, name, side, cards):
    def make(number):
        dealt = list(fresh(number, 2 * MILLION))
        dealt[side] = dealt[side][0] if cards is None else of.parse_cards(cards)
        dealt[1 - side] = dealt[1 - side][of.valid(*dealt)][:MILLION]
        return dealt

    beside_the_headline(
        race, "scoring", name, evaluate, make, by_subsets, MILLION, speedup=2, rounds=31
    )


def test_repeated_deals(race):
    race(
        "scoring", "1,000 deals, called 1,000 times",
        lambda *dealt: [evaluate(*dealt) for _ in range(MILLION // REPEATED)][-1], best_case,
        against="the baseline", agree=np.array_equal, prepare=partial(fresh, deals=REPEATED),
        deals=MILLION, speedup=5,
    )  # fmt: skip


def users_loop(library):
    high, tables = library.high, library.load_tables()

    @numba.njit
    def loop(hole, board, tables):
        scores = np.empty(len(hole), np.uint16)
        for row in range(len(hole)):
            scores[row] = high(hole[row], board[row], tables)
        return scores

    return partial(loop, tables=tables)


def test_jit(race, release):
    race(
        "scoring", "`jit.high` in a user's loop", users_loop(jit), users_loop(release.jit),
        against="the release", speedup=1.3, rounds=15, **SAME,
    )  # fmt: skip


def test_subsets(race):
    race(
        "scoring", '`method="subsets"`', partial(evaluate, method="subsets"), baseline,
        against="the baseline", speedup=0.5, rounds=5, **SAME,
    )  # fmt: skip
