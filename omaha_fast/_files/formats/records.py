"""Split delimited text into cells, and join cells into lines.

Arrow's reader knows no line numbers and cannot keep a row with too few or too many cells, and its
writer quotes every string or none. As in Arrow, a quote opens only at the start of a cell.
"""

from ..._compile.arguments import Bytes, BytesOut, IntRows, IntRowsOut, IntsOut
from ..._compile.kernels import kernel
from ..._compile.primitives import lowest
from ..._compile.vectors import LANES, Lanes, Memory, vectorised

LONGEST_LINE = 1 << 20
NEWLINE, RETURN, QUOTE, SPACE = map(ord, '\n\r" ')


@kernel
def split_records(
    text: Bytes,
    delimiter: int,
    cells: int,
    line: int,
    out: BytesOut,
    bounds: IntsOut,
    lines: IntsOut,
    surplus: IntRowsOut,
) -> tuple[int, int, int, int]:
    """Copy the cells of whole records to `out`, end to end and without their quotes.

    `out` is as long as `text`. `bounds` gets where the cells meet, `cells` of them for each record
    that is not blank, and `lines` each such record's first line. If a record has more cells, and
    they are not all blank, `surplus` gets its row, and where they start and end in `text`.

    Returns the bytes read, the rows, the rows with a surplus and the next line. It stops before a
    record that is unfinished or longer than LONGEST_LINE, and when `bounds` is full.
    """
    read = rows = overlong = bounds[0] = 0
    while read < len(text) and (rows + 1) * cells < len(bounds):
        first = rows * cells
        at, to, breaks = read, bounds[first], 0
        found, cell_start, quoted = 1, read, False
        last_content = surplus_start = -1
        while at < len(text):
            if at + LANES < len(text):  # pass over letters and digits a vector at a time
                ordinary = lowest(copy_and_mark(text, out, at, to, delimiter) | (1 << LANES))
                at, to = at + ordinary, to + ordinary
                last_content = at - 1 if ordinary else last_content
            byte, is_kept = text[at], True
            if byte == delimiter and not quoted:
                if byte != SPACE or at > cell_start:  # a run of spaces separates once
                    if found <= cells:
                        bounds[first + found], surplus_start = to, at + 1
                    found += 1
                cell_start, is_kept = at + 1, False
            elif byte == NEWLINE or byte == RETURN:  # noqa: SIM109 (numba would loop)
                if not quoted:
                    break
                breaks += byte == RETURN or text[at - 1] != RETURN
            elif byte == QUOTE:
                if quoted and at + 1 < len(text) and text[at + 1] == QUOTE:  # two stand for one
                    last_content = at = at + 1
                elif quoted or at == cell_start:
                    quoted, is_kept = not quoted, False
            elif byte > SPACE:
                last_content = at
            out[to] = byte
            at, to = at + 1, to + is_kept

        if at == len(text) or (at + 1 == len(text) and text[at] == RETURN):
            break  # the record, or its line end, goes on in the next text
        if at - read > LONGEST_LINE:
            break
        if last_content >= 0:
            for cell in range(found, cells + 1):  # the last cell, and any that are missing
                bounds[first + cell] = to
            if found > cells and last_content >= surplus_start:
                extra = surplus[overlong]
                extra[0], extra[1], extra[2] = rows, surplus_start, at
                overlong += 1
            lines[rows] = line
            rows += 1
        line += breaks + 1
        read = at + 1 + (text[at] == RETURN and text[at + 1] == NEWLINE)
    return read, rows, overlong, line


@kernel
def join_cells(text: Bytes, bounds: IntRows, delimiter: int, out: BytesOut) -> int:
    """Write a line for each row, and return their length. `bounds` is [column, row].

    Cells are copied in whole vectors, so both `text` and `out` need LANES bytes to spare.
    """
    to = 0
    for row in range(bounds.shape[1] - 1):
        for column in range(len(bounds)):
            start, end = bounds[column, row], bounds[column, row + 1]
            for done in range(0, end - start, LANES):
                copy_and_mark(text, out, start + done, to + done, delimiter)
            to += end - start
            out[to] = delimiter
            to += 1
        out[to - 1] = NEWLINE
    return to


@vectorised()
def copy_and_mark(text: Memory, out: Memory, at: Lanes, to: Lanes, delimiter: Lanes) -> Lanes:
    """Copy LANES bytes, and tell which may be a delimiter, a quote, a line end or a blank."""
    copied = text.after(at).load()
    out.after(to).store(copied)
    return (copied < QUOTE + 1) | copied.equals(delimiter)
