"""Score a batch: choose a kernel for its rows, and a place for the results."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, NO_CARD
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
from .uneven import score_by_shape

WORTH_FOLDING = 1 << 16  # deals in a batch, from which one hand or board repays tables of its own
SHORTEST_CHUNK = 1 << 14  # a shorter one may have a single side only because it is a remainder


def score_batch(
    deals: Deals, game: Game, threads: int | None, out: Any, low: bool = False, fill: Any = None
) -> Any:
    """`fill`, if given, is the score of a row that has no answer."""

    def work(chunk: Chunk, scores: NDArray[Any]) -> int:
        return score_chunk(deals, chunk, game, low, scores, fill)

    dtype, in_place = np.uint8 if low else np.uint16, _read_in_place(deals, low)
    return collect(deals, work, dtype, threads, out, in_place, shared_boards=True)


def score_chunk(
    deals: Deals, chunk: Chunk, game: Game, low: bool, out: NDArray[Any], fill: Any = None
) -> int:
    def score_even(hole: Ids, board: Ids, scores: NDArray[Any]) -> int:
        return score_ids(hole, board, low, game.rules, deals.size, scores)

    # Looking for NO_CARD would slow down the batches that have none, so those are tried first.
    hole, board = _trimmed(chunk.hole), _trimmed(chunk.board)
    if score_even(hole, board, out) == ALL_LEGAL:
        return ALL_LEGAL
    hole, board = filled(hole, chunk.size), _for_each_deal(board, chunk.size)
    return score_by_shape(hole, board, score_even, fill, out)


def score_ids(
    hole: Ids, board: Ids, low: bool, rules: str, batch_size: int, out: NDArray[Any]
) -> int:
    """Fill `out` by the kernel that suits these rows. Return the first illegal one, or ALL_LEGAL.

    A side has a row for each deal, or one for all; or the deals share the boards in equal runs.
    They are part of a batch of `batch_size`, which decides whether compiling is worth the wait. All
    three arrays must be C-contiguous, and `out` must be uint8 for lows and uint16 for highs: to
    keep small calls quick, nothing checks that. A row that ends in NO_CARD may count as illegal.
    """
    size, holder = len(out), held_tables(rules)
    in_vectors = (
        size >= GROUP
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
        return score_rows.unchecked(hole, board, False, holder, out)
    lows = np.empty(size, np.uint16)
    bad = score_rows.unchecked(hole, board, True, holder, lows)
    out[:] = lows
    return bad


@kernel(plain=lambda holes, *_: PLAIN_DEAL * len(holes))
def score_rows(
    holes: Ids, boards: Ids, want_low: bool, holder: TablesHolder, out: ScoresOut
) -> int:
    """Score deal by deal, so that sizes may mix. Return the first illegal row, or ALL_LEGAL."""
    tables = holder[0]
    for row in range(len(out)):
        hole, board = checked_set(holes[row]), checked_set(boards[row])
        if not is_deal(hole, board):
            return row
        out[row] = score(hole, board, want_low, tables)
    return ALL_LEGAL


def collect(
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


def _trimmed(side: Ids) -> Ids:
    """A side that is one row for all deals, without the NO_CARD at its end."""
    if len(side) != 1:
        return side
    return np.frombuffer(side.tobytes().rstrip(bytes([NO_CARD])), np.uint8)[None]


def _read_in_place(deals: Deals, low: bool) -> bool:
    def needs_no_copy(side: CardRows, shape: Index) -> bool:
        ids = side.ids
        whole = ids.shape[:-1] == shape and ids.dtype == np.uint8 and ids.flags.c_contiguous
        return whole or (ids.size == ids.shape[-1] and not low)

    shape = deals.shape
    by_table = (*shape[:-1], 1) if shape and shape[-1] <= MOST_SEATS else shape
    return needs_no_copy(deals.hole, shape) and (
        needs_no_copy(deals.board, shape) or needs_no_copy(deals.board, by_table)
    )
