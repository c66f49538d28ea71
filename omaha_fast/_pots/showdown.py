"""Several hands on one board: their scores, and how they split the pot."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL
from .._cards.sets import IdsOut, SeatSets, Sets
from .._compile.arguments import FloatRowsOut, array
from .._compile.kernels import kernel
from .._inputs.batch import CHUNK, Chunk, Seated
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, route
from .._lookup.game import Game, read_game
from .._lookup.one_deal import high_on, low, read_board
from .._lookup.tables import NO_LOW, Tables
from .splitting import high_winners, low_winners, share

SeatScoresOut = Annotated[Any, array(np.uint16, 2, writable=True)]
RESULTS = np.uint16, np.uint8, np.float64


@dataclass(frozen=True, eq=False)
class Showdown:
    """Arrays of shape (..., players). `low` is None unless the game is hi-lo."""

    __module__ = "omaha_fast"

    high: NDArray[np.uint16]
    low: NDArray[np.uint8] | None
    shares: NDArray[np.float64]


def showdown(
    hands: Any,
    board: Any,
    *,
    hilo: bool = False,
    rules: str = "standard",
    threads: int | None = None,
) -> Showdown:
    """Score hands of shape (..., players, cards) and split the pot among them.

    In hi-lo each half goes to its winners; with no low, high takes all.

    >>> showdown(["As2sKdKh", "Ad2d9c9h"], "3c4h8sKsQc", hilo=True).shares
    array([0.75, 0.25])
    """
    game = read_game(hilo, rules)
    operands = Operand(hands, HAND, seated=True), Operand(board, BOARD)
    high, low, shares = route(partial(_read_and_play, game), operands, RESULTS, threads)
    return Showdown(high, low if game.hilo else None, shares)


def _read_and_play(game: Game, hands: Any, board: Any, threads: int | None) -> list[NDArray[Any]]:
    return play(Seated(hands, board), game, threads)


def play(seated: Seated, game: Game, threads: int | None) -> list[NDArray[Any]]:
    """The high scores, lows and shares at each table."""
    results = [np.empty((seated.size, seated.players), dtype) for dtype in RESULTS]

    def work(chunk: Chunk) -> int:
        held, boards = seated.sets(chunk)
        bad = seated.first_illegal(held, boards)
        if bad == ALL_LEGAL:
            show_down(held, boards, game.hilo, game.tables, *(part[chunk.rows] for part in results))
        return bad

    seated.run(work, threads, CHUNK // 2)
    return [part.reshape(*seated.shape, seated.players) for part in results]


@kernel
def show_down(
    hands: SeatSets,
    boards: Sets,
    hilo: bool,
    tables: Tables,
    highs: SeatScoresOut,
    lows: IdsOut,
    shares: FloatRowsOut,
) -> None:
    """Scores and shares at legal tables. An empty seat gets NO_SCORE, NO_LOW and nothing."""
    players = hands.shape[1]
    for table in range(len(boards)):
        board = boards[table]
        row, suit = read_board(board, tables)
        for seat in range(players):
            highs[table, seat] = high_on(hands[table, seat], board, row, suit, tables)
            lows[table, seat] = low(hands[table, seat], board, tables) if hilo else NO_LOW
        best_high, best_low = high_winners(highs[table], players), low_winners(lows[table], players)
        for seat in range(players):
            shares[table, seat] = share(seat, best_high, best_low, 1.0)
