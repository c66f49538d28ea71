"""Run plain Python in several processes, where threads would only take turns."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from multiprocessing import current_process
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
QUEUED = 3  # items for each helper: enough to last while the caller does one of its own


def map_in_processes(
    task: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> list[Result]:
    """The result for each item, in order. `items` is read no sooner than there is room for it.

    The caller is one of the workers, so no time is lost while its helpers start.
    """
    if workers == 1 or current_process().daemon:  # a daemon, such as a Dask worker, can start none
        return list(map(task, items))
    # Unlike multiprocessing, loky does not run the user's script again in each process.
    from loky import ProcessPoolExecutor

    helpers = workers - 1
    pool = ProcessPoolExecutor(helpers)
    results: list[Future[Result]] = []
    running: list[Future[Result]] = []
    try:
        for item in items:
            running = [result for result in running if not result.done()]
            if results and len(running) < QUEUED * helpers:  # one item alone starts no process
                results.append(pool.submit(task, item))
                running.append(results[-1])
            else:
                results.append(Future())
                results[-1].set_result(task(item))
        return [result.result() for result in results]
    finally:
        pool.shutdown(kill_workers=True)
