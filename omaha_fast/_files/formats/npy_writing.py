"""Write .npy files."""

import tempfile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from ..._frames.cells import cell_text
from ..._runtime.arrow import decoded, literal, text_bytes, to_numpy
from ..._runtime.errors import FileError, quoted


class _Escaped(str):
    """A field's name. numpy writes its repr into a header that holds only Latin-1."""

    def __repr__(self) -> str:
        return ascii(str(self))


def write_header(file: Any, dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
    descr: Any = npy_format.dtype_to_descr(dtype)
    if dtype.names:
        descr = [(_Escaped(name), *rest) for name, *rest in descr]
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    try:
        npy_format.write_array_header_1_0(file, header)
    except ValueError:
        raise FileError("these column names do not fit in a .npy header") from None


def _is_number(kind: pa.DataType) -> bool:
    """Whether a column stays numbers: one to a row, or the same count in every row."""
    kind = kind.value_type if pa.types.is_fixed_size_list(kind) else kind
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
    )


class RecordWriter:
    """Write tables as one array of records.

    Nulls become NaN or "". In the user's columns 0 would be a value, such as the card 2c, so whole
    numbers with a null among them become floats. In the last `results` columns they get 0.

    The header needs the row count and the longest text, so the tables wait in a temporary file.
    """

    def __init__(self, file: Any, schema: pa.Schema, results: int) -> None:
        if len(set(schema.names)) < len(schema) or not all(schema.names):
            raise FileError("a .npy file needs a different name for each column")
        self.file, self.schema, self.rows = file, schema, 0
        self.widths = [1] * len(schema)
        self.copied = len(schema) - results
        self.with_nulls: set[int] = set()
        self.too_large_for_floats: set[int] = set()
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
            elif number < self.copied:
                self._survey(number, decoded(column))
        table = pa.Table.from_arrays(columns, table.schema.names)
        self.stream = self.stream or pa.ipc.new_stream(self.waiting, table.schema)
        self.stream.write_table(table)
        self.rows += len(table)

    def _survey(self, number: int, column: pa.Array) -> None:
        values = column.flatten() if pa.types.is_fixed_size_list(column.type) else column
        if pa.types.is_floating(values.type):
            return
        if column.null_count or values.null_count:
            self.with_nulls.add(number)
        if any(abs(bound or 0) > 2**53 for bound in pc.min_max(values).as_py().values()):
            self.too_large_for_floats.add(number)
        if number in self.with_nulls and number in self.too_large_for_floats:
            self.waiting.close()
            raise FileError(
                f"the column {quoted(self.schema.names[number])} has empty cells, and numbers "
                "that a float would round; .npy cannot hold both, so write .parquet"
            )

    def close(self) -> None:
        kinds = list(map(_dtype, self.schema.types, self.widths))
        for number in self.with_nulls:
            kinds[number] = np.dtype((np.float64, kinds[number].shape))
        dtype = np.dtype(list(zip(self.schema.names, kinds, strict=True)))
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


def _dtype(kind: pa.DataType, characters: int) -> np.dtype[Any]:
    if not _is_number(kind):
        return np.dtype(f"U{characters}")
    if pa.types.is_fixed_size_list(kind):
        return np.dtype((_dtype(kind.value_type, 0), (kind.list_size,)))
    return to_numpy(pa.nulls(0, kind)).dtype


def _missing(dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.array(np.nan if dtype.kind == "f" else 0, dtype)


def _as_numpy(array: pa.Array, dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.shape:  # `flatten` drops the null rows
        rows = np.full((len(array), *dtype.shape), _missing(dtype.base))
        present = to_numpy(array.is_valid())
        rows[present] = _as_numpy(array.flatten(), dtype.base).reshape(present.sum(), *dtype.shape)
        return rows
    if dtype.kind != "U":
        return np.where(to_numpy(array.is_valid()), to_numpy(array), _missing(dtype))
    points = np.frombuffer(text_bytes(array).tobytes().decode().encode("utf-32-le"), "<u4")
    padded = np.zeros((len(array), dtype.itemsize // 4), dtype=np.uint32)
    padded[np.arange(padded.shape[1]) < to_numpy(pc.utf8_length(array))[:, None]] = points
    return padded.view(dtype)[:, 0]
