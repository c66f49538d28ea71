"""A folder of saved hands: a Parquet file for each table, and the files that were read."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .._paths.messages import naming
from .._paths.whole_folder import current_path, whole_folder
from .._runtime.errors import FileError
from .columns import release_memory
from .joining import TABLES
from .sources import SAVE_MARK
from .stamps import FilesRead, is_list_of_files

FORMAT = 1
CONTENTS = "histories.json"
SAVED_FILES = (*(f"{name}.parquet" for name in TABLES), CONTENTS)
# Each group of rows would repeat all the ids, and a dictionary past its limit is spelled out.
ROWS_PER_GROUP, DICTIONARY_BYTES = 1 << 26, 1 << 30


def write_folder(folder: Path, tables: dict[str, pa.Table], files: FilesRead) -> None:
    """The caller holds the folder's lock."""
    check_replaceable(folder)
    rows = {name: len(table) for name, table in tables.items()}
    contents = {SAVE_MARK: True, "format": FORMAT, "rows": rows, "files": files}
    with naming(str(folder)), whole_folder(folder, SAVED_FILES) as new:
        release_memory()
        with ThreadPoolExecutor(2) as threads:  # for the two large tables
            paths = [new / f"{name}.parquet" for name in tables]
            list(threads.map(_write_table, tables.values(), paths))
        (new / CONTENTS).write_text(json.dumps(contents), encoding="utf-8")


def read_folder(folder: Path) -> tuple[dict[str, pa.Table], FilesRead]:
    """The caller holds the folder's lock."""
    if not has_save(folder):
        raise FileError(f"{folder}: no hands were saved here: it has no {CONTENTS}", str(folder))
    contents = _contents(folder)
    tables = {name: _read_table(folder, name, contents["rows"][name]) for name in TABLES}
    return tables, contents["files"]


def has_save(folder: Path) -> bool:
    return current_path(folder, CONTENTS).exists()


def check_replaceable(folder: Path) -> None:
    """Only a save that this version can read is written over."""
    if has_save(folder):
        _contents(folder)
        return
    for path in (folder / name for name in SAVED_FILES):
        if path.exists():
            cause = f"refusing to write over it, as no {CONTENTS} says that it is from `save`"
            raise FileError(f"{path}: {cause}; choose another folder", str(path))


def as_folder(path: str | os.PathLike[str], create: bool) -> Path:
    if not (name := os.fsdecode(path)):
        raise FileError("the folder's name is empty; the current folder is '.'", name)
    folder = Path(os.path.expanduser(name))
    with naming(str(folder)):
        if folder.exists() and not folder.is_dir():
            raise FileError("it is a file, and saved hands are a folder")
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not folder.exists():
            raise FileError("no such folder")
    return folder


def _contents(folder: Path) -> dict[str, Any]:
    with naming(str(folder / CONTENTS)):
        try:
            contents: dict[str, Any] = json.loads(current_path(folder, CONTENTS).read_bytes())
            if contents[SAVE_MARK] and contents["format"] > FORMAT:
                raise FileError(
                    f"a newer omaha-fast saved these hands, in format {contents['format']}, and "
                    f"this one reads up to format {FORMAT}; upgrade it"
                )
            has_rows = all(isinstance(contents["rows"][name], int) for name in TABLES)
            if has_rows and is_list_of_files(contents["files"]):
                return contents
        except (json.JSONDecodeError, UnicodeError, LookupError, TypeError):
            pass
        raise FileError("it is damaged, or is not from `save`")


def _write_table(table: pa.Table, path: Path) -> None:
    with path.open("wb") as file:
        pq.write_table(
            table,
            file,
            row_group_size=ROWS_PER_GROUP,
            dictionary_pagesize_limit=DICTIONARY_BYTES,
            write_statistics=False,
            write_page_checksum=True,
        )
    release_memory()


def _read_table(folder: Path, name: str, rows: int) -> pa.Table:
    with naming(str(folder / f"{name}.parquet")):
        with current_path(folder, f"{name}.parquet").open("rb") as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read()
        release_memory()  # a third as much again as the table
        if len(table) != rows:
            raise FileError(f"it has {len(table):,} rows, and {rows:,} were saved")
    return table
