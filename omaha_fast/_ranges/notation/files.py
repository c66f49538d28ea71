"""Read a range file: MonkerSolver's hands, a list of hands, or else range text.

A list is a table with a whole hand in each row. Above it there may be titles, and then a header.
"""

import os
import re
from itertools import islice
from pathlib import Path

import numpy as np

from ..._inputs.strings import from_strings
from ..._made_hands.words import WORDS
from ..._runtime.checks import check_choice
from ..._runtime.encoding import text_of_file
from ..._runtime.errors import RangeError
from .file_rows import CARD, WHOLE_HAND, read_list
from .file_text import NOTATIONS, FileText
from .headers import Line, names_columns
from .monker import parse_monker
from .numbers import WITH_A_POINT, percent_as_weight
from .parsing import LONGEST_TEXT, PLAIN, parse
from .syntax import Fault, Hands, Node

MOST_HEAD_LINES = 20
LONGEST_HEAD_LINE = 10_000

_LINE = re.compile(r"[^\r\n]+")
_RARE_SPACE = re.compile(r"[^\S \t\r\n]")
_PADDING = ' \t,;|"'
_TWO_CARDS = re.compile(rf"(?<![a-z]){CARD}\W{{0,4}}{CARD}(?![b-gil-pru-z])")
_PATTERN = r"(?:(?:10|[2-9tjqkax])[cdhs]?\s?){2,6}[cdhsronw-z]{0,3}"
# A term that the grammar may refuse, but that is no title.
_TERM = re.compile(
    rf"""(?:^|[,;:!(]) \s* (?:
        (?!\d+\b) {_PATTERN} (?: - {_PATTERN} | [+-] )?  # AAds, AT+, A2s-A5s
        | ^\d\d$ | (?<=\()\d{{4,6}}  # 25, (5678); but no date or time
        | \w*\$[a-z]+  # AA$rb
        | [\d.%-]+%  # 1%-100%
        | (?:{"|".join(WORDS)})\+?
        | (?P<pair>[2-9tjqka])(?P=pair)[a-z]{{2,4}} | [2-9tjqka]ron  # AABB, jron
        | (?=[\w$*]*(?:\w\*|\$[a-z]))[\w$*]+  # AA*ds, $Bs$Bs
    ) \s* (?:$|[,;:!)@]|(?<=\s)[\d.]+%?$)""",
    re.VERBOSE,
)
# Range text that is more often a title: a word such as Cash, or the x that R names a column.
_WORD = re.compile(r"[A-Z][a-z]*[atjqkron][a-z]*|[xX]")
_TITLE_OR_TEXT = (
    "this line could be a title or range text: for a title, begin it with #; for its hands, "
    "put it in parentheses, in a file with no header and with weights as in AsKsQdJd@75"
)
_LISTED_HAND = re.compile(rf"((?:[2-9TJQKA][cdhs]){{4,6}})(?:@({WITH_A_POINT}))?")


def file_text(path: str | os.PathLike[str], notation: str | None = None) -> FileText:
    """A file's text, which any call that takes range text reads as `Range.from_file` does."""
    if notation is None:
        notation = "monker" if Path(path).suffix.lower() == ".rng" else "generic"
    check_choice("notation", notation, NOTATIONS)
    with Path(path).open("rb") as file:
        content = file.read(LONGEST_TEXT + 1)
    if len(content) > LONGEST_TEXT:
        raise RangeError(f"{path} is larger than {LONGEST_TEXT >> 20} MiB")
    text = text_of_file(content)
    if "\0" in text.partition("\n")[0]:
        cause = "this file has zero bytes, so it is no text, or UTF-16 with no byte-order mark"
        raise RangeError(f"{path}: {cause}; save it as UTF-8 text")
    return FileText(text, os.fspath(path), notation)


def parse_file(text: FileText, hole_cards: int, words: bool) -> Node:
    plain = _RARE_SPACE.sub(" ", text.translate(PLAIN)).replace("\u2212", "-")
    if text.notation == "monker":
        return parse_monker(plain, hole_cards)
    hands = _as_our_listing(text, hole_cards) or _as_list(text, plain, hole_cards)
    try:
        return hands or parse(text, hole_cards, words)
    except Fault as fault:
        first_row = _read_head(plain)[1]
        if first_row is None or fault.position >= first_row:
            raise
        hint = "; if this line is a title, begin it with #"
        raise Fault(fault.cause + hint, fault.position) from None


def _as_our_listing(text: str, hole_cards: int) -> Hands | None:
    """What `omaha-fast range --list` wrote: hands in falling order, some with @ and a percentage.

    Stored listings have `@0.5` for half a percent, which as range text has two readings.
    """
    if "@" not in text or not text.endswith("\n"):
        return None
    names, weights = [], []
    for line in text.splitlines():
        listed = _LISTED_HAND.fullmatch(line)
        if not listed:
            return None
        names.append(listed[1])
        weights.append(percent_as_weight(listed[2]) if listed[2] else 1.0)
    sets = from_strings(names).sets()
    whole = (np.bitwise_count(sets) == hole_cards).all()
    if whole and (np.diff(sets) < 0).all() and max(weights) <= 1:
        return Hands(sets, np.array(weights))
    return None


def _as_list(text: str, plain: str, hole_cards: int) -> Hands | None:
    """The file's hands, or None if it is no list. `plain` is its text in lower case."""
    above, first_row = _read_head(plain)
    if headers := [line for line in above if _is_header(text, line, hole_cards)]:
        header = headers[-1]
        for title in above[: above.index(header)]:
            if _parses(text, title, hole_cards) or _TERM.match(title.text.strip(_PADDING)):
                raise Fault(_TITLE_OR_TEXT, title.start)
        return read_list(plain, header, header.start + len(header.text), hole_cards)
    if first_row is None:
        return None
    for title in above:
        bare = title.text.strip(_PADDING)
        if bare.startswith("#"):
            continue
        parses = _parses(text, title, hole_cards)
        if parses and _WORD.fullmatch(_as_typed(text, title)):
            raise Fault(_TITLE_OR_TEXT, title.start)
        if parses or _TERM.search(bare) or _TWO_CARDS.search(bare):
            return None
    return read_list(plain, above[-1] if above else None, first_row, hole_cards)


def _read_head(plain: str) -> tuple[list[Line], int | None]:
    """The first lines, up to one that begins with a hand; and where that starts, if one does."""
    lines = (line for line in _LINE.finditer(plain) if line[0].strip(_PADDING))
    above: list[Line] = []
    for line in islice(lines, MOST_HEAD_LINES + 1):
        if WHOLE_HAND.match(line[0]):
            return above, line.start()
        if len(line[0]) > LONGEST_HEAD_LINE:
            break
        above.append(Line(line[0], line.start()))
    return above, None


def _is_header(text: str, line: Line, hole_cards: int) -> bool:
    if _TWO_CARDS.search(line.text) or not names_columns(line):
        return False
    # A name may also be range text, as w is, and the card in `high card`.
    return bool(re.search("hand|cards|weight", line.text)) or not _parses(text, line, hole_cards)


def _parses(text: str, line: Line, hole_cards: int) -> bool:
    """Whether a line, in the case that it was typed in, is range text or the start of some."""
    typed = _as_typed(text, line)
    try:
        parse(typed + ")" * (typed.count("(") - typed.count(")")), hole_cards, words=True)
    except Fault:
        return False
    return True


def _as_typed(text: str, line: Line) -> str:
    return text[line.start : line.start + len(line.text)].strip(_PADDING).rstrip(":!")
