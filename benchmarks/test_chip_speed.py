"""Side pots, expected payouts and two boards."""

from functools import partial

import numpy as np
from yardsticks import at_any_street, baseline, fresh

import omaha_fast as of

TABLES, SEATS = 200_000, 6


def tables_with_bets(number):
    bets = np.random.default_rng(number).integers(1, 1000, (TABLES, SEATS))
    return *fresh(number, TABLES, players=SEATS), bets


def test_payouts(race):
    def prepare(number):
        hands, board, bets = tables_with_bets(number)
        return (hands, board, bets), (hands.reshape(-1, 4), board.repeat(SEATS, axis=0))

    def agree(ours, scores):
        """No chip is lost, and a sole best hand takes what it can match of every bet."""
        (paid, bets), scores = ours, scores.reshape(TABLES, SEATS)
        best = scores == scores.min(axis=1, keepdims=True)
        best &= best.sum(axis=1, keepdims=True) == 1
        matched = np.minimum(bets[best][:, None], bets[best.any(axis=1)]).sum(axis=1)
        return (paid.sum(axis=1) == bets.sum(axis=1)).all() and (paid[best] == matched).all()

    race(
        "chips",
        "`payouts`, 200,000 tables of six different bets",
        lambda tables, _: (of.payouts(*tables, threads=1), tables[2]),
        lambda _, deals: baseline(*deals),
        against="the baseline, scoring their hands",
        agree=agree,
        prepare=prepare,
        rounds=15,
    )


def test_payouts_against_the_release(race, release):
    race(
        "chips",
        "`payouts`, 200,000 tables of six different bets",
        partial(of.payouts, threads=1),
        partial(release.payouts, threads=1),
        against="the release",
        agree=np.array_equal,
        prepare=tables_with_bets,
        rounds=15,
    )


def test_padded_payouts(race):
    def prepare(number):
        full = tables_with_bets(number)
        return (*at_any_street(number, TABLES, players=SEATS), full[2]), full

    def agree(ours, _):
        paid, hands, board, bets = ours
        spelt = (of.format_cards(side[:1000]) for side in (hands, board))
        return np.array_equal(paid[:1000], of.payouts(*spelt, bets[:1000]))

    race(
        "chips",
        "`payouts`, with streets and empty seats mixed",
        lambda padded, _: (of.payouts(*padded, threads=1), *padded),
        lambda _, full: of.payouts(*full, threads=1),
        against="full tables on the river",
        agree=agree,
        prepare=prepare,
        rounds=15,
    )


def test_expected_payouts(race):
    race(
        "chips",
        "`expected_payouts`, three seats and two pots, preflop",
        partial(of.expected_payouts, bets=[100, 300, 300], threads=1),
        partial(of.batch_equity, threads=1),
        against="`batch_equity`",
        agree=lambda chips, equities: np.allclose(chips[:, 0], 300 * equities[:, 0]),
        prepare=partial(fresh, deals=2000, players=3, board_cards=0),
        deals=2000,
    )


def test_two_flops(race):
    def prepare(number):
        hands, board = fresh(number, 50, players=SEATS + 1, board_cards=3)
        return [of.format_cards(side).tolist() for side in (hands[:, 1:], board, hands[:, 0, :3])]

    def both(*tables):
        return [
            of.equity(hands, first, more_boards=[second], method="exact", threads=1).equity
            for hands, first, second in zip(*tables, strict=True)
        ], tables

    def first_alone(*tables):
        """The second flop is dead, so that both calls draw from the same deck."""
        return [
            of.equity(hands, first, second, threads=1).equity
            for hands, first, second in zip(*tables, strict=True)
        ]

    def agree(ours, firsts):
        hands, first, second = ours[1]
        return np.allclose(ours[0], (firsts + of.batch_equity(hands, second, dead=first)) / 2)

    race(
        "chips",
        "exact `equity`, two flops, six known hands",
        both,
        first_alone,
        against="one flop",
        agree=agree,
        prepare=prepare,
        calls=50,
    )
