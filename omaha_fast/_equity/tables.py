"""Exact equity and expected chips, for batches of tables of known hands."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, ANY_BOARD, DECK, FULL_BOARD
from .._cards.sets import Sets
from .._compile.arguments import Floats
from .._inputs.batch import Chunk
from .._inputs.faults import DEAD, listed_boards
from .._inputs.routing import Operand, route
from .._inputs.seated import Seated, TableSets
from .._lookup.game import Game, read_game
from .._pots.chips import read_bets
from .._pots.showdown import table_operands
from .._runtime.errors import CardError, as_row
from .._runtime.threads import units_per_task
from .counting.counted import pass_costs
from .counting.known import NO_BETS, count_known
from .matchup import check_enough_cards


def batch_equity(
    hands: Any, boards: Any, *, hilo: bool = False, rules: str = "standard",
    threads: int | None = None, progress: bool = False, dead: Any = None,
) -> Any:  # fmt: skip
    """The exact equities (n, players) of known hands (n, players, k) on boards (n, 0 to 5).

    `dead` is the same for all tables, or one for each.

    >>> batch_equity([["5dQsQc7d", "KdKhAdKs"]], ["2d5cQhJs"])
    array([[0.875, 0.125]])
    """
    operands = [Operand(None, "bets"), Operand(dead, DEAD), *table_operands(hands, None, [boards])]
    call = partial(_read_and_count, read_game(hilo, rules), progress)
    return route(call, operands, [np.float64], threads)[0]


def expected_payouts(
    hands: Any, board: Any, bets: Any, *, folded: Any = None, more_boards: Iterable[Any] = (),
    dead: Any = None, hilo: bool = False, rules: str = "standard", threads: int | None = None,
    progress: bool = False,
) -> Any:  # fmt: skip
    """The exact mean of `payouts` over the cards to come, as float64, with no odd chips.

    >>> expected_payouts(["5dQsQc7d", "KdKhAdKs"], "2d5cQhJs", [400, 500])
    array([700., 200.])
    """
    if bets is None:
        raise CardError("bets must have the chips that each seat put in, not None")
    operands = [Operand(bets, "bets", True, False), Operand(dead, DEAD)]
    operands += table_operands(hands, folded, [board, *listed_boards(more_boards)])
    call = partial(_read_and_count, read_game(hilo, rules), progress)
    return route(call, operands, [np.float64], threads)[0]


def _read_and_count(
    game: Game, progress: bool, bets: Any, dead: Any, hands: Any, folded: Any, *boards: Any,
    threads: int | None,
) -> list[Floats]:  # fmt: skip
    seated = Seated(
        hands, boards[0], ANY_BOARD, vacancies=bets is not None, more_boards=boards[1:],
        dead=dead, folded=folded,
    )  # fmt: skip
    return [table_equities(seated, bets, game, threads, progress)]


def table_equities(
    seated: Seated, bets: Any, game: Game, threads: int | None, progress: bool = False
) -> Floats:
    """Each seat's equity or, with `bets`, its expected chips."""
    bets = None if bets is None else read_bets(bets, seated)
    values = np.zeros((seated.size, seated.players))

    def check(chunk: Chunk) -> int:
        tables = seated.tables(chunk)
        legal = seated.legal(tables)
        fine = legal & enough_cards(tables)
        if not fine.all() and legal[row := int(fine.argmin())]:
            _refuse_crowded(tables, row, np.unravel_index(chunk.rows.start + row, seated.shape))
        return ALL_LEGAL if fine.all() else row

    def work(chunk: Chunk) -> int:
        tables = seated.tables(chunk)
        stakes, decks = NO_BETS if bets is None else chunk.part_of(bets, 1), _decks(tables)
        for board in tables.boards:  # each board plays for an equal part, from the one deck
            values[chunk.rows] += count_known(tables.live, board, decks, game, stakes)
        values[chunk.rows] /= len(tables.boards)
        return ALL_LEGAL

    seated.run(check, threads)  # so that a bad row is reported before the long work
    boards = [seated.board, *seated.more_boards]
    to_come = max(FULL_BOARD if b.padded else max(0, FULL_BOARD - b.ids.shape[-1]) for b in boards)
    sized = game._replace(hole_cards=seated.hole.ids.shape[-1])
    ranks_pass, suit_pass = pass_costs(seated.players, sized, to_come)
    step = units_per_task(len(boards) * (ranks_pass + 4 * suit_pass))
    seated.run(work, threads, step, "Counting" if progress else None)
    return values.reshape(*seated.shape, seated.players)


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
