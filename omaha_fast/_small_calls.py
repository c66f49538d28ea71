"""Shortcuts for one deal and for a small batch of bytes, where the general path would take longer
than the scoring."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ._deck import BOARD_SIZES, CARD_NAMES, DECK_SIZE, HOLE_SIZES
from ._inputs.batch import CHUNK
from ._inputs.strings import encoded
from ._kernels import staged
from ._kernels.compiling import ALL_LEGAL, unchecked
from ._kernels.intrinsics import LANES
from ._kernels.text import NO_DEAL, score_text
from ._threads import thread_count

NOT_FOLDED = np.empty(0, dtype=np.uint16)  # for a kernel that has no single hand or board
_BYTE, _SCORE, _ARRAY = np.dtype(np.uint8), np.dtype(np.uint16), np.ndarray


def score_small(hole: Any, board: Any, low: bool, tables: np.void, threads: int | None) -> Any:
    """The result, or None: anything unusual, bad cards included, is left to the general path."""
    if threads is not None and not (type(threads) is int and threads > 0):
        thread_count(threads)
    if not (type(hole) is type(board) is _ARRAY and hole.ndim == board.ndim == 2):
        if (hole_text := _one_hand(hole)) and (board_text := _one_hand(board)):
            score = score_text(encoded(hole_text), encoded(board_text), low, tables)
            return None if score == NO_DEAL else score
        return None

    (deals, hole_cards), (boards, board_cards) = hole.shape, board.shape
    if not (
        LANES <= deals == boards <= CHUNK
        and hole.dtype is board.dtype is _BYTE
        and hole.strides == (hole_cards, 1)
        and board.strides == (board_cards, 1)
        and (kernel := _kernel_for(hole_cards, board_cards, low))
    ):
        return None
    scores = np.empty(deals, _BYTE if low else _SCORE)
    if low:
        return scores if kernel(hole, board, tables.base, scores) == ALL_LEGAL else None
    return scores if kernel(hole, board, tables.base, NOT_FOLDED, scores) == ALL_LEGAL else None


@cache
def _kernel_for(hole_cards: int, board_cards: int, low: bool) -> Callable[..., int] | None:
    if hole_cards not in HOLE_SIZES or board_cards not in BOARD_SIZES:
        return None
    shape = staged.Shape(hole_cards, board_cards)
    return unchecked(staged.low_kernel(shape) if low else staged.high_kernel(shape))


def _one_hand(cards: Any) -> str | None:
    """The text of what is plainly one hand or board."""
    if type(cards) is str:
        return cards
    if type(cards) is np.ndarray and cards.ndim == 1 and len(cards) <= HOLE_SIZES[-1]:
        cards = cards.tolist()
    if type(cards) not in (list, tuple) or len(cards) > HOLE_SIZES[-1]:
        return None
    if all(type(card) is int and 0 <= card < DECK_SIZE for card in cards):
        return "".join([CARD_NAMES[card] for card in cards])
    return " ".join(cards) if all(type(card) is str and len(card) == 2 for card in cards) else None
