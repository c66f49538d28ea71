"""Chips: against a plain payout, real pots, and pokerkit's engine."""

import json
import random
import threading
import warnings
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import plain_payouts as plain
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of

BOARD = "2c7d9hJsQd"
BEST, SET, ACES, TIE = "KsTs3c3d", "QsQh4c4d", "AsAh5c5d", "KhTh6c6d"


@pytest.mark.parametrize(
    ("hands", "bets", "options", "expected"),
    [
        ([BEST, SET, ACES], [100, 300, 300], {}, [300, 400, 0]),
        ([BEST, SET], [100, 500], {}, [200, 400]),
        ([BEST, TIE, None], [50, 50, 1], {}, [51, 50, 0]),
        ([BEST, TIE, ""], [50.0, 50, 1], {"button": 0}, [50, 51, 0]),
        ([BEST, SET, None, None], [100, 100, 300, 300], {}, [800, 0, 0, 0]),
        ([BEST, SET], [500, 100], {"folded": [True, False]}, [400, 200]),
        ([BEST, SET], [2**62, 2**62 - 1], {}, [2**63 - 1, 0]),
    ],
)
def test_known_pots(hands, bets, options, expected):
    paid = of.payouts(hands, BOARD, bets, **options)
    assert paid.dtype == np.int64 and paid.tolist() == expected


@pytest.mark.parametrize(
    ("hands", "boards", "bets", "pot", "expected"),
    [
        (["JsThTd6d", "AdTsTc8h"], ["3c2dKcQh8c"], [100_000] * 2, 100_000, [150_000] * 2),
        (
            ["AdJdJcKs", None, "5d2s5c2h"],
            ["2d4hAc7hQs", "TdQc2cKcAh"],
            [4800, 500, 4800],
            200,
            [5150, 0, 5150],
        ),
        ([None, None, "2cTcAdKc", "AhAcAs7h"], ["Th2hKs8h9c"], [1, 2, 6, 6], 20, [0, 0, 0, 35]),
        ([BEST, SET, ACES], [BOARD], [0, 10, 10], 7, [7, 20, 0]),
        ([BEST], [BOARD], [3], 7, [10]),
    ],
)
@pytest.mark.parametrize("call", [of.payouts, of.expected_payouts])
def test_dead_money(call, hands, boards, bets, pot, expected):
    assert call(hands, boards[0], bets, more_boards=boards[1:], pot=pot).tolist() == expected


@pytest.mark.parametrize(
    "options", [{"hilo": True}, {"more_boards": ["3c4h5s9dTc"]}, {"more_boards": ["3c4h5s"] * 2}]
)
def test_identical_hands_get_the_same(options):
    paid = of.payouts(["As2sKdKh", "Ad2dQcQh"], "3c4h5s9dJc", [33, 33], **options)
    assert paid.tolist() == [33, 33]


@given(st.data(), st.integers(1, 6), st.integers(4, 6), st.integers(1, 3), st.booleans())
def test_payouts_equal_the_plain_payout(data, players, size, board_count, hilo):
    deck = data.draw(st.sampled_from([range(52), [*range(36), *range(44, 52)]]))
    cards = random.Random(data.draw(st.integers())).sample(deck, len(deck))
    hands = [[cards.pop() for _ in range(size)] for _ in range(players)]
    shared = 4 if len(cards) < 5 * board_count else data.draw(st.sampled_from([0, 3, 4]))
    early = [cards.pop() for _ in range(shared)]
    boards = [early + [cards.pop() for _ in range(5 - shared)] for _ in range(board_count)]
    bets = data.draw(
        st.lists(st.integers(0, 9) | st.integers(0, 10**15), min_size=players, max_size=players)
    )
    folded = data.draw(
        st.lists(st.booleans(), min_size=players, max_size=players).filter(lambda f: not all(f))
    )
    button = data.draw(st.integers(-players, players - 1))
    live = [None if gone else hand for hand, gone in zip(hands, folded, strict=True)]
    pot = data.draw(st.integers(0, 9))
    options = {"more_boards": boards[1:], "hilo": hilo}
    stakes = {"bets": bets, "button": button, "pot": pot}
    rows = plain.by_pot(live, boards, hilo=hilo, **stakes)
    expected = np.sum(rows, axis=0).tolist()
    assert sum(expected) == sum(bets) + pot
    assert of.payouts(hands, boards[0], folded=folded, **stakes, **options).tolist() == expected
    assert of.payouts(live, boards[0], **stakes, **options).tolist() == expected
    if players > 1:
        assert of.payouts(live, boards[0], by_pot=True, **stakes, **options).tolist() == rows
    shown, stake = of.showdown(live, boards[0], folded=folded, **options), 720 * len(boards)
    even = plain.payouts(live, boards, [stake] * players, hilo)
    assert shown.shares * stake * players == pytest.approx(even)
    assert shown.high.shape == (board_count, players)[board_count == 1 :]
    assert (shown.high[..., folded] == 65535).all() and (
        not hilo or (shown.low[..., folded] == of.NO_LOW).all()
    )


