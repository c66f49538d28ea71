"""The card set of what is plainly one hand, for calls that must take microseconds."""

from typing import Any

import numpy as np

from .._cards.deck import BAD_SET, DECK_SIZE, HOLE_SIZES, MOST_CARDS, MOST_PLAYERS
from .._cards.spelling import CARD_NAMES, encoded, set_from_text

_BITS = {card: 1 << number for number, name in enumerate(CARD_NAMES) for card in (number, name)}
_ARRAY = np.ndarray


def plain_set(cards: Any) -> int:
    """BAD_SET for anything unusual, bad cards included: the general path reads it, and says why."""
    form = type(cards)
    if form is not list and form is not tuple:
        if form is str:
            return set_from_text.unchecked(encoded(cards))
        if form is not _ARRAY or cards.ndim != 1 or len(cards) > MOST_CARDS:
            return BAD_SET
        cards = cards.tolist()
    if not 0 < len(cards) <= MOST_CARDS or (kind := type(cards[0])) not in (int, str):
        return BAD_SET
    found = 0
    try:
        for card in cards:
            if type(card) is not kind:  # True and 1.0 would pass for 1
                return BAD_SET
            found |= _BITS[card]
    except KeyError:
        return BAD_SET
    return found if found.bit_count() == len(cards) else BAD_SET


def plain_table(hands: Any, taken: int) -> list[int] | None:
    """The sets of what is plainly a list of whole hands that share no card, also with `taken`."""
    form = type(hands)
    if form is _ARRAY and hands.ndim == 2 and hands.size <= DECK_SIZE:
        hands = hands.tolist()
    elif form is not list and form is not tuple:
        return None
    sets, size = [], 0
    for hand in hands:  # it ends within a deck's length, as the cards must differ
        cards = plain_set(hand)
        size = size or cards.bit_count()
        if cards & taken or cards.bit_count() != size or size not in HOLE_SIZES:
            return None
        taken |= cards
        sets.append(cards)
    return sets if taken > 0 and len(sets) <= MOST_PLAYERS else None
