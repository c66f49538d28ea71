"""The batch kernels: high and low scores in stages, over blocks of deals.

1. Check the deals and compute their table indexes, LANES at a time (lanes.py).
2. Look them up, in a loop with no branch to hold back its cache misses.
3. Gather the few deals that make a flush, and take them through both stages again.

Each shape of deal is compiled separately, so that every inner loop has a constant length. A
kernel needs at least LANES deals, and returns its first illegal row or ALL_LEGAL.
"""

from functools import reduce
from math import comb
from typing import Any, NamedTuple

import numpy as np

from .._cards.deck import ALL_LEGAL, BOARD_SIZES, HOLE_SIZES
from .._cards.sets import Ids, Width
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined, pasted
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import NARROW_LANES, lowest, popcount, prefetch, smaller, stack_array
from .._compile.vectors import LANES, Lanes, Memory, vectorised
from .._lookup.one_deal import AHEAD, CACHE_LINE, prefetch_row
from .._lookup.tables import PAIRS, ROW_WIDTH, Scores, ScoresOut, TablesHolder
from . import lanes

BLOCK = 1024  # deals; their indexes stay in the first-level cache between stages
GROUPS = BLOCK // LANES
ROOM = BLOCK + LANES  # a block, and slack for the loops that run past its end
CARD_ROOM = 6 * ROOM
PAIR_ROOM = 15 * ROOM  # six hole cards make 15 pairs
NOT_FOLDED = np.empty(0, dtype=np.uint16)  # for a kernel that has no single hand or board


class Shape(NamedTuple):
    """The cards on each side of a deal, and whether one row of a side serves the whole batch."""

    hole_cards: int
    board_cards: int
    one_hole: bool = False
    one_board: bool = False

    @property
    def name(self) -> str:
        return "".join(str(int(field)) for field in self)

    def load(self, hole: Memory, board: Memory) -> tuple[lanes.Columns, lanes.Columns]:
        """The cards of the next LANES deals."""
        return (
            (hole.repeated if self.one_hole else hole.columns)(self.hole_cards),
            (board.repeated if self.one_board else board.columns)(self.board_cards),
        )


EVEN_SHAPES = [Shape(hole, board) for hole in HOLE_SIZES for board in BOARD_SIZES]
FOLDED_SHAPES = [Shape(*even[:2], one, not one) for even in EVEN_SHAPES for one in (True, False)]


@variants(EVEN_SHAPES + FOLDED_SHAPES)
def high_kernel(shape: Shape) -> Kernel[..., int]:
    """With one hand or one board, `by_ranks` holds the scores for the other side's rank rows."""
    hole_cards, board_cards, one_hole, one_board = shape

    def score_high(
        hole: Ids, board: Ids, holder: TablesHolder, by_ranks: Scores, out: ScoresOut
    ) -> int:
        tables = holder[0]
        rows, pairs = stack_array(ROOM, np.uint16), stack_array(PAIR_ROOM, np.uint8)
        flush_bits, flushes = stack_array(GROUPS, np.uint32), stack_array(ROOM, np.uint16)
        flush_holes, flush_boards = (
            stack_array(CARD_ROOM, np.uint8),
            stack_array(CARD_ROOM, np.uint8),
        )
        flush_scores = stack_array(ROOM, np.uint16)
        done = 0
        while done < len(out):
            start, size = block_bounds(done, len(out))
            done = start + size
            holes = hole if one_hole else hole[start:]
            boards = board if one_board else board[start:]
            scores = out[start:]

            groups = (size + LANES - 1) // LANES
            for group in range(groups):
                at = min(group * LANES, size - LANES)
                for line in range(0, 3 * CACHE_LINE, CACHE_LINE):  # the next block's cards
                    prefetch(holes, (BLOCK + at) * hole_cards * (not one_hole) + line)
                    prefetch(boards, (BLOCK + at) * board_cards * (not one_board) + line)
                illegal = index_unsuited(
                    hole_cards, board_cards, one_hole, one_board,
                    holes[0 if one_hole else at], boards[0 if one_board else at],
                    rows[at:], pairs[at:], flush_bits[group:],
                )  # fmt: skip
                if illegal:
                    return start + at + lowest(illegal)
            flush_bits[groups - 1] >>= groups * LANES - size

            if one_hole or one_board:
                for at in range(size):
                    scores[at] = by_ranks[rows[at]]
            else:
                look_up(tables.unsuited, rows, pairs, hole_cards, size, scores)

            size = list_set_bits(flush_bits, groups, flushes)
            if not one_hole:
                gather(holes, hole_cards, flushes, size, flush_holes)
            if not one_board:
                gather(boards, board_cards, flushes, size, flush_boards)
            for at in range(0, size, LANES):
                index_suited(
                    hole_cards, board_cards, one_hole, one_board,
                    hole[0] if one_hole else flush_holes[at * hole_cards :],
                    board[0] if one_board else flush_boards[at * board_cards :],
                    rows[at:], pairs[at:],
                )  # fmt: skip
            look_up(tables.suited, rows, pairs, hole_cards, size, flush_scores)
            for at in range(size):
                scores[flushes[at]] = smaller(scores[flushes[at]], flush_scores[at])
        return ALL_LEGAL

    return kernel(score_high, variant=shape.name)


