"""NO_CARD in arrays of ids: cards that are not dealt, and empty seats."""

import csv
from itertools import combinations

import dask.array as da
import numpy as np
import oracle
import plain_payouts
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of

X = of.NO_CARD
HAND, OTHER, FLOP = [51, 47, 41, 0], [30, 29, 4, 8], [15, 19, 33]
MANY = 5000  # rows, which take the vector kernels


def cut(ids, sizes):
    return np.where(np.arange(ids.shape[-1]) < sizes[..., None], ids, np.uint8(X))


def dealt(row):
    return [card for card in row.tolist() if card != X]


def mixed_deals(count, hole_sizes=(4, 5, 6), board_sizes=(3, 4, 5)):
    hole, board = of.deal(count, hole_cards=max(hole_sizes), seed=count)
    choose = np.random.default_rng(count).choice
    return cut(hole, choose(hole_sizes, count)), cut(board, choose(board_sizes, count))


def mixed_tables(count, hole_cards, board_sizes):
    """Four seats, of which one to four are taken."""
    hands, board = of.deal(count, players=4, hole_cards=hole_cards, seed=count)
    random = np.random.default_rng(count)
    taken = random.random((count, 4)) < 0.6
    taken[np.arange(count), random.integers(4, size=count)] = True
    return cut(hands, taken * hole_cards), cut(board, random.choice(board_sizes, count)), taken


