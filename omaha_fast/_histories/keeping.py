"""Bring a folder of saved hands up to date with the files that they come from."""

import os
from collections.abc import Sequence

from .._paths.locking import locked
from .reading import history_files, read_files
from .result import Histories, load_held, save_held
from .saving import SAVED_FILES, as_folder, check_replaceable, has_save


def read_and_keep(paths: Sequence[str], keep: str, workers: int, progress: bool) -> Histories:
    """The folder is held from loading to saving, so that a second run waits and adds to this."""
    folder = as_folder(keep, create=bool(paths))
    with locked(folder):
        if not paths:
            return load_held(folder)
        check_replaceable(folder)
        earlier = load_held(folder) if has_save(folder) else None
        own = {os.path.realpath(folder / name) for name in SAVED_FILES}
        files = [f for f in history_files(paths, earlier) if os.path.realpath(f) not in own]
        found = read_files(files, earlier, workers, progress)
        if found is not earlier and len(found.hands):
            del earlier  # writing needs the memory
            save_held(found, folder)
    return found
