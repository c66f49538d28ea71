"""Compute every starting hand's equity against one random hand.

Boards and hands are taken by class: first by ranks alone, then the correction for flushes in
spades, which stands for each suit. The sweep is that of a `Terminal`, but a counter stands for all
the subsets in its class, so it is divided by their number. The ranks are always counted exactly.
For five and six cards the correction comes from a seeded sample of the boards.

Usage: python tools/build_starting_hands.py HOLE_CARDS...  Each size takes some minutes.
"""

import sys
from collections.abc import Callable
from functools import cached_property
from itertools import product
from math import comb
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from omaha_fast._cards.classes import fill_factors, of_size, rank_classes, spade_classes, ways
from omaha_fast._cards.deck import CLUBS, DECK_SIZE, SPADES
from omaha_fast._cards.sets import Sets
from omaha_fast._cards.spelling import text_of
from omaha_fast._compile.arguments import Array, Floats, FloatsOut, Ints
from omaha_fast._compile.kernels import kernel
from omaha_fast._compile.primitives import stack_array
from omaha_fast._lookup.one_deal import high_on, low, rank_row
from omaha_fast._lookup.tables import NO_LOW, WORST_LOW, ScoresOut, Tables, folded
from omaha_fast._ranges.starting import HEADER, WHOLE_POT, hand_classes, table_name
from omaha_fast._runtime.threads import run_tasks
from omaha_fast._sweeping.field import has_low

FOLDER = Path(__file__).resolve().parents[1] / "tables"
SAMPLED_BOARDS = {5: 400, 6: 150}  # in each of SAMPLES, whose spread gives the error
SAMPLES, SEED = 8, 1


def write_table(size: int, hilo: bool) -> None:
    hands, path = hand_classes(size), FOLDER / table_name(size, hilo, 2)
    count = Count(size, hilo)
    if size not in SAMPLED_BOARDS:
        pots = np.rint(count.quarter_pots(hands, count.spade_boards, count.board_ways)).astype(int)
        lines = [
            f"{text_of(int(hands[row]))},{pots[row]}" for row in np.argsort(-pots, kind="stable")
        ]
        path.write_bytes("\n".join([HEADER, *lines, ""]).encode())
        return
    at_stake = 4 * comb(DECK_SIZE - size, size) * comb(DECK_SIZE - 2 * size, 5)
    random = np.random.default_rng(SEED)
    samples = [
        count.quarter_pots(hands, *count.sample(SAMPLED_BOARDS[size], random))
        for _ in range(SAMPLES)
    ]
    errors = np.std(samples, axis=0, ddof=1) / SAMPLES**0.5 / at_stake
    print(
        f"{path.name}: standard error {np.mean(errors**2) ** 0.5:.5f}, at most {errors.max():.5f}"
    )
    path.write_bytes(
        np.rint(np.mean(samples, axis=0) / at_stake * WHOLE_POT).astype("<u2").tobytes()
    )


class Count:
    """Counts the quarter pots that hands win, over all rival hands and boards."""

    def __init__(self, size: int, hilo: bool) -> None:
        self.plain = Classes(of_size(rank_classes(size), size), 0, hilo)
        self.spades = Classes(spade_classes(size, range(size + 1)), SPADES, hilo)
        self.spade_boards = np.sort(spade_classes(5, [3, 4, 5]))
        self.board_ways = ways_of(self.spade_boards, 0, SPADES)
        self.same_ranks = np.searchsorted(self.plain.hands, class_of(self.spades.hands))

    @cached_property
    def by_ranks(self) -> Floats:
        boards = of_size(rank_classes(5), 5)
        return self.plain.over(boards, ways_of(boards, 0, 0), self.plain.pots)

    def sample(self, count: int, random: np.random.Generator) -> tuple[Sets, Floats]:
        """Boards spread evenly over all with three spades, and the ways that each stands for."""
        ways = self.board_ways.cumsum()
        marks = (np.arange(count) + random.random(count)) * ways[-1] / count
        return self.spade_boards[np.searchsorted(ways, marks)], np.full(count, ways[-1] / count)

    def quarter_pots(self, hands: Sets, boards: Sets, ways: Floats) -> Floats:
        changes = self.spades.over(boards, ways, self.change_by_flushes)
        pots = self.by_ranks[np.searchsorted(self.plain.hands, class_of(hands))]
        for suit in range(4):
            as_spades = ((hands << (3 - suit)) & SPADES) | class_of(hands & ~(CLUBS << suit))
            pots += changes[np.searchsorted(self.spades.hands, as_spades)]
        return pots

    def change_by_flushes(self, board: int) -> Floats:
        unsuited = self.plain.pots(int(class_of(np.array([board]))[0]))
        return self.spades.pots(board) - unsuited[self.same_ranks]


