"""Scores in words."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import LOW_RANKS, RANKS
from .._inputs.foreign import as_numpy
from .._lookup.tables import NO_LOW, WORST_LOW, WORST_SCORE, check_rules, meanings
from .._pickles import public
from .._runtime.errors import as_row, quoted
from .._types import Rules, SupportsArray

OneScore: TypeAlias = int | np.integer[Any]
ManyScores: TypeAlias = SupportsArray | Sequence["OneScore | ManyScores"]
Descriptions: TypeAlias = NDArray[np.str_]


@public
class Category(IntEnum):
    """The kind of a high hand, as `category` gives it. As with scores, the lower value wins.

    The members are `STRAIGHT_FLUSH` (1), `FOUR_OF_A_KIND`, `FULL_HOUSE`, `FLUSH`, `STRAIGHT`,
    `THREE_OF_A_KIND`, `TWO_PAIR`, `PAIR` and `HIGH_CARD` (9).

    Examples
    --------
    >>> of.Category.FULL_HOUSE.label, of.Category.FULL_HOUSE < of.Category.FLUSH
    ('full house', True)
    """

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
        """The name as players write it, such as `"full house"`."""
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


@overload
def describe(score: OneScore, *, rules: Rules = ...) -> str: ...
@overload
def describe(score: ManyScores, *, rules: Rules = ...) -> Descriptions: ...
def describe(score: OneScore | ManyScores, *, rules: Rules = "standard") -> str | Descriptions:
    """Put a high score into words.

    The words name the hand but not its kickers, so two scores can have the same description.

    Parameters
    ----------
    score : int or array of int
        One or more scores from `evaluate`.
    rules : {"standard", "no-wheel"}, default "standard"
        The rules by which the hands were scored, as each has its own scale.

    Returns
    -------
    str or numpy.ndarray
        The description, or an array of strings with the shape of `score`.

    Raises
    ------
    ValueError
        If a score is not a whole number from 1 to 7462.

    Examples
    --------
    >>> of.describe(200)
    'FULL HOUSE Q OVER 4'
    """
    names = high_names(check_rules(rules))[_checked(score, WORST_SCORE)]
    return names if names.ndim else str(names)


@overload
def describe_low(low: OneScore) -> str: ...
@overload
def describe_low(low: ManyScores) -> Descriptions: ...
def describe_low(low: OneScore | ManyScores) -> str | Descriptions:
    """Write a low as its five ranks from the top, with the ace as 1.

    Parameters
    ----------
    low : int or array of int
        One or more scores from `evaluate_low`.

    Returns
    -------
    str or numpy.ndarray
        The ranks, or an array of strings with the shape of `low`. `NO_LOW` gives `""`.

    Raises
    ------
    ValueError
        If a score is neither a whole number from 1 to 56 nor `NO_LOW`.

    Examples
    --------
    >>> of.describe_low([1, 56, of.NO_LOW]).tolist()
    ['54321', '87654', '']
    """
    names = low_names()[_checked(low, WORST_LOW, NO_LOW)]
    return names if names.ndim else str(names)


@overload
def category(score: OneScore, *, rules: Rules = ...) -> Category: ...
@overload
def category(score: ManyScores, *, rules: Rules = ...) -> NDArray[np.uint8]: ...
def category(
    score: OneScore | ManyScores, *, rules: Rules = "standard"
) -> Category | NDArray[np.uint8]:
    """Tell what kind of hand a high score is: a flush, two pair and so on.

    Parameters
    ----------
    score : int or array of int
        One or more scores from `evaluate`.
    rules : {"standard", "no-wheel"}, default "standard"
        The rules by which the hands were scored, as each has its own scale.

    Returns
    -------
    Category or numpy.ndarray
        The category, or a `uint8` array of the categories' values with the shape of `score`.

    Raises
    ------
    ValueError
        If a score is not a whole number from 1 to 7462.

    Examples
    --------
    >>> of.category(200)
    <Category.FULL_HOUSE: 3>
    >>> of.category([200, 1600]) == of.Category.STRAIGHT
    array([False,  True])
    """
    kinds = meanings(check_rules(rules))[:, 0][_checked(score, WORST_SCORE) - 1]
    return kinds if kinds.ndim else Category(int(kinds))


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


def _checked(scores: OneScore | ManyScores, worst: int, also: int | None = None) -> NDArray[Any]:
    values = as_numpy(scores)
    expected = f"a whole number from 1 to {worst}" + (f", or {also}" if also else "")
    if values.size == 0:
        return values.astype(np.intp)
    if values.dtype.kind == "f" and values.ndim:
        raise ValueError(
            f"a score is {expected}, and these are floats; "
            "for a pandas column with empty cells, pass column.dropna().astype(int)"
        )
    if values.dtype.kind not in "iu":
        raise ValueError(f"a score is {expected}, not {quoted(scores)}")
    wrong = ((values < 1) | (values > worst)) & (values != also if also else True)
    if wrong.any():
        index = tuple(np.argwhere(wrong)[0])
        place = f"row {as_row(index)}: " if index else ""
        raise ValueError(f"{place}a score is {expected}, not {values[index]}")
    return values
