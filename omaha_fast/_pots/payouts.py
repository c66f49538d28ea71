"""`payouts`: read the tables and their bets, score them, and have them paid."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL
from .._compile.arguments import Ints
from .._inputs.batch import CHUNK, Chunk
from .._inputs.faults import listed_boards
from .._inputs.routing import Operand
from .._inputs.seated import Seated
from .._lookup.game import Game, read_game
from .._runtime.checks import check_flag
from .._types import Cards, Rules
from .operands import route_chips, table_operands
from .paying import pay
from .scores import new_scores, score_tables
from .stakes import BySeat, ByTable, read_buttons, read_stakes, result_rows, seat_players


def payouts(
    hands: Cards,
    board: Cards,
    bets: BySeat,
    *,
    folded: BySeat | None = None,
    more_boards: Iterable[Cards] = (),
    button: ByTable = -1,
    hilo: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    pot: ByTable = 0,
    by_pot: bool = False,
) -> NDArray[np.int64]:
    """Pay the main pot and the side pots, in whole chips.

    Parameters
    ----------
    hands : cards
        The hands of one table, or of many as ``(..., players, cards)``. A seat whose hand is None,
        "" or all `NO_CARD` is empty, and counts as folded.
    board : cards
        Three to five cards for each table. If only one seat is left, it may be shorter or empty.
    bets : array_like
        The whole chips that each seat put in over the hand, as ``(..., players)``. A seat with no
        hand may have a null, which counts as 0.
    folded : array_like of bool, optional
        The seats that have folded, as ``(..., players)``.
    more_boards : list of cards, optional
        Further boards, each shaped like `board`. Every board plays for an equal part of each pot.
    button : int or array_like, default -1
        The index of the button's seat, for all tables or for each. Odd chips go to the seats on
        its left.
    hilo : bool, default False
        Whether the best eight-or-better low takes half.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    threads : int, optional
        The most threads to use. The default is one for each core.
    pot : int or array_like, default 0
        Chips in the middle that nobody has to match, such as a big-blind ante, for all tables or
        for each. They join the main pot.
    by_pot : bool, default False
        Whether to give a row for each pot.

    Returns
    -------
    ndarray of int64
        The chips that each seat gets back, as ``(..., players)``. They add up to the bets plus
        `pot`. With `by_pot` the shape is ``(..., players, players)``: a row for each pot that has
        chips, the main pot first, then rows of zeros, and last the unmatched bet going back.
        Dask arrays give a Dask array.

    Raises
    ------
    CardError
        If the cards are no legal deal, every seat has folded, an amount is negative or not whole,
        `pot` has a number for each seat, or `by_pot` is asked of a single seat. It names the first
        bad row.

    Examples
    --------
    >>> hands = ["KsTs3c3d", "QsQh4c4d", "AsAh5c5d"]
    >>> of.payouts(hands, "2c7d9hJsQd", [100, 300, 300])
    array([300, 400,   0])
    >>> of.payouts(hands, "2c7d9hJsQd", [100, 300, 350], pot=20, by_pot=True)
    array([[320,   0,   0],
           [  0, 400,   0],
           [  0,   0,  50]])
    """
    operands = [Operand(button, "button", cards=False)]
    operands += table_operands(hands, folded, [board, *listed_boards(more_boards)])
    call = partial(_read_and_pay, read_game(hilo, rules), check_flag("by_pot", by_pot))
    return route_chips(call, bets, pot, operands, np.int64, by_pot, threads)


def _read_and_pay(
    game: Game,
    by_pot: bool,
    bets: Any,
    pot: Any,
    button: Any,
    hands: Any,
    folded: Any,
    *boards: Any,
    threads: int | None,
) -> list[NDArray[np.int64]]:
    seated = seat_players(hands, boards, folded, uncontested=True)
    return [table_payouts(seated, bets, button, game, threads, pot, by_pot)]


def table_payouts(
    seated: Seated,
    bets: Any,
    button: Any,
    game: Game,
    threads: int | None,
    pot: Any = 0,
    by_pot: bool = False,
) -> NDArray[np.int64]:
    rows = result_rows(seated, by_pot)
    stakes, buttons = read_stakes(bets, pot, seated), read_buttons(button, seated)
    paid = np.empty((seated.size, seated.players if by_pot else 1, seated.players), dtype=np.int64)

    def work(chunk: Chunk) -> int:
        highs, lows = new_scores(1 + len(seated.more_boards), chunk.size, seated.players)
        if (bad := score_tables(seated, chunk, game, highs, lows)) != ALL_LEGAL:
            return bad
        own_pot, own_buttons = _by_row(stakes.pot, chunk), _by_row(buttons, chunk)
        own_bets = chunk.part_of(stakes.bets, 1)
        pay(highs, lows, own_bets, own_pot, own_buttons, game.hilo, paid[chunk.rows])
        return ALL_LEGAL

    seated.run(work, threads, CHUNK)
    return paid.reshape(*seated.shape, *rows)


def _by_row(values: NDArray[np.int64], chunk: Chunk) -> Ints:
    return values.reshape(1) if values.size == 1 else chunk.part_of(values, 0)
