"""Score a batch: choose a kernel for its rows, and a place for the results."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, NOT_A_CARD, PADDING
from .._cards.legality import is_deal
from .._cards.rows import WORTH_A_KERNEL, repeated_rows
from .._cards.sets import Ids, checked_set
from .._compile.kernels import kernel, worth_compiling
from .._inputs.batch import Chunk, Deals, filled
from .._inputs.cards import CardRows, Index
from .._inputs.outputs import writes_directly
from .._lookup.game import Game
from .._lookup.one_deal import PLAIN_DEAL, score
from .._lookup.tables import ScoresOut, TablesHolder, held_tables
from .one_side import score_one_side
from .staged import GROUP, MOST_SEATS, SHAPES, batch_kernel

WORTH_FOLDING = 1 << 16  # deals in a batch, from which one hand or board repays tables of its own
SHORTEST_CHUNK = 1 << 14  # a shorter one may have a single side only because it is a remainder


def score_batch(deals: Deals, game: Game, threads: int | None, out: Any, low: bool = False) -> Any:
    def work(chunk: Chunk, scores: NDArray[Any]) -> int:
        return score_chunk(deals, chunk, game, low, scores)

    dtype = np.uint8 if low else np.uint16
    return fill(deals, work, dtype, threads, out, _read_in_place(deals, low), shared_boards=True)


def score_chunk(deals: Deals, chunk: Chunk, game: Game, low: bool, out: NDArray[Any]) -> int:
    hole, board = chunk.hole, chunk.board
    if deals.hole.padded and not deals.board.padded:
        board = _without_padding(board)
    if deals.board.padded and not deals.hole.padded:
        hole = _without_padding(hole)
    padded = deals.hole.padded or deals.board.padded
    return score_ids(hole, board, padded, low, game.rules, deals.size, out)


def score_ids(
    hole: Ids, board: Ids, padded: bool, low: bool, rules: str, batch_size: int, out: NDArray[Any]
) -> int:
    """Fill `out` by the kernel that suits these rows. Return the first illegal one, or ALL_LEGAL.

    A side has a row for each deal, or one for all; or the deals share the boards in equal runs.
    They are part of a batch of `batch_size`, which decides whether compiling is worth the wait. All
    three arrays must be C-contiguous, and `out` must be uint8 for lows and uint16 for highs: to
    keep small calls quick, nothing checks that.
    """
    size, holder = len(out), held_tables(rules)
    in_vectors = (
        size >= GROUP
        and not padded
        and (shape := (hole.shape[1], board.shape[1])) in SHAPES
        and worth_compiling(PLAIN_DEAL * batch_size)
    )
    if not len(hole) == len(board) == size:
        large = batch_size >= WORTH_FOLDING and size >= SHORTEST_CHUNK
        if in_vectors and large and not low and {len(hole), len(board)} == {1, size}:
            return score_one_side(hole, board, rules, out)
        hole = filled(hole, size)
        if not (in_vectors and len(board) >= GROUP and size <= MOST_SEATS * len(board)):
            board = _for_each_deal(board, size)
    if in_vectors:
        return batch_kernel((*shape, low)).unchecked(hole, board, False, holder, out)
    if not low:
        return score_rows.unchecked(hole, board, padded, False, holder, out)
    lows = np.empty(size, np.uint16)
    bad = score_rows.unchecked(hole, board, padded, True, holder, lows)
    out[:] = lows
    return bad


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


def fill(
    deals: Deals,
    work: Callable[[Chunk, NDArray[Any]], int],
    dtype: type[np.generic],
    threads: int | None = None,
    out: Any = None,
    in_place: bool = False,
    shared_boards: bool = False,
) -> Any:
    """One result a deal: in `out` if given, else in a new array, or as a scalar for one deal."""
    direct = out is not None and writes_directly(
        out, deals.shape, dtype, [deals.hole.ids, deals.board.ids]
    )
    results = np.asarray(out) if direct else np.empty(deals.shape, dtype=dtype)
    flat = results.reshape(-1)
    deals.run(
        lambda chunk: work(chunk, flat[chunk.rows]),
        threads,
        in_place=in_place,
        shared_boards=shared_boards,
    )
    if out is None:
        return results if deals.shape else results.item()
    if not direct:
        out[...] = results
    return out


def snapshot(chunk: Chunk) -> Chunk:
    """For work that reads the cards twice, while another thread may be refilling their array."""
    return chunk._replace(hole=chunk.hole.copy(), board=chunk.board.copy())


def _for_each_deal(boards: Ids, size: int) -> Ids:
    if len(boards) in (1, size):
        return filled(boards, size)
    seats = size // len(boards)
    return repeated_rows(boards, seats) if size >= WORTH_A_KERNEL else boards.repeat(seats, axis=0)


def _without_padding(ids: Ids) -> Ids:
    """For a side whose rows are all whole, where PADDING is only a bad id."""
    return np.where(ids == PADDING, np.uint8(NOT_A_CARD), ids)


def _read_in_place(deals: Deals, low: bool) -> bool:
    def needs_no_copy(side: CardRows, shape: Index) -> bool:
        ids = side.ids
        whole = ids.shape[:-1] == shape and ids.itemsize == 1 and ids.flags.c_contiguous
        return not side.padded and (whole or (ids.size == ids.shape[-1] and not low))

    shape = deals.shape
    by_table = (*shape[:-1], 1) if shape and shape[-1] <= MOST_SEATS else shape
    return needs_no_copy(deals.hole, shape) and (
        needs_no_copy(deals.board, shape) or needs_no_copy(deals.board, by_table)
    )
