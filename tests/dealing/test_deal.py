"""Random deals with known cards and ranges."""

import threading
from collections import Counter
from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of


def assert_fair(counts, chances):
    expected = sum(counts) * np.divide(chances, sum(chances))
    assert ((counts - expected) ** 2 / expected).sum() < len(counts) + 5 * (2 * len(counts)) ** 0.5


def test_known_cards_are_kept_and_the_rest_are_fair():
    holes, boards = of.deal(40_000, players=2, board="7d2cQs", dead="AsAhKd", seed=1)
    assert (of.format_cards(boards[:, :3]) == "7d2cQs").all()
    cards = np.hstack([holes.reshape(-1, 8), boards])
    assert (
        np.diff(np.sort(cards, axis=1)).all() and not np.isin(cards, of.parse_cards("AsAhKd")).any()
    )
    for place in (0, 7, 12):
        counts = np.bincount(cards[:, place])
        assert_fair(counts[counts > 0], [1] * 46)


def test_each_row_may_have_known_cards_of_its_own():
    dead, shown = of.deal(20_000, hole_cards=6, board_cards=3, seed=2)
    holes, boards = of.deal(20_000, board=shown, dead=dead, seed=3)
    assert_array_equal(boards[:, :3], shown)
    assert np.diff(np.sort(np.hstack([holes, boards, dead]), axis=1)).all()
    assert_array_equal(of.deal(50, board=shown[:50], dead=dead[:50], seed=3)[0], holes[:50])
    uneven = of.format_cards(of.deal(3, board=["", "KsQs", "2c3c4c5c6c"], seed=1)[1])
    assert uneven[1].startswith("KsQs") and uneven[2] == "2c3c4c5c6c"


def test_ranges_are_drawn_jointly():
    ranges = [
        of.Range("AsAhKsKh,AsAd2c2d@25,QsQhJsJh@50"),
        of.Range("AsKd3c3d,KsQd4c4d@50,5s6s7s8s@10"),
    ]
    holes, boards = of.deal(30_000, ranges=[*ranges, "*"], seed=1)
    assert of.showdown(holes, boards).shares.shape == (30_000, 3)
    seen = Counter(map(tuple, of.hand_index(holes[:, :2]).tolist()))
    pairs = product(*(zip(held.hands.tolist(), held.weights, strict=True) for held in ranges))
    chances = {
        (of.hand_index(a), of.hand_index(b)): x * y for (a, x), (b, y) in pairs if not {*a} & {*b}
    }
    assert seen.keys() == chances.keys()
    assert_fair([seen[pair] for pair in chances], list(chances.values()))
    assert_array_equal(of.deal(9, ranges=[*ranges, "*"], seed=1, threads=1)[0], holes[:9])
    assert of.deal(2, ranges=[of.Range("AAKKQ", hole_cards=5), "2c2d"])[0].shape == (2, 2, 5)
    sets = of.deal(50, ranges=["set"], board="Ts9s4d", board_cards=3)
    assert (of.made_hand(sets[0][:, 0], sets[1]) == of.MadeHand.SET).all()


@pytest.mark.slow
def test_eight_tight_ranges_are_dealt():
    tight = of.Range("15%")
    hands, board = of.deal(1, ranges=[tight] * 8, seed=6, progress=True)  # 17 million attempts
    assert all(hand in tight for hand in hands[0]) and len({*hands.flat, *board.flat}) == 37
    released = "AsAdKs4d JsJh6s6h JdJc9c7d AhAcQs7s KdQd8c7c KhKc8s3s Ts9h9d7h ThTc6c2h"
    assert " ".join(of.format_cards(of.deal(1, ranges=[tight] * 8, seed=4)[0][0])) == released


def test_a_board_that_another_thread_refills_gives_legal_deals_or_an_error():
    legal = [of.deal(5000, board_cards=3, seed=seed)[1] for seed in (1, 2)]
    shown, done = legal[0].copy(), threading.Event()

    def refill():
        while not done.wait(0.0001):
            for cards in (255, *legal):
                shown[:] = cards

    (thread := threading.Thread(target=refill)).start()
    try:
        for _ in range(30):
            with suppress(of.CardError):
                dealt = of.deal(5000, board=shown)
                assert of.valid(*dealt).all()
    finally:
        done.set()
        thread.join()


def test_hilo_picks_the_ordering_for_range_text():
    high, hilo = (of.deal(20, ranges=["5%"], hilo=hilo, seed=1)[0] for hilo in (False, True))
    assert not all(hand in of.Range("5%", hilo=True) for hand in high[:, 0])
    assert all(hand in of.Range("5%", hilo=True) for hand in hilo[:, 0])


def test_a_seed_sequence_is_a_seed():
    assert_array_equal(of.deal(4, seed=np.random.SeedSequence(5))[0], of.deal(4, seed=5)[0])


def test_a_generator_moves_on():
    first, second = np.random.default_rng(5), np.random.default_rng(5)
    dealt = [of.deal(4, seed=generator)[0].tolist() for generator in (first, first, second)]
    assert dealt[0] == dealt[2] != dealt[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ranges": ["AA"] * 3}, "cannot be dealt together.* too rare to find"),
        ({"ranges": ["AsAh"], "dead": "As"}, "no hand that fits"),
        ({"ranges": ["AsAh"], "dead": ["2c3c", "As3c"]}, "row 1: the ranges"),
        ({"ranges": ["AA"], "players": 2}, "each of 2 seats"),
        ({"ranges": "AA"}, "a list"),
        ({"board": "AsKs", "dead": ["2c3c", "As3c"]}, "row 1: As is in both"),
        ({"board": "AsKsQsJs", "board_cards": 3}, "4 cards"),
        ({"board": ["AsKs"] * 3}, "one for each of the 2"),
        ({"dead": ["As", "Ks"]}, "could be"),
        ({"dead": list(range(44))}, "more than 8 cards"),
    ],
)
def test_errors(options, cause):
    with pytest.raises(ValueError, match=cause):
        of.deal(2, **options)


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
