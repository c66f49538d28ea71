"""Hands and boards in the columns of a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE, NO_CARD
from .._cards.rows import narrowed
from .._cards.spelling import CARD_NAMES, card_names
from .._inputs.arrow import from_column, is_id_list
from .._inputs.cards import CardRows
from .._runtime.arrow import (
    decoded,
    from_numpy,
    from_text,
    is_list,
    literal,
    strings,
    text_bytes,
    to_numpy,
)
from .._runtime.errors import quoted
from .cells import Column, cell_text, join_lists, joined

Group = tuple[int, ...]  # the columns that together hold a hand or a board
# What R, SQL, pandas and spreadsheets write for no value.
NULL_WORDS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "\\N", "NaN", "nan", "None")


class Places(NamedTuple):
    """The columns that hold each thing."""

    seats: Sequence[Group]
    boards: Sequence[Group]  # a second one may be empty in any row
    bets: Sequence[int]  # one for each seat, or none
    pot: int | None


def card_column(ids: NDArray[Any]) -> pa.Array:
    """Rows of ids as text."""
    names = card_names(ids := narrowed(ids))
    if (ids == NO_CARD).any():
        text = names.view(np.uint8).reshape(len(ids), -1)
        bounds = np.cumsum(np.count_nonzero(text, axis=1))
        return from_text(text[text != 0], np.concatenate([[0], bounds]))
    return from_text(names.view(np.uint8), np.arange(len(ids) + 1) * 2 * ids.shape[1])


def as_card_text(column: Column) -> pa.Array:
    """Cards as text. An id out of range stays a number, for the error to show."""
    array = decoded(column)
    if is_list(array.type):
        return joined_cards(array, as_card_text(array.flatten()))
    if not pa.types.is_integer(array.type):
        return without_null_words(cell_text(array))
    ids = narrowed(to_numpy(array))
    known = (ids < DECK_SIZE) & to_numpy(array.is_valid())
    names = pc.coalesce(strings(CARD_NAMES).take(from_numpy(ids * known, known)), cell_text(array))
    return pc.if_else(from_numpy(ids == NO_CARD), pa.nulls(1, names.type)[0], names)


def joined_cards(lists: pa.Array, cards: pa.Array) -> pa.Array:
    """A text for each list, from all their `cards`. Nulls at its end are streets not dealt."""
    texts = join_lists(lists, cards.fill_null(literal("null")), " ")
    return pc.replace_substring_regex(texts, "(null *)+$", "") if cards.null_count else texts


def without_null_words(texts: pa.Array) -> pa.Array:
    data = text_bytes(texts).tobytes()
    if b"N" not in data and b"n" not in data:  # as in all cards
        return texts
    is_null = pc.is_in(pc.ascii_trim_whitespace(texts), strings(NULL_WORDS))
    return pc.if_else(is_null, pa.nulls(1, texts.type)[0], texts)


def trimmed_text(texts: pa.Array) -> pa.Array:
    """A blank or null cell becomes empty."""
    return pc.utf8_trim_whitespace(texts.fill_null(literal("")))


def read_cards(table: pa.Table, group: Group, problems: dict[int, str]) -> CardRows:
    """An empty cell holds no cards, but one before a filled cell is added to `problems`."""
    if len(group) == 1 and is_id_list(table.column(group[0]).type):
        return from_column(table.column(group[0]), null_is_empty=True)
    parts = [as_card_text(table.column(column)) for column in group] or [pa.nulls(len(table))]
    if len(parts) == 1:
        return from_column(pa.chunked_array(parts), null_is_empty=True)

    trimmed = [trimmed_text(part) for part in parts]
    filled = np.array([to_numpy(pc.binary_length(part)) > 0 for part in trimmed])
    for place, row in np.argwhere(~filled[:-1] & filled[1:]).tolist():
        empty, later = (quoted(table.field(column).name) for column in group[place : place + 2])
        problems.setdefault(row, f"the column {empty} is empty, though {later} is not")
    return from_column(pa.chunked_array([joined(trimmed, " ")]), null_is_empty=True)


def group_name(group: Group, names: Sequence[str]) -> str:
    return "+".join(names[column] for column in group)
