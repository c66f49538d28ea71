"""Read the rows of a list of hands, and find their weights. Text arrives in lower case."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import HOLE_SIZES
from ..._inputs.strings import from_strings
from ..._runtime.errors import quoted
from .syntax import NUMBER, Fault, Hands, Parsed, percent_as_weight

CARD = r"(?:[2-9tjqka]|10)[cdhs]"
# Commas or dashes lay out a hand card by card; between only some cards, they make range text.
_GAPS = r"""[\s"';|/]*+""", r"""[ "']*+,[ "']*+""", " *+- *+"
_SEPARATOR = re.compile("[\t;,|]")
_NUMBER = re.compile(rf"[-+]?{NUMBER}\s*+%?")

# The usual names of columns, without their spaces and punctuation.
_OWNER = "my|hero|player|starting|omaha|plo"
_NAME = r"(?:(?:hole|hand|held|pocket|holding)s?(?:cards?)?|cards?|combo?s?|combinations?)"
_HAND_NAME = re.compile(f"(?:{_OWNER})?{_NAME}")
_CARD_NAME = re.compile(f"(?:{_NAME}|h|hc|c)[0-6]")
_WEIGHT_NAME = re.compile("weights?%?")
_OTHER_WEIGHT_NAME = re.compile("(?:w|wt|freq|frequency|prob|probability|pct|percent(?:age)?|%)%?")
_RESULT_NAME = re.compile("ev|eq|equity")  # numbers beside a hand that are not its weight


class Line(NamedTuple):
    text: str
    start: int  # in the file's text


class Row(NamedTuple):
    hand: str
    cells: list[str]  # the others, from left to right
    start: int


class Header(NamedTuple):
    names: list[str]  # of the columns other than the hand's
    start: int
    skipped: int = 0  # columns to the left of the hand
    cards: int = 0  # the hand's columns, if it has one for each card
    separator: str = ""


class NotAList(Exception):
    """The file is no list of hands. If it began like one, `odd_line` says where that ended."""

    def __init__(self, odd_line: Fault | None = None) -> None:
        self.odd_line = odd_line


def read_list(above: Line | None, lines: Iterator[Line], hole_cards: int) -> Parsed:
    """The hands in `lines`. The line `above` them may be their header."""
    first = next(lines, None)
    if first is None:
        raise NotAList
    named = above is not None and names_columns(above.text)
    header = _read_header(above, first, hole_cards) if above and named else None
    rows = [_read_row(line, header) for line in chain([first], lines)]

    sets = from_strings([row.hand for row in rows]).sets()
    whole = np.bitwise_count(sets) == hole_cards
    if not whole.all():
        odd = int(whole.argmin())
        odd_line = Fault(_why_odd(int(sets[odd]), hole_cards), rows[odd].start)
        began_as_list = named or "," in rows[0].hand or any(any(row.cells) for row in rows)
        raise NotAList(odd_line if began_as_list else None)

    column, doubts = _named_column(header, rows) if header else _first_column(above, rows)
    if column is None:
        return Parsed(Hands(sets, np.ones(len(rows))), doubts)
    cells = [row.cells[column] if column < len(row.cells) else "" for row in rows]
    empty = [
        row for row, cell in zip(rows, cells, strict=True) if not cell and (header or row.cells)
    ]
    if empty and any(cells):
        doubts.append(Fault("an empty weight is read as the full one", empty[0].start))
    return Parsed(Hands(sets, _weights(cells, rows)), doubts)


def begins_with_hand(text: str) -> bool:
    return bool(_row_pattern().match(text))


def names_columns(text: str) -> bool:
    """Whether a line has a usual name for the column of hands or of weights."""
    names = _names(text, _separator(text))
    return bool(_hand_columns(names) or _weight_columns(names))


def _read_header(line: Line, first: Line, hole_cards: int) -> Header | None:
    """What a line says of the columns, given the `first` row under it; None for a mere title."""
    separator = _separator(line.text)
    names, cells = _names(line.text, separator), _split(first.text, separator)
    columns = _hand_columns(names)
    if not columns:  # the hand's column has a name of the user's own
        begin = next((n for n, cell in enumerate(cells) if re.match(rf"\W*{CARD}", cell)), 0)
        card_by_card = re.fullmatch(rf"\W*{CARD}\W*", cells[begin]) and len(names) >= len(cells)
        columns = list(range(begin, begin + (hole_cards if card_by_card else 1)))
    others = [name for number, name in enumerate(names) if number not in columns]
    header = Header(others, line.start, columns[0], len(columns) * (len(columns) > 1), separator)
    if separator == " ":  # any title has words: these are names only if the row has a cell for each
        row = _read_row(first, header)
        alike = len(cells) > 1 or _weight_columns(others)
        if not (row.hand and alike and len(row.cells) >= len(others)):
            return None
    return header if any(others) or header.skipped else None


def _separator(header: str) -> str:
    found = _SEPARATOR.search(header)
    return found[0] if found else " "


def _names(header: str, separator: str) -> list[str]:
    joined = re.sub(f"({_OWNER}|hole) +(?=hand|card)", r"\1", header)
    return [re.sub(r"[^\w%]|_", "", cell) for cell in _split(joined, separator)]


def _hand_columns(names: Sequence[str]) -> list[int]:
    """The column that has a usual name for a hand, or those that have one for each card."""
    cards = [number for number, name in enumerate(names) if _CARD_NAME.fullmatch(name)]
    hands = [number for number, name in enumerate(names) if _HAND_NAME.fullmatch(name)]
    return hands[:1] or (cards if len(cards) in HOLE_SIZES else [])


def _weight_columns(names: Sequence[str]) -> list[int]:
    """The columns named weight, or if there is none, those with another name for it."""
    named = [number for number, name in enumerate(names) if _WEIGHT_NAME.fullmatch(name)]
    others = [number for number, name in enumerate(names) if _OTHER_WEIGHT_NAME.fullmatch(name)]
    return named or others


def _read_row(line: Line, header: Header | None) -> Row:
    """A row with no hand, if the line has none. Without a header only numbers may follow one."""
    before, text = [], line.text
    if header and header.skipped:
        cells = _split(text, header.separator, keep_quotes=True)
        before = [cell.strip('"') for cell in cells[: header.skipped]]
        text = header.separator.join(cells[header.skipped :])
    found = _row_pattern(header.cards if header else 0).match(text)
    if not found:
        return Row("", [], line.start)
    hand, separator, rest = found.groups()
    after = [] if rest is None else _split(rest, separator or " ")
    if not header and not all(_as_number(cell) for cell in after if cell):
        return Row("", [], line.start)
    return Row(hand, before + after, line.start)


@cache
def _row_pattern(cards: int = 0) -> re.Pattern[str]:
    """A hand of this many cards, or of four to six; then a separator and the other cells."""
    more = str(cards - 1) if cards else "3,5"
    hand = "|".join(f"{CARD}(?:{gap}{CARD}){{{more}}}" for gap in _GAPS)
    opening, closing = r"""[\s"'\[(,;|]*+""", r"""(?: *+["'\])]){0,3}"""
    return re.compile(rf"{opening}({hand}){closing}(?: *+\Z|(?: *+([\t;,|])| ++)(.*))")


def _split(text: str, separator: str, keep_quotes: bool = False) -> list[str]:
    """The cells of a line. Quotes keep a cell together."""
    if separator == " ":
        cells = re.findall(r'"[^"]*+"|\S++(?: ++\(?%\)?)?', text)
    elif '"' in text:
        mark = re.escape(separator)
        cells = re.findall(f' *+("[^"]*+"|[^{mark}]*+) *+{mark}', text + separator)
    else:
        cells = text.split(separator)
    return [cell.strip() if keep_quotes else cell.strip(' \t"') for cell in cells]


def _named_column(header: Header, rows: Sequence[Row]) -> tuple[int | None, list[Fault]]:
    """The column of weights under a header, if it has one, and the doubts about that."""
    columns = _weight_columns(header.names)
    if len(columns) > 1:
        names = " and ".join(quoted(header.names[column]) for column in columns[:2])
        cause = f"both {names} could hold the weights: name just one column weight"
        raise Fault(cause, header.start)
    if not columns:
        cause = "no column is named weight, so every hand has the full weight"
        numbers = any(_as_number(cell) for row in rows for cell in row.cells[header.skipped :])
        return None, [Fault(cause, header.start)] if numbers else []
    shortest = min(len(row.cells) for row in rows)
    for row in rows:
        extra = row.cells[len(header.names) :]
        # A decimal comma in the weight pushes the later cells along, even an empty last one.
        pushed = len(row.cells) > shortest and any(row.cells[columns[0] + 1 :])
        if any(extra) or (extra and pushed):
            hint = "; put a number with a decimal comma in quotes" * (header.separator == ",")
            raise Fault(f"this line has more cells than the header{hint}", row.start)
    return columns[0], []


def _first_column(above: Line | None, rows: Sequence[Row]) -> tuple[int, list[Fault]]:
    """With no header, a weight follows its hand. Doubt that if the file suggests another column."""
    cause = (
        "the first number after each hand is read as its weight; "
        "to choose, name one column weight in a header"
    )
    if above and any(any(row.cells) for row in rows):  # that line may be a header after all
        words = _names(above.text, " ")
        has_weights, has_results = _weight_columns(words), any(map(_RESULT_NAME.fullmatch, words))
        if has_weights and has_results:
            unmatched = "these names do not match the cells below: separate both with commas"
            raise Fault(unmatched, above.start)
        several_cells = sum(bool(cell.strip()) for cell in _SEPARATOR.split(above.text)) > 1
        if several_cells or has_weights or has_results:
            return 0, [Fault(cause, above.start)]
    later: dict[int, int] = {}  # where each further column first has a number
    unfit = set()  # those with a number that cannot be a weight
    for row in rows:
        for column, cell in enumerate(row.cells[1:]):
            if cell:
                later.setdefault(column, row.start)
                if not 0 <= float(_as_number(cell).rstrip("%")) <= 100:
                    unfit.add(column)
    return 0, [Fault(cause, start) for column, start in later.items() if column not in unfit][:1]


def _weights(cells: Sequence[str], rows: Sequence[Row]) -> NDArray[np.float64]:
    """An empty cell is the full weight. Bare numbers are percentages if one of them is over 1."""
    numbers = {cell: _as_number(cell) for cell in set(cells) if cell}
    bare = [float(number) for number in numbers.values() if number and "%" not in number]
    percentages = max(bare, default=0) > 1
    values = {"": 1.0}
    for cell, number in numbers.items():
        if "%" in number or (number and percentages):
            values[cell] = percent_as_weight(number.rstrip("%").strip())
        else:
            values[cell] = float(number or "nan")
    weights = np.array([values[cell] for cell in cells])
    usable = (weights >= 0) & (weights <= 1)
    if not usable.all():
        row = int(usable.argmin())
        cause = f"a weight is a fraction, or a percentage up to 100, not {quoted(cells[row])}"
        raise Fault(cause, rows[row].start)
    return weights


def _as_number(cell: str) -> str:
    """The cell with a point for its decimal comma, or "" if it is not a number."""
    number = cell.replace(",", ".")
    return number if _NUMBER.fullmatch(number) else ""


def _why_odd(hand: int, hole_cards: int) -> str:
    if hand < 0:
        return "a card is twice in this hand"
    if hand:
        return f"this hand has {hand.bit_count()} cards, not {hole_cards} (see `hole_cards=`)"
    return "this line is not a whole hand followed by nothing but numbers"
