"""Random numbers. A stream is a SplitMix64 counter, keyed so that work can be split in any way."""

from typing import Any

import numpy as np

from .._compile.helpers import inlined
from .._compile.primitives import scaled
from .._compile.vectors import Lanes
from .._runtime.checks import check_count
from .._types import Seed

INCREMENT = np.uint64(0x9E3779B97F4A7C15)
LOW_HALF = 0xFFFFFFFF


def stream_key(seed: Seed) -> int:
    """The 63-bit key of a seed's random streams; a fresh one for None, the next for a Generator."""
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(1 << 63))
    if not isinstance(seed, np.random.SeedSequence):
        check_seed(seed)
        seed = np.random.SeedSequence(None if seed is None else int(seed))
    return int(seed.generate_state(1, np.uint64)[0]) >> 1


def check_seed(seed: Any) -> None:
    if seed is not None and not isinstance(seed, np.random.Generator | np.random.SeedSequence):
        check_count("seed", seed, least=0)


@inlined
def scramble(state: Any) -> Any:
    """For a number and for `Lanes`."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inlined
def new_stream(key: int, number: int) -> Any:
    """The first state of the stream with this number."""
    return scramble(np.uint64(key) + np.uint64(number) * INCREMENT)


@inlined
def below(state: Any, limit: int) -> tuple[Any, int]:
    """The next state, and a number below `limit`, uniform to within limit / 2**64."""
    state += INCREMENT
    return state, scaled(scramble(state), limit)


def nth_number(states: Lanes, count: Lanes) -> tuple[Lanes, Lanes]:
    """The numbers of streams that have moved on `count` times: their lower and upper 32 bits."""
    number = scramble(states + count * int(INCREMENT))
    return number.resized(32), (number >> 32).resized(32)


def scaled_lanes(fraction: Lanes, limit: Lanes) -> tuple[Lanes, Lanes]:
    """Both halves of the product that `below` takes its number from, for a limit under 2**32.

    Vectors multiply 32 bits by 32, so it is put together from two such products.
    """
    limit &= LOW_HALF
    lower = (fraction & LOW_HALF) * limit
    upper = (fraction >> 32) * limit + (lower >> 32)
    return upper >> 32, (upper << 32) | (lower & LOW_HALF)
