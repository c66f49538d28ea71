"""Two ranges against each other: the sweep of a `Terminal`, with every outcome kept apart."""

import math
from collections.abc import Iterator
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ..._cards.indexes import subsets_of
from ..._cards.sets import Sets
from ..._compile.arguments import Bytes, FloatRows, FloatRowsOut, Floats, Ints
from ..._compile.kernels import kernel
from ..._compile.primitives import stack_array
from ..._lookup.one_deal import low_ranks
from ..._lookup.tables import NO_LOW
from ..._pots.splitting import share
from ..._runtime.threads import run_spans, units_per_task
from ..matchup import Matchup
from ..result import Totals
from ..tally import COLUMNS, Tally, add_outcome, new_tally, settle
from .field import LONGER_TASKS, Field, affordable, has_low, sweep_cost
from .fixed_point import in_whole_numbers
from .sweep import BUNDLE, NOWHERE, Sums, aligned_zeros, new_counters, sweep_kernel

OURS, THEIRS, BOTH = 1, 2, 3  # winners
NO_LOWS = np.empty(0, dtype=np.uint8)


class Swept(NamedTuple):
    """`won` is in units of `pot_size(2)`."""

    columns: Floats  # of the tally: our row, then the rival's
    by_hand: FloatRows  # [won or met, our hand]: pots, and the rival weight that it met
    by_runout: FloatRows  # [won or met, runout]: the same over our hands, by their weights


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    duel = Duel(matchup, narrower(matchup))
    columns = duel.play(subsets_of(matchup.unseen, matchup.to_come), threads, progress).columns
    return Totals(columns[[duel.seat, 1 - duel.seat]], duel.seatings * matchup.runouts)


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    if len(matchup.seats) != 2:
        return math.inf
    runouts = comb(matchup.unseen.bit_count(), matchup.to_come)
    return 150 * sum(matchup.sizes) + runouts * runout_cost(matchup, narrower(matchup))


def runout_cost(matchup: Matchup, seat: int) -> float:
    lows = 3 if matchup.game.hilo else 1  # the rival's hands are met once for each of their lows
    return sweep_cost(matchup.game, 2 * lows * matchup.sizes[seat], matchup.sizes[1 - seat])


def narrower(matchup: Matchup) -> int:
    return matchup.sizes.index(min(matchup.sizes))


