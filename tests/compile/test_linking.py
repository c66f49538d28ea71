"""Kernels and users' code are linked in one process, and may have helpers in common."""

SHARED_HELPER = """
import numba
from omaha_fast._compile.backend import OPTIONS, KernelCompiler
from omaha_fast._equity.tally import DEALS, new_tally, settle_slot

def settle_three(tally, slot):  # the helper is too large to be inlined three times
    settle_slot(tally, slot)
    settle_slot(tally, slot + 1)
    settle_slot(tally, slot + 2)

for options in ({"pipeline_class": KernelCompiler}, {}):  # as a kernel, then as a user's function
    tally = new_tally(2)
    tally.outcomes[:3], tally.weights[:3] = 1, [1, 2, 4]
    numba.njit(**options, **OPTIONS)(settle_three)(tally, 0)
    print(tally.totals[0, DEALS])
"""


def test_users_code_does_not_call_a_kernels_own_copy_of_a_helper(python):
    assert python(SHARED_HELPER).split() == ["7.0", "7.0"]
