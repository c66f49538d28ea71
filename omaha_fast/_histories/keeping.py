"""Bring a folder of saved hands up to date with the files that they come from."""

import os
from collections.abc import Sequence
from functools import partial

from .._paths.locking import locked
from .columns import release_memory
from .reading import history_files, no_hands, read_parts
from .result import Histories, load_held, save_held
from .saving import SAVED_FILES, as_folder, check_replaceable, has_save
from .updating import read_update


def read_and_keep(paths: Sequence[str], keep: str, workers: int, progress: bool) -> Histories:
    """The folder is held from loading to saving, so that a second run waits and adds to this."""
    folder = as_folder(keep, create=bool(paths))
    with locked(folder):
        if not paths:
            return load_held(folder)
        check_replaceable(folder)
        earlier = load_held(folder) if has_save(folder) else no_hands()
        release_memory()
        own = {os.path.realpath(folder / name) for name in SAVED_FILES}
        files = [f for f in history_files(paths, earlier) if os.path.realpath(f) not in own]
        read = partial(read_parts, workers=workers, progress=progress)
        if not (update := read_update(earlier, files, read)):
            return earlier
        del earlier  # so that each of its columns is freed once its successor is made
        found = update.joined()
        if len(found.hands):
            save_held(found, folder)
    return found
