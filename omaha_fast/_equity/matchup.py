"""Read and check the players, board and dead cards of an equity question."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK, FULL_BOARD, HOLE_SIZES
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._cards.spelling import text_of
from .._inputs.faults import BOARD, check_apart, read_set, seat_name
from .._lookup.game import Game, check_hole_cards
from .._ranges.players import lists_cards
from .._ranges.range import Range, members, range_of
from .._runtime.errors import CardError, RangeError, quoted

DEAD = "the dead cards"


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
    game: Game

    @property
    def deck(self) -> int:
        return DECK & ~self.board & ~self.dead

    @cached_property
    def unseen(self) -> int:
        """The cards that nobody is known to hold."""
        return self.deck & ~sum(seat.known for seat in self.seats)

    @property
    def to_come(self) -> int:
        return FULL_BOARD - self.board.bit_count()

    @property
    def runouts(self) -> int:
        """The boards that can come once every player has a hand."""
        return comb(self.deck.bit_count() - len(self.seats) * self.game.hole_cards, self.to_come)

    def missing(self, seat: Seat) -> int:
        return self.game.hole_cards - seat.known.bit_count()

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
        """The hands that a player can hold, and their weights, of which the largest is 1."""
        if seat.range is None:
            sets = subsets_of(self.unseen, self.missing(seat))
            sets |= seat.known
            return sets, np.ones(len(sets))
        parts = [(part.sets, part.weights) for part in members(seat.range, self.unseen)]
        sets, weights = map(np.concatenate, zip(*parts, strict=True))
        return sets, weights / weights.max()

    def cannot_be_dealt(self, finding: str = "") -> RangeError:
        names = [quoted(seat.label) for seat in self.seats if seat.range is not None]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return RangeError(f"the ranges {listed} cannot be dealt together{finding}")


def read_matchup(
    players: Iterable[Any], board: Any, dead: Any, game: Game, hole_cards: int | None
) -> Matchup:
    if isinstance(players, str | bytes | Range | Mapping | Set) or not isinstance(
        players, Iterable
    ):
        raise CardError(f"players must be a list of hands or ranges, not {quoted(players)}")
    given = [_read_player(player, seat_name(seat)) for seat, player in enumerate(players)]
    if len(given) < 2:
        raise CardError(f"equity needs at least two players, not {len(given)}")
    game = game._replace(hole_cards=_hand_size(given, hole_cards))
    board = read_set("" if board is None else board, BOARD, range(FULL_BOARD + 1))
    dead = read_set("" if dead is None else dead, DEAD)
    known = [(seat_name(seat), cards) for seat, cards in enumerate(given) if isinstance(cards, int)]
    check_apart([*known, (BOARD, board), (DEAD, dead)])
    check_enough_cards(len(given), game.hole_cards, dead)

    ranges: dict[str, Range] = {}  # equal texts share one
    seats = []
    for number, player in enumerate(given, start=1):
        if isinstance(player, int):
            seats.append(Seat(text_of(player) or "*", known=player))
            continue
        if isinstance(player, str) and player not in ranges:
            with range_of(f"player {number}"):
                ranges[player] = Range(player, hole_cards=game.hole_cards, hilo=game.hilo)
        held = ranges[player] if isinstance(player, str) else player
        seats.append(Seat(held.text, range=held))
    matchup = Matchup(tuple(seats), board, dead, game)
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
        if not lists_cards(player):
            return player
    return read_set(player, name, range(1, HOLE_SIZES[-1] + 1))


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
