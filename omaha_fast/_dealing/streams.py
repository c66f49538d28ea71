"""Random numbers. A stream is a SplitMix64 counter, keyed so that work can be split in any way."""

from typing import Any, TypeAlias

import numpy as np

from .._compile.helpers import inlined
from .._compile.primitives import scaled
from .._runtime.checks import check_count

Seed: TypeAlias = "int | np.random.Generator | None"
INCREMENT = np.uint64(0x9E3779B97F4A7C15)


def stream_key(seed: Seed) -> int:
    """The 63-bit key of a seed's random streams; a fresh one for None, the next for a Generator."""
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(1 << 63))
    entropy = None if seed is None else check_count("seed", seed, least=0)
    return int(np.random.SeedSequence(entropy).generate_state(1, np.uint64)[0]) >> 1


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
