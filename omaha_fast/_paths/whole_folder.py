"""Replace several files in a folder as one: all of them or none, whenever the process ends.

The new files are written in a hidden folder, and one rename, of NEW to READY, makes them count.
They are then moved to their places. For that time each place holds a link that leads through
SHOWN, so that other programs too see all the files change at once.
"""

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

WORK = ".omaha-fast-saving"
NEW, READY, OLD = "new", "ready", "old"  # folders in it
SHOWN, NEXT_SHOWN = "shown", "next"  # links to OLD and to READY


@contextmanager
def whole_folder(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """An empty folder, whose files of these `names` replace `folder`'s if the block succeeds.

    The caller holds the folder's lock.
    """
    work = folder / WORK
    _settle(folder, names)
    try:
        (work / NEW).mkdir(parents=True)
        yield work / NEW
        for name in names:
            with suppress(FileNotFoundError):
                shutil.copymode(folder / name, work / NEW / name)
            _flush(work / NEW / name)
        _flush(work / NEW)
        if _has_linked_old_files(folder, names):
            for name in names:
                (work / name).symlink_to(Path(WORK, SHOWN, name))
                (work / name).replace(folder / name)
        _flush(folder)
        (work / NEW).rename(work / READY)
        _flush(work)
    finally:
        _settle(folder, names)


def current_path(folder: Path, name: str) -> Path:
    """Where a file of the last whole set is, also if its writer ended before it was moved."""
    waiting = folder / WORK / READY / name
    return waiting if waiting.exists() else folder / name


def _has_linked_old_files(folder: Path, names: Sequence[str]) -> bool:
    """Without links, as on Windows or FAT, only readers that use `current_path` are safe."""
    work = folder / WORK
    (work / OLD).mkdir()
    try:
        (work / SHOWN).symlink_to(OLD, target_is_directory=True)
        (work / NEXT_SHOWN).symlink_to(READY, target_is_directory=True)
        for name in names:
            if (folder / name).exists():
                os.link((folder / name).resolve(), work / OLD / name)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        (work / NEXT_SHOWN).unlink(missing_ok=True)
        return False
    _flush(work / OLD)
    _flush(work)
    return True


def _settle(folder: Path, names: Sequence[str]) -> None:
    """Finish a replacement that is ready, or undo one that is not. This too may be cut off."""
    work = folder / WORK
    if not work.exists():
        return
    if (work / READY).exists() and (work / NEXT_SHOWN).is_symlink():
        (work / NEXT_SHOWN).replace(work / SHOWN)
    for name in names:
        place = folder / name
        if (work / READY / name).exists():
            (work / READY / name).replace(place)
        elif place.is_symlink() and place.readlink() == Path(WORK, SHOWN, name):
            if (work / OLD / name).exists():
                (work / OLD / name).replace(place)
            else:
                place.unlink()
    _flush(folder)
    shutil.rmtree(work)


def _flush(path: Path) -> None:
    if sys.platform == "win32" and path.is_dir():  # which it cannot open
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL or not path.is_dir():  # network drives may not flush folders
            raise
    finally:
        os.close(descriptor)
