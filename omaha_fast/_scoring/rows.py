"""Kernels that take card sets one deal at a time, so that deals of any sizes may mix.

Those that check return their first illegal row, or ALL_LEGAL.
"""

from .._cards.deck import ALL_LEGAL
from .._cards.legality import is_deal
from .._cards.sets import Sets
from .._compile.arguments import BytesOut
from .._compile.kernels import kernel
from .._lookup.one_deal import high, low
from .._lookup.tables import ScoresOut, Tables


@kernel
def score_highs(holes: Sets, boards: Sets, tables: Tables, out: ScoresOut) -> int:
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        out[row] = high(holes[row], boards[row], tables)
    return ALL_LEGAL


@kernel
def score_lows(holes: Sets, boards: Sets, tables: Tables, out: BytesOut) -> int:
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        out[row] = low(holes[row], boards[row], tables)
    return ALL_LEGAL
