"""Checks and table indexes for many deals at once: the vector twin of _lookup/one_deal.py.

Cards are lists of `Lanes`, one a column. All of this unrolls at compile time.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import combinations, pairwise, product
from operator import add, or_

from .._cards.deck import DECK_SIZE, NOT_A_CARD
from .._compile.vectors import Lanes
from .._lookup.one_deal import pair_index
from .._lookup.tables import row_term

Columns = list[Lanes]

# The shortest sorting networks: the places to order, two digits a step.
NETWORKS = {
    3: "02 01 12",
    4: "02 13 01 23 12",
    5: "03 14 02 13 01 24 12 34 23",
    6: "05 13 24 12 34 03 25 01 23 45 12 34",
}
ACE, EIGHT = 12, 6


def any_of(truths: Iterable[Lanes]) -> Lanes:
    return reduce(or_, truths)


def ascending(cards: Columns) -> Columns:
    cards = list(cards)
    for step in NETWORKS[len(cards)].split():
        left, right = map(int, step)
        first, second = cards[left], cards[right]
        cards[left] = first.lesser(second)
        cards[right] = second.where(first < second, first)
    return cards


def illegal(hole: Columns, board: Columns) -> Lanes:
    """Which deals repeat a card or hold an id out of range. Both sides are ascending."""
    suspects = [*pairwise(hole), *pairwise(board), *product(hole, board)]
    # One comparison for all: combining many truths is slow where they have registers of their own.
    repeats = reduce(Lanes.lesser, (first ^ second for first, second in suspects)).equals(0)
    return repeats | (hole[-1] >= DECK_SIZE) | (board[-1] >= DECK_SIZE)


def rising_binomial(rank: Lanes, size: int) -> Lanes:
    """C(rank + size - 1, size) in 16 bits, with no division.

    Shifts take out the factors of two before a product can overflow, and multiplying by an
    inverse modulo 2**16 takes out the odd ones.
    """
    if size == 1:
        return rank
    if size == 2:
        return (rank * (rank + 1)) >> 1
    if size == 3:
        tripled = ((rank * (rank + 1)) >> 1) * (rank + 2)
        return tripled * pow(3, -1, 1 << 16)
    outer = rank * (rank + 3)
    product, divisor = (outer * (outer + 2)) >> 3, 3  # the first four factors, over eight
    if size == 5:
        product, divisor = product * (rank + 4), 15
    if size == 6:
        product, divisor = product * (((rank + 4) * (rank + 5)) >> 1), 45
    return product * pow(divisor, -1, 1 << 16)


def row_terms(cards: Columns) -> Columns:
    """For ascending cards, the terms whose sum is the table row of their ranks."""
    terms = []
    for place, card in enumerate(cards):
        rank = card.resized(16) >> 2
        terms.append(rising_binomial(rank, place + 1) + row_term(place, 0))
    return terms


def rank_row(cards: Columns) -> Lanes:
    return reduce(add, row_terms(cards))


def suited_row(board: Columns, suit: Lanes) -> Lanes:
    """The table row of the board's cards of `suit`."""
    kept = ascending([card.where((card & 3).equals(suit), NOT_A_CARD) for card in board])
    terms = zip(kept, row_terms(kept), strict=True)
    return reduce(add, (term.where(card < DECK_SIZE, 0) for card, term in terms))


def pair_columns(hole: Columns) -> Columns:
    """The table column of each pair of ascending hole cards."""
    return [pair_index(*ranks) for ranks in combinations([card >> 2 for card in hole], 2)]


def suited_pairs(hole: Columns, suit: Lanes) -> Columns:
    """Whether each pair of hole cards is of `suit`."""
    held = [(card & 3).equals(suit) for card in hole]
    return [first & second for first, second in combinations(held, 2)]


def flush_suit(board: Columns) -> tuple[Lanes, Lanes]:
    """The suit of which the board has three or more, and whether there is one."""
    suits = ascending([card & 3 for card in board])
    runs = any_of(first.equals(third) for first, third in zip(suits, suits[2:], strict=False))
    return suits[len(board) // 2], runs  # any run of three among five covers the middle


def low_ranks(cards: Columns) -> Lanes:
    """A bit for each rank from the ace (bit 0) to the eight (bit 7) among the cards."""
    bits = []
    for card in cards:
        rank = card >> 2
        ace = card.like(1).where(rank.equals(ACE), 0)
        bits.append((card.like(2) << (rank & 7)).where(rank < EIGHT + 1, ace))
    return any_of(bits)
