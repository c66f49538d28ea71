"""Run plain Python in several processes, where threads would only take turns."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from multiprocessing import current_process
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
QUEUED = 3  # items for each helper: enough to last while the caller does one of its own


def map_in_processes(
    task: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """The result for each item, in order. `items` is read no sooner than there is room for it.

    The caller is one of the workers, so no time is lost while its helpers start.
    """
    if workers == 1 or not can_start_processes():
        yield from map(task, items)
        return
    helpers = workers - 1
    results: deque[Future[Result]] = deque()
    with process_pool(helpers) as pool:
        for number, item in enumerate(items):
            running = sum(not result.done() for result in results)
            if number and running < QUEUED * helpers:  # one item alone starts no process
                results.append(pool.submit(task, item))
            else:
                results.append(Future())
                results[-1].set_result(task(item))
            while results and results[0].done():
                yield results.popleft().result()
        yield from (result.result() for result in results)


def can_start_processes() -> bool:
    """A daemon, such as a Dask worker, can start none."""
    return not current_process().daemon


@contextmanager
def process_pool(count: int, environment: dict[str, str] | None = None) -> Iterator[Executor]:
    """Fresh processes, which are killed on leaving, so that Ctrl-C need not wait for a task."""
    # Unlike multiprocessing, loky does not run the user's script again in each process.
    from loky import ProcessPoolExecutor

    # A terminal sends Ctrl-C to them too, and each would print a traceback.
    ignore_ctrl_c = signal.SIGINT, signal.SIG_IGN
    pool = ProcessPoolExecutor(
        count, initializer=signal.signal, initargs=ignore_ctrl_c, env=environment
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)
