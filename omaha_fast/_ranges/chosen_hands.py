"""Read the hands of a `Terminal` or a strength table."""

import numpy as np

from .._cards.deck import FEWEST_HOLE, HOLE_SIZES, NO_CARD
from .._cards.indexes import all_sets
from .._cards.sets import Sets
from .._cards.spelling import text_of
from .._inputs.convert import as_cards
from .._inputs.faults import HAND, refuse_sizes
from .._lookup.game import Game, check_hole_cards
from .._runtime.errors import CardError, quoted
from .._scoring.numbering import all_hands
from .._types import CardIds, Cards
from .range import Range, check_ordering


def read_hands(
    hands: "Cards | Range | None", hole_cards: int | None, game: Game
) -> tuple[CardIds, Sets]:
    """Read-only ids and card sets of hands that have one size and all differ. None is all hands."""
    size = FEWEST_HOLE if hole_cards is None else check_hole_cards(hole_cards)
    if hands is None:
        return all_hands(size), all_sets(size)
    if isinstance(hands, Range):
        check_ordering(hands, game)
        size, hands = hands.hole_cards if hole_cards is None else size, hands.hands
    if isinstance(hands, str):
        raise CardError(
            f"hands must be a list of hands or a Range, not the text {quoted(hands)}: "
            "put one hand in a list, and range text in Range(...)"
        )
    cards = as_cards(hands, HAND)
    if len(cards.shape) != 1:
        raise CardError("hands must be a list of hands, or ids of shape (n, hole_cards)")
    cards = cards.copied()  # another thread may refill the caller's array
    sets, width = cards.sets(), cards.ids.shape[1]
    if hole_cards is None and (len(sets) or width in HOLE_SIZES):
        size = int(np.bitwise_count(sets[0])) if len(sets) else width
    refuse_sizes(cards, sets, HAND, [size] if size in HOLE_SIZES else HOLE_SIZES)
    _refuse_repeats(sets)
    ids = cards.ids[cards.ids != NO_CARD].reshape(len(sets), size)
    ids.flags.writeable = False
    return ids, sets


def _refuse_repeats(sets: Sets) -> None:
    order = np.argsort(sets, kind="stable")
    repeats = order[1:][np.diff(sets[order]) == 0]
    if len(repeats):
        row = int(repeats.min())
        raise CardError(f"{text_of(int(sets[row]))} is twice among the hands", row)
