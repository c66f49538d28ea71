"""Read CSV and TSV as people save them. Every cell stays the text that was typed."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..._cards.deck import BOARD_SIZES, HOLE_SIZES
from ..._cards.spelling import CARD_PATTERN
from ..._compile.arguments import Ints
from ..._frames.ids import id_count
from ..._runtime.arrow import TEXT, from_numpy, from_text
from ..._runtime.errors import FileError
from ..columns.layout import SAMPLE_ROWS, Layout, card_count, default_names, find_layout
from ..columns.names import is_header
from ..options import Options
from .records import LONGEST_LINE, split_records
from .source import Block, Pending, Source
from .text_stream import TextStream, too_long

DELIMITERS = "\t;,|"  # commas come late: they also separate the cards in a cell
HEAD_LINES = 1000
_LINE = re.compile(rb"(?!\Z)[^\r\n]*(?:\r\n?|\n)?")
# Enough to keep a row with a misspelt card from passing for a title. The cards must begin or end
# a word, or "stacks action" would hold three.
_THREE = rf"{CARD_PATTERN}(?:\W{{0,4}}{CARD_PATTERN}){{2}}"
_CARDS = re.compile(rf"(?<!\w){_THREE}|{_THREE}(?!\w)")


class Record(NamedTuple):
    cells: list[str]
    start: int  # lines above it
    stop: int


class Head(NamedTuple):
    delimiter: str
    names: list[str]
    layout: Layout
    skipped: int  # lines above the first row of data
    notes: list[str]


def read_delimited(text: TextStream, options: Options) -> Source:
    text.read_more()
    while not text.ended and len(text.pending) <= LONGEST_LINE + 2:
        text.read_more()
    lines = [match[0] for match in islice(_LINE.finditer(text.pending), HEAD_LINES)]
    for number, line in enumerate(lines, start=1):
        if len(line.rstrip(b"\r\n")) > LONGEST_LINE:
            raise too_long(number)
    head = _find_head(lines, options)
    text.consume(sum(map(len, islice(lines, head.skipped))), head.skipped + 1)
    schema = pa.schema([(name, TEXT) for name in head.names])
    text.notes += head.notes
    return Source(schema, head.layout, _blocks(text, head.delimiter, schema), text.notes)


def _records(lines: list[bytes], delimiter: str) -> list[Record]:
    spaced = delimiter == " "
    texts = (line.decode().rstrip() if spaced else line.decode() for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=spaced)
    records, start = [], 0
    with suppress(csv.Error):  # a huge cell ends the sample, not the file
        for cells in reader:
            if any(cell.strip() for cell in cells):
                records.append(Record(cells, start, reader.line_num))
            start = reader.line_num
    return records


def _holds_cards(cells: list[str]) -> bool:
    return sum(map(card_count, cells)) >= 3


def _resembles_cards(cells: list[str]) -> bool:
    return _holds_cards(cells) or (len(cells) > 1 and bool(_CARDS.search(" ".join(cells))))


def _holds_ids(cells: list[str]) -> bool:
    return sum(map(id_count, cells)) >= HOLE_SIZES[0] + BOARD_SIZES[0]


def _first(records: list[Record], test: Callable[[list[str]], bool]) -> int:
    return next((n for n, record in enumerate(records) if test(record.cells)), len(records))


def _head_from(
    delimiter: str, records: list[Record], first_row: int, has_header: bool, options: Options
) -> Head:
    rows = [record.cells for record in records[first_row : first_row + SAMPLE_ROWS]]
    if has_header:
        names = list(records[first_row - 1].cells)
        used = max(
            (n + 1 for cells in [names, *rows] for n, cell in enumerate(cells) if cell.strip()),
            default=0,
        )
        names = names[:used]  # a separator at the end of every line makes no column
    else:
        widths = [len(cells) for cells in rows]
        names = default_names(max(widths, key=widths.count))
    sample = [[cells[n] for cells in rows if n < len(cells)] for n in range(len(names))]
    layout = find_layout(names, sample, options)
    notes = []
    if titles := first_row - has_header:
        notes.append(f"skipped {titles} line{'s' * (titles > 1)} above the table")
    if not has_header:
        names, layout = default_names(len(names), layout), replace(layout, guesses=())
        notes.append(f"found no header, and named the columns {', '.join(names)}")
    skipped = records[first_row - 1].stop if has_header else records[first_row].start
    return Head(delimiter, names, layout, skipped, notes)


def _head_by_contents(
    delimiter: str, records: list[Record], first_data: int, options: Options
) -> Head:
    """Similar rows just above the first row of cards belong to the table, if only as bad rows."""
    cells, top = records[first_data].cells, first_data
    while (
        top and len(above := records[top - 1].cells) >= len(cells) - 1 and sum(map(bool, above)) > 1
    ):
        top -= 1
    pairs = zip(records[top].cells, cells, strict=False)
    has_header = top < first_data and not any(
        name.strip().isdecimal() or (card_count(cell) and not name.strip()) for name, cell in pairs
    )
    names = records[top].cells  # pandas numbers unnamed columns from 0, after a blank for its index
    if names[not names[0] :] == list(map(str, range(len(names) - (not names[0])))):
        if names[0] and top == first_data:
            line = records[top].start + 1
            raise FileError(f"line {line}: this may be a header or ids; give the columns names")
        has_header = True
    head = _head_from(delimiter, records, top + has_header, has_header, options)
    if has_header:
        head.notes.append(f"took line {records[top].start + 1} for the header")
    return head


def _find_head(lines: list[bytes], options: Options) -> Head:
    if not any(line.strip() for line in lines):
        raise FileError("the file is empty")
    # Spaces come last, as they are inside the cells of any file. Numbers need the flags' word.
    searches = [(DELIMITERS, _resembles_cards), (" ", _resembles_cards)]
    searches += [(DELIMITERS + " ", _holds_ids)] * bool(options.hole)
    for delimiters, is_data in searches:
        if head := _search(lines, delimiters, is_data, options):
            return head
    splits = [(one, _records(lines, one)) for one in DELIMITERS]
    if any(_is_lone_header(records) for _, records in splits):
        raise FileError("the file has no hands, only a header")
    delimiter, records = max(splits, key=lambda split: sum(len(row.cells) for row in split[1]))
    if records:  # for its error, which says what the flags or the names lack
        _head_from(delimiter, records, 1, True, options)
    raise FileError(f"found no cards, such as AsKsQd2c, in the first {HEAD_LINES:,} lines")


def _is_lone_header(records: list[Record]) -> bool:
    if len(records) != 1:
        return False
    line = " ".join(records[0].cells)
    return not (_holds_ids([line]) or _CARDS.search(line))


def _search(
    lines: list[bytes], delimiters: str, is_data: Callable[[list[str]], bool], options: Options
) -> Head | None:
    tried = []
    text = b"".join(lines)
    for delimiter in delimiters:
        if delimiter.encode() not in text:
            continue
        records = _records(lines, delimiter)
        for number in reversed(range(_first(records, _holds_cards))):
            if is_header(records[number].cells, options):
                return _head_from(delimiter, records, number + 1, True, options)
        tried.append((delimiter, records))

    errors = []  # no known names: go by the first row of cards
    for delimiter, records in tried:
        first_data = _first(records, is_data)
        if first_data < len(records) and len(records[first_data].cells) > 1:
            try:
                return _head_by_contents(delimiter, records, first_data, options)
            except FileError as error:
                errors.append(error)
    if errors:
        raise errors[0]
    return None


def _blocks(text: TextStream, delimiter: str, schema: pa.Schema) -> Iterator[Pending]:
    width = len(schema)
    while text.pending or not text.ended:
        size = len(text.pending)
        contents = np.empty(size, np.uint8)
        bounds = np.empty(size + width + 1, np.int64)
        lines = np.empty(size // 2 + 1, np.int64)  # a record takes two bytes or more
        surplus = np.empty((size // 3 + 1, 3), np.int64)
        pending = np.frombuffer(text.pending, np.uint8)
        read, rows, overlong, next_line = split_records(
            pending, ord(delimiter), width, text.line, contents, bounds, lines, surplus
        )
        too_many = f"the row has more than {width} cells; the rest is "
        problems = {
            row: too_many + repr(text.pending[start:stop].decode())
            for row, start, stop in surplus[:overlong].tolist()
        }
        text.consume(read, next_line)
        if rows:
            # Copies, so that a waiting block does not hold on to the unused room.
            cells = from_text(contents, bounds[: rows * width + 1].copy())
            block = partial(_block, cells, schema, lines[:rows].copy(), problems)
            yield Pending(block, text.fraction())
        if not read and len(text.pending) > LONGEST_LINE + 1:
            raise too_long(text.line, ", or a quote on it is never closed")
        if not read and text.ended:
            raise FileError(f"line {text.line}: a quote is opened and never closed")
        if not text.ended and len(text.pending) <= LONGEST_LINE + 1:
            text.read_more()


def _block(cells: pa.Array, schema: pa.Schema, lines: Ints, problems: dict[int, str]) -> Block:
    """`cells` run row by row."""
    width = len(schema)
    columns = [cells.take(from_numpy(np.arange(n, len(cells), width))) for n in range(width)]
    return Block(pa.Table.from_arrays(columns, schema=schema), "line", lines, problems)
