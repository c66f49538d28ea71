"""Every hand in one order, a hand's place in it, and one name for deals that are alike."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import with_suits_in_order
from .._cards.deck import ALL_LEGAL, ANY_BOARD, FEWEST_BOARD, HOLE_SIZES
from .._cards.indexes import all_sets, index_sets
from .._cards.sets import Ids, IdsOut, Sets, as_ids, write_ascending
from .._compile.kernels import kernel
from .._compile.primitives import lowest
from .._inputs.batch import CHUNK, Chunk, Deals, filled
from .._inputs.cards import NO_CARDS, Cards, sets_of
from .._inputs.convert import as_cards
from .._inputs.faults import BOARD, HAND, refuse_sizes
from .._inputs.notation import read_rows
from .._inputs.routing import Operand, route
from .._lookup.game import check_hole_cards
from .._runtime.errors import CardError
from .._runtime.threads import run_spans
from .batches import snapshot

FLOP = FEWEST_BOARD


def all_hands(hole_cards: int = 4) -> NDArray[np.uint8]:
    """Every hand as ascending ids, read-only, with the one of index i in row i.

    >>> all_hands().shape
    (270725, 4)
    """
    return _all_hands(check_hole_cards(hole_cards))[:]


@cache
def _all_hands(size: int) -> NDArray[np.uint8]:
    hands = np.ascontiguousarray(as_ids(all_sets(size), size)[:, ::-1])
    hands.flags.writeable = False
    return hands


def hand_index(hole: Any, *, threads: int | None = None) -> Any:
    """The row of `all_hands` that holds each hand: an int for one, an int64 array for a batch.

    >>> hand_index("2c2d2h2s"), hand_index("AsAhAdAc")
    (0, 270724)
    """
    return route(_read_and_index, [Operand(hole, HAND)], [np.int64], threads)[0]


def _read_and_index(hole: Any, threads: int | None) -> list[Any]:
    cards = as_cards(hole, HAND)
    indexes = np.empty(cards.shape, dtype=np.int64)
    ids, flat = cards.ids.reshape(indexes.size, cards.ids.shape[-1]), indexes.reshape(-1)

    def task(part: slice) -> None:
        if not index_sets(sets_of(ids[part], cards.padded), flat[part]):
            refuse_sizes(cards, cards.sets(), HAND, HOLE_SIZES)

    run_spans(task, len(ids), CHUNK, threads)
    return [indexes if cards.shape else int(indexes)]


def canonical(hole: Any, board: Any = None, *, threads: int | None = None) -> tuple[Any, Any]:
    """(hole, board) as ids that are equal for deals that differ only in the names of the suits
    and the order within the hand or the flop. A side that is None stays None.

    >>> from omaha_fast import format_cards
    >>> [format_cards(side) for side in canonical("AdKd2c2h", "7d8c9h")]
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


def _even(value: Any, name: str, sizes: range) -> Cards:
    """Rows of one length. A bad one is reported here, or by the kernel if it has that length."""
    if value is None:
        return NO_CARDS
    cards = as_cards(value, name)
    if cards.padded or cards.ids.shape[-1] not in sizes:
        refuse_sizes(cards, cards.sets(), name, sizes)
        return Cards(read_rows(cards, name), cards.given)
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
