"""Count every runout for known hands, by the ranks of the cards to come.

Flushes aside, a board matters only by its ranks, so each multiset is scored once and weighed by
its ways. Of several flushes the highest suited hole card wins, whatever the board, so one seat
takes all the ways with three of a suit, unless a full house is out. Straight flushes are few, and
listed one by one. Lows depend on ranks alone.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._cards.deck import CLUBS
from ..._cards.indexes import next_subset, with_lowest
from ..._cards.ranks import straights
from ..._compile.helpers import inlined, subroutine
from ..._compile.primitives import popcount, stack_array
from ..._lookup.one_deal import best_pair, low_ranks, pair_index, pop_rank, prefetch_row, rank_row
from ..._lookup.tables import NO_SCORE
from ..._pots.splitting import admit
from ..tally import Tally
from .outcomes import ANY_SCORE, BELOW_FULL_HOUSES, give_high, set_all, start_rows
from .rows import FIRST, MOST_SPARE, START, add_completions, count_draws, joined_row, lesser_of

WORST_STRAIGHT_FLUSH = 10  # with no wheel this is four aces, which no flush scores
STRAIGHTS = straights("standard")  # the wheel is only tried; the tables decide


class Spot(NamedTuple):
    board: int
    deck: int  # what the cards to come are drawn from
    to_come: int
    hilo: bool


@subroutine
def start_runouts(spot: Spot, tables: Any, facts: Any, work: Any) -> None:
    """Count the runouts by their ranks, and find the table row that each makes with the board."""
    start_rows(spot.deck, spot.to_come, work)
    if spot.board:
        row = rank_row(spot.board, tables)
        for draw in range(work.length):
            work.rows[draw] = joined_row(row, draw, spot.to_come, facts)
            prefetch_row(tables.unsuited, work.rows[draw])


@subroutine
def admit_hand(hand: int, seat: int, spot: Spot, tables: Any, facts: Any, work: Any) -> None:
    """Score a hand on every row, flushes aside, and let it take or share the lead there."""
    length, scores = work.length, work.scores
    if spot.board:
        for draw in range(length):
            scores[draw] = best_pair(tables.unsuited[work.rows[draw]], hand)
    else:  # every row is a river, and a pair's scores on them lie together
        set_all(length, scores, NO_SCORE)
        cards = hand
        while cards:
            low_rank, cards = pop_rank(cards)
            higher = cards
            while higher:
                high_rank, higher = pop_rank(higher)
                lesser_of(length, facts.by_pair[pair_index(low_rank, high_rank)], scores, scores)
    admit(length, scores, work.best, work.highs, seat)
    shown, held = low_ranks(spot.board), low_ranks(hand)
    if spot.hilo and popcount(held) >= 2:
        drawn = facts.lows[FIRST[spot.to_come] :]
        for draw in range(length):
            scores[draw] = tables.low[np.uint8(shown | drawn[draw]), np.uint8(held)]
        admit(length, scores, work.best_low, work.lows, seat)


@subroutine
def count_flushes(
    hands: Any,
    seats: int,
    suit: int,
    counted: int,
    weight: float,
    spot: Spot,
    tables: Any,
    facts: Any,
    work: Any,
    tally: Tally,
) -> int:
    """Correct the tally of `seats` for one suit, 0 to 3.

    `counted` has a bit for each suit whose ways are in `work.suited`; it is returned, up to date.
    """
    cards, leader, top = CLUBS << suit, 0, 0
    spare = popcount(spot.board & cards) + spot.to_come - 3
    for seat in range(len(hands)):
        held = hands[seat] & cards
        if (seats >> seat) & 1 and popcount(held) >= 2 and held > top:
            leader, top = seat, held
    if spare < 0 or not top:
        return counted
    if not (counted >> suit) & 1:
        count_draws(spot.deck & cards, spot.deck & ~cards, spare, spot.to_come, work.suited[suit])
    with_flush = work.suited[suit, spare, START[spot.to_come] :]
    give_high(with_flush, leader, BELOW_FULL_HOUSES, weight, work, tally)
    for seat in range(len(hands)):
        if (seats >> seat) & 1 and list_straight_flushes(
            hands, seats, seat, suit, spot, tables, facts, work
        ):
            # Take back what the leader got of these ways, and give them all to this seat.
            give_high(work.moved, leader, BELOW_FULL_HOUSES, -weight, work, tally)
            give_high(work.moved, seat, ANY_SCORE, weight, work, tally)
    return counted | (1 << suit)


@subroutine
def list_straight_flushes(
    hands: Any, seats: int, seat: int, suit: int, spot: Spot, tables: Any, facts: Any, work: Any
) -> bool:
    """Put in `work.moved` the ways on which `seat` has the best straight flush, if it has any."""
    cards, found = CLUBS << suit, False
    held, shown, live = hands[seat] & cards, spot.board & cards, spot.deck & cards
    needs, listed = stack_array(16, np.int64), 0  # the cards to come that would make one
    for straight in STRAIGHTS:
        five = straight << suit
        needed = five & ~held & ~shown
        possible = not (needed & ~live) and popcount(needed) <= spot.to_come
        if possible and popcount(five & held) == 2:  # a third would be missing from the board
            needs[listed], listed = needed, listed + 1
    for number in range(listed):
        needed = needs[number]
        for size in range(popcount(needed), min(spot.to_come, popcount(live)) + 1):
            more = with_lowest(0, live & ~needed, size - popcount(needed))
            while True:
                drawn = needed | more
                if (
                    is_first(drawn, needs, number)
                    and best_flusher(hands, seats, shown | drawn, cards, tables) == seat
                ):
                    if not found:
                        count_draws(
                            spot.deck & ~cards, 0, 0, min(MOST_SPARE, spot.to_come), work.others
                        )
                        set_all(work.length, work.moved, 0)
                    found, row = True, rank_row(drawn, tables)
                    add_completions(row, size, spot.to_come, work.others[0], facts, work.moved)
                more = next_subset(more, live & ~needed)
                if not more:
                    break
    return found


@inlined
def is_first(drawn: int, needs: Any, number: int) -> bool:
    """Whether no earlier need is met too, under which this draw was counted already."""
    first = True
    for earlier in range(number):
        first &= (needs[earlier] & ~drawn) != 0
    return first


@inlined
def best_flusher(hands: Any, seats: int, board: int, suit: int, tables: Any) -> int:
    """The seat with the best straight flush, or -1."""
    row, best, leader = tables.suited[rank_row(board, tables)], WORST_STRAIGHT_FLUSH + 1, -1
    for seat in range(len(hands)):
        score = best_pair(row, hands[seat] & suit)
        if (seats >> seat) & 1 and score < best:
            best, leader = score, seat
    return leader
