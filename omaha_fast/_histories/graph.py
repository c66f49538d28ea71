"""The graph that trackers draw: winnings and all-in expected winnings over hands."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._runtime.escaping import printable
from .columns import as_numbers
from .report import by_currency

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TRACKER_COLOURS = ("#1a8a3c", "#d9730d")  # of winnings, and of expected winnings


def draw_winnings(player: str, played: pa.Table, axes: "Axes") -> "Axes":
    """`played` has the player's seats, with their hands' columns."""
    groups = by_currency(played)
    time = as_numbers(pc.coalesce(played["utc"], played["time"]).cast(pa.int64()))
    alone = len(groups) == 1
    # Currencies share an axis only as big blinds.
    unit = 1 if alone else as_numbers(played["big_blind"])
    won, expected = as_numbers(played["net"]) / unit, as_numbers(played["expected_net"]) / unit
    for number, (currency, rows) in enumerate(groups):
        in_order = rows[np.argsort(time[rows], kind="stable")]
        colours = TRACKER_COLOURS if alone else (f"C{number}",) * 2
        lines = zip((won, expected), ("won", "all-in expected"), colours, ("-", "--"), strict=True)
        for money, meaning, colour, style in lines:
            running = np.cumsum(np.append(0, money[in_order]))
            name = meaning if alone else f"{currency}, {meaning}"
            label = f"{name}: {running[-1]:+z,.{2 if alone else 0}f}" + ("" if alone else " bb")
            axes.plot(running, style, color=colour, linewidth=1.4, label=printable(label))
    axes.set_title(f"Winnings of {printable(player)}", parse_math=False)
    axes.set_ylabel(printable(groups[0][0]) if alone else "big blinds", parse_math=False)
    axes.set_xlabel("hands")
    axes.margins(x=0)
    axes.locator_params(axis="x", integer=True, nbins=7)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    legend = axes.legend(frameon=False, loc="best", fontsize=None if alone else "small")
    for text in legend.get_texts():
        text.set_parse_math(False)
    return axes