@pytest.mark.parametrize("hilo", [False, True])
def test_expected_pots_are_the_mean_over_the_rivers(hilo):
    hands, turns = of.deal(6, players=4, board_cards=4, seed=3)
    bets = np.array([[0, 5, 9, 30], [7, 7, 7, 7], [9, 2, 5, 9]] * 2)
    pots, folded = np.array([3, 0, 0, 0, 4, 1]), np.arange(24).reshape(6, 4) % 7 == 3
    options = {"folded": folded, "pot": pots, "hilo": hilo}
    found = of.expected_payouts(hands, turns, bets, by_pot=True, **options)
    assert found.sum(axis=1) == pytest.approx(of.expected_payouts(hands, turns, bets, **options))
    for row in range(6):
        live = [None if folded[row, seat] else hands[row, seat].tolist() for seat in range(4)]
        exact = {"bets": [*map(Fraction, bets[row].tolist())], "pot": int(pots[row]), "hilo": hilo}
        rivers = set(range(52)) - {*hands[row].flat, *turns[row]}
        paid = [plain.by_pot(live, [[*turns[row].tolist(), river]], **exact) for river in rivers]
        assert found[row] == pytest.approx(np.array(paid, dtype=float).mean(axis=0))


def test_a_large_batch_broadcasts_and_equals_its_rows_and_dask():
    hands, boards = of.deal(20_000, players=5, seed=1)
    generator = np.random.default_rng(1)
    bets, folded = generator.integers(0, 50, (20_000, 5)), generator.random((20_000, 5)) < 0.3
    folded[:, 2], buttons = False, generator.integers(5, size=20_000)
    paid = of.payouts(hands, boards, bets, folded=folded, button=buttons, hilo=True, threads=2)
    assert_array_equal(paid.sum(axis=1), bets.sum(axis=1))
    for row in range(0, 20_000, 997):
        live = [
            None if gone else hand
            for hand, gone in zip(hands[row].tolist(), folded[row], strict=True)
        ]
        assert paid[row].tolist() == plain.payouts(
            live, [boards[row].tolist()], bets[row].tolist(), True, buttons[row]
        )
    assert of.payouts([BEST, SET], BOARD, [[1, 1], [2, 5]]).tolist() == [[2, 0], [4, 3]]

    da = pytest.importorskip("dask.array")
    lazy, second = da.from_array(hands, chunks=(7000, 2, 4)), boards[:, [2, 0, 1, 3, 4]]
    assert_array_equal(
        of.payouts(lazy, boards, bets, folded=folded, button=buttons, hilo=True), paid
    )
    shown = of.showdown(lazy, boards, folded=folded, more_boards=[second])
    assert_array_equal(
        shown.high, of.showdown(hands, boards, folded=folded, more_boards=[second]).high
    )
    turns = boards[:50, :4]
    assert_array_equal(
        of.expected_payouts(lazy[:50], turns, bets[:50]),
        of.expected_payouts(hands[:50], turns, bets[:50]),
    )
    for call in (of.payouts, of.expected_payouts):
        tables, pots = (boards[:50], bets[:50]), np.arange(50)
        assert_array_equal(
            call(lazy[:50], *tables, pot=da.from_array(pots, chunks=20), by_pot=True),
            call(hands[:50], *tables, pot=pots, by_pot=True),
        )
    assert of.payouts([BEST, None], BOARD, da.from_array([[3, 2]])).compute().tolist() == [[5, 0]]
    bets[15_000, 1] = -1
    with pytest.raises(of.CardError, match="row 15000: player 2's bet, -1, is negative"):
        of.payouts(lazy, boards, bets).compute()


