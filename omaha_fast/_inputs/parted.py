"""Boards may share the cards that came before they parted. Any other shared card is suspect."""

from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np

from .._cards.deck import DECK_SIZE, FEWEST_BOARD
from .._cards.rows import narrowed
from .._cards.sets import Ids
from .._cards.spelling import CARD_NAMES
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount
from .._runtime.errors import Row, as_row
from .._runtime.warning import warn_user
from .cards import CardRows
from .faults import board_name


class StrayCard(NamedTuple):
    cause: str
    row: Row


def warn_of_stray_card(boards: Sequence[CardRows]) -> None:
    """Warn of the first card that is on two of a pot's boards after they have parted."""
    if (stray := stray_card(boards)) is not None:
        warn_user(stray.cause if stray.row is None else f"row {stray.row}: {stray.cause}")


def stray_card(boards: Sequence[CardRows]) -> StrayCard | None:
    """The boards must broadcast together, and have their cards in the order they were dealt."""
    shape = np.broadcast_shapes(*(board.shape for board in boards))
    listed = [_rows(board, shape) for board in boards] if len(boards) > 1 else []
    found = []
    for first, second in combinations(range(len(listed)), 2):
        row, card = first_stray(listed[first], listed[second])
        if row >= 0:
            found.append((row, first, second, card))
    if not found:
        return None
    row, first, second, card = min(found)
    cause = (
        f"{CARD_NAMES[card]} is on both {board_name(first)} and {board_name(second)} after they "
        "have parted, which one deck cannot deal. They are played as written. If the boards "
        "share it, write the shared cards first on each; if not, correct the card"
    )
    return StrayCard(cause, as_row(tuple(map(int, np.unravel_index(row, shape)))))


def _rows(board: CardRows, shape: tuple[int, ...]) -> Ids:
    width = board.ids.shape[-1]
    return narrowed(np.broadcast_to(board.ids, (*shape, width))).reshape(prod(shape), width)


@kernel(plain=lambda boards, _: 10 * len(boards))
def first_stray(boards: Ids, others: Ids) -> tuple[int, int]:
    """The first row with a stray card, and that card; or -1 twice."""
    for row in range(len(boards)):
        ours = theirs = shared = 0
        for place in range(max(boards.shape[1], others.shape[1])):
            card = int(boards[row, place]) if place < boards.shape[1] else DECK_SIZE
            other = int(others[row, place]) if place < others.shape[1] else DECK_SIZE
            ours |= int(card < DECK_SIZE) << (card & 63)
            theirs |= int(other < DECK_SIZE) << (other & 63)
            # The cards of a flop come together, so their order does not part the boards.
            if ours == theirs and (place < FEWEST_BOARD or popcount(shared) == place):
                shared = ours
        strays = ours & theirs & ~shared
        if strays:
            return row, lowest(strays)
    return -1, -1
