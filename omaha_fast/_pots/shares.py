"""Each seat's share of the pot at many tables: find the winners, and copy the split for those."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import IntsOut
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._lookup.tables import NO_LOW, NO_SCORE, ScoreRows
from .splitting import PART

BLOCK = 256  # tables


def fill_shares(highs: Any, lows: Any, hilo: bool, shares: NDArray[np.float64]) -> None:
    """Fill `shares` [table, seat] from scores [board, table, seat]."""
    parts = []  # the winners of each equal part of the pot
    for high, low in zip(highs, lows, strict=True):
        parts.append(high_winners := _winners(high, NO_SCORE))
        if hilo:
            low_winners = _winners(low.astype(np.uint16), NO_LOW)
            parts.append(np.where(low_winners, low_winners, high_winners))
    splits = _splits(shares.shape[1], len(parts))
    splits.take(parts[0], axis=0, out=shares, mode="clip")  # the default mode fills a copy first
    for winners in parts[1:]:
        shares += splits.take(winners, axis=0)


@lru_cache(maxsize=16)
def _splits(seats: int, parts: int) -> NDArray[np.float64]:
    """[mask of winners, seat]: the seat's share of one of the pot's parts."""
    wins = (np.arange(1 << seats)[:, None] >> np.arange(seats)) & 1
    return wins * PART[wins.sum(axis=1, keepdims=True)] / parts


def _winners(scores: ScoreRows, nothing: int) -> NDArray[np.int64]:
    masks = np.empty(len(scores), np.int64)
    mark_winners(scores, nothing, masks)
    return masks


@kernel(plain=lambda scores, *_: 3 * scores.size)
def mark_winners(scores: ScoreRows, nothing: int, masks: IntsOut) -> None:
    """`winners` at every table. A seat at a time, so that the comparisons run in vectors."""
    own, best = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
    leaders = stack_array(BLOCK, np.uint16)
    for start in range(0, len(scores), BLOCK):
        size = min(BLOCK, len(scores) - start)
        for table in range(size):
            best[table], leaders[table] = nothing - 1, 0
        for seat in range(scores.shape[1]):
            for table in range(size):
                own[table] = scores[np.uint64(start + table), seat]
            for table in range(size):
                kept = leaders[table] * (best[table] <= own[table])
                leaders[table] = kept | ((1 << seat) * (own[table] <= best[table]))
                best[table] = min(best[table], own[table])
        for table in range(size):
            masks[np.uint64(start + table)] = leaders[table]