@pytest.mark.parametrize("call", [of.showdown, of.payouts, of.expected_payouts])
def test_a_card_on_two_boards_that_have_parted_is_refused(call):
    bets, fine, stray = [] if call == of.showdown else [[5, 5]], "2c7d9hJs6h", "2d8dJs5h6h"
    with pytest.raises(of.CardError, match=r"^Js is on both .* as in Js2c7d9hQd and Js2d8d5h6h"):
        call([BEST, SET], BOARD, *bets, more_boards=[stray])
    advised = call([BEST, SET], "Js2c7d9hQd", *bets, more_boards=["Js2d8d5h6h"])
    assert_array_equal(advised if bets else 10 * advised.shares, [5, 5])
    for seconds, cause in [
        ([fine, stray, "KsKdKc"], "row 1: Js is on both"),
        ([fine, "KsKdKc", stray], "row 1: Ks is in both"),
        ([fine, "2d8dJsJs6h"], "row 1: Js is twice"),
    ]:
        with pytest.raises(of.CardError, match=cause):
            call([BEST, SET], BOARD, *bets, more_boards=[seconds])


@pytest.mark.parametrize(("players", "most"), [(2, 3), (6, 9), (11, 2**58)])
def test_many_high_only_tables_equal_the_sum_of_their_pots(players, most):
    hands, boards = of.deal(5001, players=players, seed=4)
    generator = np.random.default_rng(4)
    bets, pots = generator.integers(most, size=(5001, players)), generator.integers(3, size=5001)
    folded = generator.random((5001, players)) < 0.3
    folded[:, 1] = False
    paid = of.payouts(hands, boards, bets, folded=folded, pot=pots)
    by_pot = of.payouts(hands, boards, bets, folded=folded, pot=pots, by_pot=True)
    assert_array_equal(paid, by_pot.sum(axis=1))
    for row in range(0, 5001, 200):
        live = [None if folded[row, seat] else hands[row, seat].tolist() for seat in range(players)]
        table = live, [boards[row].tolist()], bets[row].tolist()
        assert by_pot[row].tolist() == plain.by_pot(*table, pot=int(pots[row]))


def test_a_bad_table_among_many_is_named():
    hands, boards = of.deal(5000, players=3, seed=5)
    bets, folded = [1, 2, 3], np.zeros((5000, 3), dtype=bool)
    folded[4000] = True
    with pytest.raises(of.CardError, match="row 4000: every seat has folded"):
        of.payouts(hands, boards, bets, folded=folded)
    second = boards.copy()
    second[3000, 4] = hands[3000, 2, 0]
    with pytest.raises(of.CardError, match=r"row 3000: .* player 3's hand and board 2"):
        of.showdown(hands, boards, more_boards=[second])
    hands[2000, 0, 0] = hands[2000, 2, 3]
    with pytest.raises(of.CardError, match=r"row 2000: .* player 1's hand and player 3's"):
        of.payouts(hands, boards, bets, folded=folded)


def test_real_pots(samples):
    pots = [json.loads(line) for line in (samples / "pots.jsonl").read_text().splitlines()]
    assert len(pots) == 193
    for pot in pots:
        first, *more = pot["boards"]
        paid = of.payouts(pot["hands"], first, pot["bets"], more_boards=more, hilo=pot["hilo"])
        assert abs(paid - pot["paid"]).max() <= (pot["rake"] and pot["rake"] + 5)


