"""Run numbered tasks on threads.

Threads live for one call, so a forked child inherits no dead pool and concurrent callers share
nothing. The caller works too, and sees Ctrl-C between tasks: keep a task to tens of milliseconds.
"""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from .checks import check_count
from .progress import progress_bar

Result = TypeVar("Result")
TASK_NANOSECONDS = 15e6


def thread_count(threads: int | None) -> int:
    """The threads asked for, or the cores that this process may use."""
    if threads is not None:
        return check_count("threads", threads)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tapering(length: int, longest: int, shortest: int, threads: int | None) -> list[int]:
    """Where to start pieces of `length` that shrink, so that the threads finish together."""
    workers, starts, start = thread_count(threads), [], 0
    while (left := length - start) > 0:
        starts.append(start)
        fair = left if workers == 1 or left < 2 * shortest else left // (workers + 1)
        start += min(longest, max(shortest, fair))
    return starts


def run_tasks(
    task: Callable[[int], Result],
    count: int,
    threads: int | None,
    collect: Callable[[Result], object] = lambda result: None,
    label: str | None = None,
) -> None:
    """Run `task(0)` to `task(count - 1)`, passing the results to `collect` in that order.

    If tasks fail, the earliest one's error is raised, so nothing depends on the thread count.
    The caller runs task 0. With a `label`, a progress bar is shown.
    """
    helper_count = min(thread_count(threads), count) - 1
    if label is None:
        return _run(task, count, helper_count, collect)
    with progress_bar(label, count, shown=True) as advance:
        _run(task, count, helper_count, lambda result: (collect(result), advance(1)))


def run_calls(
    calls: Sequence[Callable[[], Result]],
    threads: int | None,
    collect: Callable[[Result], object],
    label: str | None = None,
) -> None:
    """`run_tasks`, for tasks that are calls."""
    run_tasks(lambda number: calls[number](), len(calls), threads, collect, label)


def _run(
    task: Callable[[int], Result],
    count: int,
    helper_count: int,
    collect: Callable[[Result], object],
) -> None:
    if helper_count < 1:
        for number in range(count):
            collect(task(number))
        return

    numbers = iter(range(1, count))
    lock = threading.Lock()
    finished: dict[int, Result] = {}
    failed: dict[int, BaseException] = {}
    collected = 0
    stopped = False

    def take() -> int | None:
        with lock:
            return None if stopped or failed else next(numbers, None)

    def work(number: int | None, caught: type[BaseException]) -> None:
        nonlocal collected
        while number is not None:
            try:
                finished[number] = task(number)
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
