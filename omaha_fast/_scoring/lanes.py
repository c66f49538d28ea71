"""Checks and table indexes for many deals at once: the vector twin of _lookup/one_deal.py.

A side of the deals, hands or boards, is a list of `Lanes`: one for each column of cards, with a
byte for each deal. All of this unrolls at compile time. Rows and columns mean something only
for deals that are not illegal.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise, product
from operator import add, or_

from .._cards.deck import DECK_SIZE, RANKS
from .._compile.vectors import Lanes
from .._lookup.one_deal import pair_index
from .._lookup.tables import row_term

Columns = list[Lanes]

# The shortest sorting networks: the places to order, two digits a step.
NETWORKS = {
    2: "01",
    3: "02 01 12",
    4: "02 13 01 23 12",
    5: "03 14 02 13 01 24 12 34 23",
    6: "05 13 24 12 34 03 25 01 23 45 12 34",
}
EVERY_RANK = range(len(RANKS))
ACE = EVERY_RANK[-1]
NO_RANK = ACE + 1  # every table of ranks has 0 here
# A mask of ranks has the deuce in bit 1, and the ace at both ends: in bits 0 and 13.
RANK_BITS = [(2 << rank) | (rank == ACE) for rank in EVERY_RANK]


def any_of(values: Iterable[Lanes]) -> Lanes:
    return reduce(or_, values)


def greatest(values: Iterable[Lanes]) -> Lanes:
    return reduce(Lanes.greater, values)


def ascending(cards: Columns) -> Columns:
    cards = list(cards)
    for step in NETWORKS[len(cards)].split():
        left, right = map(int, step)
        first, second = cards[left], cards[right]
        cards[left], cards[right] = first.lesser(second), first.greater(second)
    return cards


def ranks_of(cards: Columns) -> Columns:
    return [card >> 2 for card in cards]


def main_suit(board: Columns) -> Lanes:
    """The suit of which the board has three or more, if it has one."""
    return ascending([card & 3 for card in board])[len(board) // 2]  # any three cover the middle


def of_suit(cards: Columns, suit: Lanes) -> Columns:
    return [(card & 3).equals(suit) for card in cards]


def illegal_deals(hole: Columns, board: Columns) -> Lanes:
    """Which deals repeat a card or hold an id out of range. Both sides are ascending."""
    suspects = [*pairwise(hole), *pairwise(board), *product(hole, board)]
    return any_equal(suspects) | (hole[-1].greater(board[-1]) >= DECK_SIZE)


def illegal_with(cards: Columns, taken: Columns) -> Lanes:
    """As `illegal_deals`, where the cards `taken` are known to be legal."""
    return any_equal([*pairwise(cards), *product(cards, taken)]) | (cards[-1] >= DECK_SIZE)


def any_equal(pairs: Iterable[tuple[Lanes, Lanes]]) -> Lanes:
    # One comparison for all: combining many truths is slow where they have registers of their own.
    return reduce(Lanes.lesser, (first ^ second for first, second in pairs)).equals(0)


def rank_row(ranks: Columns) -> Lanes:
    """The table row of ascending ranks, in 16 bits."""
    terms = [[row_term(place, rank) for rank in EVERY_RANK] for place in range(len(ranks))]
    first_two = ranks[0].looked_up(terms[0]) + ranks[1].looked_up(terms[1])  # these fit a byte
    return reduce(add, map(wide_entry, ranks[2:], terms[2:]), first_two.resized(16))


def wide_entry(rank: Lanes, table: list[int]) -> Lanes:
    """A rank's entry in a table of 16-bit numbers."""
    low = rank.looked_up([entry & 0xFF for entry in table])
    return low.with_high_byte(rank.looked_up([entry >> 8 for entry in table]))


def pair_column(lower: Lanes, higher: Lanes) -> Lanes:
    """The table column of two ranks."""
    return higher.looked_up([pair_index(0, rank) for rank in EVERY_RANK]) + lower


def low_mask(ranks: Columns) -> Lanes:
    """A bit for each rank from the ace (bit 0) to the eight (bit 7)."""
    return any_of(rank.looked_up([bits & 0xFF for bits in RANK_BITS]) for rank in ranks)


def rank_mask(ranks: Columns, wanted: Columns) -> Lanes:
    """The RANK_BITS of the wanted ranks together, in 16 bits."""
    ranks = [rank.where(truth, NO_RANK) for rank, truth in zip(ranks, wanted, strict=True)]
    high_mask = any_of(rank.looked_up([bits >> 8 for bits in RANK_BITS]) for rank in ranks)
    return low_mask(ranks).with_high_byte(high_mask)