@pytest.mark.parametrize("hilo", [False, True])
def test_stacks_equal_those_of_pokerkits_engine(hilo):
    pokerkit = pytest.importorskip("pokerkit")
    hand_types = (pokerkit.OmahaHoldemHand, pokerkit.OmahaEightOrBetterLowHand)[: 1 + hilo]
    variant = type("Game", (pokerkit.PotLimitOmahaHoldem,), {"hand_types": hand_types})
    automatic = set(pokerkit.Automation) - {
        pokerkit.Automation.HOLE_CARDS_SHOWING_OR_MUCKING,
        pokerkit.Automation.HAND_KILLING,
    }
    chip, side_pots = 240, 0  # every split of this many is whole, as odd chips differ
    for seed in range(25):
        random.seed(seed)
        stacks = [chip * random.randint(3, 30) for _ in range(random.randint(2, 5))]
        state = variant.create_state(
            tuple(automatic), True, 0, (chip, 2 * chip), 2 * chip, stacks, len(stacks)
        )
        hands, folded = [list(cards) for cards in state.hole_cards], [False] * len(stacks)
        while state.actor_index is not None:
            choice, seat = random.random(), state.actor_index
            if choice < 0.15 and state.checking_or_calling_amount:
                folded[seat] = bool(state.fold())
            elif choice < 0.6 and state.can_complete_bet_or_raise_to():
                state.complete_bet_or_raise_to(state.max_completion_betting_or_raising_to_amount)
            else:
                state.check_or_call()
        if not state.status:  # all but one folded
            continue
        bets, side_pots = (
            [a - b for a, b in zip(stacks, state.stacks, strict=True)],
            side_pots + len(list(state.pots)) - 1,
        )
        with warnings.catch_warnings(action="ignore"):
            while state.status:
                state.kill_hand() if state.can_kill_hand() else state.show_or_muck_hole_cards(True)
        paid = of.payouts(hands, state.get_board_cards(0), bets, folded=folded, hilo=hilo)
        assert (paid - bets).tolist() == state.payoffs
    assert side_pots > 5


@pytest.mark.parametrize("call", [of.payouts, of.expected_payouts])
@pytest.mark.parametrize(
    ("bets", "options", "cause"),
    [
        ([[1, 1], [1, -5]], {}, "row 1: player 2's bet, -5, is negative"),
        ([[1, 1], [12.5, 1]], {}, "row 1: player 1's bet, 12.5, is not a whole number"),
        ([[1, 1], [np.nan, 1]], {}, "row 1: player 1's bet, nan"),
        ([[1, 1], [None, 1]], {}, "row 1: player 1's bet, None"),
        (["1", "2"], {}, "player 1's bet, '1', is text"),
        (np.ma.array([[1, 1]] * 2, mask=[[0, 0], [0, 1]]), {}, "row 1: player 2's .* masked"),
        ([1, 1], {"more_boards": pd.Series(["2c3h4h"] * 2)}, "put each column of them in a list"),
        ([[1, 1], [1, 1, 1]], {}, "row 1: bets is for 3 seats, and the table has 2"),
        ([1, 1, 1], {}, "bets is for 3 seats"),
        ([[1, 1]] * 3, {}, "does not match bets"),
        ([[1, 1], [2**62, 2**62]], {}, "row 1: the bets add up to more than"),
        ([[1, 1], [2**70, 1]], {}, "row 1: the bets add up"),
        (np.uint64([[1, 1], [2**63, 2**63]]), {}, "row 1: the bets add up"),
        ([1, 1], {"folded": [[0, 0], [1, 1]]}, "row 1: every seat has folded"),
        ([1, 1], {"pot": [0, -1]}, "row 1: the pot, -1, is negative"),
        ([1, 1], {"pot": 0.5}, "^the pot, 0.5, is not a whole number"),
        ([1, 1], {"pot": "5"}, "the pot, '5', is text"),
        ([1, 1], {"pot": True}, "the pot, True, is not a whole number"),
        ([1, 1], {"pot": None}, "pot must be a number"),
        ([1, 1], {"pot": [1, 2, 3]}, "does not match pot"),
        ([1, 1], {"pot": [[1], [2, 3]]}, "pot must be one number"),
        ([1, 1], {"pot": np.ma.array([1, 1], mask=[0, 1])}, "row 1: the pot is masked"),
        ([1, 1], {"pot": pd.Series([1, None], dtype="Int64")}, "row 1: the pot is missing"),
        ([1, 1], {"pot": [0, 2**63 - 2]}, "row 1: the bets add up"),
        ([1, 1], {"pot": 2**70}, "the bets add up"),
        (None, {}, "bets must have"),
        (pd.Series([1, None], dtype="Int64"), {}, "player 2's bet, .*, is missing"),
        ([1, 1], {"folded": pd.Series([None, 0], dtype="boolean")}, "player 1's .* is missing"),
        ([1, 1], {"folded": [0, 2]}, "true or false"),
        (
            [1, 1],
            {"folded": [0, 1], "more_boards": [["2c3h4h", "Qs3h4h"]]},
            "row 1: Qs is in both player 2's hand and board 2",
        ),
    ],
)
def test_errors(call, bets, options, cause):
    with pytest.raises(of.CardError, match=cause):
        call([[BEST, SET]] * 2, BOARD, bets, **options)


