"""Pots paid the obvious way, with the oracle's scores."""

from collections import Counter
from fractions import Fraction

import oracle


def by_pot(hands, boards, bets, hilo=False, button=-1, pot=0):
    """A hand of None has folded. Bets that are Fractions divide exactly, with no odd chip."""
    seats, matched = range(len(hands)), [0, *sorted(bets)][-2]
    staked = [min(bet, matched) for bet in bets]
    in_turn = [(button + 1 + step) % len(hands) for step in seats]
    cuts = sorted({staked[seat] for seat in seats if hands[seat]})
    rows, left = [], staked
    for floor, cut in zip([0, *cuts], cuts, strict=False):
        taken = left if cut == cuts[-1] else [min(chips, cut - floor) for chips in left]
        left = [chips - gone for chips, gone in zip(left, taken, strict=True)]
        if chips := sum(taken) + (pot if cut == cuts[0] else 0):
            players = [seat for seat in in_turn if hands[seat] and staked[seat] >= cut]
            won = one_pot(chips, players, hands, boards, hilo)
            rows.append([won[seat] for seat in seats])
    rows += [[0] * len(hands)] * (len(hands) - 1 - len(rows))
    return [*rows, [bet - kept for bet, kept in zip(bets, staked, strict=True)]]


def payouts(*arguments, **options):
    return [sum(column) for column in zip(*by_pot(*arguments, **options), strict=True)]


def one_pot(chips, players, hands, boards, hilo):
    by_winners, won = Counter(), Counter()
    for board, part in zip(boards, divided(chips, len(boards)), strict=True):
        contests = [{seat: oracle.high(hands[seat], board) for seat in players}]
        if hilo:
            lows = {seat: oracle.low(hands[seat], board) for seat in players}
            contests += [lows] * (min(lows.values()) < 255)
        for scores, half in zip(contests, divided(part, len(contests)), strict=True):
            best = min(scores.values())
            by_winners[tuple(seat for seat in players if scores[seat] == best)] += half
    for winners, joined in by_winners.items():
        won.update(dict(zip(winners, divided(joined, len(winners)), strict=True)))
    return won


def divided(chips, ways):
    if isinstance(chips, Fraction):
        return [chips / ways] * ways
    return [chips // ways + (turn < chips % ways) for turn in range(ways)]
