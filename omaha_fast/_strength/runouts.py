"""Add up many hands' strengths over the runouts of one board, a class of hands at a time.

Every runout is first played by ranks alone, as if there were no flushes. Then comes a correction
for each suit: on the runouts that make its flush possible, the true strength replaces that one.
All sums are whole numbers, so the replacement is exact.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK, DECK_SIZE, DEUCES, FULL_BOARD, SPADES, ids_of
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._lookup.game import Game
from .._runtime.threads import run_tasks
from .rivers import class_numbers, class_of, most_points, river_classes, river_points

SUIT_SETS = [CLUBS << suit for suit in range(4)]
NO_SUIT = 0
FLUSH_CARDS = 3  # of one suit on the board
CHUNK = 1 << 15  # hands, to bound temporary memory


class StrengthSums:
    """For each of some hands, sums over runouts of its points: see `rivers.most_points`."""

    def __init__(self, hands: int, bins: int, hole_cards: int) -> None:
        self.points, self.squares = np.zeros(hands, np.int64), np.zeros(hands, np.int64)
        self.histogram: NDArray[np.uint16] = np.zeros((hands, bins), np.uint16)
        self._most = most_points(hole_cards)

    def add(self, points: Ints, runouts: Ints) -> None:
        """Count, for each hand, this many runouts with these points. A negative number undoes."""
        self.points += runouts * points
        self.squares += runouts * points * points
        hands, bins = self.histogram.shape
        if bins:
            cells = np.arange(hands) * bins + np.minimum(points * bins // self._most, bins - 1)
            self.histogram.reshape(-1)[cells] += runouts.astype(np.uint16)  # which wraps around


class Question(NamedTuple):
    board: int
    game: Game
    bins: int
    threads: int | None
    progress: bool


def runouts_of_a_hand(board: int, hole_cards: int) -> int:
    return comb(DECK_SIZE - board.bit_count() - hole_cards, FULL_BOARD - board.bit_count())


def sum_by_class(hands: Sets, question: Question) -> StrengthSums:
    """The sums of each hand. Those of a hand that the board blocks mean nothing."""
    board, game = question.board, question.game
    total = StrengthSums(len(hands), question.bins, game.hole_cards)
    to_come = FULL_BOARD - board.bit_count()
    certain = [suit for suit in SUIT_SETS if (board & suit).bit_count() >= FLUSH_CARDS]
    possible = [suit for suit in SUIT_SETS if (board & suit).bit_count() + to_come >= FLUSH_CARDS]
    by_ranks: dict[int, Ints] = {}
    # Where every runout has one suit's flush, playing by ranks would only be undone.
    for suit in certain or [NO_SUIT, *possible]:
        classes, rows = _classify(hands, suit, game.hole_cards)
        sums = _sum_rivers(classes, suit, question, by_ranks)
        for start in range(0, len(hands), CHUNK):
            part = slice(start, start + CHUNK)
            total.points[part] += sums.points.take(rows[part])
            total.squares[part] += sums.squares.take(rows[part])
            if question.bins:
                total.histogram[part] += sums.histogram.take(rows[part], axis=0)
    return total


def _classify(hands: Sets, suit: int, size: int) -> tuple[Ints, NDArray[np.int32]]:
    """The numbers of the classes that occur, and where each hand's class is among those."""
    every = river_classes(size, with_flushes=suit != NO_SUIT).hands
    numbers, occurs = np.empty(len(hands), np.int32), np.zeros(len(every), np.bool_)
    for start in range(0, len(hands), CHUNK):
        part = slice(start, start + CHUNK)
        numbers[part] = found = class_numbers(hands[part], suit, size)
        occurs[found] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1)[numbers]


def _sum_rivers(
    classes: Ints, suit: int, question: Question, by_ranks: dict[int, Ints]
) -> StrengthSums:
    """The sums of these classes, over the runouts that make a flush possible in `suit`.

    NO_SUIT takes every runout, and keeps its points in `by_ranks`. A suit takes those off again.
    """
    board, game = question.board, question.game
    hands = river_classes(game.hole_cards, with_flushes=suit != NO_SUIT).hands[classes]
    sums = StrengthSums(len(hands), question.bins, game.hole_cards)
    corrects = suit != NO_SUIT and len(by_ranks) > 0
    if corrects:
        rank_classes = class_numbers(hands, NO_SUIT, game.hole_cards)

    rivers = board | subsets_of(DECK & ~board, FULL_BOARD - board.bit_count())
    if suit != NO_SUIT:
        rivers = rivers[np.bitwise_count(rivers & suit) >= FLUSH_CARDS]
    rivers = np.unique(class_of(rivers, suit))
    shown, spades = int(class_of(np.array([board]), suit)[0]), SPADES if suit else NO_SUIT

    def play(case: tuple[int, int]) -> tuple[int, Ints, Ints]:
        river, ranks = case
        return ranks, river_points(river, spades, game), _runouts_left(hands, shown, river, spades)

    def collect(result: tuple[int, Ints, Ints]) -> None:
        ranks, points, runouts = result
        sums.add(points[classes], runouts)
        if suit == NO_SUIT:
            by_ranks[ranks] = points
        elif corrects:
            sums.add(by_ranks[ranks][rank_classes], -runouts)

    cases = list(zip(rivers.tolist(), class_of(rivers, NO_SUIT).tolist(), strict=True))
    run_tasks(play, cases, question.threads, collect, "Counting" if question.progress else None)
    return sums


def _runouts_left(hands: Sets, board: int, river: int, suit: int) -> Ints:
    """The runouts that each hand leaves to turn a board into a river. All three are classes."""
    runouts, drawn = np.ones(len(hands), np.int64), 0
    for card in ids_of(river & ~board):
        same_rank = DEUCES << (card & ~3)
        alike = same_rank & (suit if (suit >> card) & 1 else ~suit)
        earlier = (drawn & alike).bit_count()
        held = np.bitwise_count(hands & alike).astype(np.int64)
        runouts = runouts * ((alike & ~board).bit_count() - earlier - held) // (earlier + 1)
        drawn |= 1 << card
    return runouts
