"""Read rows of text into rows of ids."""

from typing import Any

import numpy as np

from .._cards.deck import DECK_SIZE, NO_CARD, NOT_A_CARD
from .._cards.sets import IdsOut
from .._cards.spelling import END, RANK_VALUE, SUIT_VALUE, next_card
from .._compile.arguments import Bytes, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel


@kernel(plain=lambda text, starts, ends, ids: 5 * len(ids) + 2 * int(abs(ends - starts).sum()))
def parse_rows(text: Bytes, starts: Ints, ends: Ints, ids: IdsOut) -> int:
    """Fill a row of `ids` from each stretch of text; return the most cards in one.

    A short row ends in NO_CARD and a long one is cut off. A misspelt row is all NOT_A_CARD.
    """
    width, most = ids.shape[1], 0
    for number in range(len(ids)):
        row = ids[number]
        # The bounds may come from a user's Arrow buffer, which can hold anything.
        end = max(0, min(int(ends[number]), len(text)))
        at = max(0, min(int(starts[number]), end))
        cards = width
        if end - at != 2 * width or not read_compact(text, at, row):
            cards = 0
            card, at = next_card(text, at, end)
            while card != END and card != NOT_A_CARD:
                if cards < width:
                    row[cards] = card
                cards += 1
                card, at = next_card(text, at, end)
            if card == NOT_A_CARD:
                row[:] = NOT_A_CARD
                continue
            row[cards:] = NO_CARD
        most = max(most, cards)
    return most


@inlined
def read_compact(text: Bytes, start: int, row: Any) -> bool:
    """Fill `row` from two bytes a card, the usual spelling, with no branch on the way."""
    spare = 0
    for place in range(len(row)):
        at = np.uint64(start + 2 * place)
        card = RANK_VALUE[text[at]] + SUIT_VALUE[text[at + np.uint64(1)]]
        spare |= DECK_SIZE - 1 - card
        row[place] = card
    return spare >= 0
