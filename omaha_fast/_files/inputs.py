"""The inputs of a run, and the columns in their folders' names."""

import glob
import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from .._paths.finding import find_files, is_literal
from .._paths.formats import STANDARD_STREAM
from .._runtime.errors import OptionError

Partitions = dict[str, str | int | None]
NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")  # as Hive and DuckDB write it


class Input(NamedTuple):
    path: str
    folders: tuple[str, ...] = ()  # between the file and the folder that all the inputs share
    alone: bool = True
    table: Any = None  # an Arrow stream to read instead; `path` then only names it in messages

    @property
    def partitions(self) -> Partitions:
        """A folder named `day=3` stands for a column.

        `pyarrow.dataset` is no help. Left to infer, it reads `007` as 7. Given a schema of strings,
        it needs the keys found first, and leaves numbers and DuckDB's NULL to us. Importing it
        also loads pandas, in every worker.
        """
        pairs = (name.split("=", 1) for name in self.folders if "=" in name[1:])
        return {unquote(key): _partition_value(text) for key, text in pairs}


def find_inputs(names: Sequence[str], output: str) -> list[Input]:
    """The files of `find_files`, each with the subfolders that it lies in."""
    paths = find_files(names, output)
    if not paths or paths.count(STANDARD_STREAM) > 1:
        raise OptionError("give at least one input, and stdin at most once")
    roots = [_absolute_parts(_root(name)) for name in names]
    shared = len(os.path.commonprefix(roots))  # noqa: RUF071 (of whole names)
    return [Input(path, _absolute_parts(path)[shared:-1], len(paths) == 1) for path in paths]


def _root(name: str) -> Path:
    """The folder in which the files for `name` are sought."""
    if is_literal(name):
        return Path(name) if os.path.isdir(name) else Path(name).parent
    return Path(*takewhile(lambda part: not glob.has_magic(part), Path(name).parts))


def _absolute_parts(path: str | Path) -> tuple[str, ...]:
    return Path(os.path.abspath(path)).parts


def _partition_value(text: str) -> str | int | None:
    if text in NO_VALUE:
        return None
    text = unquote(text)
    return int(text) if re.fullmatch("0|-?[1-9][0-9]{0,17}", text) else text
