"""The batch kernel. It takes a block of deals at a time through three stages.

1. Turn the rows of cards into ascending columns.
2. Check a vector of deals, and work out where in a table each one's score is.
3. Look the scores up, in a loop with no branch to hold back its loads.

Several seats may share each board. A vector then holds one seat of many boards, so that the boards'
part of the work serves every seat. Each shape of deal is compiled separately, so that the loops
over cards unroll. Every offset comes from the very bytes that were checked, so cards that change
under the kernel cannot take it out of bounds.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .._cards.deck import ALL_LEGAL, BOARD_SIZES, HOLE_SIZES, MOST_CARDS
from .._cards.sets import Ids, Width
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import NARROW_LANES, lowest, stack_array, vector_bytes
from .._compile.vectors import Lanes, Memory, byte_shuffle, vectorised
from .._lookup.tables import ROW_WIDTH, ScoresOut, TablesHolder
from . import lanes
from .choosing import choose

GROUP = 64  # boards: a whole number of vectors on any processor
BLOCK = 1024  # deals at most; their columns and notes stay in the first-level cache
BLOCK_BOARDS = 256  # at most, which leaves more of that cache to the table
MOST_SEATS = BLOCK // GROUP
BLOCK_IDS = MOST_CARDS * BLOCK
# What the second stage notes for the third: an offset, a bonus and a straight for each deal.
BONUSES, STRAIGHTS, NOTES = BLOCK, 2 * BLOCK, 3 * BLOCK


class Shape(NamedTuple):
    hole_cards: int
    board_cards: int


SHAPES = frozenset(product(HOLE_SIZES, BOARD_SIZES))


@variants(product(HOLE_SIZES, BOARD_SIZES, (False, True)))
def batch_kernel(variant: tuple[int, int, bool]) -> Kernel[..., int]:
    hole_cards, board_cards, low = variant
    score_type = np.uint8 if low else np.uint16

    def score_deals(holes: Ids, boards: Ids, apart: bool, holder: TablesHolder, out: Any) -> int:
        """Score up to MOST_SEATS neighbouring hands on each of at least GROUP boards.

        Return the first illegal hand, or ALL_LEGAL. With `apart`, seats may not share a card.
        """
        tables, seats = holder[0], len(holes) // len(boards)
        hands, shared = stack_array(BLOCK_IDS, np.uint8), stack_array(BLOCK_IDS, np.uint8)
        ids_by_seat, notes = stack_array(BLOCK_IDS, np.uint8), stack_array(NOTES, np.uint16)
        scores_by_seat = stack_array(BLOCK, score_type)
        done, first_illegal = 0, len(out)
        while done < len(boards):
            start, size = next_block(done, len(boards), min(BLOCK // seats, BLOCK_BOARDS))
            ids, scores = holes[start * seats], out[start * seats :]
            if seats > 1:  # put the block in order of seats, and back again at the end
                for seat in range(seats):
                    for at in range(0, size, NARROW_LANES):
                        take_seat(hole_cards, ids, seats, seat, at, ids_by_seat, seat * size + at)
                ids, scores = ids_by_seat, scores_by_seat

            for at in range(0, size, vector_bytes()):
                sort_side(board_cards, boards, start + at, shared, at)
            for at in range(0, size * seats, vector_bytes()):
                sort_side(hole_cards, ids, at, hands, at)

            # This stage is the longest, so it hides the wait for the memory of the other two.
            for at in range(0, size, vector_bytes()):
                prefetch_rows(board_cards, boards, start + size + at)
                for seat in range(seats):  # LLVM lifts the board's own work out of this loop
                    place = seat * size + at
                    ahead = (start + size) * seats + place
                    prefetch_rows(hole_cards, holes, ahead)
                    prefetch_rows(1, out, ahead)
                    illegal = (index_low if low else index_high)(
                        hole_cards, board_cards, hands, place, shared, at, tables.wheel, notes
                    )
                    for other in range(seat if apart else 0):
                        illegal |= share_a_card(hole_cards, hands, place, other * size + at)
                    if illegal:
                        row = (start + at + lowest(illegal)) * seats + seat
                        first_illegal = min(first_illegal, row)
                if first_illegal < len(out):
                    return first_illegal

            for at in range(0, size * seats, NARROW_LANES):
                if low:
                    look_up(tables.low, notes, 0, at, scores)
                else:
                    look_up_high(tables.unsuited, notes, at, scores)
            if seats > 1:
                for seat in range(seats):
                    for at in range(0, size, NARROW_LANES):
                        put_seat(scores, seat * size + at, out, (start + at) * seats + seat, seats)
            done = start + size
        return ALL_LEGAL

    score_deals.__annotations__["out"] = BytesOut if low else ScoresOut
    return kernel(score_deals, variant=f"{hole_cards}{board_cards}{'low' if low else 'high'}")


@vectorised(Shape)
def index_high(
    shape: Shape,
    hands: Memory,
    place: Lanes,
    boards: Memory,
    at: Lanes,
    wheel: Lanes,
    notes: Memory,
) -> Lanes:
    hole, board = stored(hands, place, shape.hole_cards), stored(boards, at, shape.board_cards)
    illegal = lanes.illegal_deals(hole, board)
    choice = choose(hole, board, wheel)
    # Three board cards are a flop, and the rows of the flops are few enough for 16 bits.
    row, column = lanes.rank_row(choice.triple), lanes.pair_column(*choice.pair)
    notes.after(place).store(row * ROW_WIDTH + column.resized(16))
    notes.after(place + BONUSES).store(choice.bonus)
    notes.after(place + STRAIGHTS).store(choice.straight)
    return illegal


@vectorised()
def look_up_high(table: Memory, notes: Memory, at: Lanes, out: Memory) -> None:
    bonus, straight = (notes.after(at + part).load(NARROW_LANES) for part in (BONUSES, STRAIGHTS))
    # A straight's entry less FLUSH_BONUS wraps round to a huge number, so the straight flush wins.
    out.after(at).store((entries(table, notes.after(at)) - bonus).lesser(straight))


@vectorised(Shape)
def index_low(
    shape: Shape,
    hands: Memory,
    place: Lanes,
    boards: Memory,
    at: Lanes,
    wheel: Lanes,
    notes: Memory,
) -> Lanes:
    hole, board = stored(hands, place, shape.hole_cards), stored(boards, at, shape.board_cards)
    row, column = (lanes.low_mask(lanes.ranks_of(side)) for side in (board, hole))
    notes.after(place).store(column.with_high_byte(row))
    return lanes.illegal_deals(hole, board)


@vectorised()
def look_up(table: Memory, offsets: Memory, start: Lanes, at: Lanes, out: Memory) -> None:
    out.after(start + at).store(entries(table, offsets.after(at)))


@vectorised(Width)
def share_a_card(width: Width, hands: Memory, place: Lanes, other: Lanes) -> Lanes:
    first, second = stored(hands, place, width.cards), stored(hands, other, width.cards)
    return lanes.any_equal(product(first, second))


@inlined
def next_block(done: int, rows: int, most: int) -> tuple[int, int]:
    """The first row and the size of a block. It is whole groups, so the last may redo some rows."""
    start = min(done, rows - GROUP)
    return start, min(most, rows - start) & -GROUP


@vectorised(Width)
def take_seat(
    width: Width, rows: Memory, seats: Lanes, seat: Lanes, at: Lanes, out: Memory, place: Lanes
) -> None:
    """Copy one seat's hands on NARROW_LANES boards, so that they lie side by side."""
    hand, target = rows.after((at * seats + seat) * width.cards), out.after(place * width.cards)
    for _ in range(NARROW_LANES):
        target.store(hand.load(width.cards))  # as a vector, or LLVM would use a slow gather
        hand, target = hand.after(seats * width.cards), target.after(width.cards)


