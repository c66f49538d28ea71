"""Boards may share the cards that came before they parted, and no others."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod

import numpy as np

from .._cards.deck import DECK_SIZE, FEWEST_BOARD, ids_of
from .._cards.rows import narrowed
from .._cards.sets import Ids, SetsOut
from .._cards.spelling import CARD_NAMES
from .._compile.kernels import kernel
from .._compile.primitives import popcount
from .cards import CardRows, Index
from .faults import board_name


def stray_cards(boards: Sequence[CardRows], shape: Index) -> Iterator[tuple[int, str]]:
    """Each row that has a card on two boards after they have parted, and the cause to give.

    The boards broadcast to `shape`, and have their cards in the order they were dealt. Rows are
    counted flat.
    """
    listed = [_rows(board, shape) for board in boards]
    pairs = list(combinations(range(len(boards)), 2))
    strays = np.empty((len(pairs), prod(shape)), dtype=np.int64)
    for (first, second), found in zip(pairs, strays, strict=True):
        find_strays(listed[first], listed[second], found)
    for row in map(int, np.flatnonzero(strays.any(axis=0))):
        pair = int(np.flatnonzero(strays[:, row])[0])
        card = CARD_NAMES[min(ids_of(int(strays[pair, row])))]
        first, second = pairs[pair]
        example = f", as in {_shared_first(listed, row)}" if len(boards) == 2 else ""
        cause = (
            f"{card} is on both {board_name(first)} and {board_name(second)} after they have "
            f"parted. If they share it, write the shared cards first on each{example}; "
            "if not, correct the card"
        )
        yield row, cause


def _rows(board: CardRows, shape: Index) -> Ids:
    width = board.ids.shape[-1]
    return narrowed(np.broadcast_to(board.ids, (*shape, width))).reshape(prod(shape), width)


def _shared_first(boards: Sequence[Ids], row: int) -> str:
    first, second = (
        [CARD_NAMES[card] for card in board[row].tolist() if card < DECK_SIZE] for board in boards
    )
    shared = [card for card in first if card in second]
    return " and ".join(
        "".join(shared + [card for card in board if card not in shared])
        for board in (first, second)
    )


@kernel(plain=lambda boards, *_: 10 * len(boards))
def find_strays(boards: Ids, others: Ids, strays: SetsOut) -> None:
    """Write each row's stray cards, as a card set."""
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
        strays[row] = ours & theirs & ~shared
