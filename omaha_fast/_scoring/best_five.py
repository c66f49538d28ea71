"""The five cards that play, found from the ranks that their score needs.

Ranks are counted in four bits each, at the place where a card set has that rank's cards.
"""

from functools import cache

import numpy as np

from .._cards.deck import ALL_LEGAL, CLUBS, DEUCES, NO_CARD, RANKS
from .._cards.ranks import rank_counts
from .._cards.sets import IdsOut, Sets, write_ids
from .._compile.arguments import Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import highest, lowest, popcount
from .._inputs.batch import Chunk, Deals
from .._lookup.game import Game
from .._lookup.tables import Scores, meanings
from .batches import score_chunk, snapshot
from .describing import Category, low_names

SUITED = 1 << 60  # beside the counts: the five cards are of one suit
TOP_BITS = 8 * CLUBS


def find_best_five(deals: Deals, game: Game, low: bool, threads: int | None) -> IdsOut:
    five, needs = np.empty((deals.size, 5), dtype=np.uint8), needed_ranks(game.rules, low)

    def work(chunk: Chunk) -> int:
        chunk = snapshot(chunk)  # `pick_five` trusts that the scores are those of the cards
        scores = np.empty(chunk.size, np.uint8 if low else np.uint16)
        if (bad := score_chunk(deals, chunk, game, low, scores)) == ALL_LEGAL:
            pick_five(*deals.sets(chunk), scores.astype(np.uint16), needs, five[chunk.rows])
        return bad

    deals.run(work, threads)
    return five.reshape(*deals.shape, 5)


@cache
def needed_ranks(rules: str, low: bool) -> Ints:
    """The counted ranks of each score; 0 for NO_LOW."""
    if low:
        ranks = [[RANKS.index(rank) for rank in name.replace("1", "A")] for name in low_names()]
        return np.array([sum(1 << (4 * rank) for rank in five) for five in ranks], dtype=np.int64)
    table = meanings(rules).astype(np.int64)
    suited = np.isin(table[:, 0], (Category.STRAIGHT_FLUSH, Category.FLUSH))
    return np.concatenate([[0], (1 << (4 * table[:, 1:])).sum(axis=1) + SUITED * suited])


@kernel(plain=lambda holes, *_: 40 * len(holes))
def pick_five(holes: Sets, boards: Sets, scores: Scores, needs: Ints, out: IdsOut) -> None:
    """Of cards that serve equally, the highest ids play. A row with no low is NO_CARD."""
    for row in range(len(out)):
        hole, board, need = int(holes[row]), int(boards[row]), int(needs[scores[row]])
        if not need:
            out[row] = NO_CARD
            continue
        if need & SUITED:
            suit = flush_suit(board)
            hole, board, need = hole & suit, board & suit, need ^ SUITED
        pair = pair_within(hole, need, rank_counts(board))
        need, triple = need - rank_counts(pair), 0
        for _ in range(3):
            place = lowest(need) & ~3
            triple |= 1 << highest(board & ~triple & (DEUCES << place))
            need -= 1 << place
        write_ids(pair, 2, out[row])
        write_ids(triple, 3, out[row, 2:])


@inlined
def pair_within(hole: int, need: int, on_board: int) -> int:
    """The highest two hole cards among the needed ranks that leave the rest to the board."""
    found, earlier = 0, 0
    while hole:
        card, lower = hole & -hole, earlier
        rest = (need | TOP_BITS) - (1 << (lowest(card) & ~3))
        while lower:
            left = rest - (1 << (lowest(lower) & ~3))  # a count that is overdrawn loses its top bit
            fits = (left & ((on_board | TOP_BITS) - (left & ~TOP_BITS)) & TOP_BITS) == TOP_BITS
            found = max(found, (card | (lower & -lower)) * fits)
            lower &= lower - 1
        hole, earlier = hole ^ card, earlier | card
    return found


@inlined
def flush_suit(board: int) -> int:
    suit = CLUBS
    while popcount(board & suit) < 3:
        suit <<= 1
    return suit
