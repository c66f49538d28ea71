"""Compute every starting hand's exact equity against one random hand.

Boards and hands are taken by class (_classes.py): first by ranks alone, then the correction for
flushes in spades, which stands for each suit. A counter then stands for all the subsets in its
class, so it is divided by their number.

Running this rewrites the two tables, in a few minutes.
"""

from pathlib import Path
from typing import Any

import numpy as np

from omaha_fast._cards.classes import (
    class_of,
    count_ways,
    of_size,
    rank_classes,
    spade_classes,
    suit_pattern,
)
from omaha_fast._cards.deck import CLUBS, SPADES
from omaha_fast._cards.indexes import all_sets
from omaha_fast._cards.sets import Sets
from omaha_fast._cards.spelling import text_of
from omaha_fast._compile.arguments import Floats
from omaha_fast._equity.sweeping.kernels import score_side, sweep
from omaha_fast._equity.sweeping.swept import new_side, new_sums, number_subsets, signs
from omaha_fast._equity.tally import new_tally
from omaha_fast._lookup import tables as _tables
from omaha_fast._ranges.starting import HEADER, table_name
from omaha_fast._runtime.threads import run_tasks

FOLDER = Path(__file__).resolve().parents[1] / "tables"


def _ways(classes: Sets, taken: int, suit: int) -> Floats:
    ways = np.empty(len(classes))
    count_ways(classes, taken, suit, ways)
    return ways


class _Field:
    """All classes of hands, playing against one another."""

    def __init__(self, hands: Sets, suit: int, hilo: bool) -> None:
        self.hands, self.suit, self.hilo = np.sort(hands), suit, hilo
        self.distinct, self.subsets = number_subsets(
            self.hands, 4, lambda sets: class_of(sets, suit)
        )
        self.signs = signs(self.distinct)

    def play(self, board: int) -> tuple[Floats, Floats]:
        """For each class: its hands that fit the board, and the pots that one of them wins."""
        ways, alike = _ways(self.hands, board, self.suit), _ways(self.distinct, board, self.suit)
        ours, rival = new_side(self.subsets, ways), new_side(self.subsets, ways)
        score_side(
            self.hands, board, 0, bool(self.suit), self.hilo, _tables.folded("standard"), ours
        )
        rival, sums = rival._replace(highs=ours.highs, lows=ours.lows), new_sums(len(ways))
        sweep(ours, rival, self.signs / np.maximum(alike, 1), alike, sums, new_tally(2))
        return ways, np.rint(sums.won)


def quarter_pots(hands: Sets, hilo: bool, progress: bool = False) -> Any:
    """What each four-card hand wins over all rival hands and boards."""
    plain = _Field(of_size(rank_classes(4), 4), 0, hilo)
    spades = _Field(spade_classes(4, range(5)), SPADES, hilo)
    plain_boards = np.sort(of_size(rank_classes(5), 5))
    spade_boards = spade_classes(5, [3, 4, 5])
    plain_pots = np.empty((len(plain_boards), len(plain.hands)), np.float32)  # whole, below 2**24
    same_ranks = np.searchsorted(plain.hands, class_of(spades.hands))
    same_board_ranks = np.searchsorted(plain_boards, class_of(spade_boards))

    def by_ranks(number: int) -> Floats:
        ways, plain_pots[number] = plain.play(plain_boards[number])
        return _ways(plain_boards[number : number + 1], 0, 0) * ways * plain_pots[number]

    def by_spades(number: int) -> Floats:
        ways, pots = spades.play(spade_boards[number])
        change = pots - plain_pots[same_board_ranks[number], same_ranks]
        return _ways(spade_boards[number : number + 1], 0, SPADES) * ways * change

    totals = []
    for field, task, boards in ((plain, by_ranks, plain_boards), (spades, by_spades, spade_boards)):
        total = np.zeros(len(field.hands))
        run_tasks(task, range(len(boards)), None, total.__iadd__, "Boards" if progress else None)
        totals.append(total / _ways(field.hands, 0, field.suit))

    pots = totals[0][np.searchsorted(plain.hands, class_of(hands))]
    for suit in range(4):
        as_spades = ((hands << (3 - suit)) & SPADES) | class_of(hands & ~(CLUBS << suit))
        pots += totals[1][np.searchsorted(spades.hands, as_spades)]
    return pots.astype(np.int64)


def write_tables() -> None:
    hands = np.unique(suit_pattern(all_sets(4)))
    for hilo in (False, True):
        pots = quarter_pots(hands, hilo, progress=True)
        lines = [
            f"{text_of(int(hands[row]))},{pots[row]}" for row in np.argsort(-pots, kind="stable")
        ]
        (FOLDER / table_name(hilo)).write_bytes("\n".join([HEADER, *lines, ""]).encode())


if __name__ == "__main__":
    write_tables()
