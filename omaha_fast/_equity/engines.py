"""Choose how a matchup is answered: by which exact engine, or by sampling."""

import math
from typing import Protocol

from .._cards.deck import FEWEST_BOARD
from .._runtime.checks import check_choice
from .._types import Method
from . import boards
from .counting import against_any, counted, known
from .matchup import Matchup
from .result import Totals
from .sweeping import board_classes, swept

# Estimates of work, in nanoseconds on one thread.
AUTO_LIMIT = 1e9
HOUR = 3600e9
EXACT_LIMIT = 2 * HOUR


class Engine(Protocol):
    """A way to an exact answer. Each is a module with these two functions."""

    def cost(self, matchup: Matchup) -> float:
        """Rough nanoseconds for `solve` on one thread; infinite if it cannot answer."""

    def solve(self, matchup: Matchup, threads: int | None, progress: bool) -> Totals:
        """Each player's totals over every deal."""


def choose_engine(matchup: Matchup, method: Method) -> Engine | None:
    """The exact engine with the least work, or None if the matchup is to be sampled."""
    if method == "sample":
        return None
    costs = {engine: engine.cost(matchup) for engine in _engines_for(matchup, method)}
    cheapest = min(costs, key=costs.__getitem__)
    if method == "auto":
        return cheapest if costs[cheapest] <= AUTO_LIMIT else None
    if costs[cheapest] == math.inf:
        raise ValueError("with more boards only known hands are exact; use `method='sample'`")
    check_work(costs[cheapest])
    return cheapest


def _engines_for(matchup: Matchup, method: Method) -> list[Engine]:
    if len(matchup.boards) > 1:
        return [boards]
    if matchup.all_known:
        return [known]
    if matchup.mucked:
        return [counted]
    if method == "exact" and matchup.board.bit_count() < FEWEST_BOARD:
        return [counted, swept, board_classes]  # the last is too slow for "auto", even to cost
    return [counted, against_any, swept]


def check_method(method: Method) -> None:
    check_choice("method", method, ("auto", "exact", "sample"))


def check_work(nanoseconds: float) -> None:
    """Refuse exact work that nobody would wait for."""
    if nanoseconds > EXACT_LIMIT:
        raise ValueError(
            f"an exact answer would take about {_duration(nanoseconds)} on one core; "
            "sample instead, with `method='sample'`"
        )


def _duration(nanoseconds: float) -> str:
    hours = nanoseconds / HOUR
    if hours < 48:
        return f"{hours:.0f} hours"
    days = hours / 24
    return f"{days:.0f} days" if days < 730 else f"{days / 365:.2g} years"
