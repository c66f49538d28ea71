import ctypes
from dataclasses import astuple
from functools import partial

import numba
import numpy as np
import pytest
from phevaluator import _pheval

import omaha_fast as of

FEW = 20_000  # deals, as the baseline takes tens of microseconds for each
evaluate, made_hand, nut_rank, draws = (
    partial(call, threads=1) for call in (of.evaluate, of.made_hand, of.nut_rank, of.draws)
)
five_cards = ctypes.CDLL(_pheval.__file__).evaluate_5cards
five_cards.argtypes, five_cards.restype = [ctypes.c_int] * 5, ctypes.c_int


def flops(deals):
    return lambda number: of.deal(deals, seed=number, board_cards=3)


@numba.njit
def plain_nut_ranks(holes, boards):
    """The baseline's five-card function over the hand's pairs, then over the unseen pairs."""
    ranks, last_made = np.ones(len(holes), np.uint8), np.full(7463, -1)
    unseen = np.empty(45, np.uint8)
    for row in range(len(holes)):
        hole, (a, b, c), own, seen, count = holes[row], boards[row], 7462, 0, 0
        for second in range(4):
            seen |= 1 << hole[second]
            for first in range(second):
                own = min(own, five_cards(a, b, c, hole[first], hole[second]))
        for card in range(52):
            if not (seen >> card) & 1 and card != a and card != b and card != c:
                unseen[count], count = card, count + 1
        for second in range(45):
            for first in range(second):
                score = five_cards(a, b, c, unseen[first], unseen[second])
                if score < own and last_made[score] != row:
                    last_made[score] = row
                    ranks[row] += 1
    return ranks


def test_made_hand(race):
    def agree(made, scores):
        return np.array_equal(np.minimum(made, 6), np.minimum(of.category(scores), 6))

    race(
        "reading",
        "`made_hand`",
        made_hand,
        evaluate,
        against="`evaluate`",
        agree=agree,
        prepare=flops(1_000_000),
        deals=1_000_000,
    )


def test_nut_rank(race):
    race(
        "reading",
        "`nut_rank`",
        nut_rank,
        plain_nut_ranks,
        agree=np.array_equal,
        against="the baseline over the unseen pairs",
        prepare=flops(FEW),
        deals=FEW,
    )


def test_draws(race):
    def ours(hole, board):
        return hole[0], board[0], draws(hole, board).nut_outs[0]

    def agree(found, _):
        """The first deal's nut outs, a next card at a time."""
        hole, board, outs = found
        turns = [[*board, card] for card in range(52) if card not in (*hole, *board)]
        return (nut_rank(hole, turns) == 1).sum() == outs

    race(
        "reading",
        "`draws`",
        ours,
        nut_rank,
        against="`nut_rank`",
        agree=agree,
        prepare=flops(FEW),
        deals=FEW,
    )


@pytest.mark.parametrize(("street", "board_cards"), [("flops", 3), ("turns", 4), ("rivers", 5)])
def test_nut_rank_against_the_release(race, release, street, board_cards):
    race(
        "reading",
        f"`nut_rank` on {street}",
        nut_rank,
        partial(release.nut_rank, threads=1),
        against="the release",
        agree=np.array_equal,
        prepare=lambda number: of.deal(10 * FEW, seed=number, board_cards=board_cards),
        deals=10 * FEW,
    )


@pytest.mark.parametrize(("street", "board_cards"), [("flops", 3), ("turns", 4)])
def test_draws_against_the_release(race, release, street, board_cards):
    race(
        "reading",
        f"`draws` on {street}",
        draws,
        partial(release.draws, threads=1),
        against="the release",
        agree=lambda *sides: np.array_equal(*map(astuple, sides)),
        prepare=lambda number: of.deal(FEW, seed=number, board_cards=board_cards),
        deals=FEW,
    )


def test_in_range(race):
    text = "15%:(set+,wrap,nfd)"

    def ours(hole, board):
        return hole, board, of.in_range(text, hole, board, threads=1)

    def agree(found, _):
        """Some rows inside the range and some outside it, against a `Range` on their own flop."""
        hole, board, weights = found
        rows = [*np.flatnonzero(weights)[:2], *np.flatnonzero(weights == 0)[:2]]
        return all(weights[row] == (hole[row] in of.Range(text, board=board[row])) for row in rows)

    race(
        "reading",
        f"`in_range` of `{text}`",
        ours,
        evaluate,
        against="`evaluate`",
        agree=agree,
        prepare=flops(1_000_000),
        deals=1_000_000,
    )


def test_breakdown(race):
    def prepare(number):
        flop = flops(1)(number)[1][0]
        return of.all_hands()[of.valid(of.all_hands(), flop)], flop

    def agree(hits, scores):
        return np.isclose(
            hits.share["straight"], np.mean(of.category(scores) == of.Category.STRAIGHT)
        )

    race(
        "reading",
        "`breakdown` of `*`",
        lambda _, flop: of.breakdown("*", flop, threads=1),
        evaluate,
        against="`evaluate` on its hands",
        agree=agree,
        prepare=prepare,
        rounds=15,
    )


def exact_equity(flop):
    return of.equity(["AA", "15%"], flop, method="exact", threads=1).equity[0]


def test_breakdown_versus(race):
    race(
        "reading",
        "`breakdown` of `AA` versus `15%`",
        lambda flop: of.breakdown("AA", flop, versus="15%", threads=1).overall,
        exact_equity,
        against="exact `equity`",
        agree=np.isclose,
        prepare=lambda number: flops(1)(number)[1],
        rounds=5,
    )


def test_equity_by_card(race):
    def agree(found, _):
        by_card, flop = found
        card = min(by_card)
        return np.isclose(by_card[card][0], exact_equity(of.format_cards(flop) + card))

    race(
        "reading",
        "`equity_by_card`, `AA` against `15%`",
        lambda flop: (of.equity_by_card(["AA", "15%"], flop, threads=1), flop),
        exact_equity,
        against="exact `equity`",
        agree=agree,
        prepare=lambda number: flops(1)(number)[1],
        rounds=5,
    )
