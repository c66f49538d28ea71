"""`fill`: the result of a row that has no answer."""

from functools import partial

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of

X = of.NO_CARD
HAND, FLOP = "AsKsQd2c", "5s6sTd"
FILL = 99


def nut_outs(*deals, **options):
    return of.draws(*deals, **options).nut_outs


by_subsets = partial(of.evaluate, method="subsets")
CALLS = [of.evaluate, by_subsets, of.evaluate_low, of.made_hand, of.nut_rank, nut_outs]
EVERY_CALL = pytest.mark.parametrize("call", CALLS)


def any_street(count, hole_cards=4):
    """Deals at any street, of which a quarter have no hand."""
    hole, board = of.deal(count, hole_cards=hole_cards, seed=count)
    random = np.random.default_rng(count)
    hole[random.random(count) < 0.25] = X
    board[np.arange(5) >= random.integers(6, size=(count, 1))] = X
    return hole, board


@EVERY_CALL
@pytest.mark.parametrize(
    ("count", "hole_cards"),
    [(30, 4), (30, 5), (30, 6), (5000, 4), pytest.param(150_000, 6, marks=pytest.mark.slow)],
)
def test_only_rows_with_no_answer_are_filled(call, count, hole_cards):
    hole, board = any_street(count, hole_cards)
    expected = np.full(count, FILL)
    for street in (3, 4) if call is nut_outs else (3, 4, 5):
        rows = (hole[:, 0] != X) & ((board != X).sum(axis=1) == street)
        expected[rows] = call(hole[rows], board[rows, :street])
    found = call(hole, board, fill=FILL)
    assert_array_equal(found, expected)
    assert found.dtype == call([HAND], FLOP).dtype


@EVERY_CALL
def test_one_deal_is_filled(call):
    for deal in [(HAND, ""), (HAND, None), (HAND, []), (HAND, "5s6s"), ("", FLOP), (None, FLOP)]:
        assert call(*deal, fill=FILL) == FILL
    assert call([X] * 4, np.uint8([X] * 5), fill=0) == 0
    assert call(HAND, FLOP, fill=FILL) == call(HAND, FLOP)


def test_what_one_deal_gets():
    assert of.made_hand(HAND, "", fill=of.MadeHand.NOTHING) is of.MadeHand.NOTHING
    assert type(of.made_hand(HAND, "", fill=0)) is int
    assert list(vars(of.draws(HAND, FLOP + "JdQc", fill=7)).values()) == [7, 7, 7]


def in_columns(make):
    def frame(texts):
        cells = [[(text or "")[at : at + 2] or None for text in texts] for at in range(0, 8, 2)]
        return make(dict(zip("abcd", cells, strict=True)))

    return frame


def id_lists(texts):
    return pa.array([text and of.parse_cards(text).tolist() for text in texts], pa.list_(pa.int8()))


FORMS = [list, lambda texts: np.array(texts, object), pd.Series, pl.Series, pa.array, id_lists]


@pytest.mark.parametrize("form", [*FORMS, in_columns(pd.DataFrame), in_columns(pl.DataFrame)])
def test_nulls_are_filled(form):
    hands, boards = form([HAND, None, HAND, None]), form([FLOP, FLOP, None, None])
    assert of.evaluate(hands, boards, fill=0).tolist() == [of.evaluate(HAND, FLOP), 0, 0, 0]
    assert of.evaluate(form([HAND] * 2), form([None] * 2), fill=0).tolist() == [0, 0]
    with pytest.raises(of.CardError, match=r"row 1: the hand .*`fill=`"):
        of.evaluate(hands, boards)


