"""One deal's scores, from its card sets. Walking a set visits its cards in rank order."""

from typing import Any

import numpy as np

from .._cards.deck import CLUBS, DECK_SIZE, FEWEST_HOLE, MOST_CARDS
from .._compile.helpers import inlined
from .._compile.primitives import least, lowest, popcount, prefetch, smaller
from .._compile.vectors import CACHE_LINE
from .tables import NO_SCORE, ROW_WIDTH, SUIT_COUNTS, Tables

PLAIN_DEAL = 25  # microseconds to score one without compiling


@inlined
def high(hole: int, board: int, tables: Tables) -> int:
    row, suit = read_board(board, tables)
    return high_on(hole, board, row, suit, tables)


@inlined
def low(hole: int, board: int, tables: Tables) -> int:
    return int(tables.low[low_ranks(board), low_ranks(hole)])


@inlined
def score(hole: int, board: int, want_low: bool, tables: Tables) -> int:
    return low(hole, board, tables) if want_low else high(hole, board, tables)


@inlined
def read_board(cards: int, tables: Tables) -> tuple[int, int]:
    """The cards' row in the folded tables, and the whole suit of which they have three, or 0."""
    key, keys = 0, tables.card_keys
    for place in range(MOST_CARDS):
        if not cards:
            break
        key += int(keys[place, lowest(cards)])
        cards &= cards - 1
    reached_three = ((key >> SUIT_COUNTS) + 0x5555) & 0x8888  # only one suit can
    suit = CLUBS << (lowest(reached_three | (1 << 16)) >> 2)
    return key & 0xFFFF, suit * (reached_three != 0)


@inlined
def rank_row(cards: int, tables: Tables) -> int:
    return read_board(cards, tables)[0]


@inlined
def prefetch_row(table: Any, row: int) -> None:
    """Start loading a row of a folded table. This cannot fault, so a stale `row` does no harm."""
    for column in range(0, ROW_WIDTH, CACHE_LINE // 2):
        prefetch(table, row * ROW_WIDTH + column)


@inlined
def pair_index(low_rank: Any, high_rank: Any) -> Any:
    """The column of the folded tables for two hole ranks; for numbers and for `Lanes`."""
    return ((high_rank * (high_rank + 1)) >> 1) + low_rank


# `pair_index` by the ids of two cards, in either order; ids out of range get a safe column.
_RANK_OF = np.minimum(np.arange(64), DECK_SIZE - 1) >> 2
PAIR_COLUMN = pair_index(
    np.minimum.outer(_RANK_OF, _RANK_OF), np.maximum.outer(_RANK_OF, _RANK_OF)
).astype(np.uint8)


@inlined
def pop_rank(cards: int) -> tuple[int, int]:
    """The lowest card's rank, and the other cards."""
    return lowest(cards) >> 2, cards & (cards - 1)


@inlined
def best_of_four(row: Any, hole: int) -> int:
    first, hole = pop_rank(hole)
    second, hole = pop_rank(hole)
    third, hole = pop_rank(hole)
    fourth, hole = pop_rank(hole)
    return least((
        row[pair_index(first, second)], row[pair_index(first, third)],
        row[pair_index(first, fourth)], row[pair_index(second, third)],
        row[pair_index(second, fourth)], row[pair_index(third, fourth)],
    ))  # fmt: skip


@inlined
def best_pair(row: Any, hole: int) -> int:
    """The best score in a folded row of any two cards of `hole`; NO_SCORE if it has fewer."""
    best = NO_SCORE
    while popcount(hole) != 4:  # pair the lowest card with the others, until four or none are left
        if popcount(hole) < 2:
            return best
        low_rank, hole = pop_rank(hole)
        higher = hole
        while higher:
            high_rank, higher = pop_rank(higher)
            best = smaller(best, row[pair_index(low_rank, high_rank)])
    return min(best, best_of_four(row, hole))


@inlined
def best_flush(hole: int, board: int, suit: int, tables: Tables) -> int:
    """The best flush in `suit`. Every pair is tried, as low ones make straight flushes."""
    return best_pair(tables.suited[rank_row(board & suit, tables)], hole & suit)


@inlined
def or_flush(best: int, hole: int, board: int, suit: int, tables: Tables) -> int:
    if popcount(hole & suit) >= 2:
        best = smaller(best, best_flush(hole, board, suit, tables))
    return best


@inlined
def high_on(hole: int, board: int, row: int, suit: int, tables: Tables) -> int:
    """`high`, for callers that keep what `read_board` gave for several hands."""
    return or_flush(best_pair(tables.unsuited[row], hole), hole, board, suit, tables)


@inlined
def pair_entry(row: Any, ids: Any, first: int, second: int) -> int:
    return row[PAIR_COLUMN[ids[first] & 63, ids[second] & 63]]


@inlined
def high_of_ids(hole: Any, held: int, shared: int, tables: Tables) -> int:
    """`high`, given the hand's ids too, whose pairs are quicker to look up than to put in order."""
    number, suit = read_board(shared, tables)
    row = tables.unsuited[number]
    best: Any = np.int64(least((
        pair_entry(row, hole, 0, 1), pair_entry(row, hole, 0, 2), pair_entry(row, hole, 0, 3),
        pair_entry(row, hole, 1, 2), pair_entry(row, hole, 1, 3), pair_entry(row, hole, 2, 3),
    )))  # fmt: skip
    for second in range(FEWEST_HOLE, MOST_CARDS):
        if second < len(hole):
            for first in range(second):
                best = smaller(best, pair_entry(row, hole, first, second))
    return or_flush(best, held, shared, suit, tables)


@inlined
def low_ranks(cards: Any) -> Any:
    """A bit for each rank from the ace (bit 0) to the eight (bit 7) among the cards."""
    nibbles = ((cards << 4) | (cards >> 48)) & 0xFFFFFFFF  # four bits a rank, the aces moved down
    nibbles |= nibbles >> 2
    bits = (nibbles | (nibbles >> 1)) & 0x11111111
    bits = (bits | (bits >> 3)) & 0x03030303
    bits = (bits | (bits >> 6)) & 0x000F000F
    return (bits | (bits >> 12)) & 0xFF
