"""Watch the columns that were blank when the layout was chosen."""

import numpy as np
import pyarrow.compute as pc

from .._frames.card_columns import as_card_text, trimmed_text
from .._frames.ids import spelt_ids
from .._runtime.arrow import decoded, is_list, is_text, to_numpy
from .._runtime.errors import quoted
from .columns.layout import Layout, card_count, stray_error
from .columns.names import keys_of, names_board_cards
from .formats.source import SAMPLE_ROWS, Block


def refuse_late_cards(block: Block, layout: Layout) -> None:
    """A column that was blank when the layout was chosen may turn out to hold board cards."""
    for column in layout.watched:
        values = decoded(block.table.column(column))
        is_street = names_board_cards(*keys_of([block.table.field(column).name]))
        if not (is_text(values.type) or is_list(values.type) or is_street):
            continue
        if is_street and layout.ids:
            values = spelt_ids(values)[0]
        texts = trimmed_text(as_card_text(values))
        for row in np.flatnonzero(to_numpy(pc.binary_length(texts)))[:SAMPLE_ROWS].tolist():
            if 0 < card_count(texts[row].as_py()) <= layout.board_room:
                name = quoted(block.table.field(column).name)
                raise stray_error("the board", name, "`board=`", block.place(row))
