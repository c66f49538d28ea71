"""Read and check what a random deal must respect: known cards, and the seats' ranges."""

from typing import Any, NamedTuple

import numpy as np

from .._cards.deck import BOARD_SIZES, DECK, DECK_SIZE, FULL_BOARD, set_of
from .._cards.rows import narrowed
from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._inputs.cards import CardRows
from .._inputs.convert import as_cards
from .._inputs.faults import ANY_SIZE, BOARD, DEAD, check_apart, is_empty_list, refuse_sizes
from .._lookup.game import Game
from .._ranges.listing import count_within
from .._ranges.players import build_ranges, hand_size, no_hand_fits, read_players
from .._ranges.range import Range, range_holding
from .._runtime.checks import check_count
from .._runtime.errors import CardError
from .drawing import WORD


class Known(NamedTuple):
    """Each array has one entry for all rows, or one for each."""

    taken: Sets
    board_words: Ints  # the known part of the board, in its own order
    board_sizes: Ints
    board_cards: int
    to_come: int  # in the row that has most
    deck: int  # what some row has left


class Seats(NamedTuple):
    ranges: list[Range | None]  # None for any hand
    hole_cards: int


def check_board_cards(board_cards: int) -> int:
    if check_count("board_cards", board_cards, least=0) > FULL_BOARD:
        raise ValueError(f"board_cards must be 0 to 5, not {board_cards}")
    return int(board_cards)


def read_known(n: int, board: Any, dead: Any, board_cards: int) -> Known:
    if board is None and dead is None:
        nothing = np.zeros(1, dtype=np.int64)
        return Known(nothing, nothing, nothing, board_cards, board_cards, DECK)
    boards, shown = _read_rows(n, board, BOARD, range(board_cards + 1))
    deads, gone = _read_rows(n, dead, DEAD, ANY_SIZE)
    for index in np.argwhere(shown & gone)[:1].tolist():
        pair = np.broadcast_arrays(shown, gone)
        try:
            check_apart([(BOARD, int(pair[0][*index])), (DEAD, int(pair[1][*index]))])
        except CardError as error:
            raise CardError(
                error.cause, index[0] if boards.shape or deads.shape else None
            ) from None
    sizes = np.bitwise_count(shown).astype(np.int64)
    ids = np.zeros((len(shown), WORD), dtype=np.uint8)
    given = narrowed(boards.ids).reshape(len(shown), boards.ids.shape[-1])
    ids[np.arange(WORD) < sizes[:, None]] = given[given < DECK_SIZE]
    taken, to_come = shown | gone, board_cards - int(sizes.min(initial=board_cards))
    deck = DECK & ~int(np.bitwise_and.reduce(taken)) if len(taken) else DECK
    return Known(taken, ids.view(np.int64)[:, 0], sizes, board_cards, to_come, deck)


def _read_rows(n: int, value: Any, name: str, sizes: range) -> tuple[CardRows, Sets]:
    cards = as_cards("" if value is None or is_empty_list(value) else value, name)
    if cards.ungrouped is not None and cards.ungrouped.shape == (n,) and n > 1:
        raise CardError(
            f"{n} strings of at most one card could be {name} of all rows, or of one row each; "
            "join them into one string, or put each in a list of its own"
        )
    if cards.shape not in ((), (1,), (n,)):
        raise CardError(
            f"{name} must be the same for all rows or one for each of the {n}, "
            f"not a batch of shape {cards.shape}"
        )
    cards = cards.copied()  # another thread may refill the caller's array
    sets = cards.sets()
    refuse_sizes(cards, sets, name, sizes)
    return cards, sets.reshape(-1)


def read_seats(
    ranges: Any, players: int | None, hole_cards: int | None, known: Known, hilo: bool = False
) -> Seats:
    count = 1 if players is None else check_count("players", players)
    given = [] if ranges is None else read_players(ranges, "ranges")
    if ranges is not None and (not given or (players is not None and count != len(given))):
        raise ValueError(f"ranges must have an entry for each of {count} seats, not {len(given)}")
    count, size = len(given) or count, hand_size(given, hole_cards)
    spare = DECK_SIZE - np.bitwise_count(known.taken).astype(int) + known.board_sizes
    for row in np.flatnonzero(spare < count * size + known.board_cards)[:1].tolist():
        dealt = f"{count} hands of {size} and a board of {known.board_cards}"
        raise CardError(
            f"{dealt} need more than {spare[row]} cards", row if len(spare) > 1 else None
        )

    one_board = len(known.board_sizes) == 1 and known.board_sizes[0] in BOARD_SIZES
    board = set_of(known.board_words[:1].view(np.uint8)[: known.board_sizes[0]]) if one_board else 0
    game = Game(hilo, hole_cards=size)
    seats = [_as_range(held, game) for held in build_ranges(given, game, board)]
    for number, held in enumerate(seats, start=1):
        if held is not None and not count_within(held, known.deck):
            raise no_hand_fits(number, held)
    return Seats(seats or [None] * count, size)


def _as_range(held: int | Range, game: Game) -> Range | None:
    if isinstance(held, Range):
        return held
    return range_holding(held, game) if held else None
