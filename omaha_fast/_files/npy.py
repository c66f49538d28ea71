"""Read and write .npy files: rows of ids, or records with `hole` and `board` fields."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from .._arrow import decoded, from_numpy, from_text, literal, strings, to_numpy, to_text
from .._deck import BOARD_SIZES, DECK_SIZE, FULL_BOARD, HOLE_SIZES
from .._errors import CardError, FileError
from .._inputs.cards import narrowed
from .._inputs.faults import read_ids
from .._notation import card_names
from .cells import cell_text
from .layout import find_layout
from .options import Options
from .source import ROWS_PER_BLOCK, Block, Source, sample_of


def card_column(ids: NDArray[Any]) -> pa.Array:
    """Rows of ids as text."""
    return from_text(card_names(ids).view(np.uint8), np.arange(len(ids) + 1) * 2 * ids.shape[1])


def _hole_cards(width: int, asked: int | None) -> int:
    if asked is None and width == 8:
        raise FileError("rows of 8 ids may be 4 + 4 or 5 + 3 cards; say which with --hole-cards")
    hole_cards = asked or max(HOLE_SIZES[0], width - FULL_BOARD)
    if hole_cards not in HOLE_SIZES or width - hole_cards not in BOARD_SIZES:
        raise FileError(
            f"rows of {width} ids are not {asked or '4 to 6'} hole cards and then a board"
        )
    return hole_cards


def _block(fields: dict[str, NDArray[Any]], start: int) -> Block:
    columns, problems = [], {}
    for name, mapped in fields.items():
        values = mapped[start : start + ROWS_PER_BLOCK]
        if values.ndim == 2 and values.dtype.kind in "iu":
            columns.append(card_column(values))
            for row in np.flatnonzero((narrowed(values) >= DECK_SIZE).any(axis=1)).tolist():
                try:
                    read_ids(values[row], f"the {name} {values[row].tolist()}")
                except CardError as error:
                    problems[row] = error.cause
        elif values.ndim == 1 and values.dtype.kind in "iufb":
            columns.append(from_numpy(values))
        elif values.ndim == 1 and values.dtype.kind in "SU":
            columns.append(strings(values.astype(str).tolist()))
        else:
            raise FileError(f"the field {name!r} holds {values.dtype}, not cards, numbers or text")
    table = pa.Table.from_arrays(columns, list(fields))
    return Block(table, "row", range(start + 1, start + len(table) + 1), problems)


def read_npy(file: Any, options: Options) -> Source:
    try:
        old = npy_format.read_magic(file) == (1, 0)
        read_header = npy_format.read_array_header_1_0 if old else npy_format.read_array_header_2_0
        shape, fortran, dtype = read_header(file)
        offset = file.tell()

        def mapped() -> NDArray[Any]:  # anew for each block, so that its pages are given back
            if 0 in shape:
                return np.empty(shape, dtype)
            return np.memmap(file, dtype, "r", offset, shape, "F" if fortran else "C")

        if dtype.hasobject or not (
            len(shape) == 1 if dtype.names else len(shape) == 2 and dtype.kind in "iu"
        ):
            raise FileError(f"expected rows of whole card ids, not {dtype} of shape {shape}")
        mapped()
    except FileError:
        raise
    except (ValueError, SyntaxError, EOFError) as error:
        raise FileError(f"this is not a whole .npy file ({error})") from None

    def fields() -> dict[str, NDArray[Any]]:
        array = mapped()
        if dtype.names:
            return {name: array[name] for name in dtype.names}
        split = _hole_cards(shape[1], options.hole_cards)
        return {"hole": array[:, :split], "board": array[:, split:]}

    def blocks() -> Iterator[tuple[Callable[[], Block], float]]:
        for start in range(0, shape[0], ROWS_PER_BLOCK):
            yield partial(_block, fields(), start), min(1, (start + ROWS_PER_BLOCK) / shape[0])

    first = _block(fields(), 0).table
    return Source(
        first.schema, find_layout(first.schema.names, sample_of(first), options), blocks()
    )


def write_header(file: Any, dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
    header = {"descr": npy_format.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    try:
        npy_format.write_array_header_1_0(file, header)
    except ValueError:
        raise FileError("these column names do not fit in a .npy header") from None


def _is_number(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
    )


class RecordWriter:
    """Write tables as one array of records. Nulls become 0, NaN or "".

    The header needs the row count and the longest text, so the tables wait in a temporary file.
    """

    def __init__(self, file: Any, schema: pa.Schema) -> None:
        if len(set(schema.names)) < len(schema) or not all(schema.names):
            raise FileError("a .npy file needs a different name for each column")
        self.file, self.schema, self.rows = file, schema, 0
        self.widths = [1] * len(schema)
        self.waiting = tempfile.TemporaryFile()  # noqa: SIM115
        self.stream: Any = None

    def write(self, table: pa.Table) -> None:
        columns = [
            column if _is_number(column.type) else cell_text(column).fill_null(literal(""))
            for column in table.columns
        ]
        for number, column in enumerate(columns):
            if not _is_number(column.type):
                self.widths[number] = max(
                    self.widths[number], pc.max(pc.utf8_length(column)).as_py() or 0
                )
        table = pa.Table.from_arrays(columns, table.schema.names)
        self.stream = self.stream or pa.ipc.new_stream(self.waiting, table.schema)
        self.stream.write_table(table)
        self.rows += len(table)

    def close(self) -> None:
        dtype = np.dtype(
            [
                (
                    field.name,
                    to_numpy(pa.nulls(0, field.type)).dtype
                    if _is_number(field.type)
                    else f"U{width}",
                )
                for field, width in zip(self.schema, self.widths, strict=True)
            ]
        )
        write_header(self.file, dtype, (self.rows,))
        with self.waiting:
            if self.stream is None:
                return
            self.stream.close()
            self.waiting.seek(0)
            for batch in pa.ipc.open_stream(self.waiting):
                records = np.zeros(len(batch), dtype)
                for name, column in zip(batch.schema.names, batch.columns, strict=True):
                    records[name] = _as_numpy(decoded(column), dtype[name])
                self.file.write(records.tobytes())


def _as_numpy(array: pa.Array, dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind != "U":
        missing = np.array(np.nan if dtype.kind == "f" else 0, dtype)
        return np.where(to_numpy(array.is_valid()), to_numpy(array), missing)
    data, bounds = to_text(array)
    points = np.frombuffer(
        data[bounds[0] : bounds[-1]].tobytes().decode().encode("utf-32-le"), "<u4"
    )
    padded = np.zeros((len(array), dtype.itemsize // 4), dtype=np.uint32)
    padded[np.arange(padded.shape[1]) < to_numpy(pc.utf8_length(array))[:, None]] = points
    return padded.view(dtype)[:, 0]
