"""One hand against every other: on each river, the rival's cards are counted by rank."""

import math
from math import comb
from typing import Any

import numpy as np

from ..._cards.deck import (
    DECK,
    DECK_SIZE,
    FEWEST_BOARD,
    FEWEST_HOLE,
    FULL_BOARD,
)
from ..._cards.indexes import next_subset, with_lowest
from ..._cards.sets import Sets
from ..._compile.arguments import Floats, FloatsOut
from ..._compile.helpers import subroutine
from ..._compile.kernels import kernel
from ..._compile.primitives import popcount, stack_array
from ..._lookup.game import Game
from ..._lookup.one_deal import best_pair, high, low, low_ranks, rank_row, read_board
from ..._lookup.tables import TablesHolder
from ..._pots.splitting import admit
from ..matchup import Matchup
from ..result import Totals
from ..tally import Tally, equity_of, new_tally, settle, start_tally
from .outcomes import Workspace, give_high, set_all, start_rows, tally_outcomes, workspace
from .rows import FIRST, START, RowFacts, add_completions, count_draws, row_facts, score_multisets
from .runouts import Spot

RUNOUT_ROOM = comb(DECK_SIZE - FEWEST_HOLE - FEWEST_BOARD, 2)


def count_strengths(holes: Sets, boards: Sets, game: Game) -> Floats:
    """The equity of each of these legal deals against one random hand."""
    strengths = np.empty(len(holes))
    _count(holes, boards, 0, game, new_tally(2), strengths)
    return strengths


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`, which is for one hand against any, from the flop on."""
    missing = sorted(matchup.missing(seat) for seat in matchup.seats if seat.range is None)
    applies = len(matchup.seats) == 2 and missing == [0, matchup.game.hole_cards]
    if not applies or matchup.to_come > 2:
        return math.inf
    return counting_cost(matchup.game.hole_cards, matchup.to_come)


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    first, second = (seat.known for seat in matchup.seats)
    holes, boards, tally = np.array([first | second]), np.array([matchup.board]), new_tally(2)
    _count(holes, boards, matchup.dead, matchup.game, tally, np.empty(1))
    seats = [0, 1] if first else [1, 0]
    return Totals(tally["totals"][seats], max(matchup.sizes) * matchup.runouts)


def counting_cost(hole_cards: int, to_come: int) -> float:
    """Rough nanoseconds for one hand."""
    return 10e3 * 5 ** (hole_cards - FEWEST_HOLE) * 17**to_come


def _count(holes: Sets, boards: Sets, dead: int, game: Game, tally: Tally, out: FloatsOut) -> None:
    facts = row_facts(game.rules)
    count_rivals(holes, boards, dead, game.hilo, game.holder, facts, workspace(), tally, out)


@kernel
def count_rivals(
    holes: Sets,
    boards: Sets,
    dead: int,
    hilo: bool,
    holder: TablesHolder,
    row_facts: RowFacts,
    workspace: Workspace,
    tally: Tally,
    out: FloatsOut,
) -> None:
    """Write each row's equity to `out`. `tally` ends with the totals of the last row.

    Runouts that agree in their ranks, and in their cards of a flush's suit, are counted once.
    """
    tables, facts, work = holder[0], row_facts[0], workspace[0]
    keys, examples = stack_array(RUNOUT_ROOM, np.int64), stack_array(RUNOUT_ROOM, np.int64)
    copies = stack_array(RUNOUT_ROOM, np.int64)
    for row in range(len(out)):
        hole, board, kinds = holes[row], boards[row], 0
        deck = DECK & ~(hole | board | dead)
        runout = with_lowest(0, deck, FULL_BOARD - popcount(board))
        while runout or not kinds:
            suited = runout & read_board(board | runout, tables)[1]
            key = (rank_row(runout, tables) << DECK_SIZE) | suited
            kind, keys[kinds] = 0, key
            while keys[kind] != key:
                kind += 1
            if kind == kinds:
                examples[kind], copies[kind], kinds = runout, 0, kinds + 1
            copies[kind] += 1
            runout = next_subset(runout, deck)
        start_tally(tally, 2)
        for kind in range(kinds):
            spot = Spot(board | examples[kind], deck & ~examples[kind], popcount(hole), hilo)
            count_river(hole, spot, float(copies[kind]), tables, facts, work, tally)
        settle(tally)
        out[row] = equity_of(tally, 0)


@subroutine
def count_river(
    hole: int, spot: Spot, weight: float, tables: Any, facts: Any, work: Any, tally: Tally
) -> None:
    """Tally `hole` in seat 0 against every hand in seat 1. The cards to come are that hand's."""
    board, deck, size, hilo = spot
    start_rows(deck, size, work)
    length, scores, ours = work.length, work.scores, high(hole, board, tables)
    row, suit = read_board(board, tables)
    set_all(length, scores, ours)
    admit(length, scores, work.best, work.highs, 0)
    score_multisets(tables.unsuited[row], size, work.partners, work.by_size)
    admit(length, work.by_size[START[size] :], work.best, work.highs, 1)
    if hilo:
        set_all(length, scores, low(hole, board, tables))
        admit(length, scores, work.best_low, work.lows, 0)
        held, lows = facts.lows[FIRST[size] :], tables.low[low_ranks(board)]
        for hand in range(length):
            scores[hand] = lows[held[hand]]
        admit(length, scores, work.best_low, work.lows, 1)
    tally_outcomes(size, weight, work, tally)
    if not suit:
        return

    # A flush that beats our hand wins, whatever else the rival has. Two flushes never tie.
    count_draws(deck & ~suit, 0, 0, size - 2, work.others)
    set_all(length, work.moved, 0)
    flushes = tables.suited[rank_row(board & suit, tables)]
    for suited in range(2, min(size, popcount(deck & suit)) + 1):
        cards = with_lowest(0, deck & suit, suited)
        while cards:
            if best_pair(flushes, cards) < ours:
                add_completions(
                    rank_row(cards, tables), suited, size, work.others[0], facts, work.moved
                )
            cards = next_subset(cards, deck & suit)
    give_high(work.moved, 1, 0, weight, work, tally)
