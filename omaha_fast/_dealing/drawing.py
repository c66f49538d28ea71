"""Random cards for many rows at once, each row from a stream of its own.

A row's cards are the first steps of a shuffle of the cards that it has left. No deck is kept: a
card is found by following its place back through the earlier swaps, which vectors can do.
"""

from collections.abc import Sequence

import numpy as np

from .._cards.deck import DECK, DECK_SIZE, ids_of
from .._cards.rows import packed_rows
from .._cards.sets import IdsOut, Sets
from .._compile.arguments import Bytes, BytesOut, IntRows, IntRowsOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._compile.vectors import LANES, Lanes, Memory, lanewise, vectorised
from .streams import INCREMENT, below, new_stream, nth_number, scramble

BLOCK = 512  # rows
WORD = 8  # bytes: a hand's ids travel in one number, the first id lowest
DIGIT_BITS = 26  # of a random fraction at a time; their product with the deck's size fits in 32
STREAM_GAP = INCREMENT.view(np.int64)  # between the offsets of neighbouring streams
OFFSETS = np.arange(BLOCK, dtype=np.int64) * STREAM_GAP  # of a block's streams from its first
SWAP_ROOM, HAND_ROOM, HALVES_ROOM = DECK_SIZE * BLOCK, WORD * BLOCK, 2 * BLOCK

# The list of a block's free cards has each byte of their sets, then their number below each byte.
PARTS = 7  # bytes of a card set
BELOW, FREE_ROOM = PARTS * BLOCK, 2 * PARTS * BLOCK


def draw_words(
    key: int, rows: range, taken: Sets, sizes: Sequence[int], per_number: int = 1
) -> IntRows:
    """[hand, row]: hands of these sizes, with no card of `taken`: one set for all rows, or each.

    Each random number gives `per_number` cards, and each uses up under six of the 52 bits kept.
    """
    words = np.empty((len(sizes), len(rows) + LANES), dtype=np.int64)
    draw_rows(key, rows.start, OFFSETS, taken, np.array(sizes, dtype=np.int64), per_number, words)
    return words[:, : len(rows)]


def write_words(words: Ints, out: IdsOut) -> IdsOut:
    if out.shape[1] == 4:  # quicker, as numpy has a number of this size
        out.view(np.uint32).reshape(words.shape)[...] = words
        return out
    return packed_rows(np.ascontiguousarray(words).reshape(-1).view(np.uint8), WORD, out)


def as_word(cards: int) -> int:
    return int.from_bytes(bytes(ids_of(cards)), "little")


