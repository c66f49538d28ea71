"""`Terminal.values` for users' numba code, in the steps that values.py takes in Python.

Importing this loads numba, so only jit.py does.
"""

from typing import Any

import numba
import numpy as np

from .._compile.arguments import Floats, FloatsOut, Ints, IntsOut
from .._compile.helpers import subroutine
from .._compile.primitives import stack_array
from .._sweeping.fixed_point import KEPT, add_to_places, round_weights, unblockable_weight
from .._sweeping.sweep import Sums, sweep_kernel
from .folds import fold_kernel
from .node_data import NODE_TYPES, NodeData
from .subsets import Subsets

# The bodies of our kernels, in a form that compiled code can call.
_round_weights = round_weights.as_subroutine()
_unblockable_weight = unblockable_weight.as_subroutine()
_add_to_places = add_to_places.as_subroutine()
_SWEEPS = {kind: sweep_kernel(size).as_subroutine() for size, kind in NODE_TYPES.items()}
_FOLDS = {kind: fold_kernel(size).as_subroutine() for size, kind in NODE_TYPES.items()}


@numba.njit(nogil=True, error_model="numpy", _nrt=True)  # type: ignore[untyped-decorator]
def node_values(data: NodeData, reach: Any, pot: float, stake: float, out: Any) -> bool:
    """Write `pot * showdown(reach) - stake * fold(reach)` to `out`. Return whether it has a value.

    This allocates its scratch memory, so that many threads can use one node.
    """
    require_floats(out)
    if len(reach) != data.rival_count or len(out) != data.hand_count:
        return False
    if not (np.isfinite(pot) and np.isfinite(stake)) or (pot != 0 and not data.is_river):
        return False

    weights, values = np.empty(len(reach)), np.zeros(len(out))
    for place in range(len(reach)):
        weights[place] = reach[place]
    while True:
        bits = weights.view(np.int64)
        if pot == 0:
            counters = np.zeros(data.starts[-1], np.int64)
            unit, lost = _add_folds(data, weights, bits, counters, -float(stake), values)
        else:
            whole, sums = np.zeros(data.slot_count, np.int64), np.zeros(data.hand_slot_count)
            unit, lost = _round_weights(weights, bits, data.rival_places, data.rival_slots, whole)
            if unit > 0:
                counters = np.zeros(data.counter_count, np.int64)
                _add_showdowns(data, whole, counters, float(pot), float(stake), sums)
                _add_to_places(sums, data.hand_places, data.hand_slots, unit, values)
        if not np.isfinite(unit):
            return False
        if not lost:
            break
        left = _unblockable_weight(weights, data.rival_places, data.rival_sets, data.hole_cards)
        if lost * KEPT <= left:
            break
        for place in range(len(weights)):
            weights[place] -= np.rint(weights[place] / unit) * unit
    for place in range(len(out)):
        out[place] = values[place]
    return True


@subroutine
def _add_folds(
    data: NodeData, weights: Floats, bits: Ints, counters: IntsOut, times: float, out: FloatsOut
) -> Any:
    subsets = Subsets(
        data.hand_runs, data.lone_hands, data.rival_runs, data.lone_rivals, data.links, data.starts
    )
    return _fold(data, subsets, weights, bits, counters, times, out)


@subroutine
def _add_showdowns(
    data: NodeData, whole: Ints, counters: IntsOut, pot: float, stake: float, total: FloatsOut
) -> None:
    sums, nobody = Sums(total, total, total), data.paying[:0]
    times, met_times = stack_array(1, np.float64), stack_array(1, np.float64)
    has_low_half = len(data.low_ends) > 0
    times[0], met_times[0] = pot / (4 if has_low_half else 2), -stake
    paying = data.paying if stake else nobody
    _sweep(data, data.by_high, data.high_ends, paying, whole, counters, sums, times, met_times)
    if has_low_half:
        _sweep(data, data.by_low, data.low_ends, nobody, whole, counters, sums, times, met_times)


def _sweep(data: NodeData, *arguments: Any) -> None:
    """The sweep for the node's size of hand, which numba picks as it compiles."""


@numba.extending.overload(_sweep)
def _sweep_for_type(data, *arguments):  # type: ignore[no-untyped-def]
    sweep = _SWEEPS[data.instance_class]
    return lambda data, *arguments: sweep(*arguments)


def _fold(data: NodeData, *arguments: Any) -> Any:
    """The same for a fold."""


@numba.extending.overload(_fold)
def _fold_for_type(data, *arguments):  # type: ignore[no-untyped-def]
    fold = _FOLDS[data.instance_class]
    return lambda data, *arguments: fold(*arguments)


def require_floats(out: Any) -> None:
    """Refuse to compile for an `out` that could not hold a value, or NaN, for each hand."""


@numba.extending.overload(require_floats)
def _require_floats_for_type(out):  # type: ignore[no-untyped-def]
    is_vector = isinstance(out, numba.types.Array) and out.ndim == 1
    if not (is_vector and isinstance(out.dtype, numba.types.Float)):
        raise numba.TypingError(f"out must be a 1-D array of float32 or float64, not {out}")
    return lambda out: None
