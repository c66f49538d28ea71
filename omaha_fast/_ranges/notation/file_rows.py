"""Read the rows of a list of hands, and their weights. Text arrives in lower case."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._inputs.strings import from_strings
from ..._runtime.errors import quoted
from .headers import Header, Line, is_own_header, names_columns, read_header
from .numbers import AS_SAVED, LARGEST_FRACTION, as_fraction
from .syntax import Fault, Hands

CARD = r"(?:[2-9tjqka]|10)[cdhs]"
# Commas or dashes lay out a hand card by card; between only some cards, they make range text.
_GAPS = r"""[\s"';|/]*+""", r"""[ "']*+,[ "']*+""", " *+- *+"
_CARDS = "|".join(f"{CARD}(?:{gap}{CARD}){{3,5}}" for gap in _GAPS)
WHOLE_HAND = re.compile(rf"""[\s"'\[(,;|]*+({_CARDS})[ "'\])]{{0,6}}(?:[\s,;|]++|\Z)""")
_AFTER_HAND = re.compile(
    rf"""{CARD}[ "'\])]{{0,99}}(?:([\t;,|])| (?=[^\s,;|\])]))(?![ "'/-]*+{CARD})"""
)
_NUMBER = re.compile(rf"[-+]?(?:{AS_SAVED})\s*+%?")
_DECIMAL_COMMA = "put a number with a decimal comma in quotes"


class FileRow(NamedTuple):
    hand: str  # "" if the line has none
    cells: list[str]  # the others, from left to right
    start: int  # in the file's text


def read_list(text: str, above: Line | None, start: int, hole_cards: int) -> Hands | None:
    """The hands from `start` on, or None if that is range text. `above` may be their header."""
    if above is None or not names_columns(above):
        return _without_header(text, above, start, hole_cards)
    if above.separator:
        records = _records(text, above.start, above.separator)
        separator, names = above.separator, next(records)[0]
    else:
        separator, names = _separator(text, start), above.words()
        records = _records(text, start, separator)
    first = next(records, None)
    if first is None:
        raise Fault("the file has a header, and no hands", above.start)
    header = read_header(names, first[0], hole_cards)
    if not above.separator:  # any title has words: these are names only if each has a cell
        row = _row(*first, separator, header.hand)
        likely = separator == " " or header.weights
        if not (likely and row.hand and 0 < len(header.others) <= len(row.cells)):
            return _without_header(text, above, start, hole_cards)
    rows = [_row(*record, separator, header.hand) for record in chain([first], records)]
    sets = _sets(rows, hole_cards)
    return Hands(sets, _named_weights(header, rows, above))


def _without_header(text: str, title: Line | None, start: int, hole_cards: int) -> Hands | None:
    """Only numbers may follow a hand, and the first is its weight."""
    separator = _separator(text, start)
    rows = [_row(*record, separator) for record in _records(text, start, separator)]
    cells = {cell for row in rows for cell in row.cells if cell}
    if words := {cell for cell in cells if not _NUMBER.fullmatch(cell)}:
        rows = [row if words.isdisjoint(row.cells) else FileRow("", [], row.start) for row in rows]
    try:
        sets = _sets(rows, hole_cards)
    except Fault:
        named = title and names_columns(title)
        if named or "," in rows[0].hand or any(any(row.cells) for row in rows):
            raise
        return None
    if not cells:
        return Hands(sets, np.ones(len(rows)))
    if title and is_own_header(title, separator):
        cause = (
            "this line seems a header, but its names do not match the cells to a weight: name one "
            "column weight, with commas between names and cells alike; or delete it, if a title"
        )
        raise Fault(cause, title.start)
    column = 0
    while not any(any(row.cells[column : column + 1]) for row in rows):
        column += 1
    if separator == ",":
        _refuse_split_weights(rows, column)
    return Hands(sets, _weights(rows, column))


def _separator(text: str, start: int) -> str:
    """What stands between a hand and the next cell; "" if no hand has a cell after it."""
    has_any = any(text.find(mark, start) >= 0 for mark in "\t;,| ")  # saves a slow search
    found = _AFTER_HAND.search(text, start) if has_any else None
    return (found[1] or " ") if found else ""


def _records(text: str, start: int, separator: str) -> Iterator[tuple[list[str], int]]:
    """The cells of each row that has any, and where in the text it starts."""
    stream = io.StringIO(text, newline="")
    stream.seek(start)
    lines: Iterator[str] = stream
    if separator == " ":
        lines = (line.replace(" %", "%") for line in stream)
    elif '" ' in text:  # csv takes no space after a closing quote
        lines = (re.sub(r'" ++(?![^\s;,|])', '"', line) for line in stream)
    # Strictly, or else a quote that is never closed would swallow the later rows.
    reader = csv.reader(lines, delimiter=separator or ",", skipinitialspace=True, strict=True)
    try:
        for record in reader if separator else ([line] for line in stream):
            if "".join(record).strip(' \t\r\n,;|"'):
                yield list(map(str.strip, record)), start
            start = stream.tell()
    except csv.Error as error:
        raise Fault(f"a cell is too long, or its quotes do not pair up: {error}", start) from None


def _row(cells: list[str], start: int, separator: str, columns: range = range(0)) -> FileRow:
    """A hand fills the `columns` that a header gives its cards; or one cell, or several."""
    first = columns.start
    if not columns:
        while not cells[first]:
            first += 1
    for width in [len(columns)] if len(columns) > 1 else (1, 6, 5, 4, 3, 2):
        last = first + width - 1
        could_end = last < len(cells) and cells[last] and not cells[last][-1].isdigit()
        if could_end and (hand := WHOLE_HAND.fullmatch(separator.join(cells[first : last + 1]))):
            return FileRow(hand[1], cells[: columns.start] + cells[last + 1 :], start)
    return FileRow("", [], start)


def _sets(rows: Sequence[FileRow], hole_cards: int) -> NDArray[np.int64]:
    sets = from_strings([row.hand for row in rows]).sets()
    whole = np.bitwise_count(sets) == hole_cards
    if whole.all():
        return sets
    odd = int(whole.argmin())
    if sets[odd] < 0:
        cause = "a card is twice in this hand"
    elif sets[odd]:
        size = int(sets[odd]).bit_count()
        cause = f"this hand has {size} cards, not {hole_cards} (see `hole_cards=`)"
    else:
        cause = "this line is not a whole hand followed by nothing but numbers"
    raise Fault(cause, rows[odd].start)


def _named_weights(header: Header, rows: Sequence[FileRow], line: Line) -> NDArray[np.float64]:
    if len(header.weights) > 1:
        names = " and ".join(quoted(header.others[column]) for column in header.weights[:2])
        raise Fault(f"both {names} could hold the weights: name just one column weight", line.start)
    if not header.weights:
        if any(_NUMBER.fullmatch(cell) for row in rows for cell in row.cells[header.labels :]):
            cause = (
                "this header names no column of weights, and there are numbers under it: name "
                "their column weight; or for full weights, add a column weight of ones"
            )
            raise Fault(cause, line.start)
        return np.ones(len(rows))
    column, shortest = header.weights[0], min(len(row.cells) for row in rows)
    for row in rows:
        extra = row.cells[len(header.others) :]
        # A decimal comma in the weight pushes the later cells along, even an empty last one.
        if extra and (any(extra) or (len(row.cells) > shortest and any(row.cells[column + 1 :]))):
            hint = f"; {_DECIMAL_COMMA}" if line.separator == "," else ""
            raise Fault(f"this line has more cells than the header{hint}", row.start)
    return _weights(rows, column)


def _refuse_split_weights(rows: Sequence[FileRow], column: int) -> None:
    """`0,75` may be one number, if other rows are shorter or if every row reads as a fraction."""
    counts = [len(row.cells) - row.cells.count("") for row in rows]
    fewest = min(counts)
    all_fractions = all(_is_split_fraction(row.cells[column:]) for row in rows)
    for row, count in zip(rows, counts, strict=True):
        pair = row.cells[column : column + 2]
        is_longer = count > fewest > 0 and "".join(pair).rstrip("%").isdigit()
        if is_longer or (all_fractions and pair[1].strip("0")):
            cause = (
                f"{quoted(','.join(pair))} could be one number or two: {_DECIMAL_COMMA}, or name "
                "every column in a header, such as hand,weight,ev"
            )
            raise Fault(cause, row.start)


def _is_split_fraction(cells: Sequence[str]) -> bool:
    """Whether these are the two halves of a number such as 0,75 or 1,00, and nothing more."""
    if len(cells) < 2 or any(cells[2:]) or not cells[1].isdigit():
        return False
    return cells[0] == "0" or (cells[0] == "1" and not cells[1].strip("0"))


def _weights(rows: Sequence[FileRow], column: int) -> NDArray[np.float64]:
    """Bare numbers are fractions; or percentages, if one of them is over 1."""
    cells = [row.cells[column] if column < len(row.cells) else "" for row in rows]
    if not any(cells):
        return np.ones(len(rows))
    if "" in cells:
        cause = "this hand has no weight, and others have: write 100% for the full weight, or 0"
        raise Fault(cause, rows[cells.index("")].start)
    values = {cell: as_fraction(cell) for cell in set(cells) if _NUMBER.fullmatch(cell)}
    bare = [cell for cell in values if "%" not in cell]
    largest = max(bare, key=lambda cell: (values[cell], cell), default="")
    if bare and values[largest] > 1:
        if values[largest] <= LARGEST_FRACTION:
            cause = (
                f"the largest weight is {largest}, so the weights could be fractions or "
                "percentages: for fractions, write 1 for each weight over 1; for percentages, "
                "write % after every weight"
            )
            raise Fault(cause, rows[cells.index(largest)].start)
        values |= {cell: as_fraction(f"{cell}%") for cell in bare}
    weights = np.array([values.get(cell, np.nan) for cell in cells])
    usable = (weights >= 0) & (weights <= 1)
    if not usable.all():
        odd = int(usable.argmin())
        cause = f"a weight is a fraction, or a percentage up to 100, not {quoted(cells[odd])}"
        raise Fault(cause, rows[odd].start)
    return weights
