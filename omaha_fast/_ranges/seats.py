"""A list of players, each given as known cards or as a range."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any

import numpy as np

from .._cards.deck import HOLE_SIZES, MOST_PLAYERS
from .._inputs.faults import read_set, seat_name
from .._lookup.game import Game, check_hole_cards
from .._runtime.errors import CardError, RangeError, quoted
from .players import lists_cards
from .range import Range, check_ordering, range_of, range_on

Player = int | str | Range  # a card set, range text, or a range


def read_players(players: Any, name: str = "players", first: int = 0) -> list[Player]:
    """`first` is the seat number of the first of them, for messages."""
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
    return [_read_player(player, seat_name(seat)) for seat, player in enumerate(listed, first)]


def _read_player(player: Any, name: str) -> Player:
    """A player's known cards, or their range, perhaps still as text."""
    if isinstance(player, Range):
        return player
    if isinstance(player, str):
        if player.strip() == "*":
            return 0
        if not lists_cards(player):
            return player
    return read_set(player, name, range(1, HOLE_SIZES[-1] + 1))


def hand_size(given: list[Player], hole_cards: int | None) -> int:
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


def build_ranges(given: Sequence[Player], game: Game, board: int) -> list[int | Range]:
    """The players, with their range text read. `board` gives the words their meaning."""
    built: dict[str, Range] = {}  # equal texts share one
    for number, player in enumerate(given, start=1):
        if isinstance(player, Range):
            check_ordering(player, game)
        elif isinstance(player, str) and player not in built:
            with range_of(f"player {number}"):
                built[player] = range_on(board, player, game)
    return [built[player] if isinstance(player, str) else player for player in given]


def no_hand_fits(number: int, held: Range) -> RangeError:
    why = "has no hand that fits the known cards" if held else "is empty"
    return RangeError(f"player {number}'s range {quoted(held.text)} {why}")
