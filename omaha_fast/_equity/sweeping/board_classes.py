"""Two players before the flop: boards that differ only in suits that play no part are swept once.

If neither player names a suit, that leaves 134,459 of the 2,598,960 boards.
"""

import math
from math import comb

from ..._cards.indexes import subsets_of
from ..._cards.sets import Sets
from ..._compile.arguments import Ints
from ..matchup import Matchup
from ..result import Totals
from ..symmetry import Renaming, classes_of, symmetries
from .swept import Duel, narrower, runout_cost

CLASSING_COST = 15  # nanoseconds for each runout and renaming


def solve(matchup: Matchup, threads: int | None, progress: bool) -> Totals:
    duel = Duel(matchup, narrower(matchup))
    runouts, copies = distinct_runouts(matchup, symmetries(matchup))
    return duel.totals(duel.play(runouts, threads, progress, copies))


def cost(matchup: Matchup) -> float:
    """Rough nanoseconds for `solve`."""
    if len(matchup.seats) != 2:
        return math.inf
    return cost_for_seat(matchup, narrower(matchup), symmetries(matchup))


def cost_for_seat(matchup: Matchup, seat: int, renamings: set[Renaming]) -> float:
    runouts = comb(matchup.unseen.bit_count(), matchup.to_come)
    return runouts * (runout_cost(matchup, seat) / len(renamings) + CLASSING_COST * len(renamings))


def distinct_runouts(matchup: Matchup, renamings: set[Renaming]) -> tuple[Sets, Ints]:
    """One runout of each class, and the number of runouts that it stands for."""
    classes = classes_of(subsets_of(matchup.unseen, matchup.to_come), renamings)
    return classes.examples, classes.sizes
