"""Make a fork wait while another thread loads or compiles our code.

A child inherits every lock as it stands, but only the thread that forked. So a module that another
thread was importing, or the compiler that it was using, would stay locked in the child for good.
"""

import _imp

# Later hooks run first. If logging's held its lock, the import that we wait for could not end.
import logging  # noqa: F401
import os
import sys
import threading
import time
from contextlib import AbstractContextManager, ExitStack
from types import FrameType
from typing import Any

PACKAGE = __name__.partition(".")[0]

locks: list[AbstractContextManager[Any]] = []  # that no other thread may hold during a fork
_held = threading.local()


def _before_fork() -> None:
    while True:
        _held.locks = held = ExitStack()
        known = locks.copy()
        for lock in known:
            held.enter_context(lock)
        _imp.acquire_lock()  # now no thread can begin an import
        held.callback(_imp.release_lock)
        frames = sys._current_frames()
        del frames[threading.get_ident()]
        if known == locks and not any(map(_imports_for_us, frames.values())):
            return
        held.close()
        time.sleep(0.01)


def _after_fork() -> None:
    if hasattr(_held, "locks"):  # not so if this module was imported while the fork began
        _held.locks.close()


def _imports_for_us(frame: FrameType | None) -> bool:
    """Whether a thread is importing one of our modules, or any module within one of our calls.

    Other imports are not waited for: a program's own may last as long as it runs.
    """
    importing = False
    while frame is not None:
        module = frame.f_globals.get("__name__")
        if module == "importlib._bootstrap":
            importing, module = True, frame.f_locals.get("name")
        if importing and str(module).partition(".")[0] == PACKAGE:
            return True
        frame = frame.f_back
    return False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
