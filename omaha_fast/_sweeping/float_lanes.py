"""Arithmetic on vectors of float64, for `@vectorised` functions. `Lanes` itself counts integers."""

from typing import Any

import numpy as np

from .._compile.vectors import Lanes


def calculate(instruction: str, left: Lanes, right: Lanes | float) -> Lanes:
    """By LLVM's "fadd", "fsub", "fmul" or "fdiv"."""
    kind = left.value.type
    other = right.value if isinstance(right, Lanes) else kind([float(right)] * kind.count)
    return Lanes(left.build, getattr(left.build, instruction)(left.value, other))


def as_floats(whole: Lanes) -> Lanes:
    """The result of `Lanes.as_floats`, which few processors have a vector instruction for.

    Each half of a number becomes the lowest bits of a large float, and the large parts cancel.
    """
    if whole.count == 1:
        return whole.as_floats()
    high = from_bits((whole >> 32) ^ (bits_of(2.0**84) | (1 << 31)))  # 2**63 more, so not negative
    low = from_bits((whole & (2**32 - 1)) | bits_of(2.0**52))
    return calculate("fadd", calculate("fsub", high, 2.0**84 + 2.0**63 + 2.0**52), low)


def masked(floats: Lanes, mask: Lanes | int) -> Lanes:
    return from_bits(to_bits(floats) & mask)


def bits_of(number: float) -> int:
    return int(np.float64(number).view(np.int64))


def to_bits(floats: Lanes) -> Lanes:
    from llvmlite.ir import IntType

    return _viewed(floats, IntType(64))


def from_bits(bits: Lanes) -> Lanes:
    from llvmlite.ir import DoubleType

    return _viewed(bits, DoubleType())


def _viewed(lanes: Lanes, element: Any) -> Lanes:
    from llvmlite.ir import VectorType

    return Lanes(lanes.build, lanes.build.bitcast(lanes.value, VectorType(element, lanes.count)))
