"""Random cards for many rows at once, each row from a stream of its own.

A row's cards are the first steps of a shuffle of the cards that it has left. No deck is kept: a
card is found by following its place back through the earlier swaps, which vectors can do.
"""

from collections.abc import Sequence

import numpy as np

from .._cards.deck import DECK_SIZE, ids_of
from .._cards.rows import packed_rows
from .._cards.sets import IdsOut, Sets
from .._compile.arguments import IntRows, IntRowsOut, Ints
from .._compile.kernels import kernel
from .._compile.primitives import popcount, stack_array
from .._compile.vectors import LANES, Lanes, Memory, lanewise
from .streams import INCREMENT, new_stream, scaled_lanes, scramble

BLOCK = 512  # rows
SWAP_ROOM = DECK_SIZE * BLOCK
WORD = 8  # bytes: a hand's ids travel in one number, the first id lowest


def draw_words(
    key: int, rows: range, taken: Sets, sizes: Sequence[int], per_number: int = 1
) -> IntRows:
    """[hand, row]: hands of these sizes, with no card of `taken`: one set for all rows, or each.

    Each random number gives `per_number` cards, and each of them uses up under six of its 64 bits.
    """
    words = np.empty((len(sizes), len(rows) + LANES), dtype=np.int64)
    draw_rows(key, rows.start, taken, np.array(sizes, dtype=np.int64), per_number, words)
    return words[:, : len(rows)]


def write_words(words: Ints, out: IdsOut) -> IdsOut:
    return packed_rows(np.ascontiguousarray(words).reshape(-1).view(np.uint8), WORD, out)


def as_word(cards: int) -> int:
    return int.from_bytes(bytes(ids_of(cards)), "little")


@kernel
def draw_rows(
    key: int, first_row: int, taken: Sets, sizes: Ints, per_number: int, words: IntRowsOut
) -> None:
    states, fractions = stack_array(BLOCK, np.uint64), stack_array(BLOCK, np.uint64)
    gone = stack_array(BLOCK, np.int64)
    left, cards = stack_array(BLOCK, np.uint8), stack_array(BLOCK, np.uint8)
    swaps, skipped = stack_array(SWAP_ROOM, np.uint8), stack_array(SWAP_ROOM, np.uint8)
    length, most_gone = words.shape[1] - LANES, 0
    for start in range(0, length, BLOCK):
        rows = min(BLOCK, length - start)
        for row in range(rows):
            states[row] = new_stream(key, first_row + start + row)
        if start == 0 or len(taken) > 1:  # one set for all rows is listed once
            gone[:] = taken[0]
            for row in range(rows if len(taken) > 1 else 0):
                gone[row] = taken[np.uint64(start + row)]
            most_gone = 0
            for row in range(rows):
                left[row] = DECK_SIZE - popcount(gone[row])
                most_gone = max(most_gone, popcount(gone[row]))
            for number in range(most_gone):
                pop_lowest(rows, gone, skipped[number * BLOCK :])
        step = 0
        for hand in range(len(sizes)):
            hand_words = words[hand, start : start + rows]
            hand_words[:] = 0
            for place in range(sizes[hand]):
                if step % per_number == 0:
                    next_fraction(rows, states, fractions)
                choose_swap(rows, fractions, left, step, swaps[step * BLOCK :], cards)
                for earlier in range(step - 1, -1, -1):
                    undo_swap(rows, swaps[earlier * BLOCK :], earlier, cards)
                for number in range(most_gone):
                    skip_card(rows, skipped[number * BLOCK :], cards)
                add_to_words(rows, cards, 8 * place, hand_words)
                step += 1


@lanewise
def pop_lowest(sets: Memory, ids: Memory) -> None:
    """An empty set gives 64, which is above every card."""
    cards = sets.load()
    below = (cards - 1) & (cards ^ -1)
    ids.store(below.popcount().resized(8))
    sets.store(cards & (cards - 1))


@lanewise
def next_fraction(states: Memory, fractions: Memory) -> None:
    states.store(state := states.load() + int(INCREMENT))
    fractions.store(scramble(state))


@lanewise
def choose_swap(fractions: Memory, left: Memory, step: Lanes, swaps: Memory, cards: Memory) -> None:
    """Draw a place from `step` on, as `below` does. The rest of the fraction serves the next."""
    offset, rest = scaled_lanes(fractions.load(), (left.load() - step).resized(64))
    fractions.store(rest)
    for memory in (swaps, cards):
        memory.store(offset.resized(8) + step)


@lanewise
def undo_swap(swaps: Memory, step: Lanes, cards: Memory) -> None:
    place = cards.load()
    cards.store(place.like(step).where(place.equals(swaps.load()), place))


@lanewise
def skip_card(skipped: Memory, cards: Memory) -> None:
    card = cards.load()
    cards.store(card.where(card < skipped.load(), card + 1))


@lanewise
def add_to_words(cards: Memory, shift: Lanes, words: Memory) -> None:
    words.store(words.load() | (cards.load().resized(64) << shift))
