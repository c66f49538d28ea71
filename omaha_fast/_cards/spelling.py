"""How cards are spelt. `next_card` reads UTF-8, both in kernels and as plain Python."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .deck import BAD_SET, DECK_SIZE, NO_CARD, NOT_A_CARD, RANKS, SUITS

CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
SUIT_SYMBOLS = dict(zip("♠♡♢♣♤♥♦♧", "shdcshdc", strict=True))
CARD_PATTERN = f"(?i:(?:[{RANKS}]|10)[{SUITS}{''.join(SUIT_SYMBOLS)}])"  # to spot one in other text
_NAME_BYTES = np.array([*CARD_NAMES, *["??"] * (NO_CARD - DECK_SIZE), ""], "S2").view(np.uint16)
END = -1  # from `next_card`: only separators were left


def _byte_values(values: dict[str, int], otherwise: int) -> Any:
    table = np.full(256, otherwise, dtype=np.int16)
    for character, value in values.items():
        table[[ord(character.lower()), ord(character.upper())]] = value
    return table


# A rank's value plus a suit's is the card id, or DECK_SIZE and more if either is something else.
RANK_VALUE = _byte_values({rank: 4 * index for index, rank in enumerate(RANKS)}, DECK_SIZE)
SUIT_VALUE = _byte_values({suit: index for index, suit in enumerate(SUITS)}, DECK_SIZE)
SEPARATES = _byte_values(dict.fromkeys(" \t\r\n,;-|/[](){}'\"", 1), 0)
TEN, DIGIT_0, DIGIT_1 = 4 * RANKS.index("T"), ord("0"), ord("1")


@inlined
def next_card(text: Any, at: int, end: int) -> tuple[int, int]:
    """The next card and where it ends; or END; or NOT_A_CARD and where that begins."""
    while at < end:
        rank, suit_at = np.int64(RANK_VALUE[text[at]]), at + 1
        if suit_at < end and rank + SUIT_VALUE[text[suit_at]] < DECK_SIZE:
            return int(rank + SUIT_VALUE[text[suit_at]]), at + 2
        skipped = separator_length(text, at, end)
        if skipped:
            at += skipped
            continue
        if text[at] == DIGIT_1 and suit_at < end and text[suit_at] == DIGIT_0:
            rank, suit_at = np.int64(TEN), at + 2
        if rank < DECK_SIZE and suit_at < end:
            if SUIT_VALUE[text[suit_at]] < DECK_SIZE:
                return int(rank + SUIT_VALUE[text[suit_at]]), suit_at + 1
            point = code_point(text, suit_at, end)
            if 0x2660 <= point <= 0x2667:  # spade, heart, diamond, club, in two colours
                return int(rank + 3 - (point & 3)), suit_at + 3
        return NOT_A_CARD, at
    return END, at


@inlined
def code_point(text: Any, at: int, end: int) -> int:
    """The three-byte character at `at`, or 0."""
    if at + 2 >= end or (text[at] >> 4) != 0xE:
        return 0
    return (
        ((int(text[at]) & 0xF) << 12)
        | ((int(text[at + 1]) & 0x3F) << 6)
        | (int(text[at + 2]) & 0x3F)
    )


@inlined
def separator_length(text: Any, at: int, end: int) -> int:
    if SEPARATES[text[at]]:
        return 1
    if text[at] == 0xC2 and at + 1 < end and text[at + 1] == 0xA0:  # a no-break space
        return 2
    point = code_point(text, at, end)
    # Typographers' spaces and dashes, the selectors that follow emoji, and the byte-order mark.
    return 3 if 0x2000 <= point <= 0x2015 or 0xFE0E <= point <= 0xFE0F or point == 0xFEFF else 0


@inlined
def parse_set(text: bytes) -> int:
    cards = at = 0
    while True:
        card, at = next_card(text, at, len(text))
        if card == END:
            return cards
        if card == NOT_A_CARD or (cards >> card) & 1:
            return BAD_SET
        cards |= 1 << card


@kernel(plain=lambda text: 2 + len(text))
def set_from_text(text: bytes) -> int:
    return parse_set(text)


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def text_of(cards: int) -> str:
    """Highest first."""
    text = ""
    while cards:
        card = cards.bit_length() - 1
        text, cards = text + CARD_NAMES[card], cards ^ (1 << card)
    return text


def card_names(ids: NDArray[np.uint8]) -> NDArray[np.bytes_]:
    """Each row of ids as one string, with nothing for NO_CARD and ?? for a bad id."""
    if not ids.shape[-1]:
        return np.zeros(ids.shape[:-1], dtype="S1")
    return np.ascontiguousarray(_NAME_BYTES[ids]).view(f"S{2 * ids.shape[-1]}")[..., 0]
