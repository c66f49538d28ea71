"""Strength by playing random deals, against any number of random hands.

A row's trials are dealt in blocks, each from a random stream of its own. So a row's estimate does
not depend on how the work is split, among threads or Dask's chunks.
"""

from typing import Any, NamedTuple

import numpy as np

from .._cards.deck import DECK, DECK_SIZE, FULL_BOARD
from .._cards.sets import Sets
from .._compile.arguments import BytesOut, Floats, IntRows, IntRowsOut, Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, scaled, stack_array
from .._dealing.drawing import write_words
from .._dealing.streams import INCREMENT, new_stream, scramble
from .._equity.sampling.trials import judge_trials
from .._equity.tally import pot_size
from .._lookup.game import Game
from .._runtime.threads import run_spans

BLOCK = 1024  # trials
TRIALS_PER_TASK = 1 << 15


class Sampling(NamedTuple):
    rivals: int
    trials: int  # for each row
    key: int


def sample_strengths(
    holes: Sets,
    boards: Sets,
    row_numbers: Ints,
    sampling: Sampling,
    game: Game,
    threads: int | None,
    progress: bool,
) -> Floats:
    """Each row's mean share of the pot, for hands of the game's size.

    A row's number in the whole batch picks its random streams.
    """
    blocks, block_length = -(-sampling.trials // BLOCK), min(sampling.trials, BLOCK)
    won = np.zeros(len(holes))

    def task(span: slice) -> tuple[slice, Floats]:
        rows = slice(span.start // blocks, (span.stop - 1) // blocks + 1)
        first, last = span.start - rows.start * blocks, span.stop - rows.start * blocks
        words = np.empty((2 + sampling.rivals, (last - first) * block_length), np.int64)
        ends = np.zeros(1 + rows.stop - rows.start, np.int64)
        deals = holes[rows], boards[rows], row_numbers[rows]
        deal_blocks(*deals, first, last, sampling, words, ends[1:])
        shares = _our_shares(words[:, : ends[-1]], game)
        return rows, np.add.reduceat(shares, ends[:-1])

    def collect(result: tuple[slice, Floats]) -> None:
        rows, shares = result
        won[rows] += shares

    step, label = TRIALS_PER_TASK // block_length, "Sampling" if progress else None
    run_spans(task, len(holes) * blocks, step, threads, collect, label)
    return won / (pot_size(1 + sampling.rivals) * sampling.trials)


def _our_shares(words: IntRows, game: Game) -> Floats:
    trials = words.shape[1]
    board = write_words(words[0], np.empty((trials, FULL_BOARD), np.uint8))
    hands = [write_words(seat, np.empty((trials, game.hole_cards), np.uint8)) for seat in words[1:]]
    return judge_trials(hands, [board], trials, game).shares(0)


@kernel
def deal_blocks(
    holes: Sets,
    boards: Sets,
    row_numbers: Ints,
    first: int,
    last: int,
    sampling: Sampling,
    words: IntRowsOut,
    ends: IntsOut,
) -> None:
    """Deal the blocks from `first` up to `last`, which run row by row, and note where rows end.

    `words` is [the board, our hand or a rival's; trial], with an id in each byte of a word.
    """
    deck, start = stack_array(DECK_SIZE, np.uint8), 0
    blocks = (sampling.trials + BLOCK - 1) // BLOCK
    for number in range(first, last):
        row, block = number // blocks, number % blocks
        hole, board = holes[row], boards[row]
        size, to_come = popcount(hole), FULL_BOARD - popcount(board)
        hole_word, board_word = word_of(hole), word_of(board)
        unseen = DECK & ~(hole | board)
        in_deck = popcount(unseen)
        for place in range(in_deck):
            deck[place] = lowest(unseen)
            unseen &= unseen - 1

        state = new_stream(sampling.key, row_numbers[row] * blocks + block)
        ends[row] = end = start + min(BLOCK, sampling.trials - block * BLOCK)
        for trial in range(np.uint64(start), np.uint64(end)):
            state, words[0, trial] = draw(state, deck, in_deck, to_come, board_word)
            words[1, trial] = hole_word
            left = in_deck - to_come
            for rival in range(sampling.rivals):
                state, words[2 + rival, trial] = draw(state, deck, left, size, np.int64(0))
                left -= size
        start = end


@inlined
def word_of(cards: int) -> int:
    word = 0
    while cards:
        word = (word << 8) | lowest(cards)
        cards &= cards - 1
    return word


@inlined
def draw(state: Any, deck: BytesOut, left: int, count: int, word: Any) -> tuple[Any, int]:
    """Add random cards to `word`, from the first `left` of the deck, and move them to their end.

    One random number gives up to six cards, each uniform to one part in 2**29.
    """
    state += INCREMENT
    fraction = scramble(state)
    for _ in range(count):
        place = np.uint64(scaled(fraction, left))
        fraction *= np.uint64(left)
        left -= 1
        card = deck[place]
        deck[place], deck[np.uint64(left)] = deck[np.uint64(left)], card
        word = (word << 8) | np.int64(card)
    return state, word
