"""`hand_strength`: read the deals, and choose between counting, sweeping and sampling."""

from collections.abc import Iterator
from functools import partial
from typing import Any, overload

import numpy as np

from .._cards.deck import (
    ANY_BOARD,
    BOARD_SIZES,
    DECK_SIZE,
    FEWEST_HOLE,
    FULL_BOARD,
    MOST_CARDS,
)
from .._cards.legality import first_illegal
from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._dealing.streams import check_seed, stream_key
from .._equity.counting.against_any import count_strengths, counting_cost
from .._equity.reading import check_enough_cards
from .._inputs.batch import Chunk, Deals
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, is_dask_array, route
from .._lookup.game import Game, read_game
from .._runtime.checks import check_count, check_flag
from .._runtime.errors import CardError, OptionError, as_row
from .._runtime.threads import run_spans, run_tasks, units_per_task
from .._types import CardBatch, Cards, FloatArray, OneSet, Rules, Seed
from .rivers import most_points
from .runouts import Question, runouts_of_a_hand, sum_by_class
from .sampled import Sampling, sample_strengths

WORTH_A_SWEEP = 1000  # hands on one board, from which sweeping all classes beats counting each hand
MOST_TRIALS = 10**11  # for a row: over an hour of work, and its sum still fits a float exactly