class Duel:
    """The hands of one seat, ascending, against those of the other."""

    def __init__(self, matchup: Matchup, seat: int) -> None:
        self.matchup, self.seat = matchup, seat
        self.hands, self.weights = matchup.hands(matchup.seats[seat])
        rivals, weights = matchup.hands(matchup.seats[1 - seat])
        # One list holds each hand once: ours first, and then the rival's others.
        places = np.searchsorted(self.hands, rivals).clip(max=len(self.hands) - 1)
        others = self.hands[places] != rivals
        places[others] = len(self.hands) + np.arange(np.count_nonzero(others))
        self.field = Field(np.concatenate([self.hands, rivals[others]]), matchup.game)
        reach = np.zeros(len(self.field.sets))
        reach[places] = weights
        blockers = matchup.game.hole_cards + matchup.to_come
        self.parts = list(in_whole_numbers(reach, np.arange(len(reach)), self.field, blockers))
        self.slots, self.cards = self.field.slots[: len(self.hands)], matchup.game.hole_cards
        self.room = BUNDLE * (int(self.slots[-1]) // BUNDLE + 1)  # the slots of our bundles
        self.low_masks = np.zeros(self.field.size, np.uint8)
        if matchup.game.hilo:
            self.low_masks[self.field.slots] = low_ranks(self.field.sets)

        held, fits = np.zeros(self.field.size, np.int64), np.zeros(self.room)
        held[self.field.slots[places]] = 1
        sums, counters = Sums(NOWHERE, fits, NOWHERE), new_counters(self.cards)
        sweep_kernel(self.cards)(*self.field.all_tied, held, 0, counters, sums)
        self.seatings = int(fits[self.slots].astype(np.int64).sum())
        if not self.seatings:
            raise matchup.cannot_be_dealt()

    def play(self, runouts: Sets, threads: int | None, progress: bool) -> Swept:
        board, ours, sweep = self.matchup.board, len(self.hands), sweep_kernel(self.cards)
        total = Swept(np.zeros((2, COLUMNS)), np.zeros((2, ours)), np.zeros((2, len(runouts))))

        def task(span: slice) -> tuple[Any, FloatRows]:
            tally, by_hand, counters = new_tally(2), np.zeros((2, ours)), new_counters(self.cards)
            sums = Sums(*aligned_zeros(3 * self.room, np.float64).reshape(3, -1))
            for number, runout in enumerate(runouts[span].tolist(), start=span.start):
                ranking = self.field.ranked(board, runout)
                for lows, their_low, whole, unit in self._by_low(board | runout):
                    sweep(*ranking, whole, 0, counters, sums)
                    total.by_runout[:, number] += tally_sums(
                        sums, unit, self.slots, self.weights, lows, their_low, by_hand, tally
                    )
            return tally["totals"][:2], by_hand

        def collect(result: tuple[Any, FloatRows]) -> None:
            total.columns[:] += result[0]
            total.by_hand[:] += result[1]

        step = units_per_task(runout_cost(self.matchup, self.seat) / LONGER_TASKS)
        threads = affordable(threads, 60 * len(self.field.sets))
        run_spans(task, len(runouts), step, threads, collect, "Sweeping" if progress else None)
        return total

    def _by_low(self, board: int) -> Iterator[tuple[Bytes, int, Ints, float]]:
        """Each slot's low, and the rival's weights for one of its lows at a time."""
        if not self.matchup.game.hilo or not has_low(board):
            yield from ((NO_LOWS, NO_LOW, whole, unit) for whole, unit in self.parts)
            return
        lows = self.matchup.game.tables["low"][low_ranks(board)].take(self.low_masks)
        for whole, unit in self.parts:
            for their_low in np.flatnonzero(np.bincount(lows[whole != 0])).tolist():
                yield lows, their_low, whole * (lows == their_low), unit


@kernel
def tally_sums(
    sums: Sums, unit: float, slots: Ints, weights: Floats, lows: Bytes, their_low: int,
    by_hand: FloatRowsOut, tally: Tally,
) -> tuple[float, float]:  # fmt: skip
    """Tally and clear the sums against rivals with one low; return the pots won and weight met."""
    outcomes, pots = stack_array(16, np.float64), stack_array(16, np.float64)
    for outcome in range(4, 16):  # the winners of high, above those of low
        outcomes[outcome], pots[outcome] = 0, share(0, outcome >> 2, outcome & 3, tally.pot)
    for hand in range(len(weights)):
        slot, low = np.uint64(slots[hand]), np.uint64(0)
        below, through = sums.below[slot] * unit, sums.through[slot] * unit
        met = sums.met[slot] * unit
        sums.below[slot] = sums.through[slot] = sums.met[slot] = 0
        if len(lows) and min(lows[slot], their_low) != NO_LOW:
            low = np.uint64(OURS * (lows[slot] <= their_low) + THEIRS * (their_low <= lows[slot]))
        won = 0.0
        for high, weight in ((OURS, below), (BOTH, through - below), (THEIRS, met - through)):
            won += weight * pots[np.uint64(4 * high) + low]
            outcomes[np.uint64(4 * high) + low] += weight * weights[hand]
        by_hand[0, hand] += won
        by_hand[1, hand] += met
    won = met = 0.0
    for outcome in range(4, 16):
        add_outcome(tally, outcome >> 2, outcome & 3, outcomes[outcome])
        won, met = won + outcomes[outcome] * pots[outcome], met + outcomes[outcome]
    settle(tally)
    return won, met
