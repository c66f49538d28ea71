"""Recount the categories of all 463,563,500,400 deals through the tables."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import of_size, rank_classes, spade_classes
from .._cards.deck import SPADES
from .._lookup import tables as _tables
from .._lookup.class_ways import count_scores
from .._lookup.tables import NO_LOW, WORST_LOW, WORST_SCORE
from .._runtime.threads import run_calls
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
    return len([_tables.read_checked(name) for name in _tables.manifest()])


def _count(boards: NDArray[np.int64], holes: NDArray[np.int64], suit: int) -> NDArray[np.int64]:
    counts = np.zeros((2, WORST_SCORE + 1), dtype=np.int64)
    count_scores(boards, holes, suit, _tables.folded("standard"), counts[0], counts[1])
    return counts * (4 if suit else 1)  # spades stand for each suit


def recount(threads: int | None = None, progress: bool = False) -> dict[str, int]:
    """Our count for each name in PUBLISHED."""
    passes = [
        (of_size(rank_classes(5), 5), of_size(rank_classes(4), 4), 0),
        (spade_classes(5, [3, 4, 5]), spade_classes(4, [2, 3, 4]), SPADES),
    ]
    tasks = [
        partial(_count, boards[start : start + BOARDS_PER_TASK], holes, suit)
        for boards, holes, suit in passes
        for start in range(0, len(boards), BOARDS_PER_TASK)
    ]
    totals = np.zeros((2, WORST_SCORE + 1), dtype=np.int64)
    label = "Counting deals" if progress else None
    run_calls(tasks, threads, totals.__iadd__, label)

    highs, lows = totals
    counted = {"royal flush": int(highs[1])}
    categories = category(np.arange(2, WORST_SCORE + 1))
    for kind in Category:
        counted[kind.label] = int(highs[2:][categories == kind].sum())
    for low in range(1, WORST_LOW + 1):
        name = f"{describe_low(low)[0]}-high low"
        counted[name] = counted.get(name, 0) + int(lows[low])
    counted["any low"] = int(lows[:NO_LOW].sum())
    return counted
