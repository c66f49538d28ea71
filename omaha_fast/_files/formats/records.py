"""Find the records in delimited text, even them out for Arrow's reader, and join cells.

Arrow knows no line numbers and cannot keep a row with too few or too many cells, so
`tidy_records` goes first. It reads quotes as Arrow does: they count only at the start of a cell.
"""

import numpy as np

from ..._compile.arguments import Bytes, BytesOut, Ints, IntsOut
from ..._compile.kernels import kernel

LONGEST_LINE = 1 << 20
NEWLINE, RETURN, QUOTE, SPACE = map(ord, '\n\r" ')


@kernel
def tidy_records(
    text: Bytes, delimiter: int, cells: int, line: int,
    out: BytesOut, lines: IntsOut, surplus: IntsOut,
) -> tuple[int, int, int, int, int]:  # fmt: skip
    """Copy whole records to `out`, each with `cells` cells and a newline; leave out blank ones.

    `lines` gets each record's first line. `surplus` gets three numbers for each record that had
    more cells, not all blank: its row, and where those cells start and end in `text`.

    Returns the bytes read, the bytes written, the rows, the rows with a surplus and the next line.
    It stops before a record that is unfinished or longer than LONGEST_LINE.
    """
    read = written = rows = overlong = 0
    while read < len(text) and written <= len(out) - (len(text) - read) - cells:
        at, to, breaks = read, written, 0
        found, cell_start, quoted = 1, read, False
        content = cut = cut_to = -1
        while at < len(text):
            byte = text[np.uint64(at)]
            if byte > QUOTE and byte != delimiter:
                content = at
            elif byte == QUOTE:
                doubled = quoted and at + 1 < len(text) and text[at + 1] == QUOTE
                if doubled:
                    out[to], to, at = QUOTE, to + 1, at + 1
                    content = at
                else:
                    quoted = at == cell_start
            elif byte == NEWLINE or byte == RETURN:  # noqa: SIM109 (numba would loop)
                if not quoted:
                    break
                breaks += byte == RETURN or text[at - 1] != RETURN
            elif byte == delimiter and not quoted:
                if byte == SPACE and at == cell_start:  # a run of spaces separates once
                    at = cell_start = at + 1
                    continue
                if found == cells:
                    cut, cut_to = at + 1, to
                found, cell_start = found + 1, at + 1
            elif byte > SPACE:
                content = at
            out[np.uint64(to)] = byte
            at, to = at + 1, to + 1
        if at == len(text) or (at + 1 == len(text) and text[at] == RETURN):
            break  # the record, or its line end, goes on in the next text
        if at - read > LONGEST_LINE:
            break
        if content >= 0:
            if cut >= 0:
                to = cut_to
                if content >= cut:
                    surplus[3 * overlong], surplus[3 * overlong + 1] = rows, cut
                    surplus[3 * overlong + 2] = at
                    overlong += 1
            for _ in range(cells - found):
                out[to], to = delimiter, to + 1
            out[to], written = NEWLINE, to + 1
            lines[rows], rows = line, rows + 1
        line += breaks + 1
        read = at + 1 + (text[at] == RETURN and text[at + 1] == NEWLINE)
    return read, written, rows, overlong, line


@kernel
def append_cells(text: Bytes, bounds: Ints, ending: int, cursors: IntsOut, out: BytesOut) -> None:
    """Copy a column's cells, each followed by `ending`, to where its rows have got to in `out`."""
    for row in range(len(cursors)):
        to = np.uint64(cursors[row])
        for byte in text[bounds[row] : bounds[row + 1]]:
            out[to], to = byte, to + np.uint64(1)
        out[to], cursors[row] = ending, to + np.uint64(1)
