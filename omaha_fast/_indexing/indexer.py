"""`Indexer`: the checked calls around the numbering."""

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.sets import as_sets
from .._compile.sources import stamped
from .._inputs.batch import CHUNK, Chunk, Deals
from .._inputs.cards import Index
from .._inputs.faults import BOARD, HAND, explain, row_at
from .._inputs.foreign import as_numbers
from .._inputs.routing import Operand, route
from .._lookup.game import check_hole_cards
from .._pickles import public
from .._runtime.checks import check_count, check_flag
from .._runtime.errors import CardError, OptionError, as_row, quoted
from .._runtime.threads import run_spans
from .._types import CardBatch, CardIds, Cards, OneSet
from .numbering import deal_indexes, index_deals
from .tables import IndexTables, index_tables

ROUNDS = (), (3,), (3, 1), (3, 1, 1), (4,), (5,)
Indexes: TypeAlias = NDArray[np.int64]


@public
class Indexer:
    """Number the situations of a street from 0, with no gaps.

    Two deals have one index exactly when they differ only in the names of the suits, and in the
    order of the cards within the hand and within each round. The numbering never changes, so you
    can store tables by it.

    Parameters
    ----------
    rounds : tuple of int, default (3,)
        The board cards of each round: (), (3,), (3, 1), (3, 1, 1), (4,) or (5,). With (3, 1) it
        matters which card was the turn, and with (4,) it does not.
    hole_cards : {4, 5, 6}, default 4
        The cards in a hand.

    Raises
    ------
    ValueError
        If `rounds` or `hole_cards` is none of those.

    Examples
    --------
    >>> flops = of.Indexer(rounds=(3,))
    >>> flops.size
    204461673
    >>> flops.index("AsKsQd2c", "Ts9s4d") == flops.index("AhKhQc2d", "4cTh9h")
    True
    """

    def __init__(self, rounds: Iterable[int] = (3,), hole_cards: int = 4) -> None:
        self._rounds, self._hole_cards = _check_rounds(rounds), check_hole_cards(hole_cards)
        self._tables, self._boards = index_tables(self._rounds, self._hole_cards)

    @property
    def rounds(self) -> tuple[int, ...]:
        """The board cards of each round."""
        return self._rounds

    @property
    def hole_cards(self) -> int:
        """The cards in a hand."""
        return self._hole_cards

    @property
    def size(self) -> int:
        """The number of indexes."""
        return int(self._tables.offsets[-1])

    @property
    def boards(self) -> CardIds:
        """One board of each class of boards, as read-only uint8 ids of shape ``(B, cards)``."""
        return _read_only(self._boards)

    @property
    def offsets(self) -> Indexes:
        """The first index of each of `boards` and then `size`, as read-only int64 ``(B + 1,)``."""
        return _read_only(self._tables.offsets)

    @property
    def data(self) -> IndexTables:
        """What `jit.index` takes. Its contents are private."""
        return self._tables._replace(layouts=stamped(self._tables.layouts))

    @overload
    def index(
        self,
        hole: OneSet,
        board: OneSet | None = ...,
        *,
        threads: int | None = ...,
        progress: bool = ...,
    ) -> int: ...
    @overload
    def index(
        self,
        hole: CardBatch,
        board: "Cards | None" = ...,
        *,
        threads: int | None = ...,
        progress: bool = ...,
    ) -> Indexes: ...
    @overload
    def index(
        self,
        hole: Cards,
        board: "Cards | None" = ...,
        *,
        threads: int | None = ...,
        progress: bool = ...,
    ) -> int | Indexes: ...
    def index(
        self,
        hole: Cards,
        board: "Cards | None" = None,
        *,
        threads: int | None = None,
        progress: bool = False,
    ) -> int | Indexes:
        """Find the index of each deal.

        Parameters
        ----------
        hole : cards
            One hand, or a batch of them.
        board : cards, optional
            One board or a batch, with the rounds in order. It broadcasts with `hole`. Leave it out
            if `rounds` is ().
        threads : int, optional
            The most threads to use. The default is one for each core.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        int or ndarray of int64
            From 0 to ``size - 1``: an int for one deal, and an array in the shape of a batch.

        Raises
        ------
        CardError
            If the cards are no legal deal of this indexer's sizes. It names the first bad row.

        Examples
        --------
        >>> of.Indexer((3,)).index(["AsKsQd2c", "AhKhQc2d"], ["Ts9s4d", "Th9h4c"])
        array([60437985, 60437985])
        """
        progress = check_flag("progress", progress)
        if board is None and self._rounds:
            raise CardError(f"{self!r} needs a board of {sum(self._rounds)} cards")
        operands = [Operand(hole, HAND), Operand(board, BOARD)]
        return route(partial(_read_and_index, self, progress), operands, [np.int64], threads)[0]

    def deal(
        self, index: ArrayLike, *, threads: int | None = None, progress: bool = False
    ) -> tuple[CardIds, CardIds]:
        """Give one deal that has each index.

        Parameters
        ----------
        index : int or array_like of int
            Indexes from 0 to ``size - 1``.
        threads : int, optional
            The most threads to use. The default is one for each core.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        hole : ndarray of uint8
            Card ids, in the shape of `index` with a last axis of `hole_cards`.
        board : ndarray of uint8
            Card ids, with a last axis of the board's cards. Each board is one of `boards`.

        Raises
        ------
        CardError
            If an index is out of range. It names the first bad row.
        TypeError
            If the indexes are not integers.

        Examples
        --------
        >>> [of.format_cards(side) for side in of.Indexer((3,)).deal(60437985)]
        ['AcKcQd2s', 'Tc9c4d']
        """
        progress = check_flag("progress", progress)
        indexes = _as_indexes(index)
        holes = np.empty((indexes.size, self._hole_cards), dtype=np.uint8)
        boards = np.empty((indexes.size, sum(self._rounds)), dtype=np.uint8)
        flat = indexes.reshape(-1)

        def task(rows: slice) -> None:
            holes[rows], boards[rows], _ = self._deals(flat, rows, indexes.shape)

        run_spans(task, indexes.size, CHUNK, threads, label="Dealing" if progress else None)
        shape = indexes.shape
        return holes.reshape(*shape, holes.shape[1]), boards.reshape(*shape, boards.shape[1])

    @overload
    def weight(
        self, index: int | np.integer[Any], *, threads: int | None = ..., progress: bool = ...
    ) -> int: ...
    @overload
    def weight(
        self, index: ArrayLike, *, threads: int | None = ..., progress: bool = ...
    ) -> Indexes: ...
    def weight(
        self, index: ArrayLike, *, threads: int | None = None, progress: bool = False
    ) -> int | Indexes:
        """Count the deals that have each index.

        The order within the hand and within a round does not make another deal.

        Parameters
        ----------
        index : int or array_like of int
            Indexes from 0 to ``size - 1``.
        threads : int, optional
            The most threads to use. The default is one for each core.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        int or ndarray of int64
            From 1 to 24, in the shape of `index`.

        Raises
        ------
        CardError
            If an index is out of range. It names the first bad row.
        TypeError
            If the indexes are not integers.

        Examples
        --------
        >>> preflop = of.Indexer(())
        >>> preflop.weight(preflop.index(["AsAhKsKh", "AsAhAdAc"]))
        array([6, 1])
        """
        progress = check_flag("progress", progress)
        indexes = _as_indexes(index)
        weights, flat = np.empty(indexes.size, dtype=np.int64), indexes.reshape(-1)

        def task(rows: slice) -> None:
            _, _, weights[rows] = self._deals(flat, rows, indexes.shape)

        run_spans(task, indexes.size, CHUNK, threads, label="Counting" if progress else None)
        return weights.reshape(indexes.shape) if indexes.shape else int(weights[0])

    def __repr__(self) -> str:
        return f"Indexer(rounds={self._rounds}, hole_cards={self._hole_cards})"

    def __getstate__(self) -> dict[str, Any]:
        return {"rounds": self._rounds, "hole_cards": self._hole_cards}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Indexer.__init__(self, **state)

    def _deals(
        self, flat: NDArray[Any], rows: slice, shape: Index
    ) -> tuple[CardIds, CardIds, Indexes]:
        """The hands, boards and weights of some rows of the indexes."""
        given = flat[rows].copy()  # so that what was checked cannot change
        for row in np.flatnonzero((given < 0) | (given >= self.size))[:1]:
            cause = f"the index {quoted(given.item(row))} is not from 0 to {self.size - 1:,}"
            raise CardError(cause, row_at(rows.start + row, shape))
        indexes = given.astype(np.int64, copy=False)
        classes = np.searchsorted(self._tables.offsets, indexes, side="right") - 1
        boards = self._boards.take(classes, axis=0)
        holes = np.empty((len(indexes), self._hole_cards), dtype=np.uint8)
        weights = np.empty(len(indexes), dtype=np.int64)
        deal_indexes(indexes, classes, as_sets(boards), self._tables, holes, weights)
        return holes, boards, weights


