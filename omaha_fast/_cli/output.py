"""Print tables, JSON and messages. Text is never read as markup or as terminal codes."""

import json
import math
import re
import sys
from collections.abc import Container, Iterable, Sequence
from typing import Any

from .._runtime.escaping import printable, printable_lines

BAR_WIDTH = 20


def warn(message: str) -> None:
    print(printable_lines(message), file=sys.stderr)


def on_terminal() -> bool:
    """Whether to show progress."""
    return sys.stderr.isatty()


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False, default=_as_number))


def or_null(value: float) -> float | None:
    """JSON has no NaN."""
    return None if math.isnan(value) else value


def _as_number(amount: Any) -> int | float:
    return int(amount) if amount == int(amount) else float(amount)


def bar(fraction: float) -> str:
    return _drawn("█", "#") * round(fraction * BAR_WIDTH)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int] = (0,)
) -> None:
    """Columns are set to the right, but for those in `left`. No cell is ever cut short."""
    from rich.cells import cell_len  # its tables take longer to import than a hand does to read

    lines = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = enumerate(zip(line, gaps, strict=True))
        print(
            "  ".join(
                cell + gap if at in left else gap + cell for at, (cell, gap) in cells
            ).rstrip()
        )
        if not number:
            print(_drawn("─", "-") * (sum(widths) + 2 * len(widths) - 2))


def _drawn(character: str, in_ascii: str) -> str:
    return character if "utf" in (sys.stdout.encoding or "").lower() else in_ascii


def as_flags(message: str) -> str:
    """Messages name Python's arguments, as `hole_cards=`; here they are flags."""
    message = message.replace("`method='sample'`", "`trials=`")
    return re.sub(
        r"`(\w+)=([^`]*)`", lambda m: f"--{m[1].replace('_', '-')} {m[2]}".strip(), message
    )
