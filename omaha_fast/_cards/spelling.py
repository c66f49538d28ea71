"""Read cards from UTF-8 text. `next_card` also runs as plain Python, to explain an error."""

from typing import Any

import numpy as np

from .._compile.kernels import Bytes, IdsOut, Ints, Tables, Text, inlined, kernel
from .._lookup.one_deal import high, is_deal, low
from .deck import BAD_SET, DECK_SIZE, NOT_A_CARD, PADDING, RANKS, SUITS

END = -1  # from `next_card`: only separators were left
NO_DEAL = 0  # from `score_text`; no score is 0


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
def code_point(text: Any, at: int, end: int) -> int:
    """The three-byte character at `at`, or 0."""
    if at + 2 >= end or text[at] >> 4 != 0xE:
        return 0
    return (text[at] & 0xF) << 12 | (text[at + 1] & 0x3F) << 6 | text[at + 2] & 0x3F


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
def read_compact(text: Bytes, start: int, row: Any) -> bool:
    """Fill `row` from two bytes a card, the usual spelling, with no branch on the way."""
    spare = 0
    for place in range(len(row)):
        at = np.uint64(start + 2 * place)
        card = RANK_VALUE[text[at]] + SUIT_VALUE[text[at + np.uint64(1)]]
        spare |= DECK_SIZE - 1 - card
        row[place] = card
    return spare >= 0


@kernel
def parse_rows(text: Bytes, starts: Ints, ends: Ints, ids: IdsOut) -> tuple[int, int]:
    """Fill a row of `ids` from each stretch of text; return the fewest and most cards in one.

    A short row ends in PADDING and a long one is cut off. A misspelt row is all NOT_A_CARD.
    """
    width = ids.shape[1]
    fewest, most = width, 0
    for number in range(len(ids)):
        row, at, end = ids[number], starts[number], ends[number]
        cards = width
        if end - at != 2 * width or not read_compact(text, at, row):
            cards = 0
            card, at = next_card(text, at, end)
            while card != END and card != NOT_A_CARD:
                if cards < width:
                    row[cards] = card
                cards += 1
                card, at = next_card(text, at, end)
            if card == NOT_A_CARD:
                row[:] = NOT_A_CARD
                continue
            row[cards:] = PADDING
        fewest, most = min(fewest, cards), max(most, cards)
    return fewest, most


@inlined
def parse_set(text: Text) -> int:
    cards = at = 0
    while True:
        card, at = next_card(text, at, len(text))
        if card == END:
            return cards
        if card == NOT_A_CARD or cards >> card & 1:
            return BAD_SET
        cards |= 1 << card


@kernel
def set_from_text(text: Text) -> int:
    return parse_set(text)


@kernel
def score_text(hole_text: Text, board_text: Text, want_low: bool, tables: Tables) -> int:
    """One deal's score in a single call, or NO_DEAL."""
    hole, board = parse_set(hole_text), parse_set(board_text)
    if not is_deal(hole, board):
        return NO_DEAL
    return low(hole, board, tables) if want_low else high(hole, board, tables)
