"""Add the hands of new and changed files to an earlier result."""

import os
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import TEXT, decoded, from_numpy, literal, to_numpy
from .columns import as_codes, release_memory
from .copies import filtered, without
from .joining import as_part, join_parts
from .result import Histories, from_tables
from .stamps import FilesRead, changed_files, note_skipped, possible_sources, source_of, stamp_file
from .tables import KEY, Part

Mask = NDArray[np.bool_]


class Update(NamedTuple):
    """The earlier hands and the new. Joining takes less memory if the earlier result is let go."""

    parts: list[Part]
    files: FilesRead

    def joined(self) -> Histories:
        return from_tables(join_parts(self.parts), self.files)


def read_update(
    earlier: Histories, files: list[str], read: Callable[[list[str]], list[Part]]
) -> Update | None:
    """None if there is nothing to do."""
    given = {os.path.realpath(file): file for file in files}
    then, now = earlier._files, {path: stamp_file(file) for path, file in given.items()}
    # By name, since that is all that the tables' rows have.
    outdated = {then[path]["name"] for path in changed_files(then, now)}
    kept = {path: file for path, file in then.items() if file["name"] not in outdated}
    # Files that were read before come first, so that their hands keep their ids.
    order = sorted(now, key=lambda path: path not in then)
    fresh = {path: now[path] for path in order if path not in kept}
    if not fresh and not outdated:
        return None

    # Before reading, which loads the compiler and the kernels on top of what this takes.
    old = as_part(earlier.hands, earlier.seats, earlier.skipped, earlier.actions)
    release_memory()
    parts = read([given[path] for path in fresh])
    note_skipped(fresh, pa.concat_tables([part.skipped for part in parts]))
    outdated |= {file["name"] for file in fresh.values()}
    skipped = earlier.skipped.filter(from_numpy(_still_skipped(earlier.skipped, kept, fresh)))
    parts.insert(0, old._replace(skipped=skipped))
    # The first copy of a hand counts, and a file's last hand may have been unfinished.
    if (is_read_again := _read_again(earlier.hands, outdated, parts[1:])).any():
        parts.append(filtered(parts[0], is_read_again)._replace(skipped=skipped.slice(0, 0)))
        parts[0] = without(parts[0], is_read_again)
    return Update(parts, kept | fresh)


def has_hands_from(earlier: Histories, name: str) -> bool:
    """Whether a file, folder or pattern stood for any of the files that the hands are from."""
    wanted = os.path.abspath(name)
    files = map(os.path.abspath, as_codes(earlier.hands["file"])[1])
    return any(
        source == wanted or source.startswith(wanted + os.sep) or fnmatchcase(source, wanted)
        for file in files
        for source in possible_sources(file)
    )


def _still_skipped(skipped: pa.Table, kept: FilesRead, fresh: FilesRead) -> Mask:
    """Rows go when their file is read again or is gone."""
    kept_names = {file["name"] for file in kept.values()}

    def stays(name: str) -> bool:
        return source_of(name, kept_names) is not None or any(
            os.path.isfile(source) and os.path.realpath(source) not in fresh
            for source in possible_sources(name)
        )

    return _by_file(skipped, stays)


def _read_again(hands: pa.Table, outdated: set[str], parts: list[Part]) -> Mask:
    """Which hands are from the `outdated` files and also in the new parts."""
    chosen = _by_file(hands, lambda name: source_of(name, outdated) is not None)
    if chosen.any():
        new = pa.concat_arrays([_deals(part.hands) for part in parts])
        chosen[chosen.copy()] = to_numpy(pc.is_in(_deals(hands.filter(from_numpy(chosen))), new))
    return chosen


def _deals(hands: pa.Table) -> pa.Array:
    """An id is not enough: a file may be written over with other hands that count from 1."""
    columns = (decoded(hands[name]).cast(TEXT) for name in [*KEY, "board", "total_pot"])
    return pc.binary_join_element_wise(*columns, literal("\0"))


def _by_file(table: pa.Table, test: Callable[[str], bool]) -> Mask:
    codes, names = as_codes(table["file"])
    return np.array([test(name) for name in names], np.bool_)[codes]
