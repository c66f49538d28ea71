"""Shortcuts for one deal and for a small batch of bytes, where the general path would take longer
than the scoring."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, BOARD_SIZES, DECK_SIZE, HOLE_SIZES
from .._cards.legality import is_deal
from .._cards.spelling import CARD_NAMES, encoded, parse_set
from .._compile.arguments import Text
from .._compile.kernels import kernel, unchecked
from .._compile.vectors import LANES
from .._inputs.batch import CHUNK
from .._inputs.cards import Index
from .._lookup.one_deal import high, low
from .._lookup.tables import Tables, folded
from .._runtime.threads import thread_count
from . import staged
from .staged import NOT_FOLDED

_BYTE, _SCORE, _ARRAY, _empty = np.dtype(np.uint8), np.dtype(np.uint16), np.ndarray, np.empty


def score_small(hole: Any, board: Any, low: bool, rules: str, threads: int | None) -> Any:
    """The result, or None: anything unusual, bad cards included, is left to the general path."""
    if threads is not None and not (type(threads) is int and threads > 0):
        thread_count(threads)
    if not (type(hole) is type(board) is _ARRAY and hole.ndim == board.ndim == 2):
        if (hole_text := _one_hand(hole)) and (board_text := _one_hand(board)):
            score = score_text(encoded(hole_text), encoded(board_text), low, folded(rules))
            return None if score == NO_DEAL else score
        return None

    (deals, hole_cards), (boards, board_cards) = hole.shape, board.shape
    if not (
        LANES <= deals == boards <= CHUNK
        and hole.dtype is board.dtype is _BYTE
        and (ready := _prepared(hole_cards, hole.strides, board_cards, board.strides, low, rules))
    ):
        return None
    kernel, tables = ready
    if low:
        scores = _empty(deals, _BYTE)
        return scores if kernel(hole, board, tables, scores) == ALL_LEGAL else None
    scores = _empty(deals, _SCORE)
    return scores if kernel(hole, board, tables, NOT_FOLDED, scores) == ALL_LEGAL else None


@lru_cache(maxsize=128)
def _prepared(
    hole_cards: int, hole_strides: Index, board_cards: int, board_strides: Index,
    low: bool, rules: str,
) -> tuple[Callable[..., int], Any] | None:  # fmt: skip
    """The kernel and its tables, if rows of these widths are legal and lie end to end."""
    packed = (hole_strides, board_strides) == ((hole_cards, 1), (board_cards, 1))
    if not (packed and hole_cards in HOLE_SIZES and board_cards in BOARD_SIZES):
        return None
    tables, shape = folded(rules).base, staged.Shape(hole_cards, board_cards)
    return unchecked(staged.low_kernel(shape) if low else staged.high_kernel(shape)), tables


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


NO_DEAL = 0  # from `score_text`; no score is 0


@kernel
def score_text(hole_text: Text, board_text: Text, want_low: bool, tables: Tables) -> int:
    """One deal's score in a single call, or NO_DEAL."""
    hole, board = parse_set(hole_text), parse_set(board_text)
    if not is_deal(hole, board):
        return NO_DEAL
    return low(hole, board, tables) if want_low else high(hole, board, tables)
