"""Let one process or thread at a time work in a folder. A lock ends with its process."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import errno
    import msvcrt

    LOCK_FILE = ".omaha-fast-lock"
    PAUSE = 0.05  # seconds

    @contextmanager
    def locked(folder: Path) -> Iterator[None]:
        """Wait for the folder, and hold it during the block."""
        descriptor = os.open(folder / LOCK_FILE, os.O_RDONLY | os.O_CREAT)
        try:
            while not _has_taken(descriptor):
                time.sleep(PAUSE)
            yield
        finally:
            os.close(descriptor)

    def _has_taken(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError as error:
            if error.errno != errno.EACCES:
                raise
            return False
        return True

else:
    import fcntl

    @contextmanager
    def locked(folder: Path) -> Iterator[None]:
        """Wait for the folder, and hold it during the block."""
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # a forked child may keep the descriptor open
            os.close(descriptor)
