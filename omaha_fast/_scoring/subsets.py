"""High scores straight from the five-card table: every hole pair with every board triple.

A hand's index is a sum over its ascending cards. For one hole pair, what a board card adds does not
depend on the other two, so nine terms make the indexes of all ten triples. They are worked out for
a vector of deals at a time, and the lookups follow in one long loop, whose cache misses overlap.
"""

from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, CLUBS, DECK_SIZE, DEUCES, FULL_BOARD, MOST_CARDS, RANKS, set_of
from .._cards.legality import is_deal
from .._cards.ranks import at_least, rank_counts
from .._cards.sets import Sets
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._compile.vectors import Lanes, Memory, vectorised
from .._inputs.batch import Chunk, Deals
from .._inputs.unanswered import answer_rows
from .._lookup.game import Game
from .._lookup.tables import NO_SCORE, Scores, ScoresOut, five_card_and_none
from .batches import collect

DEALS = 16  # in a vector
HANDS = comb(DECK_SIZE, 5)
FILLER = 62  # fills up a short hand or board; any index that includes it is past the table's end
# Places on the board, in an order that begins with the flop's triple and then the turn's four.
TRIPLES = sorted(combinations(range(FULL_BOARD), 3), key=max)
# The deck in four parts, each with one card of every rank and few of any suit.
COPIES = tuple(
    set_of(4 * rank + (rank + copy) % 4 for rank in range(len(RANKS))) for copy in range(4)
)
CARD_ROOM = MOST_CARDS * DEALS
AHEAD = 10 * DEALS  # lookups between asking for an entry and reading it
INDEX_ROOM = comb(MOST_CARDS, 2) * len(TRIPLES) * DEALS + AHEAD


def score_by_subsets(deals: Deals, game: Game, threads: int | None, out: Any, fill: Any) -> Any:
    by_index = five_card_and_none(game.rules)

    def score(holes: Sets, boards: Sets, scores: NDArray[np.uint16]) -> int:
        return score_subsets(holes, boards, by_index, scores)

    def work(chunk: Chunk, scores: NDArray[np.uint16]) -> int:
        return answer_rows(score, deals, chunk, fill, scores)

    return collect(deals, work, np.uint16, threads, out)


@kernel
def score_subsets(holes: Sets, boards: Sets, by_index: Scores, out: ScoresOut) -> int:
    """Return the first illegal row, or ALL_LEGAL."""
    hands, shared = stack_array(DEALS, np.int64), stack_array(DEALS, np.int64)
    hole_ids, board_ids = stack_array(CARD_ROOM, np.uint32), stack_array(CARD_ROOM, np.uint32)
    indexes, best = stack_array(INDEX_ROOM, np.uint32), stack_array(DEALS, np.uint16)
    for start in range(0, len(out), DEALS):
        hole_cards, board_cards = 0, 0
        for lane in range(DEALS):
            row = min(start + lane, len(out) - 1)
            hands[lane], shared[lane] = holes[row], boards[row]
            if not is_deal(hands[lane], shared[lane]):
                return row
            hole_cards = max(hole_cards, popcount(hands[lane]))
            board_cards = max(board_cards, popcount(shared[lane]))
        for lane in range(DEALS):  # apart, so that LLVM can do it in vectors
            hands[lane], shared[lane] = in_usual_suits(hands[lane], shared[lane])
        for lane in range(DEALS):
            write_column(hands[lane], hole_ids, lane)
            write_column(shared[lane], board_ids, lane)

        listed, triples = 0, board_cards * (board_cards - 1) * (board_cards - 2) // 6
        for higher in range(hole_cards):
            for lower in range(higher):
                list_hands(hole_ids, lower, higher, board_ids, indexes, listed)
                listed += triples * DEALS
        best[:] = NO_SCORE
        for at in range(0, listed, DEALS):
            keep_least(by_index, indexes, at, best)
        for lane in range(min(DEALS, len(out) - start)):
            out[start + lane] = best[lane]
    return ALL_LEGAL


@inlined
def in_usual_suits(hole: int, board: int) -> tuple[int, int]:
    """The same ranks in suits that depend on them alone, unless either deal makes a flush.

    The scores are the same, and most lookups then fall in a part of the table that stays cached.
    """
    usual_board = usual_cards(board)
    usual_hole = usual_cards(hole | board) ^ usual_board
    suits_matter = can_flush(hole, board) | can_flush(usual_hole, usual_board)
    return (hole if suits_matter else usual_hole), (board if suits_matter else usual_board)


@inlined
def can_flush(hole: int, board: int) -> bool:
    found = False
    for suit in range(4):
        found |= (popcount(hole & (CLUBS << suit)) >= 2) & (popcount(board & (CLUBS << suit)) >= 3)
    return found


@inlined
def usual_cards(cards: int) -> int:
    """As many cards of each rank, taken from the first ones in COPIES."""
    counts, usual = rank_counts(cards), 0
    for copy in range(len(COPIES)):
        usual |= (at_least(copy + 1, counts) * DEUCES) & COPIES[copy]
    return usual


@inlined
def write_column(cards: int, ids: Any, lane: int) -> None:
    """One deal's part of the vectors of lowest cards, of second lowest, and so on."""
    for place in range(MOST_CARDS):
        ids[place * DEALS + lane] = lowest(cards | (1 << FILLER))
        cards &= cards - 1


@vectorised()
def list_hands(
    hole_ids: Memory, first: Lanes, second: Lanes, board_ids: Memory, indexes: Memory, at: Lanes
) -> None:
    """List the indexes of one hole pair with each triple of the board."""
    lower, higher = (terms(hole_ids.after(place * DEALS).load(DEALS)) for place in (first, second))
    board = [terms(board_ids.after(place * DEALS).load(DEALS)) for place in range(FULL_BOARD)]

    def added(card: list[Lanes], place: int) -> Lanes:
        """The term of the card at `place` in a triple, and of moving up the hole cards above it."""
        between = card[place + 1] + (higher[place + 2] - higher[place + 1])
        under_both = card[place] + (higher[place + 2] - higher[place + 1])
        under_both += lower[place + 1] - lower[place]
        return under_both.where(
            card[0] < lower[0], between.where(card[0] < higher[0], card[place + 2])
        )

    for number, triple in enumerate(TRIPLES):
        index = lower[0] + higher[1]
        for place, card in enumerate(triple):
            index += added(board[card], place)
        indexes.after(at + number * DEALS).store(index.lesser(index.like(HANDS)))


def terms(card: Lanes) -> list[Lanes]:
    """What a card adds to the index at each of five places: C(card, 1) to C(card, 5)."""
    # Multiplying by an inverse modulo 2**32 divides exactly.
    second = (card * (card - 1)) >> 1
    third = second * (card - 2) * pow(3, -1, 1 << 32)
    fourth = (third * (card - 3)) >> 2
    return [card, second, third, fourth, fourth * (card - 4) * pow(5, -1, 1 << 32)]


@vectorised()
def keep_least(table: Memory, indexes: Memory, at: Lanes, best: Memory) -> None:
    for lane in range(DEALS):
        table.after(indexes.after(at)[AHEAD + lane]).prefetch()
    found = Lanes.beside(*(table[indexes.after(at)[lane]] for lane in range(DEALS)))
    best.store(found.lesser(best.load(DEALS)))
