"""Random deals with known cards and ranges, and the numbering of hands."""

import threading
from collections import Counter
from contextlib import suppress
from itertools import combinations, permutations, product
from math import comb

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


@pytest.mark.parametrize("size", [4, 5])
def test_hands_are_numbered_by_the_formula(size):
    hands = of.all_hands(size)
    assert hands.shape == (comb(52, size), size) and not hands.flags.writeable
    assert_array_equal(of.hand_index(hands[:, ::-1]), np.arange(len(hands)))
    for row in (0, 777, len(hands) - 1):
        assert sum(comb(card, at + 1) for at, card in enumerate(hands[row].tolist())) == row
    assert of.hand_index("AsAhAdAcKsKh") == comb(52, 6) - 1
    with pytest.raises(of.CardError, match="row 1: the hand has 3 cards"):
        of.hand_index(["AsAhAdAc", "AsAhAd"])


def test_canonical_counts_the_published_classes():
    for size, classes in ((4, 16_432), (5, 134_459)):
        hole, board = of.canonical(of.all_hands(size))
        assert board is None and len(np.unique(of.hand_index(hole))) == classes
    assert len(np.unique(of.canonical(None, list(combinations(range(52), 3)))[1], axis=0)) == 1755


@pytest.mark.parametrize("flop", ["2s7sKs", "2s7sKh", "7s7hKs", "7s7h7d"])
@pytest.mark.parametrize("shown", [3, 4, 5])
def test_canonical_is_equal_exactly_for_deals_that_are_alike(flop, shown):
    deck = {*of.parse_cards(flop + "AsAhAdAc2c2d2hKdKc7c").tolist()}
    holes, boards = of.deal(
        400, board=flop, board_cards=shown, dead=sorted(set(range(52)) - deck), seed=1
    )
    generator = np.random.default_rng(1)
    suits = generator.permuted(np.tile(np.arange(4), (400, 1)), axis=1)
    holes, boards = (
        side // 4 * 4 + np.take_along_axis(suits, side % 4, 1) for side in (holes, boards)
    )
    boards[:, :3] = generator.permuted(boards[:, :3], axis=1)

    def smallest(hole, board):
        renamed = (
            [[card // 4 * 4 + order[card % 4] for card in side] for side in (hole, board)]
            for order in permutations(range(4))
        )
        return min((*sorted(h), *sorted(b[:3]), *b[3:]) for h, b in renamed)

    found = of.canonical(holes, boards)
    plain = list(map(smallest, holes.tolist(), boards.tolist()))
    assert plain == list(map(smallest, *(side.tolist() for side in found)))
    assert len(np.unique(np.hstack(found), axis=0)) == len(set(plain)) < 400
    assert_array_equal(of.evaluate(*found), of.evaluate(holes, boards))
    with pytest.raises(of.CardError, match="row 1: As is in both"):
        of.canonical("AsKsQd2c", ["3c4c5c", "As4c5c"])
