"""Run a batch call on cards in memory, or lazily on each block of Dask arrays."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import BAD_SET
from .._runtime.errors import CardError, as_row
from .._runtime.threads import thread_count
from .batch import broadcast
from .convert import as_cards
from .faults import refuse_first
from .foreign import as_numpy


class Operand(NamedTuple):
    """An argument that has a row for each deal."""

    value: Any
    name: str  # in messages
    seated: bool = False  # whether a row has an entry for each seat
    cards: bool = True  # whether an entry is a hand or board, rather than a number


def route(
    call: Callable[..., Sequence[Any]],
    operands: Sequence[Operand],
    dtypes: Sequence[Any],
    threads: int | None,
) -> Sequence[Any]:
    """The results of `call(*values, threads=)`: one of each dtype for each deal, or each seat.

    `call` is pickled, so it must name its kernels: a pickled one would lose its disk cache.
    """
    if not any(is_dask_array(operand.value) for operand in operands):
        return call(*(operand.value for operand in operands), threads=threads)
    return _map_blocks(call, operands, dtypes, thread_count(1 if threads is None else threads))


def is_dask_array(value: Any) -> bool:
    return hasattr(value, "__dask_graph__") and hasattr(value, "chunks")


def _map_blocks(
    call: Callable[..., Any], operands: Sequence[Operand], dtypes: Sequence[Any], threads: int
) -> list[Any]:
    import dask.array as da

    absent = [number for number, operand in enumerate(operands) if operand.value is None]
    operands = [operand for operand in operands if operand.value is not None]
    arrays, row_axes = zip(*map(_in_whole_rows, operands), strict=True)
    batches = [a.shape[: a.ndim - len(inner)] for a, inner in zip(arrays, row_axes, strict=True)]
    axes = [f"axis{number}" for number in range(len(reduce(broadcast, batches)))]
    arguments: list[Any] = []
    for lazy, batch, inner in zip(arrays, batches, row_axes, strict=True):
        arguments += [lazy, (*axes[len(axes) - len(batch) :], *inner)]
    chunks, arguments[::2] = da.unify_chunks(*arguments)
    for axis in axes:  # each block learns its first row, for errors to name the row in the whole
        arguments += [da.from_array(np.cumsum([0, *chunks[axis][:-1]]), chunks=1), (axis,)]
    index = (*axes, *["seat"] * any(operand.seated for operand in operands))
    fields = np.dtype([("", dtype) for dtype in dtypes], align=True)
    results = da.blockwise(
        partial(_run_block, partial(_with_nones, call, absent), len(operands), fields, threads),
        index,
        *arguments,
        align_arrays=False,
        concatenate=True,
        adjust_chunks={axis: chunks[axis] for axis in axes},
        meta=np.empty((0,) * len(index), fields),
        dtype=fields,
    )
    return [results[name] for name in fields.names or ()]


def _in_whole_rows(operand: Operand) -> tuple[Any, list[str]]:
    """A Dask array in which no row is split between blocks, and names for the axes of a row."""
    import dask.array as da

    lazy, name, seated, cards = operand
    if not is_dask_array(lazy):
        lazy = da.from_array(_as_array(lazy, name) if cards else as_numpy(lazy), chunks=-1)
    if np.isnan(lazy.shape).any():
        raise ValueError(f"the size of {name} is unknown; call compute_chunk_sizes() on it first")
    if cards and lazy.dtype.kind not in "iuSUOT":
        raise CardError(f"{name} must be text or whole card ids, not an array of {lazy.dtype}")
    inner = ["seat"] * seated + [name] * (cards and lazy.dtype.kind in "iu")
    if lazy.ndim < len(inner):
        raise CardError(f"{name} has too few axes: its shape is {lazy.shape}")
    whole = dict.fromkeys(range(lazy.ndim - len(inner), lazy.ndim), -1)
    return lazy.rechunk(whole) if inner else lazy, inner


def _as_array(value: Any, name: str) -> NDArray[Any]:
    cards = as_cards(value, name, null_is_empty=True).copied()
    refuse_first(cards, cards.sets() == BAD_SET, name)
    return cards.ids


def _with_nones(call: Callable[..., Any], places: list[int], *given: Any, threads: int) -> Any:
    values = list(given)
    for place in places:
        values.insert(place, None)
    return call(*values, threads=threads)


def _run_block(
    call: Callable[..., Any], operands: int, fields: Any, threads: int, *blocks: Any
) -> NDArray[np.void]:
    try:
        results = call(*blocks[:operands], threads=threads)
    except CardError as error:
        if error.row is None:
            raise
        origins = zip(blocks[operands:], np.atleast_1d(error.row), strict=True)
        raise CardError(error.cause, as_row(tuple(o.flat[0] + at for o, at in origins))) from None
    packed = np.empty(np.shape(results[0]), fields)
    for name, result in zip(fields.names, results, strict=True):
        packed[name] = result
    return packed
