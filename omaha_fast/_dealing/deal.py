"""Random deals."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import FEWEST_HOLE
from .._cards.sets import SeatSets, Sets, as_ids
from .._inputs.batch import filled
from .._ranges.range import Range
from .._runtime.checks import check_count
from .._runtime.errors import RangeError, quoted
from .._runtime.threads import run_spans, thread_count
from .conditions import Known, Seats, check_board_cards, read_known, read_seats
from .drawing import draw_words, write_words
from .pools import HandPools, make_pools, seat_together
from .streams import Seed, stream_key

ROWS_PER_TASK = 1 << 14
ATTEMPTS = 1 << 24  # at seating one row's ranges, before they are given up: about a second
Dealt = tuple[NDArray[np.uint8], NDArray[np.uint8]]


class _Default(int):
    """Equal to a number that a caller may give, and yet told apart from it."""


FOUR_OR_AS_THE_RANGES = _Default(FEWEST_HOLE)


def deal(
    n: int, *, hole_cards: int = FOUR_OR_AS_THE_RANGES, board_cards: int = 5,
    players: int | None = None, seed: Seed = None, board: Any = None, dead: Any = None,
    ranges: Iterable[Any] | None = None, threads: int | None = None,
) -> Dealt:  # fmt: skip
    """`n` random deals as uint8 ids: hands (n, hole_cards) and boards (n, board_cards).

    With `players` or `ranges`, the hands have the shape (n, players, hole_cards). The boards
    complete `board`, and no row has a card of `dead`; each is the same for all rows, or one a row.
    A seed fixes each row, whatever `n` is.

    >>> hole, board = deal(1000, seed=1)
    >>> hole.shape, board.shape
    ((1000, 4), (1000, 5))
    """
    n, threads = check_count("n", n, 0), thread_count(threads)
    known = read_known(n, board, dead, check_board_cards(board_cards))
    seats = read_seats(
        ranges, players, None if hole_cards is FOUR_OR_AS_THE_RANGES else hole_cards, known
    )
    holes, boards = deal_rows(range(n), stream_key(seed), seats, known, threads)
    return holes if players is not None or ranges is not None else holes[:, 0], boards


def deal_in_parts(
    n: int, part: int, hole_cards: int, board_cards: int, seed: int | None
) -> Iterator[Dealt]:
    """The rows of `deal`, `part` at a time; at least one part, even if it is empty."""
    known, key = read_known(n, None, None, check_board_cards(board_cards)), stream_key(seed)
    seats = read_seats(None, None, hole_cards, known)
    for first in range(0, max(1, n), part):
        holes, boards = deal_rows(range(n)[first : first + part], key, seats, known, None)
        yield holes[:, 0], boards


def deal_rows(rows: range, key: int, seats: Seats, known: Known, threads: int | None) -> Dealt:
    size = seats.hole_cards
    holes = np.empty((len(rows), len(seats.ranges), size), np.uint8)
    boards = np.empty((len(rows), known.board_cards), np.uint8)
    ranged = {seat: held for seat, held in enumerate(seats.ranges) if held is not None}
    pools = make_pools(list(ranged.values()), known.deck) if ranged else None
    sizes = [0 if seat in ranged else size for seat in range(len(seats.ranges))]

    def task(span: slice) -> None:
        count, first = span.stop - span.start, rows.start + span.start
        taken, board_words, board_sizes = (s if len(s) == 1 else s[span] for s in known[:3])
        taken = filled(taken, count)
        if pools is not None:
            taken = taken.copy()
            seated = _seat_ranges(key, first, pools, taken, list(ranged.values()))
        words = draw_words(key, first, taken, [*sizes, known.to_come])
        write_words(words[:-1].T, holes[span].reshape(-1, size))
        if board_sizes.any():
            words[-1] = (words[-1] << (8 * board_sizes)) | board_words
        write_words(words[-1], boards[span])
        for pool, seat in enumerate(ranged):
            holes[span, seat] = as_ids(seated[pool], size)

    run_spans(task, len(rows), ROWS_PER_TASK // (16 if ranged else 1), threads)
    return holes, boards


def _seat_ranges(
    key: int, first: int, pools: HandPools, taken: Sets, ranges: list[Range]
) -> SeatSets:
    parts, done = [], 0
    while done < len(taken):  # a call at a time, which lets Ctrl-C in
        seated = np.empty((len(ranges), len(taken) - done), dtype=np.int64)
        found = seat_together(key, first + done, ATTEMPTS, pools, taken[done:], seated)
        if not found:
            names = ", ".join(quoted(held.text) for held in ranges)
            raise RangeError(
                f"row {first + done}: the ranges {names} cannot be dealt together with the known "
                f"cards: {ATTEMPTS:,} attempts found no deal"
            )
        parts.append(seated[:, :found])
        done += found
    return np.hstack(parts)
