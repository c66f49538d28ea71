"""Keep numba from loading a user's cached function that holds an older version of our code.

`sources.stamped` does that for a function that takes our data. One that only calls
`jit.hand_index` takes none. But numba pickles, with a function, the constants of all that it
calls, and compiles again if reading the pickle raises OSError. So each of ours holds a `Seal`.
"""

from typing import Any

from numba.core import compiler

from .sources import stamp


class SealingCompiler(compiler.Compiler):  # type: ignore[misc]
    """numba's own steps, and then a `Seal` among the function's constants."""

    def compile_extra(self, function: Any) -> Any:
        compiled = super().compile_extra(function)
        compiled.environment.consts.append(Seal(stamp()))
        return compiled


class Seal:
    """Only the code that pickled this can unpickle it. Users' caches name it: never move it."""

    def __init__(self, made_by: str) -> None:
        if made_by != stamp():
            raise OSError("this code was compiled with another version of omaha_fast")

    def __reduce__(self) -> tuple[type["Seal"], tuple[str]]:
        return Seal, (stamp(),)
