"""Card ids that were stored as text or as floats."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._cards.deck import DECK_SIZE, NO_CARD
from .._cards.spelling import CARD_NAMES
from .._runtime.arrow import (
    decoded,
    from_numpy,
    is_list,
    is_text,
    list_lengths,
    strings,
    to_numpy,
)
from .._runtime.errors import quoted
from .card_columns import NULL_WORDS, joined_cards, without_null_words
from .cells import cell_text

_IDS = [f"{card}{ending}" for ending in ("", ".0") for card in range(DECK_SIZE)]
NO_CARD_WORDS = (f"{NO_CARD}", f"{NO_CARD}.0")
_BETWEEN = r"[\s,;|\[\](){}]+"


def id_count(value: Any) -> int:
    """The ids in a cell, or 0 if it holds anything else."""
    blanks = ("", *NULL_WORDS, *NO_CARD_WORDS)
    words = [word for word in re.split(_BETWEEN, str(value)) if word not in blanks]
    return len(words) if all(word in _IDS for word in words) else 0


def with_ids_spelt(table: pa.Table, columns: Iterable[int], problems: dict[int, str]) -> pa.Table:
    """A number that is no id is added to `problems`."""
    for number in columns:
        array, name = decoded(table.column(number)), table.field(number).name
        if pa.types.is_integer(array.type):  # these are read as they are, which is quicker
            bounds = pc.min_max(array).as_py().values()
            if all(0 <= (bound or 0) < DECK_SIZE for bound in bounds):
                continue
        spelt, wrong = spelt_ids(array)
        for row, word in wrong:
            cause = f"{quoted(word)} in the column {quoted(name)} is not a card id (0 to 51)"
            problems.setdefault(row, cause)
        table = table.set_column(number, name, spelt)
    return table


def spelt_ids(array: pa.Array) -> tuple[pa.Array, list[tuple[int, str]]]:
    """The cards as text, and the numbers that are no ids, with their rows."""
    if is_text(array.type):
        array = pc.split_pattern_regex(cell_text(array), _BETWEEN)
    words = without_null_words(cell_text(array.flatten() if is_list(array.type) else array))
    words = pc.if_else(pc.is_in(words, strings(NO_CARD_WORDS)), pa.nulls(1, words.type)[0], words)
    names = strings([*CARD_NAMES, *CARD_NAMES]).take(pc.index_in(words, strings(_IDS)))
    unknown = np.flatnonzero(to_numpy(names.is_null()) & to_numpy(words.is_valid()))
    others = words.take(from_numpy(unknown))  # spelt cards pass, as does what fails as those
    numbers = unknown[to_numpy(pc.match_substring_regex(others, r"^[-+]?[0-9.]+(e[-+][0-9]+)?$"))]
    wrong, spelt = words.take(from_numpy(numbers)).to_pylist(), pc.coalesce(names, words)
    if is_list(array.type):
        numbers = np.searchsorted(np.cumsum(list_lengths(array)), numbers, "right")
        spelt = joined_cards(array, spelt)
    return spelt, list(zip(numbers.tolist(), wrong, strict=True))
