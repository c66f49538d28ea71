"""Compiled kernels on disk. numba chooses the folder; the files are ours.

numba's own files notice no change to a callee and no damage, and processors that share a folder
can be handed each other's code. Here each processor has a file, sealed with a checksum that also
covers the kernel's sources.
"""

import hashlib
import pickle
import re
import sys
import time
import uuid
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

from .helpers import IMPORTED

CHECKSUM_BYTES = 32
# Settings that change the code, and that numba leaves out of its key.
SETTINGS = "BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT"


def keep_on_disk(dispatcher: Any, source: Callable[..., Any], on_miss: Callable[[], None]) -> None:
    try:
        from numba.core.serialize import dumps

        digest = _digest(module := Path(source.__code__.co_filename))
        dispatcher.enable_caching()
        held = dispatcher._cache
        old = held._cache_file
        stem = Path(held._cache_path, f"{module.stem}.{source.__qualname__}")
        if not (old.load and old.save and held._index_key):
            raise AttributeError("no cache file")
        held._cache_file = _Entry(stem, digest, dumps, on_miss)
    except (RuntimeError, OSError):  # there is no folder to write to, or no telling what to key by
        on_miss()
    except (ImportError, AttributeError):
        dispatcher._cache = numba.njit(source)._cache  # one that keeps nothing
        warnings.warn(
            f"omaha_fast cannot use the cache of numba {numba.__version__}, so every process "
            "compiles its kernels again", RuntimeWarning, stacklevel=1,
        )  # fmt: skip


class _Entry:
    def __init__(self, stem: Path, sources: bytes, dumps: Any, on_miss: Callable[[], None]) -> None:
        self.stem, self.sources, self.dumps, self.on_miss = stem, sources, dumps, on_miss

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            checksum, code = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if checksum == self._checksum(code):
                return pickle.loads(code)
        return self.on_miss()

    def save(self, key: Any, compiled: Any) -> None:
        code, path = self.dumps(compiled), self._path(key)
        unfinished = path.with_name(uuid.uuid4().hex)
        with suppress(OSError):  # a full disk only means compiling again next time
            try:
                unfinished.write_bytes(self._checksum(code) + code)
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        processor = key[1]  # its triple, name and features
        settings = [getattr(numba.config, name, None) for name in SETTINGS]
        target = repr((processor, settings, sys.implementation.cache_tag, numba.__version__))
        return Path(f"{self.stem}.{hashlib.sha256(target.encode()).hexdigest()[:12]}.nbc")

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self.sources + code).digest()


@cache
def _digest(module: Path) -> bytes:
    """Of a module, the compiler's plumbing, and all that they import from this package."""
    waiting, sources = [module, *Path(__file__).parent.glob("*.py")], {}
    while waiting:
        if (path := waiting.pop()) not in sources and path.is_file():
            sources[path] = text = path.read_text(encoding="utf-8")
            for dots, name, first in re.findall(r"^from (\.+)([\w.]*) import (.*)", text, re.M):
                home = path.parents[len(dots) - 1].joinpath(*name.split("."))
                inside = [home / f"{word}.py" for word in re.findall(r"\w+", first)]
                waiting += [home.with_suffix(".py"), *inside]
    if module not in sources:
        raise OSError("there is no source to tell this version's code by")
    if any(IMPORTED < path.stat().st_mtime <= time.time() for path in sources):
        raise OSError("the sources on disk are newer than those that are running")
    return hashlib.sha256("".join(sorted(sources.values())).encode()).digest()
