"""The game's rules, for your own numba code.

For an illegal deal, a function gives -1 in place of each whole number and NaN in place of each
float, in its result or in `out`. They work inside `prange` and with `cache=True`. Pass the tables
to your function as an argument, because numba cannot cache code that has them as a global.
"""

# Each function checks all that it gets, and then calls the code that the batch calls use. None
# raises: `prange` can lose an error, and the chance of one slows the caller's loop.

from typing import Any as _Any

import numpy as _np
from numpy.typing import NDArray as _NDArray

from ._cards.any_ids import cards_among as _cards_among
from ._cards.any_ids import read_deal as _read_deal
from ._cards.any_ids import read_hand as _read_hand
from ._cards.deck import FULL_BOARD as _FULL_BOARD
from ._cards.indexes import set_index as _set_index
from ._compile.backend import for_users as _for_users
from ._compile.helpers import inlined as _inlined
from ._compile.sources import stamped as _stamped
from ._equity.counting.rows import tables_with_facts as _tables_with_facts
from ._equity.one_all_in import value_one_table as _value_one_table
from ._indexing import numbering as _numbering
from ._indexing.tables import IndexTables as _IndexTables
from ._lookup import one_deal as _lookup
from ._lookup import tables as _tables
from ._made_hands.classes import made_hand_of as _made_hand_of
from ._made_hands.nuts import nut_rank_of as _nut_rank_of
from ._made_hands.outs import out_counts_of as _out_counts_of
from ._pots.one_table import pay_one_table as _pay_one_table
from ._pots.one_table import require_sign as _require_sign
from ._solvers.compiled import node_values as _node_values
from ._solvers.compiled import require_floats as _require_floats
from ._solvers.node_data import NodeData as _NodeData
from ._strength.one_hand import sample_one_hand as _sample_one_hand
from ._types import Rules as _Rules

__all__ = [
    "draws",
    "expected_payouts",
    "hand_index",
    "high",
    "index",
    "load_tables",
    "low",
    "made_hand",
    "nut_rank",
    "payouts",
    "strength",
    "values",
]


_Integers = _NDArray[_np.integer[_Any]]
_ILLEGAL = -1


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
    # An array, as `prange` cannot pass a bare record.
    return _stamped(_tables_with_facts(_tables.check_rules(rules)))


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
        From 1 (a royal flush) to 7462. The lower score wins. An illegal deal gives -1.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.high(of.parse_cards("AsKsQd2c"), of.parse_cards("TdJdQc"), jit.load_tables())
    1600
    >>> jit.high(of.parse_cards("AsKsQd2c"), of.parse_cards("AsJdQc"), jit.load_tables())
    -1
    """
    if len(hole) == 4 and len(board) == 5:  # the usual deal gets a copy with its sizes built in
        return _high(hole[:4], board[:5], tables)
    return _high(hole, board, tables)


@_inlined
def _high(hole: _Integers, board: _Integers, tables: _NDArray[_np.void]) -> int:
    legal, held, shared = _read_deal(hole, board)
    if not (legal and len(tables)):
        return _ILLEGAL
    return _lookup.high_of_ids(hole, held, shared, tables[0])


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
        From 1 (5-4-3-2-A) to 56, or `NO_LOW`. The lower score wins. An illegal deal gives -1.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.low(of.parse_cards("As2sKdKh"), of.parse_cards("3c4d5h"), jit.load_tables())
    1
    """
    legal, held, shared = _read_deal(hole, board)
    if not (legal and len(tables)):
        return _ILLEGAL
    return _lookup.low(held, shared, tables[0])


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
        The value of a `MadeHand`. Lower is better. An illegal deal gives -1.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> hole, board = of.parse_cards("AsKsAd2c"), of.parse_cards("Ts9s4d")
    >>> of.MadeHand(jit.made_hand(hole, board, jit.load_tables())).label
    'overpair'
    """
    legal, held, shared = _read_deal(hole, board)
    if not (legal and len(tables)):
        return _ILLEGAL
    return _made_hand_of(held, shared, tables[0])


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
        An illegal deal gives -1.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.nut_rank(of.parse_cards("AsKsAd2c"), of.parse_cards("Ts9s4d"), jit.load_tables())
    7
    """
    legal, held, shared = _read_deal(hole, board)
    if not (legal and len(tables)):
        return _ILLEGAL
    return _nut_rank_of(held, shared, tables[0])


@_for_users
def draws(hole: _Integers, board: _Integers, tables: _NDArray[_np.void]) -> tuple[int, int, int]:
    """Count one hand's outs, as `omaha_fast.draws` does.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids.
    board : ndarray
        Three or four card ids.
    tables : ndarray
        From `load_tables`.

    Returns
    -------
    tuple of int
        The straight, flush and nut outs. An illegal deal gives -1 for each, as does a river.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.draws(of.parse_cards("QsJs8d7c"), of.parse_cards("Ts9s4d"), jit.load_tables())
    (20, 9, 12)
    """
    legal, held, shared = _read_deal(hole, board)
    if not (legal and len(board) < _FULL_BOARD and len(tables)):
        return _ILLEGAL, _ILLEGAL, _ILLEGAL
    return _out_counts_of(held, shared, tables[0])


