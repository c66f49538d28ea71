"""Card sets in arrays and kernels, to and from rows of ids."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import array
from .._compile.kernels import inlined, kernel
from .._compile.llvm import lowest, popcount
from .deck import BAD_SET, DECK_SIZE, MOST_CARDS, PADDING

# Card sets are signed: numba turns a mix of signed and unsigned 64-bit integers into floats.
Sets = Annotated[NDArray[np.int64], array(np.int64)]
SetsOut = Annotated[NDArray[np.int64], array(np.int64, writable=True)]
Ids = Annotated[NDArray[np.uint8], array(np.uint8, 2)]
IdsOut = Annotated[NDArray[np.uint8], array(np.uint8, 2, writable=True)]
SeatSets = Annotated[NDArray[np.int64], array(np.int64, 2)]
SeatSetsOut = Annotated[NDArray[np.int64], array(np.int64, 2, writable=True)]


def as_ids(sets: Sets, size: int) -> NDArray[np.uint8]:
    """Sets of `size` cards as rows of ids, highest first."""
    ids = np.empty((len(sets), size), dtype=np.uint8)
    to_ids(np.ascontiguousarray(sets), ids)
    return ids


@kernel
def to_ids(sets: Sets, ids: IdsOut) -> None:
    for row in range(len(sets)):
        write_ids(sets[row], ids.shape[1], ids[row])


@inlined
def write_ids(cards: int, size: int, ids: Any) -> None:
    """Write the ids of a set of `size` cards, highest first."""
    for place in range(MOST_CARDS):
        if place < size:
            ids[np.uint64(size - 1 - place)] = lowest(cards | (1 << 62))
            cards &= cards - 1


@inlined
def card_set(ids: Any) -> int:
    cards = 0
    for place in range(MOST_CARDS):
        if place < len(ids):
            cards |= 1 << (np.int64(ids[place]) & 63)  # type: ignore[assignment]
    return cards


@kernel
def to_sets(ids: Ids, padded: bool, sets: SetsOut) -> None:
    """Each row as a card set, or BAD_SET if an id repeats or is no card."""
    for row in range(len(ids)):
        cards, size, legal = 0, 0, True
        for card in ids[row]:
            present = not (padded and card == PADDING)
            cards |= np.int64(present) << (card & 63)
            size += present
            legal &= card < DECK_SIZE or not present
        sets[row] = cards if legal and popcount(cards) == size else BAD_SET


def single_cards(sets: Sets, size: int) -> list[Sets]:
    """For sets of `size` cards, the set of each one's lowest card, of its next, and so on."""
    cards = []
    for _ in range(size):
        cards.append(sets & -sets)
        sets = sets ^ cards[-1]
    return cards
