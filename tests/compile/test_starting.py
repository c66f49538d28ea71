"""What a new process loads before its first answer."""

BATCH = "print(of.evaluate(*of.deal(30_000, seed=1))[:3].tolist())"
SCORES = "[1605, 2589, 3183]"


def test_cached_kernels_need_neither_the_compiler_nor_its_runtime(python):
    """This covers every kernel that is on disk, which after `warm-up` is all of them."""
    python(f"import omaha_fast as of; {BATCH}")
    code = f"""
import sys
import omaha_fast as of
from llvmlite.binding import address_of_symbol
from numba.core.runtime import rtsys
from omaha_fast._compile.warming import _every_kernel

called = set()
for kernel in _every_kernel().values():
    if not kernel.could_be_cached():
        kernel.compile()
        (loaded,) = kernel._run.overloads.values()
        functions = loaded.library._get_module_for_linking().functions
        called |= {{function.name for function in functions if function.is_declaration}}
assert "numba_adapt_ndarray" in called
print([name for name in called if not name.startswith("llvm.") and not address_of_symbol(name)])
{BATCH}
print(rtsys._init, "numba.np.linalg" in sys.modules)"""
    assert python(code).splitlines() == ["[]", SCORES, "False False"]


def test_kernels_and_users_code_compile_after_cached_code_has_run(python):
    python(f"import omaha_fast as of; {BATCH}")
    code = f"""
import omaha_fast as of
{BATCH}
from omaha_fast._compile.kernels import kernel
from omaha_fast._cards.indexes import next_subset
@kernel
def following(cards: int) -> int:
    return next_subset(cards, 0b1111)
print(following(0b0011))

import numba, numpy as np
print(numba.njit(lambda count: np.arange(count).sum())(5))
{BATCH}"""
    assert python(code).splitlines() == [SCORES, "5", "10", SCORES]
