"""Choose some of the hands, with their rows in the other tables."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy, to_numpy
from .._runtime.errors import quoted
from .columns import as_numbers, in_one_chunk, with_column
from .copies import filtered
from .tables import Part

Mask = NDArray[np.bool_]
OWN_TEXTS = {"hands": ["site", "table", "currency", "file"], "seats": ["player"]}


def chosen_hands(part: Part, mask: Mask) -> Part:
    """The other hands' names go too, or they would still be in a saved file."""
    part = filtered(part, mask)
    tables = {name: getattr(part, name) for name in OWN_TEXTS}
    for name, columns in OWN_TEXTS.items():
        for column in columns:
            tables[name] = with_column(tables[name], column, _used_only(tables[name][column]))
    return part._replace(**tables)


def as_mask(mask: Any, hands: pa.Table) -> Mask:
    """A null counts as false, as when a time is unknown."""
    wanted = "mask must have a boolean for each row of .hands"
    if isinstance(mask, np.ndarray) and mask.dtype == np.bool_ and mask.ndim == 1:
        flags = from_numpy(np.ma.filled(mask, False))
    elif isinstance(mask, pa.Array | pa.ChunkedArray):
        flags = decoded(mask)
    else:
        try:
            flags = decoded(pa.array(mask))
        except (TypeError, ValueError, pa.ArrowException):
            raise TypeError(f"{wanted}, not {quoted(mask)}") from None
    if flags.null_count < len(flags) and not pa.types.is_boolean(flags.type):
        raise TypeError(f"{wanted}, and it has values of type {flags.type}")
    if len(flags) != len(hands):
        raise ValueError(f"{wanted}, which are {len(hands):,}, and it has {len(flags):,}")
    if len(flags) and hasattr(mask, "iloc") and (doubt := _doubt_of_order(mask.index, hands)):
        raise ValueError(f"{wanted}, in their order; {doubt}")
    flags = flags.cast(pa.bool_())
    return to_numpy(flags) & to_numpy(flags.is_valid())


def _doubt_of_order(index: Any, hands: pa.Table) -> str | None:
    """pandas would go by this index, and we go by position."""
    if index.inferred_type == "integer":
        is_in_order = index.is_monotonic_increasing
        return None if is_in_order else "this one was sorted, so use .sort_index()"
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    if decoded(hands["hand"]).to_pylist() in (level.tolist() for level in levels):
        return None
    return "its index does not show that. If it is in that order, give its .to_numpy()"


def days_played(hands: pa.Table) -> NDArray[np.datetime64]:
    """As the files write them, which is how players remember them. NaT where there is no time."""
    seconds = as_numbers(pc.coalesce(hands["time"], hands["utc"]).cast(pa.int64()))
    return seconds.astype("datetime64[s]").astype("datetime64[D]")


def _used_only(column: pa.ChunkedArray) -> pa.Array:
    encoded = in_one_chunk(column)
    used = encoded.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, encoded.dictionary.take(used.dictionary))