@overload
def hand_strength(
    hole: OneSet,
    board: OneSet,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: int = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> float: ...
@overload
def hand_strength(
    hole: CardBatch,
    board: Cards,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: int = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> FloatArray: ...
@overload
def hand_strength(
    hole: Cards,
    board: CardBatch,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: int = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> FloatArray: ...
@overload
def hand_strength(
    hole: Cards,
    board: Cards,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: int = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> float | FloatArray: ...
def hand_strength(
    hole: Cards,
    board: Cards,
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    rivals: int = 1,
    trials: int | None = None,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
) -> float | FloatArray:
    """Give each hand's equity against random hands, over the cards to come.

    It is exact against one rival from the flop on. With `trials` it is an estimate, which also
    serves before the flop and against several rivals.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards, or a batch of them.
    board : cards
        One board or a batch, which broadcasts with `hole`. It has three to five cards, or with
        `trials` zero to five.
    hilo : bool, default False
        Whether the best eight-or-better low takes half the pot.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    rivals : int, default 1
        The number of random hands to play against. More than one needs `trials`.
    trials : int, optional
        The number of random deals to play for each row. The default is to count every deal.
    seed : int, numpy.random.Generator or numpy.random.SeedSequence, optional
        Makes the estimates repeat, whatever the number of threads.
    threads : int, optional
        The most threads to use. The default is one for each core.
    progress : bool, default False
        Whether to show a progress bar.

    Returns
    -------
    float or float64 array
        The hand's share of the pot, from 0 to 1. A batch gives an array of the broadcast shape.

    Raises
    ------
    CardError
        If a deal is not legal, or the deck is too small for all the rivals. It names the row.
    ValueError
        If there are several rivals and no `trials`.

    Examples
    --------
    >>> round(of.hand_strength("AsAhKsKh", "Qs7d2h"), 4)
    0.6971
    >>> round(of.hand_strength("AsAhKsKh", "", rivals=5, trials=100_000, seed=1), 1)
    0.3
    """
    progress = check_flag("progress", progress)
    game, sampling = read_game(hilo, rules), _read_sampling(rivals, trials, seed)
    if sampling and (board is None or (isinstance(board, list | tuple) and not board)):
        board = ""  # as in `equity`; an empty list would otherwise be a batch of no boards
    if not sampling and isinstance(board, str) and not board:
        raise CardError("the board has no cards but needs 3 to 5; before the flop, give trials")
    call = partial(_read_and_answer, game, sampling, progress)
    operands = [Operand(hole, HAND), Operand(board, BOARD)]
    (strengths,) = route(call, operands, [np.float64], threads)
    if sampling and is_dask_array(strengths):  # each block needs random streams of its own
        numbers = Operand(_lazy_row_numbers(strengths), "the row numbers", cards=False)
        (strengths,) = route(call, [*operands, numbers], [np.float64], threads)
    return strengths


def _read_sampling(rivals: int, trials: int | None, seed: Seed) -> Sampling | None:
    rivals = check_count("rivals", rivals)
    if trials is None:
        check_seed(seed)
        if rivals > 1:
            raise OptionError(
                f"strength against {rivals} rivals is sampled: give trials, such as trials=10_000"
            )
        return None
    if check_count("trials", trials) > MOST_TRIALS:
        raise OptionError(f"trials must be at most {MOST_TRIALS:,}, not {trials:,}")
    return Sampling(rivals, int(trials), stream_key(seed))


def _lazy_row_numbers(lazy: Any) -> Any:
    import dask.array as da

    return da.arange(lazy.size, dtype=np.int64).reshape(lazy.shape).rechunk(lazy.chunks)


def _read_and_answer(
    game: Game,
    sampling: Sampling | None,
    progress: bool,
    hole: Any,
    board: Any,
    row_numbers: Ints | None = None,
    *,
    threads: int | None,
) -> list[Any]:
    deals = Deals(hole, board, ANY_BOARD if sampling else BOARD_SIZES)
    holes, boards = _checked_sets(deals, threads)
    if sampling:
        _check_room(holes, sampling.rivals, deals.shape)
        numbers = np.arange(deals.size) if row_numbers is None else np.ravel(row_numbers)
        sizes, strengths = np.bitwise_count(holes), np.empty(deals.size)
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            rows, sized = sizes == size, game._replace(hole_cards=size)
            strengths[rows] = sample_strengths(
                holes[rows], boards[rows], numbers[rows], sampling, sized, threads, progress
            )
    else:
        strengths = _exact_strengths(holes, boards, game, threads, progress)
    return [strengths.reshape(deals.shape) if deals.shape else strengths.item()]


def _checked_sets(deals: Deals, threads: int | None) -> tuple[Sets, Sets]:
    """The caller's cards are read only here, as another thread may refill them at any time."""
    holes, boards = np.empty((2, deals.size), dtype=np.int64)

    def read(chunk: Chunk) -> int:
        holes[chunk.rows], boards[chunk.rows] = hole, board = deals.sets(chunk)
        held, shown = np.bitwise_count(hole), np.bitwise_count(board)
        legal = ((hole | board) >= 0) & ((hole & board) == 0)
        legal &= (held >= FEWEST_HOLE) & (held <= MOST_CARDS)
        legal &= (shown >= deals.board_sizes[0]) & (shown <= FULL_BOARD)
        return first_illegal(legal)

    deals.run(read, threads)
    return holes, boards


def _check_room(holes: Sets, rivals: int, shape: tuple[int, ...]) -> None:
    largest = (DECK_SIZE - FULL_BOARD) // (1 + rivals)
    for row in np.flatnonzero(np.bitwise_count(holes) > largest)[:1].tolist():
        try:
            check_enough_cards(1 + rivals, int(holes[row]).bit_count(), [0], 0)
        except CardError as error:
            raise CardError(error.cause, as_row(np.unravel_index(row, shape))) from None


def _exact_strengths(
    holes: Sets, boards: Sets, game: Game, threads: int | None, progress: bool
) -> FloatArray:
    strengths, left = np.empty(len(holes)), np.ones(len(holes), dtype=np.bool_)
    crowds = list(_crowded_boards(holes, boards))

    def sweep(rows: Ints | slice) -> None:
        hands, board = holes[rows], int(boards[rows][0])
        size = int(hands[0]).bit_count()
        own_bar = progress and len(crowds) == 1
        question = Question(board, game._replace(hole_cards=size), 0, threads, own_bar)
        points = sum_by_class(hands, question).points
        strengths[rows] = points / (runouts_of_a_hand(board, size) * most_points(size))
        left[rows] = False

    run_tasks(sweep, crowds, 1, label="Sweeping" if progress and len(crowds) > 1 else None)

    others = np.flatnonzero(left)
    if len(others):

        def count(span: slice) -> None:
            rows = others[span]
            strengths[rows] = count_strengths(holes[rows], boards[rows], game)

        size, shown = np.bitwise_count(holes).max(), np.bitwise_count(boards).min()
        step = units_per_task(counting_cost(int(size), FULL_BOARD - int(shown)))
        run_spans(count, len(others), step, threads, label="Counting" if progress else None)
    return strengths


def _crowded_boards(holes: Sets, boards: Sets) -> Iterator[Ints | slice]:
    """The rows of each board that has many hands of one size."""
    if len(holes) < WORTH_A_SWEEP:
        return
    sizes = np.bitwise_count(holes)
    if (boards == boards[0]).all() and (sizes == sizes[0]).all():  # the usual case needs no sort
        yield slice(None)
        return
    keys = boards | (sizes.astype(np.int64) << DECK_SIZE)
    order = np.argsort(keys, kind="stable")
    bounds = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    for group in np.flatnonzero(np.diff(bounds) >= WORTH_A_SWEEP):
        yield order[bounds[group] : bounds[group + 1]]
