"""The vector code with which a run of hands is counted in for a fold, and reads its values.

These functions run at compile time, so `cards` and `lanes` are constants in what they emit.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import factorial
from typing import NamedTuple

import numpy as np

from .._compile.vectors import Lanes, Memory, vectorised
from .._sweeping.fixed_point import COUNTER_BITS, FRACTION_BITS, KEPT
from .._sweeping.float_lanes import as_floats, bits_of, calculate, from_bits, masked, to_bits
from .subsets import LINKS, LONGEST_RUN, NO_TWIN, PLACE, PRESENT, RUN_LANES, TWIN

# Few processors convert between vectors of float64 and int64. But adding this to a far smaller
# float rounds it, and leaves the whole number in the lowest bits.
ROUNDER = 1.5 * 2**FRACTION_BITS
FEWEST_TERMS = 2 ** (COUNTER_BITS - FRACTION_BITS + 1)  # room for these keeps a weight that small

ALL_BUT_SIGN = 2**63 - 1

SCALE, TIMES = range(2)  # the places of the factors
NO_WEIGHTS = np.zeros(LONGEST_RUN)
MASKS = -((np.arange(1 << RUN_LANES)[:, None] >> np.arange(RUN_LANES)) & 1)  # by a vector's bits


class Run(NamedTuple):
    cards: int
    lanes: int  # RUN_LANES, or 1 for a lone hand


@vectorised(Run)
def count_in(
    run: Run,
    row: Memory,
    masks: Memory,
    weights: Memory,
    factors: Memory,
    counters: Memory,
    lost: Memory,
) -> None:
    """Add a run of rivals to their counters, and to `lost` what rounding takes from light ones."""
    shared, *others = _linked(run, row, counters)
    weights, scale = weights.after(row[PLACE]), _repeated(factors.after(SCALE), run)
    together = _variable(to_bits(scale).like(0))
    with _each_vector(run, row, masks) as (step, present):
        exact = calculate("fmul", masked(weights.after(step).load(run.lanes), present), scale)
        rounded = calculate("fadd", exact, ROUNDER)
        whole = to_bits(rounded) - bits_of(ROUNDER)
        for counter in others:
            counter.after(step).store(counter.after(step).load(run.lanes) + whole)
        together.store(together.load(run.lanes) + whole)

        error = masked(calculate("fsub", exact, calculate("fsub", rounded, ROUNDER)), ALL_BUT_SIGN)
        is_light = to_bits(masked(exact, ALL_BUT_SIGN)) < bits_of(KEPT)
        lost.add_floats(from_bits(to_bits(error).where(is_light, 0)))
    shared.store(shared.load(None) + together.load(run.lanes).reduced("add"))


@vectorised(Run)
def read(
    run: Run,
    row: Memory,
    masks: Memory,
    weights: Memory,
    no_weights: Memory,
    factors: Memory,
    counters: Memory,
    out: Memory,
) -> None:
    """Add each hand's fold to `out`. Its twin's weight stands in for the whole hand's counter."""
    shared, *others = _linked(run, row, counters)
    choices = (row[TWIN] < NO_TWIN).value, weights.after(row[TWIN]).pointer, no_weights.pointer
    twins = Memory(row.build, row.build.select(*choices), weights.element)
    scale, times = (_repeated(factors.after(place), run) for place in (SCALE, TIMES))
    total, out = _repeated(shared, run), out.after(row[PLACE])
    with _each_vector(run, row, masks) as (step, present):
        for counter in others:
            total += counter.after(step).load(run.lanes)
        exact = calculate("fmul", twins.after(step).load(run.lanes), scale)
        own = calculate("fsub", calculate("fadd", exact, ROUNDER), ROUNDER)
        without_own = calculate("fdiv", as_floats(total), factorial(run.cards))
        rivals = calculate("fsub" if run.cards % 2 else "fadd", without_own, own)
        out.after(step).add_floats(masked(calculate("fmul", rivals, times), present))


@contextmanager
def _each_vector(run: Run, row: Memory, masks: Memory) -> Iterator[tuple[Lanes | int, Lanes | int]]:
    """Emit a loop. Its body gets the step from the first hand, and all bits for present hands."""
    if run.lanes == 1:
        yield 0, -1
        return
    build, present = row.build, row[PRESENT].resized(64)
    left, steps = _variable(present), _variable(present.like(0))
    loop, after = build.append_basic_block(), build.append_basic_block()
    build.branch(loop)
    build.position_at_end(loop)
    yield steps[0], masks.after((left[0] & (len(MASKS) - 1)) * run.lanes).load(run.lanes)
    steps.store(steps[0] + run.lanes)
    left.store(left[0] >> run.lanes)
    build.cbranch((left[0] >= 1).value, loop, after)
    build.position_at_end(after)


def _linked(run: Run, row: Memory, counters: Memory) -> list[Memory]:
    return [counters.after(row[LINKS + link]) for link in range(run.cards)]


def _repeated(number: Memory, run: Run) -> Lanes:
    return number.load(1).picked([0] * run.lanes)


def _variable(start: Lanes) -> Memory:
    from numba.core.cgutils import alloca_once_value

    return Memory(start.build, alloca_once_value(start.build, start.value), start.element)
