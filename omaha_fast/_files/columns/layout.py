"""Tell which columns hold the hands and the board: by the flags, by names, or by contents."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._cards.deck import BOARD_SIZES, FULL_BOARD, HOLE_SIZES
from ..._frames.card_columns import (
    NULL_WORDS,
    Group,
    Places,
    as_card_text,
    group_name,
    trimmed_text,
)
from ..._frames.ids import id_count, spelt_ids
from ..._inputs.faults import read_ids
from ..._runtime.arrow import decoded, is_list, is_text, to_numpy
from ..._runtime.errors import CardError, FileError, quoted
from ..options import Options
from .names import (
    as_community,
    board_candidates,
    columns_of,
    hole_candidates,
    keys_of,
    names_board_cards,
)

SAMPLE_ROWS = 50  # looked at to tell which columns hold cards
ID_ORDER = "0 is 2c, 1 is 2d, 2 is 2h, 3 is 2s, and so on to 51, As"
# What `omaha-fast history` writes. Its hand, table and hole_cards are no cards, and its hole and
# board may be empty for many rows.
HISTORY_COLUMNS = frozenset(["site", "hand", "seat", "player", "hole", "board"])


@dataclass(frozen=True)
class Layout:
    places: Places
    ids: Group  # the columns of cards that were not spelt in the sample
    board_room: int  # how many cards a board that no flag named lacked in the sample
    watched: Group  # unused columns that were blank there, and may yet hold those cards
    guesses: tuple[str, ...]  # notes on the columns that were chosen by their contents
    notes: tuple[str, ...]


def find_layout(names: Sequence[str], sample: Sequence[Sequence[Any]], options: Options) -> Layout:
    """`sample` has the first values of each column."""
    if HISTORY_COLUMNS.issubset(names) and not options.hole and options.board is None:
        options = replace(options, hole=("hole",), board="board")
    finder = _Finder(names, sample)

    # The flags come first.
    seats = [finder.flagged(flag, "`hole=`") for flag in options.hole]
    board = finder.flagged(options.board, "`board=`") if options.board else ()
    more_boards = [finder.flagged(options.board_2, "`board_2=`")] if options.board_2 else []
    bets = tuple(finder.flagged_amount(flag, "`bet=`") for flag in options.bet)
    pot = finder.flagged_amount(options.pot, "`pot=`") if options.pot else None

    # Then the columns' names.
    holes, boards = finder.candidates(seats)
    if not seats and (hole := finder.choose(holes, "the hand", "`hole=`")):
        seats = [hole]
    if options.board is None:
        board = finder.choose(boards, "the board", "`board=`")
    by_name = set(finder.taken)

    # Then their contents.
    if not seats and not board:
        hole, board = map(finder.take, finder.both_by_contents())
        seats = [hole]
    seats = seats or [finder.choose(finder.holding(HOLE_SIZES), "the hand", "`hole=`")]
    if not board and options.board is None:
        board = finder.board_by_contents(seats, options)
    if not seats[0]:
        raise finder.missing("found no column of hands: name it with `hole=`")
    if not board and not options.equity:
        raise finder.missing("found no column of boards: name it with `board=`")
    guesses = tuple(
        f"took {finder.shown([group])} for {what}, by its contents"
        for group, what in ((seats[0], "the hand"), (board, "the board"))
        if set(group) - by_name
    )

    # No card may be left out without a word.
    room = FULL_BOARD - finder.cards_in(board) if options.board is None else 0
    if room > 0:
        finder.refuse_strays(finder.unspelt_streets(board), "the board", "`board=`")
    if not options.hole and len(seats[0]) > 1 and finder.cards_in(seats[0]) < HOLE_SIZES[-1]:
        finder.refuse_strays([], "the hand", "`hole=`")
    watched = finder.blank_columns() if room > 0 else ()

    places = Places(seats, [board, *more_boards], bets, pot)
    ids, notes = finder.id_columns([*places.seats, *places.boards])
    return Layout(places, ids, room, watched, guesses, notes)


def refuse_late_cards(table: pa.Table, layout: Layout, place: Callable[[int], str]) -> None:
    """A column that was blank when the layout was chosen may turn out to hold board cards."""
    for column in layout.watched:
        if table.column(column).null_count == len(table):
            continue
        values, name = decoded(table.column(column)), table.field(column).name
        if not (is_text(values.type) or is_list(values.type) or names_board_cards(name)):
            continue
        if layout.ids and names_board_cards(name):
            values = spelt_ids(values)[0]
        texts = trimmed_text(as_card_text(values))
        for row in np.flatnonzero(to_numpy(pc.binary_length(texts)))[:SAMPLE_ROWS].tolist():
            if 0 < card_count(texts[row].as_py()) <= layout.board_room:
                raise _stray_error("the board", quoted(name), "`board=`", place(row))


def card_count(value: Any) -> int:
    """The cards in a cell, or 0 if it holds anything else."""
    try:
        return len(read_ids(value, "a cell")) if isinstance(value, str | list) else 0
    except CardError:
        return 0


def _usual_count(values: Sequence[Any], count_in: Callable[[Any], int]) -> int:
    counts = [count for value in values if (count := count_in(value))]
    return max(counts, key=counts.count, default=0)


def _is_blank(value: Any) -> bool:
    return value == [] or str(value).strip() in ("", *NULL_WORDS)


def _stray_error(what: str, columns: str, option: str, place: str = "") -> FileError:
    return FileError(
        f"{place}{what} may or may not include {columns}; "
        f"name its columns with {option}, joined by +"
    )


class _Finder:
    """What the names and the sample say of each column, and which columns have a use already."""

    def __init__(self, names: Sequence[str], sample: Sequence[Sequence[Any]]) -> None:
        self.names, self.keys, self.sample = names, keys_of(names), sample
        self.counts = [_usual_count(values, card_count) for values in sample]
        self.taken: set[int] = set()

    def shown(self, groups: Sequence[Group]) -> str:
        return ", ".join(quoted(group_name(group, self.names), 30) for group in groups[:20])

    def missing(self, what: str) -> FileError:
        return FileError(
            f"{what}; the columns are {self.shown([(n,) for n in range(len(self.names))])}"
        )

    def take(self, group: Group) -> Group:
        if self.taken & set(group):
            raise FileError(f"the column {self.shown([group])} is used twice")
        self.taken |= set(group)
        return group

    def flagged(self, flag: str, option: str) -> Group:
        if not (group := columns_of(flag, self.names)):
            raise self.missing(f"{option} {quoted(flag)} names no column")
        return self.take(group)

    def flagged_amount(self, flag: str, option: str) -> int:
        column, *more = self.flagged(flag, option)
        if more:
            raise FileError(f"each {option} is one column, with the whole amount")
        return column

    def choose(self, groups: list[Group], what: str, option: str) -> Group:
        """The one free group, or none. Among several, `hand` may be an id: contents decide."""
        groups = [group for group in groups if not self.taken & set(group)]
        groups = [group for group in groups if self.is_spelt(group)] or groups
        groups = [group for group in groups if self.holds_cards(group)] or groups
        if len(groups) > 1:
            repeat = ", once for each seat of a showdown" if option == "`hole=`" else ""
            raise FileError(
                f"{what} could be any of {self.shown(groups)}; say which with {option}{repeat}"
            )
        return self.take(groups[0]) if groups else ()

    def holding(self, sizes: range) -> list[Group]:
        return [
            (n,) for n, count in enumerate(self.counts) if count in sizes and n not in self.taken
        ]

    def cards_in(self, group: Group) -> int:
        return sum(self.counts[n] or self.ids_in(n) or len(group) > 1 for n in group)

    def ids_in(self, column: int) -> int:
        return _usual_count(self.sample[column], id_count)

    def is_spelt(self, group: Group) -> bool:
        return any(self.counts[column] for column in group)

    def is_text(self, group: Group) -> bool:
        return any(isinstance(value, str) for column in group for value in self.sample[column])

    def candidates(self, seats: list[Group]) -> tuple[list[Group], list[Group]]:
        """The groups that are named like a hand, and like a board."""
        keys, other_way = self.keys, as_community(self.keys)
        held = seats + [group for group in hole_candidates(other_way) if self.holds_cards(group)]
        if held and not any(map(self.holds_cards, board_candidates(keys))):
            keys = other_way
        # hand1 to hand4 may be four seats rather than four cards.
        holes = [
            group for group in hole_candidates(keys) if len(group) == 1 or self.counts[group[0]] < 2
        ]
        boards = board_candidates(keys)
        if any(group not in boards for group in self.holding(HOLE_SIZES)):
            holes = [group for group in holes if not self.numbers_the_hands(group[0])]
        return holes, boards

    def holds_cards(self, group: Group) -> bool:
        """Whether there are spelt cards, or several ids."""
        return self.is_spelt(group) or self.ids_in(group[0]) * len(group) > 1

    def numbers_the_hands(self, column: int) -> bool:
        numbers = (re.fullmatch("#?[0-9]+", str(value)) for value in self.sample[column])
        return self.keys[column] == "hand" and all(numbers)

    def unspelt_streets(self, board: Group) -> list[Group]:
        """Unused columns with a street's name that hold ids, beside a board of ids."""
        if self.is_spelt(board) and self.is_text(board):
            return []
        return [
            (n,)
            for n, name in enumerate(self.names)
            if n not in self.taken and names_board_cards(name) and self.ids_in(n)
        ]

    def id_columns(self, groups: list[Group]) -> tuple[Group, tuple[str, ...]]:
        """The columns to read as ids, and a note if those were typed: other programs' differ."""
        unspelt = [group for group in groups if not self.is_spelt(group)]
        numbered = [group for group in unspelt if any(map(self.ids_in, group))]
        # Beside spelt cards a whole number is an id, even if empty cells have made it a float.
        beside = (n for group in groups if group not in unspelt for n in group)
        floats = tuple(n for n in beside if any(isinstance(one, float) for one in self.sample[n]))
        if not numbered:
            return floats, ()
        typed = [group for group in numbered if self.is_text(group)]
        note = f"read the numbers in {self.shown(typed)} as our card ids: {ID_ORDER}"
        return sum(unspelt, floats), (note,) if typed else ()

    def blank_columns(self) -> Group:
        free = (n for n in range(len(self.names)) if n not in self.taken)
        return tuple(n for n in free if all(map(_is_blank, self.sample[n])))

    def refuse_strays(self, strays: list[Group], what: str, option: str) -> None:
        """An unused column of single cards may be the rest of a group that has room for it."""
        if strays := self.holding(range(1, BOARD_SIZES[0])) + strays:
            raise _stray_error(what, self.shown(strays), option)

    def board_by_contents(self, seats: list[Group], options: Options) -> Group:
        board = self.choose(self.holding(BOARD_SIZES), "the board", "`board=`")
        if board and not options.hole and as_community(self.keys) != self.keys:
            raise FileError(
                f"{self.shown(seats)} could be the hand or the board; "
                "say which with `hole=` and `board=`"
            )
        if board and self.cards_in(board) in map(self.cards_in, seats):
            no_board = ", or pass `board=''` for none" * options.equity
            raise FileError(
                f"{self.shown([board])} could be the board or another player's hand; "
                f"name the board with `board=`{no_board}"
            )
        return board

    def both_by_contents(self) -> tuple[Group, Group]:
        """Hands come before boards, unless the counts rule that out or put it in doubt.

        Where the counts fit either order, a header that we cannot read may say the opposite.
        """
        columns = tuple(n for n, count in enumerate(self.counts) if count)
        counts = [self.counts[n] for n in columns]
        if not columns:
            raise self.missing("found no columns of cards: name them with `hole=` and `board=`")
        is_named = not all(re.fullmatch("(column)?[0-9]+", self.keys[n]) for n in columns)
        if is_named and counts in ([4, 4], [5, 5]):
            raise self.either_order(columns, 1)
        if counts in ([1] * 9, [1] * 7, [1] * 11):
            split = 6 if len(columns) == 11 else 4
            if is_named:
                raise self.either_order(columns, split)
            return columns[:split], columns[split:]
        if counts[0] in HOLE_SIZES and counts[1:] in ([3, 1], [3, 1, 1], [1] * 5):
            return columns[:1], columns[1:]
        if len(columns) == 2 and counts != [5, 4]:
            for hole, board in (columns, columns[::-1]):
                if self.counts[hole] in HOLE_SIZES and self.counts[board] in BOARD_SIZES:
                    return (hole,), (board,)
        raise FileError(
            f"cannot tell the hand from the board among {self.shown([(n,) for n in columns])}; "
            "say which with `hole=` and `board=` (a column's name or number, "
            "or several joined by +)"
        )

    def either_order(self, columns: Group, held: int) -> FileError:
        """`held` of the columns are the hand."""
        numbers = [str(column + 1) for column in columns]
        first, last = (
            f"`hole={'+'.join(hole)}` `board={'+'.join(board)}`"
            for hole, board in (
                (numbers[:held], numbers[held:]),
                (numbers[-held:], numbers[:-held]),
            )
        )
        return FileError(
            f"cannot tell the hand from the board among {self.shown([(n,) for n in columns])}; "
            f"pass {first} if the hand comes first, or {last} if the board does"
        )


def default_names(columns: int, layout: Layout | None = None) -> list[str]:
    """Names for the columns of a file that has no header."""
    names = [f"column_{number}" for number in range(1, columns + 1)]
    if layout is not None:
        seats, board = layout.places.seats, layout.places.boards[0]
        holes = [(seats[0], "hole")] if len(seats) == 1 else []
        for group, name in [*holes, (board, "board")]:
            for number, column in enumerate(group, start=1):
                names[column] = name if len(group) == 1 else f"{name[0]}{number}"
    return names
