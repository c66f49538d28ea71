"""Arrow columns as cards. pandas and Polars columns arrive here through the Arrow interface."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from .._cards.deck import NOT_A_CARD
from .._cards.rows import narrowed
from .._compile.arguments import Array
from .._compile.kernels import kernel
from .._runtime.arrow import TEXT, decoded, is_list, list_lengths, literal, to_numpy, to_text
from .cards import Cards, Index, padded_rows
from .strings import PIECE, Piece, parse

VIEW = 16  # bytes of a string view: four of length, then a string that is short enough
INLINE = 12


def to_column(value: Any) -> pa.ChunkedArray | None:
    """`value` as an Arrow column, or None if it is a table or has no single type."""
    if isinstance(value, pa.ChunkedArray):
        return value
    try:
        column = pa.chunked_array([value] if isinstance(value, pa.Array) else value)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return None
    return None if pa.types.is_struct(column.type) else column


def is_id_list(kind: pa.DataType) -> bool:
    return is_list(kind) and pa.types.is_integer(kind.value_type)


def from_column(column: pa.ChunkedArray, null_is_empty: bool = False) -> Cards:
    """A column of text or of id lists. A null is no hand, unless it is to be an empty one."""

    def given(index: Index) -> object:
        value = column[int(index[0])].as_py()
        return "" if value is None and null_is_empty else value

    if is_id_list(column.type):
        cards = _from_lists(decoded(column), given)
    else:
        cards = parse(lambda: _pieces(column), (len(column),), given)
    if null_is_empty or not cards.padded:  # a null was read as a row that is all padding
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
                lengths = views.view(np.int32)[:: VIEW // 4]
                shortest, longest = length_range(views.view(np.int32))
                if longest <= INLINE:
                    lengths = (
                        np.full(len(piece), longest, np.uint8) if shortest == longest else lengths
                    )
                    yield Piece(views[VIEW - INLINE :], lengths, stride=VIEW)
                    continue
                piece = piece.cast(TEXT)
            text, bounds = to_text(piece)
            yield Piece(text[bounds[0] :], bounds[1:] - bounds[:-1])


@kernel(plain=lambda views: len(views))
def length_range(views: Annotated[Any, Array(np.int32)]) -> tuple[int, int]:
    """The shortest and the longest of string views. numpy is slow at every fourth number."""
    first = shortest = longest = views[0]
    for place in range(len(views)):
        number = views[place]  # read them all, which vectors can
        length = first if place & (VIEW // 4 - 1) else number
        shortest, longest = min(shortest, length), max(longest, length)
    return shortest, longest


def _from_lists(lists: pa.Array, given: Callable[[Index], object]) -> Cards:
    values = lists.flatten()  # unlike `.values`, this honours slicing; it skips null rows
    flat = to_numpy(values)
    if values.null_count:
        flat = np.where(to_numpy(values.is_null()), NOT_A_CARD, narrowed(flat))
    if pa.types.is_fixed_size_list(lists.type) and not lists.null_count:
        return Cards(flat.reshape(len(lists), lists.type.list_size), given)
    return padded_rows(flat, list_lengths(lists), given)
