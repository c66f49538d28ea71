"""Which five cards play, chosen for a vector of deals at once, so that one lookup scores them.

Straights are found apart, as any ranks may make one. docs/tables.md gives the reason for each
choice. Cards and ranks here are in ascending order.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise, product
from operator import add
from typing import NamedTuple

from .._cards.deck import FEWEST_BOARD
from .._compile.vectors import Lanes
from .._lookup.tables import NO_SCORE
from .lanes import Columns, any_of, ascending, greatest, main_suit, of_suit, rank_mask, ranks_of

# A key puts cards in order of merit: the rank, plus MATCH for each card that it pairs up with.
MATCH = 16
RANK = MATCH - 1  # masks a key's rank
NEVER = 0x7F  # above every key, and the most that `below` and `above` can compare

# These hold in both rule sets.
BEST_STRAIGHT = 1600
STRAIGHT_FLUSH_BONUS = 1599  # what one suit takes off the score of a straight
FLUSH_BONUS = 5863  # and off the score of five other ranks

# In a mask of straights, each has the bit of its lowest rank.
WHEEL = 1
ZEROS_ABOVE_BROADWAY = 6  # of 16 bits


class Choice(NamedTuple):
    """A deal's score is that of these ranks less the bonus, or the straight's if that is lower."""

    pair: Columns
    triple: Columns
    bonus: Lanes
    straight: Lanes


def choose(hole_cards: Columns, board_cards: Columns, wheel: Lanes) -> Choice:
    """`wheel` is 1 if A-2-3-4-5 is a straight, and otherwise 0."""
    hole, board = ranks_of(hole_cards), ranks_of(board_cards)
    pair = playing_pair(hole, board)
    triple = playing_triple(pair, board)

    # A flush beats those five cards, unless they are a full house or quads.
    suit = main_suit(board_cards)
    in_hole, on_board = of_suit(hole_cards, suit), of_suit(board_cards, suit)
    flush = count(in_hole).above(1) & count(on_board).above(2)
    flush_plays = flush & below_full_house(pair, triple)

    # Beside a flush, only a straight of that suit matters.
    held = rank_mask(hole, [suited | ~flush for suited in in_hole])
    shared = rank_mask(board, [suited | ~flush for suited in on_board])
    straight = straight_score(held, shared, wheel)
    return Choice(
        either(flush_plays, last_wanted(2, hole, in_hole), pair),
        either(flush_plays, last_wanted(3, board, on_board), triple),
        straight.like(FLUSH_BONUS).where(flush_plays, 0),
        straight - straight.like(STRAIGHT_FLUSH_BONUS).where(flush, 0),
    )


def playing_pair(hole: Columns, board: Columns) -> Columns:
    """The two hole ranks that play, straights and flushes aside."""
    keys = [matched(rank, map(rank.equals, board)) for rank in hole]
    board_pair, trips = repeated_key(board, 2), repeated_key(board, 3)
    first = first_card(keys, trips)
    second = second_card(hole, keys, first, board_pair, trips)
    pocket = pocket_pair(hole, keys, trips)

    # The pocket pair must outrank the first card. But only a set beats two pair on an unpaired
    # board, and on a board with trips the pocket pair is a full house, which loses only to quads.
    two_pair = board_pair.equals(0) & second.above(2 * MATCH - 1)
    to_beat = first.like(2 * MATCH - 1).where(two_pair, first)
    to_beat = to_beat.where(trips.equals(0) | first.above(3 * MATCH - 1), 0)
    different = ascending([first & RANK, second & RANK])
    return either(to_beat.below(pocket), [pocket & RANK] * 2, different)


def first_card(keys: Columns, trips: Lanes) -> Lanes:
    """The best key. Against the board's trips, only higher trips and quads count as matches."""
    better_trips = trips.where(trips.equals(0), trips + MATCH)
    return greatest(counted(key, better_trips) for key in keys)


def second_card(
    hole: Columns, keys: Columns, first: Lanes, board_pair: Lanes, trips: Lanes
) -> Lanes:
    """The best other rank: plus MATCH as a kicker, or plus twice that if its match is of use.

    A hand of one rank has no other, and gets that rank itself.
    """
    # A match is of use if it makes a second pair above the board's, or fills up the first's trips.
    of_use_from = board_pair.greater(first.like(MATCH)).where(first.below(2 * MATCH), MATCH)
    of_use_from = of_use_from.where(trips.equals(0), NEVER)
    merits = []
    for rank, key in zip(hole, keys, strict=True):
        merit = (rank + MATCH).where(key.below(of_use_from), rank + 2 * MATCH)
        merits.append(rank.where(rank.equals(first & RANK), merit))
    return greatest(merits)


