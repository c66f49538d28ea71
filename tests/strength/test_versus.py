"""Strength against ranges, and against a number of rivals for each row."""

from itertools import combinations, product

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of

TRIALS = 60_000
CLOSE = 4.5 * 0.5 / TRIALS**0.5


def enumerated(hole, board, ranges, hilo):
    """Every seating of `ranges`, each a dict of hands and their weights, and every runout."""
    won = total = 0
    for seating in product(*(held.items() for held in ranges)):
        hands, weights = zip(*seating, strict=True)
        seen = [*hole, *board, *(card for hand in hands for card in hand)]
        if len(set(seen)) == len(seen):
            for runout in combinations(set(range(52)) - set(seen), 5 - len(board)):
                share = oracle.shares([hole, *hands], (*board, *runout), hilo)[0]
                won, total = won + np.prod(weights) * float(share), total + np.prod(weights)
    return won / total


@pytest.mark.parametrize(
    ("size", "shown", "seats", "hilo"),
    [
        (4, 4, 1, False),
        (4, 5, 2, True),
        pytest.param(4, 5, 3, False, marks=pytest.mark.slow),
        (5, 5, 2, False),
        pytest.param(6, 5, 2, True, marks=pytest.mark.slow),
        pytest.param(4, 3, 1, True, marks=pytest.mark.slow),
        pytest.param(5, 4, 2, True, marks=pytest.mark.slow),
    ],
)
def test_weighted_ranges_that_block_each_other_agree_with_enumeration(size, shown, seats, hilo):
    holes, boards = of.deal(3, hole_cards=size, board_cards=shown, seed=size)
    random, count = np.random.default_rng(shown), 20 if size == 6 else 8
    spare = of.deal(1, players=seats + 1, hole_cards=size, dead=holes[0], seed=1)[0][0]
    ranges = []
    for seat in range(seats):
        hands = [spare[seat], *of.deal(count * seats, hole_cards=size, seed=10 + seat)[0]]
        ranges.append({tuple(hand.tolist()): random.choice([0.125, 1]) for hand in hands})
    versus = [of.Range.from_weights(list(held.values()), list(held)) for held in ranges]
    found = of.hand_strength(holes, boards, versus=versus, hilo=hilo, trials=TRIALS, seed=1)
    for hole, board, value in zip(holes.tolist(), boards.tolist(), found, strict=True):
        assert value == pytest.approx(enumerated(hole, board, ranges, hilo), abs=CLOSE)


@pytest.mark.parametrize(
    ("hole", "board", "versus", "options"),
    [
        ("AsAhKsKh", "", "15%", {}),
        ("As2s3h4h", "Kd", ["15%", "*", "KsKh"], {"hilo": True}),
        ("As2s3h4h9c", "5c6d", ["AA", "QdQc"], {"rules": "no-wheel"}),
        ("QsJs8d7c", "Ts9s4d", ["set", "fd"], {}),
        ("QsJs8d7c", "Ts9s4d", ["*", "*"], {}),
        ("QsJs8d7c", "Ts9s4d", "AsAhKsKh", {}),
        ("AsAhKsKh", "Ad7c2h", "AA,KKQQ@1,7766@1", {}),  # most draws are blocked
        pytest.param("9s8s7h6h", "Ts5s4d", ["15%"] * 4, {}, marks=pytest.mark.slow),
        pytest.param("9s8s7h6h", "Ts5s4d", ["15%"] * 7, {}, marks=pytest.mark.slow),
    ],
)
def test_rivals_are_drawn_as_equity_draws_them(hole, board, versus, options):
    players = [hole, *([versus] if isinstance(versus, str) else versus)]
    expected = of.equity(players, board, method="sample", trials=10 * TRIALS, seed=2, **options)
    found = of.hand_strength(hole, board, versus=versus, trials=TRIALS, seed=1, **options)
    assert found == pytest.approx(expected.equity[0], abs=CLOSE)


def test_a_row_that_leaves_only_the_rarest_hands_of_a_range_meets_those():
    held = of.Range.from_weights([1, 1e-12, 3e-12], ["AsAhKsKh", "QsQhJdJc", "3s3h4d4c"])
    holes = ["9c9d8c8d", "As9d9c8c"]
    found = of.hand_strength(holes, "Qd9h7s2c2d", versus=held, trials=TRIALS, seed=1)
    assert found == pytest.approx([1, 0.75], abs=CLOSE)


