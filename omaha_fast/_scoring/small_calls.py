"""One deal, or a few: where the general path would take longer than the scoring."""

from functools import lru_cache
from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, BAD_SET, BOARD_SIZES, HOLE_SIZES
from .._cards.legality import is_deal
from .._cards.rows import narrowed
from .._cards.sets import Ids, checked_set
from .._cards.spelling import encoded, parse_set
from .._compile.kernels import Kernel, kernel, worth_compiling
from .._compile.vectors import LANES
from .._inputs.batch import CHUNK
from .._inputs.one_hand import plain_set
from .._lookup.one_deal import score
from .._lookup.tables import ScoresOut, TablesHolder, held_tables
from .staged import NOT_FOLDED, Shape, high_kernel, low_kernel

NO_DEAL = 0  # no score is 0
SMALL_BATCH = 1 << 16  # deals
PLAIN_DEAL = 25  # microseconds to score one uncompiled
_BYTE, _SCORE, _ARRAY, _empty = np.dtype(np.uint8), np.dtype(np.uint16), np.ndarray, np.empty


def score_small(hole: Any, board: Any, low: bool, rules: str) -> Any:
    """The result, or None: anything unusual, bad cards included, is left to the general path."""
    form = type(hole)
    if form is str and type(board) is str:
        return score_text.unchecked(encoded(hole), encoded(board), low, held_tables(rules)) or None
    if form is not _ARRAY or hole.ndim != 2:
        if (cards := plain_set(hole)) == BAD_SET:
            return None
        return score_sets.unchecked(cards, plain_set(board), low, held_tables(rules)) or None

    if type(board) is not _ARRAY or board.ndim != 2:
        return None
    if not (deals := len(hole)) == len(board) <= SMALL_BATCH:
        return None
    if not (
        hole.dtype is board.dtype is _BYTE and hole.flags.c_contiguous and board.flags.c_contiguous
    ):
        if deals > CHUNK // 4 or hole.dtype.kind not in "iu" or board.dtype.kind not in "iu":
            return None
        hole, board = narrowed(hole), narrowed(board)
    if deals < LANES or not worth_compiling(PLAIN_DEAL * deals):
        scores = _empty(deals, _SCORE)
        if score_rows.unchecked(hole, board, False, low, held_tables(rules), scores) != ALL_LEGAL:
            return None
        return scores.astype(_BYTE) if low else scores
    if (staged := _staged(hole.shape[1], board.shape[1], low)) is None:
        return None
    scores = _empty(deals, _BYTE if low else _SCORE)
    bad = staged.unchecked(hole, board, held_tables(rules), NOT_FOLDED, scores)
    return scores if bad == ALL_LEGAL else None


@lru_cache(maxsize=128)
def _staged(hole_cards: int, board_cards: int, low: bool) -> Kernel[..., int] | None:
    if hole_cards not in HOLE_SIZES or board_cards not in BOARD_SIZES:
        return None
    return (low_kernel if low else high_kernel)(Shape(hole_cards, board_cards))


@kernel(plain=lambda *_: PLAIN_DEAL)
def score_sets(hole: int, board: int, want_low: bool, holder: TablesHolder) -> int:
    return score(hole, board, want_low, holder[0]) if is_deal(hole, board) else NO_DEAL


@kernel(plain=lambda hole, board, *_: PLAIN_DEAL + len(hole) + len(board))
def score_text(hole_text: bytes, board_text: bytes, want_low: bool, holder: TablesHolder) -> int:
    hole, board = parse_set(hole_text), parse_set(board_text)
    return score(hole, board, want_low, holder[0]) if is_deal(hole, board) else NO_DEAL


@kernel(plain=lambda holes, *_: PLAIN_DEAL * len(holes))
def score_rows(
    holes: Ids, boards: Ids, padded: bool, want_low: bool, holder: TablesHolder, out: ScoresOut
) -> int:
    """Score deal by deal, so that sizes may mix. Return the first illegal row, or ALL_LEGAL."""
    tables = holder[0]
    for row in range(len(out)):
        hole, board = checked_set(holes[row], padded), checked_set(boards[row], padded)
        if not is_deal(hole, board):
            return row
        out[row] = score(hole, board, want_low, tables)
    return ALL_LEGAL
