"""The checked scoring calls: `evaluate`, `evaluate_low`, `best_five` and `valid`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _tables
from ._classes import rank_classes
from ._deck import BOARD_SIZES, HOLE_SIZES
from ._errors import quoted
from ._foreign import backend_for
from ._inputs.batch import CHUNK, Chunk, Deals, filled
from ._inputs.cards import sets_of
from ._kernels import rows, staged
from ._kernels.intrinsics import LANES
from ._small_calls import NOT_FOLDED, score_small
from ._tables import FIRST_ROW

UNCOPIED_CHUNK = 1 << 18  # rows; larger than CHUNK, as no temporary grows with it
WORTH_FOLDING = 1 << 14  # rows from which one hand or board repays a table of its own


def evaluate(
    hole: Any,
    board: Any,
    *,
    rules: str = "standard",
    method: str = "folded",
    threads: int | None = None,
    out: Any = None,
) -> Any:
    """The best high hand of two hole and three board cards: 1 (royal flush) to 7462, lower wins.

    One deal gives an int, a batch a uint16 array; leading dimensions broadcast. `rules` is
    "standard" or "no-wheel". `method="subsets"` gives the same scores from the five-card table,
    slowly. Bad cards raise `CardError`.

    >>> evaluate("AsKsQd2c", "5s6sTdJdQc")
    1600
    """
    tables = _tables.folded(rules)
    if method not in ("folded", "subsets"):
        raise ValueError(f"method must be 'folded' or 'subsets', not {quoted(method)}")
    if method == "folded" and out is None:
        quick = score_small(hole, board, False, tables, threads)
        if quick is not None:
            return quick
    if backend := backend_for(hole, board):
        return backend.evaluate(hole, board, rules=rules, method=method, threads=threads, out=out)
    deals = Deals(hole, board)

    def by_subsets(chunk: Chunk, scores: NDArray[np.uint16]) -> int:
        return rows.score_subsets(*deals.sets(chunk), _tables.five_card(rules), scores)

    def by_folding(chunk: Chunk, scores: NDArray[np.uint16]) -> int:
        if not _suits_stages(deals, chunk):
            return rows.score_highs(*deals.sets(chunk), tables, scores)
        shape, hole, board = _staged(chunk)
        by_ranks = NOT_FOLDED
        if shape.one_hole or shape.one_board:
            by_ranks = _by_ranks(
                int(sets_of(hole[0] if shape.one_hole else board[0])), shape, rules
            )
        return staged.high_kernel(shape)(hole, board, tables.base, by_ranks, scores)

    if method == "subsets":
        return _fill(deals, by_subsets, np.uint16, threads, out)
    return _fill(deals, by_folding, np.uint16, threads, out, _chunk_size(deals))


def evaluate_low(hole: Any, board: Any, *, threads: int | None = None, out: Any = None) -> Any:
    """The best eight-or-better low: 1 (54321) to 56 (87654), or NO_LOW; lower wins.

    One deal gives an int, a batch a uint8 array. Cards are taken as by `evaluate`.

    >>> evaluate_low("As2sKdKh", "3c4d5hJsQs")
    1
    """
    tables = _tables.folded("standard")
    if out is None and (quick := score_small(hole, board, True, tables, threads)) is not None:
        return quick
    if backend := backend_for(hole, board):
        return backend.evaluate_low(hole, board, threads=threads, out=out)
    deals = Deals(hole, board)

    def work(chunk: Chunk, lows: NDArray[np.uint8]) -> int:
        if not _suits_stages(deals, chunk):
            return rows.score_lows(*deals.sets(chunk), tables, lows)
        shape, hole, board = _staged(chunk)
        return staged.low_kernel(shape)(hole, board, tables.base, lows)

    return _fill(deals, work, np.uint8, threads, out, _chunk_size(deals))


def best_five(hole: Any, board: Any, *, low: bool = False, rules: str = "standard") -> Any:
    """The ids of the five cards that play, shape (..., 5): two of the hand, three of the board.

    With `low=True`, those of the low; five times NO_LOW where there is none.

    >>> from omaha_fast import format_cards
    >>> format_cards(best_five("AsKsQd2c", "5s6sTdJdQc"))
    'AsKsQcJdTd'
    """
    tables = _tables.folded(rules)
    deals = Deals(hole, board)
    five = np.empty((deals.size, 5), dtype=np.uint8)
    deals.run(
        lambda chunk: rows.pick_five(*deals.sets(chunk), bool(low), tables, five[chunk.rows]),
        threads=None,
        size=CHUNK // 8,
    )
    return five.reshape(*deals.shape, 5)


def valid(hole: Any, board: Any) -> Any:
    """Which rows are legal deals: a bool for one deal, an array for a batch.

    >>> valid(["AsKsQd2c", "AsAsQd2c", "AsKs"], "5s6sTd")
    array([ True, False, False])
    """
    deals = Deals(hole, board)
    return _fill(deals, lambda chunk, legal: rows.mark_deals(*deals.sets(chunk), legal), np.bool_)


def _chunk_size(deals: Deals) -> int:
    def is_read_in_place(ids: NDArray[Any]) -> bool:
        whole = ids.shape[:-1] == deals.shape and ids.itemsize == 1 and ids.flags.c_contiguous
        return whole or ids.size == ids.shape[-1]

    in_place = all(
        is_read_in_place(side.ids) and not side.padded for side in (deals.hole, deals.board)
    )
    return UNCOPIED_CHUNK if in_place else CHUNK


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
def _by_ranks(cards: int, shape: staged.Shape, rules: str) -> NDArray[np.uint16]:
    """The scores of one hand or board, flushes aside, by the rank row of the other side."""
    size = shape.board_cards if shape.one_hole else shape.hole_cards
    scores = np.empty(FIRST_ROW[size + 1], dtype=np.uint16)
    if cards < 0:  # the kernel refuses its first row before it looks here
        return scores
    if shape.one_hole:
        staged.fold_hole(cards, FIRST_ROW[size], _tables.folded(rules), scores[FIRST_ROW[size] :])
    else:
        staged.fold_board(
            cards, rank_classes(size), _tables.folded(rules), scores[FIRST_ROW[size] :]
        )
    return scores


def _fill(
    deals: Deals,
    work: Callable[[Chunk, NDArray[Any]], int],
    dtype: type[np.generic],
    threads: int | None = None,
    out: Any = None,
    size: int = CHUNK,
) -> Any:
    """One result a deal: in `out` if given, else in a new array, or as a scalar for one deal."""
    direct = out is not None and _writes_directly(out, deals, dtype)
    results = np.asarray(out) if direct else np.empty(deals.shape, dtype=dtype)
    flat = results.reshape(-1)
    deals.run(lambda chunk: work(chunk, flat[chunk.rows]), threads, size)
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
