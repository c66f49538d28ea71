"""Order the four-card hands for tables of six and ten, from seeded random tables.

First the classes are ranked by their share of the pot with every seat all in. Then they are ranked
by their mean profit, in stakes, against only those other seats that hold a hand near the top of
that ranking; a table with no such seat is left out.

Usage: python tools/build_table_orders.py  It takes about a quarter of an hour on one core.
"""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import omaha_fast as of
from omaha_fast._cards.classes import suit_patterns
from omaha_fast._cards.indexes import all_sets
from omaha_fast._cards.sets import Ids
from omaha_fast._compile.arguments import Bytes, FloatRowsOut, Floats
from omaha_fast._compile.helpers import inlined
from omaha_fast._compile.kernels import kernel
from omaha_fast._compile.primitives import lowest, popcount
from omaha_fast._lookup.tables import NO_LOW, NO_SCORE, ScoreRows
from omaha_fast._pots.splitting import share, winners
from omaha_fast._ranges.starting import hand_classes, percentiles_of, table_name
from omaha_fast._runtime.threads import run_spans

FOLDER = Path(__file__).resolve().parents[1] / "tables"
PLAYED = {6: 40, 10: 25}  # by seats: the percentage of hands that stay in
TABLES = 150_000_000, 250_000_000  # for the first ranking, and the second
TABLES_PER_TASK = 10_000


def table_order(seats: int, hilo: bool, tables: tuple[int, int] = TABLES) -> NDArray[np.uint16]:
    """For each of `hand_classes`, the number of classes that are worse."""
    shares = mean_profits(seats, hilo, np.ones(len(hand_classes(4)), np.uint8), tables[0], seed=1)
    _, levels = np.unique(shares, return_inverse=True)
    stays = percentiles_of(levels, hand_classes(4))[levels] < PLAYED[seats]
    profits = mean_profits(seats, hilo, stays.astype(np.uint8), tables[1], seed=2)
    return np.argsort(np.argsort(profits, kind="stable")).astype("<u2")


def mean_profits(seats: int, hilo: bool, stays: Bytes, tables: int, seed: int) -> Floats:
    classes = np.searchsorted(hand_classes(4), suit_patterns(all_sets(4))).astype(np.uint16)
    total = np.zeros((len(stays), 2))

    def task(span: slice) -> Floats:
        random = np.random.default_rng([seed, span.start])
        hands, boards = of.deal(span.stop - span.start, players=seats, seed=random, threads=1)
        shown, sums = of.showdown(hands, boards, hilo=hilo, threads=1), np.zeros_like(total)
        lows = np.full(shown.high.shape, NO_LOW, np.uint8) if shown.low is None else shown.low
        add_profits(classes[of.hand_index(hands)], shown.high, lows, stays, sums)
        return sums

    run_spans(task, tables, TABLES_PER_TASK, None, total.__iadd__, "Tables")
    return total[:, 0] / np.maximum(total[:, 1], 1)


@kernel
def add_profits(
    classes: ScoreRows, highs: ScoreRows, lows: Ids, stays: Bytes, sums: FloatRowsOut
) -> None:
    for table in range(len(classes)):
        staying = 0
        for seat in range(classes.shape[1]):
            staying |= stays[classes[table, seat]] << seat
        leaders = winners(highs[table], NO_SCORE, staying), winners(lows[table], NO_LOW, staying)
        for seat in range(classes.shape[1]):
            seats = staying | (1 << seat)
            if seats != (1 << seat):
                high = with_seat(leaders[0], seat, highs[table], NO_SCORE)
                low = with_seat(leaders[1], seat, lows[table], NO_LOW)
                sums[classes[table, seat], 0] += share(seat, high, low, float(popcount(seats))) - 1
                sums[classes[table, seat], 1] += 1


@inlined
def with_seat(leaders: int, seat: int, scores: Any, nothing: int) -> int:
    """The winners once `seat` has joined."""
    best = scores[lowest(leaders)] if leaders else nothing - 1
    return (leaders * (best <= scores[seat])) | ((scores[seat] <= best) << seat)


if __name__ == "__main__":
    for count, game in product(PLAYED, (False, True)):
        (FOLDER / table_name(4, game, count)).write_bytes(table_order(count, game).tobytes())
