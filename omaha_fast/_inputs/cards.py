"""A batch of hands or boards, whatever form it came in."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE, NO_CARD, NOT_A_CARD, ids_of
from .._cards.rows import narrowed
from .._cards.sets import Sets, as_ids, as_sets

Index = tuple[int, ...]


@dataclass(slots=True)
class CardRows:
    """Unchecked ids of shape (..., width).

    A short row ends in NO_CARD, and one that could not be read holds NOT_A_CARD.
    """

    ids: NDArray[Any]
    given: Callable[[Index], object]  # a row as the user wrote it, for messages
    ungrouped: "CardRows | None" = None  # if these were strings of one card each, a row for each
    _padded: bool | None = field(default=None, init=False)

    @classmethod
    def of_ids(cls, ids: NDArray[Any]) -> "CardRows":
        return cls(ids, lambda index: ids[index].tolist())

    @classmethod
    def of_sets(cls, sets: Sets) -> "CardRows":
        """From legal card sets, of any sizes."""
        sizes = np.bitwise_count(sets)
        width = int(sizes.max(initial=1))
        ids = as_ids(sets.reshape(-1), width).reshape(*sets.shape, width)
        if (sizes < width).any():  # lowest first, so that the spare places come last
            ids = np.where(np.arange(width) < sizes[..., None], ids[..., ::-1], np.uint8(NO_CARD))
            ids = np.ascontiguousarray(ids)
        return cls(ids, lambda index: ids_of(int(sets[index])))

    @property
    def shape(self) -> Index:
        return self.ids.shape[:-1]

    @property
    def padded(self) -> bool:
        """Whether any row is short. The first asking reads every row, which a hot path avoids."""
        if self._padded is None:
            ids = self.ids
            # Vectors read all of a compact array sooner than a loop reads its last column.
            is_compact = ids.dtype == np.uint8 and ids.flags.c_contiguous
            is_ruled_out = is_compact and ids.max(initial=0) < NO_CARD
            self._padded = not is_ruled_out and bool((ids[..., -1:] == NO_CARD).any())
        return self._padded

    def given_at(self, index: Index) -> object:
        """The row that broadcasts to `index`."""
        own = index[len(index) - len(self.shape) :]
        return self.given(tuple(at % size for at, size in zip(own, self.shape, strict=True)))

    def copied(self) -> "CardRows":
        """With ids of their own, which stay as they were checked if the caller's are refilled."""
        return replace(self, ids=np.array(narrowed(self.ids)))

    def sets(self) -> NDArray[np.int64]:
        return sets_of(self.ids)


def sets_of(ids: NDArray[Any]) -> NDArray[np.int64]:
    """The card set of each row of ids, or BAD_SET."""
    batch = ids.shape[:-1]
    return as_sets(narrowed(ids).reshape(prod(batch), ids.shape[-1])).reshape(batch)


def padded_rows(
    flat: NDArray[Any], lengths: NDArray[Any], given: Callable[[Index], object]
) -> CardRows:
    """A batch from its rows' ids, end to end, and their lengths."""
    flat = narrowed(flat)
    too_long = lengths > DECK_SIZE
    if too_long.any():  # one such row must not widen all the others
        flat, lengths = flat[~too_long.repeat(lengths)], lengths * ~too_long
    width = max(1, int(lengths.max(initial=0)))
    ids = np.full((len(lengths), width), NO_CARD, dtype=np.uint8)
    ids[np.arange(width) < lengths[:, None]] = flat
    ids[too_long] = NOT_A_CARD
    return CardRows(ids, given)


NO_SIDE = CardRows.of_ids(np.empty(0, dtype=np.uint8))  # for a side that a call does without
