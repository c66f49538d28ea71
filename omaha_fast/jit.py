"""Scores inside your own numba code.

Nothing here checks the cards: give it legal deals only.
Pass the tables to your function as an argument; numba would freeze a global into its cache.
"""

from typing import Any as _Any

from ._cards.sets import card_set as _card_set
from ._compile.backend import for_users as _for_users
from ._lookup import one_deal as _lookup
from ._lookup import tables as _tables

__all__ = ["high", "load_tables", "low"]


def load_tables(rules: str = "standard") -> _Any:
    """The tables that `high` and `low` take. Their contents are private."""
    return _tables.folded(rules)


@_for_users
def high(hole: _Any, board: _Any, tables: _Any) -> int:
    """The high score of one deal, given as two 1-D arrays of card ids."""
    if len(hole) == 4 and len(board) == 5:  # the usual deal gets a copy with its sizes built in
        return _lookup.high_of_ids(hole[:4], board[:5], tables)
    return _lookup.high_of_ids(hole, board, tables) if len(hole) >= 4 else _tables.NO_SCORE


@_for_users
def low(hole: _Any, board: _Any, tables: _Any) -> int:
    """The low score of one deal, or NO_LOW."""
    return _lookup.low(_card_set(hole), _card_set(board), tables)
