"""Several hands on one board: their scores, and how they split the pot."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES
from .._cards.sets import IdsOut, SeatSets, Sets
from .._compile.arguments import Array, FloatRowsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._inputs.batch import Chunk
from .._inputs.faults import HAND, board_name, listed_boards
from .._inputs.one_hand import plain_set, plain_table
from .._inputs.routing import Operand, route
from .._inputs.seated import Seated, TableSets
from .._lookup.game import Game, read_game
from .._lookup.one_deal import high_on, low, prefetch_row, rank_row, read_board
from .._lookup.tables import NO_LOW, NO_SCORE, TablesHolder, held_tables
from .._runtime.threads import thread_count
from .splitting import EVERY_SEAT, winners, write_shares

TABLES_PER_CHUNK = 1 << 13
SeatScoresOut = Annotated[Any, Array(np.uint16, 2, writable=True)]


@dataclass(frozen=True, eq=False)
class Showdown:
    """Arrays of shape (..., players). `low` is None unless the game is hi-lo.

    With `more_boards`, `high` and `low` have a leading axis of boards.
    """

    __module__ = "omaha_fast"

    high: NDArray[np.uint16]
    low: NDArray[np.uint8] | None
    shares: NDArray[np.float64]


def showdown(
    hands: Any, board: Any, *, hilo: bool = False, rules: str = "standard",
    threads: int | None = None, folded: Any = None, more_boards: Iterable[Any] = (),
) -> Showdown:  # fmt: skip
    """Score hands of shape (..., players, cards) and split the pot among them.

    In hi-lo each half goes to its winners; with no low, high takes all. A seat that is `folded`
    wins nothing and needs no hand. With `more_boards`, each board plays for an equal part.

    >>> showdown(["As2sKdKh", "Ad2d9c9h"], "3c4h8sKsQc", hilo=True).shares
    array([0.75, 0.25])
    """
    if threads is not None:
        thread_count(threads)
    boards = [board, *listed_boards(more_boards)]
    if folded is None and len(boards) == 1 and (quick := _one_table(hands, board, hilo, rules)):
        return quick
    game, count = read_game(hilo, rules), len(boards)
    dtypes = [np.uint16] * count + [np.uint8] * count + [np.float64]
    *scores, shares = route(
        partial(_read_and_play, game), table_operands(hands, folded, boards), dtypes, threads
    )
    high, low = (
        np.stack(half) if count > 1 else half[0] for half in (scores[:count], scores[count:])
    )
    return Showdown(high, low if game.hilo else None, shares)


def table_operands(hands: Any, folded: Any, boards: list[Any]) -> list[Operand]:
    named = [Operand(board, board_name(number)) for number, board in enumerate(boards)]
    return [Operand(hands, HAND, seated=True), Operand(folded, "folded", True, False), *named]


def _one_table(hands: Any, board: Any, hilo: bool, rules: str) -> Showdown | None:
    shared = plain_set(board)
    if shared.bit_count() not in BOARD_SIZES or not (held := plain_table(hands, shared)):
        return None
    shape, sets = (1, len(held)), np.array([shared, *held])
    high, low, shares = np.empty(shape, np.uint16), np.empty(shape, np.uint8), np.empty(shape)
    show_down.unchecked(sets[None, 1:], sets[:1], bool(hilo), held_tables(rules), high, low, shares)
    return Showdown(high[0], low[0] if hilo else None, shares[0])


def _read_and_play(game: Game, hands: Any, folded: Any, *boards: Any, threads: Any) -> list[Any]:
    seated = Seated(hands, boards[0], more_boards=boards[1:], folded=folded)
    highs, lows, shares = play(seated, game, threads)
    return [*highs, *lows, shares]


def play(seated: Seated, game: Game, threads: int | None) -> list[NDArray[Any]]:
    """The high scores and lows [board, ..., seat], and the shares [..., seat]."""
    highs, lows, shares = new_results(1 + len(seated.more_boards), seated.size, seated.players)

    def work(chunk: Chunk) -> int:
        tables, rows = seated.tables(chunk), chunk.rows
        if (bad := seated.first_illegal(tables)) == ALL_LEGAL:
            play_tables(tables, game, highs[:, rows], lows[:, rows], shares[rows])
        return bad

    seated.run(work, threads, TABLES_PER_CHUNK)
    shape = (*seated.shape, seated.players)
    return [*(half.reshape(len(half), *shape) for half in (highs, lows)), shares.reshape(shape)]


def new_results(boards: int, tables: int, players: int) -> tuple[Any, Any, Any]:
    shape = (boards, tables, players)
    return np.empty(shape, np.uint16), np.empty(shape, np.uint8), np.empty(shape[1:])


def play_tables(tables: TableSets, game: Game, highs: Any, lows: Any, shares: Any) -> None:
    hands = tables.live
    for number, board in enumerate(tables.boards):
        part = np.empty_like(shares) if number else shares
        show_down(hands, board, game.hilo, game.holder, highs[number], lows[number], part)
        if number:
            shares += part
    if len(tables.boards) > 1:
        shares /= len(tables.boards)


@kernel(plain=lambda hands, *_: 30 * hands.size)
def show_down(
    hands: SeatSets, boards: Sets, hilo: bool, holder: TablesHolder,
    highs: SeatScoresOut, lows: IdsOut, shares: FloatRowsOut,
) -> None:  # fmt: skip
    """Scores and shares at legal tables. An empty seat gets NO_SCORE, NO_LOW and nothing."""
    tables = holder[0]
    for table in range(len(boards)):
        ahead = int(boards[min(table + 3, len(boards) - 1)])
        prefetch_row(tables.unsuited, rank_row(ahead, tables))
        won = play_table(hands[table], int(boards[table]), hilo, tables, highs[table], lows[table])
        write_shares(won[0], won[1], shares[table])


@inlined
def play_table(
    hands: Any, board: int, hilo: bool, tables: Any, highs: Any, lows: Any
) -> tuple[int, int]:
    """Write each seat's scores, its low only in hi-lo; return the winners of high and of low."""
    row, suit = read_board(board, tables)
    for seat in range(len(hands)):
        highs[seat] = high_on(int(hands[seat]), board, row, suit, tables)
    if not hilo:
        return winners(highs, NO_SCORE, EVERY_SEAT), 0
    for seat in range(len(hands)):
        lows[seat] = low(int(hands[seat]), board, tables)
    return winners(highs, NO_SCORE, EVERY_SEAT), winners(lows, NO_LOW, EVERY_SEAT)
