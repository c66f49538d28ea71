"""Equity with ranges among the players."""

import numpy as np
import pytest
from enumeration import assert_counts, enumerated
from numpy.testing import assert_allclose

import omaha_fast as of
from omaha_fast._equity.counting import counted
from omaha_fast._equity.reading import read_matchup
from omaha_fast._equity.result import summarise
from omaha_fast._equity.sweeping import swept
from omaha_fast._lookup.game import Game

FIRST = "AsAh[2-3][Ks,Kd]@40,As2s3h[4-5],AsKsQsJs@7.5"
SECOND = "A2Ks3h,KdKh[As,3s][4s,2d]@25"
THIRD = "[As,Ad]4h5h[6s,Kd,2s],QsJs9d9c@10"


def weighted_hands(text, hole_cards=4):
    held = of.Range(text, hole_cards=hole_cards)
    return list(zip(held.hands.tolist(), held.weights, strict=True))


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize("board", ["6s7s8h", "4s5d6hTs", "2h7s8s9s3c"])
def test_both_exact_methods_equal_a_loop_over_pairs(board, hilo):
    expected = enumerated(
        [weighted_hands(FIRST), weighted_hands(SECOND)], of.parse_cards(board).tolist(), [20], hilo
    )
    matchup = read_matchup([FIRST, SECOND], board, [20], Game(hilo), None)
    for method in (counted, swept):
        assert_counts(summarise(matchup, method.solve(matchup, 2, False)), expected)


@pytest.mark.parametrize(
    ("hole_cards", "players"),
    [(4, ["AA", "KK@50,A2$ds"]), (5, ["AAKK", "Ax2x3x4y@30,QQJJ"]), (6, ["AAKsKhQs", "AsKd234"])],
)
def test_the_exact_methods_agree_on_wide_ranges(hole_cards, players):
    matchup = read_matchup(players, "4s7s8hTd2c", "", Game(True, "no-wheel"), hole_cards)
    first, second = (method.solve(matchup, 2, False) for method in (counted, swept))
    assert first.deals == second.deals
    assert_allclose(first.columns, second.columns, rtol=1e-12)


def test_three_ranges_exactly_and_by_sampling():
    players, board = [FIRST, SECOND, THIRD], "7s8h6dTs"
    expected = enumerated(
        list(map(weighted_hands, players)), of.parse_cards(board).tolist(), hilo=True
    )
    assert_counts(of.equity(players, board, hilo=True, method="exact"), expected)
    sampled = of.equity(players, board, hilo=True, method="sample", trials=400_000, seed=1)
    assert (abs(sampled.equity - expected["equity"]) < 4 * sampled.stderr).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "players",
    [
        ["AAA,2c3c4c5c@0.01%", "AAA,KsKhQsQh@0.03%"],
        ["AAKK,2c3c4c5c@0.01%", "AAQQ,6d7d8d9d@0.01%", "AAJJ,ThTs9h9s@0.05%"],
    ],
)
def test_ranges_that_rarely_fit_are_sampled_without_bias(players):
    exact = of.equity(players, "7c8s2d", method="exact").equity[0]
    results = [
        of.equity(players, "7c8s2d", method="sample", trials=20_000, seed=seed)
        for seed in range(16)
    ]
    misses = np.array([(result.equity[0] - exact) / result.stderr[0] for result in results])
    assert abs(misses.mean()) < 0.9 and 0.5 < misses.std() < 1.6
    assert results[0].stderr[0] < 0.01 and results[0].deals == 20_000


def test_a_crowded_table_of_equal_ranges_is_even():
    one, two = (
        of.equity(["30%"] * 7, trials=50_001, seed=1, threads=threads) for threads in (1, 2)
    )
    assert abs(one.equity - 1 / 7).max() < 4 * one.stderr.max() < 0.02
    assert one.equity.tolist() == two.equity.tolist() and one.deals == 50_001


