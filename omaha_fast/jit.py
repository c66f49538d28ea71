"""Scores inside your own numba code.

Nothing here checks the cards: give it legal deals only.
Pass the tables to your function as an argument; numba would freeze a global into its cache.
"""

from typing import Any as _Any

import numba as _numba

from . import _tables
from ._kernels import lookup as _lookup

__all__ = ["high", "load_tables", "low"]


def load_tables(rules: str = "standard") -> _Any:
    """The tables that `high` and `low` take. Their contents are private."""
    return _tables.folded(rules)


@_numba.njit(nogil=True, forceinline=True, _nrt=False)
def high(hole: _Any, board: _Any, tables: _Any) -> int:
    """The high score of one deal, given as two 1-D arrays of card ids."""
    return _lookup.high(_lookup.card_set(hole), _lookup.card_set(board), tables)


@_numba.njit(nogil=True, forceinline=True, _nrt=False)
def low(hole: _Any, board: _Any, tables: _Any) -> int:
    """The low score of one deal, or NO_LOW."""
    return _lookup.low(_lookup.card_set(hole), _lookup.card_set(board), tables)
