"""Two ranges against each other: the sweep of a `Terminal`, with every outcome kept apart."""

import math
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from ..._cards.indexes import subsets_of
from ..._cards.sets import Sets
from ..._compile.arguments import Bytes, FloatRows, FloatRowsOut, Floats, FloatsOut, Ints
from ..._compile.kernels import kernel
from ..._compile.primitives import stack_array
from ..._lookup.one_deal import low_ranks
from ..._lookup.tables import NO_LOW
from ..._pots.splitting import share
from ..._runtime.threads import run_spans, units_per_task
from ..._sweeping.bundles import SLOTS, zeros_by_slot
from ..._sweeping.counters import new_counters
from ..._sweeping.field import LONGER_TASKS, Field, affordable, has_low, sweep_cost
from ..._sweeping.fixed_point import Side, in_whole_numbers
from ..._sweeping.sweep import NOBODY, NOWHERE, Sums, sweep_kernel
from ..matchup import Matchup
from ..result import Totals
from ..tally import TALLY, credit, new_tally, pot_size

# An outcome is the sum of who wins the high half and who wins the low half.
WE_WIN_HIGH, THEY_WIN_HIGH, HIGH_TIES = 4, 8, 12
NOBODY_HAS_A_LOW, WE_WIN_LOW, THEY_WIN_LOW, LOW_TIES = range(4)
OUTCOMES = 16
NO_LOWS = np.empty(0, dtype=np.uint8)
ONCE = np.ones(1)


