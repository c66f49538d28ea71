"""The five cards that play."""

from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, NOT_A_CARD
from .._cards.legality import is_deal
from .._cards.sets import IdsOut, Sets, write_ids
from .._compile.kernels import inlined, kernel
from .._compile.llvm import popcount, stack_array
from .._lookup.one_deal import high, low
from .._lookup.tables import NO_LOW, NO_SCORE, Tables

SUBSET_ROOM = 16  # six cards make 15 pairs, and `list_subsets` writes one past the last


@kernel
def pick_five(holes: Sets, boards: Sets, want_low: bool, tables: Tables, out: IdsOut) -> int:
    """The two hole cards and three board cards that play; NOT_A_CARD where there is no low."""
    pairs, triples = stack_array(SUBSET_ROOM, np.int64), stack_array(SUBSET_ROOM, np.int64)
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        out[row] = NOT_A_CARD
        best = NO_LOW if want_low else NO_SCORE
        triple_count = list_subsets(boards[row], 3, triples)
        for pair in pairs[: list_subsets(holes[row], 2, pairs)]:
            for triple in triples[:triple_count]:
                score = low(pair, triple, tables) if want_low else high(pair, triple, tables)
                if score < best:
                    best = score
                    write_ids(pair, 2, out[row])
                    write_ids(triple, 3, out[row, 2:])
    return ALL_LEGAL


@inlined
def list_subsets(cards: int, size: int, subsets: Any) -> int:
    """List the subsets that have `size` cards, those of the highest cards first."""
    listed, subset = 0, cards
    while subset:
        subsets[listed] = subset
        listed += popcount(subset) == size
        subset = (subset - 1) & cards
    return listed
