"""The checked scoring calls: `evaluate`, `evaluate_low`, `best_five` and `valid`."""

from functools import partial
from typing import Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.legality import mark_deals
from .._inputs.batch import Deals
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, is_dask_array, route
from .._inputs.unanswered import FillableDeals, check_fill
from .._lookup.game import Game, read_game
from .._lookup.tables import check_rules
from .._runtime.checks import check_choice, check_count, check_flag
from .._types import CardBatch, CardIds, Cards, OneSet, Rules, ScoreArray
from .batches import collect, score_batch
from .best_five import find_best_five
from .shortcuts import score_directly
from .subsets import score_by_subsets

ScoringMethod: TypeAlias = Literal["folded", "subsets"]
Lows: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]

STANDARD, FOLDED, SUBSETS = "standard", "folded", "subsets"


@overload
def evaluate(
    hole: OneSet,
    board: OneSet,
    *,
    rules: Rules = ...,
    method: ScoringMethod = ...,
    threads: int | None = ...,
    out: None = ...,
    fill: int | None = ...,
) -> int: ...
@overload
def evaluate(
    hole: CardBatch,
    board: Cards,
    *,
    rules: Rules = ...,
    method: ScoringMethod = ...,
    threads: int | None = ...,
    out: ScoreArray | None = ...,
    fill: int | None = ...,
) -> ScoreArray: ...
@overload
def evaluate(
    hole: Cards,
    board: CardBatch,
    *,
    rules: Rules = ...,
    method: ScoringMethod = ...,
    threads: int | None = ...,
    out: ScoreArray | None = ...,
    fill: int | None = ...,
) -> ScoreArray: ...
@overload
def evaluate(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = ...,
    method: ScoringMethod = ...,
    threads: int | None = ...,
    out: ScoreArray | None = ...,
    fill: int | None = ...,
) -> int | ScoreArray: ...
def evaluate(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = "standard",
    method: ScoringMethod = "folded",
    threads: int | None = None,
    out: ScoreArray | None = None,
    fill: int | None = None,
) -> int | ScoreArray:
    """Score the best high hand that exactly two hole cards and three board cards make.

    Scores run from 1, a royal flush, to 7462. The lower score wins.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards: text such as `"AsKsQd2c"`, a list of single cards, or card
        ids. A batch is an array of ids of shape `(..., cards)`, a list or array of text, or a
        dataframe column. A C-contiguous `uint8` array is the fastest. Short rows end in `NO_CARD`.
    board : cards
        One board of three to five cards or a batch, which broadcasts against `hole`.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    method : {"folded", "subsets"}, default "folded"
        `"subsets"` looks up every five cards that could play. It gives the same scores far more
        slowly, and serves as a check.
    threads : int, optional
        The most threads to use. By default, one for each processor.
    out : numpy.ndarray, optional
        A `uint16` array with the shape of the batch, to fill and return. After an error it may be
        partly written.
    fill : int, optional
        The score of a row that has none: an empty seat, or a board of under three cards. It must
        fit a `uint16`. Without it such a row is refused.

    Returns
    -------
    int or numpy.ndarray
        The score of one deal, or a `uint16` array with the shape of the batch. Dask arrays give a
        Dask array.

    Raises
    ------
    CardError
        If a row is not a legal deal. The error names the first such row.
    ValueError
        If an option is unknown, `out` has the wrong shape or type, or `fill` does not fit.

    Examples
    --------
    >>> of.evaluate("AsKsQd2c", "5s6sTdJdQc")
    1600
    >>> of.evaluate(["AsKsQd2c", "9h9d3c4c"], "5s6sTdJdQc")
    array([1600, 4526], dtype=uint16)
    >>> of.evaluate("AsKsQd2c", ["5s6sTdJdQc", ""], fill=0)
    array([1600,    0], dtype=uint16)
    """
    if fill is not None:
        fill = check_fill(fill, np.uint16)
    if rules is not STANDARD:  # defaults pass by identity, as one deal takes a microsecond
        check_rules(rules)
    if method is not FOLDED and check_choice("method", method, (FOLDED, SUBSETS)) == SUBSETS:
        return _score(score_by_subsets, np.uint16, hole, board, rules, threads, out, fill)
    if threads is not None:
        check_count("threads", threads)
    if out is None and (quick := score_directly(hole, board, False, rules)) is not None:
        return quick
    return _score(score_batch, np.uint16, hole, board, rules, threads, out, fill)


