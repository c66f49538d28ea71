"""A terminal node against a plain loop over pairs of hands."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial
from itertools import combinations
from math import fsum

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of

RIVER = "Qs7d2h9sTs"


def pair_shares(hands, board, dead, hilo, rules):
    """[hand, rival]: the hand's mean share of the pot, or NaN if the two cannot meet."""
    deck = set(range(52)) - {*board, *dead}
    totals, counts = np.zeros((2, len(hands), len(hands)))
    for runout in combinations(deck, 5 - len(board)):
        full, left = [*board, *runout], deck - set(runout)
        live = [number for number, hand in enumerate(hands) if left >= set(hand)]
        highs = {number: oracle.high(hands[number], full, rules) for number in live}
        lows = {number: oracle.low(hands[number], full) if hilo else 255 for number in live}
        for ours in live:
            for theirs in (n for n in live if not set(hands[n]) & set(hands[ours])):
                share = (1 + np.sign(highs[theirs] - highs[ours])) / 2
                if min(lows[ours], lows[theirs]) < 255:
                    share = (share + (1 + np.sign(lows[theirs] - lows[ours])) / 2) / 2
                totals[ours, theirs] += share
                counts[ours, theirs] += 1
    return np.where(counts > 0, totals / counts.clip(min=1), np.nan)


def weighed(matrix, reach):
    return [fsum(np.nan_to_num(row) * reach) for row in matrix]


@pytest.mark.parametrize(
    "seed", [*range(18), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(18, 36))]
)
def test_values_equal_a_loop_over_pairs(seed, monkeypatch):
    random, size, shown = np.random.default_rng(seed), 4 + seed % 3, 3 + seed // 3 % 3
    hilo, rules = seed // 9 % 2 == 1, "no-wheel" if seed >= 27 or seed < 3 else "standard"
    cards = random.permutation([range(0, 52, 2), [*range(22), *range(48, 52)]][seed % 2]).tolist()
    board, live = cards[:shown], cards[shown : shown + 2 * size + 4]
    dead = sorted(set(range(52)) - {*board, *live})
    drawn = [random.permutation(live)[: 2 * size].reshape(2, size) for _ in range(7)]
    hands = [list(hand) for hand in {tuple(sorted(hand)) for hand in np.vstack(drawn).tolist()}]
    hands += [[board[0], *live[: size - 1]], [dead[0], *live[: size - 1]]]
    if seed % 4 == 0:
        monkeypatch.setattr("omaha_fast._solvers.node.PREPARED_BYTES", 0)
    node = of.Terminal(board, hands, dead=dead, hilo=hilo, rules=rules)
    shares, reach = (
        pair_shares(hands, board, dead, hilo, rules),
        random.normal(size=(9, len(hands))),
    )
    reach[1], reach[2, ::2] = 0, 0
    reach[3::5] = 10.0 ** random.choice([0, -12, -30], (2, len(hands)))
    assert node.hands.tolist() == hands
    for call, matrix in ((node.showdown, shares), (node.fold, 1 + 0 * shares)):
        found = call(reach)
        assert_allclose(found, [weighed(matrix, row) for row in reach], rtol=1e-9, atol=1e-13)
        assert_allclose(found[3::5], [weighed(matrix, row) for row in reach[3::5]], rtol=1e-9)
        assert not found[1].any() and not found[:, -2:].any()
    for pot, stake in ((7, 2.5), (0, -3), (0, 0), (-1.5, 0)):
        expected = [weighed(pot * shares - stake, row) for row in reach]
        assert_allclose(node.values(reach, pot, stake), expected, rtol=1e-9, atol=1e-12)


