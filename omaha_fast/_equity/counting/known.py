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
from ..._lookup.tables import TablesHolder, held_tables
from ..._pots.chips import cut_pots
from ..tally import equity_of, settle, start_tally
from .outcomes import Workspace, last_totals, tally_rows, workspace
from .rows import RowFacts, row_facts
from .runouts import Spot, admit_hand, count_flushes, start_runouts

NO_BETS = np.empty((0, 0), dtype=np.int64)
UNREAD = np.empty((1, MOST_PLAYERS))


def count_known(
    hands: SeatSets, boards: Sets, decks: Sets, game: Game, bets: IntRows = NO_BETS
) -> FloatRows:
    """Each seat's equity or, with `bets`, its expected chips. An empty seat has folded."""
    out, known = np.empty(hands.shape), np.column_stack([boards, decks, hands])
    memory = game.holder, row_facts(game.rules), workspace()
    count_tables(np.ascontiguousarray(known), bets, game.hilo, *memory, out)
    return out


def count_one(hands: Sequence[int], board: int, dead: int, game: Game) -> tuple[FloatRows, int]:
    """The tally's columns, which last until this thread counts again, and the number of deals."""
    deck, (hilo, rules, _) = DECK & ~(sum(hands) | board | dead), game
    count_tables.unchecked(
        np.array([[board, deck, *hands]]), NO_BETS, hilo, held_tables(rules), row_facts(rules),
        workspace(), UNREAD,
    )  # fmt: skip
    return last_totals()[: len(hands)], comb(deck.bit_count(), FULL_BOARD - board.bit_count())


@kernel
def count_tables(
    known: IntRows, bets: IntRows, hilo: bool,
    holder: TablesHolder, row_facts: RowFacts, workspace: Workspace, out: FloatRowsOut,
) -> None:  # fmt: skip
    """A row of `known` is a board, a deck and the hands.

    Pots nest, so one pass serves all: it admits the seats from the last pot to the first.
    """
    tables, facts, work = holder[0], row_facts[0], workspace[0]
    chips, seats = stack_array(MOST_PLAYERS, np.int64), stack_array(MOST_PLAYERS, np.int64)
    for table in range(len(known)):
        board, deck, hands = known[table, 0], known[table, 1], known[table, 2:]
        pots, chips[0], seats[0] = 1, 1, 0
        for seat in range(len(hands)):
            out[table, seat] = 0
            seats[0] |= (hands[seat] != 0) << seat
        if len(bets):
            pots = cut_pots(bets[table], hands, chips, seats, out[table])
        spot = Spot(board, deck, FULL_BOARD - popcount(board), hilo)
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
                out[table, seat] += chips[pot] * equity_of(work.tally, seat)
