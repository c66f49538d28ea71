"""Arrow columns as cards. pandas and Polars columns arrive here through the Arrow interface."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._deck import NOT_A_CARD
from .cards import Cards, Index, narrowed, padded_rows
from .strings import PIECE, Piece, parse

INLINE = 12  # a string view holds up to this many bytes itself, after four of length
VIEW = 16


def to_column(value: Any) -> pa.ChunkedArray | None:
    """`value` as an Arrow column, or None if it is a table or has no single type."""
    try:
        column = pa.chunked_array([value] if isinstance(value, pa.Array) else value)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return None
    return None if pa.types.is_struct(column.type) else column


def is_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return is_text(kind.value_type)
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def is_id_list(kind: pa.DataType) -> bool:
    lists = pa.ListType | pa.LargeListType | pa.FixedSizeListType
    return isinstance(kind, lists) and pa.types.is_integer(kind.value_type)


def from_column(column: pa.ChunkedArray, null_is_empty: bool = False) -> Cards:
    """A column of text or of id lists. A null is no hand, unless it is to be an empty one."""

    def given(index: Index) -> object:
        value = column[index[0]].as_py()
        return "" if value is None and null_is_empty else value

    if is_id_list(column.type):
        cards = _from_lists(column, given)
    else:
        cards = parse(lambda: _pieces(column), (len(column),), given)
    if null_is_empty or not any(map(_has_nulls, column.chunks)):
        return cards
    nulls = np.concatenate([_nulls(chunk) for chunk in column.chunks])
    return Cards(np.where(nulls[:, None], NOT_A_CARD, narrowed(cards.ids)), given, cards.padded)


def _has_nulls(chunk: pa.Array) -> bool:
    return bool(chunk.null_count or (pa.types.is_dictionary(chunk.type) and _plain(chunk).null_count))


def _nulls(chunk: pa.Array) -> NDArray[np.bool_]:
    return _plain(chunk).is_null().to_numpy(zero_copy_only=False)


def _plain(chunk: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(chunk.type):
        return chunk.dictionary.cast(pa.large_string()).take(chunk.indices)
    return chunk


def text_buffers(texts: pa.Array) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """The bytes of a string or large string array, and its offsets into them."""
    _, offsets, data = texts.buffers()
    kind = np.int32 if texts.type == pa.string() else np.int64
    bounds = np.frombuffer(offsets, kind, len(texts) + 1, texts.offset * np.dtype(kind).itemsize)
    return np.frombuffer(data or b"", dtype=np.uint8), bounds


def _pieces(column: pa.ChunkedArray) -> Iterator[Piece]:
    for chunk in column.chunks:
        for start in range(0, len(chunk), PIECE):
            piece = _plain(chunk.slice(start, PIECE))
            if piece.null_count:  # what lies under a null is undefined
                piece = piece.cast(pa.large_string()).fill_null("")
            if piece.type == pa.string_view():
                views = np.frombuffer(piece.buffers()[1], np.uint8, len(piece) * VIEW, piece.offset * VIEW)
                lengths = views.view(np.int32)[:: VIEW // 4]
                if lengths.max() <= INLINE:
                    starts = np.arange(VIEW - INLINE, len(views), VIEW)
                    yield views, starts, starts + lengths
                    continue
                piece = piece.cast(pa.large_string())
            text, bounds = text_buffers(piece)
            bounds = bounds.astype(np.int64, copy=False)
            yield text, bounds[:-1], bounds[1:]


def _from_lists(column: pa.ChunkedArray, given: Any) -> Cards:
    lists = column.combine_chunks() if column.num_chunks != 1 else column.chunk(0)
    values = lists.flatten()  # unlike `.values`, this honours slicing; it skips null rows
    if values.null_count:
        values = values.cast(pa.int64(), safe=False).fill_null(NOT_A_CARD)
    flat = values.to_numpy()
    if pa.types.is_fixed_size_list(lists.type) and not lists.null_count:
        return Cards(flat.reshape(len(lists), lists.type.list_size), given)
    lengths = lists.value_lengths().fill_null(0).to_numpy()
    return padded_rows(flat, lengths, given)
