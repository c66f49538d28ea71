"""Rows whose cards are legal but give no answer, and the caller's `fill` for them.

Such a row has an empty seat, or a board of a size that the call cannot use.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import (
    ALL_LEGAL,
    ANY_BOARD,
    BOARD_SIZES,
    FEWEST_HOLE,
    FULL_BOARD,
    HOLE_SIZES,
    MOST_CARDS,
)
from .._cards.sets import Sets
from .._compile.arguments import BytesOut
from .._compile.kernels import kernel
from .._compile.primitives import popcount
from .._runtime.errors import CardError, OptionError, as_row, quoted
from .batch import Chunk, Deals
from .cards import CardRows, Index
from .convert import as_cards
from .faults import BOARD, HAND, check_apart, is_empty_list, is_null, read_ids, read_set

# A row's shape is one of these two, or its hole cards times SHAPE_BASE plus its board cards.
UNANSWERED, ILLEGAL = 0, 1
SHAPE_BASE = 8


class FillableDeals(Deals):
    """The deals of a call that takes `fill`. With one, a null is a hand or board of no cards."""

    def __init__(self, hole: Any, board: Any, fill: Any, board_sizes: range = BOARD_SIZES) -> None:
        self.has_fill = fill is not None
        if self.has_fill:
            hole = as_cards(hole, HAND, null_is_empty=True)
            board = _read_boards(board, hole)
        super().__init__(hole, board, board_sizes)

    def _explain(self, index: Index) -> CardError:
        hand, board = self.hole.given_at(index), self.board.given_at(index)
        try:
            is_empty = is_null(hand) or not read_ids(hand, HAND)
            held = 0 if is_empty else read_set(hand, HAND, HOLE_SIZES)
            shown = 0 if is_null(board) else read_set(board, BOARD, ANY_BOARD)
            check_apart([(HAND, held), (BOARD, shown)])
        except CardError as fault:
            if self.has_fill:
                return CardError(fault.cause, as_row(index))
            return super()._explain(index)
        error = super()._explain(index)
        if self.has_fill or (held and shown.bit_count() in self.board_sizes):
            return error
        return CardError(f"{error.cause}; `fill=` gives such a row a result", error.row)


def _read_boards(board: Any, hole: CardRows) -> CardRows:
    if is_empty_list(board) and all(hole.shape):
        board = ""  # no cards, as for `equity`, rather than a batch of none
    cards = as_cards(board, BOARD, null_is_empty=True)
    if hasattr(board, "columns") and len(cards.shape) == 2 and not cards.sets().any():
        # A column for each card, in a frame where no flop has come yet.
        return CardRows.of_ids(cards.ids[:, 0])
    return cards


def check_fill(fill: Any, dtype: type[np.number[Any]]) -> Any:
    """`fill` as a Python number, if `dtype` can hold it."""
    number = fill.item() if getattr(fill, "shape", None) == () else fill
    if isinstance(number, bool) or not isinstance(number, int | float):
        raise TypeError(f"fill must be one number, not {quoted(fill)}")
    wanted = "a float"
    with suppress(OverflowError):
        if dtype is np.float64:
            return float(number)
    if issubclass(dtype, np.integer):
        most = np.iinfo(dtype).max
        if 0 <= number <= most and number % 1 == 0:
            return int(number)
        wanted = f"a whole number from 0 to {most}"
    raise OptionError(f"fill must fit the {dtype.__name__} result: {wanted}, not {quoted(number)}")


def answer_rows(
    answer: Callable[[Sets, Sets, Any], int], deals: Deals, chunk: Chunk, fill: Any, out: Any
) -> int:
    """Let `answer` write to `out`, [..., row], but give `fill` to the rows that have no answer.

    Both return the first illegal row, or ALL_LEGAL.
    """
    holes, boards = deals.sets(chunk)
    if fill is None:
        return answer(holes, boards, out)
    rows = np.flatnonzero(~unanswered(holes, boards, deals.board_sizes))
    answers = np.empty((*out.shape[:-1], len(rows)), out.dtype)
    if (bad := answer(holes[rows], boards[rows], answers)) != ALL_LEGAL:
        return int(rows[bad])
    out[...] = fill
    out[..., rows] = answers
    return ALL_LEGAL


def unanswered(holes: Sets, boards: Sets, board_sizes: range) -> NDArray[np.bool_]:
    return np.asarray(shapes_of(holes, boards, board_sizes)[0] == UNANSWERED)


def shapes_of(holes: Sets, boards: Sets, board_sizes: range) -> tuple[NDArray[np.uint8], list[int]]:
    """Each row's shape, and the different ones among them."""
    shapes = np.empty(len(holes), np.uint8)
    found = mark_shapes(holes, boards, board_sizes[0], board_sizes[-1], shapes)
    return shapes, [shape for shape in range(found.bit_length()) if (found >> shape) & 1]


@kernel(plain=lambda holes, *_: 4 * len(holes))
def mark_shapes(holes: Sets, boards: Sets, fewest: int, most: int, shapes: BytesOut) -> int:
    """Return a bit for each shape found. BAD_SET is too large to be either side."""
    found = 0
    for row in range(len(shapes)):
        hole, board = int(holes[row]), int(boards[row])
        held, shown = popcount(hole), popcount(board)
        is_hand = (held >= FEWEST_HOLE) & (held <= MOST_CARDS)
        legal = (is_hand | (held == 0)) & (shown <= FULL_BOARD) & ((hole & board) == 0)
        answered = is_hand & (shown >= fewest) & (shown <= most)
        shape = held * SHAPE_BASE + shown if answered else UNANSWERED
        shape = shape if legal else ILLEGAL
        shapes[row] = shape
        found |= 1 << shape
    return found
