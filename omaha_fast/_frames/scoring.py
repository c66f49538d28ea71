"""Score a table: read its cards and bets, play the legal rows, and explain the others."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._cards.deck import HOLE_SIZES
from .._inputs.cards import CardRows
from .._inputs.faults import HAND, board_name, explain
from .._inputs.seated import TableSets
from .._inputs.stray_cards import stray_cards
from .._runtime.errors import quoted
from .bets import read_amounts
from .card_columns import Places, group_name, read_cards
from .playing import board_sizes, legal_rows, play_rows, score_one_seat
from .results import Wanted, count_categories, result_columns


class Scored(NamedTuple):
    columns: list[pa.Array]  # those of `result_fields`
    causes: dict[int, str]  # of the bad rows; unless errors are wanted, only of the first
    categories: NDArray[np.int64]  # hands, by the value of their Category


def score_frame(
    table: pa.Table, places: Places, wanted: Wanted, problems: dict[int, str], threads: int | None
) -> Scored:
    """`problems` has the causes of the rows that are bad already, and gains more."""
    hands = [read_cards(table, group, problems) for group in places.seats]
    boards = [read_cards(table, group, problems) for group in places.boards]
    causes: dict[int, str] = {}

    results = None
    if len(hands) == len(boards) == 1 and not problems:
        results = score_one_seat(hands[0], boards[0], wanted.game)
    if results is None:
        held = np.column_stack([hand.sets() for hand in hands])
        sets = TableSets(held, [board.sets() for board in boards], None, None)
        amounts = None
        if wanted.chip is not None:
            amounts = read_amounts(table, places, held > 0, wanted.chip, problems)
        legal = legal_rows(sets, wanted, problems)
        if len(boards) > 1:
            _mark_strays(boards, legal, problems, wanted.errors)
        bad_rows = np.flatnonzero(~legal)
        if len(bad_rows) and not wanted.errors:  # the run stops at the first, so play none
            bad_rows, legal = bad_rows[:1], np.zeros_like(legal)
        explained = cache(partial(_cause, _hand_names(table, places), hands, boards, sets, wanted))
        examples = _first_of_each_fault(bad_rows, sets)
        for row, example in zip(bad_rows.tolist(), examples.tolist(), strict=True):
            causes[row] = problems.get(row) or explained(example)
        results = play_rows(sets, legal, amounts, wanted, threads)

    columns = result_columns(results, causes, wanted)
    return Scored(columns, causes, count_categories(results, wanted))


def _mark_strays(
    boards: list[CardRows], legal: NDArray[np.bool_], problems: dict[int, str], every_row: bool
) -> None:
    """A row with a stray card is bad. One that is bad already keeps its own cause."""
    for row, cause in stray_cards(boards, legal.shape):
        if legal[row]:
            legal[row], problems[row] = False, cause
        if not every_row:
            break


def _first_of_each_fault(bad_rows: NDArray[np.intp], sets: TableSets) -> NDArray[np.intp]:
    """For each bad row, the row to explain in its place.

    Explaining is slow, and in a table of hand histories most rows lack the hand or the board.
    """
    examples = bad_rows.copy()
    if sets.hands.shape[1] == 1:
        hands, boards = sets.hands[bad_rows, 0], sets.boards[0][bad_rows]
        is_whole = (hands > 0) & np.isin(np.bitwise_count(hands), HOLE_SIZES)
        for alike in (hands == 0, is_whole & (boards == 0)):
            examples[alike] = bad_rows[alike][:1]
    return examples


def _hand_names(table: pa.Table, places: Places) -> list[str]:
    if len(places.seats) == 1:
        return [HAND]
    return [f"the hand in {quoted(group_name(seat, table.schema.names))}" for seat in places.seats]


def _cause(
    names: list[str],
    hands: list[CardRows],
    boards: list[CardRows],
    sets: TableSets,
    wanted: Wanted,
    row: int,
) -> str:
    """Why the cards of this row are no deal. One of several seats may be empty, as may board 2."""
    held = [hand.given((row,)) for hand in hands]
    shared = [board.given((row,)) for board in boards]
    named_hands = [
        (names[seat], cards)
        for seat, cards in enumerate(held)
        if sets.hands[row, seat] or len(hands) == 1
    ]
    named_boards = [
        (board_name(number), cards)
        for number, cards in enumerate(shared)
        if sets.boards[number][row] or number == 0
    ]
    sizes = board_sizes(wanted, contested=len(named_hands) != 1)
    cause = explain(named_hands, named_boards, None, sizes).cause
    if wanted.errors:  # the row is there to be seen
        return cause
    return f"{cause} ({', '.join(map(quoted, held + shared))})"
