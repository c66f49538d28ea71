"""Read many rows in vectors, if all are spelt the usual way: two bytes a card, as in "AsKd".

Each reader says whether the text was so. If not, `parse_rows` must fill in the ids again.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import RANKS, SUITS
from .._cards.sets import IdsOut
from .._compile.arguments import Array, Bytes
from .._compile.kernels import Kernel, kernel, variants
from .._compile.primitives import vector_bytes
from .._compile.vectors import Lanes, Memory, byte_shuffle, vectorised

LOWER_CASE = 0x20  # the bit that sets an ASCII letter in it
READ_AHEAD = 2048  # bytes
# A character's slot in a table of 16 is its low four bits, plus a shift for its high four. This
# parts the ranks, the suits, and the digits from the control codes that LOWER_CASE turns into them.
SLOT_SHIFTS = [11 * (high in (1, 5, 7)) for high in range(16)]


@kernel
def decode_packed(text: Bytes, ids: IdsOut) -> bool:
    """For rows that lie end to end, with at least a vector of cards."""
    misspelt = 0
    for first in range(0, ids.size, vector_bytes()):
        misspelt |= decode_vector(text, ids, min(first, ids.size - vector_bytes()))
    return misspelt == 0


@variants([4, 8])
def bounded_decoder(bound_bytes: int) -> Kernel[..., bool]:
    """For at least a vector of rows between Arrow's bounds, which have this size."""

    @kernel(variant=str(bound_bytes))
    def decode_bounded(
        text: Bytes,
        bounds: Annotated[NDArray[Any], Array(np.dtype(f"i{bound_bytes}"))],
        ids: IdsOut,
    ) -> bool:
        (rows, width), start, step = ids.shape, bounds[0], vector_bytes()
        if not 0 <= start <= len(text) - 2 * ids.size:
            return False
        cards = text[start:]
        # The wait is for memory, and is shorter if the bounds and the text are read together.
        for first in range(0, rows, step):
            row = min(first, rows - step)
            faults = other_lengths(bounds, row, 2 * width)
            for part in range(width):
                faults |= decode_vector(cards, ids, row * width + part * step)
            if faults:
                return False
        return True

    return decode_bounded


@vectorised()
def other_lengths(bounds: Memory, row: Lanes, length: Lanes) -> Lanes:
    """Which of a vector of rows do not have this length."""
    count, _ = byte_shuffle()
    read_ahead(bounds.after(row), count)
    lengths = bounds.after(row + 1).load(count) - bounds.after(row).load(count)
    return ~lengths.equals(length)


@vectorised()
def decode_vector(text: Memory, ids: Memory, at: Lanes) -> Lanes:
    """Store a vector of cards, from number `at` on. Return which of them are misspelt."""
    count, _ = byte_shuffle()
    read_ahead(text.after(at * 2), 2 * count)
    pairs = text.after(at * 2).load(count, bits=16)
    ranks, is_rank = spelt(pairs.resized(8), RANKS, len(SUITS))
    suits, is_suit = spelt((pairs >> 8).resized(8), SUITS, 1)
    ids.after(at).store(ranks + suits)
    return ~(is_rank & is_suit)


def read_ahead(memory: Memory, elements: int) -> None:
    """Start loading this many elements, READ_AHEAD bytes further on."""
    memory.after(8 * READ_AHEAD // memory.element.width).prefetch_all(elements)


def spelt(characters: Lanes, alphabet: str, worth: int) -> tuple[Lanes, Lanes]:
    """Each character's place in the alphabet times `worth`, and whether it has one."""
    letters, values = [0] * 16, [0] * 16
    for place, letter in enumerate(alphabet.lower().encode()):
        slot = (letter + SLOT_SHIFTS[letter >> 4]) & 15
        letters[slot], values[slot] = letter, place * worth
    slots = (characters + (characters >> 4).looked_up(SLOT_SHIFTS)) & 15
    return slots.looked_up(values), slots.looked_up(letters).equals(characters | LOWER_CASE)
