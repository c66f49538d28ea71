"""Read a range file: a list of hands, MonkerSolver's hands, or else range text.

A list is a table with a whole hand in each row. Above it there may be titles and a header.
"""

import os
import re
from itertools import chain, islice
from pathlib import Path

from ..._reading.words import WORDS
from ..._runtime.checks import check_choice
from ..._runtime.encoding import text_of
from ..._runtime.errors import RangeError
from ..players import NOTATIONS, FileText
from .habits import is_wordlike
from .hand_lists import CARD, Line, NotAList, begins_with_hand, names_columns, read_list
from .monker import parse_monker
from .parsing import LONGEST_TEXT, PLAIN, parse
from .syntax import Fault, Node

MOST_HEAD_LINES = 20
LONGEST_HEAD_LINE = 10_000

_LINE = re.compile(r"[^\r\n]+")
_BLANK = re.compile(r'[\s,;|"]*+')
_TWO_CARDS = re.compile(rf"(?<![a-z]){CARD}\W{{0,4}}{CARD}(?![b-gil-pru-z])")
# Such as BTN, or names of columns; but not a pattern that begins with a pair, such as AABB.
_LABEL = re.compile(r"((?!(.)\2)[a-z0-9 ]++)[a-z0-9 ,]*")
_FILTER_OR_PERCENTAGE = re.compile(r"\$[a-z]|\d%")
_RANGE_SYMBOLS = re.compile(r"(?=.*[2-9tjqka*%])[\W\dtjqkaroncdhsw-z]*+")


def file_text(path: str | os.PathLike[str], notation: str | None = None) -> FileText:
    """A file's text, which any call that takes range text reads as `Range.from_file` does."""
    if notation is None:
        notation = "monker" if Path(path).suffix.lower() == ".rng" else "generic"
    check_choice("notation", notation, NOTATIONS)
    with Path(path).open("rb") as file:
        content = file.read(LONGEST_TEXT + 1)
    if len(content) > LONGEST_TEXT:
        raise RangeError(f"{path} is larger than {LONGEST_TEXT >> 20} MiB")
    return FileText(text_of(content), os.fspath(path), notation)


def parse_file(text: FileText, hole_cards: int, words: bool) -> Node:
    plain = text.translate(PLAIN).replace("\xa0", " ").replace("\u2212", "-")
    if text.notation == "monker":
        return parse_monker(plain, hole_cards)
    try:
        return _as_list(plain, hole_cards)
    except NotAList as reason:
        odd_line = reason.odd_line
    # If the file began like a list of hands, the line that spoils that is the likely mistake.
    try:
        node = parse(text, hole_cards, words)
    except Fault as fault:
        raise odd_line or fault from None
    if odd_line:
        raise odd_line
    return node


def _as_list(text: str, hole_cards: int) -> Node:
    found = (Line(line[0], line.start()) for line in _LINE.finditer(text))
    lines = (line for line in found if not _BLANK.fullmatch(line.text))
    top = list(islice(lines, MOST_HEAD_LINES + 1))
    first = next((place for place, line in enumerate(top) if begins_with_hand(line.text)), None)
    headers = [place for place, line in enumerate(top[:first]) if _is_header(line, hole_cards)]
    if headers:
        titles, first = top[: headers[-1]], headers[-1] + 1
    elif first is not None and all(_is_title(line, hole_cards) for line in top[:first]):
        titles = top[:first]
    else:
        raise NotAList

    above = top[first - 1] if first else None
    hands, doubts = read_list(above, chain(top[first:], lines), hole_cards)
    cause = "this line is taken for a title and left out, though it may be range text"
    dropped = [Fault(cause, line.start) for line in titles if _may_be_text(line, hole_cards)]
    if dropped or doubts:
        raise (dropped + doubts)[0]
    return hands


def _is_header(line: Line, hole_cards: int) -> bool:
    """Whether a line has a usual name for the column of hands or of weights."""
    if len(line.text) > LONGEST_HEAD_LINE or _TWO_CARDS.search(line.text):
        return False
    return names_columns(line.text) and (
        is_wordlike(line.text) or not _parses(line.text, hole_cards)
    )


def _is_title(line: Line, hole_cards: int) -> bool:
    """Whether a line is neither range text nor a misspelt hand. A lone label is a title."""
    if len(line.text) > LONGEST_HEAD_LINE or _TWO_CARDS.search(line.text):
        return False
    text = line.text.strip()
    label = _LABEL.fullmatch(text)
    if label and is_wordlike(label[1]) and label[1].replace(" ", "") not in WORDS:
        return True
    # Range text may go on in the next line.
    goes_on = text.endswith((",", ":", "!", "(")) and not is_wordlike(text)
    return not goes_on and not _parses(text.rstrip(",:!"), hole_cards)


def _may_be_text(line: Line, hole_cards: int) -> bool:
    """Whether any part of a title is range text, or looks like mistyped range text."""
    if _FILTER_OR_PERCENTAGE.search(line.text):
        return True
    terms = set(re.split("[,:!()]", line.text[:LONGEST_HEAD_LINE]))
    return any(_RANGE_SYMBOLS.fullmatch(term) or _parses(term, hole_cards) for term in terms)


def _parses(text: str, hole_cards: int) -> bool:
    try:
        parse(text, hole_cards, words=True)
    except Fault:
        return False
    return True
