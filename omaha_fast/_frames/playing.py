"""Find the legal rows among tables of card sets, and play them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ANY_BOARD, BOARD_SIZES, FEWEST_BOARD
from .._equity.all_ins import enough_cards, table_equities
from .._inputs.batch import Deals
from .._inputs.cards import CardRows
from .._inputs.seated import Seated, TableSets
from .._lookup.game import Game
from .._pots.paying import pay_scored
from .._pots.payouts import table_payouts
from .._pots.showdown import play
from .._runtime.errors import CardError
from .._scoring.batches import score_batch
from .bets import Amounts
from .results import NO_HIGH, NO_VALUE, Results, Wanted

LAST_SEAT = np.array([-1])  # has the button, so odd chips go to the earlier columns


def score_one_seat(hands: CardRows, boards: CardRows, game: Game) -> Results | None:
    """The usual block, one column of hands, needs no showdown. None if any row is bad."""
    try:
        deals = Deals(hands, boards)
        results = {"score": score_batch(deals, game, 1, None)[:, None]}
    except CardError:
        return None
    if game.hilo:
        results["low"] = score_batch(deals, game, 1, None, low=True)[:, None]
    return results


def board_sizes(wanted: Wanted, contested: bool = True) -> range:
    """Equity deals the rest of a board, and a pot that one seat is left in needs none."""
    is_won = wanted.chip is not None and not contested
    return ANY_BOARD if wanted.equity or is_won else BOARD_SIZES


def legal_rows(sets: TableSets, wanted: Wanted, problems: dict[int, str]) -> NDArray[np.bool_]:
    """The rows that are deals, and not among `problems`."""
    legal = np.zeros(len(sets.hands), dtype=np.bool_)
    for own, rows in _by_number_of_boards(sets):
        rows &= _seated(own, slice(0), wanted).legal(own)
        if wanted.equity:
            for row in np.flatnonzero(rows & ~enough_cards(own)).tolist():
                problems.setdefault(row, "too few cards are left to finish the board")
        legal |= rows
    legal[list(problems)] = False
    return legal


def play_rows(
    sets: TableSets,
    legal: NDArray[np.bool_],
    amounts: Amounts | None,
    wanted: Wanted,
    threads: int | None,
) -> Results:
    """The results of the `legal` rows."""
    game, shape = wanted.game, sets.hands.shape
    results: Results = {
        "score": np.full(shape, NO_HIGH, np.uint16),
        "low": np.zeros(shape, np.uint8),
        "share": np.zeros(shape),
        "equity": np.full(shape, NO_VALUE, np.float64),
        "payout": np.full(shape, NO_VALUE, np.int64),
        "expected": np.full(shape, NO_VALUE, np.float64),
    }
    for own, rows in _by_number_of_boards(sets):
        rows &= legal
        has_flops = (np.bitwise_count(own.boards) >= FEWEST_BOARD).all(axis=0)
        shown, unshown = _index(rows & has_flops), _index(rows & ~has_flops)
        highs, lows, results["share"][shown] = play(_seated(own, shown, wanted), game, 1)
        results["score"][shown], results["low"][shown] = highs[0], lows[0]

        if wanted.equity:
            seated = _seated(own, rows, wanted)
            results["equity"][rows] = table_equities(seated, None, game, threads)
            if amounts is not None:
                chips = table_equities(
                    seated, amounts.bets[rows], game, threads, pot=amounts.pot[rows]
                )
                results["expected"][rows] = chips * float(amounts.chip)
        elif amounts is not None:
            bets, pot = amounts.bets, amounts.pot
            results["payout"][shown] = pay_scored(
                highs, lows, bets[shown], pot[shown], LAST_SEAT, game.hilo
            )
            results["payout"][unshown] = table_payouts(
                _seated(own, unshown, wanted), bets[unshown], -1, game, 1, pot=pot[unshown]
            )

    empty_seats = sets.hands == 0
    np.putmask(results["score"], empty_seats, NO_HIGH)
    np.putmask(results["equity"], empty_seats, NO_VALUE)
    return results


def _by_number_of_boards(sets: TableSets) -> list[tuple[TableSets, NDArray[np.bool_]]]:
    """The sets with one board and with two, each with the rows that have so many."""
    if len(sets.boards) == 1:
        return [(sets, np.ones(len(sets.hands), dtype=np.bool_))]
    has_second = sets.boards[1] != 0
    return [(sets._replace(boards=sets.boards[:1]), ~has_second), (sets, has_second)]


def _index(rows: NDArray[np.bool_]) -> slice | NDArray[np.intp]:
    """A slice takes every row without a copy."""
    return slice(None) if rows.all() else np.flatnonzero(rows)


def _seated(sets: TableSets, rows: Any, wanted: Wanted) -> Seated:
    board, *more_boards = (CardRows.of_sets(board[rows]) for board in sets.boards)
    return Seated(
        CardRows.of_sets(sets.hands[rows]),
        board,
        board_sizes(wanted),
        more_boards=more_boards,
        uncontested=wanted.chip is not None,
    )
