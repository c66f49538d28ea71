"""Hints for text that the grammar cannot read, but that another tool's notation can."""

import re

from .ambiguity import MONKER
from .syntax import RANK, RANK_LETTERS

_WEIGHT = re.compile(r":\s*+([0-9]{1,3}+(?:\.[0-9]{0,20}+)?|\.[0-9]{1,20}+)\s*+(?=[,)]|\Z)")
_PERCENT = r"[0-9]{1,3}(?:\.[0-9]+)?"
_TOP_PERCENT = re.compile(rf"(?:top|best)?%?({_PERCENT})(?:%?-({_PERCENT}))?(?:%|percent|pct)?")
_DECIMAL_COMMA = re.compile(r"@[0-9]+,[0-9]+(?![^\s,)%])|(?<![^\s,:!(-])[0-9]+,[0-9]+%")
_LOOKING_BACK = 30  # characters, more than a weight has


def hint_at(text: str, position: int) -> str:
    """What to add to the message for a symbol that the grammar does not expect."""
    start = max(0, position - _LOOKING_BACK)
    colon = text.rfind(":", start, position)
    weight = _WEIGHT.match(text, colon) if colon >= 0 else None
    if weight and position < weight.end() and (number := float(weight[1])) <= 100:
        percent = number * (100 if number <= 1 else 1)
        return f"; a weight is written as a percentage, @{percent:g}{'%' * (percent <= 1)}"
    before, after = text[start:position], text[position : position + _LOOKING_BACK]
    if re.search(rf"[){RANK_LETTERS}]\({RANK}+\)|\){RANK}|,\s*[01][.0-9]*;", before + after):
        return f"; {MONKER}"
    if number_with_comma := _DECIMAL_COMMA.search(text, max(0, position - 5), position + 8):
        return f"; decimals need a point, as in {number_with_comma[0].replace(',', '.')}"
    term = re.split("[,:!(]", before)[-1] + re.split("[,:!)@$]", after)[0]
    return percentage_hint("".join(term.split()))


def percentage_hint(term: str) -> str:
    """What to add to the message about a term, without its spaces, such as top20."""
    found = _TOP_PERCENT.fullmatch(term)
    if not found or float(found[2] or found[1]) > 100:
        return ""
    if found[2]:
        start = "0" if float(found[1]) == 1 else found[1]
        return f"; for a band of the best hands write {start}%-{found[2]}%"
    if term == found[1] and float(term) <= 1:  # more likely a weight that has gone astray
        return ""
    return f"; for the best {found[1]} percent of hands write {found[1]}%"
