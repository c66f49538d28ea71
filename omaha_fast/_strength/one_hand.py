"""Check and sample one hand that users' numba code passes, with numbers of any type and size."""

from typing import Any

import numpy as np

from .._cards.any_ids import read_deal
from .._compile.helpers import inlined
from .._compile.primitives import stack_array
from .._dealing.streams import new_stream
from .._lookup.tables import TablesHolder
from .._pots.one_table import amount
from .blocks import BLOCK, CARDS_FOR_HANDS, MOST_TRIALS, POT, Rows, play_blocks

NO_RANGES = np.zeros((0, 0), dtype=np.int64)

_play_blocks = play_blocks.as_subroutine()


@inlined
def sample_one_hand(
    hole: Any, board: Any, rivals: Any, trials: Any, seed: Any, hilo: bool, holder: TablesHolder
) -> float:
    """The hand's mean share of the pot, or NaN."""
    legal, held, shared = read_deal(hole, board, fewest_board=0)
    others, total = amount(rivals), amount(trials)
    if not (legal and 1 <= others < CARDS_FOR_HANDS // len(hole) and 1 <= total <= MOST_TRIALS):
        return np.nan
    key: Any = np.int64(new_stream(seed | 0, 0))  # `| 0` does not compile for a float
    columns = stack_array(4, np.int64)
    columns[0], columns[1], columns[2] = held, shared, others
    block = Rows(columns[0:1], columns[1:2], columns[2:3], columns[3:4])
    length, won, points = stack_array(1, np.int64), stack_array(1, np.int64), 0
    for start in range(0, total, BLOCK):
        block.numbers[0], length[0] = start // BLOCK, min(BLOCK, total - start)
        _play_blocks(block, key, length, NO_RANGES, bool(hilo), holder, won)
        points += won[0]
    return points / (POT * total)
