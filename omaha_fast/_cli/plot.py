"""Draw two players' equity curves, and how a range hits a board."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import omaha_fast as of

from .._equity.result import short_label
from .._files.formats.writing import whole_file
from .._files.naming import naming
from .._runtime.errors import OptionError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS = 1000
COLOURS = ("#0b62a4", "#d9730d")


def check_plot(path: str) -> None:
    """Fail before the long work rather than after it."""
    try:
        from matplotlib.backend_bases import FigureCanvasBase
    except ImportError:
        raise ImportError(
            "--plot needs matplotlib: install omaha-fast with its plot extra"
        ) from None
    if Path(path).suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise OptionError(f"{path}: end the name of a plot in .png, .svg or .pdf")


def draw_curves(
    curves: "tuple[of.HandEquities, of.HandEquities]", combos: Sequence[int], board: str, path: str
) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.4), dpi=120, layout="constrained")
    axes = figure.subplots()
    share = np.linspace(0, 1, POINTS)
    for curve, count, colour in zip(curves, combos, COLOURS, strict=True):
        hand = np.searchsorted(np.cumsum(curve.weights), share).clip(max=len(curve.equity) - 1)
        hands = f"{count:,} hand{'s' * (count != 1)}"
        label = f"{short_label(curve.player)}: {curve.equity @ curve.weights:.1%} over {hands}"
        axes.plot(100 * share, 100 * curve.equity[hand], color=colour, linewidth=2, label=label)
    street = f"on {of.format_cards(board)}" if board.strip() else "before the flop"
    axes.set_title(
        f"Equity of each hand {street}" + ("" if curves[0].exact else " (sampled runouts)")
    )
    axes.set(xlim=(0, 100), ylim=(0, 101), xlabel="share of the range, best hands first (%)")
    axes.set_ylabel("equity against the other range (%)")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    for text in axes.legend(frameon=False).get_texts():
        text.set_parse_math(False)  # ranges are full of dollar signs
    _save(figure, path)


def save_plot(draw: "Callable[[Axes], object]", size: tuple[float, float], path: str) -> None:
    """Save what a result's `plot` draws. A bare Figure needs no display."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, dpi=120, layout="constrained")
    draw(figure.subplots())
    _save(figure, path)


def _save(figure: Any, path: str) -> None:
    with naming(path), whole_file(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower())
