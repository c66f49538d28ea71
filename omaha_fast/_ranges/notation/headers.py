"""The names of the columns in a list of hands. Text arrives in lower case."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..._cards.deck import HOLE_SIZES
from ..._cards.spelling import CARD_PATTERN

# Names are compared without their spaces and punctuation.
_OWNER = "my|hero|player|starting|omaha|plo"
_NAME = r"(?:(?:hole|hand|held|pocket|holding)s?(?:cards?)?|cards?|combo?s?|combinations?)"
_HAND = re.compile(f"(?:{_OWNER})?{_NAME}")
_CARD = re.compile(f"(?:{_NAME}|h|hc|c)[0-6]")
_WEIGHT = re.compile("weights?%?")
_OTHER_WEIGHT = re.compile("(?:w|wt|freq|frequency|prob|probability|pct|percent(?:age)?|%)%?")
_A_CARD = re.compile(rf"\W*{CARD_PATTERN}\W*")
_RESULTS = {"ev", "eq", "equity"}
_ROW_LABELS = {"", "id", "index", "n", "no", "nr", "rank", "row", "unnamed0"}


class Line(NamedTuple):
    text: str
    start: int  # in the file's text

    @property
    def separator(self) -> str:
        """The first one, other than a space; "" if it has none between cells."""
        found = re.search("[\t;,|]", self.text.rstrip(" \t;,|"))
        return found[0] if found else ""

    def words(self) -> list[str]:
        """Its cells, if spaces separate them. `Hole cards` is one, and so is `Weight (%)`."""
        text = re.sub(rf"(?:{_OWNER}|hole) +(?=hand|card)|^ *#", "", self.text.rstrip(" \t;,|"))
        return re.findall(r'"[^"]*+"|\S++(?: ++\(?%\)?)?', text)


class Header(NamedTuple):
    hand: range  # the hand's column, or one for each card
    others: list[str]  # the other columns' names
    weights: list[int]  # those of the others that are named for weights
    labels: int  # how many of the others, from the left, only number the rows


def read_header(cells: Sequence[str], first_row: Sequence[str], hole_cards: int) -> Header:
    names = _names(cells)
    hand = _hand_columns(names)
    if not hand:  # the hand's column has a name of the user's own
        starts = (column for column, cell in enumerate(first_row) if _A_CARD.match(cell))
        begin = next(starts, 0)
        card_by_card = _A_CARD.fullmatch(first_row[begin]) and len(names) >= len(first_row)
        hand = range(begin, begin + (hole_cards if card_by_card else 1))
    others = names[: hand.start] + names[hand.stop :]
    labels = 0
    while labels < min(hand.start, len(others)) and others[labels] in _ROW_LABELS:
        labels += 1
    return Header(hand, others, _weight_columns(others), labels)


def names_columns(line: Line) -> bool:
    """Whether a line has a usual name for the column of hands or of weights."""
    names = _names(_cells(line))
    return bool(_hand_columns(names) or _weight_columns(names))


def is_own_header(line: Line, separator: str) -> bool:
    """Whether a line above numbers, which has no usual names for them, still seems a header."""
    if line.text.startswith("#") and not names_columns(line):
        return False
    several_cells = line.separator == separator and sum(map(bool, _cells(line))) > 1
    return several_cells or not _RESULTS.isdisjoint(_names(line.words()))


def _cells(line: Line) -> list[str]:
    if not line.separator:
        return line.words()
    return next(csv.reader([line.text], delimiter=line.separator, skipinitialspace=True))


def _names(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[^\w%]|_", "", cell) for cell in cells]


def _hand_columns(names: Sequence[str]) -> range:
    """The column that has a usual name for a hand, or those that have one for each card."""
    if hands := _columns(_HAND, names):
        return range(hands[0], hands[0] + 1)
    cards = _columns(_CARD, names)
    return range(cards[0], cards[0] + len(cards)) if len(cards) in HOLE_SIZES else range(0)


def _weight_columns(names: Sequence[str]) -> list[int]:
    """The columns named weight, or if there is none, those with another name for it."""
    return _columns(_WEIGHT, names) or _columns(_OTHER_WEIGHT, names)


def _columns(pattern: re.Pattern[str], names: Sequence[str]) -> list[int]:
    return [column for column, name in enumerate(names) if pattern.fullmatch(name)]
