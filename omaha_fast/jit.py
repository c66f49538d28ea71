"""The game's rules, for your own numba code.

Nothing here checks the cards, so give these functions legal deals only. They work inside `prange`
and with `cache=True`. Pass the tables to your function as an argument, because numba would freeze
a global into its cache.
"""

from typing import Any as _Any

import numpy as _np
from numpy.typing import NDArray as _NDArray

from ._cards.deck import MOST_PLAYERS as _MOST_PLAYERS
from ._cards.indexes import set_index as _set_index
from ._cards.sets import card_set as _card_set
from ._compile.backend import for_users as _for_users
from ._compile.primitives import stack_array as _stack_array
from ._equity.sweeping.compiled import node_values as _node_values
from ._equity.sweeping.node_data import NodeData as _NodeData
from ._indexing import numbering as _numbering
from ._indexing.tables import IndexTables as _IndexTables
from ._lookup import one_deal as _lookup
from ._lookup import tables as _tables
from ._pots.payouts import pay_table as _pay_table
from ._reading.classes import made_hand_of as _made_hand_of
from ._reading.nuts import nut_rank_of as _nut_rank_of
from ._types import Rules as _Rules

__all__ = [
    "hand_index",
    "high",
    "index",
    "load_tables",
    "low",
    "made_hand",
    "nut_rank",
    "payouts",
    "values",
]


_Integers = _NDArray[_np.integer[_Any]]


def load_tables(rules: _Rules = "standard") -> _NDArray[_np.void]:
    """Load the tables that the functions of this module take.

    Parameters
    ----------
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.

    Returns
    -------
    ndarray
        A read-only array, whose contents are private. Any number of threads may share it.

    Raises
    ------
    ValueError
        If there are no such rules.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.load_tables().flags.writeable
    False
    """
    return _tables.held_tables(rules)  # an array, as `prange` cannot pass a bare record


@_for_users
def high(hole: _Integers, board: _Integers, tables: _NDArray[_np.void]) -> int:
    """Score one deal, as `evaluate` does.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids.
    board : ndarray
        Three to five card ids.
    tables : ndarray
        From `load_tables`.

    Returns
    -------
    int
        From 1 (a royal flush) to 7462. The lower score wins.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.high(of.parse_cards("AsKsQd2c"), of.parse_cards("TdJdQc"), jit.load_tables())
    1600
    """
    if len(hole) == 4 and len(board) == 5:  # the usual deal gets a copy with its sizes built in
        return _lookup.high_of_ids(hole[:4], board[:5], tables[0])
    return _lookup.high_of_ids(hole, board, tables[0]) if len(hole) >= 4 else _tables.NO_SCORE


@_for_users
def low(hole: _Integers, board: _Integers, tables: _NDArray[_np.void]) -> int:
    """Score one deal's eight-or-better low, as `evaluate_low` does.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids.
    board : ndarray
        Three to five card ids.
    tables : ndarray
        From `load_tables`.

    Returns
    -------
    int
        From 1 (5-4-3-2-A) to 56, or `NO_LOW`. The lower score wins.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.low(of.parse_cards("As2sKdKh"), of.parse_cards("3c4d5h"), jit.load_tables())
    1
    """
    return _lookup.low(_card_set(hole), _card_set(board), tables[0])


@_for_users
def made_hand(hole: _Integers, board: _Integers, tables: _NDArray[_np.void]) -> int:
    """Say what one hand has made, as `omaha_fast.made_hand` does.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids.
    board : ndarray
        Three to five card ids.
    tables : ndarray
        From `load_tables`.

    Returns
    -------
    int
        The value of a `MadeHand`. Lower is better.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> hole, board = of.parse_cards("AsKsAd2c"), of.parse_cards("Ts9s4d")
    >>> of.MadeHand(jit.made_hand(hole, board, jit.load_tables())).label
    'overpair'
    """
    return _made_hand_of(_card_set(hole), _card_set(board), tables[0])


@_for_users
def nut_rank(hole: _Integers, board: _Integers, tables: _NDArray[_np.void]) -> int:
    """Say how far one high hand is from the nuts, as `omaha_fast.nut_rank` does.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids.
    board : ndarray
        Three to five card ids.
    tables : ndarray
        From `load_tables`.

    Returns
    -------
    int
        1 for the nuts, and 1 more for each different better score that two unseen cards make.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.nut_rank(of.parse_cards("AsKsAd2c"), of.parse_cards("Ts9s4d"), jit.load_tables())
    7
    """
    return _nut_rank_of(_card_set(hole), _card_set(board), tables[0])


@_for_users
def hand_index(hole: _Integers) -> int:
    """Find one hand's row in `all_hands`, as `omaha_fast.hand_index` does.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids, in any order.

    Returns
    -------
    int
        The row, from 0.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.hand_index(of.parse_cards("AsAhAdAc"))
    270724
    """
    return _set_index(_card_set(hole), len(hole))


