"""A hand's class on a board: its category, or below a straight, how its own cards connect."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .._cards.ranks import at_least, rank_counts
from .._cards.sets import Sets
from .._compile.arguments import BytesOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._lookup.tables import Scores, meanings
from .._pickles import public


@public
class MadeHand(IntEnum):
    """What a hand has made, as players class it. As with `Category`, lower is better."""

    STRAIGHT_FLUSH = 1
    QUADS = 2
    FULL_HOUSE = 3
    FLUSH = 4
    STRAIGHT = 5
    SET = 6
    TRIPS = 7
    TWO_PAIR = 8
    OVERPAIR = 9
    TOP_PAIR = 10
    PAIR = 11
    NOTHING = 12

    @property
    def label(self) -> str:
        """The name as players write it, which is also a term of range text: "top pair"."""
        return self.name.lower().replace("_", " ")


FLUSH, STRAIGHT, SET, TRIPS, TWO_PAIR, OVERPAIR, TOP_PAIR, PAIR, NOTHING = map(int, [*MadeHand][3:])


@cache
def worst_scores(rules: str) -> NDArray[np.int64]:
    """The worst score of each category from straight flush to straight."""
    return np.searchsorted(meanings(rules)[:, 0], range(1, STRAIGHT + 1), "right").astype(np.int64)


@kernel(plain=lambda holes, *_: 15 * len(holes))
def classify(holes: Sets, boards: Sets, scores: Scores, worst: Ints, classes: BytesOut) -> None:
    for row in range(len(classes)):
        classes[row] = made_class(int(holes[row]), int(boards[row]), int(scores[row]), worst)


@inlined
def made_class(hole: int, board: int, score: int, worst: Ints) -> int:
    """Free of branches, so that a loop over deals runs in vectors."""
    held, shown = rank_counts(hole), rank_counts(board)
    ranks, pockets, board_ranks = at_least(1, held), at_least(2, held), at_least(1, shown)
    hits = ranks & board_ranks
    # Of two masks with no rank in common, the larger has the highest rank.
    made = PAIR if hits | pockets else NOTHING
    made = TOP_PAIR if hits > (board_ranks ^ hits) else made
    made = OVERPAIR if pockets > board_ranks else made
    made = TWO_PAIR if hits & (hits - 1) else made
    made = TRIPS if ranks & at_least(2, shown) else made
    made = SET if pockets & board_ranks else made
    made = NOTHING if at_least(3, shown) else made
    category = 1
    for better in range(STRAIGHT):
        category += int(score > worst[better])
    return category if category <= STRAIGHT else made
