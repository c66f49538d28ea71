"""Recognise each form in which cards may be given."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import NO_CARD, NOT_A_CARD
from .._cards.spelling import encoded, set_from_text
from .._runtime.errors import CardError, quoted
from .cards import CardRows, padded_rows
from .faults import is_id, is_no_card, is_null, read_ids
from .foreign import (
    as_list,
    as_numpy,
    is_arrow,
    is_foreign_array,
    is_foreign_card,
    own_card,
    rereadable,
)
from .strings import from_strings, grouped_if_single


def as_cards(value: Any, name: str, null_is_empty: bool = False) -> CardRows:
    """Read `value`, which messages call `name`. A bad row is kept, to be reported in its turn."""
    if isinstance(value, CardRows):
        return value
    if not isinstance(value, np.ndarray | str | list | tuple):
        if hasattr(value, "__dask_graph__"):
            raise TypeError(f"{name} is a lazy Dask collection: compute it, or use map_partitions")
        if is_arrow(value):
            return _from_dataframe(rereadable(value), name, null_is_empty)
        if hasattr(value, "__array__") and not isinstance(value, bytes):
            value = np.asarray(value)
    if null_is_empty:
        value = _without_nulls(value)
    if isinstance(value, np.ndarray):
        return _from_array(value, name)
    if isinstance(value, str | bytes):
        return from_strings(np.array(value, dtype=object))
    if isinstance(value, list | tuple | range | Iterator):
        return _from_sequence(list(value), name)
    raise CardError(f"{name} must be text or card ids, not {quoted(value)}")


def _from_array(array: NDArray[Any], name: str) -> CardRows:
    if isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
        return _from_sequence(array.tolist(), name)
    array = np.asarray(array)
    if array.dtype.kind in "iu" and array.ndim:
        return CardRows.of_ids(array)
    if array.size == 0:
        return CardRows.of_ids(np.zeros(array.shape if array.ndim > 1 else (0, 0), dtype=np.uint8))
    if array.dtype.kind in "SUT":
        return from_strings(array)
    if array.dtype.kind == "O" and array.ndim:
        return _from_sequence(array.tolist(), name)
    found = f"an array of {array.dtype}" if array.ndim else quoted(array.item())
    raise CardError(f"{name} must be text or a sequence of whole card ids, not {found}")


def _from_sequence(items: list[Any], name: str) -> CardRows:
    if items and isinstance(items[0], str | bytes) and set(map(type, items)) <= {str, bytes}:
        return from_strings(items)
    try:
        cells = np.array(items, dtype=object)  # keeps True and 2**70 what they are
    except ValueError:
        raise CardError(f"the parts of {name} differ in shape") from None
    if cells.size == 0:
        return _from_array(cells, name)
    kinds = set(map(type, cells.flat))
    if any(map(_needs_settling, kinds)):
        return _from_sequence(np.frompyfunc(_settled, 1, 1)(cells).tolist(), name)
    if any(issubclass(kind, list | tuple | range | np.ndarray) for kind in kinds):
        return _from_uneven_rows(cells)
    if any(issubclass(kind, str | bytes) for kind in kinds) or kinds == {type(None)}:
        return from_strings(cells)
    if kinds == {int} and 0 <= cells.min() <= cells.max() <= NO_CARD:
        ids = cells.astype(np.uint8)
    else:
        known = (cell if is_id(cell) or is_no_card(cell) else NOT_A_CARD for cell in cells.flat)
        ids = np.fromiter(known, np.uint8)
    return CardRows(ids.reshape(cells.shape), lambda index: cells[index].tolist())


def _needs_settling(kind: type) -> bool:
    return issubclass(kind, Iterator) or is_foreign_card(kind) or is_foreign_array(kind)


def _settled(cell: Any) -> Any:
    return list(cell) if isinstance(cell, Iterator) else own_card(cell)


def _without_nulls(value: Any) -> Any:
    """Hands with "" for each that is missing."""
    if is_foreign_array(type(value)):
        value = as_numpy(value)[()]  # a single number becomes a scalar
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim:
        if not value.size:  # a frame with no rows, whose columns are still its seats
            return np.zeros((*value.shape, 0), dtype=np.uint8)
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return "" if is_null(value) else value
    if _plainly_has_no_null(value):
        return value
    last = next((at for at in reversed(range(len(value))) if not _is_blank(value[at])), 0)
    if isinstance(value[last], int | np.integer):  # one hand, in which a null is no id
        return value
    if _is_one_card(value[last]):  # one hand, in which a null may not come before a card
        return [*value[: last + 1], *[""] * (len(value) - last - 1)]
    return [part if type(part) is str else _without_nulls(part) for part in value]


def _plainly_has_no_null(parts: Sequence[Any]) -> bool:
    """Look through tables, seats and cards a level at a time, which is quicker than recursion."""
    for _ in range(3):
        if not (kinds := set(map(type, parts))) <= {list, tuple}:
            return kinds <= {str, int}
        parts = list(chain.from_iterable(parts))
    return not parts


def _is_blank(value: Any) -> bool:
    return not value if isinstance(value, str) else is_null(value)


def _is_one_card(value: Any) -> bool:
    cards = set_from_text(encoded(value)) if isinstance(value, str) else 0
    return cards > 0 and cards.bit_count() == 1


def _from_uneven_rows(cells: NDArray[np.object_]) -> CardRows:
    def ids_in(row: object) -> Sequence[int]:
        try:
            return read_ids(row, "a row")
        except CardError:
            return [NOT_A_CARD]

    rows = [ids_in(row) for row in cells.flat]
    flat = np.fromiter(chain.from_iterable(rows), dtype=np.uint8)
    cards = padded_rows(flat, np.array([len(row) for row in rows]), cells.__getitem__)
    return CardRows(cards.ids.reshape(*cells.shape, -1), cards.given)


def _from_dataframe(value: Any, name: str, null_is_empty: bool) -> CardRows:
    from .._runtime.arrow import is_text
    from . import arrow

    column = arrow.to_column(value)
    if column is None:
        return _from_table(value, name, null_is_empty)
    if arrow.is_id_list(column.type):
        return arrow.from_column(column, null_is_empty)
    if null_is_empty and column.null_count == len(column):  # of whatever type
        return CardRows.of_ids(np.zeros((len(column), 0), dtype=np.uint8))
    if is_text(column.type):
        cards = grouped_if_single(arrow.from_column(column, null_is_empty))
        if cards.ungrouped is None or not null_is_empty:
            return cards
    if arrow.holds_ids(column) and len(column):  # one hand or board
        return _from_sequence(as_list(column), name)
    return as_cards(column.to_pylist(), name, null_is_empty)


def _from_table(table: Any, name: str, null_is_empty: bool) -> CardRows:
    """A column for each card, or for each seat. Nulls that end a row of cards are no cards."""
    from . import arrow

    columns = arrow.columns_of(table)
    if columns and len(columns[0]) and all(map(arrow.holds_ids, columns)):
        return arrow.from_id_columns(columns)
    cells = np.asarray(table)
    if cells.dtype == object and columns and columns[-1].null_count:
        blanked = as_cards(np.where(arrow.last_nulls(columns), "", cells), name, null_is_empty)
        if blanked.ungrouped is not None:
            return blanked
    return as_cards(cells, name, null_is_empty)
