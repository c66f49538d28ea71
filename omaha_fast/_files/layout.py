"""Tell which columns hold the hands and the board: by the flags, by names, or by contents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._deck import BOARD_SIZES, FULL_BOARD, HOLE_SIZES
from .._errors import CardError, FileError, quoted
from .._inputs.faults import read_ids
from .options import Options

Group = tuple[int, ...]  # the columns that together hold a hand or a board

# Matched against a name in lower case, without spaces and punctuation.
_WHOSE = r"(my|our|heros?|players?|starting|private|omaha|plo)?"
_HOLE = _WHOSE + r"(hole|hand|held|pocket|holding|cards)s?(cards?)?|hero"
_BOARD = r"(final|full)?(board|community|communal|common|shared|table|runout)s?(cards?)?"
_HOLE_CARD = r"(?:h|hc|c|card|(?:hole|hand|held|pocket)(?:cards?)?)([0-9])"
_BOARD_CARD = r"(?:b|bc|cc|(?:board|community|communal|shared)(?:cards?)?)([0-9])"
_STREETS = [
    r"flop(?:cards?)?([0-9]?)",
    r"(?:turn(?:card)?|4thstreet)()",
    r"(?:river(?:card)?|5thstreet)()",
]


@dataclass(frozen=True)
class Layout:
    seats: tuple[Group, ...]
    board: Group


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def card_count(value: Any) -> int:
    """The cards in a cell, or 0 if it holds anything else."""
    try:
        return len(read_ids(value, "a cell")) if isinstance(value, str | list) else 0
    except CardError:
        return 0


def _usual_count(values: Sequence[Any]) -> int:
    counts = [count for value in values if (count := card_count(value))]
    return max(counts, key=counts.count, default=0)


def _numbered(keys: list[str], pattern: str) -> Group:
    matches = [(re.fullmatch(pattern, key), column) for column, key in enumerate(keys)]
    return tuple(
        column for _, column in sorted((match[1], column) for match, column in matches if match)
    )


def _named(keys: list[str], whole: str, single: str, fewest: int) -> list[Group]:
    groups: list[Group] = [(column,) for column, key in enumerate(keys) if re.fullmatch(whole, key)]
    singles = _numbered(keys, single)
    return [*groups, singles] if len(singles) >= fewest else groups


def _hole_candidates(keys: list[str]) -> list[Group]:
    return _named(keys, _HOLE, _HOLE_CARD, HOLE_SIZES[0])


def _board_candidates(keys: list[str]) -> list[Group]:
    flop, turn, river = (_numbered(keys, street) for street in _STREETS)
    return _named(keys, _BOARD, _BOARD_CARD, BOARD_SIZES[0]) + [flop + turn + river] * bool(flop)


def is_header(cells: list[str], options: Options) -> bool:
    """Whether these cells name both the hands and the board, or all that the flags ask for."""
    keys = list(map(_key, cells))
    flags = [flag for flag in (*options.hole, options.board) if flag is not None]
    if flags and all(_columns_of(flag, cells, by_number=False) for flag in flags):
        return bool(options.board or options.equity or len(cells) > 1)
    return bool(_hole_candidates(keys) and _board_candidates(keys))


def _columns_of(flag: str, names: Sequence[str], by_number: bool = True) -> Group:
    """The columns that a flag means: a name, a number from 1, or several joined by + or commas."""
    for same in (lambda name: name == flag, lambda name: _key(name) == _key(flag) != ""):
        found = tuple(column for column, name in enumerate(names) if same(name))
        if len(found) > 1:
            raise FileError(
                f"several columns are named {quoted(flag)}; give a column's number instead"
            )
        if found and (by_number or not flag.isdecimal()):
            return found
        if re.search("[+,]", flag):
            parts = [_columns_of(part.strip(), names, by_number) for part in re.split("[+,]", flag)]
            if all(parts):
                return sum(parts, ())
    is_number = by_number and flag.isdecimal() and len(flag) < 9 and 1 <= int(flag) <= len(names)
    return (int(flag) - 1,) if is_number else ()


def group_name(group: Group, names: Sequence[str]) -> str:
    return "+".join(names[column] for column in group)


class _Finder:
    def __init__(self, names: Sequence[str], sample: Sequence[Sequence[Any]]) -> None:
        self.names, self.counts = names, [_usual_count(values) for values in sample]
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
        if not (group := _columns_of(flag, self.names)):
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

    def refuse_strays(self, group: Group, most: int, what: str, option: str) -> None:
        """An unused column of single cards may be the rest of a group that has room for it."""
        strays = self.holding(range(1, 3))
        if strays and sum(self.counts[column] for column in group) < most:
            raise FileError(
                f"{what} may or may not include {self.shown(strays)}; "
                f"name its columns with {option}, joined by +"
            )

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
    finder, keys = _Finder(names, sample), list(map(_key, names))
    seats = [finder.flagged(flag, "--hole") for flag in options.hole]
    board = () if options.board is None else finder.flagged(options.board, "--board")
    if not seats:
        # hand1 to hand4 may be four seats rather than four cards.
        named = [
            group
            for group in _hole_candidates(keys)
            if len(group) == 1 or finder.counts[group[0]] < 2
        ]
        if hole := finder.choose(named, "the hand", "--hole"):
            seats = [hole]
    board = board or finder.choose(_board_candidates(keys), "the board", "--board")
    if not seats and not board:
        hole, board = map(finder.take, finder.both_by_contents())
        seats = [hole]
    seats = seats or [finder.choose(finder.holding(HOLE_SIZES), "the hand", "--hole")]
    board = board or finder.choose(finder.holding(BOARD_SIZES), "the board", "--board")
    if not seats[0]:
        raise finder.missing("found no column of hands: name it with --hole")
    if not board and not options.equity:
        raise finder.missing("found no column of boards: name it with --board")
    if options.board is None:
        finder.refuse_strays(board, FULL_BOARD, "the board", "--board")
    if not options.hole and len(seats[0]) > 1:
        finder.refuse_strays(seats[0], HOLE_SIZES[-1], "the hand", "--hole")
    return Layout(tuple(seats), board)


def default_names(columns: int, layout: Layout | None = None) -> list[str]:
    """Names for the columns of a file that has no header."""
    names = [f"column_{number}" for number in range(1, columns + 1)]
    if layout is not None:
        holes = [(layout.seats[0], "hole")] if len(layout.seats) == 1 else []
        for group, name in [*holes, (layout.board, "board")]:
            for number, column in enumerate(group, start=1):
                names[column] = name if len(group) == 1 else f"{name[0]}{number}"
    return names
