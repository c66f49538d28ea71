"""Cards that need no reading: one deal, or two short arrays of ids.

For these, recognising forms, broadcasting and cutting chunks would take longer than the scoring.
Each function returns None for anything unusual, bad cards included, and leaves it to the general
path.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BAD_SET
from .._cards.legality import is_deal
from .._cards.rows import narrowed
from .._cards.sets import checked_set
from .._cards.spelling import encoded, parse_set
from .._compile.kernels import kernel
from .._inputs.one_hand import plain_set
from .._lookup.one_deal import PLAIN_DEAL, score
from .._lookup.tables import TablesHolder, held_tables
from .batches import score_ids

NO_DEAL = 0  # no score is 0
SHORT_BATCH = 1 << 16  # deals; more may be worth a second thread
SHORT_COPY = 1 << 13  # deals that are converted to bytes at once
_BYTE, _SCORE = np.dtype(np.uint8), np.dtype(np.uint16)
_ARRAY, _empty = np.ndarray, np.empty  # a global is found sooner than an attribute


def score_directly(hole: Any, board: Any, low: bool, rules: str) -> Any:
    form = type(hole)
    if form is type(board):
        if form is list or form is tuple:
            if hole and board and type(hole[0]) is type(board[0]) is int:
                return _one_deal_of_ids(hole + board, len(hole), low, rules)
        elif form is str:
            tables = held_tables(rules)
            return score_text.unchecked(encoded(hole), encoded(board), low, tables) or None
        elif form is _ARRAY and hole.ndim == board.ndim == 2:
            return _short_batch(hole, board, low, rules)
    if (cards := plain_set(hole)) == BAD_SET:
        return None
    return score_sets.unchecked(cards, plain_set(board), low, held_tables(rules)) or None


def _one_deal_of_ids(cards: Any, hole_cards: int, low: bool, rules: str) -> int | None:
    try:
        ids = bytes(cards)
    except (TypeError, ValueError):
        return None
    # False and True pass for these two ids. A legal deal has each at most once.
    if 0 in ids and type(cards[ids.index(0)]) is not int:
        return None
    if 1 in ids and type(cards[ids.index(1)]) is not int:
        return None
    return score_bytes.unchecked(ids, hole_cards, low, held_tables(rules)) or None


def _short_batch(hole: Any, board: Any, low: bool, rules: str) -> NDArray[Any] | None:
    deals = len(hole)
    if deals != len(board) or deals > SHORT_BATCH:
        return None
    as_bytes = hole.dtype is board.dtype is _BYTE
    if not (as_bytes and hole.flags.c_contiguous and board.flags.c_contiguous):
        if deals > SHORT_COPY or hole.dtype.kind not in "iu" or board.dtype.kind not in "iu":
            return None
        hole, board = narrowed(hole), narrowed(board)
    scores = _empty(deals, _BYTE if low else _SCORE)
    bad = score_ids(hole, board, low, rules, deals, scores)
    return scores if bad == ALL_LEGAL else None


@kernel(plain=lambda *_: PLAIN_DEAL)
def score_sets(hole: int, board: int, want_low: bool, holder: TablesHolder) -> int:
    return score(hole, board, want_low, holder[0]) if is_deal(hole, board) else NO_DEAL


@kernel(plain=lambda ids, *_: PLAIN_DEAL + len(ids))
def score_bytes(ids: bytes, hole_cards: int, want_low: bool, holder: TablesHolder) -> int:
    hole, board = checked_set(ids[:hole_cards]), checked_set(ids[hole_cards:])
    return score(hole, board, want_low, holder[0]) if is_deal(hole, board) else NO_DEAL


@kernel(plain=lambda hole, board, *_: PLAIN_DEAL + len(hole) + len(board))
def score_text(hole_text: bytes, board_text: bytes, want_low: bool, holder: TablesHolder) -> int:
    hole, board = parse_set(hole_text), parse_set(board_text)
    return score(hole, board, want_low, holder[0]) if is_deal(hole, board) else NO_DEAL