@variants(EVEN_SHAPES)
def low_kernel(shape: Shape) -> Kernel[..., int]:
    hole_cards, board_cards = shape[:2]

    def score_low(hole: Ids, board: Ids, holder: TablesHolder, _: Scores, out: BytesOut) -> int:
        tables = holder[0]
        cells = stack_array(BLOCK, np.uint16)
        done = 0
        while done < len(out):
            start, size = block_bounds(done, len(out))
            done = start + size
            for first in range(0, size, LANES):
                at = min(first, size - LANES)
                illegal = index_low(
                    hole_cards,
                    board_cards,
                    False,
                    False,
                    hole[start + at],
                    board[start + at],
                    cells[at:],
                )
                if illegal:
                    return start + at + lowest(illegal)
            scores = out[start:]
            for at in range(size):
                scores[at] = tables.low[cells[at] >> 8, cells[at] & 0xFF]
        return ALL_LEGAL

    return kernel(score_low, variant=shape.name)


@vectorised(Shape)
def index_unsuited(
    shape: Shape, holes: Memory, boards: Memory, rows: Memory, pairs: Memory, flushes: Memory
) -> Lanes:
    hole, board = map(lanes.ascending, shape.load(holes, boards))
    rows.store(lanes.rank_row(hole if shape.one_board else board))
    if not (shape.one_hole or shape.one_board):
        for number, column in enumerate(lanes.pair_columns(hole)):
            pairs.after(number * ROOM).store(column)
    suit, on_board = lanes.flush_suit(board)
    flushes.store_bits(on_board & lanes.any_of(lanes.suited_pairs(hole, suit)))
    return lanes.illegal(hole, board)


@vectorised(Shape)
def index_suited(shape: Shape, holes: Memory, boards: Memory, rows: Memory, pairs: Memory) -> None:
    hole, board = shape.load(holes, boards)
    hole = lanes.ascending(hole)
    suit, _ = lanes.flush_suit(board)
    rows.store(lanes.suited_row(board, suit))
    columns = zip(lanes.pair_columns(hole), lanes.suited_pairs(hole, suit), strict=True)
    for number, (column, suited) in enumerate(columns):
        pairs.after(number * ROOM).store(column.where(suited, PAIRS))


@vectorised(Shape)
def index_low(shape: Shape, holes: Memory, boards: Memory, cells: Memory) -> Lanes:
    hole, board = map(lanes.ascending, shape.load(holes, boards))
    cells.store((lanes.low_ranks(board).resized(16) << 8) | lanes.low_ranks(hole).resized(16))
    return lanes.illegal(hole, board)


@inlined
def block_bounds(start: int, deals: int) -> tuple[int, int]:
    """The first row and the size of the block that continues at `start`.

    A block is at least a vector, and its last vector ends where it does: each may redo a few rows.
    """
    start = min(start, deals - LANES)
    return start, min(BLOCK, deals - start)


@pasted
def look_up(table: Any, rows: Any, pairs: Any, hole_cards: int, size: int, out: Any) -> None:
    """Each deal's best pair in its row. Fewer than NARROW_LANES deals are padded with row 0."""
    rows[size:NARROW_LANES] = 0
    for first in range(0, size, NARROW_LANES):
        at = max(0, min(first, size - NARROW_LANES))
        for deal in range(at, at + NARROW_LANES):
            prefetch_row(table, rows[deal + AHEAD])
        least_entries(hole_cards, table, rows[at:], pairs[at:], out[at:])


@vectorised(Width)
def least_entries(hand: Width, table: Memory, rows: Memory, pairs: Memory, out: Memory) -> None:
    """The least entry, over its pairs, of each of NARROW_LANES deals."""
    entries: list[list[Lanes]] = [[] for _ in range(comb(hand.cards, 2))]
    # Loads are the limit, so one brings the columns of four deals. More would run out of registers
    # for their rows.
    for first in range(0, NARROW_LANES, 4):
        starts = [table.after(rows[first + deal].resized(64) * ROW_WIDTH) for deal in range(4)]
        for pair, found in enumerate(entries):
            columns = pairs.after(pair * ROOM + first).load(None, bits=32).resized(64)
            found += [row[(columns >> (8 * deal)) & 0xFF] for deal, row in enumerate(starts)]
    out.store(reduce(Lanes.lesser, (Lanes.beside(*found) for found in entries)))


@inlined
def list_set_bits(masks: Any, groups: int, places: Any) -> int:
    """List the lanes whose bit is set. Four a step, wanted or not, saves mispredicted branches."""
    listed = 0
    for group in range(groups):
        bits, slot = np.int64(masks[group]), listed
        listed += popcount(bits)
        while True:
            for extra in range(4):
                places[np.uint64(slot + extra)] = group * LANES + lowest(bits | (1 << LANES))
                bits &= bits - 1
            slot += 4
            if not bits:
                break
    return listed


@pasted
def gather(cards: Ids, width: int, places: Any, size: int, gathered: BytesOut) -> None:
    for number in range(size):
        copy_row(width, cards, places[number], gathered, number)


@vectorised(Width)
def copy_row(row: Width, source: Memory, old: Lanes, target: Memory, new: Lanes) -> None:
    target.after(new * row.cards).store(source.after(old * row.cards).load(row.cards))
