"""The batch kernels. Each takes a block of deals at a time through two stages.

1. Check a vector of deals, and work out where in a table each one's score is.
2. Look the scores up, in a loop with no branch to hold back its loads.

Each shape of deal is compiled separately, so that every inner loop has a constant length. A kernel
needs at least GROUP deals, and returns its first illegal row or ALL_LEGAL. It reads each card once,
so cards that change under it cannot take it out of bounds.
"""

from typing import NamedTuple

import numpy as np

from .._cards.deck import ALL_LEGAL, BOARD_SIZES, HOLE_SIZES
from .._cards.sets import Ids
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import NARROW_LANES, lowest, stack_array, vector_bytes
from .._compile.vectors import Lanes, Memory, byte_shuffle, vectorised
from .._lookup.one_deal import CACHE_LINE
from .._lookup.tables import ROW_WIDTH, ScoresOut, TablesHolder
from . import lanes
from .choosing import choose

GROUP = 64  # deals: a whole number of vectors on any processor
BLOCK = 1024  # deals; their offsets stay in the first-level cache between the stages


class Shape(NamedTuple):
    hole_cards: int
    board_cards: int


SHAPES = [(hole, board) for hole in HOLE_SIZES for board in BOARD_SIZES]


@variants(SHAPES)
def high_kernel(shape: tuple[int, int]) -> Kernel[..., int]:
    hole_cards, board_cards = shape

    def score_high(holes: Ids, boards: Ids, holder: TablesHolder, out: ScoresOut) -> int:
        tables = holder[0]
        offsets = stack_array(BLOCK, np.uint16)
        bonuses = stack_array(BLOCK, np.uint16)
        straights = stack_array(BLOCK, np.uint16)
        done = 0
        while done < len(out):
            start, size = next_block(done, len(out))
            for at in range(0, size, vector_bytes()):
                illegal = index_high(
                    hole_cards,
                    board_cards,
                    holes,
                    boards,
                    start,
                    at,
                    tables.wheel,
                    offsets,
                    bonuses,
                    straights,
                )
                if illegal:
                    return start + at + lowest(illegal)
            for at in range(0, size, NARROW_LANES):
                look_up_high(tables.unsuited, offsets, bonuses, straights, start, at, out)
            done = start + size
        return ALL_LEGAL

    return kernel(score_high, variant=f"{hole_cards}{board_cards}")


@vectorised(Shape)
def index_high(
    shape: Shape,
    holes: Memory,
    boards: Memory,
    start: Lanes,
    at: Lanes,
    wheel: Lanes,
    offsets: Memory,
    bonuses: Memory,
    straights: Memory,
) -> Lanes:
    hole = read_side(holes, shape.hole_cards, start + at)
    board = read_side(boards, shape.board_cards, start + at)
    illegal = lanes.illegal_deals(hole, board)
    choice = choose(hole, board, wheel)
    # Three board cards are a flop, and the rows of the flops are few enough for 16 bits.
    row, column = lanes.rank_row(choice.triple), lanes.pair_column(*choice.pair)
    offsets.after(at).store(row * ROW_WIDTH + column.resized(16))
    bonuses.after(at).store(choice.bonus)
    straights.after(at).store(choice.straight)
    return illegal


@vectorised()
def look_up_high(
    table: Memory,
    offsets: Memory,
    bonuses: Memory,
    straights: Memory,
    start: Lanes,
    at: Lanes,
    out: Memory,
) -> None:
    # A straight's entry less FLUSH_BONUS wraps round to a huge number, so the straight flush wins.
    scores = entries(table, offsets.after(at)) - bonuses.after(at).load(NARROW_LANES)
    out.after(start + at).store(scores.lesser(straights.after(at).load(NARROW_LANES)))


@variants(SHAPES)
def low_kernel(shape: tuple[int, int]) -> Kernel[..., int]:
    hole_cards, board_cards = shape

    def score_low(holes: Ids, boards: Ids, holder: TablesHolder, out: BytesOut) -> int:
        tables = holder[0]
        offsets = stack_array(BLOCK, np.uint16)
        done = 0
        while done < len(out):
            start, size = next_block(done, len(out))
            for at in range(0, size, vector_bytes()):
                illegal = index_low(hole_cards, board_cards, holes, boards, start, at, offsets)
                if illegal:
                    return start + at + lowest(illegal)
            for at in range(0, size, NARROW_LANES):
                look_up(tables.low, offsets, start, at, out)
            done = start + size
        return ALL_LEGAL

    return kernel(score_low, variant=f"{hole_cards}{board_cards}")


@vectorised(Shape)
def index_low(
    shape: Shape, holes: Memory, boards: Memory, start: Lanes, at: Lanes, offsets: Memory
) -> Lanes:
    hole = read_side(holes, shape.hole_cards, start + at)
    board = read_side(boards, shape.board_cards, start + at)
    row, column = (lanes.low_mask(lanes.ranks_of(side)).resized(16) for side in (board, hole))
    offsets.after(at).store((row << 8) | column)
    return lanes.illegal_deals(hole, board)


@vectorised()
def look_up(table: Memory, offsets: Memory, start: Lanes, at: Lanes, out: Memory) -> None:
    out.after(start + at).store(entries(table, offsets.after(at)))


@inlined
def next_block(done: int, deals: int) -> tuple[int, int]:
    """The first row and the size of a block. It is whole groups, so the last may redo some rows."""
    start = min(done, deals - GROUP)
    return start, min(BLOCK, (deals - start) & -GROUP)


def read_side(rows: Memory, width: int, first_row: Lanes) -> lanes.Columns:
    """A vector of hands or boards, each in ascending order. The next block's are prefetched."""
    count, rows = byte_shuffle()[0], rows.after(first_row * width)
    for line in range(0, count * width, CACHE_LINE):
        rows.after(BLOCK * width + line).prefetch()
    return lanes.ascending(rows.columns(width, count))


def entries(table: Memory, offsets: Memory) -> Lanes:
    """NARROW_LANES entries. They are loaded singly: a gather instruction is no quicker."""
    return Lanes.beside(*(table[offsets[deal]] for deal in range(NARROW_LANES)))
