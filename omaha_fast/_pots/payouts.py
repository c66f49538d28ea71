"""Who gets how many chips."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, MOST_BOARDS
from .._cards.sets import WORTH_VECTORS
from .._compile.arguments import Array, IntRows, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._inputs.batch import CHUNK, Chunk
from .._inputs.faults import listed_boards
from .._inputs.routing import Operand
from .._inputs.seated import Seated
from .._lookup.game import Game, read_game
from .._lookup.tables import NO_LOW, NO_SCORE
from .._runtime.checks import check_flag
from .._types import Cards, Rules
from .chips import match_bets, next_pot
from .scores import new_scores, score_tables
from .showdown import table_operands
from .sole_winners import pay_sole_winners
from .splitting import winners
from .stakes import (
    BySeat,
    ByTable,
    read_buttons,
    read_stakes,
    result_rows,
    route_chips,
    seat_players,
)

MOST_PARTS = 2 * MOST_BOARDS  # of one pot: the high and the low half on each board
BoardScores = Annotated[Any, Array(np.uint16, 3)]
BoardLows = Annotated[Any, Array(np.uint8, 3)]
PaidOut = Annotated[Any, Array(np.int64, 3, writable=True)]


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
        _pay(highs, lows, own_bets, own_pot, own_buttons, game.hilo, paid[chunk.rows])
        return ALL_LEGAL

    seated.run(work, threads, CHUNK)
    return paid.reshape(*seated.shape, *rows)


def _by_row(values: NDArray[np.int64], chunk: Chunk) -> Ints:
    return values.reshape(1) if values.size == 1 else chunk.part_of(values, 0)


def pay_scored(
    highs: Any, lows: Any, bets: IntRows, pot: Ints, buttons: Ints, hilo: bool
) -> NDArray[np.int64]:
    """Pay checked bets [table, seat] by scores [board, table, seat] that are already known."""
    paid = np.empty((len(bets), 1, bets.shape[1]), dtype=np.int64)
    highs, lows, bets, pot = map(np.ascontiguousarray, (highs, lows, bets, pot))
    _pay(highs, lows, bets, pot, buttons % max(1, bets.shape[1]), hilo, paid)
    return paid[:, 0]


def _pay(
    highs: Any, lows: Any, bets: IntRows, pots: Ints, buttons: Ints, hilo: bool, paid: Any
) -> None:
    """Fill `paid`. `pots` and `buttons` have an entry for each table, or one."""
    settled = np.zeros(len(bets), dtype=np.bool_)
    if len(bets) >= WORTH_VECTORS and len(highs) == paid.shape[1] == 1 and not hilo:
        pay_sole_winners(highs[0], bets, pots, paid[:, 0], settled)
    pay_tables(np.flatnonzero(~settled), highs, lows, bets, pots, buttons, hilo, paid)


@kernel(plain=lambda tables, highs, *_: 30 * highs.size)
def pay_tables(
    tables: Ints,
    highs: BoardScores,
    lows: BoardLows,
    bets: IntRows,
    pots: Ints,
    buttons: Ints,
    hilo: bool,
    paid: PaidOut,
) -> None:
    for table in tables:
        pot = int(pots[np.uint64(min(table, len(pots) - 1))])
        button = int(buttons[np.uint64(min(table, len(buttons) - 1))])
        row = np.uint64(table)
        pay_table(highs, lows, row, bets[row], pot, button, hilo, paid[row])


@inlined
def pay_table(
    highs: Any, lows: Any, table: Any, bets: Any, pot: int, button: int, hilo: bool, paid: Any
) -> None:
    """Fill `paid`, which has a row for each pot or a single row for all.

    Scores are [board, table, seat], and a seat that has folded has NO_SCORE.
    """
    part_winners = stack_array(MOST_PARTS, np.int64)
    by_pot, boards = len(paid) > 1, len(highs)
    still_in = 0
    for seat in range(len(bets)):
        still_in |= int(highs[0, table, seat] != NO_SCORE) << seat
        paid[0, seat] = 0
    if by_pot:
        paid.fill(0)
    top_seat, matched, in_play = match_bets(bets)
    paid[-1, np.uint64(top_seat)] = bets[np.uint64(top_seat)] - matched

    row, below = 0, -pot
    while still_in:
        takers = 0
        for board in range(boards):
            high = winners(highs[board, table], NO_SCORE, still_in)
            low = winners(lows[board, table], NO_LOW, still_in) if hilo else 0
            part_winners[2 * board], part_winners[2 * board + 1] = high, low
            takers |= high | low
        # A sole winner takes every pot that it plays for, so those need not be cut apart.
        alone = popcount(takers) == 1
        cutters = takers if alone and not by_pot else still_in
        level, still_in = next_pot(bets, matched, in_play, still_in, cutters)
        if alone:
            paid[np.uint64(row), lowest(takers)] += level - below
        else:
            split_pot(level - below, part_winners, boards, button, paid[np.uint64(row)])
        row += by_pot and level > below
        below = level


@inlined
def split_pot(chips: int, part_winners: Any, boards: int, button: int, paid: Any) -> None:
    """Share a pot among the boards and their halves, then among the winners of each part.

    Parts with the same winners are joined first, so that one seat does not get every odd chip.
    """
    joined = stack_array(MOST_PARTS, np.int64)  # at the first part that has those winners
    each_board, odd_chips = even_shares(chips, boards)
    for part in range(2 * boards):
        on_board = each_board + ((part >> 1) < odd_chips)
        low_half = on_board >> 1 if part_winners[part | 1] else 0
        first = 0
        while part_winners[first] != part_winners[part]:
            first += 1
        joined[part] = 0
        joined[first] += low_half if part & 1 else on_board - low_half
    for part in range(2 * boards):
        if joined[part]:
            divide(int(joined[part]), int(part_winners[part]), button, paid)


@inlined
def divide(chips: int, seats: int, button: int, paid: Any) -> None:
    """Pay `seats`. The odd chips go one each to the first of them from the left of the button."""
    each, odd_chips = even_shares(chips, popcount(seats))
    while seats:
        seat = lowest((seats & (-2 << button)) or seats)
        paid[seat] += each + (odd_chips > 0)
        seats, odd_chips = seats ^ (1 << seat), odd_chips - 1


@inlined
def even_shares(chips: int, takers: int) -> tuple[int, int]:
    """Each taker's chips, and the odd ones. The usual one or two takers need no slow division."""
    each = chips >> (takers >> 1) if takers <= 2 else chips // takers
    return each, chips - each * takers
