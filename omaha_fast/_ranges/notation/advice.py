"""Word a refusal: a spelling for each reading, which can stand in place of the text it quotes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .syntax import Fault, RangeText

LONGEST_QUOTE = 60


class Reading(NamedTuple):
    spelling: str
    meaning: str
    narrowed: str = ""  # what follows the pattern and its span, such as $ds


def refusal(source: RangeText, start: int, end: int, readings: Sequence[Reading]) -> Fault:
    return Fault(
        why_ambiguous(source.typed[start:end], in_place(source, start, end, readings)), start
    )


def in_place(source: RangeText, start: int, end: int, readings: Sequence[Reading]) -> list[Reading]:
    """Whole spellings, in parentheses where the neighbours of that place would pull one apart."""
    tight = source.text[:start].rstrip().endswith("!") or source.text[end:].lstrip().startswith("$")
    placed = []
    for spelling, meaning, narrowed in readings:
        whole = spelling + narrowed
        grouped = tight and re.search("[:!]", whole)
        placed.append(Reading(f"({whole})" if grouped else whole, meaning))
    return placed


def why_ambiguous(typed: str, readings: Sequence[Reading]) -> str:
    shown = " ".join(typed.split())
    if len(shown) > 2 * LONGEST_QUOTE:
        shown = f"...{shown[-LONGEST_QUOTE:]}"
    return f"{shown} is ambiguous: {advice(readings)}"


def advice(readings: Sequence[Reading]) -> str:
    return "write " + ", or ".join(f"{spelling} for {meaning}" for spelling, meaning, _ in readings)


def term_start(text: str, position: int) -> int:
    """Where the term begins that goes on at `position`."""
    depth = 0
    while position and (depth or text[position - 1] not in ",:!("):
        position -= 1
        depth += (text[position] in ")]") - (text[position] in "([")
    while text[position].isspace():
        position += 1
    return position
