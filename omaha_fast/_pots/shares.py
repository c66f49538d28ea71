"""Each seat's share of the pot at many tables: find the winners, and copy the split for those."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.sets import WORTH_VECTORS
from .._compile.arguments import IntsOut
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._lookup.tables import NO_LOW, NO_SCORE, ScoreRows
from .splitting import EVERY_SEAT, PART, admit, winners

BLOCK = 128  # tables
AT_ONCE = 1 << 15  # tables: the temporary arrays of more are slow to come by


def fill_shares(highs: Any, lows: Any, hilo: bool, shares: NDArray[np.float64]) -> None:
    """Fill `shares` [table, seat] from scores [board, table, seat]."""
    for start in range(0, len(shares), AT_ONCE):
        tables = slice(start, start + AT_ONCE)
        _fill_some(highs[:, tables], lows[:, tables], hilo, shares[tables])


def _fill_some(highs: Any, lows: Any, hilo: bool, shares: NDArray[np.float64]) -> None:
    parts = []  # the winners of each equal part of the pot
    for high, low in zip(highs, lows, strict=True):
        parts.append(high_winners := _winners(high, NO_SCORE))
        if hilo:
            low_winners = _winners(low.astype(np.uint16), NO_LOW)
            parts.append(np.where(low_winners, low_winners, high_winners))
    splits = _splits(shares.shape[1])
    splits.take(parts[0], axis=0, out=shares, mode="clip")  # the default mode fills a copy first
    for part in parts[1:]:
        shares += splits.take(part, axis=0)
    if len(parts) > 1:
        shares /= len(parts)  # last, so that a scoop comes to exactly 1


@cache
def _splits(seats: int) -> NDArray[np.float64]:
    """[mask of winners, seat]: the seat's share of what they win."""
    wins = (np.arange(1 << seats)[:, None] >> np.arange(seats)) & 1
    return wins * PART[wins.sum(axis=1, keepdims=True)]


def _winners(scores: ScoreRows, nothing: int) -> NDArray[np.int64]:
    masks, done = np.empty(len(scores), np.int64), 0
    if scores.size >= WORTH_VECTORS:
        done = mark_winners_in_vectors(scores, nothing, masks)
    mark_winners(scores[done:], nothing, masks[done:])
    return masks


@kernel(plain=lambda scores, *_: 5 * scores.size)
def mark_winners(scores: ScoreRows, nothing: int, masks: IntsOut) -> None:
    for table in range(len(scores)):
        masks[table] = winners(scores[table], nothing, EVERY_SEAT)


@kernel
def mark_winners_in_vectors(scores: ScoreRows, nothing: int, masks: IntsOut) -> int:
    """Do the whole blocks of tables, a seat at a time, and return how many tables that is."""
    whole, seats = len(scores) - len(scores) % BLOCK, scores.shape[1]
    own, best = stack_array(BLOCK, np.uint16), stack_array(BLOCK, np.uint16)
    leaders = stack_array(BLOCK, np.uint16)
    for start in range(0, whole, BLOCK):
        for table in range(BLOCK):
            best[table], leaders[table] = nothing - 1, 0
        for seat in range(seats):
            for table in range(BLOCK):
                own[table] = scores[np.uint64(start + table), seat]
            admit(BLOCK, own, best, leaders, seat)
        for table in range(BLOCK):
            masks[np.uint64(start + table)] = leaders[table]
    return whole
