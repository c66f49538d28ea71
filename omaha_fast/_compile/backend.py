"""numba itself: its options, and our declarations in its terms. Importing this loads it."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic, typeof_impl

from .._runtime import forks
from .._runtime.errors import OptionError
from .arguments import Array
from .caching import Entry
from .helpers import Function, Primitive
from .pipeline import OPTIONS, KernelCompiler, register_helpers
from .sealing import SealingCompiler

LOCK = global_compiler_lock
SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64, bytes: numba.typeof(b"")}

forks.locks.append(LOCK)


def compiled(source: Callable[..., Any], name: str) -> tuple[Any, Any]:
    """A kernel's dispatcher, which checks the types of arguments, and its bare entry point."""
    _check_compiler()
    hints = [parameter.annotation for parameter in inspect.signature(source).parameters.values()]
    options = {"nogil": True, "no_cfunc_wrapper": True, "pipeline_class": KernelCompiler}
    dispatcher = numba.njit(**options, **OPTIONS)(source)
    dispatcher._cache = Entry(source, name)
    entry_point = dispatcher.compile(tuple(map(_numba_type, hints)))
    dispatcher.disable_compile()
    return dispatcher, entry_point


def for_users(function: Function) -> Function:
    """A function for users' own numba code, compiled for whatever types they pass."""
    _check_compiler()
    register_helpers()
    options = {"nogil": True, "forceinline": True, "pipeline_class": SealingCompiler}
    return cast(Function, numba.njit(**options, **OPTIONS)(function))


def could_be_cached(source: Callable[..., Any], name: str) -> bool:
    _check_compiler()
    return Entry(source, name).could_be_added()


def _check_compiler() -> None:
    if numba.config.DISABLE_JIT:
        raise OptionError("this call needs numba's compiler, and NUMBA_DISABLE_JIT turns that off")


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
    from . import llvm  # it imports parts of numba that cached code does without

    return intrinsic(prefer_literal=True)(primitive.definition(llvm))


@typeof_impl.register(Primitive)  # type: ignore[untyped-decorator]
def _type_of_primitive(primitive: Primitive, purpose: Any) -> Any:
    made = _intrinsic(primitive)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(made)
