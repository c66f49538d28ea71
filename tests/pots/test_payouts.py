"""Chips: against a plain payout, real pots, and pokerkit's engine."""

import json
import random
import warnings

import numpy as np
import oracle
import pandas as pd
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


@given(st.data(), st.integers(1, 6), st.integers(4, 6), st.integers(1, 3), st.booleans())
def test_payouts_equal_the_plain_payout(data, players, size, board_count, hilo):
    deck = data.draw(st.sampled_from([range(52), [*range(36), *range(44, 52)]]))
    cards = random.Random(data.draw(st.integers())).sample(deck, len(deck))
    hands = [[cards.pop() for _ in range(size)] for _ in range(players)]
    boards = [cards[start : start + 5] for start in range(board_count)]
    bets = data.draw(
        st.lists(st.integers(0, 9) | st.integers(0, 10**15), min_size=players, max_size=players)
    )
    folded = data.draw(
        st.lists(st.booleans(), min_size=players, max_size=players).filter(lambda f: not all(f))
    )
    button = data.draw(st.integers(-players, players - 1))
    live = [None if gone else hand for hand, gone in zip(hands, folded, strict=True)]
    expected, options = (
        oracle.payouts(live, boards, bets, hilo, button),
        {"more_boards": boards[1:], "hilo": hilo},
    )
    assert sum(expected) == sum(bets)
    assert (
        of.payouts(hands, boards[0], bets, folded=folded, button=button, **options).tolist()
        == expected
    )
    assert of.payouts(live, boards[0], bets, button=button, **options).tolist() == expected
    shown, stake = of.showdown(live, boards[0], folded=folded, **options), 720 * len(boards)
    even = oracle.payouts(live, boards, [stake] * players, hilo)
    assert shown.shares * stake * players == pytest.approx(even)
    assert shown.high.shape == (board_count, players)[board_count == 1 :]
    assert (shown.high[..., folded] == 65535).all() and (
        not hilo or (shown.low[..., folded] == of.NO_LOW).all()
    )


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
        assert paid[row].tolist() == oracle.payouts(
            live, [boards[row].tolist()], bets[row].tolist(), True, buttons[row]
        )
    assert of.payouts([BEST, SET], BOARD, [[1, 1], [2, 5]]).tolist() == [[2, 0], [4, 3]]

    da = pytest.importorskip("dask.array")
    lazy, second = da.from_array(hands, chunks=(7000, 2, 4)), np.roll(boards, 1, axis=1)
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
    assert of.payouts([BEST, None], BOARD, da.from_array([[3, 2]])).compute().tolist() == [[5, 0]]
    bets[15_000, 1] = -1
    with pytest.raises(of.CardError, match="row 15000: player 2's bet, -1, is negative"):
        of.payouts(lazy, boards, bets).compute()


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


def test_only_a_folded_seat_may_be_empty_at_a_showdown():
    for hands, folded in (([BEST, None], None), ([BEST, ""], None), ([BEST, None], [True, False])):
        with pytest.raises(of.CardError, match="player 2's hand"):
            of.showdown(hands, BOARD, folded=folded)
    with pytest.raises(of.CardError, match="every seat has folded"):
        of.payouts([None, None], BOARD, [1, 1])
    with pytest.raises(of.CardError, match="button is at index 2"):
        of.payouts([BEST, SET], BOARD, [1, 1], button=2)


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
