"""Cards to and from text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import BAD_SET, DECK_SIZE, NOT_A_CARD, PADDING
from .._cards.rows import narrowed
from .._cards.spelling import card_names
from .convert import as_cards
from .faults import HAND, refuse_first


def parse_cards(text: Any) -> NDArray[np.uint8]:
    """The ids of the cards in `text`, in order; shape (..., cards) for a batch of equal rows.

    >>> parse_cards("As 10d 2♣")
    array([51, 33,  0], dtype=uint8)
    """
    return read_rows(text, HAND)


def read_rows(value: Any, name: str) -> NDArray[np.uint8]:
    """Checked ids, in rows of one length."""
    cards = as_cards(value, name)
    sets = cards.sets()
    refuse_first(cards, sets == BAD_SET, name)
    ids = narrowed(cards.ids)
    if not cards.padded or not sets.size:
        return ids
    sizes = np.bitwise_count(sets)
    size = int(sizes.flat[0])
    refuse_first(cards, sizes != size, name, [size])
    return ids[ids != PADDING].reshape(*cards.shape, size)


def format_cards(ids: Any) -> Any:
    """Cards as text: a str for one card or hand, an array of str for a batch.

    A row that is all NO_LOW, as `best_five` gives for no low, becomes "".

    >>> format_cards([51, 33, 0])
    'AsTd2c'
    """
    if isinstance(ids, list | tuple) and not ids:
        return ""
    cards = as_cards([ids] if isinstance(ids, int | np.integer) else ids, HAND)
    wrong = cards.sets() == BAD_SET
    if isinstance(ids, np.ndarray) and ids.dtype == np.uint8 and ids.shape[-1:] == (5,):
        wrong = wrong & (ids != NOT_A_CARD).any(axis=-1)
    refuse_first(cards, wrong, HAND)
    names = card_names(narrowed(cards.ids))
    if (cards.ids >= DECK_SIZE).any():
        names = np.asarray(np.strings.replace(names, b"??", b""))
    if not names.ndim:
        return names.item().decode()
    # Widening the bytes is many times quicker than numpy's cast, and they are all ASCII.
    return names[..., None].view(np.uint8).astype(np.uint32).view(f"U{names.itemsize}")[..., 0]
