"""Remember the state in which each file was read, so that it is not read again for nothing."""

import os
import stat
from collections.abc import Container, Iterator
from typing import Any, TypedDict

import pyarrow as pa

import omaha_fast as of

from .._runtime.arrow import decoded
from .sources import UNREADABLE


class FileRead(TypedDict):
    name: str  # as the tables' `file` has it
    stamp: list[int] | None  # the size and times from before it was read; None to read it again
    skipped_by: str | None  # our version, if the file has rows in `skipped`


FilesRead = dict[str, FileRead]  # by real path


def stamp_file(file: str) -> FileRead:
    name = file.encode(errors="replace").decode()
    try:
        status = os.stat(file)
    except OSError:
        return FileRead(name=name, stamp=None, skipped_by=None)
    stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return FileRead(
        name=name, stamp=stamp if stat.S_ISREG(status.st_mode) else None, skipped_by=None
    )


def note_skipped(files: FilesRead, skipped: pa.Table) -> None:
    """A file that could not be opened is tried again next time, and others by another version."""
    if not len(skipped):
        return
    by_name, version = {file["name"]: file for file in files.values()}, str(of.__version__)
    rows = zip(*(decoded(skipped[name]).to_pylist() for name in ("file", "cause")), strict=True)
    for name, cause in set(rows):
        if source := source_of(name, by_name):
            by_name[source]["skipped_by"] = version
            if source == name and cause.startswith(UNREADABLE):
                by_name[source]["stamp"] = None


def changed_files(then: FilesRead, now: FilesRead) -> set[str]:
    """The paths in `then` whose files are gone, or are in `now` and must be read again."""
    versions = {file["skipped_by"] for file in then.values()} - {None}
    outdated = versions and versions - {of.__version__}

    def has_changed(path: str, file: FileRead) -> bool:
        if path not in now:
            return not os.path.exists(path)
        is_same = file["stamp"] is not None and file["stamp"] == now[path]["stamp"]
        return not is_same or file["skipped_by"] in outdated

    return {path for path, file in then.items() if has_changed(path, file)}


def source_of(name: str, files: Container[str]) -> str | None:
    """Which of the files a table's `file` stands for: itself, or the zip that it is in."""
    return next((source for source in possible_sources(name) if source in files), None)


def possible_sources(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition("/")[0]


def is_list_of_files(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(file, dict) and file.keys() == FileRead.__required_keys__
        for file in value.values()
    )