def test_a_node_pickles_is_shared_by_threads_and_fills_out():
    node = of.Terminal("4s7s2h9s", of.Range("AAK"), hilo=True, dead="3c")
    reach = np.random.default_rng(2).random((2, 3, len(node.hands)))
    expected = node.showdown(reach, threads=1)
    assert_array_equal(pickle.loads(pickle.dumps(node)).showdown(reach), expected)
    with ThreadPoolExecutor(3) as pool:
        assert_array_equal(list(pool.map(node.showdown, reach[0])), expected[0])
    strided = np.empty((2, 3, 2 * len(node.hands)))[..., ::2]
    assert node.showdown(reach, out=strided) is strided and node.showdown(reach, out=reach) is reach
    assert_array_equal([strided, reach], [expected] * 2)
    assert of.Terminal(RIVER, []).showdown([]).shape == (0,)


def test_out_may_be_float32():
    node = of.Terminal(RIVER, of.Range("AAK"))
    reach = np.random.default_rng(3).random((2, len(node.hands)), np.float32)
    for call in (
        node.fold,
        node.showdown,
        partial(node.values, pot=Decimal(3), stake=np.float32(1)),
    ):
        expected, out = call(reach).astype(np.float32), reach.copy()
        assert call(out, out=out) is out
        assert_array_equal(out, expected)
    for wrong in (reach.astype(np.float16), reach[0], reach.tolist()):
        with pytest.raises(ValueError, match="out must be a float32"):
            node.fold(reach, out=wrong)


@pytest.mark.parametrize(
    ("pot", "stake", "error", "cause"),
    [
        ("3", 1, TypeError, "pot must be one number"),
        (3, [1.0], TypeError, "stake must be one number"),
        (None, 1, TypeError, "pot must be one number"),
        (3, np.nan, ValueError, "stake must be finite"),
    ],
)
def test_chips_that_are_refused(pot, stake, error, cause):
    with pytest.raises(error, match=cause):
        of.Terminal(RIVER, ["AcAdKcKd"]).values([1], pot, stake)


def test_reach_that_another_thread_refills_gives_values_or_an_error():
    node = of.Terminal(RIVER, of.Range("AA"))
    reach, done = np.ones(len(node.hands)), threading.Event()
    expected = node.values(reach, 3, 1)

    def refill():
        while not done.wait(1e-5):
            for weight in (np.nan, 1e-300, 1e200, 1):
                reach[:] = weight

    filler = threading.Thread(target=refill)
    filler.start()
    try:
        for _ in range(100):
            try:
                node.values(reach, 3, 1)
            except ValueError as error:
                assert "finite" in str(error)
    finally:
        done.set()
        filler.join()
    assert_array_equal(node.values(reach, 3, 1), expected)


@pytest.mark.parametrize(
    ("arguments", "options", "reach", "cause"),
    [
        ([RIVER], {}, [1, 2], "270,725 hands"),
        ([RIVER, ["AcAdKcKd", "2c3c4c5c"]], {}, [[1, 1], [1, np.nan]], r"reach\[1, 1\] is nan"),
        ([RIVER, ["AcAdKcKd"]], {}, [-np.inf], "must be finite"),
        ([RIVER, ["AcAdKcKd", "AdAcKcKd"]], {}, [], "row 1: AdAcKdKc is twice"),
        ([RIVER, ["AcAdKcKd", "2c3c4c5c6c"]], {}, [], "row 1: the hand has 5 cards"),
        ([RIVER, ["AcAdKcKd"]], {"hole_cards": 5}, [], "row 0: the hand has 4 cards"),
        ([RIVER, "AcAdKcKd"], {}, [], "a list of hands"),
        ([RIVER], {"dead": "Qs"}, [], "Qs is in both"),
        (["Qs7d"], {}, [], "2 cards"),
    ],
)
def test_errors(arguments, options, reach, cause):
    with pytest.raises(ValueError, match=cause):
        of.Terminal(*arguments, **options).showdown(reach)


def test_the_third_argument_is_the_dead_cards():
    board, hands = "Qs7d2h9sTs", ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"]
    assert of.Terminal(board, hands, "Ah").fold([1, 1, 1]).tolist() == [0, 1, 1]
