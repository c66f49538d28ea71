"""Scores inside your own numba code.

Nothing here checks the cards: give it legal deals only.
Pass the tables to your function as an argument; numba would freeze a global into its cache.
"""

from typing import Any as _Any

from . import _tables
from ._kernels import lookup as _lookup
from ._kernels.compiling import for_users as _for_users

__all__ = ["high", "load_tables", "low"]


def load_tables(rules: str = "standard") -> _Any:
    """The tables that `high` and `low` take. Their contents are private."""
    return _tables.folded(rules)


@_for_users
def high(hole: _Any, board: _Any, tables: _Any) -> int:
    """The high score of one deal, given as two 1-D arrays of card ids."""
    return _lookup.high(_lookup.card_set(hole), _lookup.card_set(board), tables)


@_for_users
def low(hole: _Any, board: _Any, tables: _Any) -> int:
    """The low score of one deal, or NO_LOW."""
    return _lookup.low(_lookup.card_set(hole), _lookup.card_set(board), tables)
