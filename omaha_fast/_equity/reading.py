"""Read and check an equity question, once. The engines and the studies get a `Matchup`.

A call that looks at the values first, or asks more of them, takes the steps of `read_matchup`
itself, so that nothing is read again.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from .._cards.deck import ANY_BOARD, BAD_SET, DECK_SIZE, FEWEST_BOARD, FEWEST_HOLE, FULL_BOARD
from .._cards.spelling import CARD_PATTERN, text_of
from .._inputs.cards import CardRows
from .._inputs.faults import BOARD, DEAD, board_name, check_apart, read_ids, read_set, seat_name
from .._inputs.one_hand import plain_set
from .._inputs.stray_cards import stray_cards
from .._lookup.game import Game, check_hole_cards
from .._ranges.players import Holding, Player, build_ranges, hand_size, no_hand_fits, read_players
from .._runtime.errors import CardError, OptionError, RangeError, quoted
from .._types import Cards
from .matchup import Matchup, Participant

NO_WORD = "List the players with no word between them"
# Words that get typed among the players, and what to write instead.
STRAY_WORDS = dict.fromkeys(["and", "v", "vs", "vs.", "versus"], NO_WORD) | {
    "or": f"{NO_WORD}; for either of two ranges, join them with a comma",
    "top": "For the best 20 percent of hands, write just 20%",
}
# Three cards with commas between them, also as Python prints a list.
_LISTED_FLOP = re.compile(",".join([rf"""[\s\[('"]*+{CARD_PATTERN}[\s\])'"]*+"""] * FEWEST_BOARD))


def read_matchup(
    players: Iterable[Player],
    board: Cards | None,
    dead: Cards | None,
    game: Game,
    hole_cards: int | None,
    names: Iterable[str] | None = None,
    mucked: Iterable[Player] = (),
) -> Matchup:
    playing, boards = read_players(players), [read_one_board(board)]
    return checked_matchup(playing, boards, read_dead(dead), game, hole_cards, names, mucked)


def read_one_board(board: Cards | None) -> int:
    if board is None or (type(board) is str and not board):
        return 0
    cards = plain_set(board)
    is_plain = cards != BAD_SET and cards.bit_count() <= FULL_BOARD
    return cards if is_plain else read_set(board, BOARD, ANY_BOARD)


def read_boards(given: list[Cards | None]) -> list[int]:
    """Several boards, whose order of cards tells where they parted."""
    named = [("" if cards is None else cards, board_name(at)) for at, cards in enumerate(given)]
    in_order = [(read_ids(cards, name), name) for cards, name in named]
    boards = [read_set(ids, name, ANY_BOARD) for ids, name in in_order]
    rows = [CardRows.of_ids(np.array(ids, dtype=np.uint8)) for ids, _ in in_order]
    for _, cause in stray_cards(rows, shape=()):
        raise CardError(cause)
    return boards


def read_dead(dead: Cards | None) -> int:
    if dead is None or (type(dead) is str and not dead):
        return 0
    cards = plain_set(dead)
    return read_set(dead, DEAD) if cards == BAD_SET else cards


def whole_hands(
    playing: list[Holding], board: int, dead: int, hole_cards: int | None
) -> list[int] | None:
    """The players, if they are plainly a legal deal of whole hands, which needs no `Matchup`."""
    if len(playing) < 2 or type(playing[0]) is not int or board & dead:
        return None
    size = playing[0].bit_count() if hole_cards is None else check_hole_cards(hole_cards)
    hands, taken = [], board | dead
    for hand in playing:
        if type(hand) is not int or hand & taken or hand.bit_count() != size:
            return None
        hands.append(hand)
        taken |= hand
    fits = len(hands) * size + FULL_BOARD + dead.bit_count() <= DECK_SIZE
    return hands if fits and size >= FEWEST_HOLE else None


def checked_matchup(
    playing: list[Holding],
    boards: list[int],
    dead: int,
    game: Game,
    hole_cards: int | None,
    names: Iterable[str] | None = None,
    mucked: Iterable[Player] | None = None,
    flop_advice: str = "give it as `board={}`",
) -> Matchup:
    """`flop_advice` says where the caller takes a flop, for one that stands among the players."""
    _refuse_words(playing)
    if len(playing) < 2:
        raise CardError(f"equity needs at least two players, not {len(playing)}")
    given = playing if mucked is None else playing + read_players(mucked, "mucked", len(playing))
    game = game._replace(hole_cards=hand_size(given, hole_cards))
    known = [(seat_name(seat), cards) for seat, cards in enumerate(given) if isinstance(cards, int)]
    for number, cards in enumerate(boards):
        check_apart([*known, (board_name(number), cards), (DEAD, dead)])
    if not boards[0]:
        _refuse_flop(playing, flop_advice)
        _refuse_listed_flop(playing, flop_advice)
    check_enough_cards(len(given), game.hole_cards, boards, dead)

    everyone = [
        Participant(text_of(held) or "*", known=held)
        if isinstance(held, int)
        else Participant(held.text, range=held)
        for held in build_ranges(given, game, boards[0] if len(boards) == 1 else 0)
    ]
    seats, folded = everyone[: len(playing)], everyone[len(playing) :]
    if names is not None:
        labels = read_names(names, len(seats))
        seats = [replace(seat, label=label) for seat, label in zip(seats, labels, strict=True)]
    # Random mucked cards change nobody's chances, so only known ones and ranges are kept.
    dead |= sum(seat.known for seat in folded)
    mucked_ranges = tuple(seat for seat in folded if seat.range is not None)
    matchup = Matchup(tuple(seats), tuple(boards), dead, game, mucked_ranges)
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


def _refuse_words(players: Sequence[Holding]) -> None:
    for number, player in enumerate(players, start=1):
        word = player.strip() if isinstance(player, str) else ""
        if advice := STRAY_WORDS.get(word.lower()):
            pattern = "; for two different ranks, write 'OR*'" if word == "OR" else ""
            raise RangeError(f"player {number} is the word {quoted(word)}. {advice}{pattern}")


def _refuse_flop(players: Sequence[Holding], flop_advice: str) -> None:
    """Three known cards could be a flop, if two players are left without them."""
    known = [player for player in players if isinstance(player, int)]
    threes = [text_of(cards) for cards in known if cards.bit_count() == FEWEST_BOARD]
    singles = [text_of(cards) for cards in known if cards.bit_count() == 1]
    flops = [threes[-1:]] if threes else []
    if len(singles) >= FEWEST_BOARD:
        flops.append(singles[-FULL_BOARD:])
        flops.append(singles[-FEWEST_BOARD:])  # if more would leave one player
    for flop in flops:
        if len(players) - len(flop) < 2:
            continue
        who = "a player with three known cards" if len(flop) == 1 else "players with one known card"
        starred = ", ".join(f"'{cards}*'" for cards in (threes if len(flop) == 1 else singles))
        raise CardError(
            f"{' '.join(flop)} could be a flop, or {who}. For a flop, "
            f"{flop_advice.format(repr(''.join(flop)))}; for players, write {starred}"
        )


def _refuse_listed_flop(players: Sequence[Holding], flop_advice: str) -> None:
    for player in players:
        if len(players) > 2 and isinstance(player, str) and _LISTED_FLOP.fullmatch(player):
            cards = re.findall(CARD_PATTERN, player)
            raise CardError(
                f"{' '.join(cards)} could be a flop, or a range. For a flop, "
                f"{flop_advice.format(repr(''.join(cards)))}; for hands with any of these cards, "
                f"write '{','.join(cards)}*'"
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