class _SizedDeals(Deals):
    """Deals that must have an indexer's sizes."""

    def __init__(self, hole: Any, board: Any, indexer: Indexer) -> None:
        board_cards = sum(indexer.rounds)
        super().__init__(hole, "" if board is None else board, range(board_cards, board_cards + 1))
        self.indexer = indexer

    def _explain(self, index: Index) -> CardError:
        hand, board = (HAND, self.hole.given_at(index)), (BOARD, self.board.given_at(index))
        wrong_size = f"the hand must have {self.indexer.hole_cards} cards for {self.indexer!r}"
        return explain([hand], [board], as_row(index), self.board_sizes, wrong_size)


def _read_and_index(
    indexer: Indexer, progress: bool, hole: Any, board: Any, threads: int | None
) -> list[Any]:
    deals, tables = _SizedDeals(hole, board, indexer), indexer._tables
    indexes = np.empty(deals.size, dtype=np.int64)

    def work(chunk: Chunk) -> int:
        # A board that is too short keeps a zero here, and the kernel refuses it for its size.
        later = np.zeros((chunk.size, len(indexer.rounds[1:])), dtype=np.uint8)
        given = chunk.board[:, tables.first_cards : tables.board_cards]
        later[:, : given.shape[1]] = given
        holes, boards = deals.sets(chunk)
        return index_deals(holes, boards, later, tables, indexes[chunk.rows])

    deals.run(work, threads, CHUNK, "Indexing" if progress else None)
    return [indexes.reshape(deals.shape) if deals.shape else int(indexes[0])]


def _check_rounds(rounds: Any) -> tuple[int, ...]:
    if isinstance(rounds, Iterable) and not isinstance(rounds, str):
        rounds = tuple(check_count("each of rounds", cards, least=0) for cards in rounds)
        if rounds in ROUNDS:
            return rounds
    *others, last = map(str, ROUNDS)
    raise OptionError(f"rounds must be {', '.join(others)} or {last}, not {quoted(rounds)}")


def _as_indexes(index: Any) -> NDArray[Any]:
    if np.ma.isMaskedArray(index):
        for place in np.argwhere(np.ma.getmaskarray(index))[:1]:
            raise CardError("the index is masked", as_row(tuple(place)))
    indexes = as_numbers(index)
    too_large = indexes.dtype == object and all(type(item) is int for item in indexes.flat)
    if indexes.dtype.kind not in "iu" and indexes.size and not too_large:
        raise TypeError(f"an index must be an integer, not {quoted(indexes.item(0))}")
    return indexes


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
