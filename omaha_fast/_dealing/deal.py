"""Random deals."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE, FULL_BOARD
from .._lookup.game import check_hole_cards
from .._runtime.checks import check_count
from .._runtime.threads import run_spans
from .streams import deal_rows, stream_key

ROWS_PER_TASK = 1 << 17
Dealt = tuple[NDArray[np.uint8], NDArray[np.uint8]]


def deal(
    n: int,
    *,
    hole_cards: int = 4,
    board_cards: int = 5,
    players: int | None = None,
    seed: int | None = None,
) -> Dealt:
    """`n` random deals as uint8 ids: hands (n, hole_cards) and boards (n, board_cards).

    With `players`, the hands have the shape (n, players, hole_cards). A seed fixes each row,
    whatever `n` is.

    >>> hole, board = deal(1000, seed=1)
    >>> hole.shape, board.shape
    ((1000, 4), (1000, 5))
    """
    return next(
        deal_in_parts(n, max(1, check_count("n", n, 0)), hole_cards, board_cards, players, seed)
    )


def deal_in_parts(
    n: int, part: int, hole_cards: int, board_cards: int, players: int | None, seed: int | None
) -> Iterator[Dealt]:
    """The rows of `deal`, `part` at a time; at least one part, even if it is empty."""
    check_hole_cards(hole_cards)
    if check_count("board_cards", board_cards, least=0) > FULL_BOARD:
        raise ValueError(f"board_cards must be 0 to 5, not {board_cards}")
    seats = 1 if players is None else check_count("players", players)
    if seats * hole_cards + board_cards > DECK_SIZE:
        raise ValueError(
            f"{seats} hands of {hole_cards} and a board of {board_cards} need more than 52 cards"
        )
    key = stream_key(seed)
    for first in range(0, max(1, n), part):
        holes, boards = _deal(key, first, min(part, n - first), seats * hole_cards, board_cards)
        yield holes if players is None else holes.reshape(len(holes), seats, hole_cards), boards


def _deal(key: int, first: int, rows: int, held: int, board_cards: int) -> Dealt:
    holes, boards = np.empty((rows, held), np.uint8), np.empty((rows, board_cards), np.uint8)

    def task(span: slice) -> None:
        deal_rows(key, first + span.start, holes[span], boards[span])

    run_spans(task, rows, ROWS_PER_TASK, threads=None)
    return holes, boards
