"""Count the hands that a class stands for; _classes.py says what a class is."""

from typing import Any

import numpy as np

from .._cards.deck import DECK_SIZE, DEUCES
from .._compile.kernels import FloatsOut, IntsOut, Sets, Tables, inlined, kernel
from .._compile.llvm import count, lowest, stack_array
from .one_deal import best_flush, best_pair, low, rank_row


@inlined
def fill_factors(taken: int, suit: int, factors: Any) -> None:
    """The factor by which each card of a class multiplies its ways, with `taken` gone."""
    for card in range(DECK_SIZE):
        if suit >> card & 1:
            factors[card] = 1 - (taken >> card & 1)
        else:
            alike, copy = DEUCES << (card & ~3) & ~suit, card & 3
            factors[card] = max(0, count(alike & ~taken) - copy) / (copy + 1)


@inlined
def ways(cards: int, factors: Any) -> int:
    product = 1.0
    while cards:
        product *= factors[lowest(cards)]
        cards &= cards - 1
    return int(product + 0.5)  # a product of binomials: only rounding keeps it from being whole


@kernel
def count_ways(classes: Sets, taken: int, suit: int, out: FloatsOut) -> None:
    factors = stack_array(DECK_SIZE, np.float64)
    fill_factors(taken, suit, factors)
    for index in range(len(classes)):
        out[index] = ways(classes[index], factors)


@kernel
def count_scores(
    boards: Sets, holes: Sets, suit: int, tables: Tables, highs: IntsOut, lows: IntsOut
) -> None:
    """Count deals by score, flushes aside; or, given a suit, move its flushes to their scores."""
    fresh, factors = stack_array(DECK_SIZE, np.float64), stack_array(DECK_SIZE, np.float64)
    fill_factors(0, suit, fresh)
    for board in boards:
        fill_factors(board, suit, factors)
        row, board_ways = tables.unsuited[rank_row(board, tables)], ways(board, fresh)
        for hole in holes:
            deals = 0 if hole & board & suit else board_ways * ways(hole, factors)
            if not deals:
                continue
            score = best_pair(row, hole)
            if suit:
                highs[score] -= deals
                highs[min(score, best_flush(hole, board, suit, tables))] += deals
            else:
                highs[score] += deals
                lows[low(hole, board, tables)] += deals
