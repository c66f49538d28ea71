"""Where the batch kernel's time goes: it runs in turns with copies that leave out later stages.

Usage: python benchmarks/profile_kernel.py
"""

from functools import partial
from types import FunctionType

import numpy as np

import omaha_fast as of
from omaha_fast._cli.bench.timing import in_turns
from omaha_fast._compile.backend import for_users
from omaha_fast._compile.helpers import inlined
from omaha_fast._lookup.tables import held_tables
from omaha_fast._scoring import staged

DEALS, ROUNDS = 4_000_000, 101


# Each reads one entry that is not known beforehand, or LLVM would drop the stage that wrote them.
@inlined
def no_look_up(table, rows, pairs, hole_cards, size, out):
    out[0] = rows[size >> 1] + pairs[size >> 1]


@inlined
def no_flushes(masks, groups, places):
    return np.int64(masks[groups >> 1] == 0xFFFFFFFF)


def kernel_with(**stages):
    source = staged.high_kernel(staged.Shape(4, 5)).source
    copy = FunctionType(source.__code__, vars(staged) | stages, closure=source.__closure__)
    out = np.empty(DEALS, np.uint16)
    return partial(for_users(copy), *dealt, held_tables("standard"), staged.NOT_FOLDED, out)


if __name__ == "__main__":
    dealt = of.deal(DEALS, seed=1)
    so_far = {
        "Index": kernel_with(look_up=no_look_up, list_set_bits=no_flushes),
        "Look up": kernel_with(list_set_bits=no_flushes),
        "Flushes": kernel_with(),
    }
    seconds = np.diff([0, *(timed.seconds for timed in in_turns(so_far, ROUNDS).values())])
    for stage, spent in zip(so_far, seconds, strict=True):
        print(f"{stage:<8}{1e9 * spent / DEALS:6.2f} ns a deal{spent / seconds.sum():6.0%}")
