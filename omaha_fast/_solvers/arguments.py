"""Check what users pass to a `Terminal`."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.sets import Sets
from .._compile.arguments import Floats, Ints
from .._inputs.outputs import writes_directly
from .._lookup.game import Game
from .._ranges.chosen_hands import read_hands
from .._ranges.range import Range
from .._runtime.errors import CardError, quoted
from .._sweeping.bucket_sweep import NO_BUCKET
from .._types import CardIds, Cards

MOST_BUCKETS = 2000


Number = float | np.integer[Any] | np.floating[Any]
Listed = tuple[CardIds, Sets]


def read_sides(
    hands: "Cards | Range | None",
    rivals: "Cards | Range | None",
    hole_cards: int | None,
    game: Game,
) -> tuple[Listed, Listed]:
    """The hands and the rivals, of one size. Without rivals, both are the same object."""
    if hands is None and rivals is not None:
        theirs = _read_rivals(rivals, hole_cards, game)
        return read_hands(None, theirs[0].shape[1], game), theirs
    ours = read_hands(hands, hole_cards, game)
    return ours, ours if rivals is None else _read_rivals(rivals, ours[0].shape[1], game)


def _read_rivals(rivals: "Cards | Range", hole_cards: int | None, game: Game) -> Listed:
    try:
        return read_hands(rivals, hole_cards, game)
    except CardError as error:
        raise CardError(f"{error.cause} (in rivals)", error.row) from None


def read_reach(reach: ArrayLike, count: int, whose: str) -> NDArray[Any]:
    """Its weights are not read yet: the kernels find one that is not finite."""
    array = _numbers("reach", reach)
    if array.shape[-1:] != (count,):
        raise ValueError(
            f"reach must have a weight for each of the node's {count:,} {whose} along its last "
            f"axis, but its shape is {array.shape}"
        )
    return array


def read_weights(name: str, weights: ArrayLike | None, count: int, whose: str) -> Floats:
    if weights is None:
        return np.ones(count)
    array = _numbers(name, weights).astype(np.float64)
    _check_length(name, array, count, whose)
    if not np.isfinite(array).all():
        raise not_finite(name, array)
    return array


def read_labels(name: str, labels: ArrayLike, count: int, whose: str) -> Ints:
    array = np.array(labels)
    if (array.size and array.dtype.kind not in "iu") or np.ma.is_masked(labels):
        raise TypeError(f"{name} must be an array of integers, not {quoted(labels)}")
    _check_length(name, array, count, whose)
    for place in np.flatnonzero((array < NO_BUCKET) | (array >= MOST_BUCKETS))[:1].tolist():
        raise ValueError(
            f"{name}[{place}] is {array[place]}, but there are at most {MOST_BUCKETS:,} buckets: "
            f"number them from 0, and give {NO_BUCKET} to leave a hand out"
        )
    return array.astype(np.int64)


def read_chips(name: str, chips: Number) -> float:
    array = np.asarray(float(chips) if type(chips) in (int, Decimal, Fraction) else chips)
    if array.ndim or array.dtype.kind not in "fiu" or np.ma.is_masked(chips):
        raise TypeError(f"{name} must be one number, not {quoted(chips)}")
    if not math.isfinite(array):
        raise ValueError(f"{name} must be finite, not {array}")
    return float(array)


def fills_directly(out: NDArray[Any], shape: tuple[int, ...], reach: NDArray[Any]) -> bool:
    """Check `out`. Sums are made in float64, so a float32 one is filled afterwards."""
    if not isinstance(out, np.ndarray) or out.dtype not in (np.float32, np.float64):
        found = out.dtype if isinstance(out, np.ndarray) else type(out)
        raise ValueError(f"out must be a float32 or float64 array, not {found}")
    return writes_directly(out, shape, out.dtype.type, [reach]) and out.dtype == np.float64


def not_finite(name: str, given: NDArray[Any]) -> ValueError:
    weights = given.astype(np.float64)
    for index in np.argwhere(~np.isfinite(weights))[:1].tolist():
        return ValueError(f"{name}{index} is {weights[*index]}, and a weight must be finite")
    return ValueError(f"{name} changed during the call, and had a weight that was not finite")


def _numbers(name: str, given: ArrayLike) -> NDArray[Any]:
    if isinstance(given, Range):
        raise TypeError(
            f"{name} must be an array of numbers, not a Range: "
            "pass its .weights if the node lists its hands, or its .dense() if the node has all"
        )
    array = np.asarray(given)
    if array.dtype.kind not in "fiub" or np.ma.is_masked(given):
        raise TypeError(f"{name} must be an array of numbers, not {quoted(given)}")
    return array


def _check_length(name: str, array: NDArray[Any], count: int, whose: str) -> None:
    if array.shape != (count,):
        raise ValueError(
            f"{name} must have one entry for each of the node's {count:,} {whose}, "
            f"but its shape is {array.shape}"
        )
