"""Score a batch: choose a kernel for each chunk, and a place for the results."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import rank_classes
from .._cards.deck import BOARD_SIZES, HOLE_SIZES
from .._cards.sets import Sets
from .._compile.kernels import kernel
from .._compile.vectors import LANES
from .._inputs.batch import Chunk, Deals, filled
from .._inputs.cards import sets_of
from .._lookup.game import Game
from .._lookup.one_deal import best_pair, rank_row
from .._lookup.tables import FIRST_ROW, ScoresOut, Tables, five_card
from . import rows, staged, subsets

WORTH_FOLDING = 1 << 14  # rows from which one hand or board repays a table of its own


def score_by_subsets(deals: Deals, game: Game, threads: int | None, out: Any) -> Any:
    by_index = five_card(game.rules)

    def work(chunk: Chunk, scores: NDArray[np.uint16]) -> int:
        return subsets.score_subsets(*deals.sets(chunk), by_index, scores)

    return fill(deals, work, np.uint16, threads, out)


def score_highs(deals: Deals, game: Game, threads: int | None, out: Any) -> Any:
    tables = game.tables

    def work(chunk: Chunk, scores: NDArray[np.uint16]) -> int:
        if not _suits_stages(deals, chunk):
            return rows.score_highs(*deals.sets(chunk), tables, scores)
        shape, hole, board = _staged(chunk)
        by_ranks = staged.NOT_FOLDED
        if shape.one_hole or shape.one_board:
            by_ranks = _by_ranks(int(sets_of(hole[0] if shape.one_hole else board[0])), shape, game)
        return staged.high_kernel(shape)(hole, board, tables.base, by_ranks, scores)

    return fill(deals, work, np.uint16, threads, out, _read_in_place(deals))


def score_lows(deals: Deals, game: Game, threads: int | None, out: Any) -> Any:
    tables = game.tables

    def work(chunk: Chunk, lows: NDArray[np.uint8]) -> int:
        if not _suits_stages(deals, chunk):
            return rows.score_lows(*deals.sets(chunk), tables, lows)
        shape, hole, board = _staged(chunk)
        return staged.low_kernel(shape)(hole, board, tables.base, lows)

    return fill(deals, work, np.uint8, threads, out, _read_in_place(deals))


def _read_in_place(deals: Deals) -> bool:
    def needs_no_copy(ids: NDArray[Any]) -> bool:
        whole = ids.shape[:-1] == deals.shape and ids.itemsize == 1 and ids.flags.c_contiguous
        return whole or ids.size == ids.shape[-1]

    return all(needs_no_copy(side.ids) and not side.padded for side in (deals.hole, deals.board))


def _suits_stages(deals: Deals, chunk: Chunk) -> bool:
    even = not (deals.hole.padded or deals.board.padded)
    sized = chunk.hole.shape[1] in HOLE_SIZES and chunk.board.shape[1] in BOARD_SIZES
    return even and sized and chunk.size >= LANES


def _staged(chunk: Chunk) -> tuple[staged.Shape, NDArray[np.uint8], NDArray[np.uint8]]:
    hole, board = chunk.hole, chunk.board
    if chunk.size < WORTH_FOLDING or len(hole) == len(board):
        hole, board = filled(hole, chunk.size), filled(board, chunk.size)
    return staged.Shape(hole.shape[1], board.shape[1], len(hole) == 1, len(board) == 1), hole, board


@lru_cache(maxsize=8)  # the chunks of one call share it
def _by_ranks(cards: int, shape: staged.Shape, game: Game) -> NDArray[np.uint16]:
    """The scores of one hand or board, flushes aside, by the rank row of the other side."""
    size = shape.board_cards if shape.one_hole else shape.hole_cards
    scores = np.empty(FIRST_ROW[size + 1], dtype=np.uint16)
    if cards < 0:  # the kernel refuses its first row before it looks here
        return scores
    if shape.one_hole:
        fold_hole(cards, FIRST_ROW[size], game.tables, scores[FIRST_ROW[size] :])
    else:
        fold_board(cards, rank_classes(size), game.tables, scores[FIRST_ROW[size] :])
    return scores


def fill(
    deals: Deals,
    work: Callable[[Chunk, NDArray[Any]], int],
    dtype: type[np.generic],
    threads: int | None = None,
    out: Any = None,
    in_place: bool = False,
) -> Any:
    """One result a deal: in `out` if given, else in a new array, or as a scalar for one deal."""
    direct = out is not None and _writes_directly(out, deals, dtype)
    results = np.asarray(out) if direct else np.empty(deals.shape, dtype=dtype)
    flat = results.reshape(-1)
    deals.run(lambda chunk: work(chunk, flat[chunk.rows]), threads, in_place=in_place)
    if out is None:
        return results if deals.shape else results.item()
    if not direct:
        out[...] = results
    return out


def _writes_directly(out: Any, deals: Deals, dtype: type[np.generic]) -> bool:
    if not (isinstance(out, np.ndarray) and out.dtype == dtype and out.shape == deals.shape):
        found = f"{out.dtype} of shape {out.shape}" if isinstance(out, np.ndarray) else type(out)
        raise ValueError(
            f"out must be a {dtype.__name__} array of shape {deals.shape}, not {found}"
        )
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    overlaps = np.may_share_memory(out, deals.hole.ids) or np.may_share_memory(out, deals.board.ids)
    return out.flags.c_contiguous and out.flags.aligned and not overlaps


@kernel
def fold_board(board: int, holes: Sets, tables: Tables, by_ranks: ScoresOut) -> None:
    """One board's scores, flushes aside, with each of `holes`."""
    row = tables.unsuited[rank_row(board, tables)]
    for index in range(len(holes)):
        by_ranks[index] = best_pair(row, holes[index])


@kernel
def fold_hole(hole: int, first_row: int, tables: Tables, by_ranks: ScoresOut) -> None:
    """One hand's scores, flushes aside, with the boards from `first_row` on."""
    for index in range(len(by_ranks)):
        by_ranks[index] = best_pair(tables.unsuited[first_row + index], hole)
