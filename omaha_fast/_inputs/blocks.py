"""The scoring calls on Dask arrays: a lazy task for each block.

Tasks name the public calls rather than hold kernels, which would lose their disk cache if pickled.
"""

from importlib import import_module
from typing import Any

import dask.array as da
import numpy as np

from .._lookup.tables import NO_LOW
from .._runtime.errors import CardError, as_row
from .._runtime.threads import thread_count
from .batch import broadcast
from .faults import BOARD, HAND
from .foreign import is_dask_array
from .notation import read_rows

SEAT = np.dtype([("high", np.uint16), ("low", np.uint8), ("share", np.float64)], align=True)


def _lazy(cards: Any, name: str) -> tuple[Any, int]:
    """A Dask array, and how many of its axes make up one hand: one for ids, none for text."""
    if not is_dask_array(cards):
        cards = da.from_array(read_rows(cards, name), chunks=-1)
    if np.isnan(cards.shape).any():
        raise ValueError(f"the size of {name} is unknown; call compute_chunk_sizes() on it first")
    if cards.dtype.kind not in "iuSUOT":
        raise CardError(f"{name} must be text or whole card ids, not an array of {cards.dtype}")
    return cards, int(cards.dtype.kind in "iu")


def _score_block(hole: Any, board: Any, *origins: Any, call: str, options: dict[str, Any]) -> Any:
    try:
        result = getattr(import_module("omaha_fast"), call)(hole, board, **options)
    except CardError as error:
        if error.row is None:
            raise
        within = np.atleast_1d(error.row)
        index = tuple(origin.flat[0] + at for origin, at in zip(origins, within, strict=True))
        raise CardError(error.cause, as_row(index)) from None
    if call != "showdown":
        return np.asarray(result, dtype=np.uint16 if call == "evaluate" else np.uint8)
    seats = np.empty(result.high.shape, dtype=SEAT)
    seats["high"], seats["share"] = result.high, result.shares
    seats["low"] = NO_LOW if result.low is None else result.low
    return seats


def _blockwise(call: str, hole: Any, board: Any, dtype: Any, options: dict[str, Any]) -> Any:
    if options.pop("out", None) is not None:
        raise ValueError("out cannot be used with Dask arrays")
    options["threads"] = thread_count(1 if options["threads"] is None else options["threads"])
    (hole, hole_axes), (board, board_axes) = _lazy(hole, HAND), _lazy(board, BOARD)
    seats = ["seat"] if call == "showdown" else []
    if hole.ndim < hole_axes + len(seats) or board.ndim < board_axes:
        raise CardError(f"shapes {hole.shape} and {board.shape} have too few axes for {call}")
    hole_batch = hole.shape[: hole.ndim - hole_axes - len(seats)]
    board_batch = board.shape[: board.ndim - board_axes]
    shape = broadcast(hole_batch, board_batch)
    axes = [f"axis{number}" for number in range(len(shape))]

    arguments: list[Any] = []
    for array, batch, inner in (
        (hole, hole_batch, seats + ["hole"] * hole_axes),
        (board, board_batch, ["board"] * board_axes),
    ):
        whole_rows = (
            array.rechunk(dict.fromkeys(range(len(batch), array.ndim), -1)) if inner else array
        )
        arguments += [whole_rows, (*axes[len(axes) - len(batch) :], *inner)]
    chunks, aligned = da.unify_chunks(*arguments)
    arguments[::2] = aligned
    for axis in axes:  # each block learns its first row, for errors to name the row in the whole
        starts = np.cumsum([0, *chunks[axis][:-1]])
        arguments += [da.from_array(starts, chunks=1), (axis,)]
    return da.blockwise(
        _score_block, (*axes, *seats), *arguments, call=call, options=options,
        align_arrays=False, concatenate=True, adjust_chunks={axis: chunks[axis] for axis in axes},
        meta=np.empty((0,) * (len(axes) + len(seats)), dtype), dtype=dtype,
    )  # fmt: skip


def evaluate(hole: Any, board: Any, **options: Any) -> Any:
    return _blockwise("evaluate", hole, board, np.uint16, options)


def evaluate_low(hole: Any, board: Any, **options: Any) -> Any:
    return _blockwise("evaluate_low", hole, board, np.uint8, options)


def showdown(hands: Any, board: Any, **options: Any) -> tuple[Any, Any, Any]:
    seats = _blockwise("showdown", hands, board, SEAT, options)
    return seats["high"], seats["low"], seats["share"]
