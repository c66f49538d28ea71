"""Tell which columns hold the hands and the board: by the flags, by names, or by contents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._deck import BOARD_SIZES, FULL_BOARD, HOLE_SIZES
from .._errors import CardError, FileError, quoted
from .._inputs.faults import is_id, read_ids
from .column_names import (
    Group,
    board_candidates,
    columns_of,
    group_name,
    hole_candidates,
    keys_of,
    names_board_cards,
)
from .options import Options

_TWO_MEANINGS = ("hand", "table")  # also a hand's number and a table's name


@dataclass(frozen=True)
class Layout:
    seats: tuple[Group, ...]
    board: Group
    notes: tuple[str, ...] = ()  # on the columns that were chosen by their contents


def card_count(value: Any) -> int:
    """The cards in a cell, or 0 if it holds anything else."""
    try:
        return len(read_ids(value, "a cell")) if isinstance(value, str | list) else 0
    except CardError:
        return 0


def _usual_count(values: Sequence[Any]) -> int:
    counts = [count for value in values if (count := card_count(value))]
    return max(counts, key=counts.count, default=0)


def _other_values(values: Sequence[Any]) -> list[str]:
    """The cells that are not blank and hold no cards, in any form."""
    others = [value for value in values if not (card_count(value) or is_id(value))]
    return [str(value) for value in others if value is not None and str(value).strip()]


class _Finder:
    def __init__(self, names: Sequence[str], sample: Sequence[Sequence[Any]]) -> None:
        self.names, self.keys, self.sample = names, keys_of(names), sample
        self.counts = [_usual_count(values) for values in sample]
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

    def choose(self, groups: list[Group], what: str, option: str) -> Group:
        """The one free group, or none. Among several, `hand` may be an id: contents decide."""
        groups = [group for group in groups if not self.taken & set(group)]
        if len(groups) > 1:
            groups = [group for group in groups if any(self.counts[n] for n in group)] or groups
        if len(groups) > 1:
            repeat = ", once for each seat of a showdown" if option == "--hole" else ""
            raise FileError(
                f"{what} could be any of {self.shown(groups)}; say which with {option}{repeat}"
            )
        return self.take(groups[0]) if groups else ()

    def holding(self, sizes: range) -> list[Group]:
        return [
            (n,) for n, count in enumerate(self.counts) if count in sizes and n not in self.taken
        ]

    def cards_in(self, group: Group) -> int:
        """A column with no spelt cards may hold one id a row."""
        return sum(
            self.counts[n] or any(map(is_id, self.sample[n])) or len(group) > 1 for n in group
        )

    def named(self, groups: list[Group], sizes: range, rivals: list[Group]) -> list[Group]:
        """`groups`, less a name with two meanings whose cards are plainly in another column."""
        if not any(group not in rivals for group in self.holding(sizes)):
            return groups

        def means_no_cards(column: int) -> bool:
            filled = all(value not in (None, "") for value in self.sample[column])
            return self.keys[column] in _TWO_MEANINGS and filled and not self.counts[column]

        return [group for group in groups if not means_no_cards(group[0])]

    def is_stray(self, column: int) -> bool:
        """Whether an unused column may hold single cards. One other word may stand for none."""
        others = set(_other_values(self.sample[column]))
        is_street = names_board_cards(self.keys[column])
        if self.counts[column]:
            return self.counts[column] < BOARD_SIZES[0] and (is_street or len(others) <= 1)
        return is_street and bool(self.sample[column]) and len(others) <= 1

    def refuse_strays(self, group: Group, most: int, what: str, option: str) -> None:
        """An unused column of single cards may be the rest of a group that has room for it."""
        strays = [(n,) for n in range(len(self.names)) if n not in self.taken and self.is_stray(n)]
        if strays and self.cards_in(group) < most:
            raise FileError(
                f"{what} may or may not include {self.shown(strays)}; "
                f"name its columns with {option}, joined by +"
            )

    def board_by_contents(self, seats: list[Group], options: Options) -> Group:
        board = self.choose(self.holding(BOARD_SIZES), "the board", "--board")
        if board and self.cards_in(board) in map(self.cards_in, seats):
            no_board = ", or pass --board '' for none" * options.equity
            raise FileError(
                f"{self.shown([board])} could be the board or another player's hand; "
                f"name the board with --board{no_board}"
            )
        return board

    def both_by_contents(self) -> tuple[Group, Group]:
        """Hands come before boards, unless the counts rule that out or put it in doubt."""
        columns = tuple(n for n, count in enumerate(self.counts) if count)
        counts = [self.counts[n] for n in columns]
        if not columns:
            raise self.missing("found no columns of cards: name them with --hole and --board")
        if counts in ([1] * 9, [1] * 7, [1] * 11):
            split = 6 if len(columns) == 11 else 4
            return columns[:split], columns[split:]
        if counts[0] in HOLE_SIZES and counts[1:] in ([3, 1], [3, 1, 1], [1] * 5):
            return columns[:1], columns[1:]
        if len(columns) == 2 and counts != [5, 4]:
            for hole, board in (columns, columns[::-1]):
                if self.counts[hole] in HOLE_SIZES and self.counts[board] in BOARD_SIZES:
                    return (hole,), (board,)
        raise FileError(
            f"cannot tell the hand from the board among {self.shown([(n,) for n in columns])}; "
            "say which with --hole and --board (a column's name or number, or several joined by +)"
        )


def find_layout(names: Sequence[str], sample: Sequence[Sequence[Any]], options: Options) -> Layout:
    """`sample` has the first values of each column."""
    finder = _Finder(names, sample)
    holes, boards = hole_candidates(finder.keys), board_candidates(finder.keys)
    seats = [finder.flagged(flag, "--hole") for flag in options.hole]
    board = finder.flagged(options.board, "--board") if options.board else ()
    if not seats:
        # hand1 to hand4 may be four seats rather than four cards.
        holes = [group for group in holes if len(group) == 1 or finder.counts[group[0]] < 2]
        if hole := finder.choose(finder.named(holes, HOLE_SIZES, boards), "the hand", "--hole"):
            seats = [hole]
    if options.board is None:
        board = finder.choose(finder.named(boards, BOARD_SIZES, holes), "the board", "--board")

    by_name = set(finder.taken)
    if not seats and not board:
        hole, board = map(finder.take, finder.both_by_contents())
        seats = [hole]
    seats = seats or [finder.choose(finder.holding(HOLE_SIZES), "the hand", "--hole")]
    if not board and options.board is None:
        board = finder.board_by_contents(seats, options)
    if not seats[0]:
        raise finder.missing("found no column of hands: name it with --hole")
    if not board and not options.equity:
        raise finder.missing("found no column of boards: name it with --board")
    if options.board is None:
        finder.refuse_strays(board, FULL_BOARD, "the board", "--board")
    if not options.hole and len(seats[0]) > 1:
        finder.refuse_strays(seats[0], HOLE_SIZES[-1], "the hand", "--hole")
    notes = [
        f"took {finder.shown([group])} for {what}, by its contents"
        for group, what in ((seats[0], "the hand"), (board, "the board"))
        if set(group) - by_name
    ]
    return Layout(tuple(seats), board, tuple(notes))


def default_names(columns: int, layout: Layout | None = None) -> list[str]:
    """Names for the columns of a file that has no header."""
    names = [f"column_{number}" for number in range(1, columns + 1)]
    if layout is not None:
        holes = [(layout.seats[0], "hole")] if len(layout.seats) == 1 else []
        for group, name in [*holes, (layout.board, "board")]:
            for number, column in enumerate(group, start=1):
                names[column] = name if len(group) == 1 else f"{name[0]}{number}"
    return names
