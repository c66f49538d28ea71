"""Random cards for many rows at once, each row from a stream of its own.

A row's cards are the first steps of a shuffle of the cards that it has left. No deck is kept: a
card is found by following its place back through the earlier swaps, which vectors can do.
"""

from collections.abc import Sequence

import numpy as np

from .._cards.deck import DECK, DECK_SIZE, ids_of
from .._cards.rows import packed_rows
from .._cards.sets import IdsOut, Sets
from .._compile.arguments import IntRows, IntRowsOut, Ints
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._compile.vectors import LANES, PIECE, Lanes, Memory, _riffle, lanewise, vectorised
from .streams import new_stream, nth_number, scaled_lanes

BLOCK = 512  # rows
WORD = 8  # bytes: a hand's ids travel in one number, the first id lowest
SWAP_ROOM, HAND_ROOM = DECK_SIZE * BLOCK, WORD * BLOCK

# The list of a block's free cards has each byte of their sets, then their number below each byte.
PARTS = 7  # bytes of a card set
BELOW, FREE_ROOM = PARTS * BLOCK, 2 * PARTS * BLOCK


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
    gone, free = stack_array(BLOCK, np.int64), stack_array(FREE_ROOM, np.uint8)
    swaps, hand_cards = stack_array(SWAP_ROOM, np.uint8), stack_array(HAND_ROOM, np.uint8)
    length, left = words.shape[1] - LANES, stack_array(BLOCK, np.int64)
    whole_deck = len(taken) == 1 and taken[0] == 0
    for start in range(0, length, BLOCK):
        rows = min(BLOCK, length - start)
        for row in range(rows):
            states[row] = new_stream(key, first_row + start + row)
        if start == 0 or len(taken) > 1:  # one set for all rows is listed once
            for row in range(rows):
                gone[row] = taken[np.uint64(start + row)] if len(taken) > 1 else taken[0]
            for row in range(0, rows, LANES):
                list_free_cards(gone.view(np.uint8), row, free[row:], left[row:])
        step = 0
        for hand in range(len(sizes)):
            for place in range(sizes[hand]):
                swap, cards = swaps[step * BLOCK :], hand_cards[place * BLOCK :]
                number = step // per_number + 1
                if per_number == 1:  # apart, as it is quicker to keep no fraction
                    choose_by_number(rows, states, number, left, step, swap, cards)
                else:
                    if step % per_number == 0:
                        next_fraction(rows, states, number, fractions)
                    choose_by_fraction(rows, fractions, left, step, swap, cards)
                for earlier in range(step - 1, -1, -1):
                    undo_swap(rows, swaps[earlier * BLOCK :], earlier, cards)
                if not whole_deck:
                    find_free_card(rows, free, cards)
                step += 1
            hand_cards[sizes[hand] * BLOCK :] = 0
            join_cards(rows, hand_cards, words[hand, start:])


@vectorised()
def list_free_cards(gone: Memory, row: Lanes, free: Memory, left: Memory) -> None:
    """Split each row's free cards into bytes, and count those below each byte, and in all."""
    parts = gone.after(row * WORD).columns(WORD)
    count = parts[0].like(0)
    for number, deck_part in enumerate(DECK.to_bytes(PARTS, "little")):
        cards = ~parts[number] & deck_part
        free.after(number * BLOCK).store(cards)
        free.after(BELOW + number * BLOCK).store(count)
        count += cards.popcount()
    left.store(count.resized(64))


@lanewise
def choose_by_number(
    states: Memory, number: Lanes, left: Memory, step: Lanes, swaps: Memory, cards: Memory
) -> None:
    _choose_swap(nth_number(states.load(), number), left, step, swaps, cards)


@lanewise
def next_fraction(states: Memory, number: Lanes, fractions: Memory) -> None:
    fractions.store(nth_number(states.load(), number))


@lanewise
def choose_by_fraction(
    fractions: Memory, left: Memory, step: Lanes, swaps: Memory, cards: Memory
) -> None:
    fractions.store(_choose_swap(fractions.load(), left, step, swaps, cards))


def _choose_swap(fraction: Lanes, left: Memory, step: Lanes, swaps: Memory, cards: Memory) -> Lanes:
    """Draw a place from `step` on, as `below` does. The rest of the fraction can serve the next."""
    offset, rest = scaled_lanes(fraction, left.load() - step)
    place = offset.resized(8) + step
    swaps.store(place)
    cards.store(place)
    return rest


@lanewise
def undo_swap(swaps: Memory, step: Lanes, cards: Memory) -> None:
    place = cards.load()
    cards.store(place.like(step).where(place.equals(swaps.load()), place))


@lanewise
def find_free_card(free: Memory, cards: Memory) -> None:
    """Turn a place among the free cards into an id: find its byte, and then its bit."""
    place, bits = cards.load(), free.load()
    first_card = passed = place.like(0)
    for number in range(1, PARTS):
        below = free.after(BELOW + number * BLOCK).load()
        reached = place >= below
        bits = free.after(number * BLOCK).load().where(reached, bits)
        passed = below.where(reached, passed)
        first_card += place.like(8).where(reached, 0)
    for dropped in range(1, 8):
        bits &= bits + bits.like(-1).where(place - passed >= dropped, 0)
    cards.store(first_card + ((bits - 1) & ~bits).popcount())


@lanewise
def join_cards(cards: Memory, words: Memory) -> None:
    """The reverse of `Memory.columns`: three more riffles turn eight columns back into rows."""
    parts = [cards.after(place * BLOCK).load() for place in range(WORD)]
    for _ in range(3):
        parts = [_riffle(parts, half, half + WORD) for half in range(WORD)]
    for first_row in range(0, LANES, PIECE):
        for number, part in enumerate(parts):
            words.after(first_row + 2 * number).store(
                part.picked(range(first_row, first_row + PIECE))
            )
