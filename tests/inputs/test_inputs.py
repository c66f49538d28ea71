"""The forms in which cards may be given, and the errors for bad ones."""

import pickle
from contextlib import suppress

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of

HAND, BOARD = [51, 47, 33, 0], "5s6sJdQc9s"
SPELLINGS = [
    "AsKsTd2c", "AS KS TD 2C", "[as, ks, 10d, 2c]", "A♠ K♤ T♦\ufe0f 2♣", "As-Ks-Td-2c",
    "['As', 'Ks', 'Td', '2c']", " As\u00a0Ks\t10♢2♧\n", "AsKs10d2c",
]  # fmt: skip


@pytest.mark.parametrize(
    "hand",
    [
        *SPELLINGS,
        ["AS", "KS", "10D", "2C"],
        tuple(HAND),
        np.array(["As", "Ks", "Td", "2c"]),
        b"AsKsTd2c",
    ],
)
def test_one_hand_in_any_spelling(hand):
    assert of.parse_cards(hand).tolist() == HAND
    score = of.evaluate(hand, BOARD)
    assert type(score) is int and score == oracle.high(HAND, of.parse_cards(BOARD).tolist())


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.array,
        lambda texts: np.array(texts, object),
        lambda texts: np.array(texts, "T"),
        lambda texts: np.strings.encode(np.array(texts)),
        lambda texts: np.array(texts, ">U30")[::-1],
    ],
)
@pytest.mark.parametrize("texts", [SPELLINGS, SPELLINGS[:3] * 30_000], ids=["all", "many"])
def test_batches_of_text(form, texts):
    assert of.evaluate(form(texts), BOARD).tolist() == [of.evaluate(HAND, BOARD)] * len(texts)


def test_rows_may_differ_in_size():
    holes = ["AsKsTd2c"] * 140_000 + ["AsKsTd2c9h9d", "AsKsTd2c9h"]
    boards = ["5s6s9c"] * 140_001 + [BOARD]
    expected = [of.evaluate(*deal) for deal in zip(holes[-3:], boards[-3:], strict=True)]
    assert of.evaluate(holes, boards)[-3:].tolist() == expected
    assert (
        of.evaluate([of.parse_cards(hole) for hole in holes[-3:]], boards[-3:]).tolist() == expected
    )
    assert of.evaluate([["As", "Ks", "Td", "2c"]] * 2, "5s6s9c").tolist() == expected[:1] * 2


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", ">i4", "u4", "i8", "u8"])
def test_any_integer_type_and_layout(dtype, tmp_path):
    hole, board = of.deal(1000, seed=1)
    expected = of.evaluate(hole, board)
    np.save(tmp_path / "deals.npy", np.hstack([hole, board]).astype(dtype))
    mapped = np.load(tmp_path / "deals.npy", mmap_mode="r")
    assert_array_equal(of.evaluate(mapped[:, :4], mapped[:, 4:]), expected)
    assert_array_equal(
        of.evaluate(np.asfortranarray(mapped[:, :4])[::-1], board[::-1]), expected[::-1]
    )


def test_broadcasting():
    holes = 4 * np.argsort(np.random.default_rng(0).random((300, 13)))[:, :4]
    boards = 1 + 4 * np.argsort(np.random.default_rng(1).random((400, 13)))[:, :5]
    grid = of.evaluate(holes[:, None], boards)
    assert_array_equal(grid, [of.evaluate(hole, boards) for hole in holes])
    assert_array_equal(
        of.evaluate(holes[None, None], boards.reshape(2, 200, 1, 5)), grid.T.reshape(2, 200, 300)
    )
    boards[399, 0] = holes[250, 0] = 50
    with pytest.raises(of.CardError, match=r"row \(250, 399\): Ah is in both"):
        of.evaluate(holes[:, None], boards)
    with pytest.raises(of.CardError, match=r"\(300,\).*\(400,\)"):
        of.evaluate(holes, boards)


@pytest.mark.parametrize(
    "empty", [[], np.zeros((0, 4), int), np.array([], "U8"), np.zeros((3, 0, 4), int)]
)
def test_an_empty_batch_gives_an_empty_array(empty):
    scores = of.evaluate(empty, BOARD)
    assert scores.size == 0 and scores.dtype == np.uint16


