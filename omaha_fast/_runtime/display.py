"""Show results in a notebook: frames, short HTML tables, and axes to draw on."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any

from .escaping import printable

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

SHOWN_ROWS = 10


def frame(columns: dict[str, Any]) -> "pd.DataFrame":
    """What a result's `to_frame` returns."""
    return optional("pandas", "to_frame()").DataFrame(columns)


def html_table(
    caption: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    total: int,
    shown: int = SHOWN_ROWS,
) -> str:
    """What a result's `_repr_html_` returns: the first rows of `total`, with all text as text."""
    lines = [_html_row("th", headings), *(_html_row("td", row) for row in islice(rows, shown))]
    if total > shown:
        lines.append(f'<tr><td colspan="{len(headings)}">... {total:,} rows in all</td></tr>')
    # The classes keep Jupyter from typesetting what lies between a range's dollar signs.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption>{_html_text(caption)}</caption>{''.join(lines)}</table>"


def axes_for(ax: "Axes | None", size: tuple[float, float] = (7, 4.4)) -> "Axes":
    """The axes that a `plot` draws on. Users' text needs `printable` and `parse_math=False`."""
    if ax is None:
        _, ax = optional("matplotlib.pyplot", "plot()").subplots(figsize=size, layout="constrained")
    elif not hasattr(ax, "spines"):
        raise TypeError("ax must be matplotlib axes; to save, use plot().figure.savefig(path)")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def optional(module: str, needed_by: str) -> Any:
    """Import a library that the package does not require."""
    try:
        return import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        raise ImportError(f"{needed_by} needs {library}: pip install {library}") from error


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_html_text(cell)}</{tag}>' for cell in cells)}</tr>"


def _html_text(text: str) -> str:
    return escape(printable(text))
