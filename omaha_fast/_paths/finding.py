"""The files that paths, patterns and folders stand for."""

import glob
import os
import re
import stat
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._runtime.errors import FileError
from .formats import STANDARD_STREAM
from .messages import shown_name


def find_files(
    names: Sequence[str], output: str = STANDARD_STREAM, of_datasets: bool = True
) -> list[str]:
    """The files that these files, folders and glob patterns stand for, in order.

    A name that stands for no file is a FileError, and so is a folder that would hold `output`.
    Folders `of_datasets` also have their writers' own records, whose names begin with `_`.
    """
    paths: list[str] = []
    for name in names:
        matches = [name] if is_literal(name) else glob.glob(name, recursive=True)
        if not matches:
            raise FileError(f"{name}: no such file", name)
        found: set[str] = set()  # a pattern may match both a folder and the files in it
        for match in matches:
            if match != STANDARD_STREAM and os.path.isdir(match):
                _refuse_output_in(match, output)
                found.update(_files_under(match, of_datasets))
            else:
                found.add(match)
        if not found:
            raise FileError(f"{name}: the folder has no files", name)
        paths += sorted(found, key=_by_numbers)
    return _without_detours(paths)


def refuse_overwriting(inputs: Sequence[str], outputs: Sequence[str]) -> None:
    read = {_identity(path, descriptor=0) for path in inputs} - {None}
    for path in outputs:
        if _identity(path, descriptor=1) in read:
            name = shown_name(path, "stdout")
            raise FileError(f"{name}: refusing to write over an input; choose another output", path)


def _identity(path: str, descriptor: int) -> tuple[int, int] | None:
    """What all the names of one regular file share. "-" stands for the file `descriptor`."""
    try:
        status = os.stat(descriptor if path == STANDARD_STREAM else path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def is_literal(name: str) -> bool:
    return name == STANDARD_STREAM or os.path.exists(name)


def _refuse_output_in(folder: str, output: str) -> None:
    if output != STANDARD_STREAM and Path(output).resolve().is_relative_to(Path(folder).resolve()):
        raise FileError(f"{output}: refusing to write into the input folder {folder}", output)


def _files_under(top: str, of_datasets: bool) -> Iterator[str]:
    """Each folder is entered once. Links wait until last, so that it goes by its own name."""
    waiting, entered = deque([top]), set()
    while waiting:
        folder = waiting.popleft()
        if (real := os.path.realpath(folder)) in entered:
            continue
        entered.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            raise FileError(f"{folder}: {error.strerror}", folder) from None
        for entry in entries:
            is_folder = os.path.isdir(entry)
            is_partition = is_folder and "=" in entry.name
            if entry.name[0] == "." or (of_datasets and entry.name[0] == "_" and not is_partition):
                continue
            if not is_folder:
                yield entry.path
            elif entry.is_symlink():
                waiting.append(entry.path)
            else:
                waiting.appendleft(entry.path)


def _without_detours(paths: list[str]) -> list[str]:
    """Of the paths that lead to one file, keep those that pass through the fewest links.

    Links to a file that is no input all stay: stores of data link equal files to one copy.
    """
    places = {
        path: os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        for path in paths
    }
    inputs = set(places.values())
    ways: defaultdict[str, list[str]] = defaultdict(list)
    for path, place in places.items():
        target = os.path.realpath(place)
        ways[target if target in inputs else place].append(os.path.abspath(path))
    direct = {min(same, key=_links_in) if len(same) > 1 else same[0] for same in ways.values()}
    return [path for path in paths if os.path.abspath(path) in direct]


def _links_in(path: str) -> int:
    return sum(step.is_symlink() for step in [Path(path), *Path(path).parents])


def _by_numbers(path: str) -> tuple[str, str]:
    """part.2 comes before part.10."""
    return re.sub("[0-9]+", lambda run: run[0].zfill(40), path), path
