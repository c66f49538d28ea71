"""Exact equity for any players: every way to seat them, with the runouts counted by rank."""

from math import comb, prod
from typing import Any, NamedTuple

import numpy as np

from ..._cards.deck import CLUBS, FULL_BOARD, MOST_PLAYERS
from ..._cards.sets import Sets
from ..._compile.arguments import Floats, Ints
from ..._compile.helpers import subroutine
from ..._compile.kernels import kernel
from ..._compile.primitives import popcount, stack_array
from ..._lookup.game import Game
from ..._lookup.rows import rank_rows
from ..._lookup.tables import TablesHolder
from ..._runtime.threads import run_spans, units_per_task
from ..matchup import Matchup
from ..result import Totals
from ..tally import COLUMNS, Tally, new_tally, pot_size, settle
from .outcomes import Workspace, tally_outcomes, workspace
from .rows import MULTISETS, NO_RANK, RowFacts, row_facts
from .runouts import Spot, admit_hand, count_flushes, start_runouts

SUITED_PARTS = 64  # hands of the same six ranks differ in at most this many ways within a suit
WeightedHands = tuple[Sets, Floats]


class SeatChoices(NamedTuple):
    """The hands that each seat may hold. The last seat's are sorted into classes of equal ranks."""

    hands: Sets
    weights: Floats
    seat_starts: Ints
    class_starts: Ints


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    lists = [matchup.hands(seat) for seat in matchup.seats + matchup.mucked]
    totals = count_lists(matchup, lists, threads, progress)
    if not totals.deals:
        raise matchup.cannot_be_dealt()
    return totals


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    return cost_of_lists(matchup, [*matchup.sizes, *map(matchup.size, matchup.mucked)])


def count_lists(
    matchup: Matchup, lists: list[WeightedHands], threads: int | None, progress: bool
) -> Totals:
    """The totals if each player, and then each mucked range, holds a hand of its list."""
    players, game, sizes = len(matchup.seats), matchup.game, [len(hands) for hands, _ in lists]
    # The widest goes last, as it gains most by classes.
    order = sorted(range(len(lists)), key=sizes.__getitem__)
    places = [order.index(seat) for seat in range(players)]
    choices = _choices([lists[seat] for seat in order], game)
    live = sum(1 << place for place in places)
    spot = Spot(matchup.board, matchup.deck, matchup.to_come, game.hilo)
    units = prod(sizes[seat] for seat in order[:-1]) * (len(choices.class_starts) - 1)
    columns, seatings, facts = np.zeros((players, COLUMNS)), 0, row_facts(game.rules)

    def task(span: slice) -> tuple[int, Floats]:
        tally = new_tally(len(lists))
        tally["pot"] = pot_size(players)
        seated = count_choices(
            span.start, span.stop, choices, live, spot, game.holder, facts, workspace(), tally
        )
        return seated, tally["totals"][places]

    def collect(result: tuple[int, Floats]) -> None:
        nonlocal seatings
        seatings += result[0]
        columns[:] += result[1]

    step = units_per_task(cost_of_lists(matchup, sizes) / units)
    run_spans(task, units, step, threads, collect, "Counting" if progress else None)
    return Totals(columns.clip(min=0), seatings * matchup.runouts)  # weights leave rounding


def cost_of_lists(matchup: Matchup, sizes: list[int]) -> float:
    *others, last = sorted(sizes)
    seat = (matchup.seats + matchup.mucked)[sizes.index(last)]
    classes = min(last, int(MULTISETS[NO_RANK, matchup.missing(seat)]))
    suits = min(4 * last, classes << matchup.game.hole_cards)
    ranks_pass, suit_pass = pass_costs(len(matchup.seats), matchup.game, matchup.to_come)
    return float(prod(others)) * (classes * ranks_pass + suits * suit_pass + last * 30)


