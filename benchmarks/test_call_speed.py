"""The ordinary calls around the headline: other forms of cards, other answers, and few deals."""

from functools import partial

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from phevaluator import evaluate_cards, evaluate_omaha_cards
from yardsticks import DEALS, beside_the_headline, by_subsets, evaluate, fresh

import omaha_fast as of
from omaha_fast._frames.card_columns import card_column

CALLS = 20_000


def as_slices(hole, board):
    deals = np.hstack([hole, board])
    return deals[:, :4], deals[:, 4:]


def as_text(column):
    return lambda *dealt: [column(card_column(side).cast(pa.string())) for side in dealt]


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("`int64` arrays", lambda *dealt: [side.astype(np.int64) for side in dealt]),
        ("column slices of one `(n, 9)` array", as_slices),
        ("Arrow text", as_text(pa.array)),
        ("Polars text", as_text(pl.Series)),
    ],
    ids=["int64", "slices", "arrow", "polars"],
)
def test_forms(race, name, convert):
    race(
        "calls",
        name,
        lambda given, _: evaluate(*given),
        lambda _, ids: evaluate(*ids),
        prepare=lambda number: (convert(*fresh(number)), fresh(number)),
        against="`evaluate`",
        agree=np.array_equal,
        deals=DEALS,
    )


def test_arrow_text_against_the_release(race, release):
    race(
        "calls",
        "`evaluate` on Arrow text",
        evaluate,
        partial(release.evaluate, threads=1),
        prepare=lambda number: as_text(pa.array)(*fresh(number)),
        against="the release",
        agree=np.array_equal,
        deals=DEALS,
        rounds=15,
    )


def test_showdown(race):
    def check(shown, hands, board):
        best = shown.high == shown.high.min(axis=1, keepdims=True)
        shared_out = np.allclose(shown.shares, best / best.sum(axis=1, keepdims=True))
        return shared_out and by_subsets(shown.high, hands, board[:, None])

    beside_the_headline(
        race,
        "calls",
        "`showdown`, six seats, for each hand",
        partial(of.showdown, threads=1),
        partial(fresh, deals=600_000, players=6),
        check,
        3_600_000,
    )


def test_valid(race):
    def with_repeats(number):
        hole, board = fresh(number)
        hole[::1000, 0] = board[::1000, 0]
        return hole, board

    def check(legal, *_):
        return np.array_equal(np.flatnonzero(~legal), np.arange(0, DEALS, 1000))

    call = partial(of.valid, threads=1)
    beside_the_headline(race, "calls", "`valid`", call, with_repeats, check)


def test_deal(race):
    def check(dealt, seed):
        # A seed fixes each row, however many are dealt.
        first = of.deal(1000, seed=seed)
        same = all(
            np.array_equal(side[:1000], rows) for side, rows in zip(dealt, first, strict=True)
        )
        return same and of.valid(*dealt).all()

    call = partial(fresh, threads=1)
    beside_the_headline(race, "calls", "`deal`", call, lambda seed: [seed], check)


def test_best_five(race):
    def check(five, hole, board):
        played = [evaluate_cards(*cards) for cards in five[:5000].tolist()]
        return played == evaluate(hole[:5000], board[:5000]).tolist()

    call = partial(of.best_five, threads=1)
    beside_the_headline(race, "calls", "`best_five`", call, fresh, check, rounds=5)


def board_first(hole, board):
    return np.hstack([board, hole])


def our_loop(deals, _):
    evaluate = of.evaluate  # each side's function is looked up once, as an import does
    return [evaluate(*deal) for deal in deals]


def phevaluators_loop(_, deals):
    return [evaluate_omaha_cards(*cards) for cards in deals]


@pytest.mark.parametrize(
    ("name", "whole", "singly"),
    [
        ("lists of ids", np.asarray, np.asarray),
        ("text", of.format_cards, lambda ids: of.format_cards(ids[..., None])),
    ],
    ids=["ids", "text"],
)
def test_one_deal(race, name, whole, singly):
    def prepare(number):
        dealt = fresh(number, CALLS)
        ours = list(zip(*(whole(side).tolist() for side in dealt), strict=True))
        return ours, singly(board_first(*dealt)).tolist()

    race(
        "calls",
        f"one deal as {name}",
        our_loop,
        phevaluators_loop,
        against="phevaluator",
        agree=np.array_equal,
        prepare=prepare,
        calls=CALLS,
        rounds=21,
    )


def test_a_batch_of_eight(race):
    def prepare(number):
        hole, board = fresh(number, 8 * CALLS)
        batches = list(zip(hole.reshape(-1, 8, 4), board.reshape(-1, 8, 5), strict=True))
        return batches, board_first(hole, board)[::8].tolist()

    race(
        "calls",
        "a batch of 8",
        our_loop,
        phevaluators_loop,
        against="one call of phevaluator",
        prepare=prepare,
        calls=CALLS,
        agree=lambda ours, theirs: [scores[0] for scores in ours] == theirs,
        rounds=21,
    )


@pytest.mark.parametrize(
    ("name", "call", "field", "board_cards"),
    [
        ("one `showdown`, as text", "showdown", "shares", 5),
        ("`equity` of two known hands on a turn, as text", "equity", "equity", 4),
    ],
    ids=["showdown", "equity"],
)
def test_one_table(race, release, name, call, field, board_cards):
    def loop(library):
        return lambda *tables: list(map(getattr(library, call), *tables))

    def agree(*sides):
        return np.allclose(*([getattr(result, field) for result in side] for side in sides))

    def prepare(number):
        dealt = fresh(number, 2000, players=2, board_cards=board_cards)
        return [of.format_cards(side).tolist() for side in dealt]

    race(
        "calls",
        name,
        loop(of),
        loop(release),
        against="the release",
        agree=agree,
        prepare=prepare,
        calls=2000,
        rounds=15,
    )


def test_a_few_trials(race, release):
    def loop(library):
        ranges = [library.Range(text) for text in ("AA", "KK", "15%")]
        return lambda: [
            library.equity(ranges, method="sample", trials=100, seed=seed, threads=1).equity
            for seed in range(100)
        ]

    race(
        "calls",
        "100 trials with three prebuilt `Range`s",
        loop(of),
        loop(release),
        calls=100,
        against="the release",
        agree=lambda *sides: np.allclose(*np.mean(sides, axis=1), atol=0.03),
    )
