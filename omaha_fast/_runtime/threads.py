"""Run tasks on threads.

Threads live for one call, so a forked child inherits no dead pool and concurrent callers share
nothing. The caller works too, and sees Ctrl-C between tasks: keep a task to tens of milliseconds.
"""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from .checks import check_count
from .progress import progress_bar

Item = TypeVar("Item")
Result = TypeVar("Result")
TASK_NANOSECONDS = 15e6


def run_tasks(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int | None,
    collect: Callable[[Result], object] = lambda result: None,
    label: str | None = None,
) -> None:
    """Run `task` on each item, passing the results to `collect` in that order.

    If tasks fail, the earliest one's error is raised, so nothing depends on the thread count.
    The caller runs the first. With a `label`, a progress bar is shown.
    """
    helper_count = thread_count(threads, most=len(items)) - 1
    if label is not None:
        with progress_bar(label, len(items), shown=True) as advance:
            run_tasks(task, items, threads, lambda result: (collect(result), advance(1)))
    elif helper_count > 0:
        _run_with_helpers(task, items, helper_count, collect)
    else:
        for item in items:
            collect(task(item))


def run_spans(
    task: Callable[[slice], Result],
    length: int,
    step: int,
    threads: int | None,
    collect: Callable[[Result], object] = lambda result: None,
    label: str | None = None,
) -> None:
    """`run_tasks` over `range(length)`, in slices of `step`."""
    starts = range(0, length, step)
    run_tasks(lambda at: task(slice(at, min(at + step, length))), starts, threads, collect, label)


def units_per_task(nanoseconds: float) -> int:
    """How many units of work, each taking this long, to do between two looks at Ctrl-C."""
    return max(1, int(TASK_NANOSECONDS / nanoseconds))


def _run_with_helpers(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    helper_count: int,
    collect: Callable[[Result], object],
) -> None:
    numbers, lock = iter(range(1, len(items))), threading.Lock()
    finished: dict[int, Result] = {}
    failed: dict[int, BaseException] = {}
    collected, stopped = 0, False

    def take() -> int | None:
        with lock:
            return None if stopped or failed else next(numbers, None)

    def work(number: int | None, caught: type[BaseException]) -> None:
        nonlocal collected
        while number is not None:
            try:
                finished[number] = task(items[number])
                with lock:
                    while collected in finished:
                        collect(finished.pop(collected))
                        collected += 1
            except caught as error:
                failed[number] = error
            number = take()

    helpers = [
        threading.Thread(target=lambda: work(take(), BaseException)) for _ in range(helper_count)
    ]
    try:
        for helper in helpers:
            helper.start()
        work(0, Exception)
    finally:
        stopped = True
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if failed:
        raise failed[min(failed)]


def thread_count(threads: int | None, most: int = sys.maxsize) -> int:
    """The threads asked for, or the cores that this process may use, but no more than `most`.

    Give `most` where the work may be small: counting cores takes an import that it need not pay.
    """
    if threads is not None:
        return min(check_count("threads", threads), most)
    if most <= 1:
        return most
    affinity = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    return min(_usable_cores(affinity), most)


@cache
def _usable_cores(affinity: int | None) -> int:
    """loky reads a container's quota from files, so it is asked once for each `affinity`."""
    from loky import cpu_count

    return int(cpu_count())


def tapering(length: int, longest: int, shortest: int, threads: int | None) -> list[int]:
    """Where to start pieces of `length` that shrink, so that the threads finish together."""
    workers = thread_count(threads, most=1 if length < 2 * shortest else sys.maxsize)
    starts, start = [], 0
    while (left := length - start) > 0:
        starts.append(start)
        fair = left if workers == 1 or left < 2 * shortest else left // (workers + 1)
        start += min(longest, max(shortest, fair))
    return starts
