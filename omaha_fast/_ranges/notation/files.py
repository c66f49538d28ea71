"""Read a range file: a list of hands, MonkerSolver's hands, or else range text."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import HOLE_SIZES
from ..._inputs.strings import from_strings
from ..._runtime.checks import check_choice
from ..._runtime.encoding import encoding_of
from ..._runtime.errors import RangeError, quoted
from ..players import NOTATIONS, FileText
from .habits import is_wordlike
from .monker import parse_monker
from .parsing import LONGEST_TEXT, PLAIN, parse
from .syntax import NUMBER, Fault, Hands, Parsed, percent_as_weight

MOST_HEAD_LINES = 20
LONGEST_HEADER = 10_000

_LINE = re.compile(r"[^\r\n]+")
_BLANK = re.compile(r'[\s,;|"]*+')
_CARD = r"(?:[2-9tjqka]|10)[cdhs]"
# Commas or dashes lay out a hand card by card; between only some cards, they make range text.
_GAPS = r"""[\s"';|/]*+""", r"""[ "']*+,[ "']*+""", " *+- *+"
_HAND = "|".join(f"{_CARD}(?:{gap}{_CARD}){{3,5}}" for gap in _GAPS)
_ROW = re.compile(
    rf"""[\s"'\[(,;|]*+({_HAND})(?: *+["'\])]){{0,3}}(?: *+\Z|(?: *+([\t;,|])| ++)(.*))"""
)
_NUMBER = re.compile(rf"[-+]?{NUMBER}\s*+%?")
_SPLIT_NUMBER = re.compile(r"[^,\r\n]*+, *+\d++,\d")
_SEPARATOR = re.compile("[\t;,|]")
_NAME = r"(?:(?:hole|hand|held|pocket|holding)s?(?:cards?)?|cards?|combo?s?|combinations?)"
_HAND_NAME = re.compile(f"(?:my|hero|player|starting|omaha|plo)?{_NAME}")
_CARD_NAME = re.compile(f"(?:{_NAME}|h|hc|c)[0-6]")
_LIKE_A_RANGE = re.compile(r"(?=.*[2-9tjqka*%])[\W\dtjqkaroncdhsw-z]*+")
_WEIGHT_NAME = re.compile("w|wt|weights?|freq|frequency|prob|probability|pct|percent|percentage")


def file_text(path: str | os.PathLike[str], notation: str | None = None) -> FileText:
    """A file's text, which any call that takes range text reads as `Range.from_file` does."""
    if notation is None:
        notation = "monker" if Path(path).suffix.lower() == ".rng" else "generic"
    check_choice("notation", notation, NOTATIONS)
    with Path(path).open("rb") as file:
        content = file.read(LONGEST_TEXT + 1)
    if len(content) > LONGEST_TEXT:
        raise RangeError(f"{path} is larger than {LONGEST_TEXT >> 20} MiB")
    text = content.decode(encoding_of(content), errors="replace").removeprefix("\ufeff")
    return FileText(text, os.fspath(path), notation)


def parse_file(text: FileText, hole_cards: int, words: bool) -> Parsed:
    plain = text.translate(PLAIN).replace("\xa0", " ").replace("\u2212", "-")
    if text.notation == "monker":
        return Parsed(parse_monker(plain, hole_cards), [])
    lines = (line for line in _LINE.finditer(plain) if not _BLANK.fullmatch(line[0]))
    top = list(islice(lines, MOST_HEAD_LINES + 1))
    first = next((n for n, line in enumerate(top) if _ROW.match(line[0])), None)
    header = max((n for n, line in enumerate(top[:first]) if _hand_columns(line[0])), default=None)
    first = (first or 0) if header is None else header + 1
    titles = top[:first] if header is None else []
    arranged = str if header is None else _arranger(top[header][0])
    rows = []
    for line in chain(top[first:], lines):
        rows.append((*_cells(arranged(line[0])), line.start()))
        if not rows[-1][0]:
            break
    if not rows or not all(_is_title(line[0], hole_cards) for line in titles):
        return parse(text, hole_cards, words)

    hands, cells, starts = zip(*rows, strict=True)
    sets = from_strings(list(hands)).sets()
    if not (whole := (np.bitwise_count(sets) == hole_cards) & (sets > 0)).all():
        row = int(whole.argmin())
        odd = Fault(_why_odd(int(sets[row]), hole_cards), starts[row])
        listed = header is not None or any(cells) or "," in hands[0]
        return _as_text(text, hole_cards, words, odd, listed)
    doubts = [
        Fault("this is taken for a header, as it is not plain range text", line.start())
        for line in titles
        if _LIKE_A_RANGE.fullmatch(line[0])
    ]
    if (
        header is not None
        and any(cells)
        and not any(map(_WEIGHT_NAME.fullmatch, _names(top[header][0])))
    ):
        cause = (
            "no column is named weight, so the numbers after the hands are read as their weights"
        )
        doubts += [Fault(cause, top[header].start())]
    if header is not None and (cut := _decimal_comma(top[header][0], plain, starts)) is not None:
        raise Fault("this weight has a decimal comma, and commas part the cells: quote it", cut)
    if "" in cells and any(cells):
        doubts += [Fault("an empty weight is read as the full one", starts[cells.index("")])]
    return Parsed(Hands(sets, _weights(cells, starts)), doubts)


def _names(header: str) -> list[str]:
    return [re.sub(r"[\W_]", "", cell) for cell in _SEPARATOR.split(header[:LONGEST_HEADER])]


def _hand_columns(line: str) -> list[int]:
    """The cells of a line that have a usual name for a hand, or for each of its cards."""
    names = _names(line)
    cards = [n for n, name in enumerate(names) if _CARD_NAME.fullmatch(name)]
    hands = [n for n, name in enumerate(names) if _HAND_NAME.fullmatch(name)]
    return hands[:1] or (cards if len(cards) in HOLE_SIZES else [])


def _decimal_comma(header: str, text: str, starts: Sequence[int]) -> int | None:
    """The first row that has two numbers under a header of just the hand and its weight."""
    if len(_names(header)) != 2 or "," not in header:
        return None
    return next((start for start in starts if _SPLIT_NUMBER.match(text, start)), None)


def _arranger(header: str) -> Callable[[str], str]:
    """A function that cuts a row down to the hand and then its weight, by the header's names."""
    names, order = _names(header), _hand_columns(header)
    weights = [n for n, name in enumerate(names) if _WEIGHT_NAME.fullmatch(name)]
    order += weights[:1] or range(len(names))[order[-1] + 1 :][:1]
    if order == list(range(len(names))):
        return str
    separator = re.escape(_SEPARATOR.findall(header)[0])
    cell = re.compile(f'( *+"[^"]*+"|[^{separator}]*+) *+{separator}')

    def arranged(line: str) -> str:
        cells = cell.findall(line + separator[-1] * len(names))
        return "\t".join(cells[n] for n in order)

    return arranged


def _is_title(line: str, hole_cards: int) -> bool:
    if re.search(rf"(?<![a-z]){_CARD}\W{{0,4}}{_CARD}(?![b-gil-pru-z])", line):  # a misspelt hand
        return False
    try:
        return bool(parse(line, hole_cards, words=True).doubts)
    except Fault:
        return not line.rstrip().endswith((",", ":", "!", "(")) or is_wordlike(line)


def _cells(line: str) -> tuple[str, str | None]:
    """A line's hand and the cell after it; no hand, if anything but numbers follows it."""
    if not (row := _ROW.match(line)):
        return "", None
    hand, separator, rest = row.groups()
    if rest is None:
        return hand, None
    if separator != ",":
        rest = rest.replace(",", ".")
    elif '"' in rest:
        rest = re.sub('"[^"]*"', lambda cell: cell[0].replace(",", "."), rest)
    numbers = [cell.strip(' "') for cell in rest.split(separator)]
    if not all(not number or _NUMBER.fullmatch(number) for number in numbers):
        return "", None
    return hand, numbers[0] if numbers else None


def _weights(numbers: Sequence[str | None], starts: Sequence[int]) -> NDArray[np.float64]:
    digits = {number: number.removesuffix("%").strip() for number in set(numbers) if number}
    percentages = any(float(value) > 1 for value in digits.values())
    values = {
        number: percent_as_weight(value) if percentages or "%" in number else float(value)
        for number, value in digits.items()
    }
    weights = np.array([values.get(number or "", 1.0) for number in numbers])
    if (wrong := (weights < 0) | (weights > 1)).any():
        row = int(wrong.argmax())
        cause = f"a weight is a fraction, or a percentage up to 100, not {quoted(numbers[row])}"
        raise Fault(cause, starts[row])
    return weights


def _why_odd(hand: int, hole_cards: int) -> str:
    if hand < 0:
        return "a card is twice in this hand"
    if hand:
        return f"this hand has {hand.bit_count()} cards, not {hole_cards} (see `hole_cards=`)"
    return "this line is not a whole hand followed by nothing but numbers"


def _as_text(text: str, hole_cards: int, words: bool, odd: Fault, listed: bool) -> Parsed:
    """Range text. If the file began like a list of hands, the line that spoils that is named."""
    try:
        parsed = parse(text, hole_cards, words)
    except Fault:
        if listed:
            raise odd from None
        raise
    cause = f"the file is read as range text, not as a list of hands: {odd.cause}"
    return parsed._replace(doubts=[Fault(cause, odd.position)] * listed + parsed.doubts)
