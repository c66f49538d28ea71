"""The checked scoring calls: `evaluate`, `evaluate_low`, `best_five` and `valid`."""

from typing import Any

import numpy as np

from .._inputs.batch import CHUNK, Deals
from .._inputs.foreign import backend_for
from .._lookup import tables as _tables
from .._runtime.checks import check_choice, check_rules
from . import rows
from .batches import fill, score_by_subsets, score_highs, score_lows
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
    if out is None and method == "folded":
        quick = score_small(hole, board, False, rules, threads)
        if quick is not None:
            return quick
    check_rules(rules)
    check_choice("method", method, ("folded", "subsets"))
    if backend := backend_for(hole, board):
        return backend.evaluate(hole, board, rules=rules, method=method, threads=threads, out=out)
    score = score_highs if method == "folded" else score_by_subsets
    return score(Deals(hole, board), rules, threads, out)


def evaluate_low(hole: Any, board: Any, *, threads: int | None = None, out: Any = None) -> Any:
    """The best eight-or-better low: 1 (54321) to 56 (87654), or NO_LOW; lower wins.

    One deal gives an int, a batch a uint8 array. Cards are taken as by `evaluate`.

    >>> evaluate_low("As2sKdKh", "3c4d5hJsQs")
    1
    """
    if out is None and (quick := score_small(hole, board, True, "standard", threads)) is not None:
        return quick
    if backend := backend_for(hole, board):
        return backend.evaluate_low(hole, board, threads=threads, out=out)
    return score_lows(Deals(hole, board), threads, out)


def best_five(hole: Any, board: Any, *, low: bool = False, rules: str = "standard") -> Any:
    """The ids of the five cards that play, shape (..., 5): two of the hand, three of the board.

    With `low=True`, those of the low; five times NO_LOW where there is none.

    >>> from omaha_fast import format_cards
    >>> format_cards(best_five("AsKsQd2c", "5s6sTdJdQc"))
    'AsKsQcJdTd'
    """
    tables = _tables.folded(rules)
    deals = Deals(hole, board)
    five = np.empty((deals.size, 5), dtype=np.uint8)
    deals.run(
        lambda chunk: rows.pick_five(*deals.sets(chunk), bool(low), tables, five[chunk.rows]),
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
    return fill(deals, lambda chunk, legal: rows.mark_deals(*deals.sets(chunk), legal), np.bool_)
