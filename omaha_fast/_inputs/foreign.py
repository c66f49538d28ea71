"""Other libraries' cards and arrays, recognised without importing those libraries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.spelling import CARD_NAMES

CARD_CLASSES = {("pokerkit", "Card"), ("phevaluator", "Card")}


def is_arrow(value: Any) -> bool:
    """Whether this is a column, a table or a stream that hands its data over through Arrow."""
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def is_foreign_array(kind: type) -> bool:
    """Whether a class is another library's array, such as torch's, or its column or table."""
    offers_data = hasattr(kind, "__array__") or is_arrow(kind)
    return offers_data and not issubclass(kind, np.ndarray | np.generic)


def as_numpy(value: Any) -> NDArray[Any]:
    """`np.asarray`, for an Arrow stream too."""
    return np.asarray(rereadable(value))


def as_numbers(value: Any) -> NDArray[Any]:
    """`as_numpy`, for values that come one to a row: a table of one column is that column."""
    array = as_numpy(value)
    is_table = hasattr(value, "columns") and array.ndim == 2
    return array[:, 0] if is_table and array.shape[1] == 1 else array


def as_list(value: Any) -> Any:
    """One hand or board from a foreign array. Nulls at the end of a column are no cards."""
    if is_arrow(value := rereadable(value)):
        from . import arrow

        if (column := arrow.to_column(value)) is not None:
            return arrow.without_last_nulls(arrow.as_whole_numbers(column).to_pylist())
    return np.asarray(value).tolist()


def rereadable(value: Any) -> Any:
    """A stream, such as a DuckDB relation, read into memory. Anything else stays as it is."""
    if not is_arrow(value) or hasattr(value, "__array__"):
        return value
    from . import arrow

    return arrow.read_stream(value)


def is_foreign_card(kind: type) -> bool:
    return any(
        (base.__module__.partition(".")[0], base.__name__) in CARD_CLASSES for base in kind.__mro__
    )


def own_card(card: Any) -> Any:
    """Another library's card as its name, and its array as a list or a number."""
    if isinstance(card, str | int):
        return card
    if is_foreign_card(type(card)):
        return CARD_NAMES[card.id_] if hasattr(card, "id_") else card.rank.value + card.suit.value
    return as_list(card) if is_foreign_array(type(card)) else card
