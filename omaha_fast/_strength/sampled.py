"""Strength by playing random deals, against random hands and the hands of ranges.

A row's trials are dealt in blocks, each from random streams of its own. So a row's estimate does
not depend on how the work is split, among threads or Dask's chunks.
"""

from typing import NamedTuple

import numpy as np

from .._cards.sets import SeatSetsOut
from .._compile.arguments import Floats, Ints, IntsOut
from .._compile.kernels import kernel
from .._compile.primitives import stack_array
from .._dealing.pools import HandPools
from .._dealing.seating import seat_rows
from .._lookup.game import Game
from .._runtime.threads import run_spans
from .blocks import BLOCK, POT, Rows, play_blocks

TRIALS_PER_TASK = 1 << 16
HEAD_START = 4  # trials' worth of draws, so that a slow start does not end a block

_seat_block = seat_rows.as_subroutine()


class Sampling(NamedTuple):
    trials: int  # for each row
    key: int


class RangeRivals(NamedTuple):
    pools: HandPools
    patience: int  # draws from each range for a trial, after which a row is given up


def sample_strengths(
    rows: Rows,
    sampling: Sampling,
    game: Game,
    threads: int | None,
    progress: bool = False,
    ranges: RangeRivals | None = None,
) -> Floats:
    """Each row's mean share of the pot, or NaN where the ranges were given up."""
    per_row, won = -(-sampling.trials // BLOCK), np.zeros(len(rows.holes))
    order = _by_shape(rows)

    def task(span: slice) -> tuple[Ints, Floats]:
        place, block = np.divmod(np.arange(span.start, span.stop), per_row)
        row = order[place]
        blocks = rows.at(row)._replace(numbers=rows.numbers[row] * per_row + block)
        lengths = np.minimum(BLOCK, sampling.trials - block * BLOCK)
        seated = np.empty((ranges.pools.ranges if ranges else 0, lengths.sum()), np.int64)
        if ranges:
            seat_blocks(blocks, sampling.key, *ranges, lengths, seated)
        points = np.empty(len(row), np.int64)
        play_blocks(blocks, sampling.key, lengths, seated, game.hilo, game.holder, points)
        return row, np.where(lengths > 0, points, np.nan)

    step = TRIALS_PER_TASK // min(sampling.trials, BLOCK)
    label = "Sampling" if progress else None
    run_spans(task, len(won) * per_row, step, threads, lambda part: np.add.at(won, *part), label)
    return won / (POT * sampling.trials)


def _by_shape(rows: Rows) -> Ints:
    """An order in which rows that can be played together are neighbours."""
    return np.lexsort(
        [
            np.bitwise_count(rows.holes),
            np.bitwise_count(rows.boards),
            rows.random_rivals.astype(np.uint8),
        ]
    )


@kernel
def seat_blocks(
    blocks: Rows, key: int, pools: HandPools, patience: int, lengths: IntsOut, seated: SeatSetsOut
) -> None:
    """Fill seated[range, trial], block after block. One that is given up gets a length of 0.

    How many draws fail says nothing about the hands that fit, so giving up biases no other block.
    """
    taken, start = stack_array(BLOCK, np.int64), 0
    for block in range(len(lengths)):
        length, gone = lengths[block], blocks.holes[block] | blocks.boards[block]
        stream, out = blocks.numbers[block], seated[:, start : start + length]
        found, _ = _seat_block(  # the key itself is for the other cards
            ~key, stream, HEAD_START * patience, patience, pools, gone, taken[:length], out
        )
        lengths[block] = length if found == length else 0
        start += lengths[block]
