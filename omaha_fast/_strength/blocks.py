"""Deal and play a block of one hand's trials, on the stack. The batch and `jit` both run this.

Cards are dealt a trial at a time, and scored a group at a time by the steps of the batch kernel.
"""

from typing import Any

import numpy as np

from .._cards.deck import DECK, DECK_SIZE, FEWEST_HOLE, FULL_BOARD
from .._cards.sets import write_ids
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined, pasted, subroutine
from .._compile.primitives import NARROW_LANES, lowest, popcount, scaled, stack_array, vector_bytes
from .._dealing.streams import INCREMENT, scramble
from .._equity.tally import pot_size
from .._lookup.tables import NO_LOW, NO_SCORE, Tables
from .._pots.splitting import admit
from .._scoring.staged import (
    GROUP,
    NOTES,
    SIDE,
    index_high,
    index_low,
    look_up,
    look_up_high,
    sort_side,
)

BLOCK = 1024  # trials that share a random stream
MOST_TRIALS = 10**11  # for a row: over an hour of work, and its points still fit a float exactly
CARDS_FOR_HANDS = DECK_SIZE - FULL_BOARD
MOST_HANDS = CARDS_FOR_HANDS // FEWEST_HOLE
ID_ROOM, SCORE_ROOM = MOST_HANDS * SIDE, MOST_HANDS * GROUP

POT = pot_size(MOST_HANDS)  # points, which every split leaves whole
# [the winners of half a pot, a bit for each seat]: the points of our hand, which is in seat 0
OUR_POINTS = np.array(
    [POT // 2 // seats.bit_count() if seats & 1 else 0 for seats in range(1 << MOST_HANDS)],
    dtype=np.uint16,
)


@subroutine
def play_block(
    state: Any,
    trials: int,
    hole: int,
    board: int,
    random_rivals: int,
    seated: Any,
    hilo: bool,
    tables: Tables,
) -> int:
    """The points that `hole` wins in these trials. `seated[range, trial]` has further rivals."""
    size, to_come = popcount(hole), FULL_BOARD - popcount(board)
    players = 1 + len(seated) + random_rivals
    deck, unseen = stack_array(DECK_SIZE, np.uint8), DECK & ~(hole | board)
    in_deck = popcount(unseen)
    for place in range(in_deck):
        deck[place], unseen = lowest(unseen), unseen & (unseen - 1)

    # A group's rows of ids, with each seat's in a SIDE of their own. The known cards stay there.
    hands, boards = stack_array(ID_ROOM, np.uint8), stack_array(SIDE, np.uint8)
    for place in range(np.uint64(players * SIDE)):
        hands[place] = 0
    boards[:] = 0
    for trial in range(min(trials, GROUP)):
        write_ids(hole, size, hands[trial * size :])
        write_ids(board, FULL_BOARD - to_come, boards[trial * FULL_BOARD + to_come :])

    points = 0
    for start in range(0, trials, GROUP):
        count = min(GROUP, trials - start)
        for trial in range(count):
            taken, at = 0, trial * size
            for held in range(len(seated)):
                hand, at = seated[held, np.uint64(start + trial)], at + SIDE
                _write_hand(hand, size, hands, at)
                taken |= hand
            state, left = _deal(state, deck, in_deck, taken, to_come, boards, trial * FULL_BOARD)
            for _ in range(random_rivals):
                at += SIDE
                state, left = _deal(state, deck, left, taken, size, hands, at)
        points += _judge(count, players, size, hands, boards, hilo, tables)
    return points


@inlined
def _write_hand(hand: int, size: int, ids: BytesOut, at: int) -> None:
    for place in range(size):
        ids[np.uint64(at + place)], hand = lowest(hand), hand & (hand - 1)


@inlined
def _deal(
    state: Any, deck: BytesOut, left: int, taken: int, count: int, ids: BytesOut, at: int
) -> tuple[Any, int]:
    """Write `count` random cards from `at` on. Return the next state, and how many are left.

    Cards come from the first `left` of the deck and move to their end. One that is `taken` is
    passed over. A random number gives up to six, each uniform to one part in 2**29.
    """
    end = at + count
    while at < end:
        state += INCREMENT
        fraction = scramble(state)
        for _ in range(end - at):
            place = np.uint64(scaled(fraction, left))
            fraction *= np.uint64(left)
            left -= 1
            ids[np.uint64(at)] = card = deck[place]
            deck[place], deck[np.uint64(left)] = deck[np.uint64(left)], card
            at += (~taken >> np.int64(card)) & 1
    return state, left


@subroutine
def _judge(
    count: int, players: int, size: int, hands: Any, boards: Any, hilo: bool, tables: Tables
) -> int:
    """Our points in the first `count` trials of a group."""
    notes, low_notes = stack_array(NOTES, np.uint16), stack_array(SCORE_ROOM, np.uint16)
    if size == 4:  # the vector steps take the size as a constant
        _note_scores(4, count, players, hands, boards, hilo, tables, notes, low_notes)
    elif size == 5:
        _note_scores(5, count, players, hands, boards, hilo, tables, notes, low_notes)
    else:
        _note_scores(6, count, players, hands, boards, hilo, tables, notes, low_notes)

    highs, lows = stack_array(SCORE_ROOM, np.uint16), stack_array(SCORE_ROOM, np.uint8)
    best_high, high_winners = stack_array(GROUP, np.uint16), stack_array(GROUP, np.uint16)
    best_low, low_winners = stack_array(GROUP, np.uint16), stack_array(GROUP, np.uint16)
    best_high[:], best_low[:], high_winners[:], low_winners[:] = NO_SCORE - 1, NO_LOW - 1, 0, 0
    for seat in range(players):
        first = seat * GROUP
        for at in range(first, first + count, NARROW_LANES):
            look_up_high(tables.unsuited, notes, at, highs)
        admit(count, highs[first:], best_high, high_winners, seat)
        if hilo:
            for at in range(first, first + count, NARROW_LANES):
                look_up(tables.low, low_notes, 0, at, lows)
            admit(count, lows[first:], best_low, low_winners, seat)

    for trial in range(GROUP):  # apart, so that it is done in vectors
        low_winners[trial] = low_winners[trial] or high_winners[trial]
    points = 0
    for trial in range(count):
        points += int(OUR_POINTS[high_winners[trial]]) + int(OUR_POINTS[low_winners[trial]])
    return points


@pasted
def _note_scores(
    size: int,
    count: int,
    players: int,
    hands: Any,
    boards: Any,
    hilo: bool,
    tables: Tables,
    notes: Any,
    low_notes: Any,
) -> None:
    """Note where each score is, by seat and trial. Whatever the ids, that is within its table."""
    hand, board = stack_array(SIDE, np.uint8), stack_array(SIDE, np.uint8)
    for at in range(0, count, vector_bytes()):
        sort_side(FULL_BOARD, boards, at, board, 0)
        for seat in range(players):
            sort_side(size, hands[seat * SIDE :], at, hand, 0)
            place = seat * GROUP + at
            index_high(size, FULL_BOARD, hand, 0, board, tables.wheel, notes, place)
            if hilo:
                index_low(size, FULL_BOARD, hand, 0, board, tables.wheel, low_notes, place)
