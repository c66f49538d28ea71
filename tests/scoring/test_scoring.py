import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of


@st.composite
def deals(draw):
    hole_cards, board_cards = draw(st.integers(4, 6)), draw(st.integers(3, 5))
    cards = draw(st.permutations(range(52)))
    return cards[:hole_cards], cards[-board_cards:]


@given(deals(), st.permutations(range(4)), st.randoms())
def test_card_order_and_suit_names_change_nothing(deal, suits, random):
    changed = [
        random.sample([card // 4 * 4 + suits[card % 4] for card in side], len(side))
        for side in deal
    ]
    assert of.evaluate(*changed) == of.evaluate(*deal) == oracle.high(*deal)
    assert of.evaluate_low(*changed) == of.evaluate_low(*deal) == oracle.low(*deal)


@given(st.sets(st.integers(0, 12), min_size=3, max_size=7), st.integers(0, 2**32))
@settings(max_examples=25)
def test_batches_from_a_few_ranks(ranks, seed):
    """Such decks are full of trips, quads and flushes on paired boards."""
    deck = np.uint8([4 * rank + suit for rank in ranks for suit in range(4)])
    cards = np.random.default_rng(seed).permuted(np.tile(deck, (64, 1)), axis=1)
    hole, board = cards[:, :4], cards[:, 4:9]
    expected = list(map(oracle.high, hole.tolist(), board.tolist()))
    assert of.evaluate(hole, board).tolist() == expected


@given(st.lists(deals(), min_size=1, max_size=20))
@settings(max_examples=15)
def test_subsets_of_deals_that_differ_in_size(batch):
    hole, board = zip(*batch, strict=True)
    assert of.evaluate(hole, board, method="subsets").tolist() == list(
        map(oracle.high, hole, board)
    )


@pytest.mark.parametrize("bad", [True, False, np.True_, 1.0, 52, 256, -1, 9, None, [1]])
@pytest.mark.parametrize("place", [1, 3, 4, 8])
def test_one_deal_with_something_that_is_no_id(bad, place):
    cards = list(range(9, 18))
    cards[place] = bad
    with pytest.raises(of.CardError):
        of.evaluate(cards[:4], cards[4:])


def test_any_array_that_numpy_can_convert():
    class Foreign:
        def __init__(self, values):
            self.values = values

        def __array__(self, dtype=None, copy=None):
            return np.asarray(self.values, dtype)

    dealt = of.deal(5, seed=1)
    calls = dict.fromkeys((of.evaluate, of.evaluate_low, of.best_five, of.valid), dealt)
    calls |= dict.fromkeys((of.describe, of.describe_low, of.category), (np.array([1, 56]),))
    calls |= {of.hand_index: dealt[:1], lambda *sides: np.hstack(of.canonical(*sides)): dealt}
    for call, arguments in calls.items():
        assert_array_equal(call(*map(Foreign, arguments)), call(*arguments), strict=True)


@given(deals(), st.sampled_from(["standard", "no-wheel"]))
def test_best_five_makes_the_score(deal, rules):
    five = of.best_five(*deal, rules=rules).tolist()
    assert set(five[:2]) < set(deal[0]) and set(five[2:]) <= set(deal[1])
    assert oracle.score_five(five, rules) == oracle.high(*deal, rules)
    low_five = of.best_five(*deal, low=True)
    if oracle.low(*deal) == of.NO_LOW:
        assert low_five.tolist() == [of.NO_LOW] * 5 and of.format_cards(low_five) == ""
    else:
        assert oracle.low(low_five[:2].tolist(), low_five[2:].tolist()) == oracle.low(*deal)


@pytest.mark.parametrize(
    ("hole", "board", "standard", "no_wheel"),
    [
        ("As2sKdKh", "3s4s5s", "5 HIGH STRAIGHT FLUSH", "A HIGH FLUSH"),
        ("As2dKdQh", "3c4h5s", "5 HIGH STRAIGHT", "A HIGH"),
        ("2s2dKdQh", "2c2hAs", "FOUR OF A KIND 2", None),
        ("2s2dKdQh", "2cAhAs", "FULL HOUSE 2 OVER A", None),
        ("2s2dKdQh", "2c7hAs", "THREE OF A KIND 2", None),
        ("2s3dKdQh", "2c3hAs", "TWO PAIR 3 AND 2", None),
        ("AsAhAdAc", "2s3s4s5s9s", "PAIR A", None),
    ],
)
def test_descriptions(hole, board, standard, no_wheel):
    for rules, expected in (("standard", standard), ("no-wheel", no_wheel or standard)):
        assert of.describe(of.evaluate(hole, board, rules=rules), rules=rules) == expected


def test_describing_arrays_and_bad_scores():
    assert of.describe([[1, 7462]]).tolist() == [["A HIGH STRAIGHT FLUSH", "7 HIGH"]]
    assert of.describe_low(np.uint8([1, 56, of.NO_LOW])).tolist() == ["54321", "87654", ""]
    assert of.category(1600) is of.Category.STRAIGHT
    assert of.category(np.uint16([1, 7462])).tolist() == [
        of.Category.STRAIGHT_FLUSH,
        of.Category.HIGH_CARD,
    ]
    assert of.describe([]).shape == (0,)
    for call, bad in [
        (of.describe, 0),
        (of.category, 7463),
        (of.describe, 1.0),
        (of.describe_low, 57),
        (of.describe, [5, -1]),
        (of.describe, True),
    ]:
        with pytest.raises(ValueError, match="a score is"):
            call(bad)


def test_out():
    hole, board = of.deal(100, seed=1)
    expected = of.evaluate(hole, board)
    for out in (np.zeros(100, np.uint16), np.zeros(200, np.uint16)[::2]):
        assert of.evaluate(hole, board, out=out) is out
        assert_array_equal(out, expected)
    lows = of.evaluate_low(hole, board)
    assert_array_equal(of.evaluate_low(hole, board, out=hole.reshape(-1)[-100:]), lows)
    for out in (
        np.zeros(100, np.int16),
        np.zeros(99, np.uint16),
        [],
        np.broadcast_to(np.uint16(0), 100),
    ):
        with pytest.raises(ValueError, match="out "):
            of.evaluate(*of.deal(100), out=out)


@pytest.mark.parametrize(
    "option", [{"rules": "short"}, {"method": "fast"}, {"threads": 0}, {"threads": 1.5}]
)
def test_bad_options_are_named(option):
    with pytest.raises((ValueError, TypeError), match=next(iter(option))):
        of.evaluate("AsKsQd2c", "5s6sTd", **option)
