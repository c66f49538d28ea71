"""The checked scoring calls: `evaluate`, `evaluate_low`, `best_five` and `valid`."""

from functools import partial
from typing import Any

import numpy as np

from .._cards.legality import mark_deals
from .._inputs.batch import Deals
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, is_dask_array, route
from .._lookup.game import Game, read_game
from .._runtime.checks import check_choice, check_count
from .batches import fill, score_batch
from .best_five import find_best_five
from .shortcuts import score_directly
from .subsets import score_by_subsets


def evaluate(
    hole: Any,
    board: Any,
    *,
    rules: str = "standard",
    method: str = "folded",
    threads: int | None = None,
    out: Any = None,
) -> Any:
    """The best high hand of two hole and three board cards: 1 (royal flush) to 7462, lower wins.

    One deal gives an int, a batch a uint16 array; leading dimensions broadcast. `rules` is
    "standard" or "no-wheel". `method="subsets"` gives the same scores from the five-card table,
    slowly. Bad cards raise `CardError`.

    >>> evaluate("AsKsQd2c", "5s6sTdJdQc")
    1600
    """
    if method != "folded":
        check_choice("method", method, ("folded", "subsets"))
        return _score(score_by_subsets, np.uint16, hole, board, rules, threads, out)
    if threads is not None:
        check_count("threads", threads)
    if out is None and (quick := score_directly(hole, board, False, rules)) is not None:
        return quick
    return _score(score_batch, np.uint16, hole, board, rules, threads, out)


def evaluate_low(hole: Any, board: Any, *, threads: int | None = None, out: Any = None) -> Any:
    """The best eight-or-better low: 1 (54321) to 56 (87654), or NO_LOW; lower wins.

    One deal gives an int, a batch a uint8 array. Cards are taken as by `evaluate`.

    >>> evaluate_low("As2sKdKh", "3c4d5hJsQs")
    1
    """
    if threads is not None:
        check_count("threads", threads)
    if out is None and (quick := score_directly(hole, board, True, "standard")) is not None:
        return quick
    return _score(partial(score_batch, low=True), np.uint8, hole, board, "standard", threads, out)


def best_five(
    hole: Any, board: Any, *, low: bool = False, rules: str = "standard", threads: int | None = None
) -> Any:
    """The ids of the five cards that play, shape (..., 5): two of the hand, three of the board.

    With `low=True`, those of the low; five times NO_LOW where there is none.

    >>> from omaha_fast import format_cards
    >>> format_cards(best_five("AsKsQd2c", "5s6sTdJdQc"))
    'AsKsQcJdTd'
    """
    return find_best_five(Deals(hole, board), read_game(rules=rules), bool(low), threads)


def valid(hole: Any, board: Any, *, threads: int | None = None) -> Any:
    """Which rows are legal deals: a bool for one deal, an array for a batch.

    >>> valid(["AsKsQd2c", "AsAsQd2c", "AsKs"], "5s6sTd")
    array([ True, False, False])
    """
    deals = Deals(hole, board)
    return fill(
        deals, lambda chunk, legal: mark_deals(*deals.sets(chunk), legal), np.bool_, threads
    )


def _score(
    scorer: Any, dtype: Any, hole: Any, board: Any, rules: str, threads: int | None, out: Any
) -> Any:
    if out is not None and (is_dask_array(hole) or is_dask_array(board)):
        raise ValueError("out cannot be used with Dask arrays")
    call = partial(_read_and_score, scorer, read_game(rules=rules), out)
    return route(call, [Operand(hole, HAND), Operand(board, BOARD)], [dtype], threads)[0]


def _read_and_score(scorer: Any, game: Game, out: Any, hole: Any, board: Any, threads: Any) -> Any:
    return [scorer(Deals(hole, board), game, threads, out)]
