"""Compile everything ahead of time."""

import pkgutil
from importlib import import_module

from .._runtime.threads import run_tasks
from .kernels import Kernel

WITHOUT_KERNELS = "omaha_fast._cli", "omaha_fast.__main__"


def warm_up(*, progress: bool = True) -> None:
    """Compile every kernel, or load it from the cache, so that no later call waits for one."""
    for module in pkgutil.walk_packages(import_module("omaha_fast").__path__, "omaha_fast."):
        if not module.name.startswith(WITHOUT_KERNELS):
            import_module(module.name)
    run_tasks(Kernel.compile, Kernel.every, 1, label="Compiling" if progress else None)
