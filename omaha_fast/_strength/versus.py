"""Strength against ranges, which are seated together around each row's cards.

Hands are drawn until they fit: briefly for all rows at once, then at length for each row that is
left. A row whose ranges fit too seldom even for that goes to the sampler of `equity`.
"""

from collections.abc import Sequence

import numpy as np

from .._cards.deck import BOARD_SIZES
from .._cards.spelling import text_of
from .._compile.arguments import Floats
from .._dealing.pools import make_pools
from .._dealing.streams import stream_key
from .._equity.matchup import Matchup, Participant
from .._equity.result import equities
from .._equity.sampling.sampled import sample
from .._lookup.game import Game
from .._ranges.players import Holding, build_ranges, hand_size, has_board_words, no_hand_fits
from .._ranges.range import Range, range_holding
from .._runtime.errors import CardError, RangeError, quoted
from .._runtime.threads import run_tasks
from .blocks import Rows
from .sampled import TRIALS_PER_TASK, RangeRivals, Sampling, sample_strengths

BRIEF_PATIENCE = 100
LONGEST_PATIENCE = 1 << 20
DRAWS_FOR_A_ROW = 1 << 26  # they take about as long as `equity` needs for ranges that seldom fit


def strengths_versus(
    rows: Rows,
    versus: Sequence[Holding],
    shared_board: int,
    sampling: Sampling,
    game: Game,
    threads: int | None,
    progress: bool,
) -> Floats:
    """For hands of the game's size. `shared_board` is that of every row in the batch, or 0.

    A `CardError` counts its row among these.
    """
    try:
        hand_size([int(rows.holes[0]), *versus], None)
    except CardError as error:
        raise CardError(error.cause, 0) from None
    rivals = _build_rivals(versus, game, shared_board)
    ranges = [rival.range for rival in rivals if rival.range is not None]
    rows = rows._replace(random_rivals=np.full(len(rows.holes), len(rivals) - len(ranges)))
    if not ranges:
        return sample_strengths(rows, sampling, game, threads, progress)

    brief = RangeRivals(make_pools(ranges), BRIEF_PATIENCE)
    strengths = sample_strengths(rows, sampling, game, threads, progress, brief)
    patience = min(LONGEST_PATIENCE, DRAWS_FOR_A_ROW // (sampling.trials * len(ranges)))
    patient = brief._replace(patience=patience)
    row_threads, inner_threads = (
        (threads, 1) if sampling.trials <= TRIALS_PER_TASK else (1, threads)
    )

    def try_again(row: int) -> None:
        if patience > BRIEF_PATIENCE:
            (strengths[row],) = sample_strengths(
                rows.at([row]), sampling, game, inner_threads, ranges=patient
            )
        if np.isnan(strengths[row]):
            try:
                strengths[row] = _by_equity(rows, row, rivals, sampling, game, inner_threads)
            except RangeError as error:
                raise CardError(str(error), row) from None

    left = np.flatnonzero(np.isnan(strengths)).tolist()
    run_tasks(try_again, left, row_threads, label="Seating" if progress and left else None)
    return strengths


def _build_rivals(versus: Sequence[Holding], game: Game, board: int) -> list[Participant]:
    """Each has a range, or else any hand. Ours is player 1 in messages, as it is in `equity`."""
    try:
        built = build_ranges([0, *versus], game, board)[1:]
    except RangeError:
        if board.bit_count() not in BOARD_SIZES:
            _refuse_board_words(versus, game)
        raise
    rivals = []
    for number, held in enumerate(built, start=2):
        if isinstance(held, int) and not held:
            rivals.append(Participant("*"))
            continue
        hands = held if isinstance(held, Range) else range_holding(held, game)
        if not hands:
            raise no_hand_fits(number, hands)
        rivals.append(Participant(hands.text, range=hands))
    return rivals


def _refuse_board_words(versus: Sequence[Holding], game: Game) -> None:
    for text in versus:
        if isinstance(text, str) and has_board_words(text, game.hole_cards):
            raise RangeError(
                f"the range {quoted(text)} has a word that goes by the board, so all rows must "
                "share one board of 3 to 5 cards: make a call for each board, from the flop on"
            ) from None


def _by_equity(
    rows: Rows,
    row: int,
    rivals: list[Participant],
    sampling: Sampling,
    game: Game,
    threads: int | None,
) -> float:
    hole, board = int(rows.holes[row]), int(rows.boards[row])
    matchup = Matchup((Participant(text_of(hole), known=hole), *rivals), (board,), 0, game)
    for number, (seat, size) in enumerate(zip(matchup.seats, matchup.sizes, strict=True), start=1):
        if seat.range is not None and not size:
            raise no_hand_fits(number, seat.range)
    key = stream_key(np.random.SeedSequence([sampling.key, int(rows.numbers[row])]))
    totals = sample(matchup, sampling.trials, key, threads, progress=False)
    return float(equities(totals.columns, len(matchup.seats))[0])
