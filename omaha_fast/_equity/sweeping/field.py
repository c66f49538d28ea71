"""Hands that play one another on a board, and their order on each runout."""

from typing import NamedTuple

import numpy as np

from ..._cards.classes import rank_classes
from ..._cards.deck import MOST_CARDS
from ..._cards.sets import Sets, SetsOut
from ..._compile.arguments import Ints, IntsOut
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest, smaller, stack_array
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
from .sweep import BUNDLE, BUNDLE_SHIFT, ID_BITS, IDS_SHIFT, PRESENT

KEYS = WORST_LOW + WORST_SCORE + 1
LONGER_TASKS = 4  # than others, as each has sums of its own to clear and to add up
THREAD_MEMORY = 600e6  # bytes for all threads' scratch arrays
MOST_CLASSES = FIRST_ROW[-1]


class Bundles(NamedTuple):
    sets: Sets  # the cards but for the lowest
    entries: Ints  # as the sweep takes them
    rows: Scores  # of their ranks
    class_rows: Ints  # the rows that occur
    classes: Sets  # and a set for each


class Ranking(NamedTuple):
    entries: Ints  # the worst first
    ends: Ints  # of each group of equal scores


class Field:
    """Only neighbours are bundled, so ascending sets are quickest. None may be there twice."""

    def __init__(self, sets: Sets, game: Game) -> None:
        self.sets, self.game = sets, game
        self.slots, (firsts, entries) = np.empty_like(sets), np.empty((2, len(sets)), np.int64)
        count = make_bundles(sets, game.hole_cards, self.slots, firsts, entries)
        firsts, entries, self.size = firsts[:count], entries[:count].copy(), BUNDLE * count
        rows, occurs = rank_rows(firsts, game.holder), np.zeros(MOST_CLASSES, dtype=np.bool_)
        occurs[rows] = True
        class_rows = np.flatnonzero(occurs)
        classes = rank_classes(game.hole_cards)[class_rows - FIRST_ROW[game.hole_cards]]
        self._bundles = Bundles(firsts & (firsts - 1), entries, rows, class_rows, classes)
        self.all_tied = Ranking(entries, np.array([count]))

    def ranked(self, board: int, runout: int, by_low: bool = False) -> Ranking:
        """By high scores; or by lows, with the hands that have none below them, by high scores."""
        room = 2 * len(self._bundles.sets)  # a flush may part one hand from its bundle
        keys, (parts, entries) = np.empty(room, np.uint16), np.empty((2, room), np.int64)
        ends = np.empty(KEYS, dtype=np.int64)
        groups = rank_bundles(
            self._bundles, board | runout, by_low, self.game.holder, keys, parts, entries, ends
        )
        return Ranking(entries[: ends[groups - 1] if groups else 0].copy(), ends[:groups].copy())


def sweep_cost(game: Game, readers: int, adders: int) -> float:
    """Rough nanoseconds to rank and sweep one runout."""
    return 30e3 + (readers + adders / 2) * 2**game.hole_cards * (1 + game.hilo) + 8 * adders


def affordable(threads: int | None, bytes_each: float) -> int:
    return min(thread_count(threads), max(1, int(THREAD_MEMORY / (1 + bytes_each))))


def has_low(board: int) -> bool:
    return low_ranks(board).bit_count() >= 3


@kernel
def make_bundles(sets: Sets, size: int, slots: IntsOut, firsts: SetsOut, entries: IntsOut) -> int:
    """Give each hand a slot, and each bundle its first hand and its entry; return how many."""
    bundle, previous = -1, -1
    for hand in range(len(sets)):
        cards, suit, ids = sets[hand], lowest(sets[hand]) & 3, 0
        for place in range(MOST_CARDS):
            if place < size:
                ids |= lowest(cards) << (ID_BITS * place)
                cards &= cards - 1
        if ids - suit != previous:
            bundle, previous = bundle + 1, ids - suit
            firsts[bundle], entries[bundle] = (
                sets[hand],
                (bundle << BUNDLE_SHIFT) | (previous << IDS_SHIFT),
            )
        entries[bundle] |= 1 << suit
        slots[hand] = BUNDLE * bundle + suit
    return bundle + 1


@kernel
def rank_bundles(
    bundles: Bundles, board: int, by_low: bool, holder: TablesHolder,
    keys: ScoresOut, parts: IntsOut, entries: IntsOut, ends: IntsOut,
) -> int:  # fmt: skip
    """Sort by counting, which keeps a group's entries in order; return the number of groups."""
    tables, lead = holder[0], WORST_LOW * by_low
    row, suit = read_board(board, tables)
    by_row, starts = stack_array(MOST_CLASSES, np.uint16), stack_array(KEYS, np.uint32)
    for number in range(len(bundles.classes)):
        ranks = bundles.classes[number]
        key = low(ranks, board, tables) if by_low else NO_LOW
        by_row[bundles.class_rows[number]] = (
            key if key != NO_LOW else lead + best_pair(tables.unsuited[row], ranks)
        )

    flushes, listed = tables.suited[rank_row(board & suit, tables)], 0
    for number in range(len(bundles.sets)):
        upper, entry = bundles.sets[number], bundles.entries[number]
        club, key = (entry >> IDS_SHIFT) & (64 - BUNDLE), int(by_row[bundles.rows[number]])
        present = 0 if upper & board else entry & PRESENT & ~(board >> club)
        if upper & suit:
            key = smaller(key, lead + best_pair(flushes, upper & suit))
            own = smaller(key, lead + best_pair(flushes, (upper | (present << club)) & suit))
            if own != key:
                keys[listed], parts[listed] = own, (entry & ~PRESENT) | (present & suit)
                listed, present = listed + 1, present & ~suit
        keys[listed], parts[listed] = key, (entry & ~PRESENT) | present
        listed += present != 0

    starts[:] = 0
    for key in keys[:listed]:
        starts[key] += 1
    groups = placed = 0
    for key in range(KEYS - 1, -1, -1):
        count, starts[key] = starts[key], placed
        placed += count
        if count:
            ends[groups], groups = placed, groups + 1
    for part in range(listed):
        entries[starts[keys[part]]] = parts[part]
        starts[keys[part]] += 1
    return groups
