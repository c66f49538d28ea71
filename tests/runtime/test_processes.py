"""Threads, forks, Ctrl-C and caches."""

import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast._lookup import tables as _tables
from omaha_fast._runtime.quota import cpu_quota
from omaha_fast._runtime.threads import run_tasks, thread_count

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
import numpy as np, omaha_fast as of
from omaha_fast._cards.sets import as_ids, to_ids
from omaha_fast._runtime.progress import announce_compiling
import contextlib, sys
announce_compiling()
assert "/site/" in of.__file__
with contextlib.redirect_stderr(sys.stdout):
    to_ids.compile()
print(*as_ids(np.array([8]), 1)[0])
"""


def test_it_works_with_nowhere_to_cache(python, installed):
    blocked = installed / "_cards" / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked / "below"))
    assert python(SCORE, PYTHONPATH=str(installed.parent), **nowhere).endswith("\n3")
    assert not list(installed.parent.parent.rglob("*.nbc"))


def test_the_cache_heals_and_never_gives_stale_or_foreign_code(python, installed, tmp_path):
    def run(**more):
        folders = {"PYTHONPATH": str(installed.parent), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        *said, answer = python(SCORE, **folders, **more).splitlines()
        return "compiled" if said else "loaded", answer

    assert run() == ("compiled", "3")
    (entry,) = tmp_path.rglob("*.nbc")
    whole = entry.read_bytes()
    for damaged in (whole[:100], whole[:2000] + bytes(500) + whole[2500:]):
        entry.write_bytes(damaged)
        assert run() == ("compiled", "3")
    assert run(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == ("compiled", "3")
    assert run() == ("loaded", "3") and len(list(tmp_path.rglob("*.nbc"))) == 2
    constants = installed / "_cards" / "deck.py"
    constants.write_text(constants.read_text() + "MOST_CARDS = 7\n")
    assert run() == ("compiled", "3")


def test_a_numba_whose_cache_has_moved_still_compiles(python):
    code = """
import warnings, numba.core.caching as caching, omaha_fast as of
del caching.IndexDataCacheFile.save
with warnings.catch_warnings(record=True) as caught:
    of.all_hands()
print(of.all_hands()[1].tolist(), "cannot use the cache" in str(caught[0].message))
"""
    assert python(code) == "[0, 1, 2, 4] True"


def test_without_the_compiler_large_calls_say_why(python):
    code = "import omaha_fast as of\ntry: of.deal(10)\nexcept ValueError as error: print(error)"
    assert "NUMBA_DISABLE_JIT" in python(code, NUMBA_DISABLE_JIT="1")


def test_warm_up_reaches_every_kernel(python):
    reached = python("""
from omaha_fast._cli import main
from omaha_fast._compile.kernels import Kernel
Kernel.compile = lambda one: print(one.__name__)
main(["warm-up"])""").split()
    sources = "".join(path.read_text("utf-8") for path in Path(of.__file__).parent.rglob("*.py"))
    declared = re.findall(r"^@kernel.*\ndef (\w+)|return kernel\((\w+)", sources, re.MULTILINE)
    assert len(declared) > 40 and {*map("".join, declared)} <= set(reached)
    assert reached.count("score_high") == 27


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000"}, 1),
        (
            "3:cpu,cpuacct:/docker/x",
            {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"},
            3,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, sys.maxsize),
    ],
)
def test_a_containers_quota_limits_the_threads(tmp_path, monkeypatch, own, files, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {
        "proc/self/cgroup": own
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cpu_quota(str(tmp_path)) == cores
    monkeypatch.setattr("omaha_fast._runtime.threads.cpu_quota", lambda: 1)
    assert thread_count(None) == 1
