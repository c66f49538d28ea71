"""Save what a result draws."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import omaha_fast as of

from .._paths.messages import naming
from .._paths.whole_file import whole_file
from .._runtime.errors import OptionError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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


def draw_curves(curves: "Sequence[of.HandEquities]", board: str, path: str) -> None:
    street = f"on {of.format_cards(board)}" if board.strip() else "before the flop"
    sampled = "" if curves[0].exact else " (sampled runouts)"

    def draw(axes: "Axes") -> None:
        for curve in curves:
            curve.plot(axes)
        axes.set_title(f"Equity of each hand {street}{sampled}")

    save_plot(draw, (7, 4.4), path)


def save_plot(draw: "Callable[[Axes], object]", size: tuple[float, float], path: str) -> None:
    """Save what a result's `plot` draws. A bare Figure needs no display."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, dpi=120, layout="constrained")
    draw(figure.subplots())
    with naming(path), whole_file(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower())
