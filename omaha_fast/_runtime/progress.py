"""A progress bar on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec


@contextmanager
def progress_bar(label: str, total: float | None, shown: bool) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. The bar disappears when the work ends."""
    if not shown:
        yield lambda steps: None
        return

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if console.is_jupyter and not find_spec("ipywidgets"):  # rich would warn, and draw nothing
        console = Console(stderr=True, force_jupyter=False, force_terminal=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)


_to_say_when_compiling: list[str] = []


def announce_compiling(wanted: bool = True) -> None:
    """Have the first kernel that must be compiled explain the wait."""
    _to_say_when_compiling[:] = [
        "Compiling, once. `omaha-fast warm-up` does all of it ahead."
    ] * wanted


def compiling() -> None:
    while _to_say_when_compiling:
        print(_to_say_when_compiling.pop(), file=sys.stderr)
