"""Card ids, card sets and the sizes of the game.

A card id is `4 * rank + suit`. A card set is an int with the bit of each of its ids set.
"""

from collections.abc import Iterable

RANKS = "23456789TJQKA"
LOW_RANKS = "12345678"  # the ace is written 1 in a low
SUITS = "cdhs"
DECK_SIZE = len(RANKS) * len(SUITS)

RULES = ("standard", "no-wheel")
HOLE_SIZES = range(4, 7)
BOARD_SIZES = range(3, 6)
FULL_BOARD = 5
ANY_BOARD = range(FULL_BOARD + 1)  # the sizes where cards may still come
MOST_CARDS = HOLE_SIZES[-1]  # in a hand or a board; a loop with this constant bound unrolls
FEWEST_HOLE, FEWEST_BOARD = HOLE_SIZES[0], BOARD_SIZES[0]
MOST_PLAYERS = 12  # with four cards each, on a flop
MOST_BOARDS = 44  # one river for each card that two players leave

# In an array of ids:
NO_CARD = 255  # fills up a short row: a card that is not dealt. It may not come before a card
NOT_A_CARD = 254  # stands for anything that could not be read

DECK = (1 << DECK_SIZE) - 1
DEUCES = 0b1111  # shifted by 4 * rank, the cards of that rank
CLUBS = DECK // DEUCES  # shifted by a suit, the cards of that suit
SPADES = CLUBS << 3
BAD_SET = -1  # stands for a row with a repeated card or something that is no card
ALL_LEGAL = -1  # from a kernel that otherwise returns its first illegal row


def set_of(ids: Iterable[int]) -> int:
    return sum({1 << int(card) for card in ids})


def ids_of(cards: int) -> list[int]:
    """The ids in a card set, highest first."""
    ids = []
    while cards:
        ids.append(cards.bit_length() - 1)
        cards ^= 1 << ids[-1]
    return ids
