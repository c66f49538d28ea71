"""Check the weights of a range that is given as arrays."""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.deck import DECK_SIZE, FEWEST_HOLE, HOLE_SIZES
from .._cards.indexes import indexes_of
from .._cards.spelling import text_of
from .._inputs.convert import as_cards
from .._inputs.faults import HAND, refuse_first
from .._lookup.game import check_hole_cards
from .._runtime.errors import RangeError


def read_weights(
    weights: ArrayLike, hands: Any, hole_cards: int | None
) -> tuple[NDArray[np.float64], int]:
    """Every hand's weight by its index, at most 1, and the size of a hand."""
    given = np.array(weights)  # a copy, which cannot change once it has been checked
    if given.dtype.kind not in "biuf" or np.ma.is_masked(weights):
        raise RangeError("weights must be numbers, with none missing")
    values = given.astype(np.float64, copy=False).reshape(-1)
    if not 0 <= values.min(initial=0) <= (largest := values.max(initial=0)) < np.inf:
        row = int(np.argmin((values >= 0) & (values < np.inf)))
        raise RangeError(f"row {row}: a weight must be finite and not negative, not {values[row]}")
    if largest > 1:
        values = values / largest
    sizes = HOLE_SIZES if hole_cards is None else [check_hole_cards(hole_cards)]
    if hands is None:
        counts = {comb(DECK_SIZE, size): size for size in sizes}
        if given.ndim != 1 or len(given) not in counts:
            shapes = " or ".join(f"({count},)" for count in counts)
            raise RangeError(
                f"without `hands=`, weights must have the shape {shapes}, not {given.shape}"
            )
        return values, counts[len(given)]

    cards = as_cards(hands, HAND)
    sets = cards.sets()
    held = np.where(sets < 0, 0, np.bitwise_count(sets))
    size = int(held.flat[0]) if sets.size else hole_cards or FEWEST_HOLE
    refuse_first(
        cards, (held != size) | (size not in sizes), HAND, [size] if size in sizes else sizes
    )
    if given.ndim and given.shape != (sets.shape or (1,)):
        raise RangeError(f"weights of shape {given.shape} do not match hands of shape {sets.shape}")
    sets = sets.reshape(-1)
    indexes, dense = indexes_of(sets), np.zeros(comb(DECK_SIZE, size))
    dense[indexes] = rows = np.arange(len(sets))
    if (lost := dense[indexes] != rows).any():
        first, second = np.flatnonzero(sets == sets[lost.argmax()])[:2]
        raise RangeError(f"rows {first} and {second} are both {text_of(int(sets[first]))}")
    dense[indexes] = values
    return dense, size
