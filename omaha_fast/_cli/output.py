"""Print tables, JSON and messages. Text is never read as markup or as terminal codes."""

import json
import re
import sys
from collections.abc import Container, Iterable, Sequence
from typing import Any

BAR_WIDTH = 20


def printable(text: str) -> str:
    return "".join(
        character if character.isprintable() or character == "\n" else ascii(character)[1:-1]
        for character in text
    )


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def on_terminal() -> bool:
    """Whether to show progress."""
    return sys.stderr.isatty()


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def bar(fraction: float) -> str:
    full = "█" if "utf" in (sys.stdout.encoding or "").lower() else "#"
    return full * round(fraction * BAR_WIDTH)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int] = (0,)
) -> None:
    """Columns are set to the right, but for those in `left`. No cell is ever cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for number, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="left" if number in left else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=1000)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def as_flags(message: str) -> str:
    """Messages name Python's arguments, as `hole_cards=`; here they are flags."""
    message = message.replace("`method='sample'`", "`trials=`")
    return re.sub(
        r"`(\w+)=([^`]*)`", lambda m: f"--{m[1].replace('_', '-')} {m[2]}".strip(), message
    )
