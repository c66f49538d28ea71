import json
from collections import Counter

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


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize(
    ("players", "hole_cards", "board_cards"), [(1, 4, 5), (2, 6, 4), (6, 5, 5), (12, 4, 3)]
)
def test_showdown_equals_the_oracles(hilo, players, hole_cards, board_cards):
    hands, board = of.deal(
        60, players=players, hole_cards=hole_cards, board_cards=board_cards, seed=5
    )
    result = of.showdown(hands, board, hilo=hilo)
    expected = [
        oracle.shares(*table, hilo) for table in zip(hands.tolist(), board.tolist(), strict=True)
    ]
    np.testing.assert_allclose(result.shares, np.array(expected, dtype=float), atol=1e-15)
    assert_array_equal(result.high, of.evaluate(hands, board[:, None]), strict=True)
    assert_array_equal(result.low, of.evaluate_low(hands, board[:, None]) if hilo else None)


def test_showdown_shapes_and_faults():
    table = ["As2sKdKh", "Ad2d9c9h"]
    assert of.showdown(table, "3c4h8sKsQc", hilo=True).shares.tolist() == [0.75, 0.25]
    assert of.showdown(table, ["3c4h8s", "9s9dQc"]).shares.tolist() == [[1, 0], [0, 1]]
    assert of.showdown(np.zeros((0, 2, 4), int), "3c4h8s").shares.shape == (0, 2)
    for hands, cause in [
        ([table, ["As2sKdKh", "As2d9c9h"]], "row 1: As is in both player 1's hand and player 2's"),
        (["As2sKdKh", "Ad2d9c9hTh"], "one size"),
        (["As2sKdKh", ""], "player 2's hand has no cards"),
        ("As2sKdKh", "list of hands"),
        ([], "hand"),
    ]:
        with pytest.raises(of.CardError, match=cause):
            of.showdown(hands, "3c4h8s")


def test_real_showdowns_pay_the_same_players(samples):
    records = [json.loads(line) for line in (samples / "showdowns.jsonl").read_text().splitlines()]
    assert records
    for record in records:
        result = of.showdown(record["hands"], record["board"], hilo=record["game"] != "high")
        halves = [seats for seats in (record["high_winners"], record["low_winners"]) if seats]
        paid = [
            sum((seat in half) / len(half) for half in halves) / len(halves)
            for seat in range(len(record["hands"]))
        ]
        assert result.shares.tolist() == pytest.approx(paid)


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


def test_deal_is_legal_uniform_and_repeatable():
    hole, board = of.deal(260_000, seed=7)
    assert of.valid(hole, board).all()
    counts = np.array([np.bincount(column, minlength=52) for column in np.hstack([hole, board]).T])
    assert abs(counts - 5000).max() < 5 * 5000**0.5
    assert len(Counter(map(bytes, np.hstack([hole, board])))) == 260_000
    assert_array_equal(of.deal(10, seed=7)[1], board[:10])
    assert of.format_cards(of.deal(1, seed=1)[0][0]) == "5s7h2h8h"  # users keep seeds
    assert not np.array_equal(of.deal(10)[1], of.deal(10)[1])
    assert of.deal(0, players=3, board_cards=0)[0].shape == (0, 3, 4)
    for bad in ({"players": 12}, {"hole_cards": 3}, {"board_cards": 6}, {"seed": -1}):
        with pytest.raises(ValueError):
            of.deal(1, **bad)
