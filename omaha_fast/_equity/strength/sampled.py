"""Strength by playing random deals, against any number of random hands."""

from typing import Any, NamedTuple

import numpy as np

from ..._cards.deck import DECK, DECK_SIZE, FULL_BOARD, MOST_PLAYERS
from ..._cards.sets import Sets
from ..._compile.arguments import BytesOut, Floats, Ints, IntsOut
from ..._compile.helpers import inlined
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest, popcount, scaled, stack_array
from ..._dealing.streams import INCREMENT, new_stream, scramble
from ..._lookup.game import Game
from ..._lookup.one_deal import high_on, low, read_board
from ..._lookup.tables import NO_LOW, TablesHolder
from ..._runtime.threads import run_spans, units_per_task
from ..tally import pot_size

BLOCK = 1024  # trials of one row that share a random stream, so that threads change no answer
PLAYER_NANOSECONDS = 30
POT = pot_size(MOST_PLAYERS)
HALF_POT_AMONG = np.array([0, *(POT // (2 * winners) for winners in range(1, MOST_PLAYERS + 1))])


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
    """Each row's mean share of the pot. Its number in the whole batch picks its random streams."""
    blocks, won = -(-sampling.trials // BLOCK), np.zeros(len(holes))

    def task(span: slice) -> tuple[slice, Ints]:
        rows = slice(span.start // blocks, (span.stop - 1) // blocks + 1)
        part = np.zeros(rows.stop - rows.start, np.int64)
        first, last = (end - rows.start * blocks for end in (span.start, span.stop))
        deals = holes[rows], boards[rows], row_numbers[rows]
        play_blocks(*deals, first, last, sampling, game.hilo, game.holder, part)
        return rows, part

    def collect(result: tuple[slice, Ints]) -> None:
        rows, part = result
        won[rows] += part

    step = units_per_task(min(sampling.trials, BLOCK) * (1 + sampling.rivals) * PLAYER_NANOSECONDS)
    run_spans(task, len(holes) * blocks, step, threads, collect, "Sampling" if progress else None)
    return won / (POT * sampling.trials)


@kernel
def play_blocks(
    holes: Sets,
    boards: Sets,
    row_numbers: Ints,
    first: int,
    last: int,
    sampling: Sampling,
    hilo: bool,
    holder: TablesHolder,
    won: IntsOut,
) -> None:
    """Add to `won` for the blocks from `first` up to `last`, which run row by row."""
    tables, deck = holder[0], stack_array(DECK_SIZE, np.uint8)
    blocks = (sampling.trials + BLOCK - 1) // BLOCK
    for number in range(first, last):
        row, block = number // blocks, number % blocks
        hole, shown = holes[row], boards[row]
        size, to_come = popcount(hole), FULL_BOARD - popcount(shown)
        unseen = DECK & ~(hole | shown)
        in_deck = popcount(unseen)
        for place in range(in_deck):
            deck[place] = lowest(unseen)
            unseen &= unseen - 1

        state, total = new_stream(sampling.key, row_numbers[row] * blocks + block), 0
        for _ in range(min(BLOCK, sampling.trials - block * BLOCK)):
            state, runout = draw(state, deck, in_deck, to_come)
            board, left = shown | runout, in_deck - to_come
            board_row, suit = read_board(board, tables)
            our_high = high_on(hole, board, board_row, suit, tables)
            our_low = low(hole, board, tables) if hilo else NO_LOW
            high_winners, low_winners = 1, 1  # if we are among them
            high_lost = low_lost = False
            for _ in range(sampling.rivals):
                state, rival = draw(state, deck, left, size)
                left -= size
                their_high = high_on(rival, board, board_row, suit, tables)
                high_lost |= their_high < our_high
                high_winners += their_high == our_high
                if hilo:
                    their_low = low(rival, board, tables)
                    low_lost |= their_low < our_low
                    low_winners += their_low == our_low
            high_half = HALF_POT_AMONG[high_winners] * (not high_lost)
            low_half = high_half if our_low == NO_LOW else HALF_POT_AMONG[low_winners]
            total += high_half + low_half * (not low_lost)
        won[row] += total


@inlined
def draw(state: Any, deck: BytesOut, left: int, count: int) -> tuple[Any, int]:
    """Move random cards from the first `left` of the deck to the end of those. Return their set.

    One random number gives up to six cards, each uniform to one part in 2**30.
    """
    state += INCREMENT
    fraction, cards = scramble(state), 0
    for _ in range(count):
        place = np.uint64(scaled(fraction, left))
        fraction *= np.uint64(left)
        left -= 1
        card = deck[place]
        deck[place], deck[np.uint64(left)] = deck[np.uint64(left)], card
        cards |= 1 << (np.int64(card) & 63)  # type: ignore[assignment]
    return state, cards
