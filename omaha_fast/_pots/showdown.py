"""Several hands on one board: their scores, and how they split the pot."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.kernels import ALL_LEGAL
from .._inputs.batch import CHUNK, Chunk, Seated
from .._inputs.foreign import backend_for
from .._lookup import tables as _tables
from .._scoring.rows import show_down


@dataclass(frozen=True, eq=False)
class Showdown:
    """Arrays of shape (..., players). `low` is None unless the game is hi-lo."""

    __module__ = "omaha_fast"

    high: NDArray[np.uint16]
    low: NDArray[np.uint8] | None
    shares: NDArray[np.float64]


def showdown(
    hands: Any,
    board: Any,
    *,
    hilo: bool = False,
    rules: str = "standard",
    threads: int | None = None,
) -> Showdown:
    """Score hands of shape (..., players, cards) and split the pot among them.

    In hi-lo each half goes to its winners; with no low, high takes all.

    >>> showdown(["As2sKdKh", "Ad2d9c9h"], "3c4h8sKsQc", hilo=True).shares
    array([0.75, 0.25])
    """
    tables = _tables.folded(rules)
    if backend := backend_for(hands, board):
        high, low, shares = backend.showdown(hands, board, hilo=hilo, rules=rules, threads=threads)
        return Showdown(high, low if hilo else None, shares)
    seated = Seated(hands, board)
    results = empty_results(seated.size, seated.players)

    def work(chunk: Chunk) -> int:
        held, boards = seated.sets(chunk)
        bad = seated.first_illegal(held, boards)
        if bad == ALL_LEGAL:
            show_down(held, boards, bool(hilo), tables, *(part[chunk.rows] for part in results))
        return bad

    seated.run(work, threads, CHUNK // 2)
    high, low, shares = (part.reshape(*seated.shape, seated.players) for part in results)
    return Showdown(high, low if hilo else None, shares)


def empty_results(tables: int, players: int) -> list[NDArray[Any]]:
    """Room for the high scores, lows and shares that `show_down` writes."""
    return [np.empty((tables, players), dtype) for dtype in (np.uint16, np.uint8, np.float64)]
