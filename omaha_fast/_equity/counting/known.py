"""Exact equity at tables of known hands."""

from collections.abc import Sequence
from math import comb
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import FULL_BOARD
from ..._cards.sets import SeatSets, Sets
from ..._compile.arguments import Array, FloatRows, IntRows
from ..._compile.kernels import kernel, worth_compiling
from ..._compile.primitives import popcount
from ..._lookup.game import Game
from ..._lookup.one_deal import PLAIN_DEAL
from ..._lookup.tables import TablesHolder, held_tables
from ..._pots.splitting import EVERY_SEAT
from ..boards import play_runouts
from ..matchup import Matchup
from ..result import Totals
from ..tally import COLUMNS, DEALS, SHARE, pot_size, settle, start_tally
from .outcomes import Workspace, tally_outcomes, workspace
from .rows import RowFacts, row_facts
from .runouts import Spot, admit_hand, count_flushes, start_runouts

ONE_POT = np.array([[EVERY_SEAT]])
PotTotalsOut = Annotated[NDArray[np.float64], Array(np.float64, 4, writable=True)]


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    hands = [seat.known for seat in matchup.seats]
    totals, deals = count_table(hands, matchup.board, matchup.unseen, matchup.game)
    return Totals(totals.T, deals)


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`, at the fullest table."""
    return 1e6


def count_table(hands: Sequence[int], board: int, deck: int, game: Game) -> tuple[FloatRows, int]:
    """The totals [column, player], and the number of deals."""
    deals = comb(deck.bit_count(), FULL_BOARD - board.bit_count())
    # Counting is done in vectors, which need numba. A few runouts are played sooner than it loads.
    if not worth_compiling(2 * PLAIN_DEAL * len(hands) * deals):  # twice, for the tally
        return play_runouts(hands, [board], deck, game)[0].T, deals
    totals = np.empty((1, 1, COLUMNS, len(hands)))
    known = np.array([[board, deck, *hands]], np.int64)
    hilo, rules, _ = game
    count_tables.unchecked(
        known, ONE_POT, hilo, held_tables(rules), row_facts(rules), workspace(), totals
    )
    return totals[0, 0], deals


def count_known(hands: SeatSets, boards: Sets, decks: Sets, game: Game) -> FloatRows:
    """Each seat's equity [table, seat]. An empty seat has folded."""
    contenders = (hands != 0) @ (1 << np.arange(hands.shape[1]))
    return count_pots(hands, boards, decks, game, contenders[:, None])[:, 0]


def count_pots(
    hands: SeatSets, boards: Sets, decks: Sets, game: Game, contenders: IntRows
) -> NDArray[np.float64]:
    """Each seat's share [table, pot, seat].

    `contenders[table, pot]` has a bit for each seat that plays for that pot. The main pot comes
    first, each later one has some of the seats of the one before, and a pot with none is skipped.
    """
    players = hands.shape[1]
    known = np.ascontiguousarray(np.column_stack([boards, decks, hands]))
    contenders = np.ascontiguousarray(contenders)
    totals = np.zeros((*contenders.shape, max(SHARE, DEALS) + 1, players))
    memory = game.holder, row_facts(game.rules), workspace()
    count_tables(known, contenders, game.hilo, *memory, totals)
    return totals[:, :, SHARE] / (np.maximum(totals[:, :, DEALS], 1) * pot_size(players))


@kernel
def count_tables(
    known: IntRows,
    contenders: IntRows,
    hilo: bool,
    holder: TablesHolder,
    row_facts: RowFacts,
    workspace: Workspace,
    totals: PotTotalsOut,
) -> None:
    """Fill totals[table, pot, column, seat], for as many columns as it has.

    A row of `known` is a board, a deck and the hands. Pots nest, so one pass serves all: it admits
    the seats from the last pot to the first.
    """
    tables, facts, work = holder[0], row_facts[0], workspace[0]
    tally, players = work.tally, known.shape[1] - 2
    for table in range(len(known)):
        board, hands = known[table, 0], known[table, 2:]
        spot = Spot(board, known[table, 1], FULL_BOARD - popcount(board), hilo)
        start_runouts(spot, tables, facts, work)
        admitted = counted_suits = 0
        for pot in range(contenders.shape[1] - 1, -1, -1):
            seats = contenders[table, pot]
            if not seats:
                continue
            for seat in range(players):
                if ((seats & ~admitted) >> seat) & 1:
                    admit_hand(hands[seat], seat, spot, tables, facts, work)
            admitted = seats
            start_tally(tally, players)
            tally_outcomes(spot.to_come, 1.0, work, tally)
            for suit in range(4 if popcount(seats) > 1 else 0):
                counted_suits = count_flushes(
                    hands, seats, suit, counted_suits, 1.0, spot, tables, facts, work, tally
                )
            settle(tally)
            for seat in range(players):
                for column in range(totals.shape[2]):
                    totals[table, pot, column, seat] = tally.totals[seat, column]
