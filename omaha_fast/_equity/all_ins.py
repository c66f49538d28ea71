"""Exact equity and expected chips, for batches of tables of known hands."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, ANY_BOARD, DECK, FULL_BOARD
from .._cards.sets import Sets
from .._inputs.batch import Chunk
from .._inputs.faults import DEAD, listed_boards
from .._inputs.routing import Operand, route
from .._inputs.seated import Seated, TableSets
from .._lookup.game import Game, read_game
from .._pots.chips import Pots, cut_pots
from .._pots.operands import route_chips, table_operands
from .._pots.stakes import BySeat, ByTable, read_stakes, result_rows, seat_players
from .._runtime.checks import check_flag
from .._runtime.errors import CardError, as_row
from .._runtime.threads import units_per_task
from .._types import Cards, FloatArray, Rules
from .counting.counted import pass_costs
from .counting.known import count_pots
from .reading import check_enough_cards


def batch_equity(
    hands: Cards,
    boards: Cards,
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    progress: bool = False,
    dead: "Cards | None" = None,
) -> FloatArray:
    """Compute the exact equity of known hands, for many tables at once.

    Parameters
    ----------
    hands : cards
        The hands of each table, as ``(..., players, cards)``. A seat whose hand is None, "" or all
        `NO_CARD` is empty: it gets 0, and takes no card from the deck.
    boards : cards
        Zero to five cards for each table, or one board for all.
    hilo : bool, default False
        Whether the best eight-or-better low takes half.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    threads : int, optional
        The most threads to use. The default is one for each core.
    progress : bool, default False
        Whether to show a progress bar.
    dead : cards, optional
        Cards that are out of the deck, the same for all tables or a set for each.

    Returns
    -------
    ndarray of float64
        Each seat's mean share of the pot over every runout, as ``(..., players)``. Dask arrays
        give a Dask array.

    Raises
    ------
    CardError
        If the cards are no legal deal, or too few are left to finish the board. It names the first
        bad row.

    Examples
    --------
    >>> of.batch_equity([["5dQsQc7d", "KdKhAdKs"]], ["2d5cQhJs"])
    array([[0.875, 0.125]])
    """
    progress = check_flag("progress", progress)
    operands = [Operand(dead, DEAD), *table_operands(hands, None, [boards])]
    call = partial(_read_equities, read_game(hilo, rules), progress)
    return route(call, operands, [np.float64], threads)[0]


def expected_payouts(
    hands: Cards,
    board: Cards,
    bets: BySeat,
    *,
    folded: BySeat | None = None,
    more_boards: Iterable[Cards] = (),
    dead: "Cards | None" = None,
    hilo: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    progress: bool = False,
    pot: ByTable = 0,
    by_pot: bool = False,
) -> FloatArray:
    """Compute the exact mean of `payouts` over the cards to come, with no odd chips.

    Parameters
    ----------
    hands : cards
        The hands of one table, or of many as ``(..., players, cards)``. A seat whose hand is None,
        "" or all `NO_CARD` is empty, and counts as folded.
    board : cards
        Zero to five cards for each table.
    bets : array_like
        The whole chips that each seat put in over the hand, as ``(..., players)``. A seat with no
        hand may have a null, which counts as 0.
    folded : array_like of bool, optional
        The seats that have folded, as ``(..., players)``. Their cards stay out of the deck.
    more_boards : list of cards, optional
        Further boards, each shaped like `board`. Every board plays for an equal part of each pot.
    dead : cards, optional
        Cards that are out of the deck, the same for all tables or a set for each.
    hilo : bool, default False
        Whether the best eight-or-better low takes half.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    threads : int, optional
        The most threads to use. The default is one for each core.
    progress : bool, default False
        Whether to show a progress bar.
    pot : int or array_like, default 0
        Chips in the middle that nobody has to match, such as a big-blind ante, for all tables or
        for each. They join the main pot.
    by_pot : bool, default False
        Whether to give a row for each pot.

    Returns
    -------
    ndarray of float64
        The chips that each seat expects back, as ``(..., players)``. They add up to the bets plus
        `pot`. With `by_pot` the shape is ``(..., players, players)``: a row for each pot that has
        chips, the main pot first, then rows of zeros, and last the unmatched bet going back.
        Dask arrays give a Dask array.

    Raises
    ------
    CardError
        If the cards are no legal deal, too few are left to finish the boards, every seat has
        folded, an amount is negative or not whole, `pot` has a number for each seat, or `by_pot`
        is asked of a single seat. It names the first bad row.

    Examples
    --------
    >>> of.expected_payouts(["5dQsQc7d", "KdKhAdKs"], "2d5cQhJs", [400, 500])
    array([700., 200.])
    """
    progress = check_flag("progress", progress)
    operands = [Operand(dead, DEAD)]
    operands += table_operands(hands, folded, [board, *listed_boards(more_boards)])
    call = partial(_read_payouts, read_game(hilo, rules), progress, check_flag("by_pot", by_pot))
    return route_chips(call, bets, pot, operands, np.float64, by_pot, threads)


def _read_equities(
    game: Game, progress: bool, dead: Any, hands: Any, _: None, board: Any, threads: int | None
) -> list[FloatArray]:
    seated = Seated(hands, board, ANY_BOARD, dead=dead)
    return [table_equities(seated, None, game, threads, progress)]


def _read_payouts(
    game: Game,
    progress: bool,
    by_pot: bool,
    bets: Any,
    pot: Any,
    dead: Any,
    hands: Any,
    folded: Any,
    *boards: Any,
    threads: int | None,
) -> list[FloatArray]:
    seated = seat_players(hands, boards, folded, board_sizes=ANY_BOARD, dead=dead)
    return [table_equities(seated, bets, game, threads, progress, pot, by_pot)]


def table_equities(
    seated: Seated,
    bets: Any,
    game: Game,
    threads: int | None,
    progress: bool = False,
    pot: Any = 0,
    by_pot: bool = False,
) -> FloatArray:
    """Each seat's equity or, with `bets`, its expected chips."""
    rows = result_rows(seated, by_pot)
    stakes = None if bets is None else read_stakes(bets, pot, seated)
    values = np.zeros((seated.size, *rows))

    def work(chunk: Chunk) -> int:
        # The cards are read again here, and another thread may have changed them since the check.
        tables = seated.tables(chunk)
        if (bad := _first_illegal(seated, chunk, tables)) != ALL_LEGAL:
            return bad
        if stakes is None:
            values[chunk.rows] = _mean_shares(tables, _whole_tables(tables), game)[:, 0]
        else:
            amounts = chunk.part_of(stakes.bets, 1), chunk.part_of(stakes.pot, 0)
            chips = _expected_by_pot(tables, cut_pots(tables.live, *amounts), game)
            values[chunk.rows] = chips if by_pot else chips.sum(axis=1)
        return ALL_LEGAL

    step = units_per_task(_nanoseconds_a_table(seated, game))
    if seated.size > step:  # report a bad row before the long work
        seated.run(lambda chunk: _first_illegal(seated, chunk, seated.tables(chunk)), threads)
    seated.run(work, threads, step, "Counting" if progress else None)
    return values.reshape(*seated.shape, *rows)