def pocket_pair(hole: Columns, keys: Columns, trips: Lanes) -> Lanes:
    """The best pocket pair's key, in which its own second card is a match; 0 if there is none."""
    # Below the board's trips, a set makes the same full house as any other pocket pair.
    return greatest(
        (counted(key, trips) + MATCH).where(rank.equals(next_rank), 0)
        for key, (rank, next_rank) in zip(keys, pairwise(hole), strict=False)
    )


def playing_triple(pair: Columns, board: Columns) -> Columns:
    """The three board ranks that play with these two hole ranks."""
    if len(board) == FEWEST_BOARD:
        return board
    alone = [matched(rank, map(rank.equals, pair)) for rank in board]
    trips = repeated_key(board, 3)
    keys = []
    for place, rank in enumerate(board):
        neighbours = board[max(place - 1, 0) : place] + board[place + 1 : place + 2]
        paired, tripled = any_of(map(rank.equals, neighbours)), trips.equals(rank + MATCH)
        keys.append(matched(alone[place], [paired, tripled]))
    *_, third, second, first = ascending(keys)
    # The last place has no room for a board pair, unless it completes the one before it.
    single = greatest(own.where(key.below(second), 0) for own, key in zip(alone, keys, strict=True))
    third = third.where(third.equals(second), single)
    return ascending([key & RANK for key in (first, second, third)])


def straight_score(held: Lanes, shared: Lanes, wheel: Lanes) -> Lanes:
    """The score of the highest straight in two masks of ranks, or NO_SCORE."""
    straights = with_at_least(5, held | shared) & with_at_least(2, held) & with_at_least(3, shared)
    straights &= wheel | ~WHEEL
    score = straights.leading_zeros() + (BEST_STRAIGHT - ZEROS_ABOVE_BROADWAY)
    return score.like(NO_SCORE).where(straights.equals(0), score)


def with_at_least(ranks: int, mask: Lanes) -> Lanes:
    """The straights of whose five ranks the mask has at least that many."""
    of_two = added([mask], [mask >> 1])
    of_four = added(of_two, [bits >> 2 for bits in of_two])
    return added(of_four, [mask >> 4])[ranks - 1]


def added(first: Columns, second: Columns) -> Columns:
    """The sum of two tallies. A tally lists the bits that count at least 1, at least 2, ..."""
    ways = [first[n : n + 1] + second[n : n + 1] for n in range(len(first) + len(second))]
    for (left, one), (right, other) in product(enumerate(first), enumerate(second)):
        ways[left + right + 1].append(one & other)
    return list(map(any_of, ways))


def below_full_house(pair: Columns, triple: Columns) -> Lanes:
    """Whether five cards have three ranks or more: one lies between the lowest and the highest."""
    above_lowest, top = pair[0].lesser(triple[0]) + 1, pair[-1].greater(triple[-1])
    nearest = reduce(Lanes.lesser, (rank - above_lowest for rank in pair + triple))
    return nearest < top - above_lowest


def last_wanted(size: int, ranks: Columns, wanted: Columns) -> Columns:
    """The highest `size` of the wanted ranks, if there are that many."""
    found = ranks[:size]
    for rank, truth in zip(ranks, wanted, strict=True):
        found = either(truth, [*found[1:], rank], found)
    return found


def repeated_key(board: Columns, copies: int) -> Lanes:
    """MATCH plus the highest rank that the board has this often, or 0 if it has none."""
    runs = zip(board, board[copies - 1 :], strict=False)
    return greatest((first + MATCH).where(first.equals(last), 0) for first, last in runs)


def matched(key: Lanes, matches: Iterable[Lanes]) -> Lanes:
    """The key, plus MATCH for each of these that is true."""
    for match in matches:
        key = (key + MATCH).where(match, key)
    return key


def counted(key: Lanes, least: Lanes) -> Lanes:
    """The key, without its matches if it is under `least`."""
    return (key & RANK).where(key.below(least), key)


def count(truths: Iterable[Lanes]) -> Lanes:
    return reduce(add, (truth.resized(8) for truth in truths))


def either(truth: Lanes, if_so: Columns, if_not: Columns) -> Columns:
    return [one.where(truth, other) for one, other in zip(if_so, if_not, strict=True)]
