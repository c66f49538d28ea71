"""Find the hands that match a pattern of slots, by filling the slots in every way."""

from math import comb

import numpy as np

from .._cards.deck import CLUBS, DECK_SIZE, DEUCES, MOST_CARDS
from .._cards.indexes import BINOMIAL, set_index
from .._cards.sets import Ids, Sets
from .._compile.arguments import BytesOut
from .._compile.kernels import inlined, kernel
from .._compile.primitives import lowest, popcount, smaller, stack_array
from .._lookup.tables import ScoresOut

# How a slot's card must relate to that of an earlier slot; these flags combine.
SAME_RANK, OTHER_RANK, SAME_SUIT, OTHER_SUIT, HIGHER = 1, 2, 4, 8, 16

# Where the sets of each size begin in a table of all smaller sets.
SIZE_STARTS = np.cumsum([0, *(comb(DECK_SIZE, size) for size in range(MOST_CARDS))])


@kernel
def mark_matches(
    slots: Sets, relations: Ids, related: int, weight: int, seen: BytesOut, table: ScoresOut
) -> None:
    """Raise each matching hand's entry of `table` to `weight`.

    Only the first `related` slots have relations. After them the order in which cards were taken
    no longer matters, so `seen`, zero at first, stops each set from being extended twice.
    """
    chosen, untried = stack_array(MOST_CARDS, np.int64), stack_array(MOST_CARDS, np.int64)
    depth, held, untried[0] = 0, 0, slots[0]
    while depth or untried[0]:
        if not untried[depth]:
            depth -= 1
            held ^= 1 << chosen[depth]
            continue
        card = lowest(untried[depth])
        untried[depth] &= untried[depth] - 1
        size = depth + 1
        index = set_index(held | (1 << card), size)
        if size == len(slots):
            table[index] = max(table[index], weight)
            continue
        if size >= related:
            if seen[SIZE_STARTS[size] + index]:
                continue
            seen[SIZE_STARTS[size] + index] = 1
            if size + 1 == len(slots):
                continue  # `mark_extensions` finishes these
        chosen[depth], held, depth = card, held | (1 << card), size
        untried[depth] = slots[depth] & ~held
        for earlier in range(depth if depth < related else 0):
            untried[depth] &= allowed_by(relations[depth, earlier], chosen[earlier])


@inlined
def allowed_by(relation: int, card: int) -> int:
    rank, suit = DEUCES << (card & ~3), CLUBS << (card & 3)
    allowed = -2 << card if relation & HIGHER else ~(1 << card)
    allowed &= rank if relation & SAME_RANK else ~rank if relation & OTHER_RANK else -1
    return allowed & (suit if relation & SAME_SUIT else ~suit if relation & OTHER_SUIT else -1)


@kernel
def mark_extensions(sets: Sets, seen: BytesOut, slot: int, weight: int, table: ScoresOut) -> None:
    """Raise to `weight` each hand that is a `seen` set and a card of `slot`.

    `sets` are all those of their size, in order, which keeps the writes close together.
    """
    size, others = popcount(sets[0]), stack_array(MOST_CARDS, np.int64)
    for index in range(len(sets)):
        if not seen[index]:
            continue
        # shift + others[n] is the set's part of the index, if n of its cards are below the new one.
        cards, total = sets[index], 0
        for place in range(size):
            others[place] = total
            card = lowest(cards)
            total += np.int64(BINOMIAL[place + 1, card]) - BINOMIAL[place + 2, card]
            cards &= cards - 1
        others[size], shift = total, index - total
        cards = slot & ~sets[index]
        while cards:
            below = popcount(sets[index] & ((cards & -cards) - 1))
            hand = np.uint64(shift + others[below] + BINOMIAL[below + 1, lowest(cards)])
            table[hand] = weight - smaller(weight, table[hand]) + table[hand]
            cards &= cards - 1
