"""Check and sample one hand that users' numba code passes, with numbers of any type and size."""

from typing import Any

import numpy as np

from .._cards.any_ids import read_deal
from .._compile.helpers import inlined
from .._dealing.streams import new_stream
from .._lookup.tables import TablesHolder
from .._pots.one_table import amount
from .blocks import BLOCK, CARDS_FOR_HANDS, MOST_TRIALS, POT, play_block

NO_RANGES = np.zeros((0, 0), dtype=np.int64)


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
    points = 0
    for start in range(0, total, BLOCK):
        number, length = start // BLOCK, min(BLOCK, total - start)
        points += play_block(
            key, number, length, held, shared, others, NO_RANGES, bool(hilo), holder
        )
    return points / (POT * total)