@pytest.mark.parametrize(
    ("players", "board", "method", "cause"),
    [
        (["AA!AA", "*"], "", "auto", "player 1's range 'AA!AA' is empty"),
        (["AsAhAdKs", "AA"], "", "auto", "player 2's range 'AA' has no hand that fits"),
        (["AAA", "AA"], "2c3c4c", "exact", "'AAA' and 'AA' cannot be dealt together"),
        (["As*", "AsK"], "2c3c4c", "exact", "cannot be dealt together"),
        (["AAAK", "AAQQ", "2s2h2d3s"], "2c3c4c", "exact", "cannot be dealt together"),
        (["AA", "AA", "AA$ds"], "", "auto", r"'AA', 'AA' and 'AA\$ds' cannot be dealt together"),
    ],
)
def test_impossible_ranges_are_named(players, board, method, cause):
    with pytest.raises(of.RangeError, match=cause):
        of.equity(players, board, method=method)


@pytest.mark.parametrize(
    ("player", "combos"),
    [
        ("[as, ks, 10d, 2c]", 1),
        ("As-Ks-Td-2c", 1),
        ("As Ks", 861),
        ("AsKs,QsJs", 1721),
        ("AsKs-KsQs", 1681),
        ("[As,Ks]", 23821),
        ("AsKsTd2c,AhKhTh2h", 2),
    ],
)
def test_text_is_read_as_cards_or_as_a_range(player, combos):
    assert of.equity([player, "3c3d3h3s"], "4c4d4h4s", trials=1).combos[0] == combos


def test_a_range_object_sets_the_hand_size():
    assert of.equity([of.Range("AAKKQ", hole_cards=5), "*"], trials=10).combos[0] == 144
    with pytest.raises(of.CardError, match="one size"):
        of.equity([of.Range("AAKKQ", hole_cards=5), "2c3c4c5c"])


def test_equity_by_hand():
    board = "6s7s8h"
    overall = of.equity([FIRST, SECOND], board, hilo=True, method="exact").equity
    curves = of.equity_by_hand([FIRST, SECOND], board, hilo=True)
    for curve, rival, equity in zip(curves, [SECOND, FIRST], overall, strict=True):
        assert curve.exact and (np.diff(curve.equity) <= 0).all()
        assert curve.equity @ curve.weights == pytest.approx(equity)
        assert_allclose(
            curve.equity,
            [of.equity([hand, rival], board, hilo=True).equity[0] for hand in curve.hands],
        )
    preflop = of.equity_by_hand(["AsAhKsKh", "JdTd9c8c"], seed=1)[0]
    assert not preflop.exact and preflop.equity[0] == pytest.approx(0.615, abs=0.06)


@pytest.mark.parametrize(
    "text",
    [
        *["9s8s7h6h-", "9s8s7h6h–", "As–Js", "As-Js,Ah-Jh", "[As-Ts,Ah-Th]"],
        *["[As,Ks][Qs,Js]", "(As,Ks),(Qs,Js)", "[As-]KsQdJh"],
    ],
)
def test_range_text_that_also_spells_cards_is_a_range(text):
    board = "2c2d2h3c3d"
    as_text, as_range = (of.equity([held, "4c4d5c5d"], board) for held in (text, of.Range(text)))
    assert as_text.combos[0] == as_range.combos[0] > 1


@pytest.mark.parametrize(
    "text", ["As-Ks-Qd-Jh", "As–Ks–Qd–Jh", "[as, ks, qd, jh]", "('As', 'Ks', 'Qd', 'Jh')"]
)
def test_a_hand_laid_out_card_by_card_is_a_hand(text):
    assert of.equity([text, "4c4d5c5d"], "2c2d2h3c3d").players[0] == "AsKsQdJh"


def test_small_weights_stay_as_written():
    result = of.equity(["AhAd9c9d", "KsJs8c8d,*@0.0001%"], "Qs7d2h9sTs")
    assert result.equity[0] == pytest.approx(0.06146559, abs=6e-9)


