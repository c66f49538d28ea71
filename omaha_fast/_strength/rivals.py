"""Read and check how many rivals each row of `hand_strength` has."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._equity.reading import check_enough_cards
from .._inputs.cards import Index
from .._inputs.faults import row_at
from .._inputs.foreign import as_numbers
from .._inputs.routing import is_dask_array
from .._ranges.players import Holding, Player
from .._ranges.range import Range
from .._runtime.checks import check_count
from .._runtime.errors import CardError, OptionError, quoted
from .._types import SupportsArray
from .blocks import CARDS_FOR_HANDS

IS_SAMPLED = "is sampled: give trials, such as trials=10_000"

RivalCounts: TypeAlias = int | SupportsArray | Sequence["RivalCounts"]
Versus: TypeAlias = Range | SupportsArray | Iterable[Player | int] | None


def read_rivals(rivals: Any, versus: list[Holding] | None) -> Any:
    """The number of rivals, or an array of whole numbers whose values are yet to be checked."""
    if isinstance(rivals, str | bytes | Range):
        raise TypeError(
            f"rivals must be a whole number, not {quoted(rivals)}; a range goes in versus="
        )
    if not (np.iterable(rivals) or hasattr(rivals, "__array__")):
        counts: Any = np.array(min(check_count("rivals", rivals), np.iinfo(np.int64).max))
    elif np.ma.is_masked(rivals):
        raise TypeError("rivals must be a whole number for each row, and none may be masked")
    else:
        counts = rivals if is_dask_array(rivals) else as_numbers(rivals)
    if counts.size and counts.dtype.kind not in "iu":
        raise TypeError(f"rivals must be a whole number, or one for each row, not {quoted(rivals)}")
    if versus is None:
        return counts
    if counts.shape or int(counts) not in (1, len(versus)):
        raise OptionError(
            "versus takes the place of rivals, so give only one of them; for two rivals with one "
            "range, write versus=['15%', '15%']"
        )
    return np.array(len(versus))


def checked_counts(
    rivals: Any, holes: Sets, answered: NDArray[np.bool_], shape: Index, is_sampled: bool
) -> Ints:
    """The number of rivals in each row. It is checked only in those that are `answered`."""
    counts = np.broadcast_to(np.array(rivals), shape).reshape(-1)  # a copy, as the cards are
    most = CARDS_FOR_HANDS // np.bitwise_count(holes).clip(1) - 1 if is_sampled else 1
    for row in np.flatnonzero(answered & ((counts < 1) | (counts > most)))[:1].tolist():
        count, place = int(counts[row]), row_at(row, shape)
        if count < 1:
            raise CardError(f"rivals must be at least 1, not {count}", place)
        if not is_sampled:
            refuse_several(count)
        try:
            check_enough_cards(1 + count, int(holes[row]).bit_count(), [0], 0)
        except CardError as error:
            raise CardError(error.cause, place) from None
    return counts.astype(np.int64)


def refuse_several(rivals: int) -> None:
    if rivals > 1:
        raise OptionError(f"strength against {rivals} rivals {IS_SAMPLED}")
