"""Exact equity of two wide ranges, and of each hand in them: a sweep for each runout."""

import threading
from collections.abc import Callable
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.indexes import subsets_of
from ..._cards.sets import Sets, single_cards
from ..._compile.arguments import Floats
from ..._lookup.tables import NO_LOW
from ..._runtime.threads import run_spans, thread_count, units_per_task
from ..matchup import Matchup
from ..result import Totals
from ..tally import COLUMNS, DEALS, new_tally
from .kernels import Side, Sums, score_side, sweep

MOST_SUBSETS = 9_000_000  # of both players' hands: room for any two four-card ranges
THREAD_MEMORY = 300e6  # bytes for all threads' scratch arrays


class Swept(NamedTuple):
    """Our hands, with the rival weight that each met and the pots that it won."""

    hands: Sets
    weights: Floats
    met: Floats
    won: Floats
    columns: Floats  # our row, then the rival's


def fits(matchup: Matchup) -> bool:
    return (
        len(matchup.seats) == 2 and (sum(matchup.sizes) << matchup.game.hole_cards) <= MOST_SUBSETS
    )


def runout_cost(matchup: Matchup, seat: int) -> float:
    """Rough nanoseconds to sweep one board for this seat's hands."""
    lows = 6 if matchup.game.hilo else 1  # the rival's hands are met once for each of their lows
    ours, theirs = matchup.sizes[seat], matchup.sizes[1 - seat]
    return 25e3 + (3 * lows * ours + 2 * theirs) * 2**matchup.game.hole_cards


def runout_count(matchup: Matchup) -> int:
    return comb(matchup.unseen.bit_count(), matchup.to_come)


def _narrower(matchup: Matchup) -> int:
    return matchup.sizes.index(min(matchup.sizes))


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    if not fits(matchup):
        return float("inf")
    setting_up = 50 * sum(matchup.sizes) * 2**matchup.game.hole_cards
    return setting_up + runout_count(matchup) * runout_cost(matchup, _narrower(matchup))


def number_subsets(
    hands: Sets, size: int, rename: Callable[[Sets], Sets] = lambda sets: sets
) -> tuple[Sets, NDArray[np.uint32]]:
    """The distinct subsets of the hands, and for each hand the numbers of its own."""
    subsets = np.zeros((len(hands), 1), dtype=np.int64)
    for card in single_cards(hands, size):
        subsets = np.hstack([subsets, subsets | card[:, None]])
    subsets = rename(subsets)
    ascending = np.sort(subsets, axis=None)
    distinct = ascending[np.concatenate([[True], ascending[1:] != ascending[:-1]])]
    return distinct, np.searchsorted(distinct, subsets).astype(np.uint32)


def signs(subsets: Sets) -> Floats:
    return 1.0 - 2.0 * (np.bitwise_count(subsets) & 1)


def new_side(subsets: NDArray[np.uint32], weights: Floats) -> Side:
    """A side on which, until it is scored, all hands tie."""
    highs, lows = np.ones(len(weights), np.uint16), np.full(len(weights), NO_LOW, np.uint16)
    return Side(subsets, weights, highs, lows, *np.empty((2, len(weights)), dtype=np.uint32))


def new_sums(hands: int) -> Sums:
    return Sums(*np.zeros((4, hands)))


class Duel:
    """The hands of one seat against those of the other."""

    def __init__(self, matchup: Matchup, seat: int) -> None:
        self.matchup, self.seat = matchup, seat
        lists = [matchup.hands(matchup.seats[side]) for side in (seat, 1 - seat)]
        self.hands, self.weights = zip(*lists, strict=True)
        distinct, numbers = number_subsets(np.concatenate(self.hands), matchup.game.hole_cards)
        self.subsets, self.signs = np.split(numbers, [len(self.hands[0])]), signs(distinct)
        self.seatings = self._count_seatings()
        if not self.seatings:
            raise matchup.cannot_be_dealt()

    def _count_seatings(self) -> int:
        ours, rival = (new_side(subsets, np.ones(len(subsets))) for subsets in self.subsets)
        tally = new_tally(2)
        sweep(ours, rival, self.signs, np.empty_like(self.signs), new_sums(len(ours.highs)), tally)
        return int(tally["totals"][0, DEALS])

    def play(self, runouts: Sets, threads: int | None, progress: bool) -> Swept:
        matchup, tables = self.matchup, self.matchup.game.tables
        step = units_per_task(runout_cost(matchup, self.seat))
        scratch: dict[int, tuple[list[Side], Floats, Sums]] = {}
        columns = np.zeros((2, COLUMNS))

        def task(span: slice) -> Any:
            if threading.get_ident() not in scratch:
                made = list(map(new_side, self.subsets, self.weights))
                scratch[threading.get_ident()] = (
                    made,
                    np.empty_like(self.signs),
                    new_sums(len(self.hands[0])),
                )
            sides, counters, sums = scratch[threading.get_ident()]
            tally = new_tally(2)
            for runout in runouts[span].tolist():
                for hands, side in zip(self.hands, sides, strict=True):
                    score_side(
                        hands, matchup.board | runout, runout, True, matchup.game.hilo, tables, side
                    )
                sweep(sides[0], sides[1], self.signs, counters, sums, tally)
            return tally["totals"][:2]

        affordable = max(1, int(THREAD_MEMORY / (self.signs.nbytes + 44 * sum(matchup.sizes))))
        threads, label = min(thread_count(threads), affordable), "Sweeping" if progress else None
        run_spans(task, len(runouts), step, threads, columns.__iadd__, label)
        # Sums of whole numbers, so the share of each thread does not matter.
        met, won = np.sum([(sums.met, sums.won) for _, _, sums in scratch.values()], axis=0)
        return Swept(self.hands[0], self.weights[0], met, won, columns)


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    duel = Duel(matchup, _narrower(matchup))
    swept = duel.play(subsets_of(matchup.unseen, matchup.to_come), threads, progress)
    return Totals(swept.columns[[duel.seat, 1 - duel.seat]], duel.seatings * matchup.runouts)
