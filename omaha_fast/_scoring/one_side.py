"""One board with many hands, or one hand on many boards.

The single side is folded into two tables of its own, so that nothing is left to choose: its scores
by the ranks of the other side, and its flushes by that side's suited ranks. The kernels work in
stages, as in staged.py.
"""

from functools import cache, lru_cache
from itertools import combinations, starmap
from typing import NamedTuple

import numpy as np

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
    set_of,
)
from .._cards.sets import Ids, Sets, as_sets
from .._compile.arguments import Bytes, Ints
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import NARROW_LANES, lowest, stack_array, vector_bytes
from .._compile.vectors import Lanes, Memory, byte_shuffle, vectorised
from .._lookup.one_deal import best_pair, rank_row
from .._lookup.tables import (
    FIRST_ROW,
    NO_SCORE,
    Scores,
    ScoresOut,
    TablesHolder,
    held_tables,
    row_term,
)
from . import lanes
from .staged import BLOCK, entries, look_up, next_block, prefetch_rows, read_side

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
    holder, first_row = held_tables(rules), FIRST_ROW[many.cards]
    by_ranks = np.empty(FIRST_ROW[many.cards + 1], np.uint16)
    if many.are_boards:
        fold_hand(cards, np.arange(first_row, len(by_ranks)), False, holder, by_ranks[first_row:])
    else:
        fold_board(cards, rank_classes(many.cards), False, holder, by_ranks[first_row:])

    by_suited = np.full((len(SUITS), 1 << SUIT_SHIFT), NO_SCORE, np.uint16)
    masks, others = flush_holdings(many)
    flushes, flush_suit = np.empty(len(masks), np.uint16), NO_SUIT
    for suit in range(len(SUITS)):
        suited = cards & (CLUBS << suit)
        if suited.bit_count() >= (2 if many.are_boards else 3):
            (fold_hand if many.are_boards else fold_board)(suited, others, True, holder, flushes)
            by_suited[suit][masks], flush_suit = flushes, suit
    ids = np.array((ids_of(cards) * 2)[:MOST_CARDS], np.uint8)
    return Folded(ids, flush_suit, by_ranks, by_suited.reshape(-1))


@cache
def flush_holdings(many: Many) -> tuple[Ints, Ints]:
    """The masks of ranks that can make a flush, and each as a board's row or a hand's set."""
    sizes = range(3 if many.are_boards else 2, many.cards + 1)
    holdings = [ranks for size in sizes for ranks in combinations(range(len(RANKS)), size)]
    masks = [sum(1 << rank for rank in ranks) for ranks in holdings]
    if many.are_boards:
        others = [sum(starmap(row_term, enumerate(ranks))) for ranks in holdings]
    else:
        others = [set_of(4 * rank for rank in ranks) for ranks in holdings]
    return np.array(masks, np.int64), np.array(others, np.int64)


@kernel
def fold_hand(hole: int, rows: Ints, suited: bool, holder: TablesHolder, out: ScoresOut) -> None:
    """One hand's best entry in each of these rows of the suited or the unsuited table."""
    table = holder[0].suited if suited else holder[0].unsuited
    for index in range(len(rows)):
        out[index] = best_pair(table[rows[index]], hole)


@kernel
def fold_board(board: int, holes: Sets, suited: bool, holder: TablesHolder, out: ScoresOut) -> None:
    """Each hand's best entry in one board's row of the suited or the unsuited table."""
    tables = holder[0]
    row = (tables.suited if suited else tables.unsuited)[rank_row(board, tables)]
    for index in range(len(holes)):
        out[index] = best_pair(row, holes[index])


@variants([Many(size, False) for size in HOLE_SIZES] + [Many(size, True) for size in BOARD_SIZES])
def one_side_kernel(many: Many) -> Kernel[..., int]:
    cards, are_boards = many

    def score_many(
        rows: Ids, single: Bytes, suit: int, by_ranks: Scores, by_suited: Scores, out: ScoresOut
    ) -> int:
        offsets, flushes = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
        done = 0
        while done < len(out):
            start, size = next_block(done, len(out), BLOCK)
            for at in range(0, size, vector_bytes()):
                prefetch_rows(cards, rows, start + at + BLOCK)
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
