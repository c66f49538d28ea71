"""Every compiled route to a score, against the oracle and one another."""

import numba
import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast import jit

SHAPES = [(hole, board) for hole in (4, 5, 6) for board in (3, 4, 5)]
AROUND_BLOCKS = [0, 1, 63, 64, 65, 127, 129, 1023, 1024, 1025, 1087, 1088, 2049]


def shuffled(deck, rows, cards, seed=0):
    return np.random.default_rng(seed).permuted(np.tile(np.uint8(deck), (rows, 1)), axis=1)[
        :, :cards
    ]


def dense_deals(rows, hole_cards, board_cards):
    """Deals from the whole deck, from two suits, from one, and from the low ranks."""
    decks = [range(52), range(0, 52, 2), range(3, 52, 4), [*range(20), *range(48, 52)]]
    cards = np.concatenate([shuffled(deck, rows // 4, hole_cards + board_cards) for deck in decks])
    return cards[:, :hole_cards].copy(), cards[:, hole_cards:].copy()


@pytest.mark.parametrize(("hole_cards", "board_cards"), SHAPES)
def test_scores_equal_the_oracles(hole_cards, board_cards):
    hole, board = dense_deals(400, hole_cards, board_cards)
    deals = list(zip(hole.tolist(), board.tolist(), strict=True))
    for rules in ("standard", "no-wheel"):
        expected = [oracle.high(*deal, rules) for deal in deals]
        assert of.evaluate(hole, board, rules=rules).tolist() == expected
        assert of.evaluate(hole, board, rules=rules, method="subsets").tolist() == expected
        assert [of.evaluate(*deal, rules=rules) for deal in deals] == expected
    lows = [oracle.low(*deal) for deal in deals]
    assert of.evaluate_low(hole, board).tolist() == lows
    assert [of.evaluate_low(*deal) for deal in deals] == lows


@pytest.mark.parametrize(("hole_cards", "board_cards"), SHAPES)
def test_folded_equals_subsets_at_every_batch_size(hole_cards, board_cards):
    hole, board = dense_deals(70_000, hole_cards, board_cards)
    expected, lows = of.evaluate(hole, board, method="subsets"), of.evaluate_low(hole, board)
    assert_array_equal(of.evaluate(hole, board), expected, strict=True)
    for size in AROUND_BLOCKS:
        for start in (0, 35_000):  # few flushes, and nothing but flushes
            rows = slice(start, start + size)
            assert_array_equal(of.evaluate(hole[rows], board[rows]), expected[rows], strict=True)
            assert_array_equal(of.evaluate_low(hole[rows], board[rows]), lows[rows], strict=True)


@pytest.mark.parametrize("shape", [(2_400_003,), (7, 300_001), (2, 1_100_000), (100_001, 9)])
def test_chunks_of_every_length_cover_the_batch(shape):
    hole, board = (side.reshape(*shape, -1) for side in of.deal(np.prod(shape), seed=2))
    expected = of.evaluate(hole.astype(np.int16), board, threads=1)  # copied, in shorter chunks
    for threads in (1, 2, 5):
        out = np.zeros(shape, np.uint16)
        assert_array_equal(of.evaluate(hole, board, threads=threads, out=out), expected)
    hole.reshape(-1, 4)[[-40_000, -1], 0] = 52
    with pytest.raises(of.CardError) as caught:
        of.evaluate(hole, board, threads=5)
    assert np.ravel_multi_index(np.atleast_1d(caught.value.row), shape) == expected.size - 40_000


@pytest.mark.parametrize(
    ("hand", "shared"),
    [
        ("AsKs5h4h", "2s3s6s7h8h"),
        ("As2s3s4d5d", "6s7s8s"),
        ("AsAhAdAc2s3s", "4s5s6s6d"),
        ("AcKd5h4s", "2c2d6s7h8h"),
        ("Ac2c5h4h9d8d", "3c4c5cTcKc"),
    ],
)
def test_one_hand_or_one_board_against_many(hand, shared):
    hand, shared = of.parse_cards(hand), of.parse_cards(shared)
    holes = shuffled(np.setdiff1d(range(52), shared), 70_001, len(hand))
    boards = shuffled(np.setdiff1d(range(52), hand), 70_001, len(shared))
    for hole, board in ((holes, shared), (hand, boards)):
        full = [np.broadcast_to(side, (70_001, side.shape[-1])).copy() for side in (hole, board)]
        for rules in ("standard", "no-wheel"):
            assert_array_equal(
                of.evaluate(hole, board, rules=rules), of.evaluate(*full, rules=rules)
            )
        assert_array_equal(of.evaluate_low(hole, board), of.evaluate_low(*full))
    holes[30_000, 1], boards[20_000, 2] = shared[0], 52
    with pytest.raises(of.CardError, match=r"row 30000: .. is in both"):
        of.evaluate(holes, shared)
    with pytest.raises(of.CardError, match="row 20000: 52 in the board"):
        of.evaluate(hand, boards)
    with pytest.raises(of.CardError, match="row 0: 200 in the board"):
        of.evaluate(holes, np.uint8([200, *shared[1:]]))


@pytest.mark.parametrize(("hole_cards", "board_cards"), SHAPES)
def test_a_fault_in_any_column_is_found(hole_cards, board_cards):
    width = hole_cards + board_cards
    cards = shuffled(range(52), 1100, width)
    faults = [(column, bad) for column in range(width) for bad in (52, 64, 253, 254)]
    faults += [(column, ~other) for column in range(width) for other in range(column)]
    for number, (column, bad) in enumerate(faults):
        row, broken = 1099 - 11 * number, cards.copy()
        broken[row, column] = bad if bad >= 0 else broken[row, ~bad]
        for call in (of.evaluate, of.evaluate_low):
            with pytest.raises(of.CardError) as caught:
                call(broken[:, :hole_cards], broken[:, hole_cards:])
            assert caught.value.row == row


def test_scores_equal_ph_evaluators():
    pytest.importorskip("phevaluator")
    from omaha_fast._cli.bench import peers

    hole, board = of.deal(1_000_000, seed=1)
    assert_array_equal(of.evaluate(hole, board), peers.baseline(hole, board)())


@pytest.mark.parametrize(
    ("hole_cards", "board_cards", "dtype"),
    [
        (4, 5, "u1"),
        pytest.param(5, 4, "u8", marks=pytest.mark.slow),
        pytest.param(6, 3, "i8", marks=pytest.mark.slow),
    ],
)
def test_inside_a_users_numba_loop(hole_cards, board_cards, dtype):
    @numba.njit
    def both(hole, board, tables):
        return [
            (jit.high(hole[n], board[n], tables), jit.low(hole[n], board[n], tables))
            for n in range(len(hole))
        ]

    hole, board = (side.astype(dtype) for side in dense_deals(2000, hole_cards, board_cards))
    highs, lows = np.transpose(both(hole, board, jit.load_tables(rules="no-wheel")))
    assert_array_equal(highs, of.evaluate(hole, board, rules="no-wheel"))
    assert_array_equal(lows, of.evaluate_low(hole, board))
