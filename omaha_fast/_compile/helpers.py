"""Mark the functions that kernels may call. They stay plain Python for any other caller."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


IMPORTED = time.time()  # this comes before every kernel, so a later edit may not be what runs
unregistered: list[tuple[Callable[..., Any], bool]] = []  # helpers, and whether to inline each


def inlined(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it."""
    unregistered.append((function, True))
    return function


def subroutine(function: Function) -> Function:
    """A helper that is too large, or too seldom run, to force into its callers."""
    unregistered.append((function, False))
    return function


class Primitive(partial):  # type: ignore[type-arg]
    """A Python function for which compiled code has LLVM instructions of its own."""

    definition: Callable[[Any], Callable[..., Any]]  # finds them in the module llvm.py
