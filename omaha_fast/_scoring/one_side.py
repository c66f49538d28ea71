"""One board with many hands, or one hand on many boards.

The single side is folded into two tables of its own, so that nothing is left to choose: its scores
by the ranks of the other side, and its flushes by that side's suited ranks. The kernels work in the
stages of staged.py.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import rank_classes
from .._cards.deck import (
    ALL_LEGAL,
    BOARD_SIZES,
    CLUBS,
    FULL_BOARD,
    HOLE_SIZES,
    MOST_CARDS,
    RANKS,
    SUITS,
    ids_of,
)
from .._cards.sets import Ids, Sets, as_sets
from .._compile.arguments import Bytes
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import NARROW_LANES, lowest, stack_array, vector_bytes
from .._compile.vectors import Lanes, Memory, byte_shuffle, vectorised
from .._lookup.one_deal import best_pair, rank_row
from .._lookup.tables import FIRST_ROW, NO_SCORE, Scores, ScoresOut, TablesHolder, held_tables
from . import lanes
from .staged import BLOCK, entries, look_up, next_block, read_side

NO_SUIT = -1
SUIT_SHIFT = len(RANKS)  # a flush's offset is its suit, above a bit for each suited rank


class Many(NamedTuple):
    """The side of the deals that varies."""

    cards: int
    are_boards: bool


class Folded(NamedTuple):
    ids: Bytes  # of the single side, repeated up to MOST_CARDS
    suit: int  # one in which it can make a flush, or NO_SUIT
    by_ranks: Scores
    by_suited: Scores


def score_one_side(holes: Ids, boards: Ids, rules: str, out: ScoresOut) -> int:
    """Score deals of which one side is a single row. Return the first illegal row, or ALL_LEGAL."""
    single, rows = (holes, boards) if len(holes) == 1 else (boards, holes)
    many = Many(rows.shape[1], are_boards=rows is boards)
    (cards,) = as_sets(single).tolist()
    if cards < 0:
        return 0
    return one_side_kernel(many)(rows, *folded_side(cards, many, rules), out)


@lru_cache(maxsize=16)  # the chunks of one call share it, as do the tasks of a sampled equity
def folded_side(cards: int, many: Many, rules: str) -> Folded:
    holder, others = held_tables(rules), rank_classes(many.cards)
    by_ranks = np.empty(FIRST_ROW[many.cards + 1], np.uint16)
    fold(cards, many.are_boards, others, False, holder, by_ranks[FIRST_ROW[many.cards] :])

    by_suited = np.full((len(SUITS), 1 << SUIT_SHIFT), NO_SCORE, np.uint16)
    masks, clubs = suited_sets(many)
    flushes, flush_suit = np.empty(len(masks), np.uint16), NO_SUIT
    for suit in range(len(SUITS)):
        suited = (cards >> suit) & CLUBS
        if suited.bit_count() >= (2 if many.are_boards else 3):
            fold(suited, many.are_boards, clubs, True, holder, flushes)
            by_suited[suit, masks], flush_suit = flushes, suit
    ids = np.resize(np.array(ids_of(cards), np.uint8), MOST_CARDS)
    return Folded(ids, flush_suit, by_ranks, by_suited.reshape(-1))


@cache
def suited_sets(many: Many) -> tuple[NDArray[np.int64], Sets]:
    """Each mask of ranks with which that side can make a flush, and its set of clubs."""
    masks = np.arange(1 << len(RANKS), dtype=np.int64)
    sizes = np.bitwise_count(masks)
    masks = masks[(sizes >= (3 if many.are_boards else 2)) & (sizes <= many.cards)]
    ranks = np.arange(len(RANKS))
    return masks, (((masks[:, None] >> ranks) & 1) << (4 * ranks)).sum(axis=1)


@kernel
def fold(
    single: int, is_hand: bool, others: Sets, suited: bool, holder: TablesHolder, out: ScoresOut
) -> None:
    """The entry of the suited or unsuited table for one hand or board with each of `others`."""
    tables = holder[0]
    table = tables.suited if suited else tables.unsuited
    if is_hand:
        for index in range(len(others)):
            out[index] = best_pair(table[rank_row(others[index], tables)], single)
    else:
        row = table[rank_row(single, tables)]
        for index in range(len(others)):
            out[index] = best_pair(row, others[index])


@variants([Many(size, False) for size in HOLE_SIZES] + [Many(size, True) for size in BOARD_SIZES])
def one_side_kernel(many: Many) -> Kernel[..., int]:
    cards, are_boards = many

    def score_many(
        rows: Ids, single: Bytes, suit: int, by_ranks: Scores, by_suited: Scores, out: ScoresOut
    ) -> int:
        offsets, flushes = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
        done = 0
        while done < len(out):
            start, size = next_block(done, len(out))
            for at in range(0, size, vector_bytes()):
                illegal = index_many(
                    cards, are_boards, rows, single, suit, start, at, offsets, flushes
                )
                if illegal:
                    return start + at + lowest(illegal)
            for at in range(0, size, NARROW_LANES):
                look_up(by_ranks, offsets, start, at, out)
                if suit != NO_SUIT:
                    take_flushes(by_suited, flushes, start, at, out)
            done = start + size
        return ALL_LEGAL

    return kernel(score_many, variant=f"{cards}{int(are_boards)}")


@vectorised(Many)
def index_many(
    many: Many,
    rows: Memory,
    single: Memory,
    suit: Lanes,
    start: Lanes,
    at: Lanes,
    offsets: Memory,
    flushes: Memory,
) -> Lanes:
    cards = read_side(rows, many.cards, start + at)
    ranks = lanes.ranks_of(cards)
    offsets.after(at).store(lanes.rank_row(ranks))

    suit = lanes.main_suit(cards) if many.are_boards else cards[0].like(suit) & 3
    suited = lanes.rank_mask(ranks, lanes.of_suit(cards, suit)) >> 1
    flushes.after(at).store((suit.resized(16) << SUIT_SHIFT) | suited)

    taken = single.repeated(MOST_CARDS if many.are_boards else FULL_BOARD, byte_shuffle()[0])
    return lanes.illegal_with(cards, taken)


@vectorised()
def take_flushes(table: Memory, offsets: Memory, start: Lanes, at: Lanes, out: Memory) -> None:
    scores = out.after(start + at)
    scores.store(scores.load(NARROW_LANES).lesser(entries(table, offsets.after(at))))
