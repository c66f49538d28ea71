"""The race that `omaha-fast bench` runs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._dealing.deal import deal
from ..._runtime.progress import progress_bar
from ..._runtime.threads import thread_count
from ..._scoring.calls import evaluate, evaluate_low
from . import peers
from .timing import in_turns

ROUNDS = 5
# Slower ones get fewer deals: at most this many.
PEERS = {
    "PH Evaluator, C in a numba loop": (peers.baseline, 4_000_000),
    "phevaluator": (peers.phevaluator, 20_000),
    "treys": (peers.treys, 1000),
    "pokerkit": (peers.pokerkit, 50),
}


class Timing(NamedTuple):
    name: str
    deals: int
    nanoseconds: float  # a deal


def race_scoring(deals: int, progress: bool = False) -> list[Timing]:
    """Our times, `evaluate` first, then those of the peers, whose scores must equal ours."""
    hole, board = deal(deals, seed=1)
    calls: dict[str, Callable[[], Any]] = {"evaluate": partial(evaluate, hole, board, threads=1)}
    if (cores := thread_count(None)) > 1:
        calls[f"evaluate, {cores} threads"] = partial(evaluate, hole, board)
    calls["evaluate_low"] = partial(evaluate_low, hole, board, threads=1)
    for size in (5, 6):
        dealt = deal(deals, hole_cards=size, seed=size)
        calls[f"evaluate, {size} hole cards"] = partial(evaluate, *dealt, threads=1)
    for name, (peer, most) in PEERS.items():
        with suppress(ImportError, AttributeError):  # absent, or a build that hides its C functions
            calls[name] = peer(hole[:most], board[:most])

    with progress_bar("Timing", ROUNDS, progress) as advance:
        timed = in_turns(calls, ROUNDS, lambda: advance(1))
    for name in PEERS.keys() & timed.keys():
        scores = timed[name].result
        if not np.array_equal(scores, timed["evaluate"].result[: len(scores)]):
            raise ValueError(f"{name} gave other scores than ours")
    return [
        Timing(name, len(result), 1e9 * seconds / len(result))
        for name, (seconds, result) in timed.items()
    ]
