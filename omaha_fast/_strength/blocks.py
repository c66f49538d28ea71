"""Deal and play a block of one hand's trials, on the stack. The batch and `jit` both run this."""

from typing import Any

import numpy as np

from .._cards.deck import DECK_SIZE, FEWEST_HOLE, FULL_BOARD, HOLE_SIZES, MOST_CARDS
from .._compile.helpers import inlined, subroutine
from .._compile.primitives import lowest, popcount, stack_array
from .._compile.vectors import LANES, Lanes, Memory, vectorised
from .._dealing.drawing import WORD, draw_rows
from .._equity.sampling.trials import CARDS_PER_NUMBER
from .._equity.tally import pot_size
from .._lookup.tables import NO_LOW, NO_SCORE, TablesHolder
from .._pots.splitting import admit
from .._scoring.staged import GROUP, batch_kernel

BLOCK = 512  # trials
MOST_TRIALS = 10**11  # for a row: its points still fit a float exactly
CARDS_FOR_HANDS = DECK_SIZE - FULL_BOARD
MOST_HANDS = CARDS_FOR_HANDS // FEWEST_HOLE
WORD_ROOM, ID_ROOM = MOST_HANDS * (BLOCK + LANES), MOST_CARDS * BLOCK + WORD

POT = pot_size(MOST_HANDS)  # points, which every split leaves whole
# [the winners of half a pot, a bit for each seat]: the points of our hand, which is in seat 0
OUR_POINTS = np.array(
    [POT // 2 // seats.bit_count() if seats & 1 else 0 for seats in range(1 << MOST_HANDS)],
    dtype=np.uint16,
)

_draw_rows = draw_rows.as_subroutine()
_high_of_four, _low_of_four, _high_of_five, _low_of_five, _high_of_six, _low_of_six = (
    batch_kernel((size, FULL_BOARD, low)).as_subroutine()
    for size in HOLE_SIZES
    for low in (False, True)
)


@subroutine
def play_block(
    key: int,
    number: int,
    trials: int,
    hole: int,
    board: int,
    random_rivals: int,
    seated: Any,
    hilo: bool,
    holder: TablesHolder,
) -> int:
    """The points that `hole` wins in these trials. `seated[range, trial]` has further rivals.

    The block's `number` picks its random streams.
    """
    size, to_come, ranges = popcount(hole), FULL_BOARD - popcount(board), len(seated)
    taken = stack_array(BLOCK, np.int64)[: trials if ranges else 1]
    taken[:] = hole | board
    for held in range(ranges):
        for trial in range(np.uint64(trials)):
            taken[trial] |= seated[held, trial]

    # The board is drawn first, and then each random rival.
    sizes = stack_array(MOST_HANDS, np.int64)[: 1 + random_rivals]
    sizes[:], sizes[0] = size, to_come
    room = stack_array(WORD_ROOM, np.int64)[: len(sizes) * (trials + LANES)]
    drawn = room.reshape(len(sizes), trials + LANES)
    _draw_rows(key, number * BLOCK, taken, sizes, CARDS_PER_NUMBER, drawn)

    played = max(trials, GROUP)  # the batch kernel takes no fewer
    boards = stack_array(ID_ROOM, np.uint8)[: played * FULL_BOARD].reshape(played, FULL_BOARD)
    hands = stack_array(ID_ROOM, np.uint8)[: played * size].reshape(played, size)
    _write_rows(drawn[0, :trials], _word_of(board) << (8 * to_come), boards)

    highs, lows = stack_array(BLOCK, np.uint16)[:played], stack_array(BLOCK, np.uint8)[:played]
    best_high, high_winners = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
    best_low, low_winners = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
    best_high[:], best_low[:], high_winners[:], low_winners[:] = NO_SCORE - 1, NO_LOW - 1, 0, 0
    words = stack_array(BLOCK, np.int64)[:trials]
    for seat in range(1 + random_rivals + ranges):
        if seat == 0:
            _write_rows(words[:0], _word_of(hole), hands)
        elif seat <= random_rivals:
            _write_rows(drawn[seat, :trials], 0, hands)
        else:
            for trial in range(np.uint64(trials)):
                words[trial] = _word_of(seated[seat - 1 - random_rivals, trial])
            _write_rows(words, 0, hands)
        _score(hands, boards, hilo, holder, highs, lows)
        admit(trials, highs, best_high, high_winners, seat)
        if hilo:
            admit(trials, lows, best_low, low_winners, seat)

    for trial in range(trials):  # apart, so that it is done in vectors
        low_winners[trial] = low_winners[trial] or high_winners[trial]
    points = 0
    for trial in range(trials):
        points += int(OUR_POINTS[high_winners[trial]]) + int(OUR_POINTS[low_winners[trial]])
    return points


@subroutine
def _score(
    hands: Any, boards: Any, hilo: bool, holder: TablesHolder, highs: Any, lows: Any
) -> None:
    if hands.shape[1] == 4:
        _high_of_four(hands, boards, False, holder, highs)
        if hilo:
            _low_of_four(hands, boards, False, holder, lows)
    elif hands.shape[1] == 5:
        _high_of_five(hands, boards, False, holder, highs)
        if hilo:
            _low_of_five(hands, boards, False, holder, lows)
    else:
        _high_of_six(hands, boards, False, holder, highs)
        if hilo:
            _low_of_six(hands, boards, False, holder, lows)


@inlined
def _write_rows(words: Any, known: int, ids: Any) -> None:
    """Write each word's ids together with the `known` ones. Further rows repeat the last."""
    word, width = known, ids.shape[1]
    for row in range(len(words)):
        word = words[row] | known
        put_word(ids, row * width, word)
    for row in range(len(words), len(ids)):
        put_word(ids, row * width, word)


@inlined
def _word_of(cards: int) -> int:
    """An id in each byte."""
    word = 0
    for place in range(MOST_CARDS):
        if not cards:
            break
        word, cards = word | (lowest(cards) << (8 * place)), cards & (cards - 1)
    return word


@vectorised()
def put_word(ids: Memory, at: Lanes, word: Lanes) -> None:
    """All eight bytes: the next row overwrites those that are too many."""
    ids.after(at).store(word)
