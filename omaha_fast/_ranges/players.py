"""Tell a player's known cards from range text, which may spell the same cards."""

import re

from .._cards.deck import HOLE_SIZES
from .._cards.spelling import CARD_PATTERN
from .._inputs.faults import HAND, read_ids
from .._runtime.errors import CardError

LONGEST_HAND_TEXT = 200
_WRAPPING = "[]() \t\r\n"


def lists_cards(text: str) -> bool:
    """Commas and dashes make a range, unless one of them lays out a whole hand card by card."""
    try:
        size = len(read_ids(text, HAND)) if len(text) < LONGEST_HAND_TEXT else 0
    except CardError:
        return False
    if not size:
        return False
    before, *between, after = re.split(CARD_PATTERN, text.replace("–", "-").strip(_WRAPPING))
    punctuation = set(before).union(*between, after)
    marks = punctuation & set(",-")
    if after.endswith("-") or len(marks) > 1 or (marks and punctuation & set("[]()")):
        return False
    parted = [bool(set(gap) & set(",-\n")) for gap in between]
    return size in HOLE_SIZES and all(parted) if any(parted) else size in HOLE_SIZES or not marks
