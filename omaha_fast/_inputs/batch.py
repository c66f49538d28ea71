"""Broadcast hands against boards, and work through them a chunk at a time."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES, NO_CARD
from .._cards.rows import narrowed
from .._runtime.errors import CardError, as_row
from .._runtime.threads import run_tasks, tapering, thread_count
from .cards import NO_SIDE, CardRows, Index, sets_of
from .convert import as_cards
from .faults import BOARD, HAND, explain

CHUNK = 1 << 15  # rows: enough to repay the start of a task
LONG_CHUNK = 1 << 17  # rows: bounds temporary memory and the wait for Ctrl-C
IN_PLACE_CHUNK = 1 << 20  # rows, where no temporary grows with them
WORTH_A_THREAD = 1 << 18  # rows that are scored in place


class Chunk(NamedTuple):
    """Consecutive rows of a batch. A side that is the same throughout holds one row.

    `hole` and `board` may be the caller's memory, which another thread can refill. Card sets are
    copies, so a kernel may trust those that were checked, but not others read from the same ids.
    """

    rows: slice  # in the flattened batch
    hole: NDArray[np.uint8]
    board: NDArray[np.uint8]
    shape: Index  # of the whole batch
    place: Any  # of these rows in it

    @property
    def size(self) -> int:
        return self.rows.stop - self.rows.start

    def part_of(self, values: NDArray[Any], row_axes: int) -> NDArray[Any]:
        """A copy of these rows of an array that broadcasts with the batch."""
        row = values.shape[values.ndim - row_axes :]
        part = np.broadcast_to(values, self.shape + row)[self.place]
        return np.array(part, order="C").reshape(self.size, *row)

    def sets_of(self, cards: CardRows) -> NDArray[np.int64]:
        ids = _rows(_stretched(cards.ids, self.shape, 1)[self.place], 1)
        return filled(sets_of(ids), self.size)


def broadcast(hole: Index, board: Index, name: str = "a batch of boards") -> Index:
    if hole == board:
        return hole
    try:
        return np.broadcast_shapes(hole, board)
    except ValueError:
        cause = f"a batch of hands of shape {hole} does not match {name} of shape {board}"
        if hole[:-1] == board and len(board) == 1:
            cause += "; to share each among a table's seats, add an axis with [:, None]"
        raise CardError(cause) from None


def _undealt_as_rows(boards: CardRows, deals: Index) -> CardRows:
    """Boards that have a text for each card look like a further axis until one card is dealt."""
    ids = boards.ids
    has_card_axis = ids.ndim > 2 and ids.shape[:-2] == deals and ids.shape[-2] in BOARD_SIZES
    if has_card_axis and ids.shape[-1] == 1 and (ids == NO_CARD).all():
        return CardRows.of_ids(ids[..., 0])
    return boards


class Deals:
    """Hands and boards, broadcast together without a copy."""

    seat_axes = 0

    def __init__(self, hole: Any, board: Any, board_sizes: range = BOARD_SIZES) -> None:
        self.board_sizes = board_sizes
        self.hole: CardRows = as_cards(hole, HAND)
        self.board: CardRows = _undealt_as_rows(self._read_board(board), self._hole_shape())
        self.shape = broadcast(self._hole_shape(), self.board.shape)
        self.size = prod(self.shape)

    def widen(self, shape: Index, name: str) -> None:
        """Let a further argument, with this batch shape, take part in the broadcast."""
        self.shape = broadcast(self.shape, shape, f"{name}, for a batch")
        self.size = prod(self.shape)

    def _hole_shape(self) -> Index:
        return self.hole.shape

    def _read_board(self, board: Any) -> CardRows:
        return as_cards(board, BOARD)

    def _explain(self, index: Index) -> CardError:
        hand, board = self.hole.given_at(index), self.board.given_at(index)
        hands = [] if self.hole is NO_SIDE else [(HAND, hand)]
        return explain(hands, [(BOARD, board)], as_row(index), self.board_sizes)

    def sets(self, chunk: Chunk) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The card sets of a chunk's hands and boards, a full length of each."""
        return filled(sets_of(chunk.hole), chunk.size), filled(sets_of(chunk.board), chunk.size)

    def run(
        self,
        work: Callable[[Chunk], int],
        threads: int | None,
        size: int = LONG_CHUNK,
        label: str | None = None,
        in_place: bool = False,
        shared_boards: bool = False,
    ) -> None:
        """Call `work` on every chunk. It returns ALL_LEGAL, or its first bad row to raise for.

        Long chunks give way to short ones at the end. Quick work that copies nothing is `in_place`.
        With `shared_boards`, a board that the last axes repeat has one row for all those deals.
        """
        shape = self.shape or (1,)
        if in_place:
            size = IN_PLACE_CHUNK
            threads = thread_count(threads, most=1 + self.size // WORTH_A_THREAD)
        # A chunk is a stretch of one axis, with all of every later axis.
        axis = next(axis for axis in range(len(shape)) if prod(shape[axis + 1 :]) <= size)
        inner = max(1, prod(shape[axis + 1 :]))
        step = size // inner
        starts: Sequence[int] = range(0, shape[axis], step)
        if size > CHUNK and axis == 0:
            starts = tapering(shape[0], step, max(1, CHUNK // 2 // inner), threads)
        stretches = len(starts)
        hole = _stretched(self.hole.ids, shape, 1 + self.seat_axes)
        board = _stretched(self.board.ids, shape, 1)
        while shared_boards and self.size and board.ndim > axis + 2 and board.strides[-2] == 0:
            board = board[..., 0, :]

        def task(number: int) -> None:
            outer, stretch = divmod(number, stretches)
            first = starts[stretch]
            last = starts[stretch + 1] if stretch + 1 < stretches else shape[axis]
            index: Any = (
                *(np.unravel_index(outer, shape[:axis]) if axis else ()),
                slice(first, last),
            )
            rows = slice(
                (outer * shape[axis] + first) * inner, (outer * shape[axis] + last) * inner
            )
            sides = _rows(hole[index], 1 + self.seat_axes), _rows(board[index], 1)
            bad = work(Chunk(rows, *sides, shape, index))
            if bad != ALL_LEGAL:
                place = np.unravel_index(rows.start + bad, self.shape)
                raise self._explain(tuple(map(int, place)))

        tasks = prod(shape[:axis]) * stretches if self.size else 0
        run_tasks(task, range(tasks), threads, label=label)


def filled(side: NDArray[Any], size: int) -> NDArray[Any]:
    """A chunk's side with a row for each deal."""
    if len(side) == size:
        return side
    # Repeating bytes is many times as fast as `repeat`, which copies a short row at a time.
    repeated = np.frombuffer(bytearray(side.tobytes()) * size, side.dtype)
    return repeated.reshape(size, *side.shape[1:])


def _stretched(ids: NDArray[Any], shape: Index, row_axes: int) -> NDArray[Any]:
    full = shape + ids.shape[-row_axes:]
    return ids if ids.shape == full else np.broadcast_to(ids, full)


def _rows(ids: NDArray[Any], row_axes: int) -> NDArray[np.uint8]:
    batch = ids.shape[:-row_axes]
    if not any(stride for stride, size in zip(ids.strides, batch, strict=False) if size > 1):
        ids, batch = ids[(0,) * len(batch)], ()
    return narrowed(ids).reshape(prod(batch), *ids.shape[-row_axes:])
