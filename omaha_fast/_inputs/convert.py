"""Recognise each form in which cards may be given."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import NOT_A_CARD
from .._runtime.errors import CardError, quoted
from .cards import Cards, padded_rows
from .faults import NULLS, is_foreign_card, is_id, own_card, read_ids
from .strings import from_strings, grouped_if_single


def as_cards(value: Any, name: str, null_is_empty: bool = False) -> Cards:
    """Read `value`, which messages call `name`. A bad row is kept, to be reported in its turn."""
    if isinstance(value, Cards):
        return value
    if null_is_empty:
        value = _without_nulls(value)
    if isinstance(value, np.ndarray):
        return _from_array(value, name)
    if isinstance(value, str | bytes):
        return from_strings(np.array(value, dtype=object))
    if isinstance(value, list | tuple | range | Iterator):
        return _from_sequence(list(value), name)
    if hasattr(value, "__dask_graph__"):
        raise TypeError(f"{name} is a lazy Dask collection: compute it, or use map_partitions")
    if hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__"):
        return _from_dataframe(value, name)
    if hasattr(value, "__array__"):
        return _from_array(np.asarray(value), name)
    raise CardError(f"{name} must be text or card ids, not {quoted(value)}")


def _from_array(array: NDArray[Any], name: str) -> Cards:
    if isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
        return _from_sequence(array.tolist(), name)
    array = np.asarray(array)
    if array.dtype.kind in "iu" and array.ndim:
        return Cards.of_ids(array)
    if array.size == 0:
        return Cards.of_ids(np.zeros(array.shape if array.ndim > 1 else (0, 0), dtype=np.uint8))
    if array.dtype.kind in "SUT":
        return from_strings(array)
    if array.dtype.kind == "O" and array.ndim:
        return _from_sequence(array.tolist(), name)
    found = f"an array of {array.dtype}" if array.ndim else quoted(array.item())
    raise CardError(f"{name} must be text or a sequence of whole card ids, not {found}")


def _from_sequence(items: list[Any], name: str) -> Cards:
    if items and isinstance(items[0], str | bytes) and set(map(type, items)) <= {str, bytes}:
        return from_strings(items)
    try:
        cells = np.array(items, dtype=object)  # keeps True and 2**70 what they are
    except ValueError:
        raise CardError(f"the parts of {name} differ in shape") from None
    if cells.size == 0:
        return _from_array(cells, name)
    kinds = set(map(type, cells.flat))
    if any(issubclass(kind, Iterator) or is_foreign_card(kind) for kind in kinds):
        return _from_sequence(np.frompyfunc(_settled, 1, 1)(cells).tolist(), name)
    if any(issubclass(kind, list | tuple | range | np.ndarray) for kind in kinds):
        return _from_uneven_rows(cells)
    if any(issubclass(kind, str | bytes) for kind in kinds) or kinds == {type(None)}:
        return from_strings(cells)
    if kinds == {int} and 0 <= cells.min() <= cells.max() <= NOT_A_CARD:
        ids = cells.astype(np.uint8)
    else:
        ids = np.array([cell if is_id(cell) else NOT_A_CARD for cell in cells.flat], np.uint8)
    return Cards(ids.reshape(cells.shape), lambda index: cells[index].tolist())


def _settled(cell: Any) -> Any:
    return list(cell) if isinstance(cell, Iterator) else own_card(cell)


def _without_nulls(value: Any) -> Any:
    """Hands with "" for each that is missing."""
    if hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__"):
        value = np.asarray(value)
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim:
        if not value.size:  # a frame with no rows, whose columns are still its seats
            return np.zeros((*value.shape, 0), dtype=np.uint8)
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [part if type(part) in (str, int) else _without_nulls(part) for part in value]
    return "" if value is None or (not hasattr(value, "__len__") and str(value) in NULLS) else value


def _from_uneven_rows(cells: NDArray[np.object_]) -> Cards:
    def ids_in(row: object) -> Sequence[int]:
        try:
            return read_ids(row, "a row")
        except CardError:
            return [NOT_A_CARD]

    rows = [ids_in(row) for row in cells.flat]
    flat = np.fromiter(chain.from_iterable(rows), dtype=np.uint8)
    cards = padded_rows(flat, np.array([len(row) for row in rows]), cells.__getitem__)
    return Cards(cards.ids.reshape(*cells.shape, -1), cards.given, cards.padded)


def _from_dataframe(value: Any, name: str) -> Cards:
    from .._runtime.arrow import is_text
    from . import arrow

    column = arrow.to_column(value)
    if column is None:
        return _from_array(np.asarray(value), name)
    if is_text(column.type):
        return grouped_if_single(arrow.from_column(column))
    if arrow.is_id_list(column.type):
        return arrow.from_column(column)
    return _from_sequence(column.to_pylist(), name)
