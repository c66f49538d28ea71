"""The index of a hand, and the classes of deals that differ only in the names of their suits."""

from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of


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
