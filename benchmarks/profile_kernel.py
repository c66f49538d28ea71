"""Where the batch kernel's time goes: it runs in turns with copies that leave out later steps.

Usage: python benchmarks/profile_kernel.py
"""

from functools import partial
from types import FunctionType

import numpy as np

import omaha_fast as of
from omaha_fast._cli.bench.timing import in_turns, vector_bits
from omaha_fast._compile.backend import for_users
from omaha_fast._compile.vectors import vectorised
from omaha_fast._lookup.tables import held_tables
from omaha_fast._scoring import lanes, staged

DEALS, ROUNDS = 4_000_000, 101


@vectorised(staged.Shape)
def only_check(shape, hands, place, boards, at, *_):
    hole = staged.stored(hands, place, shape.hole_cards)
    return lanes.illegal_deals(hole, staged.stored(boards, at, shape.board_cards))


@vectorised()
def no_look_up(table, notes, at, out):
    """It still reads the notes, or LLVM would drop the stage that makes them."""
    parts = (0, staged.BONUSES, staged.STRAIGHTS)
    first, second, third = (notes.after(at + part).load(8) for part in parts)
    out.after(at).store(first + second + third)


def kernel_with(**steps):
    source = staged.batch_kernel((4, 5, False)).source
    copy = FunctionType(source.__code__, vars(staged) | steps, closure=source.__closure__)
    out = np.empty(DEALS, np.uint16)
    return partial(for_users(copy), *dealt, False, held_tables("standard"), out)


if __name__ == "__main__":
    dealt = of.deal(DEALS, seed=1)
    so_far = {
        "Read and check": kernel_with(index_high=only_check, look_up_high=no_look_up),
        "Choose": kernel_with(look_up_high=no_look_up),
        "Look up": kernel_with(),
    }
    seconds = np.diff([0, *(timed.seconds for timed in in_turns(so_far, ROUNDS).values())])
    print(f"With {vector_bits()}-bit vectors")
    for step, spent in zip(so_far, seconds, strict=True):
        print(f"{step:<15}{1e9 * spent / DEALS:6.2f} ns a deal{spent / seconds.sum():6.0%}")
