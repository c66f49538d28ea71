"""A range's hands as arrays. Those of a small range are kept, for callers that ask again."""

from weakref import WeakKeyDictionary

import numpy as np

from .._cards.deck import DECK
from .._cards.sets import Sets
from .._compile.arguments import Floats
from .range import Range, members

WORTH_KEEPING = 300_000  # hands: any four-card range
_listed: WeakKeyDictionary[Range, tuple[Sets, Floats]] = WeakKeyDictionary()


def hands_within(held: Range, deck: int) -> tuple[Sets, Floats]:
    """New arrays of the sets that lie within `deck`, ascending, and of their weights."""
    if len(held) > WORTH_KEEPING:
        return _joined(held, deck)
    sets, weights = _kept(held)
    fits = (sets & ~deck) == 0
    return sets[fits], weights[fits]


def count_within(held: Range, deck: int) -> int:
    if deck == DECK:
        return len(held)
    if len(held) > WORTH_KEEPING:
        return sum(len(part.sets) for part in members(held, deck))
    return len(held) - int(np.count_nonzero(_kept(held)[0] & ~deck))


def _kept(held: Range) -> tuple[Sets, Floats]:
    if held not in _listed:
        _listed[held] = _joined(held, DECK)
    return _listed[held]


def _joined(held: Range, deck: int) -> tuple[Sets, Floats]:
    parts = [(part.sets, part.weights) for part in members(held, deck)]
    sets, weights = zip((np.empty(0, np.int64), np.empty(0)), *parts, strict=True)
    return np.concatenate(sets), np.concatenate(weights)
