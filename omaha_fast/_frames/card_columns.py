"""Hands and boards in the columns of a table."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._cards.deck import CARD_NAMES, DECK_SIZE
from .._files.columns.layout import Layout, card_count, stray_error
from .._files.columns.names import Group, keys_of, names_board_cards
from .._files.formats.source import SAMPLE_ROWS, Block
from .._inputs.arrow import from_column, is_id_list
from .._inputs.cards import Cards, narrowed
from .._inputs.notation import card_names
from .._runtime.arrow import (
    decoded,
    from_numpy,
    from_text,
    is_list,
    is_text,
    literal,
    strings,
    to_numpy,
)
from .._runtime.errors import quoted
from .cells import Column, cell_text, join_lists, joined


def card_column(ids: NDArray[Any]) -> pa.Array:
    """Rows of ids as text."""
    return from_text(card_names(ids).view(np.uint8), np.arange(len(ids) + 1) * 2 * ids.shape[1])


def _as_text(column: Column) -> pa.Array:
    """Cards as text. An id out of range stays a number, for the error to show."""
    array = decoded(column)
    if is_list(array.type):
        return join_lists(array, _as_text(array.flatten()).fill_null(literal("null")), " ")
    if not pa.types.is_integer(array.type):
        return cell_text(array)
    ids = narrowed(to_numpy(array))
    known = (ids < DECK_SIZE) & to_numpy(array.is_valid())
    return pc.coalesce(strings(CARD_NAMES).take(from_numpy(ids * known, known)), cell_text(array))


def _trimmed(texts: pa.Array) -> pa.Array:
    """A blank or null cell becomes empty."""
    return pc.utf8_trim_whitespace(texts.fill_null(literal("")))


def read_cards(table: pa.Table, group: Group, problems: dict[int, str]) -> Cards:
    """An empty cell holds no cards, but one before a filled cell is added to `problems`."""
    if len(group) == 1 and is_id_list(table.column(group[0]).type):
        return from_column(table.column(group[0]), null_is_empty=True)
    parts = [_as_text(table.column(column)) for column in group] or [pa.nulls(len(table))]
    if len(parts) == 1:
        return from_column(pa.chunked_array(parts), null_is_empty=True)

    trimmed = [_trimmed(part) for part in parts]
    filled = np.array([to_numpy(pc.binary_length(part)) > 0 for part in trimmed])
    for place, row in np.argwhere(~filled[:-1] & filled[1:]).tolist():
        empty, later = (quoted(table.field(column).name) for column in group[place : place + 2])
        problems.setdefault(row, f"the column {empty} is empty, though {later} is not")
    return from_column(pa.chunked_array([joined(trimmed, " ")]), null_is_empty=True)


def refuse_late_cards(block: Block, layout: Layout) -> None:
    """A column that was blank when the layout was chosen may turn out to hold board cards."""
    for column in layout.watched:
        values = decoded(block.table.column(column))
        is_street = names_board_cards(*keys_of([block.table.field(column).name]))
        if not (is_text(values.type) or is_list(values.type) or is_street):
            continue
        texts = _trimmed(_as_text(values))
        for row in np.flatnonzero(to_numpy(pc.binary_length(texts)))[:SAMPLE_ROWS].tolist():
            if 0 < card_count(texts[row].as_py()) <= layout.board_room:
                name = quoted(block.table.field(column).name)
                raise stray_error("the board", name, "--board", block.place(row))