def _expected_by_pot(tables: TableSets, pots: Pots, game: Game) -> FloatArray:
    """[table, pot, seat], with the unmatched bet in the last row."""
    chips = _mean_shares(tables, pots.contenders, game) * pots.chips[:, :, None]
    chips[:, -1] += pots.returned
    return chips


def _mean_shares(tables: TableSets, contenders: NDArray[np.int64], game: Game) -> FloatArray:
    """[table, pot, seat]. Each board plays for an equal part, and all draw from the one deck."""
    hands, decks = tables.live, _decks(tables)
    shares = [count_pots(hands, board, decks, game, contenders) for board in tables.boards]
    return reduce(np.add, shares) / len(shares)


def _whole_tables(tables: TableSets) -> NDArray[np.int64]:
    """The contenders for a single pot, which every seat with a hand plays for."""
    seat_bits = 1 << np.arange(tables.hands.shape[1])
    return (tables.live != 0) @ seat_bits[:, None]


def _nanoseconds_a_table(seated: Seated, game: Game) -> float:
    boards = [seated.board, *seated.more_boards]
    fewest_cards = min(int(np.bitwise_count(one.sets()).min(initial=FULL_BOARD)) for one in boards)
    sized = game._replace(hole_cards=seated.hole.ids.shape[-1])
    ranks_pass, suit_pass = pass_costs(seated.players, sized, max(0, FULL_BOARD - fewest_cards))
    return len(boards) * (ranks_pass + 4 * suit_pass)


def _first_illegal(seated: Seated, chunk: Chunk, tables: TableSets) -> int:
    """The first row that is no deal. Raises for one that leaves too few cards."""
    legal = seated.legal(tables)
    fine = legal & enough_cards(tables)
    if fine.all():
        return ALL_LEGAL
    row = int(fine.argmin())
    if legal[row]:
        _refuse_crowded(tables, row, np.unravel_index(chunk.rows.start + row, seated.shape))
    return row


def enough_cards(tables: TableSets) -> NDArray[np.bool_]:
    """Where the deck can finish every board."""
    to_come = sum(FULL_BOARD - np.bitwise_count(board).astype(int) for board in tables.boards)
    return np.bitwise_count(_decks(tables)) >= to_come


def _decks(tables: TableSets) -> Sets:
    """Every seat's cards stay out, also those of one that folded."""
    gone = [*tables.hands.T, *tables.boards, 0 if tables.dead is None else tables.dead]
    return np.asarray(DECK & ~reduce(np.bitwise_or, gone))


def _refuse_crowded(tables: TableSets, row: int, index: Any) -> None:
    hands, boards = tables.hands[row], [int(board[row]) for board in tables.boards]
    dead = 0 if tables.dead is None else int(tables.dead[row])
    try:
        check_enough_cards(int(np.count_nonzero(hands)), int(hands.max()).bit_count(), boards, dead)
    except CardError as error:
        raise CardError(error.cause, as_row(index)) from None
