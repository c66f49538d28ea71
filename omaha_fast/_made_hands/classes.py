"""A hand's class on a board: its category, or below a straight, how its own cards connect."""

from enum import IntEnum

from .._cards.deck import DEUCES, RANKS
from .._cards.ranks import at_least, rank_counts
from .._cards.sets import Sets
from .._compile.arguments import BytesOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._lookup.one_deal import high, pair_index, rank_row
from .._lookup.tables import Scores, Tables
from .._pickles import public


@public
class MadeHand(IntEnum):
    """What a hand has made on a board, as players class it. As with `Category`, lower is better.

    The members run from `STRAIGHT_FLUSH` (1) through `QUADS`, `FULL_HOUSE`, `FLUSH`, `STRAIGHT`,
    `SET`, `TRIPS`, `TWO_PAIR`, `OVERPAIR`, `TOP_PAIR` and `PAIR` to `NOTHING` (12).

    Examples
    --------
    >>> of.made_hand("TcTd7h2c", "Ts9s4d") < of.MadeHand.TWO_PAIR
    True
    """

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

# The worst score of each category without the wheel. The wheel adds a straight and a straight
# flush, which would otherwise be a flush; so it moves every bound here but that of the flushes.
LAST_STRAIGHT_FLUSH, LAST_QUADS, LAST_FULL_HOUSE = 9, 165, 321
LAST_FLUSH, LAST_STRAIGHT = 1599, 1608

ACE, KING = RANKS.index("A"), RANKS.index("K")
THREE_ACES = (DEUCES >> 1) << (4 * ACE)


@kernel(plain=lambda holes, *_: 15 * len(holes))
def classify(holes: Sets, boards: Sets, scores: Scores, wheel: bool, classes: BytesOut) -> None:
    for row in range(len(classes)):
        classes[row] = made_class(int(holes[row]), int(boards[row]), int(scores[row]), wheel)


@inlined
def made_hand_of(hole: int, board: int, tables: Tables) -> int:
    """The `MadeHand` value of one legal deal, given as card sets."""
    return made_class(hole, board, int(high(hole, board, tables)), has_wheel(tables))


@inlined
def made_class(hole: int, board: int, score: int, wheel: bool) -> int:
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

    category = 1 + int(score > LAST_STRAIGHT_FLUSH + wheel) + int(score > LAST_QUADS + wheel)
    category += int(score > LAST_FULL_HOUSE + wheel) + int(score > LAST_FLUSH)
    return category if score <= LAST_STRAIGHT + wheel else made


@inlined
def has_wheel(tables: Tables) -> bool:
    """Whether A-2-3-4-5 is a straight in these tables. The score of the best quads shows it."""
    best_quads = tables.unsuited[rank_row(THREE_ACES, tables)][pair_index(KING, ACE)]
    return bool(best_quads > LAST_STRAIGHT_FLUSH + 1)
