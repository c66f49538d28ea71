"""Ranges to and from arrays of weights."""

import operator
import pickle
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of

ALL = comb(52, 4)
HANDS = ["AsAhKsKh", "2c2d3c3d"]


def index(hand):
    ids = sorted(of.parse_cards(hand).tolist())
    return sum(comb(card, place) for place, card in enumerate(ids, start=1))


def random_weights(seed):
    random = np.random.default_rng(seed)
    return 10 ** random.uniform(-12, 0, ALL) * (random.random(ALL) < 0.5)


def test_weights_are_kept_exactly_and_not_shared():
    weights = random_weights(1)
    held = of.Range.from_weights(weights)
    held.dense()[:] = held.weights[:] = weights[:] = 1
    for same in (
        held,
        pickle.loads(pickle.dumps(held)),
        of.Range.from_weights(held.weights, held.hands),
    ):
        assert_array_equal(same.dense(), random_weights(1))
    assert len(held) == np.count_nonzero(random_weights(1))
    assert held.text == f"{len(held):,} weighted hands"


@pytest.mark.parametrize("hands", [HANDS, ["AsAhKsKh9c", "2c2d3c3d9c"]])
def test_weights_go_by_hand_index_and_are_scaled_down_to_one(hands):
    dense = of.Range.from_weights([3e-12, 4], hands).dense()
    assert dense[list(map(index, hands))].tolist() == [0.75e-12, 1] and np.count_nonzero(dense) == 2
    held = of.Range.from_weights(dense > 0.5)
    assert (held.hole_cards, hands[0] in held, hands[1] in held) == (
        len(hands[0]) // 2,
        False,
        True,
    )


def test_no_hands():
    assert len(of.Range.from_weights([], [])) == len(of.Range.from_weights(np.zeros(ALL))) == 0


def test_an_array_plays_as_text_does():
    text = "KsJs8c8d,QQ@0.0001,KK@30"
    found = [
        of.equity(["AhAd9c9d", held], "Qs7d2h9s").equity
        for held in (text, of.Range.from_weights(of.Range(text).dense() * 7))
    ]
    np.testing.assert_allclose(*found)


@pytest.mark.parametrize(
    ("arguments", "size", "cause"),
    [
        (([1, -1], HANDS), None, "row 1: .* not -1"),
        (([np.nan, 1], HANDS), None, "row 0: .* nan"),
        (([1, np.inf], HANDS), None, "not inf"),
        ((["1", "2"], HANDS), None, "numbers"),
        (([1, 0, 1], [*HANDS, "KhKsAhAs"]), None, "rows 0 and 2 are both AsAhKsKh"),
        (([1], HANDS), None, "do not match"),
        (([1, 1],), None, r"\(270725,\) or \(2598960,\)"),
        ((np.ones(ALL),), 5, r"\(2598960,\), not"),
        ((np.ones((1, ALL)),), None, "shape"),
    ],
)
def test_bad_weights(arguments, size, cause):
    with pytest.raises(of.RangeError, match=cause):
        of.Range.from_weights(*arguments, hole_cards=size)


@pytest.mark.parametrize(
    ("hands", "size", "row"),
    [(HANDS, 5, 0), ([HANDS[0], "2c2d3c3d4c"], None, 1), (["AsAsKsKh", HANDS[0]], None, 0)],
)
def test_bad_hands(hands, size, row):
    with pytest.raises(of.CardError) as caught:
        of.Range.from_weights([1, 1], hands, hole_cards=size)
    assert caught.value.row == row


@pytest.mark.parametrize(
    ("combine", "sign", "plainly"),
    [
        (operator.and_, ":", min),
        (operator.or_, ",", max),
        (operator.sub, "!", lambda a, b: 0 if b else a),
    ],
)
def test_operators(combine, sign, plainly):
    first, second = of.Range("AA@30,KK"), of.Range("xxyy@60")
    held = combine(first, second)
    assert held.text == f"(AA@30,KK){sign}(xxyy@60)"
    assert_array_equal(held.dense(), of.Range(held.text).dense())
    weights = random_weights(2)
    expected = list(map(plainly, weights.tolist(), second.dense().tolist()))
    assert_array_equal(combine(of.Range.from_weights(weights), second).dense(), expected)
    with pytest.raises(of.RangeError, match="4 cards and of 5"):
        combine(first, of.Range("AAKK", hole_cards=5))
    with pytest.raises(TypeError):
        combine(first, "KK")
