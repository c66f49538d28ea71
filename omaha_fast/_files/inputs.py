"""The files that paths, patterns and folders stand for, and the columns in their folders' names."""

import glob
import os
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from .._runtime.errors import FileError, OptionError
from .paths import STANDARD_STREAM

Partitions = dict[str, str | int | None]
NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class Input(NamedTuple):
    path: str
    folders: tuple[str, ...]  # between the file and the folder that all the inputs were sought in
    alone: bool

    @property
    def partitions(self) -> Partitions:
        """A folder named `day=3` stands for a column. `007` stays text."""
        pairs = (map(unquote, name.split("=", 1)) for name in self.folders if "=" in name[1:])
        return {
            key: int(text) if re.fullmatch("0|-?[1-9][0-9]{0,17}", text)
            else None if text == NO_VALUE else text
            for key, text in pairs
        }  # fmt: skip


def find_inputs(given: Iterable[str], output: str) -> list[Input]:
    paths: list[str] = []
    roots = []
    for name in given:
        if name == STANDARD_STREAM or os.path.exists(name):
            matches, root = [name], Path(name) if os.path.isdir(name) else Path(name).parent
        elif matches := glob.glob(name, recursive=True):
            root = Path(*takewhile(lambda part: not glob.has_magic(part), Path(name).parts))
        else:
            raise FileError(f"{name}: no such file", name)
        # A pattern may match both a folder and the files in it.
        found = {file for match in matches for file in _files_in(match, output)}
        if not found:
            raise FileError(f"{name}: the folder has no files to score", name)
        paths += sorted(found, key=_by_numbers)
        roots.append(Path(os.path.abspath(root)).parts)
    if not paths or paths.count(STANDARD_STREAM) > 1:
        raise OptionError("give at least one input, and stdin at most once")
    shared = len(os.path.commonprefix(roots))  # noqa: RUF071 (of whole names)
    return [
        Input(path, Path(os.path.abspath(path)).parts[shared:-1], len(paths) == 1) for path in paths
    ]


def _files_in(path: str, output: str) -> list[str]:
    """Writers of datasets begin the names of their own records with a dot or an underscore."""
    if path == STANDARD_STREAM or not os.path.isdir(path):
        return [path]
    if output != STANDARD_STREAM and Path(output).resolve().is_relative_to(Path(path).resolve()):
        raise FileError(f"{output}: refusing to write into the input folder {path}", output)

    def fail(error: OSError) -> None:
        raise FileError(f"{error.filename}: {error.strerror}", error.filename)

    found = []
    for folder, folders, files in os.walk(path, onerror=fail, followlinks=True):
        folders[:] = [name for name in folders if not re.fullmatch(r"\..*|_[^=]*", name)]
        found += [os.path.join(folder, name) for name in files if name[0] not in "._"]
    return found


def _by_numbers(path: str) -> tuple[str, str]:
    """part.2 comes before part.10."""
    return re.sub("[0-9]+", lambda run: run[0].zfill(40), path), path