def test_an_empty_seat_counts_as_folded():
    for hands in [BEST, None], [BEST, ""]:
        assert of.showdown(hands, BOARD).shares.tolist() == [1, 0]
    with pytest.raises(of.CardError, match="every seat has folded"):
        of.showdown([BEST, None], BOARD, folded=[True, False])
    with pytest.raises(of.CardError, match="every seat has folded"):
        of.payouts([None, None], BOARD, [1, 1])
    with pytest.raises(of.CardError, match="button is at index 2"):
        of.payouts([BEST, SET], BOARD, [1, 1], button=2)
    with pytest.raises(of.CardError, match="row 1: the button is masked"):
        of.payouts([BEST, SET], BOARD, [1, 1], button=np.ma.array([0, 0], mask=[0, 1]))
    for call in (of.payouts, of.expected_payouts):
        with pytest.raises(of.CardError, match="by_pot needs two seats"):
            call([BEST], BOARD, [1], by_pot=True)


@pytest.mark.parametrize("tables", [1, 3000])
@pytest.mark.parametrize("board", ["", "2c", BOARD])
def test_the_last_seat_needs_no_board(board, tables):
    hands = np.broadcast_to(of.parse_cards([BEST, SET]), (tables, 2, 4))
    assert (
        of.payouts(hands, board, [5, 10], folded=[True, False], hilo=True).tolist()
        == [[0, 15]] * tables
    )
    with pytest.raises(of.CardError, match="row 1: the board has 2 cards"):
        of.payouts([[BEST, None], [BEST, SET]], "2c7d", [5, 5])


