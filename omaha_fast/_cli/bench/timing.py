"""Time calls in turns, so that a noisy machine slows them all alike."""

import time
from collections.abc import Callable, Mapping
from statistics import median
from typing import Any, NamedTuple

from ..._compile.vectors import byte_shuffle


class Timed(NamedTuple):
    seconds: float  # the median
    result: Any


def in_turns(
    calls: Mapping[str, Callable[[], Any]],
    rounds: int,
    after_each: Callable[[], object] = lambda: None,
) -> dict[str, Timed]:
    """Each call runs once untimed, which compiles it, and then once a round."""
    results = {name: call() for name, call in calls.items()}
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            started = time.perf_counter()
            result = call()
            times[name].append(time.perf_counter() - started)
            results[name] = result
        after_each()
    return {name: Timed(median(times[name]), results[name]) for name in calls}


def vector_bits() -> int:
    """The width of the vectors that the kernels are compiled for, on which their times depend."""
    return 8 * byte_shuffle()[0]
