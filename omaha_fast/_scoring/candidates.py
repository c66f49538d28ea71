"""The few ways in which a hand can be at its best, found for a vector of deals at once.

Flushes aside, a hand plays its best straight, its best pocket pair or its best two different
ranks. docs/tables.md explains each choice. All ranks here are ascending.
"""

from functools import reduce
from itertools import pairwise
from operator import add, and_

from .._compile.vectors import Lanes
from .._lookup.tables import NO_SCORE
from .lanes import Columns, greatest, in_at_least, pair_column, rank_mask

# A key puts hole cards in order of merit: MATCH for each board card of its rank, plus the rank.
MATCH = 16
RANK = MATCH - 1  # masks a key's rank
NEVER = 0xFF  # above every key

BEST_STRAIGHT, BEST_STRAIGHT_FLUSH = 1600, 1  # the same in both rule sets
ACE_HIGH = 9  # a straight's bit in a mask of straights is its lowest rank's bit


def best_columns(hole: Columns, board: Columns) -> tuple[Lanes, Lanes]:
    """The table columns of the best pocket pair, and of the best two different ranks."""
    keys = [rank + matches(rank, board) * MATCH for rank in hole]
    trips = repeated_key(board, copies=3)

    # Below the board's trips, a set makes the same full house as any other pocket pair.
    pocket = greatest(
        counted(key, trips).where(rank.equals(next_rank), 0) + rank.equals(next_rank).resized(8)
        for key, (rank, next_rank) in zip(keys, pairwise(hole), strict=False)
    )
    two_ranks = pair_column(*best_two_ranks(hole, keys, trips, repeated_key(board, copies=2)))
    pocket_rank = (pocket - 1) & RANK
    # With no pocket pair, asking for the same entry twice costs no second cache line.
    return two_ranks.where(pocket.equals(0), pair_column(pocket_rank, pocket_rank)), two_ranks


def best_two_ranks(hole: Columns, keys: Columns, trips: Lanes, pair: Lanes) -> tuple[Lanes, Lanes]:
    """Two different ranks; the same one twice if the hand has no other."""
    # With trips on the board, only higher trips and quads improve on them.
    better_trips = trips.where(trips.equals(0), trips + MATCH)
    first = greatest(counted(key, better_trips) for key in keys)
    first_rank = first & RANK

    # The second card is the best kicker, unless a match fills up trips or makes a better two pair.
    match_from = pair.greater(pair.like(MATCH)).where(first < 2 * MATCH, MATCH)
    match_from = match_from.where(first - MATCH < 2 * MATCH, NEVER)
    second = greatest(
        rank.where(
            rank.equals(first_rank), (rank + MATCH).where(key < match_from, rank + 2 * MATCH)
        )
        for key, rank in zip(keys, hole, strict=True)
    )
    return first_rank, second & RANK


def matches(rank: Lanes, board: Columns) -> Lanes:
    return reduce(add, (rank.equals(shared).resized(8) for shared in board))


def repeated_key(board: Columns, copies: int) -> Lanes:
    """MATCH plus the highest rank that the board has this often, or 0 if it has none."""
    runs = zip(board, board[copies - 1 :], strict=False)
    return greatest((first + MATCH).where(first.equals(last), 0) for first, last in runs)


def counted(key: Lanes, least: Lanes) -> Lanes:
    """The key, without its matches if it is under `least`."""
    return key.where(key >= least, key & RANK)


def straight_score(hole: Columns, board: Columns, wheel: Lanes, best: int) -> Lanes:
    """The score of the highest straight, where the ace-high one scores `best`; or NO_SCORE."""
    held, shared = rank_mask(hole), rank_mask(board)
    # Shifted by 0 to 4, a mask has the five ranks of each straight in that straight's bit.
    covered = reduce(and_, five_shifts(held | shared))
    straights = covered & in_at_least(2, five_shifts(held)) & in_at_least(3, five_shifts(shared))
    straights &= wheel | 0xFFFE
    score = straights.leading_zeros() + (best - (15 - ACE_HIGH))
    return score.like(NO_SCORE).where(straights.equals(0), score)


def five_shifts(mask: Lanes) -> Columns:
    return [mask >> shift for shift in range(5)]
