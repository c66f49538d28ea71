"""Read players, each given as known cards or as a range. No other module reads one.

`read_players` comes first. Range text waits for `build_ranges`, as its meaning depends on the
board and on the `hand_size` of the other players.
"""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from .._cards.deck import BAD_SET, DECK_SIZE, HOLE_SIZES, MOST_CARDS, MOST_PLAYERS
from .._cards.spelling import CARD_PATTERN, encoded, set_from_text
from .._inputs.faults import HAND, read_ids, read_set, seat_name
from .._inputs.one_hand import plain_set
from .._lookup.game import Game, check_hole_cards
from .._runtime.errors import CardError, RangeError, quoted
from .._types import Cards
from .notation.file_text import FileText
from .range import Range, check_ordering, range_on, read_text

Player: TypeAlias = Cards | Range  # as users give one; text may be a range, too
Holding: TypeAlias = int | str | Range  # once read: a card set, range text, or a range

KNOWN_SIZES = range(1, MOST_CARDS + 1)
LONGEST_HAND_TEXT = 200
_SEQUENCES = list, tuple
_WRAPPING = "[]() \t\r\n"


def read_players(players: Any, name: str = "players", first: int = 0) -> list[Holding]:
    """`first` is the seat number of the first of them, for messages."""
    if type(players) not in _SEQUENCES or len(players) > MOST_PLAYERS:
        players = _listed(players, name)
    given: list[Holding] = []
    for player in players:
        cards = known_cards(player) if isinstance(player, str) else plain_set(player)
        if cards is None:
            given.append(player)
        elif cards != BAD_SET and cards.bit_count() <= MOST_CARDS:
            given.append(cards)
        elif isinstance(player, Range):
            given.append(player)
        else:  # a rarer form of cards, or a fault to put into words
            given.append(read_set(player, seat_name(first + len(given)), KNOWN_SIZES))
    return given


def _listed(players: Any, name: str) -> Sequence[Any]:
    if type(players) is np.ndarray and players.ndim == 2 and len(players) <= MOST_PLAYERS:
        return list(players.tolist())  # lists of ids are the quickest to read
    if hasattr(players, "__array__") and not isinstance(players, Iterable):
        players = np.asarray(players)
    yields_keys = isinstance(players, Mapping) or (
        hasattr(players, "columns") and hasattr(players, "keys")
    )
    if yields_keys or isinstance(players, str | bytes | Range | Set) or not np.iterable(players):
        raise CardError(f"{name} must be a list of hands or ranges, not {quoted(players)}")
    listed = list(islice(players, MOST_PLAYERS + 2))
    if len(listed) > MOST_PLAYERS + 1:
        raise CardError(f"too few cards: the deck cannot seat more than {MOST_PLAYERS} players")
    return listed


def listed_rivals(versus: Any) -> list[Any]:
    """The players of a `versus`, which is one player or a list of them."""
    if hasattr(versus, "__array__") and not hasattr(versus, "columns"):
        versus = np.asarray(versus).tolist()
    if isinstance(versus, str | bytes | Range | Mapping) or not isinstance(versus, Iterable):
        return [versus]
    items = list(islice(versus, DECK_SIZE + 1))
    if not items:
        raise CardError("versus must have at least one player; for no rival, leave it out")
    is_one_hand = any(isinstance(item, Number) for item in items) or all(map(_is_one_card, items))
    return [items] if is_one_hand else items


def _is_one_card(item: Any) -> bool:
    try:
        return len(read_ids([item], HAND)) == 1
    except CardError:
        return False


def known_cards(text: str) -> int | None:
    """The card set that text lists: 0 for "*", BAD_SET if it repeats a card, None for a range."""
    cards = set_from_text.unchecked(encoded(text)) if len(text) < LONGEST_HAND_TEXT else 0
    if cards > 0 and len(text) == 2 * cards.bit_count() and type(text) is str:
        return cards  # nothing but cards
    if text.strip() == "*":
        return 0
    gaps = re.split(CARD_PATTERN, text.replace("–", "-").strip(_WRAPPING)) if cards else []
    if len(gaps) < 2 or (cards == BAD_SET and set_from_text(encoded(" ".join(gaps)))):
        return None  # it has no card, or more than cards and separators
    if isinstance(text, FileText) and not _is_one_whole_hand(text, len(gaps) - 1):
        return None
    return cards if _lay_out_a_hand(gaps) else None


def _is_one_whole_hand(text: str, size: int) -> bool:
    return size in HOLE_SIZES and len(text.strip().splitlines()) == 1


def _lay_out_a_hand(gaps: list[str]) -> bool:
    """Commas and dashes make a range, unless one of them lays out a whole hand card by card.

    So "As,Ks,Qd,Jd" is one hand, while "AsKs,QdJd" and "As,Ks" are ranges.
    """
    before, *between, after = gaps
    is_whole = len(gaps) - 1 in HOLE_SIZES
    punctuation = set(before).union(*between, after)
    marks = punctuation & set(",-")
    if after.endswith("-") or len(marks) > 1 or (marks and punctuation & set("[]()")):
        return False
    parted = [bool(set(gap) & set(",-\n")) for gap in between]
    if any(parted):
        return is_whole and all(parted)
    return is_whole or not marks


def hand_size(given: Sequence[Holding], hole_cards: int | None) -> int:
    sizes = {
        seat: player.bit_count() if isinstance(player, int) else player.hole_cards
        for seat, player in enumerate(given)
        if not isinstance(player, str)
    }
    whole = {seat: size for seat, size in sizes.items() if size in HOLE_SIZES}
    expected = next(iter(whole.values()), 4) if hole_cards is None else check_hole_cards(hole_cards)
    for seat, size in whole.items():
        partial = hole_cards is not None and size < expected and isinstance(given[seat], int)
        if size != expected and not partial:
            other = (
                f"{seat_name(next(iter(whole)))} has" if hole_cards is None else "`hole_cards=` is"
            )
            raise CardError(
                f"{other} {expected} and {seat_name(seat)} has {size} cards, "
                "but hands must be of one size"
            )
    return expected


def build_ranges(given: Sequence[Holding], game: Game, board: int) -> list[int | Range]:
    """The players, with their range text read. `board` gives the words their meaning."""
    built: dict[str, Range] = {}  # equal texts share one
    for number, player in enumerate(given, start=1):
        if isinstance(player, Range):
            check_ordering(player, game)
        elif isinstance(player, str) and player not in built:
            try:
                built[player] = range_on(board, player, game)
            except RangeError as error:
                raise RangeError(f"player {number}: {error}", error.position) from None
    return [built[player] if isinstance(player, str) else player for player in given]


def has_board_words(text: str, hole_cards: int) -> bool:
    """For a call that has no board to give, and so words the refusal of such text itself."""
    try:
        return bool(read_text(text, hole_cards, words=True).words)
    except RangeError:
        return False


def no_hand_fits(number: int, held: Range) -> RangeError:
    why = "has no hand that fits the known cards" if held else "is empty"
    return RangeError(f"player {number}'s range {quoted(held.text)} {why}")
