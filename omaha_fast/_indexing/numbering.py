"""From a deal to its index, and back. Users store tables by these numbers: never change them."""

from math import comb
from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, CLUBS, MOST_CARDS, RANKS
from .._cards.indexes import set_index
from .._cards.sets import Ids, IdsOut, Sets, write_ids
from .._compile.arguments import Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount
from .boards import RENAMING_BITS, SUIT_COUNT
from .tables import SIZE_CODES, SIZE_RADIX, IndexTables

RENAMINGS = 24
RANK_MASK = (1 << len(RANKS)) - 1
SUIT_SHIFT = 16  # the bits that each suit's ranks get, in a hand that is sorted into suits

# A key orders sets of ranks: the size, and below it the set's number among those of that size.
NUMBER_BITS = 11
NUMBER_MASK = (1 << NUMBER_BITS) - 1
KEY_BITS = NUMBER_BITS + 3
KEY_OF_RANKS = np.zeros(RANK_MASK + 1, dtype=np.int16)
RANKS_OF_KEY = np.zeros(1 << KEY_BITS, dtype=np.int16)
for _size in range(MOST_CARDS + 1):
    _sets = np.flatnonzero(np.bitwise_count(np.arange(RANK_MASK + 1)) == _size)
    KEY_OF_RANKS[_sets] = (_size << NUMBER_BITS) + np.arange(len(_sets))
    RANKS_OF_KEY[KEY_OF_RANKS[_sets]] = _sets

# [order, number]: summed over a multiset's ascending numbers, these give the multiset's own.
MULTISET_TERM = np.array(
    [[comb(number + order, order + 1) for number in range(NUMBER_MASK + 1)] for order in range(4)]
)
# [card]: the lower cards of its suit
LOWER_IN_SUIT = np.array([(CLUBS << (card & 3)) & ((1 << card) - 1) for card in range(64)])


@kernel(plain=lambda holes, *_: 60 * len(holes))
def index_deals(
    holes: Sets, boards: Sets, later: Ids, tables: IndexTables, indexes: IntsOut
) -> int:
    """`later` has the cards after each board's first round. Return the first illegal row."""
    for row in range(len(indexes)):
        hole, board = int(holes[row]), int(boards[row])
        first_round = board
        for place in range(later.shape[1]):
            first_round &= ~(1 << (int(later[row, place]) & 63))
        sized = (popcount(hole) == tables.hole_cards) & (popcount(board) == tables.board_cards)
        if not (sized & (popcount(first_round) == tables.first_cards) & ((hole & board) == 0)):
            return row
        indexes[row] = index_of(hole, board, first_round, later[row], tables)
    return ALL_LEGAL


@inlined
def index_of(hole: int, board: int, first_round: int, later: Any, tables: IndexTables) -> int:
    step = int(tables.first_steps[set_index(first_round, tables.first_cards)])
    if len(later) > 0:
        step = next_step(step, int(later[0]) & 63, tables.turn_steps)
    if len(later) > 1:
        step = next_step(step, int(later[1]) & 63, tables.river_steps)
    board_class = np.uint64(step >> RENAMING_BITS)
    layouts = tables.layouts[tables.shapes[board_class]]
    by_suit = sorted_into_suits(hole, board, step)
    return int(tables.offsets[board_class]) + place_on_board(by_suit, layouts)


@inlined
def next_step(step: int, card: int, steps: Any) -> int:
    """The class with one more card, and the renaming of both steps together."""
    renamed_card = (card & ~3) | renamed(card & 3, step)
    further = int(steps[np.uint64(step >> RENAMING_BITS), np.uint64(renamed_card)])
    both = (further >> RENAMING_BITS) << RENAMING_BITS
    for suit in range(SUIT_COUNT):
        both |= renamed(renamed(suit, step), further) << (2 * suit)
    return both


@inlined
def renamed(suit: int, step: int) -> int:
    return (step >> (2 * suit)) & 3


@inlined
def sorted_into_suits(hole: int, board: int, step: int) -> int:
    """The hand's ranks in each renamed suit, with the gaps that the board leaves closed up."""
    by_suit = 0
    while hole:
        card = lowest(hole)
        rank = (card >> 2) - popcount(board & int(LOWER_IN_SUIT[card & 63]))
        by_suit |= 1 << (SUIT_SHIFT * renamed(card & 3, step) + rank)
        hole &= hole - 1
    return by_suit


