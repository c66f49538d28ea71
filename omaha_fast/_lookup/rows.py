"""The table rows of many card sets."""

import numpy as np
from numpy.typing import NDArray

from .._cards.sets import Sets
from .._compile.kernels import kernel
from .one_deal import rank_row
from .tables import ScoresOut, TablesHolder


def rank_rows(sets: Sets, holder: TablesHolder) -> NDArray[np.uint16]:
    rows = np.empty(len(sets), dtype=np.uint16)
    fill_rank_rows(sets, holder, rows)
    return rows


@kernel
def fill_rank_rows(sets: Sets, holder: TablesHolder, rows: ScoresOut) -> None:
    tables = holder[0]
    for index in range(len(sets)):
        rows[index] = rank_row(sets[index], tables)
