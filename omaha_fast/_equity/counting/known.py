"""Exact equity and chips at tables of known hands."""

from collections.abc import Sequence
from math import comb

import numpy as np

from ..._cards.deck import DECK, FULL_BOARD, MOST_PLAYERS
from ..._cards.sets import SeatSets, Sets
from ..._compile.arguments import FloatRows, FloatRowsOut, IntRows
from ..._compile.kernels import kernel
from ..._compile.primitives import popcount, stack_array
from ..._lookup.game import Game
from ..._lookup.tables import TablesHolder
from ..._pots.chips import cut_pots
from ..result import Totals
from ..tally import DEALS, SHARE, settle, start_tally
from .outcomes import Workspace, last_totals, tally_rows, workspace
from .rows import RowFacts, row_facts
from .runouts import Spot, admit_hand, count_flushes, start_runouts

NO_BETS = np.empty((0, 0), dtype=np.int64)


def count_known(
    hands: SeatSets, boards: Sets, decks: Sets, game: Game, bets: IntRows = NO_BETS
) -> FloatRows:
    """Each seat's equity or, with `bets`, its expected chips. An empty seat has folded."""
    out = np.empty(hands.shape)
    memory = game.holder, row_facts(game.rules), workspace()
    count_tables.unchecked(hands, boards, decks, bets, game.hilo, *memory, out)
    return out


def count_one(hands: Sequence[int], board: int, dead: int, game: Game) -> Totals:
    deck = DECK & ~(sum(hands) | board | dead)
    sets = np.array([board, deck, *hands])
    count_known(sets[None, 2:], sets[:1], sets[1:2], game)
    deals = comb(deck.bit_count(), FULL_BOARD - board.bit_count())
    return Totals(last_totals()[: len(hands)], deals)


@kernel
def count_tables(
    seated: SeatSets, boards: Sets, decks: Sets, bets: IntRows, hilo: bool,
    holder: TablesHolder, row_facts: RowFacts, workspace: Workspace, out: FloatRowsOut,
) -> None:  # fmt: skip
    """Pots nest, so one pass serves all: it admits the seats from the last pot to the first."""
    tables, facts, work = holder[0], row_facts[0], workspace[0]
    chips, seats = stack_array(MOST_PLAYERS, np.int64), stack_array(MOST_PLAYERS, np.int64)
    for table in range(len(boards)):
        hands, pots, chips[0], seats[0] = seated[table], 1, 1, 0
        for seat in range(len(hands)):
            out[table, seat] = 0
            seats[0] |= (hands[seat] != 0) << seat
        if len(bets):
            pots = cut_pots(bets[table], hands, chips, seats, out[table])
        spot = Spot(boards[table], decks[table], FULL_BOARD - popcount(boards[table]), hilo)
        start_runouts(spot, tables, facts, work)
        admitted = counted = 0
        for pot in range(pots - 1, -1, -1):
            for seat in range(len(hands)):
                if ((seats[pot] & ~admitted) >> seat) & 1:
                    admit_hand(hands[seat], seat, spot, tables, facts, work)
            admitted = seats[pot]
            start_tally(work.tally, len(hands))
            tally_rows(spot.to_come, 1.0, work)
            for suit in range(4 if popcount(admitted) > 1 else 0):
                counted = count_flushes(
                    hands, admitted, suit, counted, 1.0, spot, tables, facts, work
                )
            settle(work.tally)
            for seat in range(len(hands)):
                totals = work.tally.totals[seat]
                out[table, seat] += chips[pot] * (totals[SHARE] / (totals[DEALS] * work.tally.pot))
