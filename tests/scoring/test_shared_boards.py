"""Several seats on each board, which the batch kernel scores without repeating the board."""

from itertools import combinations

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast._scoring.staged import batch_kernel

SHAPES = [(hole, board) for hole in (4, 5, 6) for board in (3, 4, 5)]


@pytest.fixture(autouse=True)
def compiled():
    """Until numba is loaded, small batches run as plain Python and never meet the kernel."""
    batch_kernel((4, 5, False)).compile()


def dealt_around(boards, seats, hole_cards=4, board_cards=5, deck=range(52), seed=0):
    """Each hand is legal with its board, but hands may share cards, so any number can sit."""
    random = np.random.default_rng(seed)
    decks = random.permuted(np.tile(np.uint8(deck), (boards, 1)), axis=1)
    rest = random.permuted(decks[:, None, board_cards:].repeat(seats, axis=1), axis=2)
    return rest[..., :hole_cards].copy(), decks[:, None, :board_cards].copy()


def one_by_one(call, hands, boards):
    return call(hands, np.broadcast_to(boards, (*hands.shape[:-1], boards.shape[-1])).copy())


@pytest.mark.parametrize(("hole_cards", "board_cards"), SHAPES)
def test_scores_equal_the_oracles(hole_cards, board_cards):
    two_suits = range(0, 52, 2)
    hands, boards = dealt_around(65, 3, hole_cards, board_cards, two_suits)
    tables = list(zip(hands.tolist(), boards[:, 0].tolist(), strict=True))
    highs = [[oracle.high(hand, board, "standard") for hand in seats] for seats, board in tables]
    lows = [[oracle.low(hand, board) for hand in seats] for seats, board in tables]
    assert of.evaluate(hands, boards).tolist() == highs
    assert of.evaluate_low(hands, boards).tolist() == lows


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    boards=st.sampled_from([1, 2, 63, 64, 65, 127, 128, 129, 513, 1100]),
    seats=st.integers(1, 18),
    shape=st.sampled_from(SHAPES),
)
def test_sharing_a_board_changes_no_score(boards, seats, shape):
    dealt = dealt_around(boards, seats, *shape)
    for call in (of.evaluate, of.evaluate_low):
        assert_array_equal(call(*dealt), one_by_one(call, *dealt), strict=True)


@pytest.mark.parametrize(
    ("hands", "boards"),
    [
        ((30_000, 2, 3), (30_000, 1, 1)),
        ((2, 15_000, 6), (2, 15_000, 1)),
        ((2, 15_000, 6), (2, 1, 1)),
        ((3, 60_000), (3, 1)),
        ((180, 1000), (180, 1)),
        ((0, 6), (0, 1)),
        ((100, 0), (100, 1)),
    ],
)
def test_any_batch_whose_last_axes_share_a_board(hands, boards):
    count = int(np.prod(boards))
    hole, board = dealt_around(count, int(np.prod(hands)) // max(count, 1))
    hole, board = hole.reshape(*hands, 4), board.reshape(*boards, 5)
    expected = one_by_one(of.evaluate, hole, board)
    assert_array_equal(of.evaluate(hole, board, threads=3), expected, strict=True)
    assert_array_equal(of.evaluate(hole.astype(int), board.astype(int)), expected, strict=True)


def test_one_hand_on_boards_that_a_view_repeats():
    hand, boards = [48, 49, 50, 51], dealt_around(20_000, 1, deck=range(48))[1]
    scores = of.evaluate(hand, np.broadcast_to(boards, (20_000, 4, 5)))
    assert_array_equal(scores, of.evaluate(hand, boards).repeat(4, axis=1))


@pytest.mark.parametrize("call", [of.evaluate, of.evaluate_low])
@pytest.mark.parametrize("hole_cards", [4, 5, 6])
def test_the_first_illegal_seat_is_named(call, hole_cards):
    hands, boards = dealt_around(300, 5, hole_cards)
    for seat, card in np.ndindex(5, hole_cards):
        table, broken = 298 - 9 * (seat * hole_cards + card), hands.copy()
        broken[table + 1, 0, 0] = 52  # an earlier seat, but a later row
        for bad in (254, boards[table, 0, seat], hands[table, seat, card - 1]):
            broken[table, seat, card] = bad
            with pytest.raises(of.CardError) as caught:
                call(broken, boards)
            assert caught.value.row == (table, seat)
    boards[70, 0, 4] = 52
    with pytest.raises(of.CardError, match="52 in the board") as caught:
        call(hands, boards)
    assert caught.value.row == (70, 0)


@pytest.mark.parametrize(("players", "hole_cards"), [(2, 4), (12, 4), (4, 5), (3, 6)])
def test_a_showdown_finds_a_card_in_any_two_seats(players, hole_cards):
    hands, boards = of.deal(2100, players=players, hole_cards=hole_cards, board_cards=3, seed=1)
    for number, (first, second) in enumerate(combinations(range(players), 2)):
        table, broken = 2099 - 31 * number, hands.copy()
        broken[table, second, number % hole_cards] = hands[table, first, -1 - number % 3]
        with pytest.raises(of.CardError, match="in both") as caught:
            of.showdown(broken, boards)
        assert caught.value.row == table


@pytest.mark.parametrize("players", [2, 3, 8, 9, 12])
def test_a_large_showdown_splits_each_half_among_its_best(players):
    hands, boards = of.deal(2100, players=players, board_cards=4, seed=players)
    folded = np.random.default_rng(0).random((2100, players)) < 0.3
    folded[:, -1] = False
    high = np.where(folded, 65535, one_by_one(of.evaluate, hands, boards[:, None]))
    low = np.where(folded, of.NO_LOW, one_by_one(of.evaluate_low, hands, boards[:, None]))
    best_high, best_low = (half == half.min(axis=1, keepdims=True) for half in (high, low))
    best_low = np.where((low == of.NO_LOW).all(axis=1, keepdims=True), best_high, best_low)
    halves = [best / best.sum(axis=1, keepdims=True) for best in (best_high, best_low)]
    shown = of.showdown(hands, boards, folded=folded, hilo=True)
    assert_array_equal(shown.high, high)
    assert_array_equal(shown.low, low)
    assert np.allclose(shown.shares, np.mean(halves, axis=0))
    assert np.allclose(of.showdown(hands, boards, folded=folded).shares, halves[0])


def test_a_scoop_of_three_boards_is_exactly_the_pot():
    boards = ["KsQsJs", "KhQhJh", "KdQdJd"]
    shown = of.showdown(["AsAhAdAc", "2c3c4c6d"], boards[0], more_boards=boards[1:], hilo=True)
    assert shown.shares.tolist() == [1, 0]


def test_every_table_of_a_long_showdown_gets_its_shares():
    shown = of.showdown(*of.deal(140_001, players=3, seed=1), threads=1)
    best = shown.high == shown.high.min(axis=1, keepdims=True)
    assert_array_equal(shown.shares, best / best.sum(axis=1, keepdims=True))
