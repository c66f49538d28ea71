"""Compiled entry points. They leave numba unloaded until there is work that repays it."""

from collections.abc import Callable, Iterable
from functools import partial, update_wrapper
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast, overload

from .helpers import subroutine

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Key = TypeVar("Key")
Cost = Callable[..., float] | None

PLAIN_MICROSECONDS = 500_000  # about what loading numba takes
OWN_MICROSECONDS = 5_000  # each kernel's own allowance: less than reading it from the cache takes


class Kernel(Generic[Arguments, Result]):
    """An entry point, compiled on first use for the one signature that its annotations declare."""

    every: ClassVar[list["Kernel[..., Any]"]] = []
    plain_microseconds_left: ClassVar[float] = PLAIN_MICROSECONDS

    def __init__(self, source: Callable[Arguments, Result], variant: str, plain: Cost) -> None:
        update_wrapper(self, source)
        self.source, self._plain_cost = source, plain
        self._own_microseconds_left: float = OWN_MICROSECONDS
        source.__qualname__ = f"{source.__name__}_{variant}"  # variants need symbols of their own
        self.name = f"{source.__module__}.{source.__qualname__}"
        self._run: Callable[Arguments, Result] = self._before_compiling
        # Without numba's check of argument types, for a caller that has made its own.
        self.unchecked: Callable[Arguments, Result] = self._before_compiling
        Kernel.every.append(self)

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self._run(*arguments, **named)

    def compile(self) -> None:
        from . import backend

        Kernel.plain_microseconds_left = 0  # the wait for numba is over, so none is saved any more
        with backend.LOCK:
            if self._run == self._before_compiling:
                self._run, self.unchecked = backend.compiled(self.source, self.name)

    def as_subroutine(self) -> Callable[Arguments, Result]:
        """The same source, for compiled code to call. Ask once for each kernel."""
        return subroutine(self.source)

    def could_be_cached(self) -> bool:
        """Whether this process has yet to compile the kernel, and another could do it instead."""
        from . import backend

        waits = self._run == self._before_compiling
        return waits and backend.could_be_cached(self.source, self.name)

    def _before_compiling(self, *arguments: Any, **named: Any) -> Any:
        if self._plain_cost:
            cost = self._plain_cost(*arguments)
            if cost < self._own_microseconds_left or not worth_compiling(cost):
                self._own_microseconds_left -= cost
                Kernel.plain_microseconds_left -= cost
                return cast(Any, self.source)(*arguments, **named)
        self.compile()
        return cast(Any, self._run)(*arguments, **named)


def worth_compiling(plain_microseconds: float) -> bool:
    """Whether work that would take this long as plain Python should be done by compiled code."""
    return plain_microseconds >= Kernel.plain_microseconds_left


@overload
def kernel(
    source: Callable[Arguments, Result], *, variant: str = ..., plain: Cost = ...
) -> Kernel[Arguments, Result]: ...
@overload
def kernel(
    *, variant: str = ..., plain: Cost = ...
) -> Callable[[Callable[Arguments, Result]], Kernel[Arguments, Result]]: ...
def kernel(source: Any = None, *, variant: str = "", plain: Cost = None) -> Any:
    """Make a `Kernel`. Each `variant` of a closure needs a name.

    `plain(*arguments)` gives the rough microseconds of a call as plain Python, and so allows that.
    Such a source takes `int()` of what it reads from arrays: numpy's small integers overflow.
    """
    make = partial(Kernel, variant=variant, plain=plain)
    return make if source is None else make(source)


def variants(
    keys: Iterable[Key],
) -> Callable[[Callable[[Key], Kernel[..., Result]]], Callable[[Key], Kernel[..., Result]]]:
    """For a function that makes a kernel for a key: make one for each of these, and no others."""
    return lambda make: {key: make(key) for key in keys}.__getitem__
