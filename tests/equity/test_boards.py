"""Equity and expected chips with side pots and several boards."""

import re
from contextlib import nullcontext
from fractions import Fraction
from itertools import combinations

import numpy as np
import plain_payouts
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import omaha_fast as of


def joint_runouts(boards, deck):
    if not boards:
        yield []
        return
    for more in combinations(deck, 5 - len(boards[0])):
        for rest in joint_runouts(boards[1:], [card for card in deck if card not in more]):
            yield [[*boards[0], *more], *rest]


def random_table(seed, spare):
    random = np.random.default_rng(seed)
    cards = random.permutation([range(52), [*range(32), *range(48, 52)]][seed % 2]).tolist()
    hands = [[cards.pop() for _ in range(4 + seed % 3 // 2)] for _ in range(random.integers(2, 5))]
    flop = [cards.pop() for _ in range(3)]
    boards = [[flop, flop], [flop, cards[-4:]], [[*flop, cards[-1]], [*flop, cards[-2]], flop]][
        seed % 3
    ]
    deck = cards[:spare]
    return random, hands, boards, deck, sorted(set(range(52)).difference(deck, *hands, *boards))


@pytest.mark.parametrize("seed", range(12))
def test_equity_on_several_boards_equals_enumeration(seed):
    _, hands, boards, deck, dead = random_table(seed, 7)
    hilo = seed % 2 == 1
    first, *more = np.array(list(joint_runouts(boards, deck))).transpose(1, 0, 2)
    shown = of.showdown(hands, first, more_boards=more, hilo=hilo)
    options = {"more_boards": boards[1:], "hilo": hilo}
    exact = of.equity(hands, boards[0], dead, **options)
    assert (exact.exact, exact.deals) == (True, len(first))
    assert_allclose(exact.equity, shown.shares.mean(axis=0), atol=1e-12)
    assert_allclose(exact.win, (shown.shares > 1 - 1e-9).mean(axis=0), atol=1e-12)
    assert_allclose(exact.win + exact.tie, (shown.shares > 0).mean(axis=0), atol=1e-12)
    if hilo:
        quartered = (shown.shares > 0) & (shown.shares < 0.25 + 1e-9)
        assert_allclose(exact.quartered, quartered.mean(axis=0), atol=1e-12)
    sampled = of.equity(hands, boards[0], dead, method="sample", trials=4000, seed=1, **options)
    assert (abs(sampled.equity - exact.equity) <= 4 * sampled.stderr + 1e-9).all()
    assert_allclose(sampled.stderr, shown.shares.std(axis=0) / 4000**0.5, rtol=0.25, atol=2e-4)
    assert_allclose([sampled.win, sampled.tie], [exact.win, exact.tie], atol=0.035)


def test_two_flops():
    result = of.equity(["AsAhKsKh", "JdTd9c8c"], "Qs7d2h", more_boards=["9d8d3c"])
    assert result.exact and result.equity[0] == pytest.approx(0.49644381, abs=6e-9)
    assert not of.equity(["AsAhKsKh", "QQ"], "Qs7d2h", more_boards=["9d8d3c"], trials=9).exact
    for options, cause in [
        ({"more_boards": "9d8d3c"}, "a list of boards"),
        ({"more_boards": ["As8d3c"]}, "As is in both player 1's hand and board 2"),
        ({"more_boards": [""] * 9}, "too few cards"),
        ({"more_boards": [""], "method": "exact"}, "only known hands"),
    ]:
        with pytest.raises(ValueError, match=cause):
            of.equity(["AsAhKsKh", "QQ"], "Qs7d2h", **options)


@pytest.mark.parametrize(
    ("boards", "stray"),
    [
        (["2c7d9hJsQd", "2d8dJs5h6h"], "Js is on both the board and board 2"),
        (["2c7d9hJsQd", "2c7d9h5hQd"], "Qd"),
        (["2c7d9hJsQd", "2c7d9hQdJs"], "Js"),
        (["2c7d9hJs", "3c4c5c6c", "3c4c5cJs"], "Js is on both the board and board 3"),
        (["2c7d9hJsQd", "9h2c7dJs5h"], None),
        (["2c7d9hJsQd", "2c7d9h"], None),
        (["2c7d9hJsQd", "2c8d3s5h6h"], None),
        (["2c7d9hJsQd", "2d8d3s5h6h"], None),
    ],
)
def test_a_card_on_two_boards_after_they_have_parted(boards, stray):
    expecting = nullcontext()
    if stray:
        expecting = pytest.raises(of.CardError, match=f"{stray}.* after they have parted")
    with expecting:
        assert of.equity(["AsAhKsKh", "TsTh4d4h"], boards[0], more_boards=boards[1:]).exact


RIVERS = st.permutations(range(8)).map(lambda cards: cards[:5])


@given(RIVERS, RIVERS, st.integers(0, 5))
def test_boards_are_refused_exactly_when_one_deck_cannot_deal_them(first, others, copied):
    second = [*first[:copied], *(card for card in others if card not in first[:copied])][:5]

    def part_after(cards):
        """The first three may come in any order."""
        flop = min(cards, 3)
        alike = {*first[:flop]} == {*second[:flop]} and first[3:cards] == second[3:cards]
        return alike and not {*first[cards:]} & {*second[cards:]}

    hands = ["AsAhKsKh", "TsTh9d9h"]
    if any(map(part_after, range(6))):
        assert of.equity(hands, first, more_boards=[second]).exact
        return
    with pytest.raises(of.CardError, match="after they have parted") as refusal:
        of.equity(hands, first, more_boards=[second])
    advised = re.search(r"as in (\w+) and (\w+)", refusal.value.cause).groups()
    assert [set(of.parse_cards(board)) for board in advised] == [set(first), set(second)]
    halves = [of.showdown(hands, board).shares / 2 for board in (first, second)]
    assert_allclose(of.equity(hands, advised[0], more_boards=advised[1:]).equity, sum(halves))


@pytest.mark.parametrize("seed", range(18))
def test_expected_payouts_equal_the_mean_of_plain_payouts(seed):
    random, hands, boards, deck, dead = random_table(seed, 6)
    boards = [boards[0][: seed % 4]] if seed >= 9 else boards[: 1 + seed % 2]
    dead = sorted(set(range(52)).difference(deck, *hands, *boards))
    bets, folded = (
        random.choice([0, 7, 50, 300], len(hands)).tolist(),
        random.random(len(hands)) < 0.3,
    )
    folded[seed % 2], hilo = False, seed % 4 > 0
    live = [None if gone else hand for hand, gone in zip(hands, folded, strict=True)]
    paid = [
        plain_payouts.payouts(live, full, list(map(Fraction, bets)), hilo)
        for full in joint_runouts(boards, deck)
    ]
    found = of.expected_payouts(
        hands, boards[0], bets, folded=folded, more_boards=boards[1:], dead=dead, hilo=hilo
    )
    assert_allclose(found, np.mean(paid, axis=0).astype(float), atol=1e-10)


def test_a_short_stack_and_a_folded_hand_stay_out_of_the_deck():
    hands = ["AsAhKsKh", "JdTd9c8c", "7s6h5d4c", "AdAcQdQc"]
    main, side = of.equity(hands[:3], "", hands[3]), of.equity(hands[1:3], "", hands[0] + hands[3])
    found = of.expected_payouts(hands, "", [100, 300, 350, 20], folded=[0, 0, 0, 1])
    expected = [*(320 * main.equity + [0, *(400 * side.equity)] + [0, 0, 50]), 0]
    assert_allclose(found, expected)