def test_single_trials_are_unbiased():
    holes = np.tile(of.parse_cards("AsKs9h8h"), (TRIALS // 4, 1))
    options = {"versus": ["AA", "KK"], "seed": 1}
    expected = of.hand_strength(holes[0], "Ts7s2d", trials=10 * TRIALS, **options)
    found = of.hand_strength(holes, "Ts7s2d", trials=1, **options)
    assert found.mean() == pytest.approx(expected, abs=2 * CLOSE)


def test_hands_of_several_sizes_each_meet_rivals_of_their_own_size():
    holes = ["AsAhKsKh", "AsAhKsKh2c", "9c9d8c8d"]
    found = of.hand_strength(holes, "Qs7d2h9sTd", versus="QQ", trials=TRIALS, seed=1)
    expected = [of.equity([hole, "QQ"], "Qs7d2h9sTd").equity[0] for hole in holes]
    assert found == pytest.approx(expected, abs=CLOSE)


@pytest.mark.parametrize("versus", ["15%", ["AA", "KK", "*"]])
def test_a_seed_fixes_each_row_whatever_the_threads_and_chunks(versus):
    da = pytest.importorskip("dask.array")
    holes, boards = of.deal(60, board_cards=3, dead="AsAhKsKh", seed=1)
    options = {"versus": versus, "trials": 1500, "seed": 5}
    found = of.hand_strength(holes, boards, threads=1, **options)
    assert_array_equal(of.hand_strength(holes, boards, threads=3, **options), found)
    lazy = of.hand_strength(da.from_array(holes, chunks=(25, 4)), boards, **options)
    assert_array_equal(lazy.compute(), found)
    assert (of.hand_strength(holes, boards, **options | {"seed": 6}) != found).any()


def test_board_words_need_one_board_for_the_whole_batch():
    da = pytest.importorskip("dask.array")
    holes, flops = of.parse_cards(["AsAhKsKh"] * 2), of.parse_cards(["Qs7d2h", "2h7dQs", "9c8c7d"])
    options = {"versus": "set", "trials": 500, "seed": 1}
    found, lazy = of.hand_strength(holes, flops[:2], **options), da.from_array(holes, chunks=(1, 4))
    for board in flops[0], flops[:2], da.from_array(flops[0]):
        assert_array_equal(of.hand_strength(lazy, board, **options).compute(), found)
    for hole, board in product([holes, lazy], [flops[1:], ""]):
        with pytest.raises(of.RangeError, match=r"'set' has a word.*all rows must share one board"):
            np.asarray(of.hand_strength(hole, board, **options))


@pytest.mark.parametrize(
    ("versus", "row", "cause"),
    [
        ("AA", 2, "player 2's range 'AA' has no hand that fits"),
        (["*", "AsKs"], 1, "player 3's range 'AsKs' has no hand that fits"),
        (["AA", "AA"], 1, "the ranges 'AA' and 'AA' cannot be dealt together"),
        (["*"] * 11, 0, "too few cards"),
        (of.Range("AA", hole_cards=5), 0, "hands must be of one size"),
    ],
)
def test_ranges_that_cannot_be_seated_are_refused_by_row(versus, row, cause):
    with pytest.raises(of.CardError, match=cause) as refusal:
        of.hand_strength(["9c9d8c8d", "As9d9c8c", "AsAhAd8c"] * 50, "", versus=versus, trials=100)
    assert refusal.value.row == row


def test_the_row_of_a_refusal_is_that_of_the_whole_batch():
    da = pytest.importorskip("dask.array")
    holes = np.array([["9c9d8c8d2c", "9c9d8c8d"], ["9c9d8c8d2c", "AsAhAd8c"]])
    for given in holes, da.from_array(holes, chunks=1):
        with pytest.raises(of.CardError, match=r"row \(1, 1\): player 2's range"):
            np.asarray(of.hand_strength(given, "", versus="AA", trials=10))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"versus": "15%", "trials": None}, "against a range is sampled: give trials"),
        ({"versus": "15%", "rivals": 2}, "versus takes the place of rivals"),
        ({"versus": "15%", "rivals": [1, 1]}, "versus takes the place of rivals"),
        ({"versus": []}, "at least one player"),
        ({"versus": "AA!AA"}, "is empty"),
        ({"versus": "AA,K?"}, "player 2: "),
        ({"versus": of.Range("15%"), "hilo": True}, "made without `hilo`"),
        ({"rivals": [1, 2], "trials": None}, "2 rivals is sampled"),
        ({"rivals": [1, 0]}, "row 1: rivals must be at least 1, not 0"),
        ({"rivals": np.array([1, 2**64 - 1], np.uint64)}, "row 1: too few cards"),
        ({"rivals": 10**30}, "too few cards"),
        ({"rivals": "15%"}, "a range goes in versus="),
        ({"rivals": [1, 2, 3]}, "does not match rivals"),
        *(
            ({"rivals": bad}, "rivals must be a whole number")
            for bad in ([1, 1.5], [1, None], [True] * 2, "2", 2.0, np.ma.array([1, 1], mask=[0, 1]))
        ),
    ],
)
def test_options_that_are_refused(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        of.hand_strength(["AsAhKsKh", "9c9d8c8d"], "Qs7d2h", **{"trials": 10} | options)


def test_each_row_may_have_its_own_number_of_rivals():
    da = pytest.importorskip("dask.array")
    holes, boards = of.deal(40, board_cards=4, seed=1)
    counts, options = np.arange(40) % 10 + 1, {"trials": 1100, "seed": 1, "hilo": True}
    found = of.hand_strength(holes, boards, rivals=counts, **options)
    for count in range(1, 11):
        alike = of.hand_strength(holes, boards, rivals=count, **options)
        assert_array_equal(found[counts == count], alike[counts == count])
    for given in counts.tolist(), pd.Series(counts), np.uint8(counts), da.from_array(counts, 15):
        assert_array_equal(of.hand_strength(holes, boards, rivals=given, **options), found)

    falling = of.hand_strength("AsAhKsKh", "", rivals=[1, 3, 8], trials=2000, seed=1)
    assert falling[0] > falling[1] > falling[2]
    exact = of.hand_strength(holes[:2], boards[:2])
    assert_array_equal(of.hand_strength(holes[:2], boards[:2], rivals=[1, 1]), exact)
    assert of.hand_strength(holes[:0], boards[:0], rivals=[], trials=1).shape == (0,)
