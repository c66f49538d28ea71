"""Read .npy files: rows of ids, or records with `hole` and `board` fields."""

from collections.abc import Container, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from ..._cards.deck import BAD_SET, BOARD_SIZES, FULL_BOARD, HOLE_SIZES
from ..._frames.card_columns import card_column
from ..._inputs.cards import sets_of
from ..._inputs.faults import read_ids
from ..._runtime.arrow import from_numpy, strings
from ..._runtime.errors import CardError, FileError
from ..columns.layout import SAMPLE_ROWS, find_layout
from ..options import Options
from .source import ROWS_PER_BLOCK, Block, Pending, Source, sample_of


def read_npy(file: Any, options: Options) -> Source:
    try:
        version = npy_format.read_magic(file)
        old = version == (1, 0)
        read_header = npy_format.read_array_header_1_0 if old else npy_format.read_array_header_2_0
        shape, fortran, dtype = read_header(file)
        offset = file.tell()
        if version >= (3, 0) and dtype.names:  # UTF-8, for which numpy has no public reader
            dtype.names = tuple(name.encode("latin-1").decode() for name in dtype.names)

        def mapped() -> NDArray[Any]:  # anew for each block, so that its pages are given back
            if 0 in shape:
                return np.empty(shape, dtype)
            return np.memmap(file, dtype, "r", offset, shape, "F" if fortran else "C")

        if dtype.hasobject or not (
            len(shape) == 1 if dtype.names else len(shape) == 2 and dtype.kind in "iuf"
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

    first = _block({name: values[:SAMPLE_ROWS] for name, values in fields().items()}, 0).table
    layout = find_layout(first.schema.names, sample_of(first), options)
    cards = set(layout.places.boards[0]).union(*layout.places.seats)

    def blocks() -> Iterator[Pending]:
        for start in range(0, shape[0], ROWS_PER_BLOCK):
            fraction = min(1, (start + ROWS_PER_BLOCK) / shape[0])
            yield Pending(partial(_block, fields(), start, cards), fraction)

    return Source(_block(fields(), shape[0], cards).table.schema, layout, blocks())


def _hole_cards(width: int, asked: int | None) -> int:
    if asked is None and width == 8:
        raise FileError("rows of 8 ids may be 4 + 4 or 5 + 3 cards; say which with `hole_cards=`")
    hole_cards = asked or max(HOLE_SIZES[0], width - FULL_BOARD)
    if hole_cards not in HOLE_SIZES or width - hole_cards not in BOARD_SIZES:
        raise FileError(
            f"rows of {width} ids are not {asked or '4 to 6'} hole cards and then a board"
        )
    return hole_cards


def _column(name: str, values: NDArray[Any]) -> pa.Array:
    is_number = values.dtype.kind in "iufb" and values.itemsize <= 8
    if is_number and values.ndim == 1:
        return from_numpy(values)
    if is_number and values.ndim == 2 and values.shape[1]:
        return pa.FixedSizeListArray.from_arrays(from_numpy(values.ravel()), values.shape[1])
    if values.dtype.kind == "S" and values.ndim == 1:
        return strings(value.decode(errors="backslashreplace") for value in values.tolist())
    if values.dtype.kind == "U" and values.ndim == 1:
        return strings(values.tolist())
    shape = f" of shape {values.shape[1:]}" * (values.ndim > 1)
    raise FileError(f"the field {name!r} holds {values.dtype}{shape}, which has no column type")


def _block(fields: dict[str, NDArray[Any]], start: int, cards: Container[int] = ()) -> Block:
    """Rows of ids in the columns of `cards` are spelt; other numbers stay numbers."""
    columns, problems = [], {}
    for number, (name, mapped) in enumerate(fields.items()):
        values = mapped[start : start + ROWS_PER_BLOCK]
        if number in cards and values.dtype.kind == "b":
            raise FileError(f"the field {name!r} holds {values.dtype}, not whole card ids")
        if not (number in cards and values.ndim == 2 and values.dtype.kind in "iu"):
            columns.append(_column(name, values))
            continue
        columns.append(card_column(values))
        for row in np.flatnonzero(sets_of(values) == BAD_SET).tolist():
            try:
                read_ids(values[row], f"the {name} {values[row].tolist()}")
            except CardError as error:
                problems[row] = error.cause
    table = pa.Table.from_arrays(columns, list(fields))
    return Block(table, "row", range(start + 1, start + len(table) + 1), problems)
