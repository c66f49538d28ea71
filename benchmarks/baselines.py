"""Equity the direct way: numba loops over PH Evaluator's C function."""

import numba
import numpy as np

from omaha_fast._cli.bench.peers import c_function

plo4 = c_function()


@numba.njit
def score(hole, board):
    return plo4(
        board[0], board[1], board[2], board[3], board[4], hole[0], hole[1], hole[2], hole[3]
    )


@numba.njit
def remaining(used):
    return np.array([card for card in range(52) if card not in used], dtype=np.uint8)


@numba.njit
def heads_up(first, second):
    return (first < second) + 0.5 * (first == second)


@numba.njit
def preflop(hands):
    """The first player's equity over every board."""
    deck, board = remaining(hands.ravel()), np.empty(5, np.uint8)
    won = boards = 0.0
    for a in range(len(deck)):
        for b in range(a):
            for c in range(b):
                for d in range(c):
                    for e in range(d):
                        board[0], board[1], board[2] = deck[a], deck[b], deck[c]
                        board[3], board[4] = deck[d], deck[e]
                        ours, ahead, level = score(hands[0], board), True, 1
                        for seat in range(1, len(hands)):
                            theirs = score(hands[seat], board)
                            ahead, level = ahead & (ours <= theirs), level + (ours == theirs)
                        won, boards = won + ahead / level, boards + 1
    return won / boards


@numba.njit
def on_flop(pairs, flop):
    """The first hand's equity in each pair of hands, over every runout."""
    board, equities = np.resize(flop, 5), np.zeros(len(pairs))
    for number, pair in enumerate(pairs):
        deck = remaining(np.concatenate((pair.ravel(), flop)))
        first, second = pair[0], pair[1]
        for turn in range(len(deck)):
            for river in range(turn):
                board[3], board[4] = deck[turn], deck[river]
                equities[number] += heads_up(score(first, board), score(second, board)) / 820
    return equities


@numba.njit
def against_any_on_river(hand, board):
    """Over every rival hand; ours is scored once."""
    ours, rest = score(hand, board), remaining(np.concatenate((hand, board)))
    rival, won, deals = np.empty(4, np.uint8), 0.0, 0.0
    for a in range(len(rest)):
        for b in range(a):
            for c in range(b):
                for d in range(c):
                    rival[0], rival[1], rival[2], rival[3] = rest[a], rest[b], rest[c], rest[d]
                    won, deals = won + heads_up(ours, score(rival, board)), deals + 1
    return won / deals