def pass_costs(players: int, game: Game, to_come: int) -> tuple[float, float]:
    """Rough nanoseconds for the pass over ranks, and for one suit's pass over flushes."""
    entry = 0.2 if to_come == FULL_BOARD else 1.5
    rows, outcomes = int(MULTISETS[NO_RANK, to_come]), players ** (1 + game.hilo) / 2
    ranks_pass = 300 + rows * players * (entry * comb(game.hole_cards, 2) + game.hilo)
    return ranks_pass, (50, 150, 400, 1500, 3000, 6000)[to_come] * outcomes


def _choices(lists: list[WeightedHands], game: Game) -> SeatChoices:
    seat_starts = np.cumsum([0, *(len(hands) for hands, _ in lists)])
    hands, weights = map(np.concatenate, zip(*lists, strict=True))
    last = slice(seat_starts[-2], None)
    rows = rank_rows(hands[last], game.holder)
    by_class = np.argsort(rows, kind="stable")
    hands[last], weights[last] = hands[last][by_class], weights[last][by_class]
    sizes = np.bincount(rows)
    return SeatChoices(hands, weights, seat_starts, np.cumsum([last.start, *sizes[sizes > 0]]))


@kernel
def count_choices(
    first: int,
    last: int,
    choices: SeatChoices,
    live: int,
    spot: Spot,
    holder: TablesHolder,
    row_facts: RowFacts,
    workspace: Workspace,
    tally: Tally,
) -> int:
    """Tally units `first` to `last`, and return the number of ways they seat the players.

    A unit is one hand for each seat but the last, and one class of the last seat's hands. The class
    shares one pass over ranks, and those of its hands that agree in a suit share that suit's pass.
    `live` has a bit for each seat that can win.
    """
    tables, facts, work = holder[0], row_facts[0], workspace[0]
    hands, seatings = stack_array(MOST_PLAYERS, np.int64)[: len(choices.seat_starts) - 1], 0
    examples, sums = stack_array(SUITED_PARTS, np.int64), stack_array(SUITED_PARTS, np.float64)
    for unit in range(first, last):
        rest, group = divmod(unit, len(choices.class_starts) - 1)
        deck, scale, clash = spot.deck, 1.0, 0
        for seat in range(len(hands) - 1):
            start = choices.seat_starts[seat]
            rest, offset = divmod(rest, choices.seat_starts[seat + 1] - start)
            hands[seat] = choices.hands[start + offset]
            clash |= hands[seat] & ~deck
            deck, scale = deck & ~hands[seat], scale * choices.weights[start + offset]
        span = slice(choices.class_starts[group], choices.class_starts[group + 1])
        options, weights = choices.hands[span], choices.weights[span]
        fitted = 0 if clash else sum_alike(options, weights, deck, 0, examples, sums)[1]
        if not fitted:
            continue
        seatings, hands[-1] = seatings + fitted, examples[0]
        here = Spot(spot.board, deck & ~hands[-1], spot.to_come, spot.hilo)
        start_runouts(here, tables, facts, work)
        for seat in range(len(hands)):
            if (live >> seat) & 1:
                admit_hand(hands[seat], seat, here, tables, facts, work)
        tally_outcomes(spot.to_come, scale * sums[0], work, tally)
        for suit in range(4):
            if popcount(spot.board & (CLUBS << suit)) + spot.to_come < 3:
                continue
            for part in range(sum_alike(options, weights, deck, CLUBS << suit, examples, sums)[0]):
                hands[-1], weight = examples[part], scale * sums[part]
                here = Spot(spot.board, deck & ~hands[-1], spot.to_come, spot.hilo)
                count_flushes(hands, live, suit, 0, weight, here, tables, facts, work, tally)
    settle(tally)
    return seatings


@subroutine
def sum_alike(
    options: Sets, weights: Floats, deck: int, suit: int, examples: Any, sums: Any
) -> tuple[int, int]:
    """Group the options within `deck` by their cards of `suit`; return the groups and options."""
    parts = fitted = 0
    for option in range(len(options)):
        if not (options[option] & ~deck):
            part = 0
            while part < parts and (examples[part] ^ options[option]) & suit:
                part += 1
            if part == parts:
                examples[part], sums[part], parts = options[option], 0.0, parts + 1
            sums[part] += weights[option]
            fitted += 1
    return parts, fitted
