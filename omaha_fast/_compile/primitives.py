"""Operations that numba cannot say. Here is what each means; llvm.py has its instructions."""

from typing import Any, cast

import numpy as np

from .helpers import Function, Primitive

NARROW_LANES = 8  # uint16 in the narrowest vector that processors have
WIDE_LANES = 16


def primitive(meaning: Function) -> Function:
    made = Primitive(meaning)
    made.definition = lambda llvm: getattr(llvm, meaning.__name__)
    return cast(Function, made)


@primitive
def lowest(bits: Any) -> int:
    """The position of the lowest set bit, of which there must be one."""
    return int(bits & -bits).bit_length() - 1


@primitive
def highest(bits: int) -> int:
    """The position of the highest set bit, of which there must be one."""
    return int(bits).bit_length() - 1


@primitive
def popcount(bits: Any) -> int:
    """The number of set bits, of 64."""
    return (int(bits) % (1 << 64)).bit_count()


@primitive
def scaled(fraction: Any, limit: int) -> int:
    """The upper half of the full product of two 64-bit numbers."""
    return (int(fraction) * int(limit)) >> 64


@primitive
def smaller(first: Any, second: Any) -> int:
    """`min` that stays free of branches: LLVM turns a plain one, in a loop, into a coin toss."""
    return int(min(first, second))


@primitive
def least(scores: tuple[int, ...]) -> int:
    """The least of up to NARROW_LANES uint16, in a vector: quicker than a chain of `smaller`."""
    return int(min(scores))


@primitive
def least_places(scores: Any, limit: int, among: int) -> int:
    """A bit for the least of up to WIDE_LANES scores at the places `among`, if under `limit`."""
    places = [place for place in range(len(scores)) if (among >> place) & 1]
    best = min([limit - 1, *(int(scores[place]) for place in places)])
    return sum(1 << place for place in places if scores[place] == best)


@primitive
def vector_bytes() -> int:
    """The bytes in one of this processor's vectors: 16, 32 or 64. It compiles to a constant."""
    return 16


@primitive
def prefetch(array: Any, index: int) -> None:
    """Start loading the cache line of an array's element `index`, which may be out of bounds."""


@primitive
def stack_array(length: int, scalar: Any) -> Any:
    """An uninitialised array of constant length that lives until its maker returns."""
    return np.empty(length, scalar)