@pytest.mark.parametrize(
    ("hole", "cause"),
    [
        ("AsAsTd2c", "As is twice in the hand"),
        ("AsKsTd5s", "5s is in both the hand and the board"),
        ("AsKsTd", r"the hand has 3 cards \(AsKsTd\) but needs 4 to 6"),
        ("AsKsTd2c3c4c7c", "has 7 cards"),
        ("", "has no cards"),
        ("AsKsXd2c", "'Xd' in the hand 'AsKsXd2c' is not a card"),
        ("AsKsTd2", "'2' in the hand"),
        ("AsKs\0Td2c", "is not a card"),
        ("A sKsTd2c", "is not a card"),
        ("As" * 5000, "too many"),
        ([51, 47, 33, 308], "308 in the hand is not a card id"),
        ([51, 47, 33, -204], "-204 in the hand"),
        ([51, 47, 33, 1, 254], "254 in the hand"),
        ([51, 47, 33, 2**70], "1180591620717411303424 in the hand"),
        ([51, 47, 33, True], "True in the hand"),
        ([51, 47, 33, 1.0], "1.0 in the hand"),
        ([51, 47, 33], "has 3 cards"),
        (["As", "Ks", "Td", "2x"], "'2x' in the hand"),
        (["As", "Ks", "Td", None], "None in the hand"),
    ],
)
def test_a_bad_hand_is_explained_alone_and_in_a_batch(hole, cause):
    with pytest.raises(of.CardError, match=cause) as caught:
        of.evaluate(hole, BOARD)
    assert caught.value.row is None
    assert of.valid(hole, BOARD) is False
    good = (
        "AsKsTd2c"
        if isinstance(hole, str)
        else HAND
        if isinstance(hole[0], int)
        else ["As", "Ks", "Td", "2c"]
    )
    batch = [good] * 41 + [hole, good, hole]
    for call in (of.evaluate, of.evaluate_low, of.best_five):
        with pytest.raises(of.CardError, match=f"^row 41: .*{cause}") as caught:
            call(batch, BOARD)
        assert pickle.loads(pickle.dumps(caught.value)).row == 41
    assert np.flatnonzero(~of.valid(batch, BOARD)).tolist() == [41, 43]


@pytest.mark.parametrize(
    "hole",
    [
        None,
        7,
        np.float64(HAND),
        np.ones(4, bool),
        np.array(5),
        {},
        [None],
        np.ma.array(HAND, mask=[0, 0, 0, 1]),
        np.zeros((4, 0), int),
    ],
)
def test_other_things_are_not_cards(hole):
    with pytest.raises(of.CardError):
        of.evaluate(hole, BOARD)


@pytest.mark.parametrize("bad", [308, -204, 2**32 + 1, -(2**63)])
def test_wide_ids_never_wrap(bad):
    hole, board = (side.astype(np.int64) for side in of.deal(100, seed=1))
    hole[41, 3] = bad
    with pytest.raises(of.CardError, match=f"row 41: {bad} in the hand"):
        of.evaluate(hole, board)


def test_the_first_bad_row_wins_whatever_its_fault():
    with pytest.raises(of.CardError, match="row 1: 5s is in both"):
        of.evaluate(["AsKsTd2c", "AsKsTd5s", "nonsense"], BOARD)


@given(st.text() | st.text("AaKT1029shdc♠♦\ufe0f ,[-\0\ud800", max_size=14))
def test_the_parser_raises_only_card_error(text):
    with suppress(of.CardError):
        ids = of.parse_cards(text).tolist()
        assert of.format_cards(ids) == oracle.names(ids)
    if of.valid(text, BOARD):
        assert of.evaluate([text, "AhKhQh2h"], BOARD)[0] == of.evaluate(text, BOARD)
    else:
        with pytest.raises(of.CardError):
            of.evaluate(text, BOARD)


def test_parsing_and_formatting_batches():
    hole = of.deal(5, seed=1)[0]
    assert of.format_cards(hole).tolist() == [oracle.names(hand) for hand in hole.tolist()]
    assert_array_equal(of.parse_cards(of.format_cards(hole)), hole, strict=True)
    assert (of.format_cards(51), of.format_cards([]), of.parse_cards("").size) == ("As", "", 0)
    for call, bad in [
        (of.format_cards, [1, 308]),
        (of.parse_cards, ["AsKs", "AsKsQs"]),
        (of.parse_cards, "AsAs"),
    ]:
        with pytest.raises(of.CardError):
            call(bad)


def test_mixed_ids_and_text_are_named():
    with pytest.raises(of.CardError, match="mixes ids and text"):
        of.evaluate([51, "Ks", "Qd", "2c"], "5s6sTd")


@pytest.mark.parametrize("form", [str, lambda hand: of.parse_cards(hand).tolist()])
def test_tables_of_different_sizes_are_named(form):
    hands = list(map(form, ["AsKsQd2c", "9h9d3c4c", "AhKhQh2h"]))
    with pytest.raises(of.CardError, match="same number of players"):
        of.showdown([hands[:2], hands], "5s6sTd")


@pytest.mark.parametrize(
    ("board", "example"),
    [
        ("K72", "Ks7d2h"),
        ("T94r", "Ts9d4h"),
        ("10-9-4 rainbow", "Ts9d4h"),
        ("kk7ss", "KsKd7h"),
        ("987m", "9s8s7s"),
        ("A K 7 2", "AsKd7h2c"),
    ],
)
def test_a_board_of_ranks_alone_is_shown_with_suits(board, example, cli):
    with pytest.raises(of.CardError, match=f"the board '{board}' needs a suit .* like {example}$"):
        of.evaluate("3c3d5c5d", board)
    assert of.valid("3c3d5c5d", example)
    assert example in cli("hand", "3c3d5c5d", "--board", board, status=1).output