@pytest.mark.parametrize("count", [40, MANY, pytest.param(200_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("hole_sizes", [(4,), pytest.param((4, 5, 6), marks=pytest.mark.slow)])
def test_scores_are_those_of_the_cards_dealt(count, hole_sizes):
    hole, board = mixed_deals(count, hole_sizes)
    highs, lows = of.evaluate(hole, board), of.evaluate_low(hole, board)
    for row in range(0, count, count // 40):
        cards = dealt(hole[row]), dealt(board[row])
        assert (highs[row], lows[row]) == (oracle.high(*cards), oracle.low(*cards))
    held, shown = (hole != X).sum(axis=1), (board != X).sum(axis=1)
    for size, street in set(zip(held.tolist(), shown.tolist(), strict=True)):
        rows = (held == size) & (shown == street)
        even = hole[rows, :size], board[rows, :street]
        assert_array_equal(highs[rows], of.evaluate(*even))
        assert_array_equal(lows[rows], of.evaluate_low(*even))


@pytest.mark.parametrize(
    "call",
    [
        of.valid,
        of.best_five,
        of.made_hand,
        of.nut_rank,
        lambda hole, board: of.in_range("AA, top pair+", hole, board),
        lambda hole, board: of.hand_index(hole),
        lambda hole, board: of.format_cards(board),
    ],
)
def test_a_padded_batch_equals_its_rows(call):
    hole, board = mixed_deals(12, (4, 5))
    rows = [call(dealt(one), dealt(other)) for one, other in zip(hole, board, strict=True)]
    assert_array_equal(call(hole, board), rows)


@pytest.mark.parametrize("count", [9, MANY])
@pytest.mark.parametrize(
    "form",
    [
        *(
            pytest.param(lambda ids, dtype=dtype: ids.astype(dtype), id=dtype)
            for dtype in ["i2", "u2", "i4", ">i4", "u4", "i8", "u8", "O"]
        ),
        np.asfortranarray,
        np.ndarray.tolist,
        pytest.param(lambda ids: np.hstack([ids, ids])[:, : ids.shape[1]], id="columns"),
        pytest.param(lambda ids: np.pad(ids, [(0, 0), (0, 3)], constant_values=X), id="wide"),
        pytest.param(
            lambda ids: [
                row[: 4 + n % 2] if row[4:] == [X] else row for n, row in enumerate(ids.tolist())
            ],
            id="uneven",
        ),
        pytest.param(lambda ids: pa.array(ids.tolist()), id="arrow lists"),
        pytest.param(lambda ids: pa.table(list(ids.T), list("abcde")), id="arrow table"),
        pytest.param(lambda ids: da.from_array(ids, chunks=(len(ids) // 2, 2)), id="dask"),
        of.format_cards,
    ],
)
def test_every_form_of_ids_may_be_padded(form, count):
    hole, board = mixed_deals(count, (4,))
    assert_array_equal(of.evaluate(hole, form(board)), of.evaluate(hole, board))


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize(
    ("bad", "dtype"),
    [
        (-1, "i1"),
        (-1, "i2"),
        (-1, "i8"),
        (52, "u1"),
        (254, "u1"),
        (254, "i8"),
        (511, "i8"),
        (511, "u2"),
        (256, "i4"),
        (2**32 + 255, "i8"),
        (2**64 - 1, "u8"),
        (-1, "O"),
        (511, "O"),
    ],
)
def test_no_other_id_stands_for_no_card(bad, dtype, count):
    hole, board = (side.astype(dtype) for side in of.deal(count, seed=1))
    board[-1, -1] = bad
    for call in of.evaluate, of.nut_rank, lambda hole, board: of.showdown(hole[:, None], board):
        with pytest.raises(of.CardError, match=f"row {count - 1}: {bad} in the board is not a"):
            call(hole, board)
    assert of.valid(hole, board).sum() == count - 1


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("place", range(4))
def test_no_card_before_a_card_is_refused(count, place):
    hole, board = mixed_deals(count, (4,))
    hole[-2], board[-2] = HAND, [*FLOP, 37, 42]
    board[-2, place] = X
    seats = hole[:, None]
    for call in [
        lambda: of.evaluate(hole, board, fill=0),
        lambda: of.evaluate(hole, board.tolist()),
        lambda: of.evaluate(da.from_array(hole, chunks=count // 2), board).compute(),
        lambda: of.format_cards(board),
        lambda: of.payouts(seats, board, [1]),
        lambda: of.batch_equity(seats, board),
    ]:
        with pytest.raises(of.CardError, match=f"row {count - 2}: 255 in .* before a card"):
            call()
    assert np.flatnonzero(~of.valid(hole, board)).tolist() == [count - 2]


def test_one_padded_side_meets_many_rows():
    hole, board = of.deal(70_000, board=FLOP, board_cards=3, seed=1)
    assert_array_equal(of.evaluate(hole, np.uint8([*FLOP, X, X])), of.evaluate(hole, board))
    with pytest.raises(of.CardError, match="row 0: the board has 2 cards"):
        of.evaluate(hole, np.uint8([*FLOP[:2], X, X, X]))


def test_calls_for_one_deal_take_a_padded_row():
    padded = np.uint8([*FLOP, X, X])
    assert of.evaluate([*HAND, X], padded.tolist()) == oracle.high(HAND, FLOP)
    assert of.parse_cards(padded).tolist() == FLOP
    assert of.format_cards([X] * 4) == ""
    assert_array_equal(of.canonical(HAND, padded)[1], of.canonical(HAND, FLOP)[1])
    plain = of.equity([HAND, OTHER], FLOP).equity
    assert_array_equal(of.equity([[*HAND, X], OTHER], padded, dead=[X]).equity, plain)
    with pytest.raises(of.CardError, match="player 2's hand has no cards"):  # not a random hand
        of.equity([HAND, [X] * 4], FLOP)


def test_deal_goes_on_from_any_street():
    _, board = mixed_deals(50, (4,), (0, 3, 4, 5))
    assert_array_equal(np.where(board == X, X, of.deal(50, board=board, seed=1)[1]), board)


def test_an_empty_string_among_single_cards_adds_none():
    assert of.evaluate(HAND, ["5s", "", "6s", "Td"]) == oracle.high(HAND, FLOP)


@pytest.mark.parametrize("count", [20, MANY])
@pytest.mark.parametrize(("hole_cards", "hilo"), [(4, False), (5, True), (6, True)])
def test_empty_seats_win_nothing(count, hole_cards, hilo):
    hands, board, taken = mixed_tables(count, hole_cards, (3, 4, 5))
    bets = np.random.default_rng(1).integers(1, 50, taken.shape) * taken
    shown, paid = of.showdown(hands, board, hilo=hilo), of.payouts(hands, board, bets, hilo=hilo)
    assert_array_equal(shown.high, of.evaluate(hands, board[:, None], fill=65535))
    assert not shown.shares[~taken].any()
    for row in range(0, count, count // 20):
        seats, cards = list(map(dealt, hands[row])), dealt(board[row])
        shares = oracle.shares(list(filter(None, seats)), cards, hilo)
        assert_allclose(shown.shares[row, taken[row]], np.array(shares, float))
        assert paid[row].tolist() == plain_payouts.payouts(seats, [cards], bets[row].tolist(), hilo)


@pytest.mark.parametrize(("hole_cards", "hilo"), [(4, False), (5, True), (6, True)])
def test_empty_seats_take_no_card_from_the_deck(hole_cards, hilo):
    hands, board, taken = mixed_tables(6, hole_cards, (3, 4, 5))
    equities = of.batch_equity(hands, board, hilo=hilo)
    assert_allclose(of.expected_payouts(hands, board, [5] * 4, hilo=hilo), 20 * equities)
    assert not equities[~taken].any()
    for seats, cards, equity, here in zip(hands, map(dealt, board), equities, taken, strict=True):
        deck = set(range(52)) - {*cards, *seats.flat}
        rivers = [[*cards, *more] for more in combinations(deck, 5 - len(cards))]
        assert_allclose(equity[here], of.showdown(seats[here], rivers, hilo=hilo).shares.mean(0))


def test_dead_cards_and_more_boards_may_be_padded():
    hands, bets = np.uint8([HAND, [X] * 4, OTHER]), [10, 0, 10]
    boards = np.uint8([[*FLOP, X, X], [*FLOP, 37, X]])
    more, dead = np.uint8([[*FLOP, 2, X], [*FLOP, 2, 3]]), np.uint8([[X, X], [50, X]])
    found = of.expected_payouts(hands, boards, bets, more_boards=[more], dead=dead)
    for row, chips in enumerate(found):
        cards = {"more_boards": [dealt(more[row])], "dead": dealt(dead[row])}
        plain = of.expected_payouts([HAND, OTHER], dealt(boards[row]), [10, 10], **cards)
        assert_allclose(chips, [plain[0], 0, plain[1]])


def test_a_table_needs_a_hand_and_a_contest_needs_a_flop():
    alone, nobody, board = [HAND, [X] * 4], [[X] * 4] * 2, np.uint8([X] * 5)
    assert of.payouts(np.uint8(alone), board, [2, 1]).tolist() == [3, 0]
    with pytest.raises(of.CardError, match="row 1: the board has no cards"):
        of.payouts(np.uint8([alone, [HAND, OTHER]]), board, [2, 1])
    for call in of.showdown, of.batch_equity:
        with pytest.raises(of.CardError, match="row 1: every seat has folded or has no hand"):
            call(np.uint8([alone, nobody]), FLOP)


def test_dask_tables_may_have_empty_seats():
    hands, board, _ = mixed_tables(6, 4, (4, 5))
    lazy = da.from_array(hands, chunks=(4, 2, 2))
    assert_array_equal(of.showdown(lazy, board).shares, of.showdown(hands, board).shares)
    assert_allclose(of.batch_equity(lazy, board), of.batch_equity(hands, board))


def save_npy(path, ids):
    np.save(path, ids)


def save_floats(path, ids):
    np.save(path, ids.astype(float))


def save_lists(path, ids):
    pq.write_table(pa.table({"hole": ids[:, :4].tolist(), "board": ids[:, 4:].tolist()}), path)


def save_columns(path, ids):
    pq.write_table(pa.table(list(ids.T), COLUMNS), path)


def save_text(path, ids):
    np.savetxt(path, ids, "%d", ",", header=",".join(COLUMNS), comments="")


COLUMNS = [f"hole{n}" for n in range(1, 5)] + [f"board{n}" for n in range(1, 6)]


@pytest.mark.parametrize(
    ("save", "suffix"),
    [
        (save_npy, "npy"),
        (save_floats, "npy"),
        (save_lists, "parquet"),
        (save_columns, "parquet"),
        (save_text, "csv"),
    ],
)
@pytest.mark.parametrize("streets", [(3, 4, 5), (3,)])
def test_files_of_ids_may_be_padded(tmp_path, save, suffix, streets):
    hole, board = mixed_deals(20, (4,), streets)
    source, target = tmp_path / f"deals.{suffix}", tmp_path / "scores.csv"
    save(source, ids := np.hstack([hole, board]))
    of.evaluate_file(source, target)
    rows = csv.DictReader(target.read_text().splitlines())
    assert [int(row["score"]) for row in rows] == of.evaluate(hole, board).tolist()
    ids[7] = [*HAND, X, *FLOP, X]
    save(source, ids)
    with pytest.raises((of.CardError, of.FileError), match=r"(row 8|line 9)"):
        of.evaluate_file(source, tmp_path / "bad.csv")
