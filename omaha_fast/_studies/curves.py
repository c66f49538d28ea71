"""Draw an equity curve: how often a player has at least a given equity."""

from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from .._types import FloatArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS = 1000
COLOURS = ("#0b62a4", "#d9730d", "#2e8b57", "#a23b72", "#6b6b6b", "#b59a00")


def draw_curve(ax: "Axes", equity: FloatArray, weights: FloatArray, label: str) -> None:
    """Add a line, with the best of the weighted equities on the left, and list it in the legend."""
    best_first = np.argsort(-equity, kind="stable")
    shares = np.linspace(0, 1, POINTS)
    places = np.searchsorted(np.cumsum(weights[best_first]), shares).clip(max=len(equity) - 1)
    colour = next(islice(cycle(COLOURS), len(ax.lines), None))
    ax.plot(100 * shares, 100 * equity[best_first[places]], color=colour, linewidth=2, label=label)
    ax.set(xlim=(0, 100), ylim=(0, 101))
    ax.grid(alpha=0.3)

    # matplotlib would drop a label that begins with "_", and typeset one with two dollar signs.
    lines = [line for line in ax.lines if not str(line.get_label()).startswith("_child")]
    legend = ax.legend(lines, ["line"] * len(lines), frameon=False)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set(text=line.get_label(), parse_math=False)
