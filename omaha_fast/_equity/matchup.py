"""Read and check the players, board and dead cards of an equity question."""

import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CARD_PATTERN, DECK, FULL_BOARD, HOLE_SIZES, text_of
from .._cards.sets import Sets, subsets_of
from .._inputs.faults import BOARD, check_apart, read_ids, read_set, seat_name
from .._lookup import tables as _tables
from .._ranges.range import Range, members, range_of
from .._runtime.checks import check_hole_cards, check_rules
from .._runtime.errors import CardError, RangeError, quoted
from .counting.kernels import Game

DEAD = "the dead cards"
_PLAIN_CARDS = re.compile(f"{CARD_PATTERN}+")
_WRAPPING = "[]() \t\r\n"


@dataclass(frozen=True)
class Seat:
    """A player: some known cards and any others, or a range."""

    label: str
    known: int = 0
    range: Range | None = None


@dataclass(frozen=True)
class Matchup:
    seats: tuple[Seat, ...]
    board: int
    dead: int
    hole_cards: int
    hilo: bool
    rules: str

    @property
    def game(self) -> Game:
        return Game(self.board, DECK & ~self.board & ~self.dead, self.hilo)

    @property
    def tables(self) -> np.void:
        return _tables.folded(self.rules)

    @cached_property
    def unseen(self) -> int:
        """The cards that nobody is known to hold."""
        return self.game.deck & ~sum(seat.known for seat in self.seats)

    @property
    def to_come(self) -> int:
        return FULL_BOARD - self.board.bit_count()

    @property
    def runouts(self) -> int:
        """The boards that can come once every player has a hand."""
        return comb(self.game.deck.bit_count() - len(self.seats) * self.hole_cards, self.to_come)

    def missing(self, seat: Seat) -> int:
        return self.hole_cards - seat.known.bit_count()

    @cached_property
    def sizes(self) -> list[int]:
        """How many hands each player can hold, given the known cards."""
        return [
            comb(self.unseen.bit_count(), self.missing(seat))
            if seat.range is None
            else sum(len(part.sets) for part in members(seat.range, self.unseen))
            for seat in self.seats
        ]

    def hands(self, seat: Seat) -> tuple[Sets, NDArray[np.float64]]:
        """The hands that a player can hold, and their weights as the smallest whole numbers."""
        if seat.range is None:
            sets = subsets_of(self.unseen, self.missing(seat))
            sets |= seat.known
            return sets, np.ones(len(sets))
        parts = [(part.sets, part.weights) for part in members(seat.range, self.unseen)]
        sets, weights = map(np.concatenate, zip(*parts, strict=True))
        return sets, weights / np.gcd.reduce(weights)

    def cannot_be_dealt(self, finding: str = "") -> RangeError:
        names = [quoted(seat.label) for seat in self.seats if seat.range is not None]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return RangeError(f"the ranges {listed} cannot be dealt together{finding}")


def read_matchup(
    players: Iterable[Any], board: Any, dead: Any, hilo: bool, rules: str, hole_cards: int | None
) -> Matchup:
    check_rules(rules)
    if isinstance(players, str | bytes | Range | Mapping | Set) or not isinstance(
        players, Iterable
    ):
        raise CardError(f"players must be a list of hands or ranges, not {quoted(players)}")
    given = [_read_player(player, seat_name(seat)) for seat, player in enumerate(players)]
    if len(given) < 2:
        raise CardError(f"equity needs at least two players, not {len(given)}")
    hole_cards = _hand_size(given, hole_cards)
    board = read_set("" if board is None else board, BOARD, range(FULL_BOARD + 1))
    dead = read_set("" if dead is None else dead, DEAD)
    known = [(seat_name(seat), cards) for seat, cards in enumerate(given) if isinstance(cards, int)]
    check_apart([*known, (BOARD, board), (DEAD, dead)])
    check_enough_cards(len(given), hole_cards, dead)

    ranges: dict[str, Range] = {}  # equal texts share one
    seats = []
    for number, player in enumerate(given, start=1):
        if isinstance(player, int):
            seats.append(Seat(text_of(player) or "*", known=player))
            continue
        if isinstance(player, str) and player not in ranges:
            with range_of(f"player {number}"):
                ranges[player] = Range(player, hole_cards=hole_cards, hilo=hilo)
        held = ranges[player] if isinstance(player, str) else player
        seats.append(Seat(held.text, range=held))
    matchup = Matchup(tuple(seats), board, dead, hole_cards, bool(hilo), rules)
    for number, (seat, size) in enumerate(zip(seats, matchup.sizes, strict=True), start=1):
        if not size:
            why = "has no hand that fits the known cards" if seat.range else "is empty"
            raise RangeError(f"player {number}'s range {quoted(seat.label)} {why}")
    return matchup


def check_enough_cards(players: int, hole_cards: int, dead: int = 0) -> None:
    needed, live = players * hole_cards + FULL_BOARD, (DECK & ~dead).bit_count()
    if needed > live:
        raise CardError(
            f"too few cards: {players} hands of {hole_cards} and a board need {needed}, "
            f"and the deck has {live}"
        )


def _read_player(player: Any, name: str) -> int | str | Range:
    """A player's known cards, or their range, perhaps still as text."""
    if isinstance(player, Range):
        return player
    if isinstance(player, str):
        if player.strip() == "*":
            return 0
        if not _is_cards(player):
            return player
    return read_set(player, name, range(1, HOLE_SIZES[-1] + 1))


def _is_cards(text: str) -> bool:
    """Commas and dashes make a range, unless one of them lays out a whole hand card by card."""
    if _PLAIN_CARDS.fullmatch(text):
        return True
    with suppress(CardError):
        if len(text) < 200 and (cards := len(read_ids(text, "text"))):
            inside = text.replace("–", "-").strip(_WRAPPING)
            is_span = inside.endswith("-") or ("-" in inside and "," in inside)
            if is_span or (re.search("[,-]", inside) and re.search(r"[][()]", inside)):
                return False
            pieces = [piece for piece in re.split(r"[,\-\n]", inside) if read_ids(piece, "text")]
            if len(pieces) == 1:
                return cards in HOLE_SIZES or not re.search("[,-]", inside)
            return len(pieces) == cards and cards in HOLE_SIZES
    return False


def _hand_size(given: list[int | str | Range], hole_cards: int | None) -> int:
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
            other = f"{seat_name(next(iter(whole)))} has" if hole_cards is None else "hole_cards is"
            raise CardError(
                f"{other} {expected} and {seat_name(seat)} has {size} cards, "
                "but hands must be of one size"
            )
    return expected
