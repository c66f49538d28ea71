"""Keep a spreadsheet from running a cell of CSV or TSV as a formula."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._compile.arguments import Bytes, Ints, IntsOut
from ..._compile.kernels import kernel
from ..._frames.cells import Column, cell_text, joined
from ..._paths.formats import split_name
from ..._runtime.arrow import TEXT, from_numpy, literal, to_numpy, to_text

_RUNS = r"^(\s*[-+=@]|[\t\r])"
# No letters go before a currency sign: to a spreadsheet, -R$5 refers to a cell.
_DIGITS = r"[0-9.,]+([ '\x{a0}\x{202f}][0-9]{3}[0-9.,]*)*([eE][-+]?[0-9]+)?"
_AMOUNT = rf"^\s*(-|[-+]?(inf|(\p{{Sc}} ?)?{_DIGITS}([ \x{{a0}}]?[%\p{{Sc}}])?))\s*$"
RETURN, SPACE, PLUS, MINUS, EQUALS, AT, COMMA, POINT, ZERO, NINE = b"\r +-=@,.09"


def without_formulas(column: Column) -> pa.Array:
    """The cells as text, with an apostrophe before each that a spreadsheet would run.

    Such a cell no longer begins like a formula, so a second pass adds nothing.
    """
    texts = cell_text(column)
    is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    if is_number or (runs := _formulas(texts)) is None:
        return texts
    return pc.if_else(runs, joined([literal("'"), texts]), texts)


def holds_formulas(path: str) -> bool:
    """Whether a CSV or TSV file that we wrote has a cell that a spreadsheet would run."""
    from pyarrow import csv

    _, kind, compression = split_name(path)
    reading = csv.ReadOptions(autogenerate_column_names=True, block_size=1 << 22)
    parsing = csv.ParseOptions(delimiter="\t" if kind == "tsv" else ",", newlines_in_values=True)
    # Arrow reads ahead on a thread of its own, so it is left to close these streams.
    names = csv.open_csv(pa.input_stream(path, compression), reading, parsing).schema.names
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT))
    batches = csv.open_csv(pa.input_stream(path, compression), reading, parsing, as_text)
    return any(_formulas(cells) is not None for batch in batches for cells in batch.columns)


def _formulas(texts: pa.Array) -> pa.Array | None:
    """Whether each cell would run, or None if none would. The patterns are too slow for all."""
    rows = np.empty(len(texts), np.int64)
    rows = rows[: list_suspects(*to_text(texts), rows)]
    if not len(rows):
        return None
    suspects = texts.take(from_numpy(rows)).fill_null(literal(""))
    starts, is_amount = (pc.match_substring_regex(suspects, one) for one in (_RUNS, _AMOUNT))
    runs = np.zeros(len(texts), np.bool_)
    runs[rows] = to_numpy(pc.and_not(starts, is_amount))
    return from_numpy(runs) if runs.any() else None


@kernel(plain=lambda _, bounds, *__: 10 * len(bounds))
def list_suspects(text: Bytes, bounds: Ints, rows: IntsOut) -> int:
    """List the cells that may begin like a formula, but for plain signed numbers. Count them."""
    listed = found = 0
    for row in range(len(bounds) - 1):  # with no branch on a sign, which is as likely as not
        if bounds[row] < bounds[row + 1]:
            first = text[np.uint64(bounds[row])]
            rows[np.uint64(listed)] = row
            listed += int((first < ZERO) | (first == EQUALS) | (first == AT))
    for row in rows[:listed]:
        at, end = np.uint64(bounds[row]), np.uint64(bounds[row + 1])
        while at < end and text[at] == SPACE:
            at += np.uint64(1)
        if at == end:
            continue
        first = text[at]
        is_suspect = (first <= RETURN) | (first == EQUALS) | (first == AT)
        if (first == PLUS) | (first == MINUS):
            is_suspect = at + np.uint64(1) == end
            for place in range(at + np.uint64(1), end):
                byte = text[place]
                is_suspect |= ((byte < ZERO) | (byte > NINE)) & (byte != POINT) & (byte != COMMA)
        if is_suspect:
            rows[found] = row
            found += 1
    return found
