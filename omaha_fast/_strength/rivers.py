"""The strength of every hand on one river, by sweeping classes of hands.

A hand's strength depends only on its ranks, and on which of its cards are of the suit that makes a
flush. Hands that agree in those form a class, which one card set stands for, with that suit as
spades (see `_cards/classes.py`). Classes go by from the worst up, as hands do in sweeping/sweep.py.
Subsets fall into classes too, and all those of one class share a counter.
"""

from functools import cache, lru_cache
from math import comb
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import fill_factors, of_size, rank_classes, spade_classes, ways
from .._cards.deck import DECK_SIZE, FULL_BOARD, SPADES
from .._cards.ranks import at_least, rank_counts
from .._cards.sets import Sets
from .._compile.arguments import Array, Floats, FloatsOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import popcount, stack_array
from .._lookup.game import Game
from .._lookup.one_deal import high_on, low, rank_row
from .._lookup.rows import rank_rows
from .._lookup.tables import FIRST_ROW, NO_LOW, WORST_LOW, Scores, ScoresOut, TablesHolder
from .._sweeping.field import has_low

Positions = Annotated[NDArray[np.int32], Array(np.int32)]
PositionRows = Annotated[NDArray[np.int32], Array(np.int32, 2)]


class RiverClasses(NamedTuple):
    """The classes of the hands of one size, and of their subsets."""

    hands: Sets  # ascending
    subsets: Sets  # ascending, with the whole hands among them
    subsets_of: PositionRows  # [hand, subset]: where its class is in `subsets`; the hand is first


