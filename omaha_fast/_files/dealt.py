"""Write random deals to a file."""

import numpy as np
import pyarrow as pa

from .._cards.deck import FULL_BOARD
from .._dealing.deal import deal_in_parts
from .._frames.card_columns import card_column
from .._paths.formats import output_format
from .._paths.messages import naming, shown_name
from .._paths.whole_file import whole_file
from .._runtime.arrow import TEXT
from .._runtime.progress import progress_bar
from .formats.npy_writing import write_header
from .formats.source import ROWS_PER_BLOCK
from .formats.writing import OutputRows, open_writer


def write_deals(
    rows: int,
    output: str,
    asked_format: str | None,
    hole_cards: int,
    board_cards: int,
    seed: int | None,
    progress: bool,
) -> None:
    parts = deal_in_parts(rows, 4 * ROWS_PER_BLOCK, hole_cards, board_cards, seed)
    with progress_bar("Dealing", rows, progress) as advance:
        if output_format(output, asked_format)[0] != "npy":
            schema = pa.schema([("hole", TEXT), ("board", TEXT)])
            with open_writer(output, asked_format, schema) as writer:
                for dealt in parts:
                    table = pa.Table.from_arrays(list(map(card_column, dealt)), schema=schema)
                    writer.write(writer.render(OutputRows(table)))
                    advance(len(table))
            return
        with naming(shown_name(output, "stdout")), whole_file(output) as file:
            if board_cards == FULL_BOARD:
                write_header(file, np.dtype(np.uint8), (rows, hole_cards + board_cards))
            else:  # plain rows would be read back with the last five ids as the board
                fields = [("hole", np.uint8, hole_cards), ("board", np.uint8, board_cards)]
                write_header(file, np.dtype(fields), (rows,))
            for dealt in parts:
                file.write(np.hstack(dealt).tobytes())
                advance(len(dealt[0]))