@pytest.mark.parametrize("library", [pd, pl])
def test_frames(library):
    hands = library.DataFrame({"a": [BEST, SET], "b": [SET, None]})
    assert of.payouts(hands, BOARD, library.Series([[1, 2], [3, 4]])).tolist() == [[2, 1], [6, 1]]
    bets = library.DataFrame({"a": [1, 3], "b": [2, 4]})
    assert of.payouts(hands.head(0), BOARD, bets.head(0)).shape == (0, 2)
    with pytest.raises(of.CardError, match="the same number of players"):
        of.payouts([[BEST, SET, ACES], [BEST, SET]], BOARD, [[1, 2, 3], [1, 2]])


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
@pytest.mark.parametrize("call", [of.payouts, of.expected_payouts])
def test_nullable_columns(call, backend):
    def frame(**columns):
        return pd.DataFrame(columns, dtype=object).convert_dtypes(dtype_backend=backend)

    hands = frame(a=[BEST, BEST], b=[SET, SET], c=[ACES, None])
    bets = frame(a=[1, 2], b=[3, 2], c=[3, None])
    folded = frame(a=[True, False], b=[False, False], c=[False, None])
    paid = call(hands, BOARD, bets, folded=folded, pot=frame(pot=[10, 0])["pot"])
    assert paid.tolist() == [[0, 17, 0], [4, 0, 0]]
    assert call(hands[:1], BOARD, bets[:1], folded=folded[:1]).tolist() == [[0, 7, 0]]
    assert of.showdown(hands, BOARD, folded=folded).shares.tolist() == [[0, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("call", [of.batch_equity, of.expected_payouts, of.payouts])
def test_another_thread_may_refill_the_input(call):
    hands, boards = of.deal(6000, players=3, board_cards=4, seed=2)
    arrays = [hands, boards, np.ones((6000, 3), dtype=np.int64)][: 2 + (call != of.batch_equity)]
    legal = [array.copy() for array in arrays]
    noise = np.random.default_rng(2).integers(-200, 200, hands.size)
    done = threading.Event()

    def refill():
        while not done.wait(0.002):
            for array in arrays:
                array.flat = noise
            done.wait(0.002)
            for array, content in zip(arrays, legal, strict=True):
                array[:] = content

    expected = call(*arrays)
    (thread := threading.Thread(target=refill)).start()
    try:
        for _ in range(25):
            with suppress(of.CardError):
                assert call(*arrays, threads=1).shape == expected.shape
    finally:
        done.set()
        thread.join()
    assert_array_equal(call(*arrays), expected)


def test_a_table_of_one_column_is_that_column():
    import duckdb
    import pandas as pd

    hands, boards = of.deal(3, players=2, seed=1)
    for pots in (pd.DataFrame({"pot": [0, 1, 2]}), duckdb.sql("select * from range(3)")):
        paid = of.payouts(hands, boards, np.full((3, 2), 5), pot=pots)
        assert paid.sum(axis=-1).tolist() == [10, 11, 12]


@pytest.mark.parametrize("call", [of.payouts, of.expected_payouts])
def test_a_pot_for_each_seat_is_refused(call):
    hands, bets = [BEST, SET], [100, 100]
    for tables, pot in (hands, [5, 40]), ([hands], [5, 40]), ([hands], [[5, 40]]):
        with pytest.raises(of.CardError, match=r"their sum, as `pot=45`.* a row for each"):
            call(tables, BOARD, bets, pot=pot)
    with pytest.raises(of.CardError, match="a number for each of the 2 seats"):
        call([hands] * 2, BOARD, bets, pot=[[5, 40], [0, 0]])
    assert call(hands, BOARD, bets, pot=45).tolist() == [245, 0]
    assert call(hands, BOARD, [bets] * 2, pot=[5, 40]).tolist() == [[205, 0], [240, 0]]
    assert call([hands] * 2, BOARD, bets, pot=[5, 40]).tolist() == [[205, 0], [240, 0]]


def test_dask_pots_are_refused_by_their_whole_shape_and_not_by_a_block():
    da = pytest.importorskip("dask.array")
    paid = of.payouts([BEST, SET], BOARD, [1, 1], pot=da.arange(5, chunks=2))
    assert paid.compute()[:, 0].tolist() == [2, 3, 4, 5, 6]
    with pytest.raises(of.CardError, match="their sum"):
        of.payouts([BEST, SET], BOARD, [1, 1], pot=da.arange(2)).compute()


def test_a_list_of_masked_rows_keeps_its_masks():
    bets = list(np.ma.array([[5, 5], [5, 9]], mask=[[0, 0], [0, 1]]))
    with pytest.raises(of.CardError, match="row 1: player 2's entry in bets is masked"):
        of.payouts(*of.deal(2, players=2, seed=1), bets)
