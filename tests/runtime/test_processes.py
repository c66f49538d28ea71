"""Threads, forks and Ctrl-C."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of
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


@pytest.mark.slow
@posix
@pytest.mark.parametrize("module", ["omaha_fast._dealing.deal", "numba"])
def test_a_fork_while_another_threads_first_call_imports(python, module):
    code = f"""
import os, signal, sys, threading, time, omaha_fast as of
reached = threading.Event()
class Slow:
    def find_spec(self, name, path, target=None):
        if name == "{module}" and not reached.is_set():
            reached.set()
            time.sleep(0.1)
def call():
    of.deal(100_000)
sys.meta_path.insert(0, Slow())
threading.Thread(target=call).start()
assert reached.wait(60)
if not os.fork():
    signal.alarm(100)
    call()
    os._exit(0)
print(os.wait()[1])
"""
    assert python(code) == "0"


@pytest.mark.slow
@posix
def test_a_fork_while_another_thread_imports_numba_which_logs(python):
    code = """
import os, signal, sys, threading, time, omaha_fast as of
signal.alarm(60)
threading.Thread(target=lambda: of.deal(100_000)).start()
while "numba.core.types" not in sys.modules:
    time.sleep(0.001)
import logging
print(os.waitpid(os.fork() or os._exit(0), 0)[1])
"""
    assert python(code) == "0"


@posix
def test_a_fork_does_not_wait_for_the_programs_own_imports(python, tmp_path):
    (tmp_path / "server.py").write_text("""
import os, threading, omaha_fast
def fork():
    print(os.waitpid(os.fork() or os._exit(0), 0)[1])
(thread := threading.Thread(target=fork)).start()
thread.join()
""")
    assert python("import server") == "0"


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


def test_loky_limits_the_threads_and_small_work_does_not_import_it(python):
    code = """
import sys, omaha_fast as of
from omaha_fast._runtime.threads import thread_count
of.evaluate("AsKsQd2c", "JsTs3h4d9c"), of.evaluate(*of.deal(5, seed=1))
of.equity(["AsKsQd2c", "AhAd7c6c"], "JsTs3h4d")
print("loky" in sys.modules)
import loky
loky.cpu_count = lambda: 37
print(thread_count(None), thread_count(None, most=5), thread_count(40))
"""
    assert python(code).split() == ["False", "37", "5", "40"]