@_for_users
def index(hole: _Integers, board: _Integers, data: _IndexTables) -> int:
    """Find one deal's index, as `Indexer.index` does.

    Parameters
    ----------
    hole : ndarray
        As many card ids as the indexer's `hole_cards`.
    board : ndarray
        Card ids, with the rounds in order. Cards past the indexer's rounds are ignored, so one
        five-card board serves the indexers of all streets.
    data : tuple
        The `data` of an `Indexer`.

    Returns
    -------
    int
        From 0 to the indexer's ``size - 1``.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> flops, hole, board = of.Indexer((3,)), of.parse_cards("AsKsAd2c"), of.parse_cards("Ts9s4d")
    >>> jit.index(hole, board, flops.data) == flops.index(hole, board)
    True
    """
    first_round, later = board[: data.first_cards], board[data.first_cards : data.board_cards]
    first = _card_set(first_round)
    return _numbering.index_of(_card_set(hole), first | _card_set(later), first, later, data)


@_for_users
def payouts(
    hands: _Integers,
    board: _Integers,
    bets: _Integers,
    folded: _NDArray[_np.bool_],
    pot: int,
    button: int,
    hilo: bool,
    tables: _NDArray[_np.void],
    out: _NDArray[_np.int64],
) -> None:
    """Pay the pots of one table into `out`, as `omaha_fast.payouts` does.

    Parameters
    ----------
    hands : ndarray
        Card ids of shape ``(players, cards)``, for up to 12 players.
    board : ndarray
        Three to five card ids. If only one seat is left, it may be shorter or empty.
    bets : ndarray of int
        The chips that each seat put in over the hand. None may be negative.
    folded : ndarray of bool
        The seats that have folded. Their cards are not read. One seat at least must be left.
    pot : int
        Chips in the middle that nobody has to match.
    button : int
        The index of the button's seat, or -1 for the last. Odd chips go to the seats on its left.
    hilo : bool
        Whether the best eight-or-better low takes half.
    tables : ndarray
        From `load_tables`.
    out : ndarray of int64
        Of shape ``(players,)``. It is overwritten with the chips that each seat gets back. If
        there are too many seats, or the arrays differ in their number, it is filled with -1.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> hands, board = of.parse_cards(["KsTs3c3d", "QsQh4c4d"]), of.parse_cards("2c7d9hJsQd")
    >>> bets, folded, out = np.array([100, 500]), np.zeros(2, bool), np.empty(2, np.int64)
    >>> jit.payouts(hands, board, bets, folded, 0, -1, False, jit.load_tables(), out)
    >>> out
    array([200, 400])
    """
    seats = len(hands)
    if not (0 < seats <= _MOST_PLAYERS and len(bets) == len(folded) == len(out) == seats):
        # An error can get lost in `prange`, and the chance of one keeps numba counting references
        # in the caller's loop, which is slow.
        out.fill(-1)
        return
    highs = _stack_array(_MOST_PLAYERS, _np.uint16)[:seats]
    lows = _stack_array(_MOST_PLAYERS, _np.uint8)[:seats]
    chips = _stack_array(_MOST_PLAYERS, _np.int64)[:seats]
    shared = _card_set(board)
    row, suit = _lookup.read_board(shared, tables[0])
    _lookup.prefetch_row(tables[0].unsuited, row)
    for seat in range(seats):
        chips[seat] = bets[seat]
    for seat in range(seats):
        highs[seat], lows[seat] = _tables.NO_SCORE, _tables.NO_LOW
        if not folded[seat]:
            hole = _card_set(hands[seat])
            # A last seat wins also before the flop, where it has no score.
            score = _lookup.high_on(hole, shared, row, suit, tables[0])
            highs[seat] = min(score, _tables.WORST_SCORE)
            if hilo:
                lows[seat] = _lookup.low(hole, shared, tables[0])
    # Callers may pass any kind of integer, and numba makes floats of a mix with unsigned ones.
    dead_money, on_button = int(_np.int64(pot)), int(_np.int64(button))
    on_button += seats if on_button < 0 else 0
    one_table = highs[None, None], lows[None, None], 0
    _pay_table(*one_table, chips, dead_money, on_button, hilo, out[None])


@_for_users
def values(
    data: _NodeData,
    reach: _NDArray[_np.floating[_Any]],
    pot: float,
    stake: float,
    out: _NDArray[_np.floating[_Any]],
) -> None:
    """Write a node's `Terminal.values` to `out`: on a river, or on any street with a pot of 0.

    Any number of threads may use one node.

    Parameters
    ----------
    data : tuple
        The `data` of a `Terminal`.
    reach : ndarray
        The other player's weight for each of the node's hands, of shape ``(n,)``.
    pot : float
        The chips that the showdown is for. It is 0 where a player has folded.
    stake : float
        The chips that the hand pays, whoever wins. A negative stake is chips that it gains.
    out : ndarray of float32 or float64
        Of shape ``(n,)``. It gets ``pot * showdown(reach) - stake * fold(reach)``, and may be
        `reach` itself.

    Raises
    ------
    ValueError
        If `reach` or `out` has the wrong length, a number is not finite, or `pot` is not 0 before
        the river. `out` is filled with NaN first, because numba can lose an error that is raised
        inside `prange`.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> node = of.Terminal("Qs7d2h9sTs", ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"])
    >>> out = np.empty(3)
    >>> jit.values(node.data, np.array([1, 1, 0.5]), 30.0, 10.0, out)
    >>> out
    array([-15.,  30.,  10.])
    """
    _node_values(data, reach, pot, stake, out)