def test_ranges_from_arrays_play_with_any_weights():
    held = [of.Range(text) for text in (FIRST, SECOND)]
    random = np.random.default_rng(1)
    weights = [random.random(len(one)) * 10.0 ** random.choice([0, -12], len(one)) for one in held]
    players = [of.Range.from_weights(w, one.hands) for w, one in zip(weights, held, strict=True)]
    seats = [list(zip(one.hands.tolist(), one.weights, strict=True)) for one in players]
    expected = enumerated(seats, of.parse_cards("4s5d6hTs").tolist(), hilo=True)
    matchup = read_matchup(players, "4s5d6hTs", "", Game(hilo=True), None)
    for method in (counted, swept):
        assert_counts(summarise(matchup, method.solve(matchup, 2, False)), expected)
    sampled = of.equity(players, "4s5d6hTs", hilo=True, method="sample", trials=20_000, seed=1)
    assert abs(sampled.equity[0] - expected["equity"][0]) < 4 * sampled.stderr[0]


def test_wide_five_card_ranges_are_swept():
    ours, theirs = of.equity_by_hand(["AA", "K"], "Qs7d2h9sTs", hole_cards=5)
    assert len(ours.hands) + len(theirs.hands) > 281_250
    one = of.equity([ours.hands[5000], "K"], "Qs7d2h9sTs").equity[0]
    assert ours.equity[5000] == pytest.approx(one, rel=1e-12)


@pytest.mark.parametrize("board", ["6s7s8h", "4s5d6hTs"])
def test_equity_by_card_for_ranges(board):
    by_card = of.equity_by_card([FIRST, SECOND], board, hilo=True)
    assert len(by_card) >= 52 - len(board) // 2 - 2
    for card, equities in by_card.items():
        assert_allclose(equities, of.equity([FIRST, SECOND], board + card, hilo=True).equity)


@pytest.mark.parametrize("board", ["7s8h6dTs", "4s5s6hTs2c"])
@pytest.mark.parametrize(
    ("players", "mucked"),
    [([FIRST, SECOND], [THIRD]), ([THIRD, "AhAc2h3d"], [SECOND, "As[7,8]Jh9h@50,3s3c8c8d"])],
)
def test_mucked_ranges_take_cards_and_cannot_win(players, mucked, board):
    seats, folded = (list(map(weighted_hands, texts)) for texts in (players, mucked))
    expected = enumerated(seats, of.parse_cards(board).tolist(), hilo=True, mucked=folded)
    options = {"hilo": True, "mucked": mucked}
    assert_counts(of.equity(players, board, method="exact", **options), expected)
    sampled = of.equity(players, board, method="sample", trials=50_000, seed=1, **options)
    assert (abs(sampled.equity - expected["equity"]) <= 4 * sampled.stderr + 1e-12).all()
    assert_allclose(sampled.quartered, expected["quartered"], atol=0.01)


def test_known_mucked_cards_are_dead():
    hands = ["AsAhKsKh", "JdTd9c8c"]
    mucked = of.equity(hands, "Qs7d2h", mucked=["AdAcQdQc", "8d7c", "*"])
    assert mucked.equity.tolist() == of.equity(hands, "Qs7d2h", "AdAcQdQc8d7c").equity.tolist()
    assert mucked.players == tuple(hands)


def test_mucked_ranges_that_seldom_fit():
    question = ["KK$ds", "AhQhJd9d"], "7c8s2d5s"
    mucked = ["AA2s2h,KKKc3c@0.1%", "AA3s3h,4c4d5c5d@0.01%"]
    exact = of.equity(*question, mucked=mucked, method="exact")
    sampled = of.equity(*question, mucked=mucked, method="sample", trials=20_000, seed=1)
    assert abs(sampled.equity[0] - exact.equity[0]) < 4 * sampled.stderr[0]


@pytest.mark.parametrize(
    ("mucked", "cause"),
    [
        ("AA", "mucked must be a list"),
        (["As2c"], "As is in both player 1's hand and player 3's hand"),
        (["AAA"], "player 3's range 'AAA' has no hand that fits"),
        (["*"] * 10, "too few cards"),
        (["AA", "AA"], "cannot be dealt together"),
    ],
)
def test_bad_mucked_players(mucked, cause):
    with pytest.raises(ValueError, match=cause):
        of.equity(["AsAhKsKh", "JdTd9c8c"], "Qs7d2h3c4c", mucked=mucked)
