"""numba itself: its options, and our declarations in its terms. Importing this loads it."""

import inspect
import os
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic, register_jitable, typeof_impl

from .._runtime.errors import OptionError
from .._runtime.progress import compiling
from . import llvm
from .arguments import Array
from .caching import keep_on_disk
from .helpers import Function, Primitive, unregistered

if numba.config.DISABLE_JIT:
    raise OptionError("this call needs numba's compiler, and NUMBA_DISABLE_JIT turns that off")

LOCK = global_compiler_lock
# Nothing allocates (`_nrt=False`), so no reference counting lands in an inner loop.
OPTIONS = {"error_model": "numpy", "_nrt": False}
SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64, bytes: numba.typeof(b"")}

if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a compiling thread
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )


def compiled(source: Callable[..., Any], variant: str) -> tuple[Any, Any]:
    """A kernel's dispatcher, which checks the types of arguments, and its bare entry point."""
    _register_helpers()
    hints = [parameter.annotation for parameter in inspect.signature(source).parameters.values()]
    source.__qualname__ = f"{source.__name__}_{variant}"
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **OPTIONS)(source)
    keep_on_disk(dispatcher, source, on_miss=compiling)
    entry_point = dispatcher.compile(tuple(map(_numba_type, hints)))
    dispatcher.disable_compile()
    return dispatcher, entry_point


def for_users(function: Function) -> Function:
    """A function for users' own numba code, compiled for whatever types they pass."""
    _register_helpers()
    return cast(Function, numba.njit(nogil=True, forceinline=True, **OPTIONS)(function))


def _register_helpers() -> None:
    with LOCK:
        while unregistered:
            function, options = unregistered.pop()
            register_jitable(**options, **OPTIONS)(function)


def _numba_type(hint: Any, in_tuple: bool = False) -> Any:
    if isinstance(hint, type) and issubclass(hint, tuple):
        members = [_numba_type(member, True) for member in hint.__annotations__.values()]
        return numba.types.BaseTuple.from_types(members, hint)
    if isinstance(hint, type):
        return SCALARS[hint]
    if not isinstance(declared := hint.__metadata__[0], Array):
        return numba.from_dtype(declared)
    writable = declared.writable or in_tuple  # numba converts no member of a named tuple
    element = numba.from_dtype(declared.dtype)
    return numba.types.Array(element, declared.dimensions, "C", readonly=not writable)


@cache
def _intrinsic(primitive: Primitive) -> Any:
    return intrinsic(prefer_literal=True)(primitive.definition(llvm))


@typeof_impl.register(Primitive)  # type: ignore[untyped-decorator]
def _type_of_primitive(primitive: Primitive, purpose: Any) -> Any:
    made = _intrinsic(primitive)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(made)
