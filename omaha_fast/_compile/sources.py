"""Digests of our source, by which compiled code on disk is known to be out of date."""

import hashlib
import re
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .helpers import IMPORTED

PACKAGE_FOLDER = Path(__file__).resolve().parents[1]


@cache
def digest(module: Path) -> bytes | None:
    """Of a module, all that it imports from this package, and the compiler's plumbing.

    None if there is no source on disk, or if it is newer than the code that is running.
    """
    waiting = [module]
    with suppress(OSError):
        sources = {path: _text(path) for path in Path(__file__).parent.glob("*.py")}
        while waiting:
            if (path := waiting.pop()) not in sources:
                sources[path] = _text(path)
                waiting += _imported_by(path)
        edited = any(IMPORTED < path.stat().st_mtime <= time.time() for path in sources)
        if not edited:
            return hashlib.sha256("".join(sorted(sources.values())).encode()).digest()
    return None


@cache
def stamp() -> str:
    """A name for all the code that `jit` gives to users. Unknown code matches no other."""
    return "source_" + (digest(PACKAGE_FOLDER / "jit.py") or uuid.uuid4().bytes).hex()[:16]


def stamped(records: NDArray[Any]) -> NDArray[Any]:
    """A view with one more field, which is named by the `stamp` and takes no room.

    numba keys a user's cached code by the types of its arguments, and fields are part of a type.
    """
    fields: Any = dict(records.dtype.fields or {}) | {stamp(): (np.uint8, 0)}
    return records.view(np.dtype(fields, align=records.dtype.isalignedstruct))


@cache
def _text(path: Path) -> str:
    return path.read_text("utf-8")


@cache
def _imported_by(path: Path) -> list[Path]:
    """The files that a module's relative imports mean."""
    files, text = [], _text(path)
    for dots, name, imported in re.findall(r"^from (\.+)([\w.]*) import (.*)", text, re.MULTILINE):
        home = path.parents[len(dots) - 1].joinpath(*name.split("."))
        if home.is_dir():
            files += [home / f"{word}.py" for word in re.findall(r"\w+", imported)]
        else:
            files.append(home.with_suffix(".py"))
    return [file for file in files if file.is_file()]
