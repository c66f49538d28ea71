"""Write a file that appears whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .formats import STANDARD_STREAM, closed_pipe


@contextmanager
def whole_file(path: str) -> Iterator[Any]:
    """A binary file that takes the place of `path` only if the block succeeds."""
    if path == STANDARD_STREAM:
        with closed_pipe():
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must stay one
        with open(path, "wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    # A name holds 255 bytes, and a character may take four.
    temporary = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
