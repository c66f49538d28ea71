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
UNITS = ("money", "bb")
ROW_HEIGHT = 1.6  # of the legend, in sizes of its font


def draw_winnings(player: str, played: pa.Table, axes: "Axes", unit: str) -> "Axes":
    """`played` has the player's seats, with their hands' columns."""
    groups = by_currency(played)
    time = as_numbers(pc.coalesce(played["utc"], played["time"]).cast(pa.int64()))
    alone = len(groups) == 1
    in_money = alone and unit == "money"  # currencies share an axis only as big blinds
    size = 1 if in_money else as_numbers(played["big_blind"])
    won, expected = as_numbers(played["net"]) / size, as_numbers(played["expected_net"]) / size
    for number, (currency, rows) in enumerate(groups):
        in_order = rows[np.argsort(time[rows], kind="stable")]
        colours = TRACKER_COLOURS if alone else (f"C{number}",) * 2
        lines = zip((won, expected), ("won", "all-in expected"), colours, ("-", "--"), strict=True)
        for money, meaning, colour, style in lines:
            running = np.cumsum(np.append(0, money[in_order]))
            name = meaning if alone else f"{currency}, {meaning}"
            total = f"{running[-1]:+z,.2f}" if in_money else f"{running[-1]:+z,.0f} bb"
            label = f"{name}: {total}"
            axes.plot(running, style, color=colour, linewidth=1.4, label=printable(label))
    axes.set_ylabel(printable(groups[0][0]) if in_money else "big blinds", parse_math=False)
    axes.set_xlabel("hands")
    axes.margins(x=0)
    axes.locator_params(axis="x", integer=True, nbins=7)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    _add_heading(axes, f"Winnings of {printable(player)}")
    return axes


def _add_heading(axes: "Axes", title: str) -> None:
    """The legend stands between the title and the lines, with a row for each pair."""
    lines = axes.get_legend_handles_labels()[0]
    legend = axes.legend(
        handles=[*lines[::2], *lines[1::2]],
        ncols=2,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        borderaxespad=0,
        frameon=False,
        fontsize="small",
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    rows, points = (len(lines) + 1) // 2, float(legend.get_texts()[0].get_fontsize())
    axes.set_title(title, parse_math=False, pad=(ROW_HEIGHT * rows + 1) * points)
