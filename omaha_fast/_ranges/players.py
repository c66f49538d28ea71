"""Tell a player's known cards from range text, which may spell the same cards."""

import re

from .._cards.deck import HOLE_SIZES
from .._cards.spelling import CARD_PATTERN
from .._inputs.faults import HAND, read_ids
from .._runtime.errors import CardError

NOTATIONS = ("generic", "monker")
LONGEST_HAND_TEXT = 200
_WRAPPING = "[]() \t\r\n"


class FileText(str):
    """The text of a range file, which `Range` reads by the rules for files."""

    path: str
    notation: str
    __eq__, __hash__ = object.__eq__, object.__hash__  # equal text may have another meaning

    def __new__(cls, text: str, path: str, notation: str) -> "FileText":
        made = super().__new__(cls, text)
        made.path, made.notation = path, notation
        return made


def lists_cards(text: str) -> bool:
    """Whether text is a player's known cards.

    Commas and dashes make a range, unless one of them lays out a whole hand card by card. So
    "As,Ks,Qd,Jd" is one hand, while "AsKs,QdJd" and "As,Ks" are ranges.
    """
    if isinstance(text, FileText) and len(text.strip().splitlines()) > 1:
        return False
    try:
        size = len(read_ids(text, HAND)) if len(text) < LONGEST_HAND_TEXT else 0
    except CardError:
        return False
    if not size or (isinstance(text, FileText) and size not in HOLE_SIZES):
        return False
    before, *between, after = re.split(CARD_PATTERN, text.replace("–", "-").strip(_WRAPPING))
    punctuation = set(before).union(*between, after)
    marks = punctuation & set(",-")
    if after.endswith("-") or len(marks) > 1 or (marks and punctuation & set("[]()")):
        return False
    parted = [bool(set(gap) & set(",-\n")) for gap in between]
    if any(parted):
        return size in HOLE_SIZES and all(parted)
    return size in HOLE_SIZES or not marks
