"""The public calls that turn cards into ids and into text."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import BAD_SET, NO_CARD
from .._cards.rows import narrowed
from .._cards.spelling import card_names
from .._runtime.errors import CardError
from .._types import CardBatch, CardIds, Cards, OneSet
from .convert import as_cards
from .faults import HAND, is_empty_list, refuse_first, row_at
from .foreign import is_arrow, is_foreign_array


def parse_cards(text: Cards) -> CardIds:
    """Turn cards into their ids, in the order given.

    A card's id is `4 * rank + suit`, with the ranks `23456789TJQKA` and the suits `cdhs` each
    counted from 0.

    Parameters
    ----------
    text : str or array_like
        Any number of cards, such as `"AsTd"`, `"A♠ 10♦"` or `["As", "Td"]`. A batch is a list,
        array or column of such text, with as many cards in every row. Ids are taken too.

    Returns
    -------
    numpy.ndarray
        The ids as `uint8`, of shape `(cards,)`, or `(..., cards)` for a batch.

    Raises
    ------
    CardError
        If something is not a card, a card is twice in a row, or the rows differ in length.

    Examples
    --------
    >>> of.parse_cards("As 10d 2♣")
    array([51, 33,  0], dtype=uint8)
    >>> of.parse_cards(["AsKs", "2c2d"]).tolist()
    [[51, 47], [0, 1]]
    """
    return read_rows(text, HAND)


def read_rows(value: Any, name: str) -> NDArray[np.uint8]:
    """Checked ids, in rows of one length."""
    cards = as_cards(value, name).copied()
    sets = cards.sets()
    refuse_first(cards, sets == BAD_SET, name)
    ids = cards.ids
    if not cards.padded or not sets.size:
        return ids
    sizes = np.bitwise_count(sets)
    size = int(sizes.flat[0])
    if (sizes != size).any():
        row = int((sizes != size).argmax())
        raise CardError(
            f"this row has {sizes.flat[row]} cards, and the first has {size}: "
            "make a call for each length",
            row_at(row, cards.shape),
        )
    return ids[ids != NO_CARD].reshape(*cards.shape, size)


@overload
def format_cards(ids: int | np.integer[Any] | OneSet) -> str: ...
@overload
def format_cards(ids: Sequence[Sequence[int]]) -> NDArray[np.str_]: ...
@overload
def format_cards(ids: CardBatch | Cards) -> str | NDArray[np.str_]: ...
def format_cards(ids: int | np.integer[Any] | Cards) -> str | NDArray[np.str_]:
    """Write cards as text, in the order given.

    Parameters
    ----------
    ids : int or array_like
        One card id, the ids of one hand or board, or a batch of shape `(..., cards)`. Text is
        taken too, and comes back in the usual spelling. `NO_CARD` at the end of a row is left
        out, so an empty seat, or what `best_five` gives for no low, becomes `""`.

    Returns
    -------
    str or numpy.ndarray
        A string for one card or hand. For a batch, an array of strings of shape `(...)`.

    Raises
    ------
    CardError
        If something is not a card, or a card is twice in a row.

    Examples
    --------
    >>> of.format_cards([51, 33, 0])
    'AsTd2c'
    >>> of.format_cards([[51, 47], [0, 1]]).tolist()
    ['AsKs', '2c2d']
    """
    if is_empty_list(ids):
        return ""
    if is_foreign_array(type(ids)) and not is_arrow(ids) and not hasattr(ids, "__dask_graph__"):
        ids = np.asarray(ids)[()]
    cards = as_cards([ids] if isinstance(ids, int | np.integer) else ids, HAND)
    refuse_first(cards, cards.sets() == BAD_SET, HAND)
    names = card_names(narrowed(cards.ids))
    if not names.ndim:
        return names.item().decode()
    # Widening the bytes is many times quicker than numpy's cast, and they are all ASCII.
    return names[..., None].view(np.uint8).astype(np.uint32).view(f"U{names.itemsize}")[..., 0]