@pytest.mark.parametrize("tables", [1, 2, 5])
@pytest.mark.parametrize("undealt", [None, ""])
def test_lists_of_cards_in_which_no_flop_has_come(tables, undealt):
    hands, boards = [HAND] * tables, [[undealt] * 5] * tables
    assert of.evaluate(hands, boards, fill=0).tolist() == [0] * tables
    assert of.hand_strength(hands, boards, trials=10, fill=0).shape == (tables,)
    seats, blank = [["AsAhKsKh", "JdTd9c8c"]] * tables, [[""] * 5] * tables
    assert_array_equal(of.batch_equity(seats, blank), of.batch_equity(seats, ""))


def test_rows_of_two_lengths_make_no_array():
    with pytest.raises(of.CardError, match="row 1: this row has 3 cards, and the first has 5"):
        of.parse_cards(["5s6sTdJdQc", FLOP])


def test_padding_with_minus_one_is_told_of_no_card():
    with pytest.raises(of.CardError, match=r"row 0: -1 in the board .* is NO_CARD, 255"):
        of.evaluate(np.array([[1, 2, 3, 4]]), np.array([[5, 6, 7, -1, -1]], np.int8))


def test_a_frame_of_text_in_which_no_flop_has_come():
    boards = pl.DataFrame({name: [None] * 3 for name in "abc"}, dict.fromkeys("abc", pl.String))
    assert of.evaluate([HAND] * 3, boards, fill=0).tolist() == [0, 0, 0]


@pytest.mark.parametrize("form", [list, pd.Series, pl.Series, lambda cards: pd.DataFrame([cards])])
def test_a_null_before_a_card_is_still_refused(form):
    assert of.evaluate(HAND, form(["5s", "6s", "Td", None]), fill=0) == of.evaluate(HAND, FLOP)
    with pytest.raises(of.CardError):
        of.evaluate(HAND, form(["5s", None, "6s", "Td", None]), fill=0)


@EVERY_CALL
def test_dask_blocks_are_filled(call):
    hole, board = any_street(12)
    lazy = call(da.from_array(hole, chunks=(5, 4)), of.format_cards(board), fill=FILL)
    assert_array_equal(lazy.compute(), call(hole, board, fill=FILL))


def test_seats_that_share_a_board_are_filled_into_out():
    hands, board = of.deal(2000, players=3, seed=1)
    expected, out = of.evaluate(hands, board[:, None]), np.empty((2000, 3), np.uint16)
    hands[::3, 1], board[::5], expected[::3, 1], expected[::5] = X, X, 0, 0
    assert of.evaluate(hands, board[:, None], fill=0, out=out) is out
    assert_array_equal(out, expected)


@EVERY_CALL
def test_without_fill_the_error_offers_it(call):
    for hole, board in [([HAND, ""], FLOP), (HAND, [FLOP, "5s6s"])]:
        with pytest.raises(of.CardError, match=r"row 1: the .*`fill=`"):
            call(hole, board)
    with pytest.raises(of.CardError) as caught:
        call("AsKs", "")
    assert "fill" not in str(caught.value)


@EVERY_CALL
@pytest.mark.parametrize("count", [4, 5000])
def test_an_illegal_card_is_refused_in_a_row_with_no_answer(call, count):
    for hand, cards, cause in [
        ([X] * 4, [1, 1, 2, X, X], "2d is twice in the board"),
        ([X] * 4, [1, 2, 52, X, X], "52 in the board"),
        ([4, 5, 6, 254], [X] * 5, "254 in the hand"),
        ([4, 5, 6, 6], [X] * 5, "3h is twice in the hand"),
        ([4, 5, 6, 7], [4, X, X, X, X], "3c is in both"),
        ([4, 5, 6, 7], [4, 8, 9, 10, 11], "3c is in both"),
        ([4, 5, X, X], [X] * 5, "the hand has 2 cards"),
    ]:
        hole, board = any_street(count)
        hole[-2], board[-2] = hand, cards
        with pytest.raises(of.CardError, match=f"row {count - 2}: {cause}"):
            call(hole, board, fill=0)
    with pytest.raises(of.CardError, match="row 1: 'Xx' in the board"):
        call([HAND, None], [FLOP, "Xx"], fill=0)


