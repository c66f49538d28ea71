"""Broadcast hands against boards, and work through them a chunk at a time."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES, FULL_BOARD, MOST_PLAYERS
from .._cards.legality import mark_tables
from .._cards.sets import Sets
from .._runtime.errors import CardError, as_row
from .._runtime.threads import run_tasks, tapering, thread_count
from .cards import Cards, Index, narrowed, sets_of
from .convert import as_cards
from .faults import BOARD, HAND, explain, is_list_of_hands, seat_name

CHUNK = 1 << 16  # rows: bounds temporary memory and the wait for Ctrl-C
IN_PLACE_CHUNK = 1 << 20  # rows, where no temporary grows with them
WORTH_A_THREAD = 1 << 18  # rows that are scored in place


class Chunk(NamedTuple):
    """Consecutive rows of a batch. A side that is the same throughout holds one row."""

    rows: slice  # in the flattened batch
    hole: NDArray[np.uint8]
    board: NDArray[np.uint8]

    @property
    def size(self) -> int:
        return self.rows.stop - self.rows.start


def broadcast(hole: Index, board: Index) -> Index:
    if hole == board:
        return hole
    try:
        return np.broadcast_shapes(hole, board)
    except ValueError:
        raise CardError(
            f"a batch of hands of shape {hole} does not match a batch of boards of shape {board}"
        ) from None


class Deals:
    """Hands and boards, broadcast together without a copy."""

    seat_axes = 0

    def __init__(self, hole: Any, board: Any) -> None:
        self.hole: Cards = as_cards(hole, HAND)
        self.board: Cards = self._read_board(board)
        self.shape = broadcast(self._hole_shape(), self.board.shape)
        self.size = prod(self.shape)

    def _hole_shape(self) -> Index:
        return self.hole.shape

    def _read_board(self, board: Any) -> Cards:
        return as_cards(board, BOARD)

    def _explain(self, index: Index) -> CardError:
        return explain(
            [(HAND, self.hole.given_at(index))], self.board.given_at(index), as_row(index)
        )

    def sets(self, chunk: Chunk) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The card sets of a chunk's hands and boards, a full length of each."""
        sides = sets_of(chunk.hole, self.hole.padded), sets_of(chunk.board, self.board.padded)
        return filled(sides[0], chunk.size), filled(sides[1], chunk.size)

    def run(
        self,
        work: Callable[[Chunk], int],
        threads: int | None,
        size: int = CHUNK,
        label: str | None = None,
        in_place: bool = False,
    ) -> None:
        """Call `work` on every chunk. It returns ALL_LEGAL, or its first bad row to raise for.

        Quick work that copies nothing is `in_place`: it gets long chunks, and short ones last.
        """
        shape = self.shape or (1,)
        if in_place:
            size = IN_PLACE_CHUNK
            threads = min(thread_count(threads), 1 + self.size // WORTH_A_THREAD)
        # A chunk is a stretch of one axis, with all of every later axis.
        axis = next(axis for axis in range(len(shape)) if prod(shape[axis + 1 :]) <= size)
        inner = max(1, prod(shape[axis + 1 :]))
        step = size // inner
        starts: Sequence[int] = range(0, shape[axis], step)
        if in_place and axis == 0:
            starts = tapering(shape[0], step, max(1, CHUNK // 2 // inner), threads)
        stretches = len(starts)
        hole = _stretched(self.hole.ids, shape, 1 + self.seat_axes)
        board = _stretched(self.board.ids, shape, 1)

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
            bad = work(Chunk(rows, _rows(hole[index], 1 + self.seat_axes), _rows(board[index], 1)))
            if bad != ALL_LEGAL:
                place = np.unravel_index(rows.start + bad, self.shape)
                raise self._explain(tuple(map(int, place)))

        tasks = prod(shape[:axis]) * stretches if self.size else 0
        run_tasks(task, range(tasks), threads, label=label)


class Seated(Deals):
    """Tables of several hands and a board each."""

    seat_axes = 1

    def __init__(
        self, hands: Any, board: Any, board_sizes: range = BOARD_SIZES, vacancies: bool = False
    ) -> None:
        self.board_sizes, self.vacancies = board_sizes, vacancies  # whether a seat may be empty
        super().__init__(hands, board)
        self.players = self.hole.shape[-1]

    def _read_board(self, board: Any) -> Cards:
        """Where a board may be one card, single cards may be a board for each table."""
        cards, tables = super()._read_board(board), self._hole_shape()
        if 1 not in self.board_sizes or (single := cards.ungrouped) is None:
            return cards
        count = single.shape[-1]
        if count == 1 or len(single.shape) > len(tables) or count != tables[-1]:
            return cards
        if count > FULL_BOARD:
            return single
        raise CardError(
            f"{count} strings of at most one card could be one board, or a board for each of the "
            f"{count} tables; join them into one string, or put each in a list of its own"
        )

    def _hole_shape(self) -> Index:
        if not self.hole.shape:
            raise CardError("hands must be a list of hands, one for each player, not a single hand")
        if self.hole.shape[-1] > MOST_PLAYERS:
            raise CardError(
                f"the deck cannot seat {self.hole.shape[-1]} players; "
                "hands must have the shape (..., players, cards)"
            )
        return self.hole.shape[:-1]

    def _explain(self, index: Index) -> CardError:
        hands = [
            (seat_name(seat), self.hole.given_at((*index, seat))) for seat in range(self.players)
        ]
        if any(is_list_of_hands(hand) for _, hand in hands):
            return CardError("the tables of one batch must have the same number of players")
        return explain(hands, self.board.given_at(index), as_row(index), self.board_sizes)

    def legal(self, hands: Sets, boards: Sets) -> NDArray[np.bool_]:
        legal = np.empty(len(boards), dtype=np.bool_)
        mark_tables(hands, boards, self.board_sizes[0], legal)
        return legal if self.vacancies or hands.all() else legal & hands.all(axis=1)

    def first_illegal(self, hands: Sets, boards: Sets) -> int:
        legal = self.legal(hands, boards)
        return ALL_LEGAL if legal.all() else int(legal.argmin())


def filled(side: NDArray[Any], size: int) -> NDArray[Any]:
    """A chunk's side with a row for each deal."""
    return side if len(side) == size else side.repeat(size, axis=0)


def _stretched(ids: NDArray[Any], shape: Index, row_axes: int) -> NDArray[Any]:
    full = shape + ids.shape[-row_axes:]
    return ids if ids.shape == full else np.broadcast_to(ids, full)


def _rows(ids: NDArray[Any], row_axes: int) -> NDArray[np.uint8]:
    batch = ids.shape[:-row_axes]
    if not any(stride for stride, size in zip(ids.strides, batch, strict=False) if size > 1):
        ids, batch = ids[(0,) * len(batch)], ()
    return narrowed(ids).reshape(prod(batch), *ids.shape[-row_axes:])
