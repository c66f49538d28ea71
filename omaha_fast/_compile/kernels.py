"""How kernels are compiled and cached.

Nothing here allocates (`_nrt=False`), so no reference counting lands in an inner loop.
"""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from .arguments import declared_type

Function = TypeVar("Function", bound=Callable[..., Any])


_OPTIONS = {"error_model": "numpy", "_nrt": False}

# numba checks only a kernel's own file, and would run stale code after a change to a callee.
_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:10]

if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a compiling thread
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def inlined(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def pasted(function: Function) -> Function:
    """A helper that numba pastes in before typing, so that constant arguments stay constants."""
    return cast(Function, register_jitable(inline="always", **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """A helper that is too large, or too seldom run, to force into its callers."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def for_users(function: Function) -> Function:
    """A function for users' own numba code, compiled for whatever types they pass."""
    return cast(Function, numba.njit(nogil=True, forceinline=True, **_OPTIONS)(function))


def kernel(function: Function, variant: str = "") -> Function:
    """An entry point, compiled on first use for the one signature that its annotations declare.

    Each `variant` of a closure gets a cache file of its own, so racing processes cannot mix them.
    """
    compiled = None

    def dispatcher() -> Any:
        nonlocal compiled
        with global_compiler_lock:
            compiled = compiled or _compile(function, variant)
        return compiled

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return (compiled or dispatcher())(*arguments)

    call.dispatcher = dispatcher  # type: ignore[attr-defined]
    return cast(Function, call)


def unchecked(entry: Function) -> Function:
    """A kernel without numba's check of argument types, for a caller that has made its own."""
    (compiled,) = entry.dispatcher().overloads.values()  # type: ignore[attr-defined]
    return cast(Function, compiled.entry_point)


def _compile(function: Callable[..., Any], variant: str) -> Any:
    hints = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    signature = tuple(map(declared_type, hints))
    function.__qualname__ = f"{function.__name__}_{variant}_{_DIGEST}"
    options = {"nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    try:
        return numba.njit([signature], cache=True, **options)(function)
    except Exception:  # no writable cache folder, a full disk or a damaged cache file
        return numba.njit([signature], **options)(function)
