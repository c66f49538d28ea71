"""One deal's scores, from its card sets. Walking a set visits its cards in rank order."""

from math import comb
from typing import Any

import numpy as np

from .._deck import CLUBS
from .._tables import NO_SCORE
from .compiling import Tables, inlined
from .intrinsics import count, lowest, smaller

BINOMIAL = np.array([[comb(n, k) for n in range(64)] for k in range(8)], dtype=np.uint32)


@inlined
def card_set(ids: Any) -> int:
    cards = 0
    for card in ids:
        cards |= 1 << (np.int64(card) & 63)
    return cards


@inlined
def is_deal(hole: int, board: int) -> bool:
    """Whether two card sets are a legal deal. BAD_SET is too large to be either side."""
    return (4 <= count(hole) <= 6) & (3 <= count(board) <= 5) & (hole & board == 0)


@inlined
def is_table(hands: Any, board: int, fewest_board: int) -> bool:
    """Whether hands of one size, empty seats aside, and a board are legal together."""
    seen, size, legal = board, 0, fewest_board <= count(board) <= 5
    for hand in hands:
        if hand:
            size = size or count(hand)
            legal &= (count(hand) == size) & (seen & hand == 0)
            seen |= hand
    return legal & (4 <= size <= 6)


@inlined
def set_index(cards: int, size: int) -> int:
    """The place of a card set among those of its size: C(a,1) + C(b,2) + ... of its ids."""
    index = 0
    for place in range(1, size + 1):
        index += BINOMIAL[place, lowest(cards)]
        cards &= cards - 1
    return index & 0xFFFFFFFF  # tells LLVM that the index is not negative


@inlined
def rank_row(cards: int, tables: Tables) -> int:
    """The row of the folded tables for the ranks of these cards."""
    row, place = 0, 0
    while cards:
        row += tables.row_terms[place & 7, lowest(cards)]
        cards &= cards - 1
        place += 1
    return row & 0xFFFF


@inlined
def pair_index(low_rank: Any, high_rank: Any) -> Any:
    """The column of the folded tables for two hole ranks; for numbers and for `Lanes`."""
    return (high_rank * (high_rank + 1) >> 1) + low_rank


@inlined
def best_pair(row: Any, hole: int) -> int:
    """The best score in a folded row of any two cards of `hole`."""
    best = NO_SCORE
    while hole & (hole - 1):
        low_rank = lowest(hole) >> 2
        hole &= hole - 1
        higher = hole
        while higher:
            best = smaller(best, row[pair_index(low_rank, lowest(higher) >> 2)])
            higher &= higher - 1
    return best


@inlined
def flush_suit(board: int) -> int:
    """All cards of the suit of which the board has three or more, or 0. Only one suit can."""
    cards = 0
    for suit in range(4):
        cards |= (CLUBS << suit) * (count(board & CLUBS << suit) >= 3)
    return cards


@inlined
def best_flush(hole: int, board: int, suit: int, tables: Tables) -> int:
    """The best flush in `suit`. Every pair is tried, as low ones make straight flushes."""
    return best_pair(tables.suited[rank_row(board & suit, tables)], hole & suit)


@inlined
def high_on(hole: int, board: int, row: int, suit: int, tables: Tables) -> int:
    """`high`, for callers that keep the board's `rank_row` and `flush_suit` for several hands."""
    best = best_pair(tables.unsuited[row], hole)
    if count(hole & suit) >= 2:
        best = smaller(best, best_flush(hole, board, suit, tables))
    return best


@inlined
def high(hole: int, board: int, tables: Tables) -> int:
    return high_on(hole, board, rank_row(board, tables), flush_suit(board), tables)


@inlined
def low_ranks(cards: int) -> int:
    """A bit for each rank from the ace (bit 0) to the eight (bit 7) among the cards."""
    nibbles = (cards << 4 | cards >> 48) & 0xFFFFFFFF  # four bits a rank, the aces moved down
    nibbles |= nibbles >> 2
    bits = (nibbles | nibbles >> 1) & 0x11111111
    bits = (bits | bits >> 3) & 0x03030303
    bits = (bits | bits >> 6) & 0x000F000F
    return (bits | bits >> 12) & 0xFF


@inlined
def low(hole: int, board: int, tables: Tables) -> int:
    return tables.low[low_ranks(board), low_ranks(hole)]
