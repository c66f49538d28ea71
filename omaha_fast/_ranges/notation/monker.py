"""MonkerSolver's hands: ranks in parentheses share a suit, and any other card has its own."""

import re
from itertools import permutations

import numpy as np

from ..._cards.deck import SUITS
from .numbers import AS_SAVED, WITH_A_POINT, as_fraction
from .syntax import RANK, RANK_LETTERS, Fault, Hands

_GROUP = re.compile(rf"\(({RANK}+)\)|({RANK})([{SUITS}]?)")
# A hand, then a percentage after @, or a line of `weight;ev`.
_ENTRY = re.compile(
    rf"((?:{RANK}[{SUITS}]){{1,9}}|(?:\({RANK}{{1,9}}\)|{RANK}){{1,9}})"
    rf"(?:@({WITH_A_POINT}|nan)|\s++(?=[01.n]|[^\s;]*+;)({AS_SAVED})(?:;[^\r\n]*)?)?"
    r"(?:[\s,]++|\Z)"
)
_CLUBS = {rank: 1 << (4 * place) for place, rank in enumerate(RANK_LETTERS)}
_HINT = "; for range text, give `notation='generic'`"


def parse_monker(text: str, hole_cards: int) -> Hands:
    """The hands of lower-case text."""
    groups: list[list[int]] = []
    weights, spelt, position = [], [], len(text) - len(text.lstrip())
    unweighted, has_figures = [], False
    while position < len(text) or not groups:
        entry = _ENTRY.match(text, position)
        if not entry:
            cause = "MonkerSolver's notation has a hand such as AA(2A), then a line of weight;ev"
            raise Fault(cause + _HINT, position)
        hand, percent, fraction = entry.groups("")
        weight = as_fraction(f"{percent}%" if percent else fraction or "1")
        if weight > 1:
            raise Fault("a weight is at most 1, or after @ at most 100", entry.end(1))
        groups.append(_suits(hand, hole_cards, position))
        weights.append(weight)
        spelt.append(hand[-1] in SUITS)
        has_figures |= bool(fraction)
        if not (percent or fraction):
            unweighted.append(position)
        position = entry.end()
    if has_figures and unweighted:
        cause = (
            "this hand has no weight, and others have: add a line of 1 for the full weight, or 0"
        )
        raise Fault(cause, unweighted[0])
    namings = np.array(list(permutations(range(len(SUITS)))))
    sets = (np.array(groups)[:, None, :] << namings).sum(axis=2)
    sets[spelt] = sets[spelt, :1]  # suits that are spelt out keep their names
    return Hands(sets.reshape(-1), np.repeat(weights, len(namings)))


def _suits(hand: str, hole_cards: int, position: int) -> list[int]:
    """The ranks in each suit, as a set of clubs."""
    suits, size = [0] * len(SUITS), 0
    for number, (suited, alone, name) in enumerate(_GROUP.findall(hand)):
        suit = SUITS.index(name) if name else number
        if suit >= len(SUITS):
            raise Fault("this hand needs more than four suits" + _HINT, position)
        for rank in suited or alone:
            club = _CLUBS[rank]
            if suits[suit] & club:
                raise Fault(f"{rank.upper()} is twice in one suit", position)
            suits[suit], size = suits[suit] | club, size + 1
    if size != hole_cards:
        cause = f"this hand has {size} cards, not {hole_cards} (see `hole_cards=`)"
        raise Fault(cause + _HINT * (size < 4), position)
    return suits
