"""Several hands on one board: their scores, and how they split the pot."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES
from .._cards.sets import Sets
from .._compile.arguments import BytesOut, FloatsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._inputs.batch import Chunk
from .._inputs.faults import listed_boards
from .._inputs.one_hand import plain_set, plain_table
from .._inputs.routing import route
from .._inputs.seated import Seated
from .._lookup.game import Game, read_game
from .._lookup.tables import NO_LOW, NO_SCORE, ScoresOut, TablesHolder, held_tables
from .._pickles import public
from .._runtime.checks import check_count
from .._types import Cards, Rules
from .operands import table_operands
from .scores import new_scores, score_table, score_tables
from .shares import fill_shares
from .splitting import EVERY_SEAT, add_parts, winners
from .stakes import BySeat, seat_players


@public
@dataclass(frozen=True, eq=False)
class Showdown:
    """The result of `showdown`.

    Attributes
    ----------
    high : ndarray of uint16
        Each seat's high score, as ``(..., players)``. A seat that folded has 65535. With
        `more_boards` there is a leading axis of boards.
    low : ndarray of uint8 or None
        Each seat's low, or `NO_LOW`, shaped like `high`. It is None unless the game is hi-lo.
    shares : ndarray of float64
        Each seat's fraction of the pot, as ``(..., players)``.

    Examples
    --------
    >>> of.showdown(["AsKsQd2c", "9h9d3c4c"], "5s6sTdJdQc").high
    array([1600, 4526], dtype=uint16)
    """

    high: NDArray[np.uint16]
    low: NDArray[np.uint8] | None
    shares: NDArray[np.float64]


def showdown(
    hands: Cards,
    board: Cards,
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    folded: BySeat | None = None,
    more_boards: Iterable[Cards] = (),
) -> Showdown:
    """Score the hands at a table, and split the pot among them.

    Parameters
    ----------
    hands : cards
        The hands of one table, or of many as ``(..., players, cards)``. A seat whose hand is None,
        "" or all `NO_CARD` is empty, and counts as folded.
    board : cards
        Three to five cards for each table.
    hilo : bool, default False
        Whether the best eight-or-better low takes half. With no low, the high hand takes all.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    threads : int, optional
        The most threads to use. The default is one for each core.
    folded : array_like of bool, optional
        The seats that have folded, as ``(..., players)``. They win nothing.
    more_boards : list of cards, optional
        Further boards, each shaped like `board`. Every board plays for an equal part of the pot.

    Returns
    -------
    Showdown
        Each seat's scores and its share of the pot.

    Raises
    ------
    CardError
        If the cards are no legal deal, or every seat has folded. It names the first bad row.

    Examples
    --------
    >>> of.showdown(["As2sKdKh", "Ad2d9c9h"], "3c4h8sKsQc", hilo=True).shares
    array([0.75, 0.25])
    """
    game = read_game(hilo, rules)
    if threads is not None:
        check_count("threads", threads)
    boards = [board, *listed_boards(more_boards)]
    if folded is None and len(boards) == 1 and (quick := _one_table(hands, board, hilo, rules)):
        return quick
    count = len(boards)
    dtypes = [np.uint16] * count + [np.uint8] * count + [np.float64]
    *scores, shares = route(
        partial(_read_and_play, game), table_operands(hands, folded, boards), dtypes, threads
    )
    high, low = (
        np.stack(half) if count > 1 else half[0] for half in (scores[:count], scores[count:])
    )
    return Showdown(high, low if game.hilo else None, shares)


def _one_table(hands: Any, board: Any, hilo: bool, rules: str) -> Showdown | None:
    shared = plain_set(board)
    if shared.bit_count() not in BOARD_SIZES or not (held := plain_table(hands, shared)):
        return None
    high, low, shares = (
        np.empty(len(held), np.uint16),
        np.empty(len(held), np.uint8),
        np.zeros(len(held)),
    )
    show_down.unchecked(np.array(held), shared, bool(hilo), held_tables(rules), high, low, shares)
    return Showdown(high, low if hilo else None, shares)


def _read_and_play(game: Game, hands: Any, folded: Any, *boards: Any, threads: Any) -> list[Any]:
    seated = seat_players(hands, boards, folded)
    highs, lows, shares = play(seated, game, threads)
    return [*highs, *lows, shares]


def play(seated: Seated, game: Game, threads: int | None) -> list[NDArray[Any]]:
    """The high scores and lows [board, ..., seat], and the shares [..., seat]."""
    highs, lows = new_scores(1 + len(seated.more_boards), seated.size, seated.players)
    shares = np.empty(highs.shape[1:])

    def work(chunk: Chunk) -> int:
        rows = chunk.rows
        if (bad := score_tables(seated, chunk, game, highs[:, rows], lows[:, rows])) == ALL_LEGAL:
            fill_shares(highs[:, rows], lows[:, rows], game.hilo, shares[rows])
        return bad

    seated.run(work, threads)
    shape = (*seated.shape, seated.players)
    return [*(half.reshape(len(half), *shape) for half in (highs, lows)), shares.reshape(shape)]


@kernel(plain=lambda hands, *_: 30 * len(hands))
def show_down(
    hands: Sets,
    board: int,
    hilo: bool,
    holder: TablesHolder,
    highs: ScoresOut,
    lows: BytesOut,
    shares: FloatsOut,
) -> None:
    high, low = play_table(hands, board, hilo, holder[0], highs, lows)
    add_parts(high, low, 1.0, shares)


@inlined
def play_table(
    hands: Any, board: int, hilo: bool, tables: Any, highs: Any, lows: Any
) -> tuple[int, int]:
    """Write each seat's scores, its low only in hi-lo; return the winners of high and of low."""
    score_table(hands, board, hilo, tables, highs, lows)
    low = winners(lows, NO_LOW, EVERY_SEAT) if hilo else 0
    return winners(highs, NO_SCORE, EVERY_SEAT), low
