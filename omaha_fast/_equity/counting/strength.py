"""One hand against every other: on each river, the rival's cards are counted by rank."""

import math
from functools import partial
from math import comb
from typing import Any

import numpy as np

from ..._cards.deck import (
    ALL_LEGAL,
    DECK,
    DECK_SIZE,
    FEWEST_BOARD,
    FEWEST_HOLE,
    FULL_BOARD,
    MOST_CARDS,
)
from ..._cards.indexes import next_subset, with_lowest
from ..._cards.legality import first_illegal, mark_deals
from ..._cards.sets import Sets
from ..._compile.arguments import FloatsOut
from ..._compile.helpers import subroutine
from ..._compile.kernels import kernel
from ..._compile.primitives import popcount, stack_array
from ..._inputs.batch import Chunk, Deals
from ..._inputs.faults import BOARD, HAND
from ..._inputs.routing import Operand, route
from ..._lookup.game import Game, read_game
from ..._lookup.one_deal import best_pair, high, low, low_ranks, rank_row, read_board
from ..._lookup.tables import TablesHolder
from ..._pots.splitting import admit
from ..._runtime.threads import units_per_task
from ..matchup import Matchup
from ..result import Totals
from ..tally import equity_of, settle, start_tally
from .outcomes import Workspace, hand_over, last_totals, set_all, start_rows, tally_rows, workspace
from .rows import FIRST, START, RowFacts, add_completions, count_draws, row_facts, score_multisets
from .runouts import Spot

RUNOUT_ROOM = comb(DECK_SIZE - FEWEST_HOLE - FEWEST_BOARD, 2)


def hand_strength(
    hole: Any, board: Any, *, hilo: bool = False, rules: str = "standard",
    threads: int | None = None, progress: bool = False,
) -> Any:  # fmt: skip
    """The exact equity of each hand against one random hand, on a board of three to five cards.

    One deal gives a float, a batch a float64 array.

    >>> round(hand_strength("AsAhKsKh", "Qs7d2h"), 4)
    0.6971
    """
    call = partial(_read_and_count, read_game(hilo, rules), progress)
    return route(call, [Operand(hole, HAND), Operand(board, BOARD)], [np.float64], threads)[0]


def _read_and_count(game: Game, progress: bool, hole: Any, board: Any, threads: Any) -> list[Any]:
    deals = Deals(hole, board)
    equities = np.empty(deals.size)

    def check(chunk: Chunk) -> int:
        mark_deals(*deals.sets(chunk), legal := np.empty(chunk.size, dtype=np.bool_))
        return first_illegal(legal)

    def work(chunk: Chunk) -> int:
        _count(*deals.sets(chunk), 0, game, equities[chunk.rows])
        return ALL_LEGAL

    deals.run(check, threads)  # so that a bad row is reported before the long work
    to_come = FULL_BOARD - (FEWEST_BOARD if deals.board.padded else deals.board.ids.shape[-1])
    step = units_per_task(_cost(min(deals.hole.ids.shape[-1], MOST_CARDS), to_come))
    deals.run(work, threads, step, "Counting" if progress else None)
    return [equities.reshape(deals.shape) if deals.shape else equities.item()]


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`, which is for one hand against any, from the flop on."""
    missing = sorted(matchup.missing(seat) for seat in matchup.seats if seat.range is None)
    applies = len(matchup.seats) == 2 and missing == [0, matchup.game.hole_cards]
    return _cost(missing[1], matchup.to_come) if applies and matchup.to_come <= 2 else math.inf


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    first, second = (seat.known for seat in matchup.seats)
    _count(
        np.array([first | second]),
        np.array([matchup.board]),
        matchup.dead,
        matchup.game,
        np.empty(1),
    )
    return Totals(last_totals()[[0, 1] if first else [1, 0]], max(matchup.sizes) * matchup.runouts)


def _cost(hole_cards: int, to_come: int) -> float:
    return 10e3 * 5 ** (hole_cards - FEWEST_HOLE) * 17 ** max(0, to_come)


def _count(holes: Sets, boards: Sets, dead: int, game: Game, out: FloatsOut) -> None:
    count_rivals(
        holes, boards, dead, game.hilo, game.holder, row_facts(game.rules), workspace(), out
    )


@kernel
def count_rivals(
    holes: Sets, boards: Sets, dead: int, hilo: bool,
    holder: TablesHolder, row_facts: RowFacts, workspace: Workspace, out: FloatsOut,
) -> None:  # fmt: skip
    """Runouts that agree in their ranks, and in their cards of a flush's suit, are counted once."""
    tables, facts, work = holder[0], row_facts[0], workspace[0]
    keys, examples = stack_array(RUNOUT_ROOM, np.int64), stack_array(RUNOUT_ROOM, np.int64)
    copies = stack_array(RUNOUT_ROOM, np.int64)
    for row in range(len(out)):
        hole, board, kinds = holes[row], boards[row], 0
        deck = DECK & ~(hole | board | dead)
        runout = with_lowest(0, deck, FULL_BOARD - popcount(board))
        while runout or not kinds:
            key = (rank_row(runout, tables) << DECK_SIZE) | (
                runout & read_board(board | runout, tables)[1]
            )
            kind, keys[kinds] = 0, key
            while keys[kind] != key:
                kind += 1
            if kind == kinds:
                examples[kind], copies[kind], kinds = runout, 0, kinds + 1
            copies[kind] += 1
            runout = next_subset(runout, deck)
        start_tally(work.tally, 2)
        for kind in range(kinds):
            spot = Spot(board | examples[kind], deck & ~examples[kind], popcount(hole), hilo)
            count_river(hole, spot, float(copies[kind]), tables, facts, work)
        settle(work.tally)
        out[row] = equity_of(work.tally, 0)


@subroutine
def count_river(hole: int, spot: Spot, weight: float, tables: Any, facts: Any, work: Any) -> None:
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
    tally_rows(size, weight, work)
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
    hand_over(work.moved, 1, 0, weight, work)