@kernel
def draw_rows(
    key: int,
    first_row: int,
    offsets: Ints,
    taken: Sets,
    sizes: Ints,
    per_number: int,
    words: IntRowsOut,
) -> None:
    """`offsets` has BLOCK entries, which place the streams of a block: OFFSETS for neighbours."""
    states, fractions = stack_array(BLOCK, np.uint64), stack_array(HALVES_ROOM, np.uint32)
    gone, free = stack_array(BLOCK, np.int64), stack_array(FREE_ROOM, np.uint8)
    left = stack_array(BLOCK, np.uint8)
    swaps, hand_cards = stack_array(SWAP_ROOM, np.uint8), stack_array(HAND_ROOM, np.uint8)
    length, whole_deck = words.shape[1] - LANES, len(taken) == 1 and taken[0] == 0
    for start in range(0, length, BLOCK):
        rows = min(BLOCK, length - start)
        start_streams(rows, offsets, key, first_row + start, states)
        if start == 0 or len(taken) > 1:  # one set for all rows is listed once
            for row in range(rows):
                gone[row] = taken[np.uint64(start + row)] if len(taken) > 1 else taken[0]
            for row in range(0, rows, LANES):
                list_free_cards(gone.view(np.uint8), row, free[row:], left[row:])
        step = 0
        for hand in range(len(sizes)):
            for place in range(sizes[hand]):
                swap, cards = swaps[step * BLOCK :], hand_cards[place * BLOCK :]
                if per_number > 1:
                    if step % per_number == 0:
                        next_fraction(rows, states, step // per_number + 1, fractions)
                    choose_swap(rows, fractions, left, step, swap, cards)
                elif choose_roughly(rows, states, left, step, swap, cards):
                    choose_exactly(rows, offsets, key, first_row + start, left, step, swap, cards)
                for earlier in range(step - 1, -1, -1):
                    undo_swap(rows, swaps[earlier * BLOCK :], earlier, cards)
                if not whole_deck:
                    find_free_card(rows, free, cards)
                step += 1
            hand_cards[sizes[hand] * BLOCK :] = 0
            join_cards(rows, hand_cards, words[hand, start:])


@lanewise
def start_streams(offsets: Memory, key: Lanes, first_row: Lanes, states: Memory) -> None:
    """As `new_stream`."""
    states.store(scramble(offsets.load() + (key + first_row * int(INCREMENT))))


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
    left.store(count)


@lanewise
def next_fraction(states: Memory, count: Lanes, fractions: Memory) -> None:
    """Two digits of DIGIT_BITS from each stream's number after `count` moves, the lower first."""
    for at, half in enumerate(nth_number(states.load(), count)):
        fractions.after(at * BLOCK).store(half >> (32 - DIGIT_BITS))


@lanewise
def choose_swap(fractions: Memory, left: Memory, step: Lanes, swaps: Memory, cards: Memory) -> None:
    """Draw a place from `step` on. The rest of the fraction serves the next card."""
    places = (left.load() - step).resized(32)
    carried = places.like(0)
    for digits in (fractions, fractions.after(BLOCK)):
        product = digits.load() * places + carried
        digits.store(product & ((1 << DIGIT_BITS) - 1))
        carried = product >> DIGIT_BITS
    _store_place(carried.resized(8) + step, swaps, cards)


@lanewise
def choose_roughly(
    states: Memory, left: Memory, step: Lanes, swaps: Memory, cards: Memory
) -> Lanes:
    """As `choose_exactly`, from only the first digit of each random number.

    Gives 0 unless the other bits could make a difference, as for about one row in a million.
    """
    _, high = nth_number(states.load(), step + 1)
    product = (high >> (32 - DIGIT_BITS)) * (left.load() - step).resized(32)
    _store_place((product >> DIGIT_BITS).resized(8) + step, swaps, cards)
    return ((product + DECK_SIZE) ^ product) >> DIGIT_BITS


@inlined
def choose_exactly(
    rows: int,
    offsets: Ints,
    key: int,
    first_row: int,
    left: Bytes,
    step: int,
    swaps: BytesOut,
    cards: BytesOut,
) -> None:
    """Draw a place from `step` on, with a random number of its own. This is what a seed fixes."""
    for row in range(rows):
        state = new_stream(key + offsets[row], first_row) + np.uint64(step) * INCREMENT
        swaps[row] = cards[row] = step + below(state, int(left[row]) - step)[1]


def _store_place(place: Lanes, swaps: Memory, cards: Memory) -> None:
    swaps.store(place)
    cards.store(place)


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
        fewer = free.after(BELOW + number * BLOCK).load()
        reached = place >= fewer
        bits = free.after(number * BLOCK).load().where(reached, bits)
        passed = fewer.where(reached, passed)
        first_card += place.like(8).where(reached, 0)
    for half in (4, 2, 1):
        fewer = passed + (bits & ((1 << half) - 1)).popcount()
        reached = place >= fewer
        bits = (bits >> half).where(reached, bits)
        passed = fewer.where(reached, passed)
        first_card += place.like(half).where(reached, 0)
    cards.store(first_card)


@lanewise
def join_cards(cards: Memory, words: Memory) -> None:
    words.store_columns([cards.after(place * BLOCK).load() for place in range(WORD)])
