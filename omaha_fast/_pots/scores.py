"""Check tables of hands, and score every seat on every board."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, FEWEST_BOARD
from .._cards.rows import narrowed
from .._cards.sets import WORTH_VECTORS, IdsOut, SeatSets, Sets
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._inputs.batch import Chunk, filled
from .._inputs.seated import Seated
from .._lookup.game import Game
from .._lookup.one_deal import high_on, low, prefetch_row, rank_row, read_board
from .._lookup.tables import NO_LOW, NO_SCORE, WORST_SCORE, ScoreRowsOut, TablesHolder
from .._scoring.staged import SHAPES, batch_kernel


def new_scores(
    boards: int, tables: int, players: int
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    shape = (boards, tables, players)
    return np.empty(shape, np.uint16), np.empty(shape, np.uint8)


def score_tables(seated: Seated, chunk: Chunk, game: Game, highs: Any, lows: Any) -> int:
    """Fill [board, table, seat], and return the first illegal table or ALL_LEGAL.

    A seat that is out gets NO_SCORE and NO_LOW. Lows are filled in hi-lo only.
    """
    if _score_in_vectors(seated, chunk, game, highs, lows):
        return ALL_LEGAL
    tables = seated.tables(chunk)
    if (bad := seated.first_illegal(tables)) == ALL_LEGAL:
        hands = tables.live
        for number, board in enumerate(tables.boards):
            score_seats(hands, board, game.hilo, game.holder, highs[number], lows[number])
            if (np.bitwise_count(board) < FEWEST_BOARD).any():  # a last seat wins with no score
                np.minimum(highs[number], WORST_SCORE, out=highs[number], where=hands != 0)
    return bad


def _score_in_vectors(seated: Seated, chunk: Chunk, game: Game, highs: Any, lows: Any) -> bool:
    """Give the tables to the batch kernel, if they are many, full and plainly legal."""
    deals, cards = chunk.size * seated.players, chunk.hole.shape[-1]
    if deals < WORTH_VECTORS:
        return False
    # So many deals are far more than the kernel's GROUP of tables, at any number of players.
    hands = filled(chunk.hole, chunk.size).reshape(deals, cards)
    more_boards = (narrowed(chunk.part_of(more.ids, 1)) for more in seated.more_boards)
    for number, board in enumerate([filled(chunk.board, chunk.size), *more_boards]):
        if (cards, board.shape[1]) not in SHAPES:
            return False
        for is_low, scores in [(False, highs), (True, lows)][: 1 + game.hilo]:
            score_deals = batch_kernel((cards, board.shape[1], is_low))
            apart = number == 0 and not is_low  # once is enough
            if (
                score_deals(hands, board, apart, game.holder, scores[number].reshape(-1))
                != ALL_LEGAL
            ):
                return False
    if seated.folded is None:
        return True
    folded = chunk.part_of(seated.folded, 1)
    # Every bit of NO_SCORE and NO_LOW is set.
    highs |= folded * np.uint16(NO_SCORE)
    lows |= folded * np.uint8(NO_LOW)
    return not reduce(np.logical_and, folded.T).any()


@kernel(plain=lambda hands, *_: 20 * hands.size)
def score_seats(
    hands: SeatSets,
    boards: Sets,
    hilo: bool,
    holder: TablesHolder,
    highs: ScoreRowsOut,
    lows: IdsOut,
) -> None:
    tables = holder[0]
    for table in range(len(boards)):
        ahead = int(boards[min(table + 3, len(boards) - 1)])
        prefetch_row(tables.unsuited, rank_row(ahead, tables))
        score_table(hands[table], int(boards[table]), hilo, tables, highs[table], lows[table])


@inlined
def score_table(hands: Any, board: int, hilo: bool, tables: Any, highs: Any, lows: Any) -> None:
    row, suit = read_board(board, tables)
    for seat in range(len(hands)):
        highs[seat] = high_on(int(hands[seat]), board, row, suit, tables)
    if hilo:
        for seat in range(len(hands)):
            lows[seat] = low(int(hands[seat]), board, tables)
