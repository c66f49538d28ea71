"""Find the hands that match a pattern of slots, by filling the slots in every way.

Hands are marked in a bit array: bit `i & 63` of word `i >> 6` stands for the set with index `i`.
"""

from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK_SIZE, DEUCES, MOST_CARDS
from .._cards.indexes import BINOMIAL, all_sets, set_index
from .._cards.sets import Ids, Sets
from .._compile.arguments import Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .notation.syntax import Pattern, Slot

# How a slot's card must relate to that of an earlier slot; these flags combine.
SAME_RANK, OTHER_RANK, SAME_SUIT, OTHER_SUIT, HIGHER = 1, 2, 4, 8, 16

WORD_COUNTS = [-(-comb(DECK_SIZE, size) // 64) for size in range(MOST_CARDS + 1)]
# The word at which the sets of each size begin, in a bit array of all smaller sets.
SIZE_STARTS = np.cumsum([0, *WORD_COUNTS[:MOST_CARDS]])


def mark_pattern(pattern: Pattern, hole_cards: int, bits: IntsOut) -> None:
    if set(pattern) <= {Slot()}:
        bits[:] = -1
        return
    slots, related = _in_filling_order(pattern, hole_cards)
    allowed, seen = _allowed(slots), np.zeros(SIZE_STARTS[hole_cards], dtype=np.int64)
    mark_matches(np.array(allowed), _relations(slots[:related], allowed), related, seen, bits)
    if related < hole_cards:
        shorter = seen[SIZE_STARTS[hole_cards - 1] :]
        mark_extensions(all_sets(hole_cards - 1), shorter, allowed[-1], bits)


def matches(pattern: Pattern, hand: int) -> bool:
    """The same search among the cards of one hand, which is short enough to follow to the end."""
    size = hand.bit_count()
    slots, _ = _in_filling_order(pattern, size)
    allowed = [cards & hand for cards in _allowed(slots)]
    if not all(allowed):
        return False
    unused, bits = np.zeros(0, dtype=np.int64), np.zeros(WORD_COUNTS[size], dtype=np.int64)
    mark_matches(np.array(allowed), _relations(slots, allowed), size, unused, bits)
    return bool(bits[set_index(hand, size) >> 6])


def _in_filling_order(pattern: Pattern, hole_cards: int) -> tuple[list[Slot], int]:
    """A slot for each hole card, and how many of them, at the front, relate to others."""
    related = [slot for slot in pattern if slot.rank_variable or slot.suit_variable or slot.group]
    free = sorted(
        (slot for slot in pattern if slot not in related), key=lambda slot: slot.cards.bit_count()
    )
    return related + free + [Slot()] * (hole_cards - len(pattern)), len(related)


def _allowed(slots: list[Slot]) -> list[int]:
    """The cards that may fill each slot. A variable differs from every literal of its kind."""
    ranks = sum({slot.rank_cards for slot in slots})
    suits = sum({slot.suit_cards for slot in slots})
    return [
        slot.cards & ~((ranks * bool(slot.rank_variable)) | (suits * bool(slot.suit_variable)))
        for slot in slots
    ]


def _relation(first: Slot, second: Slot) -> int:
    flags = OTHER_RANK if first.group and first.group == second.group else 0
    if first.rank_variable and second.rank_variable:
        flags |= SAME_RANK if first.rank == second.rank else OTHER_RANK
    if first.suit_variable and second.suit_variable:
        flags |= SAME_SUIT if first.suit == second.suit else OTHER_SUIT
    return flags


def _relations(slots: list[Slot], allowed: list[int]) -> NDArray[np.uint8]:
    plain = [[_relation(first, second) for second in slots] for first in slots]
    relations = np.array(plain, dtype=np.uint8).reshape(len(slots), len(slots))
    for earlier, later in combinations(range(len(slots)), 2):
        others = set(range(len(slots))) - {earlier, later}
        alike = all(plain[earlier][other] == plain[later][other] for other in others)
        if alike and allowed[earlier] == allowed[later]:  # one order of the two finds every hand
            relations[later, earlier] |= HIGHER
    return relations


@kernel(plain=lambda slots, *_: 10 * 2 ** popcount(np.bitwise_or.reduce(slots)))
def mark_matches(slots: Sets, relations: Ids, related: int, seen: IntsOut, bits: IntsOut) -> None:
    """Mark each hand that fills the slots, or if the last slot is free, what fills the others.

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
        word, bit = index >> 6, np.int64(1) << (index & 63)
        if size == len(slots):
            bits[word] |= bit
            continue
        if size >= related:
            if seen[SIZE_STARTS[size] + word] & bit:
                continue
            seen[SIZE_STARTS[size] + word] |= bit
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
    allowed &= (rank if relation & SAME_RANK else -1) & (~rank if relation & OTHER_RANK else -1)
    return allowed & (suit if relation & SAME_SUIT else ~suit if relation & OTHER_SUIT else -1)


@kernel
def mark_extensions(sets: Sets, seen: Ints, slot: int, bits: IntsOut) -> None:
    """Mark each hand that is a `seen` set and a card of `slot`.

    `sets` are all those of their size, in order, which keeps the writes close together.
    """
    size, others = popcount(sets[0]), stack_array(MOST_CARDS, np.int64)
    for word in range(len(seen)):
        marked = seen[word]
        while marked:
            index = 64 * word + lowest(marked)
            marked &= marked - 1
            # With n of the set's cards below the new one, theirs is shift + others[n] of the index.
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
                hand = shift + others[below] + BINOMIAL[below + 1, lowest(cards)]
                bits[np.uint64(hand >> 6)] |= 1 << (hand & 63)
                cards &= cards - 1
