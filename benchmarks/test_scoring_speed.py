from functools import partial

import numba
import numpy as np
import phevaluator
import polars as pl
import pyarrow as pa
import pytest

import omaha_fast as of
from omaha_fast import jit
from omaha_fast._cli.bench.peers import baseline_loop
from omaha_fast._frames.card_columns import card_column

DEALS, MILLION = 4_000_000, 1_000_000
baseline, evaluate = baseline_loop(), partial(of.evaluate, threads=1)
SAME = {"against": "the baseline", "agree": np.array_equal}


def fresh(number, deals=DEALS, **options):
    return of.deal(deals, seed=number, **options)


def checked_by(reference):
    """For two sides that score different deals: ours returns its deals too, for a spot check."""
    return lambda ours, _: np.array_equal(
        ours[0][-5000:], reference(*(side[-5000:] if side.ndim > 1 else side for side in ours[1]))
    )


BY_SUBSETS = checked_by(partial(of.evaluate, method="subsets"))


def race_with_random_deals(race, name, call, make, deals=DEALS, agree=BY_SUBSETS, **options):
    race(
        "scoring",
        name,
        lambda ours, _: (call(*ours), ours),
        lambda _, usual: evaluate(*usual),
        prepare=lambda number: (make(number), fresh(number, min(deals, DEALS))),
        scale=max(1, deals / DEALS),
        against="`evaluate`",
        agree=agree,
        deals=deals,
        **options,
    )


def test_evaluate(race):
    race(
        "scoring",
        "`evaluate`, four hole cards",
        evaluate,
        baseline,
        prepare=fresh,
        deals=DEALS,
        speedup=30,
        rounds=15,
        **SAME,
    )


def test_two_threads(race):
    two = partial(of.evaluate, threads=2)
    race(
        "scoring",
        "two threads",
        two,
        evaluate,
        against="one thread",
        agree=np.array_equal,
        prepare=fresh,
        deals=DEALS,
        speedup=1.7,
        rounds=401,  # a virtual machine's second core can be slow for seconds at a time
    )


@pytest.mark.parametrize(("hole_cards", "limit"), [(5, 1.7), (6, 2.7)])
def test_more_hole_cards(race, hole_cards, limit):
    race_with_random_deals(
        race,
        f"{hole_cards} hole cards",
        evaluate,
        partial(fresh, hole_cards=hole_cards),
        slowdown=limit,
    )


def test_low(race):
    one_by_one = checked_by(lambda *sides: list(map(of.evaluate_low, *sides)))
    race_with_random_deals(
        race,
        "`evaluate_low`",
        partial(of.evaluate_low, threads=1),
        fresh,
        agree=one_by_one,
        slowdown=1,
    )


def test_forty_million(race):
    race_with_random_deals(
        race,
        "40 million deals",
        evaluate,
        partial(fresh, deals=10 * DEALS),
        10 * DEALS,
        slowdown=1.15,
    )


def against_one(side, cards):
    """One hand or board, and a million of the other side that fit it."""

    def make(number):
        dealt = list(fresh(number, 2 * MILLION))
        dealt[side] = dealt[side][0] if cards is None else of.parse_cards(cards)
        dealt[1 - side] = dealt[1 - side][of.valid(*dealt)][:MILLION]
        return dealt

    return make


@pytest.mark.parametrize(
    ("name", "side", "cards", "target"),
    [
        ("one random board, a million hands", 1, None, 2),
        ("one board with three spades, a million hands", 1, "Qs7s2s9hKd", 2),
        ("one random hand, a million boards", 0, None, 2),
    ],
)
def test_one_against_many(race, name, side, cards, target):
    race_with_random_deals(
        race, name, evaluate, against_one(side, cards), MILLION, speedup=target, rounds=31
    )


def test_repeated_deals(race):
    def repeated(call):
        return lambda *dealt: [call(*dealt) for _ in range(1000)][-1]

    name, prepare = "1,000 deals, called 1,000 times", partial(fresh, deals=1000)
    race(
        "scoring",
        name,
        repeated(evaluate),
        repeated(baseline),
        prepare=prepare,
        deals=MILLION,
        speedup=5,
        **SAME,
    )


def test_one_deal_as_text(race):
    def prepare(number):
        hole, board = fresh(number, 20_000)
        singles = of.format_cards(np.hstack([board, hole])[..., None]).tolist()
        return list(
            zip(of.format_cards(hole).tolist(), of.format_cards(board).tolist(), strict=True)
        ), singles

    race(
        "scoring",
        "one deal as text",
        lambda texts, _: [of.evaluate(*deal) for deal in texts],
        lambda _, singles: [phevaluator.evaluate_omaha_cards(*cards) for cards in singles],
        against="phevaluator, given text",
        agree=np.array_equal,
        prepare=prepare,
        deals=20_000,
        speedup=1,
    )


@numba.njit
def users_loop(hole, board, tables):
    scores = np.empty(len(hole), np.uint16)
    for row in range(len(hole)):
        scores[row] = jit.high(hole[row], board[row], tables)
    return scores


def test_jit(race):
    ours = partial(users_loop, tables=jit.load_tables())
    race(
        "scoring",
        "`jit.high` in a user's loop",
        ours,
        baseline,
        prepare=fresh,
        deals=DEALS,
        speedup=8,
        **SAME,
    )


def test_subsets(race):
    ours = partial(evaluate, method="subsets")
    race(
        "scoring",
        '`method="subsets"`',
        ours,
        baseline,
        prepare=fresh,
        deals=DEALS,
        speedup=0.5,
        rounds=5,
        **SAME,
    )


@pytest.mark.parametrize(("name", "column"), [("Arrow", pa.array), ("Polars", pl.Series)])
def test_string_columns(race, name, column):
    def prepare(number):
        dealt = fresh(number)
        return [column(card_column(side).cast(pa.string())) for side in dealt], dealt

    race(
        "scoring",
        f"{name} string columns",
        lambda columns, _: evaluate(*columns),
        lambda _, ids: baseline(*ids),
        against="the baseline, given ids",
        agree=np.array_equal,
        prepare=prepare,
        deals=DEALS,
        speedup=5,
        rounds=5,
    )