class Classes:
    """All classes of hands, playing against one another."""

    def __init__(self, hands: Sets, suit: int, hilo: bool) -> None:
        self.hands, self.suit, self.hilo = np.sort(hands), suit, hilo
        subsets, rest = np.zeros((len(hands), 1), dtype=np.int64), self.hands
        while rest.any():
            subsets, rest = (
                np.hstack([subsets, subsets | (rest & -rest)[:, None]]),
                rest & (rest - 1),
            )
        self.distinct, numbers = np.unique(class_of(subsets, suit), return_inverse=True)
        self.subsets = numbers.reshape(subsets.shape).astype(np.uint32)
        self.signs = 1.0 - 2.0 * (np.bitwise_count(self.distinct) & 1)

    def over(self, boards: Sets, ways: Floats, value: Callable[[int], Floats]) -> Floats:
        """For one hand of each class, the sum of its `value` on the boards that it fits."""
        total = np.zeros(len(self.hands))

        def task(number: int) -> Floats:
            board = int(boards[number])
            return ways[number] * ways_of(self.hands, board, self.suit) * value(board)

        run_tasks(task, range(len(boards)), None, total.__iadd__, "Boards")
        return total / ways_of(self.hands, 0, self.suit)

    def pots(self, board: int) -> Floats:
        """The quarter pots that one hand of each class wins on a board."""
        ways, alike = (ways_of(sets, board, self.suit) for sets in (self.hands, self.distinct))
        factors, live = self.signs / np.maximum(alike, 1), np.flatnonzero(ways)
        halves = (False, True)[: 1 + (self.hilo and has_low(board))]
        pots, keys = np.zeros(len(ways)), np.empty(len(live), dtype=np.uint16)
        for by_low in halves:
            fill_keys(self.hands[live], board, self.suit, by_low, folded("standard"), keys)
            order = np.argsort(keys, kind="stable")[::-1]
            ends = np.flatnonzero(np.diff(keys[order], append=0)) + 1
            sweep_classes(
                live[order], ends, self.subsets, ways, factors, np.zeros(len(alike)), pots
            )
        return np.rint(pots) * 2 / len(halves)


def class_of(sets: NDArray[np.int64], suit: int = 0) -> NDArray[np.int64]:
    """The rank class of each set or, if `suit` is SPADES, its spade class."""
    copies = sum(((sets & ~suit) >> shift) & CLUBS for shift in range(4))  # four bits a rank
    classes = sets & suit
    for copy in range(4):
        classes |= (((copies + (7 - copy) * CLUBS) >> 3) & CLUBS) << copy  # where copies > copy
    return classes


@kernel
def count_ways(classes: Sets, taken: int, suit: int, out: FloatsOut) -> None:
    factors = stack_array(DECK_SIZE, np.float64)
    fill_factors(taken, suit, factors)
    for index in range(len(classes)):
        out[index] = ways(classes[index], factors)


def ways_of(classes: Sets, taken: int, suit: int) -> Floats:
    count_ways(classes, taken, suit, ways := np.empty(len(classes)))
    return ways


@kernel
def fill_keys(
    hands: Sets, board: int, suit: int, by_low: bool, tables: Tables, keys: ScoresOut
) -> None:
    row = rank_row(board, tables)
    for number in range(len(hands)):
        key = low(hands[number], board, tables) if by_low else NO_LOW
        if key == NO_LOW:
            key = WORST_LOW + high_on(hands[number], board, row, suit, tables)
        keys[number] = key


@kernel
def sweep_classes(
    order: Ints,
    ends: Ints,
    subsets: Annotated[Any, Array(np.uint32, 2)],
    ways: Floats,
    factors: Floats,
    counters: FloatsOut,
    pots: FloatsOut,
) -> None:
    start = 0
    for end in ends:
        for counted_in in (False, True):
            for hand in order[start:end]:
                even = odd = 0.0  # two sums, so that the additions overlap
                for place in range(0, subsets.shape[1], 2):
                    even += counters[subsets[hand, place]]
                    odd += counters[subsets[hand, place + 1]]
                pots[hand] += even + odd
            for hand in order[start : start if counted_in else end]:
                for subset in subsets[hand]:
                    counters[subset] += ways[hand] * factors[subset]
        start = end


if __name__ == "__main__":
    for argument, game in product(sys.argv[1:], (False, True)):
        write_table(int(argument), game)
