"""Recount the categories of all 463,563,500,400 deals through the tables."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import fill_factors, of_size, rank_classes, spade_classes, ways
from .._cards.deck import DECK_SIZE, SPADES
from .._cards.sets import Sets
from .._compile.arguments import IntsOut
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._lookup.one_deal import best_flush, best_pair, low, rank_row
from .._lookup.tables import NO_LOW, WORST_LOW, WORST_SCORE, Tables, folded, manifest, read_checked
from .._runtime.threads import run_spans
from .describing import Category, category, describe_low

BOARDS_PER_TASK = 128

# Deals of four hole cards and five board cards, from gamblingplanet.eu, "Omaha Odds".
PUBLISHED = {
    "royal flush": 42_807_600,
    "straight flush": 368_486_160,
    "four of a kind": 2_225_270_496,
    "full house": 29_424_798_576,
    "flush": 31_216_782_384,
    "straight": 52_289_648_688,
    "three of a kind": 40_712_657_408,
    "two pair": 170_775_844_104,
    "pair": 122_655_542_152,
    "high card": 13_851_662_832,
    "5-high low": 7_439_717_760,
    "6-high low": 25_832_342_400,
    "7-high low": 51_687_563_904,
    "8-high low": 76_415_359_104,
    "any low": 161_374_983_168,
}


def check_tables() -> int:
    """Compare every table with the manifest, and return how many there are."""
    return len([read_checked(name) for name in manifest()])


def recount(threads: int | None = None, progress: bool = False) -> dict[str, int]:
    """Our count for each name in PUBLISHED."""
    totals = np.zeros((2, WORST_SCORE + 1), dtype=np.int64)
    label = "Counting deals" if progress else None
    for boards, holes, suit in (
        (of_size(rank_classes(5), 5), of_size(rank_classes(4), 4), 0),
        (spade_classes(5, [3, 4, 5]), spade_classes(4, [2, 3, 4]), SPADES),
    ):
        task = partial(_deals_by_score, boards, holes, suit)
        run_spans(task, len(boards), BOARDS_PER_TASK, threads, totals.__iadd__, label)

    highs, lows = totals
    counted = {"royal flush": int(highs[1])}
    categories = category(np.arange(2, WORST_SCORE + 1))
    for kind in Category:
        counted[kind.label] = int(highs[2:][categories == kind].sum())
    for score in range(1, WORST_LOW + 1):
        name = f"{describe_low(score)[0]}-high low"
        counted[name] = counted.get(name, 0) + int(lows[score])
    counted["any low"] = int(lows[:NO_LOW].sum())
    return counted


def _deals_by_score(boards: Sets, holes: Sets, suit: int, span: slice) -> NDArray[np.int64]:
    counts = np.zeros((2, WORST_SCORE + 1), dtype=np.int64)
    count_scores(boards[span], holes, suit, folded("standard"), counts[0], counts[1])
    return counts * (4 if suit else 1)  # spades stand for each suit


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
            plain = best_pair(row, hole)
            if suit:
                highs[plain] -= deals
                highs[min(plain, best_flush(hole, board, suit, tables))] += deals
            else:
                highs[plain] += deals
                lows[low(hole, board, tables)] += deals
