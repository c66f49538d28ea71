"""Card sets in arrays and kernels, to and from rows of ids."""

from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._compile.arguments import Array
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount
from .._compile.vectors import LANES, Memory, vectorised
from .deck import BAD_SET, DECK, DECK_SIZE, FEWEST_BOARD, MOST_CARDS, NO_CARD

# Card sets are signed: numba turns a mix of signed and unsigned 64-bit integers into floats.
Sets = Annotated[NDArray[np.int64], Array(np.int64)]
SetsOut = Annotated[NDArray[np.int64], Array(np.int64, writable=True)]
Ids = Annotated[NDArray[np.uint8], Array(np.uint8, 2)]
IdsOut = Annotated[NDArray[np.uint8], Array(np.uint8, 2, writable=True)]
SeatSets = Annotated[NDArray[np.int64], Array(np.int64, 2)]
SeatSetsOut = Annotated[NDArray[np.int64], Array(np.int64, 2, writable=True)]

WORTH_VECTORS = 1 << 12  # rows, from which a second kernel repays its compiling
ROWS_AHEAD = 512  # so far ahead, rows are fetched from memory


class Width(NamedTuple):
    cards: int


def as_sets(ids: Ids) -> Sets:
    """Each row as a card set, or BAD_SET if an id repeats, is bad, or follows NO_CARD."""
    sets, done = np.empty(len(ids), dtype=np.int64), 0
    if len(ids) >= WORTH_VECTORS and FEWEST_BOARD <= ids.shape[1] <= MOST_CARDS:
        done = to_sets_in_vectors(ids, sets)
    if done < len(ids):
        to_sets(ids[done:], sets[done:])
    return sets


def as_ids(sets: Sets, size: int) -> NDArray[np.uint8]:
    """Sets of `size` cards as rows of ids, highest first."""
    ids = np.empty((len(sets), size), dtype=np.uint8)
    to_ids(np.ascontiguousarray(sets), ids)
    return ids


@kernel(plain=lambda sets, ids: 2 * ids.size)
def to_ids(sets: Sets, ids: IdsOut) -> None:
    size = ids.shape[1]
    if size == 4:  # a hand's size is quicker as a constant
        _write_rows(sets, 4, ids)
    elif size == 5:
        _write_rows(sets, 5, ids)
    else:
        _write_rows(sets, size, ids)


@inlined
def _write_rows(sets: Sets, size: int, ids: IdsOut) -> None:
    for row in range(len(sets)):
        write_ids(int(sets[row]), size, ids[row])


@inlined
def write_ids(cards: int, size: int, ids: Any) -> None:
    """Write the ids of a set of `size` cards, highest first."""
    for place in range(MOST_CARDS):
        if place < size:
            ids[np.uint64(size - 1 - place)] = lowest(cards | (1 << 62))
            cards &= cards - 1


@kernel(plain=lambda ids, *_: ids.size + len(ids))
def to_sets(ids: Ids, sets: SetsOut) -> None:
    for row in range(len(ids)):
        sets[row] = checked_set(ids[row])


@inlined
def checked_set(ids: Any) -> int:
    cards, size, legal = 0, 0, True
    for place in range(len(ids)):
        card = int(ids[place])
        present = card != NO_CARD
        cards |= present << (card & 63)
        legal &= (card < DECK_SIZE and size == place) or not present
        size += present
    return cards if legal and popcount(cards) == size else BAD_SET


@kernel
def to_sets_in_vectors(ids: Ids, sets: SetsOut) -> int:
    """Do the whole vectors of rows of three to six ids, and return how many rows that is."""
    whole, width = len(ids) - len(ids) % LANES, ids.shape[1]
    for at in range(0, whole, LANES):
        if width == 3:
            sets_of_vector(3, ids[at], sets[at:])
        elif width == 4:
            sets_of_vector(4, ids[at], sets[at:])
        elif width == 5:
            sets_of_vector(5, ids[at], sets[at:])
        else:
            sets_of_vector(6, ids[at], sets[at:])
    return whole


@vectorised(Width)
def sets_of_vector(width: Width, ids: Memory, sets: Memory) -> None:
    ids.after(ROWS_AHEAD * width.cards).prefetch_all(LANES * width.cards)
    cards = ids.columns(width.cards)
    dealt = [~card.equals(NO_CARD) for card in cards]
    faults = [later & ~earlier for earlier, later in pairwise(dealt)]
    for place, card in enumerate(cards):
        bad_or_repeated = reduce(or_, map(card.equals, cards[:place]), card >= DECK_SIZE)
        faults.append(dealt[place] & bad_or_repeated)
    bits = [(wide := (card & 63).resized(64)).like(1) << wide for card in cards]
    sets.store(bits[0].like(BAD_SET).where(reduce(or_, faults), reduce(or_, bits) & DECK))


@inlined
def write_ascending(cards: int, ids: Any) -> None:
    """Fill `ids`. The places past the last card get an id that is safe to look up."""
    for place in range(MOST_CARDS):
        if place < len(ids):
            ids[place] = lowest(cards | (1 << 62))
            cards &= cards - 1
