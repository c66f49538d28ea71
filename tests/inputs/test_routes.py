"""Every route through a call gives the oracle's answers and the same errors."""

from pathlib import Path

import numpy as np
import oracle
import plain_payouts
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of

SIZES = [1, 31, 32, 33, 3277, 4095, 4096, 4097, 8192, 8193, 32_769, 65_537]
SIZES += [pytest.param(size, marks=pytest.mark.slow) for size in (65_536, 131_073)]


def forms(hole, board):
    both = np.hstack([hole, board])
    for dtype in (np.uint8, np.int64, np.int32, ">i8"):
        wide = both.astype(dtype)
        yield wide[:, :4], wide[:, 4:]
        yield wide[:, :4].copy(), np.asfortranarray(wide[:, 4:])
    yield hole, board
    texts = [NAMES[side].view(f"U{2 * side.shape[1]}")[:, 0] for side in (hole, board)]
    yield texts
    yield [np.char.swapcase(side).tolist() for side in texts]
    for kind in (pa.string(), pa.string_view()):
        yield [pa.array(["x", *side.tolist()], kind)[1:] for side in texts]


NAMES = np.array([oracle.names([card]) for card in range(52)] + ["1s"])


@pytest.mark.parametrize("size", SIZES)
def test_each_form_at_each_size(size):
    hole, board = of.deal(size, seed=size)
    expected = of.evaluate(hole, board, method="subsets")
    assert expected[-1] == oracle.high(hole[-1].tolist(), board[-1].tolist())
    for sides in forms(hole, board):
        assert_array_equal(of.evaluate(*sides), expected)
        assert of.evaluate_low(*sides)[-1] == oracle.low(hole[-1].tolist(), board[-1].tolist())
    for card, cause in (
        (hole[-1, 0], "is in both"),
        (board[-1, 0], "is twice"),
        (52, "is not a card"),
    ):
        board[-1, 4] = card
        for sides in forms(hole, board):
            assert np.flatnonzero(~of.valid(*sides)).tolist() == [size - 1]
            with pytest.raises(of.CardError, match=f"row {size - 1}: .*{cause}"):
                of.evaluate(*sides)


@pytest.mark.parametrize("card", [-1, 256, 2**32, -(2**63)])
def test_a_wide_id_never_wraps(card):
    deals = np.hstack(of.deal(9000, seed=1)).astype(np.int64)
    deals[5000, 8] = card
    for board in (deals[:, 4:], deals[:, 4:].copy()):
        with pytest.raises(of.CardError, match=f"row 5000: {card} in the board"):
            of.evaluate(deals[:, :4], board)


def test_vectors_read_two_characters_as_one_deal_does():
    texts = [chr(rank) + chr(suit) + "2c3c4c" for rank in range(1, 128) for suit in range(1, 128)]
    legal = of.valid(texts, "5d6d7d")
    assert legal.sum() == 4 * 5 * 4 + 2 * 8 * 4 - 12
    for text in texts[6000:14000:97]:
        assert of.valid(["9c9d9h9s"] * 4096 + [text], "5d6d7d")[-1] == legal[texts.index(text)]


ONE_DEAL = f"""
import sys
sys.path.insert(0, {str(Path(oracle.__file__).parent)!r})
import random, numpy as np, oracle, plain_payouts, omaha_fast as of
random.seed(1)
for number in range(60):
    size, shown = 4 + number % 3, 3 + number // 3 % 3
    cards = random.sample([range(52), range(0, 52, 2), range(24)][number % 7 % 3], 17)
    hole, rival, board = cards[:size], cards[6 : 6 + size], cards[12 : 12 + shown]
    high, low = oracle.high(hole, board), oracle.low(hole, board)
    for form in (list, oracle.names, np.array, lambda ids: [oracle.names([card]) for card in ids]):
        assert of.evaluate(form(hole), form(board)) == high
        assert of.evaluate_low(form(hole), form(board)) == low
    assert of.evaluate([hole] * 2, board).tolist() == [high] * 2
    assert of.evaluate(np.array([hole] * 2), np.array([board] * 2)).tolist() == [high] * 2
    assert oracle.score_five(of.best_five(hole, board).tolist()) == high
    shares = [float(share) for share in oracle.shares([hole, rival], board, True)]
    assert of.showdown([hole, rival], board, hilo=True).shares.tolist() == shares
    paid = plain_payouts.payouts([hole, rival], [board], [5, 8], True)
    assert of.payouts([hole, rival], board, [5, 8], hilo=True).tolist() == paid
for hole in [[card, 9, 10, 11] for card in (True, 1.0, 9, -1, "As", 20)] + ["A♠K♠Q♠", "AsKsQsJx"]:
    try:
        print(of.evaluate(hole, [20, 21, 22]))
    except of.CardError as error:
        print(ascii(str(error)))
print("numba" in sys.modules)
"""


