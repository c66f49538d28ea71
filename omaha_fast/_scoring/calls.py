"""The checked scoring calls: `evaluate`, `evaluate_low`, `best_five` and `valid`."""

from functools import partial
from typing import Any

import numpy as np

from .._cards.legality import mark_deals
from .._inputs.batch import CHUNK, Deals
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, is_dask_array, route
from .._lookup.game import Game, read_game
from .._lookup.tables import folded
from .._runtime.checks import check_choice
from .batches import fill, score_by_subsets, score_highs, score_lows
from .best_five import pick_five
from .small_calls import score_small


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
    if method == "folded":
        return _score(score_highs, hole, board, rules, threads, out)
    check_choice("method", method, ("folded", "subsets"))
    return _score(score_by_subsets, hole, board, rules, threads, out)


def evaluate_low(hole: Any, board: Any, *, threads: int | None = None, out: Any = None) -> Any:
    """The best eight-or-better low: 1 (54321) to 56 (87654), or NO_LOW; lower wins.

    One deal gives an int, a batch a uint8 array. Cards are taken as by `evaluate`.

    >>> evaluate_low("As2sKdKh", "3c4d5hJsQs")
    1
    """
    return _score(score_lows, hole, board, "standard", threads, out)


def best_five(hole: Any, board: Any, *, low: bool = False, rules: str = "standard") -> Any:
    """The ids of the five cards that play, shape (..., 5): two of the hand, three of the board.

    With `low=True`, those of the low; five times NO_LOW where there is none.

    >>> from omaha_fast import format_cards
    >>> format_cards(best_five("AsKsQd2c", "5s6sTdJdQc"))
    'AsKsQcJdTd'
    """
    tables = folded(rules)
    deals = Deals(hole, board)
    five = np.empty((deals.size, 5), dtype=np.uint8)
    deals.run(
        lambda chunk: pick_five(*deals.sets(chunk), bool(low), tables, five[chunk.rows]),
        threads=None,
        size=CHUNK // 8,
    )
    return five.reshape(*deals.shape, 5)


def valid(hole: Any, board: Any) -> Any:
    """Which rows are legal deals: a bool for one deal, an array for a batch.

    >>> valid(["AsKsQd2c", "AsAsQd2c", "AsKs"], "5s6sTd")
    array([ True, False, False])
    """
    deals = Deals(hole, board)
    return fill(deals, lambda chunk, legal: mark_deals(*deals.sets(chunk), legal), np.bool_)


def _score(scorer: Any, hole: Any, board: Any, rules: str, threads: int | None, out: Any) -> Any:
    low = scorer is score_lows
    if out is None and scorer is not score_by_subsets:
        if (quick := score_small(hole, board, low, rules, threads)) is not None:
            return quick
    elif out is not None and (is_dask_array(hole) or is_dask_array(board)):
        raise ValueError("out cannot be used with Dask arrays")
    call = partial(_score_batch, scorer, read_game(rules=rules), out)
    operands = Operand(hole, HAND), Operand(board, BOARD)
    return route(call, operands, [np.uint8 if low else np.uint16], threads)[0]


def _score_batch(scorer: Any, game: Game, out: Any, hole: Any, board: Any, threads: Any) -> Any:
    return [scorer(Deals(hole, board), game, threads, out)]
