"""Compiled kernels on disk.

numba's own cache notices no change to a callee and no damage, can hand processors that share a
folder each other's code, and does not read a folder that it cannot write to. Here each processor
has a file for each kernel, sealed with a checksum that also covers the kernel's sources.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from numba.misc.appdirs import AppDirs

from .._runtime.progress import compiling
from .sources import PACKAGE_FOLDER, digest

CHECKSUM_BYTES = 32
SETTINGS = "BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT"  # numba's, which change the code


class Entry(NullCache):  # type: ignore[misc]
    """One kernel's file. A dispatcher takes it in place of numba's cache."""

    def __init__(self, source: Callable[..., Any], name: str) -> None:
        self.file_name = f"{name}.{_target()}.nbc"
        self.sources = digest(Path(source.__code__.co_filename))

    def could_be_added(self) -> bool:
        """Whether the kernel is not on disk, and would be once any process compiled it."""
        return self.sources is not None and _folders()[0] is not None and self._read() is None

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (code := self._read()) is None:
            compiling()
            return None
        # numba would call `context.refresh()` here, which takes longer than importing it. That
        # loads the compiler's parts and the runtime that allocates, and a kernel calls neither.
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        folder = _folders()[0]
        # A very large global array is compiled in by its address, which holds for one process.
        if self.sources is None or folder is None or compiled.library.has_dynamic_globals:
            return
        # The last part is the Python globals of each callee. No kernel calls into Python, and
        # reading them back would import the modules of numba's that those callees came from.
        code = dumps((*compiled._reduce()[:-1], ()))
        unfinished = folder / uuid.uuid4().hex
        with suppress(OSError):  # a full disk only means compiling again next time
            try:
                unfinished.write_bytes(_checksum(self.sources, code) + code)
                unfinished.replace(folder / self.file_name)
            finally:
                unfinished.unlink(missing_ok=True)

    def _read(self) -> bytes | None:
        if self.sources is None:
            return None
        writable, read_only = _folders()
        for folder in filter(None, [writable, *read_only]):
            with suppress(OSError):
                content = (folder / self.file_name).read_bytes()
                checksum, code = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
                if checksum == _checksum(self.sources, code):
                    return code
        return None


def _checksum(sources: bytes, code: bytes) -> bytes:
    return hashlib.sha256(sources + code).digest()


@cache
def _folders() -> tuple[Path | None, list[Path]]:
    """The folder to write to, and those that can only be read, as in a container.

    The places, and their order, are numba's: NUMBA_CACHE_DIR, the package, the user's cache.
    """
    install = hashlib.sha256(os.fsencode(PACKAGE_FOLDER)).hexdigest()[:12]
    own = f"{PACKAGE_FOLDER.name}-{install}"
    chosen = [Path(numba.config.CACHE_DIR, own).absolute()] if numba.config.CACHE_DIR else []
    user_wide = Path(AppDirs(appname="numba", appauthor=False).user_cache_dir, own)
    writable, read_only = None, []
    for folder in [*chosen, PACKAGE_FOLDER / "__pycache__", user_wide]:
        if writable is None:
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
        if os.path.isdir(folder):
            if not os.access(folder, os.W_OK):
                read_only.append(folder)
            elif writable is None:
                writable = folder
    return writable, read_only


def _target() -> str:
    """A short name for all that must match before one process can run another's code."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")  # Windows has no flags
    settings = [getattr(numba.config, name) for name in SETTINGS]
    target = repr((processor, python, numba.__version__, settings))
    return hashlib.sha256(target.encode()).hexdigest()[:12]
