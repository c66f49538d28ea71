"""Deal and play trials, on the stack. The batch and `jit` both run this.

A block is up to BLOCK trials of one hand. Short blocks are played together, to fill the vectors.
"""

from typing import Any, NamedTuple

import numpy as np

from .._cards.deck import DECK_SIZE, FEWEST_HOLE, FULL_BOARD, HOLE_SIZES, MOST_CARDS
from .._cards.sets import SeatSets, Sets
from .._compile.arguments import Ints, IntsOut
from .._compile.helpers import inlined, subroutine
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._compile.vectors import LANES, Lanes, Memory, vectorised
from .._dealing.drawing import OFFSETS, STREAM_GAP, WORD, draw_rows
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


class Rows(NamedTuple):
    """Legal deals, each with room for its rivals."""

    holes: Sets
    boards: Sets
    random_rivals: Ints
    numbers: Ints  # in the whole batch; they pick the random streams

    def at(self, index: Any) -> "Rows":
        return Rows(*(column[index] for column in self))


@kernel
def play_blocks(
    blocks: Rows,
    key: int,
    lengths: Ints,
    seated: SeatSets,
    hilo: bool,
    holder: TablesHolder,
    points: IntsOut,
) -> None:
    """Find the points that each block's hand wins. `seated[range, trial]` has further rivals."""
    won = stack_array(BLOCK, np.int32)
    first = done = 0
    while first < len(lengths):
        end, trials, shape = first + 1, lengths[first], _shape(blocks, first)
        while end < len(lengths) and trials + lengths[end] <= BLOCK:
            if _shape(blocks, end) != shape:
                break
            end, trials = end + 1, trials + lengths[end]
        if trials:
            _play(
                blocks, first, lengths[first:end], key, seated[:, done:], hilo, holder, won[:trials]
            )
        start = 0
        for block in range(first, end):
            total = 0
            for trial in range(np.uint64(start), np.uint64(start + lengths[block])):
                total += won[trial]
            points[block], start = total, start + lengths[block]
        first, done = end, done + trials


@inlined
def _shape(blocks: Rows, block: int) -> tuple[int, int, int]:
    """What blocks played together share: hole cards, cards to come and random rivals."""
    to_come = FULL_BOARD - popcount(blocks.boards[block])
    return popcount(blocks.holes[block]), to_come, blocks.random_rivals[block]


@subroutine
def _play(
    blocks: Rows,
    first: int,
    lengths: Ints,
    key: int,
    seated: Any,
    hilo: bool,
    holder: TablesHolder,
    won: Any,
) -> None:
    """Fill `won` with the points of each trial. The blocks from `first` on have these lengths."""
    size, to_come, random_rivals = _shape(blocks, first)
    trials, ranges = len(won), len(seated)
    taken, offsets = stack_array(BLOCK, np.int64), stack_array(BLOCK, np.int64)
    ours, shown = stack_array(BLOCK, np.int64), stack_array(BLOCK, np.int64)
    start = 0
    for at in range(len(lengths)):
        hole, board = blocks.holes[first + at], blocks.boards[first + at]
        hole_word, board_word = _word_of(hole), _word_of(board) << (8 * to_come)
        first_offset = blocks.numbers[first + at] * BLOCK * STREAM_GAP
        for step in range(np.uint64(lengths[at])):
            place = np.uint64(start) + step
            taken[place], offsets[place] = hole | board, first_offset + OFFSETS[step]
            ours[place], shown[place] = hole_word, board_word
        start += lengths[at]
    for held in range(ranges):
        for trial in range(np.uint64(trials)):
            taken[trial] |= seated[held, trial]

    # The board is drawn first, and then each random rival.
    sizes = stack_array(MOST_HANDS, np.int64)[: 1 + random_rivals]
    sizes[:], sizes[0] = size, to_come
    room = stack_array(WORD_ROOM, np.int64)[: len(sizes) * (trials + LANES)]
    drawn = room.reshape(len(sizes), trials + LANES)
    _draw_rows(key, 0, offsets, taken[:trials], sizes, CARDS_PER_NUMBER, drawn)
    for trial in range(np.uint64(trials)):
        shown[trial] |= drawn[0, trial]

    played = max(trials, GROUP)  # the batch kernel takes no fewer
    boards = stack_array(ID_ROOM, np.uint8)[: played * FULL_BOARD].reshape(played, FULL_BOARD)
    hands = stack_array(ID_ROOM, np.uint8)[: played * size].reshape(played, size)
    _write_rows(shown[:trials], boards)

    highs, lows = stack_array(BLOCK, np.uint16)[:played], stack_array(BLOCK, np.uint8)[:played]
    best_high, high_winners = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
    best_low, low_winners = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
    best_high[:], best_low[:], high_winners[:], low_winners[:] = NO_SCORE - 1, NO_LOW - 1, 0, 0
    words = stack_array(BLOCK, np.int64)[:trials]
    for seat in range(1 + random_rivals + ranges):
        if seat == 0:
            _write_rows(ours[:trials], hands)
        elif seat <= random_rivals:
            _write_rows(drawn[seat, :trials], hands)
        else:
            for trial in range(np.uint64(trials)):
                words[trial] = _word_of(seated[seat - 1 - random_rivals, trial])
            _write_rows(words, hands)
        _score(hands, boards, hilo, holder, highs, lows)
        admit(trials, highs, best_high, high_winners, seat)
        if hilo:
            admit(trials, lows, best_low, low_winners, seat)

    for trial in range(trials):  # apart, so that it is done in vectors
        low_winners[trial] = low_winners[trial] or high_winners[trial]
    for trial in range(trials):
        won[trial] = int(OUR_POINTS[high_winners[trial]]) + int(OUR_POINTS[low_winners[trial]])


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
def _write_rows(words: Any, ids: Any) -> None:
    """Write each word's ids. Further rows repeat the last."""
    width = ids.shape[1]
    for row in range(len(words)):
        put_word(ids, row * width, words[row])
    for row in range(len(words), len(ids)):
        put_word(ids, row * width, words[-1])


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
