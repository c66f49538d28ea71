"""Threads, forks, Ctrl-C and caches."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast._lookup import tables as _tables
from omaha_fast._runtime.threads import run_tasks

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and signals")


def test_no_result_depends_on_threads_or_on_other_callers():
    hole, board = of.deal(900_001, seed=1)
    expected = of.evaluate(hole, board, threads=1)
    with ThreadPoolExecutor(4) as pool:
        for scores in pool.map(
            lambda threads: of.evaluate(hole, board, threads=threads), range(1, 9)
        ):
            assert_array_equal(scores, expected)
    hole[[300_000, 600_000, 900_000]] = 0
    for threads in (1, 2, 7):
        with pytest.raises(of.CardError, match="row 300000"):
            of.evaluate(hole, board, threads=threads)


def test_results_are_collected_in_order():
    collected = []
    run_tasks(
        lambda number: sum(range(20_000 * (number % 3))) * 0 + number,
        range(200),
        5,
        collected.append,
    )
    assert collected == list(range(200))


@posix
def test_a_forked_worker_can_use_threads(python):
    code = """
import multiprocessing, omaha_fast as of
def total(_):
    return int(of.evaluate(*of.deal(600_000, seed=1), threads=2).sum())
expected = total(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(total, range(2)) == [expected] * 2)
"""
    assert python(code) == "True"


@posix
@pytest.mark.parametrize(
    "work",
    [
        "of.evaluate(np.broadcast_to(hole, (n, 4)), board, method='subsets', threads=2)",
        "of.equity(['AsAhKsKh', '*'], trials=1000 * n, method='sample', threads=2)",
    ],
)
def test_ctrl_c_stops_the_work_and_its_threads(python, work):
    code = f"""
import os, signal, threading, numpy as np, omaha_fast as of
hole, board, n = np.uint8([0, 1, 2, 3]), np.uint8([7, 8, 9, 10, 11]), 1
{work}
n = 2_000_000_000  # many minutes of work
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.3)
try:
    {work}
except KeyboardInterrupt:
    print(threading.active_count())
"""
    assert python(code) == "1"


@pytest.fixture
def installed(tmp_path):
    """A copy of the package with no compiled code."""
    package = tmp_path / "site" / "omaha_fast"
    shutil.copytree(Path(of.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(_tables.FOLDER, package / "_data", dirs_exist_ok=True)
    return package


SCORE = """
import omaha_fast as of
assert "/site/" in of.__file__
print(of.evaluate_low("As2sKdKh", "3c4d5h"))
"""


def test_it_works_with_nowhere_to_cache(python, installed):
    blocked = installed / "_scoring" / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked / "below"))
    assert python(SCORE, PYTHONPATH=str(installed.parent), **nowhere) == "1"
    assert not list(installed.parent.parent.rglob("*.nbi"))


def test_neither_a_stale_nor_a_damaged_cache_is_run(python, installed, tmp_path):
    environment = {"PYTHONPATH": str(installed.parent), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert python(SCORE, **environment) == "1"
    (compiled,) = tmp_path.rglob("*.nbc")
    os.truncate(compiled, 100)
    assert python(SCORE, **environment) == "1"
    callee = installed / "_lookup" / "one_deal.py"
    callee.write_text(callee.read_text().replace("low_ranks(hole)]", "low_ranks(hole)] + 40"))
    assert python(SCORE, **environment) == "41"