class Swept(NamedTuple):
    """`won` is in units of `pot_size(2)`."""

    by_outcome: Floats  # the weight of the deals with each outcome
    by_hand: FloatRows  # [won or met, our hand]: pots, and the rival weight that it met
    by_runout: FloatRows  # [won or met, runout]: the same over our hands, by their weights

    @property
    def columns(self) -> FloatRows:
        """Those of a tally: our row, then the rival's."""
        tally = new_tally(2).view((np.record, TALLY))  # with fields by name, as kernels have them
        for outcome in np.flatnonzero(self.by_outcome).tolist():
            high, low = divmod(outcome, WE_WIN_HIGH)  # each has a bit for each seat that wins
            for seat in range(2):
                part = share(seat, high, low, pot_size(2))
                credit(tally, seat, part, high, low, self.by_outcome[outcome])
        return tally["totals"][:2]


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    duel = Duel(matchup, narrower(matchup))
    return duel.totals(duel.play(subsets_of(matchup.unseen, matchup.to_come), threads, progress))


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
        rivals, rival_weights = matchup.hands(matchup.seats[1 - seat])

        # The field holds each hand once: ours first, and then the rival's others.
        places = np.searchsorted(self.hands, rivals).clip(max=len(self.hands) - 1)
        others = self.hands[places] != rivals
        places[others] = len(self.hands) + np.arange(np.count_nonzero(others))
        self._field = field = Field(np.concatenate([self.hands, rivals[others]]), matchup.game)
        self._our_slots = field.slots[: len(self.hands)]
        self._our_room = SLOTS * (int(self._our_slots[-1]) // SLOTS + 1)  # sums end here

        reach = np.zeros(len(field.sets))
        reach[places] = rival_weights
        blockers = matchup.game.hole_cards + matchup.to_come
        everyone = Side(np.arange(len(reach)), field.sets, field.slots)
        self._parts = list(in_whole_numbers(reach, everyone, field, blockers))
        self._low_ranks = np.zeros(field.size, np.uint8)
        if matchup.game.hilo:
            self._low_ranks[field.slots] = low_ranks(field.sets)

        self.seatings = self._count_seatings(field.slots[places])
        if not self.seatings:
            raise matchup.cannot_be_dealt()

    def play(
        self, runouts: Sets, threads: int | None, progress: bool, copies: Ints | None = None
    ) -> Swept:
        """Sweep the board with each of these runouts, which counts once or its `copies` times."""
        times = np.ones(len(runouts)) if copies is None else copies
        total = Swept(
            np.zeros(OUTCOMES), np.zeros((2, len(self.hands))), np.zeros((2, len(runouts)))
        )

        def task(span: slice) -> tuple[slice, Swept]:
            return span, self._play_some(runouts[span].tolist(), times[span].tolist())

        def collect(result: tuple[slice, Swept]) -> None:
            span, part = result
            total.by_outcome[:] += part.by_outcome
            total.by_hand[:] += part.by_hand
            total.by_runout[:, span] = part.by_runout

        step = units_per_task(runout_cost(self.matchup, self.seat) / LONGER_TASKS)
        threads = affordable(threads, 60 * len(self._field.sets))
        run_spans(task, len(runouts), step, threads, collect, "Sweeping" if progress else None)
        return total

    def totals(self, swept: Swept) -> Totals:
        """In the players' order, once every runout is accounted for."""
        columns = swept.columns[[self.seat, 1 - self.seat]]
        return Totals(columns, self.seatings * self.matchup.runouts)

    def _play_some(self, runouts: list[int], copies: list[float]) -> Swept:
        cards = self.matchup.game.hole_cards
        sweep, counters = sweep_kernel(cards), new_counters(cards)
        sums = Sums(*zeros_by_slot(3 * self._our_room, np.float64).reshape(3, -1))
        by_outcome, by_hand = np.zeros(OUTCOMES), np.zeros((2, len(self.hands)))
        by_runout = np.zeros((2, len(runouts)))
        for number, runout in enumerate(runouts):
            board = self.matchup.board | runout
            ranked, group_ends = self._field.ranked(board)
            for lows, their_low, whole, unit in self._rivals_by_low(board):
                sweep(ranked, group_ends, ranked, whole, counters, sums, ONCE, ONCE)
                unit *= copies[number]
                by_runout[:, number] += take_sums(
                    sums, unit, self._our_slots, self.weights, lows, their_low, by_hand, by_outcome
                )
        return Swept(by_outcome, by_hand, by_runout)

    def _rivals_by_low(self, board: int) -> Iterator[tuple[Bytes, int, Ints, float]]:
        """Each slot's low, and the rival's weights for one of its lows at a time.

        A sweep by high scores then tells both halves of each outcome.
        """
        if not self.matchup.game.hilo or not has_low(board):
            yield from ((NO_LOWS, NO_LOW, whole, unit) for whole, unit in self._parts)
            return
        lows = self.matchup.game.tables["low"][low_ranks(board)].take(self._low_ranks)
        for whole, unit in self._parts:
            for their_low in np.flatnonzero(np.bincount(lows[whole != 0])).tolist():
                yield lows, their_low, whole * (lows == their_low), unit

    def _count_seatings(self, rival_slots: Ints) -> int:
        """The pairs of hands that share no card."""
        cards = self.matchup.game.hole_cards
        held, rivals = np.zeros(self._field.size, np.int64), np.zeros(self._our_room)
        held[rival_slots] = 1
        sweep, sums = sweep_kernel(cards), Sums(NOWHERE, rivals, NOWHERE)
        sweep(*self._field.all_tied, NOBODY, held, new_counters(cards), sums, ONCE, ONCE)
        return int(rivals[self._our_slots].astype(np.int64).sum())


def _our_part(outcome: int) -> float:
    high, low = divmod(outcome, WE_WIN_HIGH)
    return share(0, high, low, pot_size(2)) if high else 0.0


OUR_PART = np.array([_our_part(outcome) for outcome in range(OUTCOMES)])


@kernel
def take_sums(
    sums: Sums,
    unit: float,
    slots: Ints,
    weights: Floats,
    lows: Bytes,
    their_low: int,
    by_hand: FloatRowsOut,
    by_outcome: FloatsOut,
) -> tuple[float, float]:
    """Add up and clear the sums against rivals with one low. Return the pots won and weight met."""
    found = stack_array(OUTCOMES, np.float64)
    for outcome in range(OUTCOMES):
        found[outcome] = 0
    for hand in range(len(weights)):
        slot = np.uint64(slots[hand])
        beaten, not_ahead = sums.beaten[slot] * unit, sums.beaten_or_tied[slot] * unit
        met = sums.met[slot] * unit
        sums.beaten[slot] = sums.beaten_or_tied[slot] = sums.met[slot] = 0

        low = NOBODY_HAS_A_LOW
        if len(lows) and (lows[slot] != NO_LOW or their_low != NO_LOW):
            low = WE_WIN_LOW * (lows[slot] <= their_low) + THEY_WIN_LOW * (their_low <= lows[slot])
        won = 0.0
        for high, rivals in (
            (WE_WIN_HIGH, beaten),
            (HIGH_TIES, not_ahead - beaten),
            (THEY_WIN_HIGH, met - not_ahead),
        ):
            found[np.uint64(high + low)] += rivals * weights[hand]
            won += rivals * OUR_PART[np.uint64(high + low)]
        by_hand[0, hand] += won
        by_hand[1, hand] += met

    won = met = 0.0
    for outcome in range(OUTCOMES):
        by_outcome[outcome] += found[outcome]
        won += found[outcome] * OUR_PART[outcome]
        met += found[outcome]
    return won, met
