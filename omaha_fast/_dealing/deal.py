"""Random deals."""

from collections.abc import Iterable, Iterator

import numpy as np

from .._cards.sets import as_ids
from .._ranges.range import Range
from .._runtime.checks import check_count, check_flag
from .._runtime.threads import run_spans
from .._types import CardIds, Cards, Seed
from .conditions import Known, Seats, check_board_cards, read_known, read_seats
from .drawing import draw_words, write_words
from .range_dealer import RangeDealer
from .streams import stream_key

ROWS_PER_TASK = 1 << 15


def deal(
    n: int,
    *,
    hole_cards: int | None = None,
    board_cards: int = 5,
    players: int | None = None,
    seed: Seed = None,
    board: Cards | None = None,
    dead: Cards | None = None,
    ranges: Iterable[Cards | Range] | None = None,
    threads: int | None = None,
    hilo: bool = False,
    progress: bool = False,
) -> tuple[CardIds, CardIds]:
    """Deal random hands and boards.

    Parameters
    ----------
    n : int
        The number of deals, a row for each.
    hole_cards : int, optional
        4, 5 or 6. By default it is the size of the whole hands and `Range` objects given, or 4.
    board_cards : int, default 5
        The size of each board, from 0 to 5.
    players : int, optional
        The number of hands in each deal.
    seed : int, numpy.random.SeedSequence or numpy.random.Generator, optional
        A seed fixes each row, whatever `n` and `threads` are, and in every version of the
        package. A Generator is advanced, so that the next call gives other deals.
    board : cards, optional
        The cards that each board begins with: the same for all rows, or a batch of `n`.
    dead : cards, optional
        Cards that are not dealt: the same for all rows, or a batch of `n`.
    ranges : list, optional
        For each seat a hand, part of one, "*", range text or a `Range`. The seats are drawn
        jointly, so none is favoured.
    threads : int, optional
        The most threads to use. By default, one for each core.
    hilo : bool, default False
        Take percentages in range text, such as "15%", from the hi-lo ordering.
    progress : bool, default False
        Show a progress bar on stderr.

    Returns
    -------
    hands : ndarray
        Card ids as uint8, of shape (n, hole_cards). With `players` or `ranges` the shape is
        (n, players, hole_cards).
    boards : ndarray
        Card ids as uint8, of shape (n, board_cards).

    Raises
    ------
    CardError
        If a card is bad or repeated, or the deck has too few cards.
    RangeError
        If a range cannot be read, or deals that fit all the ranges are too rare to find: fewer
        than about one attempt in a billion.

    Examples
    --------
    >>> hole, board = of.deal(1000, seed=1)
    >>> hole.shape, board.shape
    ((1000, 4), (1000, 5))
    """
    progress = check_flag("progress", progress)
    n = check_count("n", n, 0)
    if threads is not None:
        check_count("threads", threads)
    known = read_known(n, board, dead, check_board_cards(board_cards))
    seats = read_seats(ranges, players, hole_cards, known, check_flag("hilo", hilo))
    holes, boards = deal_rows(range(n), stream_key(seed), seats, known, threads, progress)
    return holes if players is not None or ranges is not None else holes[:, 0], boards


def deal_in_parts(
    n: int, part: int, hole_cards: int, board_cards: int, seed: int | None
) -> Iterator[tuple[CardIds, CardIds]]:
    """The rows of `deal`, `part` at a time; at least one part, even if it is empty."""
    known, key = read_known(n, None, None, check_board_cards(board_cards)), stream_key(seed)
    seats = read_seats(None, None, hole_cards, known)
    for first in range(0, max(1, n), part):
        holes, boards = deal_rows(range(n)[first : first + part], key, seats, known, None)
        yield holes[:, 0], boards


def deal_rows(
    rows: range, key: int, seats: Seats, known: Known, threads: int | None, progress: bool = False
) -> tuple[CardIds, CardIds]:
    size = seats.hole_cards
    holes = np.empty((len(rows), len(seats.ranges), size), np.uint8)
    boards = np.empty((len(rows), known.board_cards), np.uint8)
    ranged = {seat: held for seat, held in enumerate(seats.ranges) if held is not None}
    dealer = RangeDealer(list(ranged.values()), known.deck, key) if ranged and rows else None
    sizes = [0 if seat in ranged else size for seat in range(len(seats.ranges))]

    def task(span: slice) -> None:
        taken, board_words, board_sizes = (s if len(s) == 1 else s[span] for s in known[:3])
        if dealer is not None:
            taken = np.broadcast_to(taken, len(rows[span])).copy()
            seated = dealer.seat(rows[span].start, taken)
        words = draw_words(key, rows[span], taken, [*sizes, known.to_come])
        write_words(words[:-1].T, holes[span].reshape(-1, size))
        if board_sizes.any():
            words[-1] = (words[-1] << (8 * board_sizes)) | board_words
        write_words(words[-1], boards[span])
        for pool, seat in enumerate(ranged):
            holes[span, seat] = as_ids(seated[pool], size)

    step = ROWS_PER_TASK if dealer is None else dealer.rows_per_task(int(known.taken[0]))
    try:
        run_spans(task, len(rows), step, threads, label="Dealing" if progress else None)
    finally:
        if dealer is not None:
            dealer.stopped.set()
    return holes, boards
