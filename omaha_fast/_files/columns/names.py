"""What the names of columns, and the flags that name them, say about where the cards are."""

import re
from collections.abc import Sequence

from ..._cards.deck import BOARD_SIZES, FULL_BOARD, HOLE_SIZES
from ..._frames.card_columns import Group
from ..._runtime.errors import FileError, quoted
from ..options import Options

# Matched against a name in lower case, without spaces and punctuation.
_WHOSE = r"(my|our|heros?|players?|starting|private|omaha|plo)?"
_HOLE = _WHOSE + r"(hole|hand|held|pocket|holding|cards)s?(cards?)?|hero"
_BOARD = r"(final|full)?(board|community|communal|common|comm|shared|table|runout)s?(cards?)?"
_HOLE_CARD = r"(?:h|hc|c|card|(?:hole|hand|held|pocket)(?:cards?)?)([0-9])"
_BOARD_CARD = r"(?:b|bc|cc|(?:board|community|communal|shared)(?:cards?)?)([0-9])"
_STREETS = [
    r"flop(?:cards?)?([0-9]?)",
    r"(?:turn(?:card)?|4thstreet)()",
    r"(?:river(?:card)?|5thstreet)()",
]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def keys_of(names: Sequence[str]) -> list[str]:
    return list(map(_key, names))


def as_community(keys: list[str]) -> list[str]:
    """The keys with `c1` to `c5` read as community cards, if all five are there and no more."""
    numbered = [key for key in keys if re.fullmatch("c[0-9]", key)]
    if sorted(numbered) != [f"c{number + 1}" for number in range(FULL_BOARD)]:
        return keys
    return [f"b{key[1]}" if key in numbered else key for key in keys]


def _numbered(keys: list[str], pattern: str) -> Group:
    matches = [(re.fullmatch(pattern, key), column) for column, key in enumerate(keys)]
    return tuple(
        column for _, column in sorted((match[1], column) for match, column in matches if match)
    )


def _named(keys: list[str], whole: str, single: str, fewest: int) -> list[Group]:
    groups: list[Group] = [(column,) for column, key in enumerate(keys) if re.fullmatch(whole, key)]
    singles = _numbered(keys, single)
    return [*groups, singles] if len(singles) >= fewest else groups


def hole_candidates(keys: list[str]) -> list[Group]:
    return _named(keys, _HOLE, _HOLE_CARD, HOLE_SIZES[0])


def board_candidates(keys: list[str]) -> list[Group]:
    flop, turn, river = (_numbered(keys, street) for street in _STREETS)
    return _named(keys, _BOARD, _BOARD_CARD, BOARD_SIZES[0]) + [flop + turn + river] * bool(flop)


def names_board_cards(name: str) -> bool:
    """Whether this begins with the name of a part of the board."""
    return any(re.match(pattern, _key(name)) for pattern in [*_STREETS, _BOARD_CARD])


def is_header(cells: list[str], options: Options) -> bool:
    """Whether these cells name both the hands and the board, or all that the flags ask for."""
    keys = keys_of(cells)
    flags = [flag for flag in (*options.hole, options.board) if flag]
    if flags and all(columns_of(flag, cells, by_number=False) for flag in flags):
        return bool(options.board or options.equity or len(cells) > 1)
    return any(hole_candidates(way) and board_candidates(way) for way in (keys, as_community(keys)))


def columns_of(flag: str, names: Sequence[str], by_number: bool = True) -> Group:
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
            parts = [columns_of(part.strip(), names, by_number) for part in re.split("[+,]", flag)]
            if all(parts):
                return sum(parts, ())
    is_number = by_number and flag.isdecimal() and len(flag) < 9 and 1 <= int(flag) <= len(names)
    return (int(flag) - 1,) if is_number else ()
