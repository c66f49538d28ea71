"""Every hand in one order, a hand's place in it, and one name for deals that are alike."""

from functools import cache
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import with_suits_in_order
from .._cards.deck import ALL_LEGAL, ANY_BOARD, FEWEST_BOARD, HOLE_SIZES
from .._cards.indexes import all_sets, index_sets
from .._cards.sets import Ids, IdsOut, Sets, as_ids, write_ascending
from .._compile.kernels import kernel
from .._compile.primitives import lowest
from .._inputs.batch import CHUNK, Chunk, Deals, filled
from .._inputs.calls import read_rows
from .._inputs.cards import NO_SIDE, CardRows, sets_of
from .._inputs.convert import as_cards
from .._inputs.faults import BOARD, HAND, refuse_sizes
from .._inputs.routing import Operand, route
from .._lookup.game import check_hole_cards
from .._runtime.errors import CardError
from .._runtime.threads import run_spans
from .._types import CardBatch, CardIds, Cards, OneSet
from .batches import snapshot

FLOP = FEWEST_BOARD


def all_hands(hole_cards: int = 4) -> CardIds:
    """List every hand, in the order of `hand_index`.

    Parameters
    ----------
    hole_cards : {4, 5, 6}, default 4
        The number of cards in a hand. There are 270,725 hands of four cards, 2,598,960 of five and
        20,358,520 of six.

    Returns
    -------
    numpy.ndarray
        Card ids, as read-only `uint8` of shape `(hands, hole_cards)`. Each row is ascending.

    Raises
    ------
    ValueError
        If `hole_cards` is not 4, 5 or 6.

    Examples
    --------
    >>> hands = of.all_hands()
    >>> hands.shape, of.format_cards(hands[0])
    ((270725, 4), '2c2d2h2s')
    """
    return _all_hands(check_hole_cards(hole_cards))[:]


@cache
def _all_hands(size: int) -> NDArray[np.uint8]:
    hands = np.ascontiguousarray(as_ids(all_sets(size), size)[:, ::-1])
    hands.flags.writeable = False
    return hands


@overload
def hand_index(hole: OneSet, *, threads: int | None = ...) -> int: ...
@overload
def hand_index(hole: CardBatch, *, threads: int | None = ...) -> NDArray[np.int64]: ...
@overload
def hand_index(hole: Cards, *, threads: int | None = ...) -> int | NDArray[np.int64]: ...
def hand_index(hole: Cards, *, threads: int | None = None) -> int | NDArray[np.int64]:
    """Find a hand's row in `all_hands`, to index an array that has an entry for each hand.

    The order of the cards within a hand does not matter. Each size of hand is numbered from 0.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    threads : int, optional
        The most threads to use. By default, one for each processor.

    Returns
    -------
    int or numpy.ndarray
        The index of one hand, or an `int64` array with the shape of the batch.

    Raises
    ------
    CardError
        If a row is not a legal hand. The error names the first such row.

    Examples
    --------
    >>> of.hand_index("2c2d2h2s"), of.hand_index("AsAhAdAc")
    (0, 270724)
    """
    return route(_read_and_index, [Operand(hole, HAND)], [np.int64], threads)[0]


def _read_and_index(hole: Any, threads: int | None) -> list[Any]:
    cards = as_cards(hole, HAND)
    indexes = np.empty(cards.shape, dtype=np.int64)
    ids, flat = cards.ids.reshape(indexes.size, cards.ids.shape[-1]), indexes.reshape(-1)

    def task(part: slice) -> None:
        if not index_sets(sets_of(ids[part]), flat[part]):
            refuse_sizes(cards, cards.sets(), HAND, HOLE_SIZES)

    run_spans(task, len(ids), CHUNK, threads)
    return [indexes if cards.shape else int(indexes)]


@overload
def canonical(
    hole: Cards, board: None = ..., *, threads: int | None = ...
) -> tuple[CardIds, None]: ...
@overload
def canonical(hole: None, board: Cards, *, threads: int | None = ...) -> tuple[None, CardIds]: ...
@overload
def canonical(
    hole: Cards, board: Cards, *, threads: int | None = ...
) -> tuple[CardIds, CardIds]: ...
def canonical(
    hole: Cards | None, board: Cards | None = None, *, threads: int | None = None
) -> tuple[CardIds | None, CardIds | None]:
    """Rename the suits, so that deals that play alike become equal.

    Deals play alike if they differ only in the names of the suits, and in the order of the cards
    within the hand or the flop. The turn and the river keep their places.

    Parameters
    ----------
    hole : cards or None
        One hand of four to six cards or a batch of one size, in any form that `evaluate` takes.
    board : cards, optional
        One board of up to five cards or a batch of one size, which broadcasts against `hole`.
    threads : int, optional
        The most threads to use. By default, one for each processor.

    Returns
    -------
    hole : numpy.ndarray or None
        Card ids, as `uint8` of shape `(..., hole_cards)`, or `None` if no hand was given.
    board : numpy.ndarray or None
        Card ids, as `uint8` of shape `(..., board_cards)`, or `None` if no board was given.

    Raises
    ------
    CardError
        If a row is not legal, the rows of a side differ in length, or both sides are `None`.

    Examples
    --------
    >>> [of.format_cards(side) for side in of.canonical("AdKd2c2h", "7d8c9h")]
    ['2d2hKsAs', '7s8d9h']
    """
    if hole is None and board is None:
        raise CardError("canonical needs hands, boards or both")
    sides = _even(hole, HAND, HOLE_SIZES), _even(board, BOARD, ANY_BOARD)
    deals = Deals(*sides, ANY_BOARD)
    widths = [side.ids.shape[-1] for side in sides]
    holes, boards = (np.empty((deals.size, width), np.uint8) for width in widths)

    def work(chunk: Chunk) -> int:
        chunk = snapshot(chunk)
        given = filled(chunk.board, chunk.size)
        return rename_suits(*deals.sets(chunk), given, holes[chunk.rows], boards[chunk.rows])

    deals.run(work, threads)
    holes, boards = (side.reshape(*deals.shape, side.shape[1]) for side in (holes, boards))
    return None if hole is None else holes, None if board is None else boards


def _even(value: Any, name: str, sizes: range) -> CardRows:
    """Rows of one length. A bad one is reported here, or by the kernel if it has that length."""
    if value is None:
        return NO_SIDE
    cards = as_cards(value, name)
    if cards.padded or cards.ids.shape[-1] not in sizes:
        refuse_sizes(cards, cards.sets(), name, sizes)
        return CardRows(read_rows(cards, name), cards.given)
    return cards


@kernel(plain=lambda holes, *_: 40 * len(holes))
def rename_suits(holes: Sets, boards: Sets, given: Ids, hole_ids: IdsOut, board_ids: IdsOut) -> int:
    """Order the suits by where their cards lie. Return the first illegal row, or ALL_LEGAL."""
    width = given.shape[1]
    for row in range(len(holes)):
        hole, board = int(holes[row]), int(boards[row])
        if hole < 0 or board < 0 or hole & board:
            return row
        turn = 1 << int(given[row, FLOP]) if width > FLOP else 0
        river = 1 << int(given[row, FLOP + 1]) if width > FLOP + 1 else 0
        hole, flop, turn, river = with_suits_in_order(hole, board ^ turn ^ river, turn, river)
        write_ascending(hole, hole_ids[row])
        write_ascending(flop, board_ids[row, :FLOP])
        if width > FLOP:
            board_ids[row, FLOP] = lowest(turn)
        if width > FLOP + 1:
            board_ids[row, FLOP + 1] = lowest(river)
    return ALL_LEGAL
