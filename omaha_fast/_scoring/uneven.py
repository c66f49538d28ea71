"""Score rows of different lengths: bring those of each shape together for the batch kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES
from .._cards.rows import taken_rows
from .._cards.sets import Ids, as_sets
from .._inputs.unanswered import ILLEGAL, SHAPE_BASE, UNANSWERED, shapes_of

STRETCH = 1 << 15  # rows, whose temporary arrays stay in the cache

Scorer = Callable[[Ids, Ids, NDArray[Any]], int]


def score_by_shape(holes: Ids, boards: Ids, score_even: Scorer, fill: Any, out: Any) -> int:
    """Return the first illegal row, or ALL_LEGAL. Without `fill`, a row with no answer is one."""
    for start in range(0, len(out), STRETCH):
        rows = slice(start, start + STRETCH)
        bad = _score_stretch(holes[rows], boards[rows], score_even, fill, out[rows])
        if bad != ALL_LEGAL:
            return start + bad
    return ALL_LEGAL


def _score_stretch(holes: Ids, boards: Ids, score_even: Scorer, fill: Any, out: Any) -> int:
    shapes, found = shapes_of(as_sets(holes), as_sets(boards), BOARD_SIZES)
    refused = {ILLEGAL, UNANSWERED} if fill is None else {ILLEGAL}
    if refused.intersection(found):
        return int(np.isin(shapes, list(refused)).argmax())
    for shape in found:
        if shape == UNANSWERED:  # it comes first, so the other shapes overwrite their rows
            out.fill(fill)
            continue
        rows, (hole_cards, board_cards) = (shapes == shape).nonzero()[0], divmod(shape, SHAPE_BASE)
        sides = taken_rows(holes, rows, hole_cards), taken_rows(boards, rows, board_cards)
        scores = np.empty(len(rows), out.dtype)
        if (bad := score_even(*sides, scores)) != ALL_LEGAL:  # another thread changed the cards
            return int(rows[bad])
        out[rows] = scores
    return ALL_LEGAL