@overload
def evaluate_low(
    hole: OneSet,
    board: OneSet,
    *,
    threads: int | None = ...,
    out: None = ...,
    fill: int | None = ...,
) -> int: ...
@overload
def evaluate_low(
    hole: CardBatch,
    board: Cards,
    *,
    threads: int | None = ...,
    out: Lows | None = ...,
    fill: int | None = ...,
) -> Lows: ...
@overload
def evaluate_low(
    hole: Cards,
    board: CardBatch,
    *,
    threads: int | None = ...,
    out: Lows | None = ...,
    fill: int | None = ...,
) -> Lows: ...
@overload
def evaluate_low(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    threads: int | None = ...,
    out: Lows | None = ...,
    fill: int | None = ...,
) -> int | Lows: ...
def evaluate_low(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    threads: int | None = None,
    out: Lows | None = None,
    fill: int | None = None,
) -> int | Lows:
    """Score the best eight-or-better low of exactly two hole cards and three board cards.

    Scores run from 1, for 5-4-3-2-A, to 56, for 8-7-6-5-4. The lower score wins. A hand with no
    low gets `NO_LOW`, which loses to them all.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    board : cards
        One board of three to five cards or a batch, which broadcasts against `hole`.
    threads : int, optional
        The most threads to use. By default, one for each processor.
    out : numpy.ndarray, optional
        A `uint8` array with the shape of the batch, to fill and return. After an error it may be
        partly written.
    fill : int, optional
        The score of a row that has none: an empty seat, or a board of under three cards. It must
        fit a `uint8`. Without it such a row is refused.

    Returns
    -------
    int or numpy.ndarray
        The score of one deal, or a `uint8` array with the shape of the batch. Dask arrays give a
        Dask array.

    Raises
    ------
    CardError
        If a row is not a legal deal. The error names the first such row.
    ValueError
        If `out` has the wrong shape or type, or `fill` does not fit.

    Examples
    --------
    >>> of.evaluate_low("As2sKdKh", "3c4d5hJsQs")
    1
    >>> of.evaluate_low("As2sKdKh", "3c4d9hJsQs") == of.NO_LOW
    True
    """
    if fill is not None:
        fill = check_fill(fill, np.uint8)
    if threads is not None:
        check_count("threads", threads)
    if out is None and (quick := score_directly(hole, board, True, "standard")) is not None:
        return quick
    return _score(
        partial(score_batch, low=True), np.uint8, hole, board, "standard", threads, out, fill
    )


def best_five(
    hole: Cards,
    board: Cards,
    *,
    low: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
) -> CardIds:
    """Find the five cards that play.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    board : cards
        One board of three to five cards or a batch, which broadcasts against `hole`.
    low : bool, default False
        Whether to find the cards of the low.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    threads : int, optional
        The most threads to use. By default, one for each processor.

    Returns
    -------
    numpy.ndarray
        Card ids, as `uint8` of shape `(..., 5)`: two of the hand, and then three of the board.
        Where there is no low, all five are `NO_CARD`.

    Raises
    ------
    CardError
        If a row is not a legal deal. The error names the first such row.

    Examples
    --------
    >>> of.format_cards(of.best_five("AsKsQd2c", "5s6sTdJdQc"))
    'AsKsQcJdTd'
    """
    game, low = read_game(rules=rules), check_flag("low", low)
    return find_best_five(Deals(hole, board), game, low, threads)


@overload
def valid(hole: OneSet, board: OneSet, *, threads: int | None = ...) -> bool: ...
@overload
def valid(hole: CardBatch, board: Cards, *, threads: int | None = ...) -> Flags: ...
@overload
def valid(hole: Cards, board: CardBatch, *, threads: int | None = ...) -> Flags: ...
@overload
def valid(hole: Cards, board: Cards, *, threads: int | None = ...) -> bool | Flags: ...
def valid(hole: Cards, board: Cards, *, threads: int | None = None) -> bool | Flags:
    """Tell which rows are legal deals, so that the others can be left out before scoring.

    A legal deal has four to six hole cards and three to five board cards, all different.

    Parameters
    ----------
    hole : cards
        One hand or a batch, in any form that `evaluate` takes.
    board : cards
        One board or a batch, which broadcasts against `hole`.
    threads : int, optional
        The most threads to use. By default, one for each processor.

    Returns
    -------
    bool or numpy.ndarray
        The answer for one deal, or a `bool` array with the shape of the batch.

    Raises
    ------
    CardError
        If an argument as a whole cannot be cards, or the two batches do not broadcast.

    Examples
    --------
    >>> of.valid(["AsKsQd2c", "AsAsQd2c", "AsKs"], "5s6sTd")
    array([ True, False, False])
    """
    deals = Deals(hole, board)
    return collect(
        deals, lambda chunk, legal: mark_deals(*deals.sets(chunk), legal), np.bool_, threads
    )


def _score(
    scorer: Any, dtype: Any, hole: Any, board: Any, rules: str, threads: Any, out: Any, fill: Any
) -> Any:
    if out is not None and (is_dask_array(hole) or is_dask_array(board)):
        raise ValueError("out cannot be used with Dask arrays")
    call = partial(_read_and_score, scorer, read_game(rules=rules), out, fill)
    return route(call, [Operand(hole, HAND), Operand(board, BOARD)], [dtype], threads)[0]


def _read_and_score(
    scorer: Any, game: Game, out: Any, fill: Any, hole: Any, board: Any, threads: Any
) -> Any:
    return [scorer(FillableDeals(hole, board, fill), game, threads, out, fill=fill)]