@inlined
def place_on_board(by_suit: int, layouts: Any) -> int:
    leaders = layouts[0]["leader"]
    first, second = sorting_key(by_suit, 0, leaders), sorting_key(by_suit, 1, leaders)
    third, fourth = sorting_key(by_suit, 2, leaders), sorting_key(by_suit, 3, leaders)
    first, second = in_order(first, second)
    third, fourth = in_order(third, fourth)
    first, third = in_order(first, third)
    second, fourth = in_order(second, fourth)
    second, third = in_order(second, third)

    code = (size_of(first) * SIZE_RADIX + size_of(second)) * SIZE_RADIX + size_of(third)
    layout = layouts[np.uint64(code)]
    place = int(layout["start"]) + term(first, 0, layout) + term(second, 1, layout)
    return place + term(third, 2, layout) + term(fourth, 3, layout)


@inlined
def sorting_key(by_suit: int, suit: int, leaders: Any) -> int:
    """A suit's key. Its leader stands above that, so that sorting moves only alike suits."""
    ranks = (by_suit >> (SUIT_SHIFT * suit)) & RANK_MASK
    return (int(leaders[suit]) << KEY_BITS) | int(KEY_OF_RANKS[ranks])


@inlined
def in_order(first: int, second: int) -> tuple[int, int]:
    return min(first, second), max(first, second)


@inlined
def size_of(key: int) -> int:
    return (key >> NUMBER_BITS) & 7


@inlined
def term(key: int, suit: int, layout: Any) -> int:
    order = layout["order"][suit] & 3
    return int(layout["scale"][suit]) * int(MULTISET_TERM[order, key & NUMBER_MASK])


@kernel(plain=lambda indexes, *_: 200 * len(indexes))
def deal_indexes(
    indexes: Ints, classes: Ints, boards: Sets, tables: IndexTables, holes: IdsOut, weights: IntsOut
) -> None:
    """Give the hand of each index, and the deals in its class. Its board is known already."""
    for row in range(len(indexes)):
        layouts = tables.layouts[tables.shapes[classes[row]]]
        place = int(indexes[row] - tables.offsets[classes[row]])
        hole, weights[row] = hand_at(place, holes.shape[1], int(boards[row]), layouts)
        write_ids(hole, holes.shape[1], holes[row])


@inlined
def hand_at(place: int, hole_cards: int, board: int, layouts: Any) -> tuple[int, int]:
    """Undo `place_on_board`, a suit at a time from the last. Return the hand and its weight."""
    code, step = 0, 256
    while step:  # the last layout that starts at or before this place
        if code + step < SIZE_CODES and layouts[code + step]["start"] <= place:
            code += step
        step >>= 1
    layout = layouts[code]
    place -= int(layout["start"])
    first, second, third = code // SIZE_RADIX**2, code // SIZE_RADIX % SIZE_RADIX, code % SIZE_RADIX
    sizes = first, second, third, hole_cards - first - second - third

    hole, symmetries, equal_suits, previous = 0, 1, 0, -1
    for suit in range(SUIT_COUNT - 1, -1, -1):
        number = number_within(place // int(layout["scale"][suit]), int(layout["order"][suit]))
        place -= term(number, suit, layout)
        key = (sizes[suit] << NUMBER_BITS) | number
        hole |= cards_in_gaps(int(RANKS_OF_KEY[key]), (CLUBS << suit) & ~board)
        # Suits that are equal on the board and in the hand can be swapped to no effect.
        key |= int(layout["leader"][suit]) << KEY_BITS
        equal_suits = equal_suits + 1 if key == previous else 1
        symmetries, previous = symmetries * equal_suits, key
    return hole, RENAMINGS // symmetries


@inlined
def number_within(digit: int, order: int) -> int:
    """The largest number whose term at this order is at most `digit`."""
    if order == 0:
        return digit
    number = 0
    while MULTISET_TERM[order, number + 1] <= digit:
        number += 1
    return number


@inlined
def cards_in_gaps(ranks: int, free_cards: int) -> int:
    """The free cards of a suit at the places that `ranks` has bits for."""
    cards = 0
    while ranks:
        cards |= (free_cards & -free_cards) * (ranks & 1)
        ranks, free_cards = ranks >> 1, free_cards & (free_cards - 1)
    return cards