@vectorised()
def put_seat(scores: Memory, place: Lanes, out: Memory, row: Lanes, seats: Lanes) -> None:
    """The way back, for NARROW_LANES scores of one seat."""
    for board in range(NARROW_LANES):
        out.after(row + seats * board).store(scores[place + board])


@vectorised(Width)
def sort_side(width: Width, rows: Memory, first_row: Lanes, side: Memory, at: Lanes) -> None:
    """Store a vector of rows as ascending columns, each of which has room for a block."""
    for number, column in enumerate(read_side(rows, width.cards, first_row)):
        side.after(at + number * BLOCK).store(column)


def stored(side: Memory, at: Lanes, width: int) -> lanes.Columns:
    return [side.after(at + number * BLOCK).load(byte_shuffle()[0]) for number in range(width)]


def read_side(rows: Memory, width: int, first_row: Lanes) -> lanes.Columns:
    """A vector of hands or boards, each in ascending order."""
    return lanes.ascending(rows.after(first_row * width).columns(width, byte_shuffle()[0]))


@vectorised(Width)
def prefetch_rows(width: Width, rows: Memory, first_row: Lanes) -> None:
    """Start loading a vector of rows, which need not exist."""
    rows.after(first_row * width.cards).prefetch_all(byte_shuffle()[0] * width.cards)


def entries(table: Memory, offsets: Memory) -> Lanes:
    """NARROW_LANES entries. They are loaded singly: a gather instruction is no quicker."""
    return Lanes.beside(*(table[offsets[deal]] for deal in range(NARROW_LANES)))