@pytest.mark.parametrize(("hole_cards", "hilo"), [(4, False), (5, True), (6, True)])
def test_exact_strengths_are_filled(hole_cards, hilo):
    hole, board = any_street(12, hole_cards)
    found = of.hand_strength(hole, board, hilo=hilo, fill=np.nan)
    for hand, cards, strength in zip(*map(of.format_cards, (hole, board)), found, strict=True):
        has_answer = hand and len(cards) >= len(FLOP)
        assert_allclose(
            strength, of.hand_strength(hand, cards, hilo=hilo) if has_answer else np.nan
        )
    assert 0 < np.isnan(found).sum() < len(found)
    assert of.hand_strength(HAND, "", fill=-1) == -1


@pytest.mark.parametrize("options", [{}, pytest.param({"versus": "15%"}, marks=pytest.mark.slow)])
def test_empty_seats_do_not_change_the_samples_of_other_rows(options):
    hole, board = of.deal(12, seed=1)
    board[::2, 3:], board[::3] = X, X
    strength = partial(of.hand_strength, trials=200, seed=1, **options)
    expected = strength(hole, board)
    hole[::4], expected[::4] = X, -1
    assert_array_equal(strength(hole, board, fill=-1), expected)
    assert_array_equal(strength(da.from_array(hole, chunks=(5, 4)), board, fill=-1), expected)
    assert strength([None], FLOP, fill=0).tolist() == [0]
    with pytest.raises(of.CardError, match=r"row 0: the hand has no cards.*`fill=`"):
        strength(hole, board)


def test_faults_of_strength_name_their_row_among_filled_ones():
    hands, strength = ["", HAND, "AhAd2d3d"], partial(of.hand_strength, trials=10, fill=0)
    assert strength(hands, FLOP, rivals=[0, 1, 2])[0] == 0
    with pytest.raises(of.CardError, match="row 2: rivals must be at least 1"):
        strength(hands, FLOP, rivals=[0, 1, 0])
    with pytest.raises(of.CardError, match="row 2"):
        strength(hands, FLOP, versus="AAA")
    with pytest.raises(of.CardError, match="row 0: 5s is twice"):
        strength(hands, "5s5s")
    with pytest.raises(ValueError, match="fill must fit"):
        of.hand_strength(HAND, FLOP, fill=10**400)


@pytest.mark.parametrize(("call", "most"), [(of.evaluate, 65535), (of.nut_rank, 255)])
def test_fill_must_fit_the_result(call, most):
    assert call([HAND], "", fill=np.int64(most)).tolist() == [most]
    for fill in -1, most + 1, 0.5, np.nan, np.inf, 10**400:
        with pytest.raises(ValueError, match=f"fill must fit .* 0 to {most}"):
            call(HAND, FLOP, fill=fill)
    for fill in "0", True, [0], np.zeros(2):
        with pytest.raises(TypeError, match="fill must be one number"):
            call(HAND, FLOP, fill=fill)


IDS = st.integers(0, 52) | st.just(X)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(IDS, min_size=9, max_size=9), st.sampled_from([0, 4]), st.integers(0, 5))
def test_any_row_is_scored_filled_or_refused(ids, held, shown):
    hole, board = (ids[:held] + [X] * 4)[:4], (ids[4 : 4 + shown] + [X] * 5)[:5]
    hand, cards = (list(bytes(side).rstrip(b"\xff")) for side in (hole, board))
    legal = len(hand) in (0, 4) and len({*hand, *cards} & {*range(52)}) == len(hand + cards)
    for count in 1, 4200:
        batch = np.uint8([hole] * count), np.uint8([board] * count)
        if not legal:
            with pytest.raises(of.CardError, match="row 0"):
                of.evaluate(*batch, fill=0)
        else:
            expected = of.evaluate(hand, cards) if hand and len(cards) >= 3 else 0
            assert (of.evaluate(*batch, fill=0) == expected).all()
