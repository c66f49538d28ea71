"""Card sets from the ids that users' numba code passes, which may be any integers at all."""

from typing import Any

import numpy as np

from .._compile.helpers import inlined
from .._compile.primitives import popcount
from .deck import DECK_SIZE, FEWEST_BOARD, FEWEST_HOLE, FULL_BOARD, MOST_CARDS

LAST_BYTE = np.uint64(255)
# [id]: the card's bit, or 0. Every byte has an entry, so uint8 ids need no test.
CARD_BIT = np.array([1 << card if card < DECK_SIZE else 0 for card in range(256)], dtype=np.int64)


@inlined
def read_deal(hole: Any, board: Any, fewest_board: int = FEWEST_BOARD) -> tuple[bool, int, int]:
    """Whether the ids are a legal deal, and the card sets of the hand and of the board."""
    held, shared = cards_among(hole), cards_among(board)
    sized = FEWEST_HOLE <= len(hole) <= MOST_CARDS and fewest_board <= len(board) <= FULL_BOARD
    return sized and popcount(held | shared) == len(hole) + len(board), held, shared


@inlined
def read_hand(hole: Any) -> tuple[bool, int]:
    """Whether the ids are a legal hand, and its card set."""
    held = cards_among(hole)
    return FEWEST_HOLE <= len(hole) == popcount(held), held


@inlined
def cards_among(ids: Any) -> int:
    """The cards that the first MOST_CARDS ids name. Only legal ids give a card for each."""
    cards = 0
    for place in range(MOST_CARDS):
        if place < len(ids):
            # `| 0` widens any integer, keeping its sign, and does not compile for a float or a row.
            cards |= CARD_BIT[min(np.uint64(ids[place] | 0), LAST_BYTE)]
    return cards
