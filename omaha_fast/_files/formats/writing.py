"""Write tables in any format, to a file that appears whole or not at all."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._compile.vectors import LANES
from ..._frames.cells import csv_text, joined, json_members
from ..._paths.formats import TEXT_FORMATS, output_format
from ..._paths.messages import naming, shown_name
from ..._paths.whole_file import whole_file
from ..._runtime.arrow import literal, strings, text_bytes, to_text
from ..._runtime.errors import FileError
from .formulas import without_formulas
from .npy_writing import RecordWriter
from .records import join_cells


class OutputRows(NamedTuple):
    table: pa.Table
    # If the rows came as JSON, their lines, and which of the table's columns those lack.
    json_lines: pa.Array | None = None
    added: Sequence[int] = ()


class Writer(NamedTuple):
    """Any thread may `render` rows; the results go to `write` in order."""

    render: Callable[[OutputRows], Any]
    write: Callable[[Any], object]


def write_tables(
    tables: Iterable[pa.Table], path: str, for_spreadsheet: bool = False, raw: bool = False
) -> None:
    """Write one or more tables with the same columns, in the format that `path` ends in."""
    tables = iter(tables)
    first = next(tables)
    with open_writer(path, None, first.schema, for_spreadsheet, raw) as writer:
        for table in chain([first], tables):
            writer.write(writer.render(OutputRows(table)))


@contextmanager
def open_writer(
    path: str,
    asked_format: str | None,
    schema: pa.Schema,
    for_spreadsheet: bool = False,
    raw: bool = False,
    results: int = 0,
) -> Iterator[Writer]:
    """The last `results` columns are ours, and the others the user's."""
    kind, compression = output_format(path, asked_format, for_spreadsheet)
    if kind in ("jsonl", "parquet") and len(set(schema.names)) < len(schema):
        raise FileError(f"{path}: two columns have one name, which only CSV and TSV can keep", path)
    with naming(shown_name(path, "stdout")), whole_file(path) as file:
        if kind in TEXT_FORMATS:
            yield _text_writer(file, kind, compression, schema, for_spreadsheet, raw)
            return
        if kind == "npy":
            tables: Any = RecordWriter(file, schema, results)
            yield Writer(lambda rows: rows.table, tables.write)
            tables.close()
            return
        import pyarrow.parquet

        sink = _Abandonable(file)
        tables = pyarrow.parquet.ParquetWriter(sink, schema)
        try:
            yield Writer(lambda rows: rows.table, tables.write_table)
        except BaseException:
            sink.abandoned = True
            with suppress(Exception):
                tables.close()
            raise
        tables.close()


def _delimited(table: pa.Table, delimiter: str, raw: bool) -> memoryview:
    texts, size = [], 0
    bounds = np.empty((table.num_columns, len(table) + 1), np.int64)
    for number, column in enumerate(table.columns):
        cells = csv_text(column if raw else without_formulas(column), delimiter)
        text, own_bounds = to_text(cells)
        texts.append(text[own_bounds[0] : own_bounds[-1]])
        np.add(own_bounds, size - own_bounds[0], out=bounds[number])
        size += len(texts[-1])
    padded = np.concatenate([*texts, np.zeros(LANES, np.uint8)])
    lines = np.empty(len(padded) + bounds.size, np.uint8)
    return lines[: join_cells(padded, bounds, ord(delimiter), lines)].data


def _json_lines(rows: OutputRows) -> memoryview:
    table, opening = rows.table, [literal("{")]
    if rows.json_lines is not None:  # the user's own keys stay exactly as they were written
        table = table.select(rows.added)
        inside = pc.ascii_rtrim_whitespace(
            pc.binary_slice(rows.json_lines.cast(pa.large_binary()), 0, -1).cast(pa.large_string())
        )
        opening = [inside, pc.if_else(pc.equal(inside, literal("{")), literal(""), literal(","))]
    return text_bytes(
        joined([*opening, *json_members(table.schema.names, table.columns), literal("}\n")])
    )


class _Abandonable(io.RawIOBase):
    """Keeps a Parquet footer from making a failed run's stream look complete."""

    def __init__(self, file: Any) -> None:
        self.file, self.abandoned = file, False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data) if self.abandoned else self.file.write(data)


def _text_writer(
    file: Any,
    kind: str,
    compression: str | None,
    schema: pa.Schema,
    for_spreadsheet: bool,
    raw: bool,
) -> Writer:
    delimiter = "\t" if kind == "tsv" else ","

    def packed(data: Any) -> Any:  # gzip and zstd both allow one stream after another
        if compression is None:
            return data
        return pa.Codec(compression, compression_level=3).compress(data, asbytes=True)

    def write(data: Any) -> None:
        view = memoryview(data)
        while view:  # an unbuffered stdout may take only a part
            view = view[file.write(view) :]

    if kind == "jsonl":
        write(packed(b""))
        return Writer(lambda rows: packed(_json_lines(rows)), write)
    header = pa.Table.from_arrays([strings([name]) for name in schema.names], schema.names)
    write(packed(codecs.BOM_UTF8 * for_spreadsheet + _delimited(header, delimiter, raw)))
    return Writer(lambda rows: packed(_delimited(rows.table, delimiter, raw)), write)
