"""Find, check and load the tables that build_tables.py writes. docs/tables.md has the layouts."""

import hashlib
import io
from functools import cache
from math import comb
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE, RANKS, RULES
from .._compile.arguments import Array
from .._runtime.checks import check_choice
from .._runtime.errors import TableError

WORST_SCORE = 7462
NO_SCORE = 0xFFFF  # loses to every score
WORST_LOW = 56
NO_LOW = 255

# The rank multisets of each size 0 to 6 follow one another; FIRST_ROW[size] is where they begin.
FIRST_ROW = tuple(comb(len(RANKS) - 1 + size, len(RANKS)) for size in range(8))
BOARD_ROWS = FIRST_ROW[6]
PAIRS = 91  # of hole ranks
ROW_WIDTH = 96  # three whole cache lines; the columns after PAIRS hold NO_SCORE
# Summed over ascending cards, card_keys[place, id] gives their row, and above it a count of each
# suit in four bits.
SUIT_COUNTS = 16
HUGE_PAGE = 2 << 20

# One record reaches a kernel as one pointer, with every shape known at compile time. The layout
# is part of its numba type, so users' cached code is recompiled when a field changes: rename a
# field whenever its meaning changes.
FOLDED = np.dtype(
    [
        ("unsuited", np.uint16, (BOARD_ROWS, ROW_WIDTH)),
        ("suited", np.uint16, (BOARD_ROWS, ROW_WIDTH)),
        ("low", np.uint8, (256, 256)),
        ("card_keys", np.uint32, (8, 64)),
        ("wheel", np.uint8),  # 1 if A-2-3-4-5 is a straight
    ],
    align=True,
)
Tables = Annotated[Any, FOLDED]
# The array that holds the record, for small calls: numba takes it over a microsecond sooner.
TablesHolder = Annotated[Any, Array(FOLDED)]
Scores = Annotated[NDArray[np.uint16], Array(np.uint16)]
ScoresOut = Annotated[NDArray[np.uint16], Array(np.uint16, writable=True)]
ScoreRows = Annotated[NDArray[np.uint16], Array(np.uint16, 2)]
ScoreRowsOut = Annotated[NDArray[np.uint16], Array(np.uint16, 2, writable=True)]

_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED = (_PACKAGE / "_data").is_dir() or not (_PACKAGE.parent / "build_tables.py").exists()
FOLDER = _PACKAGE / "_data" if _INSTALLED else _PACKAGE.parent / "tables"
_REMEDY = (
    "Reinstall omaha-fast with `pip install --force-reinstall` to rebuild the tables."
    if _INSTALLED
    else "Rebuild the tables with `python build_tables.py`."
)


def row_term(place: int, rank: int) -> int:
    """What the rank at this place among ascending ranks adds to their row."""
    return FIRST_ROW[place + 1] - FIRST_ROW[place] + comb(rank + place, place + 1)


def _read(name: str) -> bytes:
    try:
        return (FOLDER / name).read_bytes()
    except OSError as error:
        raise TableError(f"Cannot read {FOLDER / name}: {error.strerror}. {_REMEDY}") from None


def manifest() -> dict[str, str]:
    """The SHA-256 sum of each table, by file name."""
    words = _read("SHA256SUMS").decode(errors="replace").split()
    return dict(zip(words[1::2], words[::2], strict=False))


def read_checked(name: str) -> bytes:
    content = _read(name)
    if hashlib.sha256(content).hexdigest() != manifest().get(name):
        raise TableError(f"{FOLDER / name} is damaged: its checksum is wrong. {_REMEDY}")
    return content


def _load(name: str) -> NDArray[Any]:
    table = np.load(io.BytesIO(read_checked(name)))
    table.flags.writeable = False
    return table


def on_huge_pages(size: int) -> NDArray[np.uint8]:
    # numpy asks for huge pages for an allocation of two or more; aligned, a table spans the fewest.
    memory = np.zeros(size + 2 * HUGE_PAGE, dtype=np.uint8)
    return memory[(-memory.ctypes.data) % HUGE_PAGE :][:size]


def five_card(rules: str) -> NDArray[np.uint16]:
    """The score of every five-card hand, by its perfect hash."""
    return five_card_and_none(rules)[:-1]


@cache
def five_card_and_none(rules: str) -> NDArray[np.uint16]:
    """`five_card`, and then NO_SCORE, for a kernel to look up where there is no hand."""
    scores = _load(f"five-card.{check_rules(rules)}.npy")
    table = on_huge_pages(scores.nbytes + scores.itemsize).view(np.uint16)
    table[:-1], table[-1] = scores, NO_SCORE
    table.flags.writeable = False
    return table


@cache
def meanings(rules: str) -> NDArray[np.uint8]:
    """[score - 1]: the category, then the five ranks in the order in which they decide."""
    return _load(f"meanings.{check_rules(rules)}.npy")


@cache
def folded(rules: str) -> np.void:
    """The folded tables, as one read-only FOLDED record."""
    return held_tables(rules)[0]


@cache
def held_tables(rules: str) -> NDArray[np.void]:
    tables = on_huge_pages(FOLDED.itemsize).view((np.record, FOLDED))  # fields by name
    for field in ("unsuited", "suited"):
        tables[field][0, :, :PAIRS] = _load(f"{field}.{check_rules(rules)}.npy")
        tables[field][0, :, PAIRS:] = NO_SCORE
    tables["low"][0] = _load("low.npy")
    tables["wheel"] = rules == "standard"
    for place in range(len(FIRST_ROW) - 1):
        keys = [
            row_term(place, card // 4) | (1 << (SUIT_COUNTS + 4 * (card % 4)))
            for card in range(DECK_SIZE)
        ]
        tables["card_keys"][0, place, :DECK_SIZE] = keys
    tables.flags.writeable = False
    return tables


def check_rules(rules: str) -> str:
    return check_choice("rules", rules, RULES)
