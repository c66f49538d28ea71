"""Bring rows of ids together as C-contiguous bytes, from wherever and however they lie."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import Array, Bytes, BytesOut, Ints
from .._compile.kernels import kernel
from .._compile.vectors import Lanes, Memory, vectorised
from .deck import NO_CARD, NOT_A_CARD
from .sets import Ids, IdsOut

WORTH_A_KERNEL = 1 << 14  # ids
WIDEST = 16  # bytes that one move carries
WIDEST_STRIDE = 32  # ids from one row to the next, up to which those between are worth reading too

Words = Annotated[NDArray[np.uint64], Array(np.uint64)]


def narrowed(ids: NDArray[Any]) -> NDArray[np.uint8]:
    """Ids as C-contiguous bytes. One that does not fit becomes NOT_A_CARD; it never wraps."""
    large, size = ids.size >= WORTH_A_KERNEL, ids.itemsize
    if large and not ids.flags.c_contiguous and _has_short_gaps(ids):
        stride, (rows, width) = ids.strides[0] // size, ids.shape
        span = np.lib.stride_tricks.as_strided(
            ids, [(rows - 1) * stride + width], [size], writeable=False
        )
        return packed_rows(narrowed(span), stride, np.empty(ids.shape, np.uint8))
    if size == 1:
        out = np.ascontiguousarray(ids).view(np.uint8)
        has_minus_one = ids.dtype.kind == "i" and out.max(initial=0) == NO_CARD
        return np.minimum(out, NOT_A_CARD) if has_minus_one else out
    unsigned = ids.view(ids.dtype.str.replace("i", "u"))  # negative ids become huge ones
    out = np.empty(ids.shape, np.uint8)
    in_words = (
        large and unsigned.dtype == np.uint64 and ids.flags.c_contiguous and ids.flags.aligned
    )
    if in_words and narrow_words(unsigned.reshape(-1).view(np.uint64), out.reshape(-1)):
        return out
    np.minimum(unsigned, NO_CARD, out=out, casting="unsafe")
    if NO_CARD in out.tobytes():  # the quickest search, for few ids and for many
        np.putmask(out, unsigned > NO_CARD, NOT_A_CARD)
    return out


def _has_short_gaps(ids: NDArray[Any]) -> bool:
    """Whether these are some neighbouring columns of a narrow array."""
    if ids.ndim != 2 or ids.strides[1] != ids.itemsize or ids.strides[0] % ids.itemsize:
        return False
    return 0 < ids.strides[0] <= WIDEST_STRIDE * ids.itemsize


def packed_rows(span: Bytes, stride: int, out: IdsOut) -> IdsOut:
    """Fill each row of `out` from `span`, where a row starts every `stride` bytes."""
    pack_rows(span, stride, 1, out)
    return out


def repeated_rows(ids: Ids, copies: int) -> Ids:
    """As `ids.repeat(copies, axis=0)`, which is slow for short rows."""
    out = np.empty((len(ids) * copies, ids.shape[1]), np.uint8)
    pack_rows(ids.reshape(-1), ids.shape[1], copies, out)
    return out


def taken_rows(ids: Ids, rows: Ints, width: int) -> Ids:
    """As `ids[rows, :width]`, which is slow for short rows. `rows` must ascend."""
    if len(rows) * width < WORTH_A_KERNEL:
        return np.ascontiguousarray(ids.take(rows, axis=0)[:, :width])
    out = np.empty((len(rows), width), np.uint8)
    take_rows(ids, rows, out)
    return out


@kernel
def take_rows(ids: Ids, rows: Ints, out: IdsOut) -> None:
    stride, width = ids.shape[1], out.shape[1]
    roomy = max(0, len(rows) - WIDEST) if width <= WIDEST else 0  # as in `pack_rows`
    for place in range(roomy):
        move_bytes(ids, rows[np.uint64(place)] * stride, out, place * width)
    for place in range(roomy, len(rows)):
        for column in range(width):
            out[place, column] = ids[rows[place], column]


@kernel
def pack_rows(span: Bytes, stride: int, copies: int, out: IdsOut) -> None:
    width, rows = out.shape[1], len(out) // copies
    # A move carries too much, which the next row overwrites; the last rows have no room for that.
    roomy = max(0, rows - WIDEST) if 0 < width <= WIDEST else 0
    for row in range(roomy if copies == 1 else 0):  # apart, as the usual case is quicker so
        move_bytes(span, row * stride, out, row * width)
    for row in range(0 if copies == 1 else roomy):
        for copy in range(row * copies, (row + 1) * copies):
            move_bytes(span, row * stride, out, copy * width)
    for row in range(roomy * copies, len(out)):
        for place in range(width):
            out[row, place] = span[(row // copies) * stride + place]


@vectorised()
def move_bytes(source: Memory, start: Lanes, target: Memory, place: Lanes) -> None:
    target.after(place).store(source.after(start).load(WIDEST))


@kernel
def narrow_words(words: Words, out: BytesOut) -> bool:
    """Return whether every id fits in its byte."""
    bits = np.uint64(0)
    for place in range(len(words)):
        out[place] = word = words[place]
        bits |= word
    return bool(bits <= np.uint64(NO_CARD))
