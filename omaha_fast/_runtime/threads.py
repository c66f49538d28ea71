"""Run tasks on threads.

Threads live for one call, so a forked child inherits no dead pool and concurrent callers share
nothing. The caller works too, and sees Ctrl-C between tasks: keep a task to tens of milliseconds.
"""

import math
import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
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
    helper_count = min(thread_count(threads), len(items)) - 1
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


def thread_count(threads: int | None) -> int:
    """The threads asked for, or the cores that this process may use."""
    if threads is not None:
        return check_count("threads", threads)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, cpu_quota())


def tapering(length: int, longest: int, shortest: int, threads: int | None) -> list[int]:
    """Where to start pieces of `length` that shrink, so that the threads finish together."""
    workers, starts, start = thread_count(threads), [], 0
    while (left := length - start) > 0:
        starts.append(start)
        fair = left if workers == 1 or left < 2 * shortest else left // (workers + 1)
        start += min(longest, max(shortest, fair))
    return starts


@cache
def cpu_quota(root: str = "/") -> int:
    """The cores that Linux's control groups allow a container, which its affinity does not show.

    That is the tightest quota on this process's group and those above it, rounded up.
    """
    quota, groups = sys.maxsize, Path(root, "sys/fs/cgroup")
    for line in _read(Path(root, "proc/self/cgroup")).splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents):
            folder = groups / ("cpu" if controllers else "") / group
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            words = " ".join(_read(folder / file) for file in files).split()
            if len(words) == 2 and words[0].isdecimal():  # not "max" or -1, which are no limit
                quota = min(quota, max(1, math.ceil(int(words[0]) / int(words[1]))))
    return quota


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
