"""Exact equity for any players: every way to seat them, with the boards counted by class."""

import threading
from functools import cache
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK, FULL_BOARD, RANKS
from ..._cards.sets import Sets
from ..._lookup.game import Game
from ..._lookup.tables import BOARD_ROWS, row_term
from ..._runtime.threads import run_spans, units_per_task
from ..matchup import Matchup
from ..result import Totals
from ..tally import COLUMNS, new_tally
from .kernels import NO_RANK, WORKSPACE, Choices, Spot, count_choices, count_tables, rank_rows

_local = threading.local()


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    players = len(matchup.seats)
    # The widest goes last, as it gains most by classes.
    order = sorted(range(players), key=matchup.sizes.__getitem__)
    choices, spot = _choices(matchup, order), Spot(matchup.board, matchup.deck, matchup.game.hilo)
    units = prod(matchup.sizes[seat] for seat in order[:-1]) * (len(choices.class_starts) - 1)
    step, tables = units_per_task(cost(matchup) / units), matchup.game.tables
    columns, seatings = np.zeros((players, COLUMNS)), 0

    def task(span: slice) -> tuple[int, Any]:
        tally = new_tally(players)
        return count_choices(
            span.start, span.stop, choices, spot, tables, _workspace(), tally
        ), tally

    def collect(result: tuple[int, Any]) -> None:
        nonlocal seatings
        seatings += result[0]
        columns[order] += result[1]["totals"][:players]

    run_spans(task, units, step, threads, collect, "Counting" if progress else None)
    if not seatings:
        raise matchup.cannot_be_dealt()
    return Totals(columns, seatings * matchup.runouts)


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    *others, last = sorted(matchup.sizes)
    seat = matchup.seats[matchup.sizes.index(last)]
    classes = min(last, _multisets(matchup.missing(seat)))
    suits = min(4 * last, classes << matchup.game.hole_cards)
    ranks_pass, suit_pass = _pass_costs(
        len(matchup.seats), matchup.game.hole_cards, matchup.to_come
    )
    return float(prod(others)) * (classes * ranks_pass + suits * suit_pass + last * 30)


@cache
def _grown_rows() -> NDArray[np.uint16]:
    terms = np.array(
        [[row_term(place, rank) for rank in range(NO_RANK)] for place in range(FULL_BOARD)]
    )
    grown = np.zeros((BOARD_ROWS, 16), dtype=np.uint16)
    grown[:, NO_RANK] = np.arange(BOARD_ROWS)
    ranks, rows = np.zeros((1, 0), dtype=np.int64), np.zeros(1, dtype=np.int64)
    for size in range(1, FULL_BOARD + 1):
        added = np.tile(np.arange(NO_RANK), len(rows))
        longer = np.sort(np.column_stack([ranks.repeat(NO_RANK, axis=0), added]), axis=1)
        longer_rows = terms[np.arange(size), longer].sum(axis=1)
        grown[rows.repeat(NO_RANK), added] = longer_rows
        rows, first = np.unique(longer_rows, return_index=True)
        ranks = longer[first]
    return grown


def _workspace() -> Any:
    """This thread's scratch memory. It holds no answers between calls."""
    if not hasattr(_local, "workspace"):
        workspace = np.zeros(1, dtype=WORKSPACE)
        workspace["grown"][0] = _grown_rows()
        _local.workspace = workspace[0]
    return _local.workspace


def _multisets(size: int) -> int:
    return comb(len(RANKS) - 1 + size, size)


def _pass_costs(players: int, hole_cards: int, to_come: int) -> tuple[float, float]:
    """Rough nanoseconds for the pass over ranks, and for one suit's pass over flushes."""
    ranks_pass = 100 + _multisets(to_come) * players * 2 * comb(hole_cards, 2)
    return ranks_pass, (50, 200, 900, 4e3, 15e3, 40e3)[to_come]


def _choices(matchup: Matchup, order: list[int]) -> Choices:
    lists = [matchup.hands(matchup.seats[seat]) for seat in order]
    seat_starts = np.cumsum([0, *(len(hands) for hands, _ in lists)])
    hands, weights = map(np.concatenate, zip(*lists, strict=True))
    del lists
    last = slice(seat_starts[-2], None)
    if len(hands[last]) == 1:
        return Choices(hands, weights, seat_starts, seat_starts[-2:])
    rows = np.empty(len(hands[last]), dtype=np.uint16)
    rank_rows(hands[last], matchup.game.tables, rows)
    by_class = np.argsort(rows, kind="stable")
    hands[last], weights[last] = hands[last][by_class], weights[last][by_class]
    sizes = np.bincount(rows)
    return Choices(hands, weights, seat_starts, np.cumsum([last.start, *sizes[sizes > 0]]))


def tables_per_task(players: int, hole_cards: int, to_come: int) -> int:
    ranks_pass, suit_pass = _pass_costs(players, hole_cards, to_come)
    return units_per_task(ranks_pass + 4 * suit_pass)


def count_known(
    hands: Sets, boards: Sets, game: Game, out: NDArray[np.float64], dead: int = 0
) -> NDArray[np.float64]:
    """Fill `out` with the equities at legal tables of known hands; return the last one's tally."""
    tally = new_tally(hands.shape[1])
    count_tables(hands, boards, DECK & ~dead, game.hilo, game.tables, _workspace(), tally, out)
    return tally["totals"][: hands.shape[1]]


def count_one(matchup: Matchup) -> Totals:
    """`solve` for known hands, without the lists and tasks that would take as long as the count."""
    hands, boards = np.array([[seat.known for seat in matchup.seats]]), np.array([matchup.board])
    columns = count_known(hands, boards, matchup.game, np.empty(hands.shape), matchup.dead)
    return Totals(columns, matchup.runouts)
