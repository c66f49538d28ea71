"""Hands that play one another on a board, and their order on each runout."""

from typing import NamedTuple

import numpy as np

from ..._cards.classes import rank_classes
from ..._cards.deck import MOST_CARDS
from ..._cards.sets import Sets
from ..._compile.arguments import Ints, IntsOut
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest, popcount, smaller, stack_array
from ..._lookup.game import Game
from ..._lookup.one_deal import best_pair, low, low_ranks, rank_row, read_board
from ..._lookup.rows import rank_rows
from ..._lookup.tables import (
    FIRST_ROW,
    NO_LOW,
    WORST_LOW,
    WORST_SCORE,
    Scores,
    ScoresOut,
    TablesHolder,
)
from ..._runtime.threads import thread_count
from .sweep import ID_BITS, INDEX_SHIFT

KEYS = WORST_LOW + WORST_SCORE + 1  # 0 is for a hand that the runout blocks
LONGER_TASKS = 4  # than others, as each has sums of its own to clear and to add up
THREAD_MEMORY = 600e6  # bytes for all threads' scratch arrays
MOST_CLASSES = FIRST_ROW[-1]


class Listed(NamedTuple):
    sets: Sets
    entries: Ints  # as the sweep takes them
    rows: Scores  # of their ranks
    class_rows: Ints  # the rows that occur
    classes: Sets  # and a set for each


class Ranking(NamedTuple):
    entries: Ints  # the worst first
    ends: Ints  # of each group of equal scores


class Field:
    def __init__(self, sets: Sets, game: Game) -> None:
        self.sets, self.game = sets, game
        rows, entries = rank_rows(sets, game.holder), np.empty(len(sets), dtype=np.int64)
        write_entries(sets, game.hole_cards, entries)
        occurs = np.zeros(MOST_CLASSES, dtype=np.bool_)
        occurs[rows] = True
        class_rows = np.flatnonzero(occurs)
        classes = rank_classes(game.hole_cards)[class_rows - FIRST_ROW[game.hole_cards]]
        self._listed = Listed(sets, entries, rows, class_rows, classes)
        self.all_tied = Ranking(entries, np.array([len(sets)]))

    def ranked(self, board: int, runout: int, by_low: bool = False) -> Ranking:
        """By high scores; or by lows, with the hands that have none below them, by high scores."""
        keys, entries = np.empty(len(self.sets), np.uint16), np.empty(len(self.sets), np.int64)
        ends = np.empty(KEYS, dtype=np.int64)
        groups = rank_hands(
            self._listed, board | runout, by_low, self.game.holder, keys, entries, ends
        )
        return Ranking(entries, ends[:groups].copy())


def sweep_cost(game: Game, readers: int, adders: int) -> float:
    """Rough nanoseconds to rank and sweep one runout."""
    return 30e3 + (readers + adders / 2) * 2**game.hole_cards * (1 + game.hilo) + 8 * adders


def affordable(threads: int | None, bytes_each: float) -> int:
    return min(thread_count(threads), max(1, int(THREAD_MEMORY / (1 + bytes_each))))


def has_low(board: int) -> bool:
    return low_ranks(board).bit_count() >= 3


@kernel
def write_entries(sets: Sets, size: int, entries: IntsOut) -> None:
    for hand in range(len(sets)):
        cards, entry = sets[hand], hand << INDEX_SHIFT
        for place in range(MOST_CARDS):
            if place < size:
                entry |= lowest(cards) << (ID_BITS * place)
                cards &= cards - 1
        entries[hand] = entry


@kernel
def rank_hands(
    listed: Listed, board: int, by_low: bool, holder: TablesHolder,
    keys: ScoresOut, entries: IntsOut, ends: IntsOut,
) -> int:  # fmt: skip
    """Sort by counting, which keeps the hands of a group in order; return the number of groups."""
    tables, lead = holder[0], WORST_LOW * by_low
    row, suit = read_board(board, tables)
    by_row, starts = stack_array(MOST_CLASSES, np.uint16), stack_array(KEYS, np.uint32)
    for number in range(len(listed.classes)):
        ranks = listed.classes[number]
        key = low(ranks, board, tables) if by_low else NO_LOW
        by_row[listed.class_rows[number]] = (
            key if key != NO_LOW else lead + best_pair(tables.unsuited[row], ranks)
        )

    flushes, sets, rows = tables.suited[rank_row(board & suit, tables)], listed.sets, listed.rows
    starts[:] = 0
    for hand in range(len(sets)):
        key = by_row[rows[hand]]
        if popcount(sets[hand] & suit) >= 2:
            key = smaller(key, lead + best_pair(flushes, sets[hand] & suit))
        keys[hand] = key = key * ((sets[hand] & board) == 0)
        starts[np.uint64(key)] += 1
    groups = placed = 0
    for key in range(KEYS - 1, -1, -1):
        count, starts[key] = starts[key], placed
        placed += count
        if count and key:
            ends[groups], groups = placed, groups + 1
    for hand in range(len(sets)):
        entries[starts[keys[hand]]] = listed.entries[hand]
        starts[keys[hand]] += 1
    return groups
