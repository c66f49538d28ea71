"""Read and check the players, board and dead cards of an equity question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from math import comb
from operator import or_
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ANY_BOARD, DECK, DECK_SIZE, FEWEST_BOARD, FULL_BOARD
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._cards.spelling import text_of
from .._inputs.cards import CardRows
from .._inputs.faults import (
    DEAD,
    board_name,
    check_apart,
    listed_boards,
    read_ids,
    read_set,
    seat_name,
)
from .._inputs.stray_cards import stray_cards
from .._lookup.game import Game
from .._ranges.listing import count_within, hands_within
from .._ranges.range import Range
from .._ranges.seats import build_ranges, hand_size, no_hand_fits, read_players
from .._runtime.errors import CardError, OptionError, RangeError, quoted
from .._types import Cards

Player: TypeAlias = Cards | Range  # text may be a range, too
NOBODY = ()
NO_WORD = "List the players with no word between them"
# Words that get typed among the players, and what to write instead.
WORDS = dict.fromkeys(["v", "vs", "vs.", "versus"], NO_WORD) | {
    "or": f"{NO_WORD}; for either of two ranges, join them with a comma",
    "top": "For the best 20 percent of hands, write just 20%",
}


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
    mucked: tuple[Seat, ...] = ()  # ranges that cannot win; known mucked cards are among the dead
    _sizes: list[int] = field(default_factory=list, init=False, compare=False)  # once counted

    @property
    def all_known(self) -> bool:
        return not self.mucked and not any(map(self.missing, self.seats))

    @property
    def board(self) -> int:
        """For the methods that take one board."""
        (board,) = self.boards
        return board

    @property
    def deck(self) -> int:
        return DECK & ~reduce(or_, self.boards) & ~self.dead

    @property
    def unseen(self) -> int:
        """The cards that nobody is known to hold."""
        return self.deck & ~sum(seat.known for seat in self.seats)

    @property
    def to_come(self) -> int:
        return FULL_BOARD - self.board.bit_count()

    @property
    def runouts(self) -> int:
        """The boards that can come once every player has a hand."""
        held = (len(self.seats) + len(self.mucked)) * self.game.hole_cards
        return comb(self.deck.bit_count() - held, self.to_come)

    def missing(self, seat: Seat) -> int:
        return self.game.hole_cards - seat.known.bit_count()

    @property
    def sizes(self) -> list[int]:
        """How many hands each player can hold, given the known cards."""
        if not self._sizes:
            self._sizes[:] = [self.size(seat) for seat in self.seats]
        return self._sizes

    def size(self, seat: Seat) -> int:
        if seat.range is None:
            return comb(self.unseen.bit_count(), self.missing(seat))
        return count_within(seat.range, self.unseen)

    def hands(self, seat: Seat) -> tuple[Sets, NDArray[np.float64]]:
        """The hands that a player can hold, and their weights, of which the largest is 1."""
        if seat.range is None:
            sets = subsets_of(self.unseen, self.missing(seat))
            sets |= seat.known
            return sets, np.ones(len(sets))
        sets, weights = hands_within(seat.range, self.unseen)
        return sets, weights / weights.max()

    def cannot_be_dealt(self, finding: str = "") -> RangeError:
        names = [quoted(seat.label) for seat in self.seats + self.mucked if seat.range is not None]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return RangeError(f"the ranges {listed} cannot be dealt together{finding}")


def read_matchup(
    players: Iterable[Player],
    board: Cards | None,
    dead: Cards | None,
    game: Game,
    hole_cards: int | None,
    more_boards: Iterable[Cards] = (),
    names: Iterable[str] | None = None,
    mucked: Iterable[Player] = NOBODY,
    flop_advice: str = "give it as `board={}`",
) -> Matchup:
    """`flop_advice` says where the caller takes a flop, for one that stands among the players."""
    playing = read_players(players)
    _refuse_words(playing)
    if len(playing) < 2:
        raise CardError(f"equity needs at least two players, not {len(playing)}")
    given = playing + read_players(
        NOBODY if mucked is None else mucked, "mucked", first=len(playing)
    )
    game = game._replace(hole_cards=hand_size(given, hole_cards))
    boards = _read_boards([board, *listed_boards(more_boards)])
    gone = read_set("" if dead is None else dead, DEAD)
    known = [(seat_name(seat), cards) for seat, cards in enumerate(given) if isinstance(cards, int)]
    for number, cards in enumerate(boards):
        check_apart([*known, (board_name(number), cards), (DEAD, gone)])
    if not boards[0]:
        _refuse_flop(playing, flop_advice)
    check_enough_cards(len(given), game.hole_cards, boards, gone)

    everyone = [
        Seat(text_of(held) or "*", known=held)
        if isinstance(held, int)
        else Seat(held.text, range=held)
        for held in build_ranges(given, game, boards[0] if len(boards) == 1 else 0)
    ]
    seats, folded = everyone[: len(playing)], everyone[len(playing) :]
    if names is not None:
        labels = read_names(names, len(seats))
        seats = [replace(seat, label=label) for seat, label in zip(seats, labels, strict=True)]
    # Random mucked cards change nobody's chances, so only known ones and ranges are kept.
    gone |= sum(seat.known for seat in folded)
    mucked_ranges = tuple(seat for seat in folded if seat.range is not None)
    matchup = Matchup(tuple(seats), tuple(boards), gone, game, mucked_ranges)
    sizes = [*matchup.sizes, *map(matchup.size, folded)]
    for number, (seat, size) in enumerate(zip(everyone, sizes, strict=True), start=1):
        if seat.range is not None and not size:
            raise no_hand_fits(number, seat.range)
    return matchup


def read_names(names: Iterable[str], players: int) -> tuple[str, ...]:
    labels = (names,) if isinstance(names, str) else tuple(map(str, names))
    if len(labels) != players:
        raise OptionError(f"give a name for each of the {players} players, not {len(labels)}")
    return labels


def _read_boards(given: list[Cards | None]) -> list[int]:
    named = [("" if cards is None else cards, board_name(at)) for at, cards in enumerate(given)]
    if len(named) == 1:
        return [read_set(*named[0], ANY_BOARD)]
    in_order = [(read_ids(cards, name), name) for cards, name in named]
    boards = [read_set(ids, name, ANY_BOARD) for ids, name in in_order]
    rows = [CardRows.of_ids(np.array(ids, dtype=np.uint8)) for ids, _ in in_order]
    for _, cause in stray_cards(rows, shape=()):
        raise CardError(cause)
    return boards


def _refuse_words(players: Sequence[int | str | Range]) -> None:
    for number, player in enumerate(players, start=1):
        word = player.strip() if isinstance(player, str) else ""
        if advice := WORDS.get(word.lower()):
            pattern = "; for two different ranks, write 'OR*'" if word == "OR" else ""
            raise RangeError(f"player {number} is the word {quoted(word)}. {advice}{pattern}")


def _refuse_flop(players: Sequence[int | str | Range], flop_advice: str) -> None:
    """Three known cards could be a flop, if two players are left without them."""
    known = [player for player in players if isinstance(player, int)]
    threes = [text_of(cards) for cards in known if cards.bit_count() == FEWEST_BOARD]
    singles = [text_of(cards) for cards in known if cards.bit_count() == 1]
    flops = [threes[-1:]] if threes else []
    if len(singles) >= FEWEST_BOARD:
        flops.append(singles[-FEWEST_BOARD:])
    for flop in flops:
        if len(players) - len(flop) < 2:
            continue
        who = "a player with three known cards" if len(flop) == 1 else "players with one known card"
        starred = ", ".join(f"'{cards}*'" for cards in (threes if len(flop) == 1 else singles))
        raise CardError(
            f"{' '.join(flop)} could be a flop, or {who}. For a flop, "
            f"{flop_advice.format(repr(''.join(flop)))}; for players, write {starred}"
        )


def check_enough_cards(players: int, hole_cards: int, boards: Sequence[int], dead: int) -> None:
    on_boards = reduce(or_, boards).bit_count() + sum(FULL_BOARD - b.bit_count() for b in boards)
    needed, live = players * hole_cards + on_boards, DECK_SIZE - dead.bit_count()
    if needed > live:
        shared = f"{len(boards)} boards" if boards[1:] else "a board"
        raise CardError(
            f"too few cards: {players} hands of {hole_cards} and {shared} need {needed}, "
            f"and the deck has {live}"
        )
