"""Score a batch: choose a kernel for each chunk, and a place for the results."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import rank_classes
from .._cards.deck import BOARD_SIZES, HOLE_SIZES, NOT_A_CARD, PADDING
from .._cards.sets import Sets
from .._compile.kernels import kernel, worth_compiling
from .._compile.vectors import LANES
from .._inputs.batch import Chunk, Deals, filled
from .._inputs.cards import sets_of
from .._inputs.outputs import writes_directly
from .._lookup.game import Game
from .._lookup.one_deal import best_pair, rank_row
from .._lookup.tables import FIRST_ROW, ScoresOut, Tables, five_card
from . import staged, subsets
from .small_calls import PLAIN_DEAL, score_rows

WORTH_FOLDING = 1 << 14  # rows from which one hand or board repays a table of its own


def score_by_subsets(deals: Deals, game: Game, threads: int | None, out: Any) -> Any:
    by_index = five_card(game.rules)

    def work(chunk: Chunk, scores: NDArray[np.uint16]) -> int:
        return subsets.score_subsets(*deals.sets(chunk), by_index, scores)

    return fill(deals, work, np.uint16, threads, out)


def score_batch(deals: Deals, game: Game, threads: int | None, out: Any, low: bool = False) -> Any:
    def work(chunk: Chunk, scores: NDArray[Any]) -> int:
        if not _fits_stages(deals, chunk):
            return _deal_by_deal(deals, chunk, game, low, scores)
        shape, hole, board = _staged(chunk, low)
        by_ranks = staged.NOT_FOLDED
        if shape.one_hole or shape.one_board:
            by_ranks = _by_ranks(int(sets_of(hole[0] if shape.one_hole else board[0])), shape, game)
        scorer = staged.low_kernel(shape) if low else staged.high_kernel(shape)
        return scorer(hole, board, game.holder, by_ranks, scores)

    return fill(
        deals, work, np.uint8 if low else np.uint16, threads, out, _read_in_place(deals, low)
    )


def _deal_by_deal(deals: Deals, chunk: Chunk, game: Game, low: bool, out: NDArray[Any]) -> int:
    sides, padded = [chunk.hole, chunk.board], deals.hole.padded or deals.board.padded
    for number, side in enumerate((deals.hole, deals.board)):
        if padded and not side.padded:  # there PADDING is only a bad id
            sides[number] = np.where(sides[number] == PADDING, np.uint8(NOT_A_CARD), sides[number])
    scores = np.empty(chunk.size, dtype=np.uint16)
    hole, board = (filled(side, chunk.size) for side in sides)
    bad = score_rows(hole, board, padded, low, game.holder, scores)
    out[:] = scores
    return bad


def _read_in_place(deals: Deals, low: bool) -> bool:
    def needs_no_copy(ids: NDArray[Any]) -> bool:
        whole = ids.shape[:-1] == deals.shape and ids.itemsize == 1 and ids.flags.c_contiguous
        return whole or (ids.size == ids.shape[-1] and not low)

    return all(needs_no_copy(side.ids) and not side.padded for side in (deals.hole, deals.board))


def _fits_stages(deals: Deals, chunk: Chunk) -> bool:
    even = not (deals.hole.padded or deals.board.padded)
    sized = chunk.hole.shape[1] in HOLE_SIZES and chunk.board.shape[1] in BOARD_SIZES
    return even and sized and chunk.size >= LANES and worth_compiling(PLAIN_DEAL * deals.size)


def _staged(chunk: Chunk, low: bool) -> tuple[staged.Shape, NDArray[np.uint8], NDArray[np.uint8]]:
    hole, board = chunk.hole, chunk.board
    if low or chunk.size < WORTH_FOLDING or len(hole) == len(board):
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
    direct = out is not None and writes_directly(
        out, deals.shape, dtype, [deals.hole.ids, deals.board.ids]
    )
    results = np.asarray(out) if direct else np.empty(deals.shape, dtype=dtype)
    flat = results.reshape(-1)
    deals.run(lambda chunk: work(chunk, flat[chunk.rows]), threads, in_place=in_place)
    if out is None:
        return results if deals.shape else results.item()
    if not direct:
        out[...] = results
    return out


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
