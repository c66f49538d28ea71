"""Check the weights of a range that is given as arrays."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._cards.deck import DECK_SIZE, HOLE_SIZES
from .._cards.indexes import indexes_of
from .._cards.spelling import text_of
from .._inputs.convert import as_cards
from .._inputs.faults import HAND, refuse_first
from .._inputs.foreign import as_numbers
from .._lookup.game import check_hole_cards
from .._runtime.errors import RangeError
from .._types import FloatArray


def dense_weights(weights: ArrayLike, hands: Any, hole_cards: int | None) -> tuple[FloatArray, int]:
    """Every hand's weight by its index, at most 1, and the size of a hand."""
    values = _checked_weights(weights)
    sizes = HOLE_SIZES if hole_cards is None else [check_hole_cards(hole_cards)]
    if hands is not None:
        return _by_index(values, hands, sizes)
    size_by_shape = {(comb(DECK_SIZE, size),): size for size in sizes}
    if values.shape not in size_by_shape:
        shapes = " or ".join(map(str, size_by_shape))
        raise RangeError(
            f"without `hands=`, weights must have the shape {shapes}, not {values.shape}"
        )
    return values, size_by_shape[(len(values),)]


def _checked_weights(weights: ArrayLike) -> FloatArray:
    """A copy, which the caller cannot change after it has been checked."""
    given = as_numbers(weights)
    if given.dtype.kind not in "biuf" or np.ma.is_masked(weights):
        raise RangeError("weights must be numbers, with none missing")
    values = given.astype(np.float64)
    usable = (values >= 0) & (values < np.inf)
    if not usable.all():
        row = int(usable.argmin())
        raise RangeError(
            f"row {row}: a weight must be finite and not negative, not {values.flat[row]}"
        )
    values /= values.max(initial=1)
    return values


def _by_index(values: FloatArray, hands: Any, sizes: Sequence[int]) -> tuple[FloatArray, int]:
    cards = as_cards(hands, HAND)
    sets = cards.sets()
    held = np.where(sets < 0, 0, np.bitwise_count(sets))
    size = int(held.flat[0]) if sets.size else sizes[0]
    # The first hand sets the size for the others, if its own is allowed.
    allowed = [size] if size in sizes else sizes
    refuse_first(cards, ~np.isin(held, allowed), HAND, allowed)
    if values.ndim and values.shape != (sets.shape or (1,)):
        raise RangeError(
            f"weights of shape {values.shape} do not match hands of shape {sets.shape}"
        )

    sets = sets.reshape(-1)
    indexes, dense = indexes_of(sets), np.zeros(comb(DECK_SIZE, size))
    rows = np.arange(len(sets))
    dense[indexes] = rows
    overwritten = dense[indexes] != rows
    if overwritten.any():
        first, second = np.flatnonzero(sets == sets[overwritten.argmax()])[:2]
        raise RangeError(f"rows {first} and {second} are both {text_of(int(sets[first]))}")
    dense[indexes] = values.reshape(-1)
    return dense, size
