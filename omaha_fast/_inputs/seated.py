"""Tables of several hands, with their boards, dead cards and folded seats."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ANY_BOARD, BOARD_SIZES, FULL_BOARD, MOST_PLAYERS
from .._cards.legality import first_illegal, mark_tables
from .._cards.sets import SeatSets, Sets
from .._runtime.errors import CardError, RowIndex, as_row
from .batch import Chunk, Deals
from .cards import CardRows, Index, sets_of
from .convert import as_cards
from .faults import (
    BOARD,
    DEAD,
    HAND,
    board_name,
    explain,
    is_empty_list,
    is_list_of_hands,
    seat_name,
)
from .foreign import rereadable

ALL_FOLDED = "every seat has folded or has no hand"
UNEVEN_TABLES = "the tables of one batch must have the same number of players"


class TableSets(NamedTuple):
    """The card sets of a chunk."""

    hands: SeatSets
    boards: list[Sets]  # one for each board of a table
    dead: Sets | None
    folded: NDArray[np.bool_] | None

    @property
    def live(self) -> SeatSets:
        """The hands, with none in a folded seat."""
        return self.hands if self.folded is None else self.hands * ~self.folded


class Seated(Deals):
    seat_axes = 1

    def __init__(
        self,
        hands: Any,
        board: Any,
        board_sizes: range = BOARD_SIZES,
        *,
        more_boards: Sequence[Any] = (),
        dead: Any = None,
        folded: Any = None,
        uncontested: bool = False,
    ) -> None:
        """With `uncontested`, a table with one seat left may have boards of any size."""
        self.contested_sizes = board_sizes
        board_sizes = ANY_BOARD if uncontested else board_sizes
        super().__init__(as_cards(hands, HAND, null_is_empty=True), board, board_sizes)
        self.players = self.hole.shape[-1]
        self.more_boards = [self._read_board(more) for more in more_boards]
        self.dead = None if dead is None else self._read_board(dead, DEAD)
        for name, cards in self._named()[1:]:
            self.widen(cards.shape, name)
        self.folded = None if folded is None else self.by_seat(folded, "folded")
        if self.folded is not None and self.folded.dtype != bool:
            if not np.isin(self.folded, (0, 1)).all():
                raise CardError("folded must be true or false for each seat")
            self.folded = self.folded.astype(bool)

    def by_seat(self, values: Any, name: str) -> NDArray[Any]:
        """An array with an entry for each seat, which the batch is widened to fit."""
        if isinstance(values, list) and values and np.ma.isMaskedArray(values[0]):
            values = np.ma.array(values)  # a plain array of such rows would lose their masks
        if np.ma.is_masked(values):
            *row, seat = np.argwhere(values.mask)[0].tolist()
            raise CardError(f"player {seat + 1}'s entry in {name} is masked", as_row(tuple(row)))
        values = rereadable(values)
        try:
            array = np.asarray(values)
            if array.dtype == object and array.ndim == 1 and array.size and np.ndim(array[0]):
                array = np.stack(list(array))  # a column of lists
        except ValueError:  # uneven rows
            array = np.asarray(values, dtype=object)
            if self.hole.ids.size and is_list_of_hands(
                self.hole.given((0,) * len(self.hole.shape))
            ):
                raise CardError(UNEVEN_TABLES) from None
            for index, row in np.ndenumerate(array):
                if np.size(row) != self.players:
                    raise self._miscounted(name, np.size(row), as_row(index)) from None
        if array.shape[-1:] != (self.players,):
            count = array.shape[-1] if array.ndim else 1
            raise self._miscounted(name, count, as_row((0,) * (array.ndim - 1)))
        self.widen(array.shape[:-1], name)
        return array

    def _miscounted(self, name: str, count: int, row: RowIndex) -> CardError:
        seats = f"{count} seat{'s' * (count != 1)}"
        return CardError(f"{name} is for {seats}, and the table has {self.players}", row)

    def tables(self, chunk: Chunk) -> TableSets:
        hands, board = self.sets(chunk)
        boards = [board, *(chunk.sets_of(more) for more in self.more_boards)]
        dead = None if self.dead is None else chunk.sets_of(self.dead)
        folded = None if self.folded is None else chunk.part_of(self.folded, 1)
        return TableSets(hands, boards, dead, folded)

    def legal(self, tables: TableSets) -> NDArray[np.bool_]:
        hands, boards, dead, folded = tables
        marks = np.empty((len(boards), len(hands)), dtype=np.bool_)
        for board, mark in zip(boards, marks, strict=True):
            mark_tables(hands, board, self.board_sizes[0], mark)
        legal = reduce(np.logical_and, marks)
        for board in boards if self.board_sizes != self.contested_sizes else ():
            if (short := np.bitwise_count(board) < self.contested_sizes[0]).any():
                legal &= ~short | (np.count_nonzero(tables.live, axis=1) == 1)
        if folded is not None:
            legal &= tables.live.any(axis=1)
        if dead is not None:
            legal &= (dead & reduce(np.bitwise_or, [*hands.T, *boards])) == 0
        return legal

    def first_illegal(self, tables: TableSets) -> int:
        return first_illegal(self.legal(tables))

    def _named(self) -> list[tuple[str, CardRows]]:
        boards = [self.board, *self.more_boards]
        named = [(board_name(number), cards) for number, cards in enumerate(boards)]
        return named if self.dead is None else [*named, (DEAD, self.dead)]

    def _read_board(self, board: Any, name: str = BOARD) -> CardRows:
        """Where a board may be one card, single cards may be a board for each table."""
        tables = self._hole_shape()
        if 1 not in self.board_sizes:
            return as_cards(board, name)
        if board is None or (is_empty_list(board) and all(self.hole.shape)):
            board = ""  # no cards, as for `equity`, rather than a batch of none
        cards = as_cards(board, name)
        if (single := cards.ungrouped) is None:
            return cards
        count = single.shape[-1]
        if count == 1 or len(single.shape) > len(tables) or count != tables[-1]:
            return cards
        if count > FULL_BOARD and name != DEAD:
            return single
        one = "one set of dead cards, or a set" if name == DEAD else "one board, or a board"
        raise CardError(
            f"{count} strings of at most one card could be {one} for each of the "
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
        given = [self.hole.given_at((*index, seat)) for seat in range(self.players)]
        if any(map(is_list_of_hands, given)):
            return CardError(UNEVEN_TABLES)
        shape = (*self.shape, self.players)
        folded = np.broadcast_to(False if self.folded is None else self.folded, shape)[index]
        ids = np.broadcast_to(self.hole.ids, (*shape, self.hole.ids.shape[-1]))[index]
        empty = sets_of(ids) == 0
        shown = np.flatnonzero(~empty)
        hands = [(seat_name(seat), given[seat]) for seat in shown.tolist()]
        others = [(name, cards.given_at(index)) for name, cards in self._named()]
        if not hands:
            return CardError(ALL_FOLDED, as_row(index))
        sizes = self.contested_sizes if np.count_nonzero(~empty & ~folded) > 1 else self.board_sizes
        return explain(hands, others, as_row(index), sizes, ALL_FOLDED)