@_for_users
def strength(
    hole: _Integers,
    board: _Integers,
    rivals: int,
    trials: int,
    seed: int,
    hilo: bool,
    tables: _NDArray[_np.void],
) -> float:
    """Estimate one hand's equity against random hands, as `hand_strength` does with `trials`.

    Parameters
    ----------
    hole : ndarray
        Four to six card ids.
    board : ndarray
        Zero to five card ids.
    rivals : int
        The number of random hands: at least 1, and no more than the deck has cards for.
    trials : int
        The number of random deals to play, from 1 to 10**11.
    seed : int
        Any int64. The same one gives the same estimate, so give each call its own. The deals are
        not those of `hand_strength` with that seed.
    hilo : bool
        Whether the best eight-or-better low takes half.
    tables : ndarray
        From `load_tables`.

    Returns
    -------
    float
        The hand's share of the pot, from 0 to 1. It is NaN if the deal is illegal, or an argument
        breaks a rule above.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> hole, board = of.parse_cards("AsAhKsKh"), of.parse_cards("Qs7d2h")
    >>> round(jit.strength(hole, board, 1, 10_000, 1, False, jit.load_tables()), 1)
    0.7
    """
    if not len(tables):
        return _np.nan
    return _sample_one_hand(hole, board, rivals, trials, seed, hilo, tables)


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
        The row, from 0. An illegal hand gives -1.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> jit.hand_index(of.parse_cards("AsAhAdAc"))
    270724
    """
    legal, held = _read_hand(hole)
    if not legal:
        return _ILLEGAL
    return _set_index(held, len(hole))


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
        From 0 to the indexer's ``size - 1``. An illegal deal gives -1, as does a hand of
        another size or too short a board.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> flops, hole, board = of.Indexer((3,)), of.parse_cards("AsKsAd2c"), of.parse_cards("Ts9s4d")
    >>> jit.index(hole, board, flops.data) == flops.index(hole, board)
    True
    """
    dealt = board[: data.board_cards]
    legal, held, shared = _read_deal(hole, dealt, fewest_board=data.board_cards)
    if not (legal and len(hole) == data.hole_cards):
        return _ILLEGAL
    first_round, later = dealt[: data.first_cards], dealt[data.first_cards :]
    return _numbering.index_of(held, shared, _cards_among(first_round), later, data)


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
        Of shape ``(players,)``. It is overwritten with the chips that each seat gets back. It is
        filled with -1 if the cards are illegal, or an argument breaks a rule above.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> hands, board = of.parse_cards(["KsTs3c3d", "QsQh4c4d"]), of.parse_cards("2c7d9hJsQd")
    >>> bets, folded, out = np.array([100, 500]), np.zeros(2, bool), np.empty(2, np.int64)
    >>> jit.payouts(hands, board, bets, folded, 0, -1, False, jit.load_tables(), out)
    >>> out
    array([200, 400])
    """
    _require_sign(out)
    if not (
        len(tables)
        and _pay_one_table(hands, board, bets, folded, pot, button, hilo, tables[0], out)
    ):
        out.fill(_ILLEGAL)


@_for_users
def expected_payouts(
    hands: _Integers,
    board: _Integers,
    bets: _Integers,
    folded: _NDArray[_np.bool_],
    pot: int,
    hilo: bool,
    tables: _NDArray[_np.void],
    out: _NDArray[_np.float64],
) -> None:
    """Write one table's exact mean payouts to `out`, as `omaha_fast.expected_payouts` does.

    Parameters
    ----------
    hands : ndarray
        Card ids of shape ``(players, cards)``, for up to 12 players.
    board : ndarray
        Zero to five card ids. The deck must have enough cards left to finish it.
    bets : ndarray of int
        The chips that each seat put in over the hand. None may be negative.
    folded : ndarray of bool
        The seats that have folded. Their cards are dead: for those that are not known, end the
        hand with `NO_CARD`, which is 255. One seat at least must be left.
    pot : int
        Chips in the middle that nobody has to match.
    hilo : bool
        Whether the best eight-or-better low takes half.
    tables : ndarray
        From `load_tables`.
    out : ndarray of float64
        Of shape ``(players,)``. It is overwritten with the chips that each seat expects back. It
        is filled with NaN if the cards are illegal, or an argument breaks a rule above.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> hands, board = of.parse_cards(["5dQsQc7d", "KdKhAdKs"]), of.parse_cards("2d5cQhJs")
    >>> bets, folded, out = np.array([400, 500]), np.zeros(2, bool), np.empty(2)
    >>> jit.expected_payouts(hands, board, bets, folded, 0, False, jit.load_tables(), out)
    >>> out
    array([700., 200.])
    """
    _require_floats(out)
    if not (len(tables) and _value_one_table(hands, board, bets, folded, pot, hilo, tables, out)):
        out.fill(_np.nan)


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
        The other player's weight for each of the node's `rivals`, of shape ``(m,)``.
    pot : float
        The chips that the showdown is for. It is 0 where a player has folded.
    stake : float
        The chips that the hand pays, whoever wins. A negative stake is chips that it gains.
    out : ndarray of float32 or float64
        Of shape ``(n,)``. It gets ``pot * showdown(reach) - stake * fold(reach)`` for each of the
        node's `hands`, and may be `reach` itself. It is filled with NaN if `reach` or `out` has the
        wrong length, a number is not finite, or `pot` is not 0 before the river.

    Examples
    --------
    >>> from omaha_fast import jit
    >>> node = of.Terminal("Qs7d2h9sTs", ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"])
    >>> out = np.empty(3)
    >>> jit.values(node.data, np.array([1, 1, 0.5]), 30.0, 10.0, out)
    >>> out
    array([-15.,  30.,  10.])
    """
    if not _node_values(data, reach, pot, stake, out):
        out.fill(_np.nan)
