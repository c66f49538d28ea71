"""`hand_strength`: read the deals, and choose between counting, sweeping and sampling."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import (
    ANY_BOARD,
    BOARD_SIZES,
    DECK_SIZE,
    FULL_BOARD,
)
from .._cards.legality import first_illegal
from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._dealing.streams import check_seed, stream_key
from .._equity.counting.against_any import count_strengths, counting_cost
from .._inputs.batch import Chunk
from .._inputs.convert import as_cards
from .._inputs.faults import BOARD, HAND, is_empty_list, row_at
from .._inputs.routing import Operand, is_dask_array, route
from .._inputs.unanswered import ILLEGAL, UNANSWERED, FillableDeals, check_fill, shapes_of
from .._lookup.game import Game, read_game
from .._ranges.players import Holding, listed_rivals, read_players
from .._runtime.checks import check_count, check_flag
from .._runtime.errors import CardError, OptionError
from .._runtime.threads import run_spans, run_tasks, units_per_task
from .._types import CardBatch, Cards, FloatArray, OneSet, Rules, Seed
from .blocks import MOST_TRIALS, Rows
from .rivals import IS_SAMPLED, RivalCounts, Versus, checked_counts, read_rivals, refuse_several
from .rivers import most_points
from .runouts import Question, runouts_of_a_hand, sum_by_class
from .sampled import Sampling, sample_strengths
from .versus import strengths_versus

WORTH_A_SWEEP = 1000  # hands on one board, from which sweeping all classes beats counting each hand


@overload
def hand_strength(
    hole: OneSet,
    board: OneSet,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: int = ...,
    versus: Versus = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
    fill: float | None = ...,
) -> float: ...
@overload
def hand_strength(
    hole: CardBatch,
    board: Cards,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: RivalCounts = ...,
    versus: Versus = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
    fill: float | None = ...,
) -> FloatArray: ...
@overload
def hand_strength(
    hole: Cards,
    board: CardBatch,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: RivalCounts = ...,
    versus: Versus = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
    fill: float | None = ...,
) -> FloatArray: ...
@overload
def hand_strength(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    rivals: RivalCounts = ...,
    versus: Versus = ...,
    trials: int | None = ...,
    seed: Seed = ...,
    threads: int | None = ...,
    progress: bool = ...,
    fill: float | None = ...,
) -> float | FloatArray: ...
def hand_strength(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    rivals: RivalCounts = 1,
    versus: Versus = None,
    trials: int | None = None,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
    fill: float | None = None,
) -> float | FloatArray:
    """Give each hand's equity against random hands or ranges, over the cards to come.

    It is exact against one random rival from the flop on. With `trials` it is an estimate, which
    also serves before the flop, against several rivals and against ranges.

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
    rivals : int or array_like of int, default 1
        The number of random hands to play against, for all rows or for each. More than one needs
        `trials`.
    versus : range or list of ranges, optional
        The rivals, in place of random ones: each is range text, a `Range` or known cards. They are
        drawn together around each row's cards, which needs `trials`. Words such as "set" need one
        board for all rows.
    trials : int, optional
        The number of random deals to play for each row. The default is to count every deal.
    seed : int, numpy.random.Generator or numpy.random.SeedSequence, optional
        Makes the estimates repeat, whatever the number of threads.
    threads : int, optional
        The most threads to use. The default is one for each core.
    progress : bool, default False
        Whether to show a progress bar.
    fill : float, optional
        The result of a row that has none: an empty seat, or without `trials` a board of under three
        cards. Such a row's `rivals` is ignored. Without `fill` the row is refused.

    Returns
    -------
    float or float64 array
        The hand's share of the pot, from 0 to 1. A batch gives an array of the broadcast shape.

    Raises
    ------
    CardError
        If a deal is not legal, the deck is too small for all the rivals, or the ranges cannot be
        seated around a row's cards. It names the row.
    RangeError
        If a range is empty or cannot be read.
    ValueError
        If `versus` or several rivals come without `trials`, or `versus` comes with `rivals`.

    Examples
    --------
    >>> round(of.hand_strength("AsAhKsKh", "Qs7d2h"), 4)
    0.6971
    >>> round(of.hand_strength("AsAhKsKh", "", rivals=5, trials=100_000, seed=1), 1)
    0.3
    >>> flops = ["Qs7d2h", "9c8c7d"]
    >>> of.hand_strength("AsAhKsKh", flops, versus="15%", trials=100_000, seed=1).round(1)
    array([0.7, 0.4])
    """
    progress = check_flag("progress", progress)
    game, sampling = read_game(hilo, rules), _read_sampling(trials, seed)
    if sampling and (board is None or is_empty_list(board)):
        board = ""  # as in `equity`; an empty list would otherwise be a batch of no boards
    if not sampling and versus is not None:
        raise OptionError(f"strength against a range {IS_SAMPLED}")
    if fill is not None:
        fill = check_fill(fill, np.float64)
    elif not sampling and isinstance(board, str) and not board:
        raise CardError(
            "the board has no cards but needs 3 to 5; before the flop, give trials or fill"
        )
    players = None if versus is None else read_players(listed_rivals(versus), "versus", first=1)
    counts = read_rivals(rivals, players)
    if not sampling and not counts.shape:  # now, where Dask would wait
        refuse_several(int(counts))
    operands = [Operand(hole, HAND), Operand(board, BOARD), Operand(counts, "rivals", cards=False)]
    is_lazy = any(is_dask_array(operand.value) for operand in operands)
    # A block of Dask's cannot tell whether the other blocks have its board.
    shared_board = _shared_board(board) if players and is_lazy else None
    call = partial(_read_and_answer, Request(game, sampling, players, shared_board, progress, fill))
    (strengths,) = route(call, operands, [np.float64], threads)
    if sampling and is_lazy:  # each block needs random streams of its own
        numbers = Operand(_lazy_row_numbers(strengths), "the row numbers", cards=False)
        (strengths,) = route(call, [*operands, numbers], [np.float64], threads)
    return strengths


class Request(NamedTuple):
    """What holds for every row."""

    game: Game
    sampling: Sampling | None
    versus: list[Holding] | None
    shared_board: int | None  # 0 if the rows have none; None if that is yet to be seen
    progress: bool
    fill: float | None


def _read_sampling(trials: int | None, seed: Seed) -> Sampling | None:
    if trials is None:
        check_seed(seed)
        return None
    if check_count("trials", trials) > MOST_TRIALS:
        raise OptionError(f"trials must be at most {MOST_TRIALS:,}, not {trials:,}")
    return Sampling(int(trials), stream_key(seed))


def _shared_board(board: Any) -> int:
    if not is_dask_array(board):
        return _only_board(np.ravel(as_cards(board, BOARD).sets()))
    is_one = board.size == (board.shape[-1] if board.ndim and board.dtype.kind in "iu" else 1)
    return _shared_board(board.compute()) if is_one else 0


def _only_board(boards: Sets) -> int:
    """The board that all of these are, or 0."""
    return max(0, int(boards[0])) if len(boards) and (boards == boards[0]).all() else 0


def _lazy_row_numbers(lazy: Any) -> Any:
    import dask.array as da

    return da.arange(lazy.size, dtype=np.int64).reshape(lazy.shape).rechunk(lazy.chunks)


def _read_and_answer(
    request: Request,
    hole: Any,
    board: Any,
    rivals: Any,
    row_numbers: Ints | None = None,
    *,
    threads: int | None,
) -> list[Any]:
    game, sampling, _, shared_board, progress, fill = request
    deals = FillableDeals(hole, board, fill, ANY_BOARD if sampling else BOARD_SIZES)
    deals.widen(np.shape(rivals), "rivals")
    holes, boards, answered = _checked_sets(deals, threads)
    counts = checked_counts(rivals, holes, answered, deals.shape, is_sampled=sampling is not None)
    strengths = np.empty(deals.size) if fill is None else np.full(deals.size, fill)
    if sampling:
        if request.versus and shared_board is None:
            request = request._replace(shared_board=_only_board(boards))
        numbers = np.arange(deals.size) if row_numbers is None else np.array(row_numbers).ravel()
        rows, places = Rows(holes, boards, counts, numbers), np.flatnonzero(answered)
        try:
            strengths[places] = _sampled_strengths(rows.at(places), request, sampling, threads)
        except CardError as error:
            raise CardError(error.cause, row_at(int(places[error.row]), deals.shape)) from None
    else:
        some: Any = slice(None) if fill is None else answered  # a slice copies nothing
        strengths[some] = _exact_strengths(holes[some], boards[some], game, threads, progress)
    return [strengths.reshape(deals.shape) if deals.shape else strengths.item()]


def _checked_sets(
    deals: FillableDeals, threads: int | None
) -> tuple[Sets, Sets, NDArray[np.bool_]]:
    """The hands, the boards, and which rows have an answer.

    The caller's cards are read only here, as another thread may refill them at any time.
    """
    holes, boards = np.empty((2, deals.size), dtype=np.int64)
    answered = np.empty(deals.size, dtype=np.bool_)

    def read(chunk: Chunk) -> int:
        holes[chunk.rows], boards[chunk.rows] = sets = deals.sets(chunk)
        shapes, _ = shapes_of(*sets, deals.board_sizes)
        answered[chunk.rows] = has_answer = shapes != UNANSWERED
        return first_illegal((shapes != ILLEGAL) & (has_answer | deals.has_fill))

    deals.run(read, threads)
    return holes, boards, answered


def _sampled_strengths(
    rows: Rows, request: Request, sampling: Sampling, threads: int | None
) -> FloatArray:
    game, _, versus, board, progress, _ = request
    if versus is None:
        return sample_strengths(rows, sampling, game, threads, progress)
    sizes, strengths = np.bitwise_count(rows.holes), np.empty(len(rows.holes))
    for size in np.flatnonzero(np.bincount(sizes)).tolist():  # a range has hands of one size
        places, sized = np.flatnonzero(sizes == size), game._replace(hole_cards=size)
        try:
            strengths[places] = strengths_versus(
                rows.at(places), versus, board or 0, sampling, sized, threads, progress
            )
        except CardError as error:
            raise CardError(error.cause, int(places[error.row])) from None
    return strengths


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
