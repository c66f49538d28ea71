"""The hands that play one another, and the order in which they go by on each runout."""

from typing import Any, NamedTuple

import numpy as np

from .._cards.classes import rank_classes
from .._cards.deck import FEWEST_BOARD
from .._cards.sets import Sets
from .._compile.arguments import Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import smaller, stack_array
from .._lookup.game import Game
from .._lookup.one_deal import best_pair, low_ranks, rank_row, read_board
from .._lookup.rows import rank_rows
from .._lookup.tables import (
    FIRST_ROW,
    NO_LOW,
    WORST_LOW,
    WORST_SCORE,
    Scores,
    ScoresOut,
    TablesHolder,
)
from .._runtime.threads import thread_count
from .bundles import SLOTS, SUIT_BITS, Bundles, lowest_club, make_bundles, with_suits

ORDERS = WORST_LOW + WORST_SCORE + 1  # every low, and then every high score
RANK_ROWS = FIRST_ROW[-1]
LONGER_TASKS = 4  # than others, as each has sums of its own to clear and to add up
THREAD_MEMORY = 600e6  # bytes for all threads' scratch arrays


class Ranking(NamedTuple):
    bundles: Bundles  # the worst first
    group_ends: Ints  # where each group of equal scores ends


class Unranked(NamedTuple):
    """What ranking needs to know of a field, whatever the board."""

    bundles: Bundles
    shared_cards: Sets  # of each bundle: all but the lowest
    rows: Scores  # of each bundle's ranks
    distinct_rows: Ints
    examples: Sets  # a hand for each distinct row
    example_lows: Ints  # its `low_ranks`


class Field:
    """Hands, each there once. Ascending sets are quickest, as they make the fullest bundles."""

    def __init__(self, sets: Sets, game: Game) -> None:
        self.sets, self.game = sets, game
        bundles, first_hands, self.slots = make_bundles(sets, game.hole_cards)
        self.size = SLOTS * len(bundles)  # of an array by slot
        self.all_tied = Ranking(bundles, np.array([len(bundles)]))

        rows = rank_rows(first_hands, game.holder)
        occurs = np.zeros(RANK_ROWS, dtype=np.bool_)
        occurs[rows] = True
        distinct_rows = np.flatnonzero(occurs)
        examples = rank_classes(game.hole_cards)[distinct_rows - FIRST_ROW[game.hole_cards]]
        shared_cards = first_hands & (first_hands - 1)
        example_lows: Any = low_ranks(examples) if game.hilo else examples[:0]
        self._unranked = Unranked(
            bundles, shared_cards, rows, distinct_rows, examples, example_lows
        )

    def ranked(self, board: int, by_low: bool = False) -> Ranking:
        """The hands that a five-card board leaves, in order of their high scores.

        With `by_low`, hands that have a low are in order of that instead, above all the others.
        """
        room = 2 * len(self.all_tied.bundles)  # a flush may split a bundle in two
        parts, ranked = np.empty((2, room), dtype=np.int64)
        orders, ends = np.empty(room, dtype=np.uint16), np.empty(ORDERS, dtype=np.int64)
        board_lows = low_ranks(board) if by_low else 0
        groups = rank_bundles(
            self._unranked, board, board_lows, self.game.holder, parts, orders, ranked, ends
        )
        count = ends[groups - 1] if groups else 0
        return Ranking(ranked[:count].copy(), ends[:groups].copy())


def has_low(board: int) -> bool:
    return low_ranks(board).bit_count() >= FEWEST_BOARD


def sweep_cost(game: Game, readers: int, adders: int) -> float:
    """Rough nanoseconds to rank and sweep one runout."""
    return 30e3 + (readers + adders / 2) * 2**game.hole_cards * (1 + game.hilo) + 8 * adders


def affordable(threads: int | None, bytes_each: float) -> int:
    """The threads to use, if each needs this much memory."""
    return min(thread_count(threads), max(1, int(THREAD_MEMORY / (1 + bytes_each))))


@kernel
def rank_bundles(
    field: Unranked,
    board: int,
    board_lows: int,
    holder: TablesHolder,
    parts: IntsOut,
    orders: ScoresOut,
    ranked: IntsOut,
    group_ends: IntsOut,
) -> int:
    """Fill `ranked` and `group_ends`, and return the number of groups.

    A hand's order is its low, if the board's `low_ranks` are given and it has one. Otherwise it is
    its high score, placed after every low. `parts` and `orders` are scratch memory.
    """
    tables = holder[0]
    row, suit = read_board(board, tables)

    # Flushes aside, hands with the same ranks have the same order.
    by_row = stack_array(RANK_ROWS, np.uint16)
    for number in range(len(field.examples)):
        order = tables.low[board_lows, field.example_lows[number]] if board_lows else NO_LOW
        if order == NO_LOW:
            order = WORST_LOW + best_pair(tables.unsuited[row], field.examples[number])
        by_row[field.distinct_rows[number]] = order

    flushes, listed = tables.suited[rank_row(board & suit, tables)], 0
    for number in range(len(field.bundles)):
        bundle, shared = field.bundles[number], field.shared_cards[number]
        club, order = lowest_club(bundle), np.int64(by_row[field.rows[number]])
        live = 0 if shared & board else bundle & SUIT_BITS & ~(board >> club)
        if shared & suit:
            order = smaller(order, WORST_LOW + best_pair(flushes, shared & suit))
            # The hand whose lowest card is of the suit too may do better, and then goes by alone.
            its_flush = best_pair(flushes, (shared | (live << club)) & suit)
            if WORST_LOW + its_flush < order:
                parts[listed], orders[listed] = with_suits(bundle, suit), WORST_LOW + its_flush
                listed += 1
                live &= ~suit
        parts[listed], orders[listed] = with_suits(bundle, live), order
        listed += live != 0

    return sort_worst_first(parts, orders, listed, ranked, group_ends)


@inlined
def sort_worst_first(
    bundles: Bundles, orders: Scores, count: int, ranked: IntsOut, group_ends: IntsOut
) -> int:
    """A counting sort. It keeps each group's bundles in order, which keeps its memory close."""
    places = stack_array(ORDERS, np.uint32)
    for order in range(ORDERS):
        places[order] = 0
    for at in range(count):
        places[orders[at]] += 1
    groups = placed = 0
    for order in range(ORDERS - 1, -1, -1):
        size, places[order] = places[order], placed
        placed += size
        if size:
            group_ends[groups] = placed
            groups += 1
    for at in range(count):
        ranked[places[orders[at]]] = bundles[at]
        places[orders[at]] += 1
    return groups