def test_small_calls_agree_compiled_and_not(python, capsys):
    *errors, loaded = python(ONE_DEAL, NUMBA_DISABLE_JIT="1").splitlines()
    of.deal(1)  # which loads numba
    exec(ONE_DEAL, {})
    assert capsys.readouterr().out.splitlines() == [*errors, "True"] and loaded == "False"
    assert all(error[0] in "'\"" for error in errors) and len(errors) == 8


def test_other_libraries_cards():
    pokerkit, phevaluator = map(pytest.importorskip, ["pokerkit", "phevaluator"])
    readers = (
        pokerkit.Card.parse,
        lambda text: list(map(phevaluator.Card, of.parse_cards(text).tolist())),
    )
    for read in readers:
        assert of.evaluate(read("AsKsQd2c"), tuple(read("5s6sTdJdQc"))) == 1600
        hands = lambda read=read: [read("5dQsQc7d"), read("KdKhAdKs")]  # noqa: E731
        assert of.showdown(hands(), read("2d5cQhJs")).shares.tolist() == [1, 0]
        assert of.equity(hands(), read("2d5cQhJs")).equity[0] == 0.875
        assert of.payouts([read("5dQsQc7d"), None], read("2d5cQh"), [1, 1]).tolist() == [2, 0]
        with pytest.raises(of.CardError, match="As is in both"):
            of.evaluate(read("AsKsQd2c"), read("As6sTd"))
    with pytest.raises(of.CardError, match=r"'\?\?'"):
        of.evaluate(pokerkit.Card.parse("AsKsQd??"), "5s6sTd")


@pytest.mark.parametrize("tables", [1365, 1366, pytest.param(140_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("one_board", [False, True])
def test_tables_in_vectors_equal_tables_one_by_one(tables, one_board):
    """From 4,096 hands on, the first board is scored by the batch kernel."""
    dealt, board = of.deal(tables, players=4, hole_cards=5, seed=1, board="As2s3d4s8h" * one_board)
    hands, random = dealt[:, :3], np.random.default_rng(1)
    folded, bets = random.random((tables, 3)) < [0.3, 0, 0.3], random.integers(0, 9, (tables, 3))
    options = {"folded": folded, "more_boards": [dealt[:, 3]], "hilo": True}
    shown = of.showdown(hands, board[0] if one_board else board, **options)
    paid = of.payouts(hands, board[0] if one_board else board, bets, **options)
    for row in [*range(40), *range(tables - 40, tables)]:
        live = [
            None if out else hand
            for hand, out in zip(hands[row].tolist(), folded[row], strict=True)
        ]
        boards = [board[row].tolist(), dealt[row, 3].tolist()]
        assert paid[row].tolist() == plain_payouts.payouts(live, boards, bets[row].tolist(), True)
        for half, score, nothing in (
            (shown.high, oracle.high, 65535),
            (shown.low, oracle.low, 255),
        ):
            expected = [[score(hand, b) if hand else nothing for hand in live] for b in boards]
            assert half[:, row].tolist() == expected
    assert np.allclose(shown.shares.sum(axis=1), 1) and not shown.shares[folded].any()
    hands[-1, 0, 0] = hands[-1, 1, 0]
    with pytest.raises(of.CardError, match=f"row {tables - 1}: .* is in both player 1"):
        of.showdown(hands, board)
