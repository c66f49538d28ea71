"""Six players play pot-limit Omaha against each other, in one compiled loop on every core.

    python examples/self_play.py [HANDS]

The policy is a toy: each seat looks at its hand's strength, and has its own idea of how good is
good enough. Stacks differ, so there are side pots. All-ins are paid their expectation, which takes
the luck of the last cards out of the results. Replace `strength` and `decide` with your own.
"""

import sys

import numba
import numpy as np

import omaha_fast as of
from omaha_fast import jit

SEATS = 6
SMALL_BLIND, BIG_BLIND, ANTE = 1, 2, 2  # the big blind posts the ante, which is dead money
FOLD, CALL, RAISE = range(3)
# For each seat, the strength that it needs to call a bet. It raises with the best third of that.
CALLS_FROM = np.array([0.3, 0.4, 0.5, 0.6, 0.7, 0.8])


def simulate(count, seed=1):
    """Play `count` hands. Return each seat's winnings in each, as (count, SEATS) chips."""
    hands, boards = of.deal(count, players=SEATS, seed=seed)
    stacks = np.random.default_rng(seed).integers(20, 100, (count, SEATS)) * BIG_BLIND
    winnings = np.empty(stacks.shape)
    play_all(hands, boards, stacks, preflop_strengths(), jit.load_tables(), winnings)
    return winnings


def preflop_strengths():
    """From 0 to 1, for every hand by its `hand_index`."""
    strengths = np.zeros(len(of.all_hands()))
    for percent in range(10, 100, 10):
        strengths[of.hand_index(of.Range(f"{percent}%").hands)] += 0.1
    return strengths


@numba.njit(parallel=True, cache=True)
def play_all(hands, boards, stacks, preflop, tables, winnings):
    for deal in numba.prange(len(hands)):
        button = np.int64(deal) % SEATS
        play(hands[deal], boards[deal], stacks[deal], button, preflop, tables, winnings[deal])


@numba.njit
def play(hands, board, stacks, button, preflop, tables, winnings):
    """Play one hand, and write what each seat won or lost. The ante is paid beside the stack."""
    bets, folded = np.zeros(SEATS, np.int64), np.zeros(SEATS, np.bool_)
    small_blind, big_blind = (button + 1) % SEATS, (button + 2) % SEATS
    bets[small_blind], bets[big_blind] = SMALL_BLIND, BIG_BLIND
    strengths = np.zeros(SEATS)
    for cards in (0, 3, 4, 5):
        for seat in range(SEATS):
            if not folded[seat]:
                strengths[seat] = strength(hands[seat], board[:cards], preflop, tables)
        first = small_blind if cards else (big_blind + 1) % SEATS
        bet_round(first, strengths, stacks, bets, folded)
        if can_still_bet(stacks, bets, folded) < 2:
            break

    if cards < 5:
        jit.expected_payouts(hands, board[:cards], bets, folded, ANTE, False, tables, winnings)
    else:
        jit.payouts(hands, board, bets, folded, ANTE, button, False, tables, winnings)
    bets[big_blind] += ANTE
    for seat in range(SEATS):
        winnings[seat] -= bets[seat]


@numba.njit
def strength(hole, board, preflop, tables):
    if len(board) == 0:
        return preflop[jit.hand_index(hole)]
    return 1 - jit.nut_rank(hole, board, tables) / 50


@numba.njit
def bet_round(seat, strengths, stacks, bets, folded):
    """Go round the table until everyone has acted since the last raise."""
    waiting = SEATS
    while waiting and sum(folded) < SEATS - 1:
        waiting -= 1
        if not folded[seat] and bets[seat] < stacks[seat]:
            highest = max(bets)
            to_call = highest - bets[seat]
            action = decide(strengths[seat], CALLS_FROM[seat], to_call)
            if action == FOLD:
                folded[seat] = True
            else:
                pot_raise = ANTE + sum(bets) + to_call if action == RAISE else 0
                bets[seat] = min(highest + pot_raise, stacks[seat])
                if bets[seat] > highest:
                    waiting = SEATS - 1
        seat = (seat + 1) % SEATS


@numba.njit
def can_still_bet(stacks, bets, folded):
    """The number of seats that have neither folded nor gone all in."""
    return sum([not folded[seat] and bets[seat] < stacks[seat] for seat in range(SEATS)])


@numba.njit
def decide(strength, calls_from, to_call):
    if strength >= 1 - (1 - calls_from) / 3:
        return RAISE
    return CALL if strength >= calls_from or to_call == 0 else FOLD


def main(count=200_000):
    winnings = simulate(int(count))
    print("calls from  big blinds per 100 hands")
    for calls_from, chips in zip(CALLS_FROM, winnings.mean(axis=0), strict=True):
        print(f"{calls_from:10.1f}  {100 * chips / BIG_BLIND:+24.1f}")
    print(f"chips made or lost in any hand: {abs(winnings.sum(axis=1)).max():.6f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
