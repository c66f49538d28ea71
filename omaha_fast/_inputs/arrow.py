"""Arrow columns as cards. pandas and Polars columns arrive here through the Arrow interface."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._cards.deck import NO_CARD, NOT_A_CARD
from .._cards.rows import narrowed
from .._runtime.arrow import TEXT, decoded, is_list, list_lengths, literal, to_numpy, to_text
from .cards import CardRows, Index, padded_rows
from .strings import Bounded, Piece, Spaced, parse_pieces

PIECE = 1 << 18  # rows: enough that slicing them off costs little beside reading them
VIEW = 16  # bytes of a string view: four of length, then a string that is short enough
INLINE = 12
NO_ARROW_TYPE = pa.ArrowException, TypeError, ValueError, OverflowError


def read_stream(stream: Any) -> pa.ChunkedArray | pa.Table:
    """All of a stream. One with a single column is that column, as it has no other way to be."""
    whole = _whole(stream)
    if not pa.types.is_struct(whole.type):
        return whole
    columns = whole.flatten()
    return columns[0] if len(columns) == 1 else pa.table(columns, [*map(str, range(len(columns)))])


def to_column(value: Any) -> pa.ChunkedArray | None:
    """`value` as an Arrow column, or None if it is a table or has no single type."""
    if isinstance(value, pa.ChunkedArray) and not pa.types.is_struct(value.type):
        return value
    if getattr(value, "ndim", 1) > 1:  # a pandas frame, which would be converted in vain
        return None
    with suppress(*NO_ARROW_TYPE):
        whole = _whole(value)
        return None if pa.types.is_struct(whole.type) else whole
    return None


def columns_of(table: Any) -> list[pa.ChunkedArray]:
    """A table's columns, or none if Arrow cannot hold them."""
    with suppress(*NO_ARROW_TYPE):
        whole = _whole(table)
        columns = whole.flatten() if pa.types.is_struct(whole.type) else []
        return columns[: len(getattr(table, "columns", columns))]  # pandas appends its index
    return []


def _whole(value: Any) -> pa.ChunkedArray:
    in_chunks = hasattr(value, "__arrow_c_stream__")
    return pa.chunked_array(value if in_chunks else [pa.array(value)])


def as_whole_numbers(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Undo what nulls do to ids: pandas makes them floats, and nulls alone have no type."""
    if column.null_count and (pa.types.is_floating(column.type) or pa.types.is_null(column.type)):
        with suppress(pa.ArrowException):
            return column.cast(pa.int64())
    return column


def holds_ids(column: pa.ChunkedArray) -> bool:
    return pa.types.is_integer(as_whole_numbers(column).type)


def from_id_columns(columns: list[pa.ChunkedArray]) -> CardRows:
    """A row of ids for each row of a table."""
    columns = [as_whole_numbers(column) for column in columns]
    ids = np.column_stack([_ids(decoded(column)) for column in columns])

    def given(index: Index) -> object:
        return without_last_nulls([column[int(index[0])].as_py() for column in columns])

    return CardRows(ids, given)


def last_nulls(columns: list[pa.ChunkedArray]) -> NDArray[np.bool_]:
    """[row, column]: whether the row is null from that column on."""
    nulls = [to_numpy(decoded(column).is_null()) for column in reversed(columns)]
    return np.logical_and.accumulate(nulls)[::-1].T


def without_last_nulls(cells: list[Any]) -> list[Any]:
    while cells and cells[-1] in (None, NO_CARD):
        cells.pop()
    return cells


def is_id_list(kind: pa.DataType) -> bool:
    return is_list(kind) and pa.types.is_integer(kind.value_type)


def from_column(column: pa.ChunkedArray, null_is_empty: bool = False) -> CardRows:
    """A column of text or of id lists. A null is no hand, unless it is to be an empty one."""

    def given(index: Index) -> object:
        value = column[int(index[0])].as_py()
        if isinstance(value, list):
            return without_last_nulls(value)
        return "" if value is None and null_is_empty else value

    if is_id_list(column.type):
        cards = _from_lists(decoded(column), given)
    else:
        cards = parse_pieces(lambda: _pieces(column), (len(column),), given)
    if null_is_empty or not column.null_count:  # a null was read as a row of NO_CARD
        return cards
    nulls = np.concatenate([to_numpy(decoded(chunk).is_null()) for chunk in column.chunks])
    cards.ids[nulls] = NOT_A_CARD
    return cards


def _pieces(column: pa.ChunkedArray) -> Iterator[Piece]:
    for chunk in column.chunks:
        for start in range(0, len(chunk), PIECE):
            piece = decoded(chunk.slice(start, PIECE))
            if piece.null_count:  # what lies under a null is undefined
                piece = piece.cast(TEXT).fill_null(literal(""))
            if piece.type == pa.string_view():
                views = np.frombuffer(
                    piece.buffers()[1], np.uint8, len(piece) * VIEW, piece.offset * VIEW
                )
                lengths = views.view(np.int32)[:: VIEW // 4].copy()
                if lengths.max() <= INLINE:
                    yield Spaced(views[VIEW - INLINE :], lengths, stride=VIEW)
                    continue
                piece = piece.cast(TEXT)
            yield Bounded(*to_text(piece))


def _from_lists(lists: pa.Array, given: Callable[[Index], object]) -> CardRows:
    values = lists.flatten()  # unlike `.values`, this honours slicing; it skips null rows
    if pa.types.is_fixed_size_list(lists.type) and not lists.null_count:
        ids = _ids(values) if values.null_count else to_numpy(values)
        return CardRows(ids.reshape(len(lists), lists.type.list_size), given)
    return padded_rows(_ids(values), list_lengths(lists), given)


def _ids(values: pa.Array) -> NDArray[np.uint8]:
    ids = narrowed(to_numpy(values))
    return np.where(to_numpy(values.is_null()), NO_CARD, ids) if values.null_count else ids
