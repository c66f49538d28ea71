"""Scores in words."""

from enum import IntEnum
from functools import cache
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.deck import LOW_RANKS, RANKS
from .._lookup.tables import NO_LOW, WORST_LOW, WORST_SCORE, meanings
from .._pickles import public
from .._runtime.errors import as_row, quoted


@public
class Category(IntEnum):
    """The kind of a high hand. As with scores, lower wins."""

    STRAIGHT_FLUSH = 1
    FOUR_OF_A_KIND = 2
    FULL_HOUSE = 3
    FLUSH = 4
    STRAIGHT = 5
    THREE_OF_A_KIND = 6
    TWO_PAIR = 7
    PAIR = 8
    HIGH_CARD = 9

    @property
    def label(self) -> str:
        """The name as players write it: "full house"."""
        return self.name.lower().replace("_", " ")


# Filled in with the five ranks in the order in which they decide.
_WORDING = {
    Category.STRAIGHT_FLUSH: "{0} HIGH STRAIGHT FLUSH",
    Category.FOUR_OF_A_KIND: "FOUR OF A KIND {0}",
    Category.FULL_HOUSE: "FULL HOUSE {0} OVER {3}",
    Category.FLUSH: "{0} HIGH FLUSH",
    Category.STRAIGHT: "{0} HIGH STRAIGHT",
    Category.THREE_OF_A_KIND: "THREE OF A KIND {0}",
    Category.TWO_PAIR: "TWO PAIR {0} AND {2}",
    Category.PAIR: "PAIR {0}",
    Category.HIGH_CARD: "{0} HIGH",
}


@cache
def high_names(rules: str) -> NDArray[np.str_]:
    """The description of each score; entry 0 is empty."""
    names = [
        _WORDING[kind].format(*(RANKS[rank] for rank in ranks))
        for kind, *ranks in meanings(rules).tolist()
    ]
    return np.array(["", *names])


@cache
def low_names() -> NDArray[np.str_]:
    """The description of each low score; every other entry up to NO_LOW is empty."""
    lows = [
        "".join(LOW_RANKS[bit] for bit in reversed(range(8)) if (mask >> bit) & 1)
        for mask in range(256)
        if mask.bit_count() == 5
    ]
    return np.array(["", *lows] + [""] * (NO_LOW - WORST_LOW))


def _checked(scores: ArrayLike, worst: int, also: int | None = None) -> NDArray[Any]:
    values = np.asarray(scores)
    expected = f"a whole number from 1 to {worst}" + (f", or {also}" if also else "")
    if values.size == 0:
        return values.astype(np.intp)
    if values.dtype.kind not in "iu":
        raise ValueError(f"a score is {expected}, not {quoted(scores)}")
    wrong = ((values < 1) | (values > worst)) & (values != also if also else True)
    if wrong.any():
        index = tuple(np.argwhere(wrong)[0])
        place = f"row {as_row(index)}: " if index else ""
        raise ValueError(f"{place}a score is {expected}, not {values[index]}")
    return values


@overload
def describe(score: int | np.integer[Any], *, rules: str = ...) -> str: ...
@overload
def describe(score: ArrayLike, *, rules: str = ...) -> Any: ...
def describe(score: ArrayLike, *, rules: str = "standard") -> Any:
    """A high score in words, or an array of words for an array of scores.

    >>> describe(200)
    'FULL HOUSE Q OVER 4'
    """
    names = high_names(rules)[_checked(score, WORST_SCORE)]
    return names if names.ndim else str(names)


@overload
def describe_low(low: int | np.integer[Any]) -> str: ...
@overload
def describe_low(low: ArrayLike) -> Any: ...
def describe_low(low: ArrayLike) -> Any:
    """A low's ranks from the top, the ace as 1; "" for NO_LOW. An array gives an array.

    >>> describe_low(1)
    '54321'
    """
    names = low_names()[_checked(low, WORST_LOW, NO_LOW)]
    return names if names.ndim else str(names)


@overload
def category(score: int | np.integer[Any], *, rules: str = ...) -> Category: ...
@overload
def category(score: ArrayLike, *, rules: str = ...) -> Any: ...
def category(score: ArrayLike, *, rules: str = "standard") -> Any:
    """The `Category` of a high score, or a uint8 array of their values for an array.

    >>> category(200)
    <Category.FULL_HOUSE: 3>
    """
    kinds = meanings(rules)[:, 0][_checked(score, WORST_SCORE) - 1]
    return kinds if kinds.ndim else Category(int(kinds))