def river_points(board: int, suit: int, game: Game) -> Ints:
    """The points that a hand of each class wins from all its rivals; 0 if nobody can hold it.

    `board` is a class too. `suit` is SPADES, or 0 to play as if there were no flushes.
    """
    classes = river_classes(game.hole_cards, with_flushes=suit != 0)
    copies, shares = np.empty(len(classes.hands)), np.empty(len(classes.subsets))
    highs, lows = np.empty((2, len(classes.hands)), dtype=np.uint16)
    score_classes(classes, board, suit, game.holder, copies, shares, highs, lows)

    halves = [highs, lows] if game.hilo and has_low(board) else [highs]
    held, sums = np.flatnonzero(copies), np.zeros(len(classes.hands))
    for scores in halves:
        worst_first = held[np.argsort(~scores[held], kind="stable")]
        counters = np.zeros(len(classes.subsets))
        sweep_classes(worst_first, scores, classes.subsets_of, copies, shares, counters, sums)
    # The sums are whole numbers, but for the rounding of `shares`.
    return np.rint(sums).astype(np.int64) * (2 // len(halves))


def most_points(hole_cards: int) -> int:
    """The points of a hand that scoops every rival on a river.

    A point is a quarter of a pot, so that a tie for half of one is a whole number.
    """
    return 4 * comb(DECK_SIZE - FULL_BOARD - hole_cards, hole_cards)


def class_of(sets: Sets, suit: int) -> Sets:
    """The set that stands for each of these, if `suit` is the set of the flush's suit, or 0."""
    others: Any = sets & ~suit  # the functions of ranks.py serve arrays too
    counts = rank_counts(others)
    classes: Any = (sets & suit) * (SPADES // suit) if suit else np.zeros_like(sets)
    for copy in range(3 if suit else 4):
        classes |= at_least(copy + 1, counts) << copy
    return classes


def class_numbers(hands: Sets, suit: int, size: int) -> Positions:
    """Where the class of each hand is among the `river_classes`."""
    starts, numbers = _directory(size, with_flushes=suit != 0)
    suited, others = _rank_rows(hands, suit)
    return numbers.take(starts.take(suited) + others)


@cache
def _directory(size: int, with_flushes: bool) -> tuple[Positions, Positions]:
    """Each row of suited ranks starts a run of class numbers, by the row of the other ranks."""
    hands = river_classes(size, with_flushes=with_flushes).hands
    suited, others = _rank_rows(hands, SPADES if with_flushes else 0)
    lengths = np.zeros(FIRST_ROW[-1], np.int32)
    np.maximum.at(lengths, suited, others + 1)
    starts, numbers = lengths.cumsum(dtype=np.int32) - lengths, np.zeros(lengths.sum(), np.int32)
    numbers[starts[suited] + others] = np.arange(len(hands))
    return starts, numbers


def _rank_rows(hands: Sets, suit: int) -> tuple[Scores, Scores]:
    holder = Game().holder  # rows are the same under any rules
    return rank_rows(hands & suit, holder), rank_rows(hands & ~suit, holder)


@lru_cache(maxsize=2)  # those of one size; six cards take over 100 MB
def river_classes(size: int, with_flushes: bool) -> RiverClasses:
    by_size = [
        spade_classes(n, range(n + 1)) if with_flushes else of_size(rank_classes(n), n)
        for n in range(size + 1)
    ]
    hands, subsets = np.sort(by_size[-1]), np.sort(np.concatenate(by_size))

    # For each place in turn, the class of each subset without its card at that place.
    without, rest = [], subsets
    for _ in range(size):
        card = rest & -rest
        smaller = class_of(subsets ^ card, SPADES if with_flushes else 0)
        without.append(np.searchsorted(subsets, smaller).astype(np.int32))
        rest = rest ^ card

    # Dropping a card moves only the places above it, so the highest goes first.
    subsets_of = np.searchsorted(subsets, hands).astype(np.int32)[:, None]
    for dropped in reversed(without):
        subsets_of = np.hstack([subsets_of, dropped[subsets_of]])
    return RiverClasses(hands, subsets, subsets_of)


@kernel
def score_classes(
    classes: RiverClasses,
    board: int,
    suit: int,
    holder: TablesHolder,
    copies: FloatsOut,
    shares: FloatsOut,
    highs: ScoresOut,
    lows: ScoresOut,
) -> None:
    """Count and score the hands of each class. `lows` has hands without one by their high scores.

    A subset's share is the part of its class that it is, with its sign in inclusion-exclusion.
    """
    tables, factors = holder[0], stack_array(DECK_SIZE, np.float64)
    fill_factors(board, suit, factors)
    row, hand = rank_row(board, tables), 0
    for number in range(len(classes.subsets)):
        cards = classes.subsets[number]
        count = ways(cards, factors)
        shares[number] = (-1 if popcount(cards) & 1 else 1) / count if count else 0.0
        if hand < len(classes.hands) and cards == classes.hands[hand]:
            copies[hand] = count
            if count:
                highs[hand] = high = high_on(cards, board, row, suit, tables)
                its_low = low(cards, board, tables)
                lows[hand] = WORST_LOW + high if its_low == NO_LOW else its_low
            hand += 1


@kernel
def sweep_classes(
    worst_first: Ints,
    scores: Scores,
    subsets_of: PositionRows,
    copies: Floats,
    shares: Floats,
    counters: FloatsOut,
    sums: FloatsOut,
) -> None:
    """Add to each class's sum the rivals that it beats, and then those that it beats or ties."""
    start = 0
    while start < len(worst_first):
        end, score = start, scores[worst_first[start]]
        while end < len(worst_first) and scores[worst_first[end]] == score:
            end += 1
        group = worst_first[start:end]
        for hand in group:
            sums[hand] += rivals_so_far(subsets_of[hand], counters)
        for hand in group:
            for subset in subsets_of[hand]:
                counters[np.uint32(subset)] += copies[hand] * shares[np.uint32(subset)]
        for hand in group:
            sums[hand] += rivals_so_far(subsets_of[hand], counters)
        start = end


@inlined
def rivals_so_far(subsets: Positions, counters: Floats) -> float:
    rivals = 0.0
    for subset in subsets:
        rivals += counters[np.uint32(subset)]
    return rivals
