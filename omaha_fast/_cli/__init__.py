"""The `omaha-fast` command. Each command imports what it needs when it runs, so --help is quick."""

import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from .._paths.formats import closed_pipe
from .._runtime.errors import OptionError, TableError
from .._runtime.escaping import printable_lines
from .._runtime.progress import announce_compiling
from . import checks, equity, files, flops, hands, history, ranges
from .output import as_flags, on_terminal, warn

BAD_DATA, BAD_USAGE, INTERRUPTED = 1, 2, 130


class _Commands(click.Group):
    """Turns an error into a message and a status, never a traceback."""

    def main(self, args: Any = None, *more: Any, **options: Any) -> Any:
        """On Windows click would turn the player `*` into file names. `eval` expands patterns."""
        if args is None and sys.platform == "win32":
            args = list(map(os.path.expanduser, sys.argv[1:]))
        return super().main(args, *more, **options)

    def resolve_command(self, context: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(context, args)
        if command is not None:
            _refuse_repeated_flags(click.Context(command, context, name), rest)
        return name, command, rest

    def invoke(self, context: click.Context) -> Any:
        announce_compiling(on_terminal())
        try:
            with _unwinding_when_killed(), closed_pipe():
                result = super().invoke(context)
                sys.stdout.flush()
        except BrokenPipeError:  # the reader has had enough, as `| head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)
        except click.UsageError as error:  # click repeats the arguments as they were given
            raise click.UsageError(printable_lines(error.format_message()), error.ctx) from None
        except KeyboardInterrupt:
            warn("Interrupted.")
            sys.exit(INTERRUPTED)
        except (ValueError, OSError, ImportError, MemoryError, TableError) as error:
            warn(f"Error: {_message(error)}")
            sys.exit(BAD_USAGE if isinstance(error, OptionError) else BAD_DATA)
        return result


def _refuse_repeated_flags(context: click.Context, arguments: list[str]) -> None:
    """click would keep only the last value of a flag that takes one."""
    context.resilient_parsing = True  # other faults are left to the command's own parsing
    _, _, given = context.command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and times > 1:
            raise click.UsageError(
                f"{option.opts[-1]} was given {times} times, but takes one value. Give it once.",
                context,
            )


@contextmanager
def _unwinding_when_killed() -> Iterator[None]:
    """Unwinding removes a half-written file, which dying on the spot would leave."""
    stops = []
    if threading.current_thread() is threading.main_thread():
        stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    unhandled = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    for stop in unhandled:  # nohup's choice stands
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in unhandled:
            signal.signal(stop, signal.SIG_DFL)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return as_flags(str(error)) or type(error).__name__


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="omaha-fast")
def main() -> None:
    """Score Omaha hands and compute their equity. Lower scores win."""


for _command in (
    hands.hand,
    files.evaluate,
    files.deal,
    equity.equity,
    ranges.show_range,
    flops.flops,
    history.history,
    checks.bench,
    checks.verify,
    checks.warm_up,
):
    main.add_command(_command)
