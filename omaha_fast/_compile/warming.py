"""Compile everything ahead of time.

numba compiles under a lock, so only processes can share the work. They are started afresh and
leave their code in the cache.
"""

import pkgutil
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import suppress
from functools import cache
from importlib import import_module

from .._runtime.checks import check_count, check_flag
from .._runtime.processes import can_start_processes, process_pool
from .._runtime.progress import progress_bar
from .._runtime.threads import thread_count
from .kernels import Kernel

PACKAGE = __name__.partition(".")[0]
WITHOUT_KERNELS = f"{PACKAGE}._cli", f"{PACKAGE}.__main__"
MOST_WORKERS = 8  # by default, as each takes a few hundred megabytes


def warm_up(*, progress: bool = True, workers: int | None = None) -> None:
    """Compile every kernel, or load it from the cache, so that no later call waits for one.

    Call it when a container is built, or when a server starts. It needs no
    `if __name__ == "__main__"` guard, and works in a notebook.

    Parameters
    ----------
    progress : bool, default True
        Whether to show a progress bar on stderr.
    workers : int, optional
        The number of processes that compile. The default is one for each core, up to eight.
        With 1, in a daemon process, or with no folder to keep the code in, the calling process
        does all the work.

    Raises
    ------
    ValueError
        If `workers` is less than 1, or `NUMBA_DISABLE_JIT` has turned the compiler off.

    Examples
    --------
    A web server would call this before it takes requests:

    >>> def on_start():
    ...     of.warm_up(progress=False)
    """
    progress = check_flag("progress", progress)
    if workers is None:
        workers = thread_count(None, most=MOST_WORKERS)
    workers = check_count("workers", workers)
    kernels = _every_kernel()
    missing = [name for name, one in kernels.items() if one.could_be_cached()]
    workers = min(workers, len(missing))
    if workers > 1 and sys.executable and can_start_processes():
        with progress_bar("Compiling", len(missing), progress) as advance:
            _compile_in_processes(missing, workers, advance)
    # This also compiles whatever a worker failed to, and so reports the error.
    with progress_bar("Warming up", len(kernels), progress) as advance:
        for one in kernels.values():
            one.compile()
            advance(1)


@cache
def _every_kernel() -> dict[str, Kernel[..., object]]:
    for module in pkgutil.walk_packages(import_module(PACKAGE).__path__, f"{PACKAGE}."):
        if not module.name.startswith(WITHOUT_KERNELS):
            import_module(module.name)
    return {one.name: one for one in Kernel.every}


def _compile_in_processes(names: list[str], count: int, advance: Callable[[float], None]) -> None:
    import numba

    environment = {
        "NUMBA_CACHE_DIR": str(numba.config.CACHE_DIR),
        # Compiled code piles up, which loky would take for a leak: it would restart the worker.
        "LOKY_MAX_MEMORY_LEAK_SIZE": str(sys.maxsize),
    }
    with suppress(OSError, BrokenExecutor), process_pool(count, environment) as pool:
        for _ in as_completed([pool.submit(_compile, name) for name in names]):
            advance(1)


def _compile(name: str) -> None:
    _every_kernel()[name].compile()
