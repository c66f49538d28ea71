"""Read and check the players, board and dead cards of an equity question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import comb
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ANY_BOARD, DECK, DECK_SIZE, FULL_BOARD
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._cards.spelling import text_of
from .._inputs.faults import DEAD, board_name, check_apart, listed_boards, read_set, seat_name
from .._lookup.game import Game
from .._ranges.listing import count_within, hands_within
from .._ranges.range import Range
from .._ranges.seats import build_ranges, hand_size, no_hand_fits, read_players
from .._runtime.errors import CardError, OptionError, RangeError, quoted


@dataclass(frozen=True)
class Seat:
    """A player: some known cards and any others, or a range."""

    label: str
    known: int = 0
    range: Range | None = None


@dataclass(frozen=True)
class Matchup:
    seats: tuple[Seat, ...]
    boards: tuple[int, ...]
    dead: int
    game: Game

    @property
    def board(self) -> int:
        """For the methods that take one board."""
        (board,) = self.boards
        return board

    @property
    def deck(self) -> int:
        return DECK & ~reduce(or_, self.boards) & ~self.dead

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
            else count_within(seat.range, self.unseen)
            for seat in self.seats
        ]

    def hands(self, seat: Seat) -> tuple[Sets, NDArray[np.float64]]:
        """The hands that a player can hold, and their weights, of which the largest is 1."""
        if seat.range is None:
            sets = subsets_of(self.unseen, self.missing(seat))
            sets |= seat.known
            return sets, np.ones(len(sets))
        sets, weights = hands_within(seat.range, self.unseen)
        return sets, weights / weights.max()

    def cannot_be_dealt(self, finding: str = "") -> RangeError:
        names = [quoted(seat.label) for seat in self.seats if seat.range is not None]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return RangeError(f"the ranges {listed} cannot be dealt together{finding}")


def read_matchup(
    players: Iterable[Any], board: Any, dead: Any, game: Game, hole_cards: int | None,
    more_boards: Iterable[Any] = (), names: Iterable[str] | None = None,
) -> Matchup:  # fmt: skip
    given = read_players(players)
    if len(given) < 2:
        raise CardError(f"equity needs at least two players, not {len(given)}")
    game = game._replace(hole_cards=hand_size(given, hole_cards))
    boards = [
        read_set("" if cards is None else cards, board_name(number), ANY_BOARD)
        for number, cards in enumerate([board, *listed_boards(more_boards)])
    ]
    dead = read_set("" if dead is None else dead, DEAD)
    known = [(seat_name(seat), cards) for seat, cards in enumerate(given) if isinstance(cards, int)]
    for number, cards in enumerate(boards):
        check_apart([*known, (board_name(number), cards), (DEAD, dead)])
    check_enough_cards(len(given), game.hole_cards, boards, dead)

    seats = tuple(
        Seat(text_of(held) or "*", known=held)
        if isinstance(held, int)
        else Seat(held.text, range=held)
        for held in build_ranges(given, game, 0 if boards[1:] else boards[0])
    )
    if names is not None:
        labels = [names] if isinstance(names, str) else list(map(str, names))
        if len(labels) != len(seats):
            raise OptionError(
                f"give a name for each of the {len(seats)} players, not {len(labels)}"
            )
        seats = tuple(replace(seat, label=name) for seat, name in zip(seats, labels, strict=True))
    matchup = Matchup(seats, tuple(boards), dead, game)
    for number, (seat, size) in enumerate(zip(seats, matchup.sizes, strict=True), start=1):
        if seat.range is not None and not size:
            raise no_hand_fits(number, seat.range)
    return matchup


def check_enough_cards(players: int, hole_cards: int, boards: Sequence[int], dead: int) -> None:
    on_boards = reduce(or_, boards).bit_count() + sum(FULL_BOARD - b.bit_count() for b in boards)
    needed, live = players * hole_cards + on_boards, DECK_SIZE - dead.bit_count()
    if needed > live:
        shared = f"{len(boards)} boards" if boards[1:] else "a board"
        raise CardError(
            f"too few cards: {players} hands of {hole_cards} and {shared} need {needed}, "
            f"and the deck has {live}"
        )
