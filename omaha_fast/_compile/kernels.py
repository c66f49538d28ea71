"""How kernels are compiled and cached, and the argument types that they declare.

Nothing here allocates (`_nrt=False`), so no reference counting lands in an inner loop.
"""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable
from numpy.typing import NDArray

from .._lookup.tables import FOLDED

Function = TypeVar("Function", bound=Callable[..., Any])


def array(dtype: Any, dimensions: int = 1, *, writable: bool = False) -> Any:
    """The numba type of a C-contiguous array. A read-only one accepts writable arrays too."""
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writable)


def bundle(fields: Any) -> Any:
    """The numba type of a named tuple whose fields are annotated with the types below."""
    members = [_declared_type(hint) for hint in fields.__annotations__.values()]
    # numba converts no member of a named tuple, and ours are always writable arrays.
    members = [kind.copy(readonly=False) if hasattr(kind, "ndim") else kind for kind in members]
    return numba.types.BaseTuple.from_types(members, fields)


def _declared_type(hint: Any) -> Any:
    return _SCALARS[hint] if isinstance(hint, type) else hint.__metadata__[0]


def record(dtype: np.dtype[np.void]) -> Any:
    return numba.from_dtype(dtype)


Tables = Annotated[Any, record(FOLDED)]
# `tables.base`, the array that holds the record: numba takes it over a microsecond sooner.
TablesHolder = Annotated[Any, array(FOLDED)]
Text = Annotated[bytes, numba.typeof(b"")]
Bytes = Annotated[NDArray[np.uint8], array(np.uint8)]
BytesOut = Annotated[NDArray[np.uint8], array(np.uint8, writable=True)]
Ids = Annotated[NDArray[np.uint8], array(np.uint8, 2)]
IdsOut = Annotated[NDArray[np.uint8], array(np.uint8, 2, writable=True)]
Scores = Annotated[NDArray[np.uint16], array(np.uint16)]
ScoresOut = Annotated[NDArray[np.uint16], array(np.uint16, writable=True)]
Ints = Annotated[NDArray[np.int64], array(np.int64)]
IntsOut = Annotated[NDArray[np.int64], array(np.int64, writable=True)]
Floats = Annotated[NDArray[np.float64], array(np.float64)]
FloatsOut = Annotated[NDArray[np.float64], array(np.float64, writable=True)]
# Card sets are signed: numba turns a mix of signed and unsigned 64-bit integers into floats.
Sets = Ints
SetsOut = IntsOut
SeatSets = Annotated[NDArray[np.int64], array(np.int64, 2)]
SeatSetsOut = Annotated[NDArray[np.int64], array(np.int64, 2, writable=True)]
SeatFloatsOut = Annotated[NDArray[np.float64], array(np.float64, 2, writable=True)]

ALL_LEGAL = -1  # from a kernel that otherwise returns its first illegal row

_OPTIONS = {"error_model": "numpy", "_nrt": False}
_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64}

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
    signature = tuple(map(_declared_type, hints))
    function.__qualname__ = f"{function.__name__}_{variant}_{_DIGEST}"
    options = {"nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    try:
        return numba.njit([signature], cache=True, **options)(function)
    except Exception:  # no writable cache folder, a full disk or a damaged cache file
        return numba.njit([signature], **options)(function)
