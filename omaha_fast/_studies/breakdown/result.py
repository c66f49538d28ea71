"""The answer of `breakdown`: its table, its frame and its picture."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._equity.result import short_label
from ..._made_hands.words import LOW_WORDS, MADE_WORDS
from ..._pickles import public
from ..._runtime.display import axes_for, frame, html_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# The parts of the picture, from the top: what the legend calls each, and its colour.
MADE, OVERLAPPING, LOWS = "made hands", "draws and finer classes", "lows"
COLOURS = {MADE: "#0b62a4", OVERLAPPING: "#d9730d", LOWS: "#2e8b57"}
GAP = 0.6  # between those parts, in bars


@public
@dataclass(frozen=True, eq=False, repr=False)
class Breakdown:
    """What `breakdown` returns. Each dictionary has a key for each word, such as "set".

    Each hand is in exactly one class of made hands, so their shares add up to 1. The other words
    overlap them. Without `versus`, everything about rivals is None.

    Attributes
    ----------
    share : dict
        The weighted fraction of the range that has the word, whatever the rivals hold. It is
        always exact.
    equity : dict or None
        The equity of that part of the range. It is NaN if no such hand can be dealt against the
        rivals, or none came up in the sample.
    overall : float or None
        The equity of the whole range.
    share_versus : dict or None
        The shares once the rivals' cards are taken into account.
    stderr : dict or None
        The standard error of `equity`: 0 if it is exact, and NaN for a part that came up in fewer
        than two trials.
    overall_stderr : float or None
        The standard error of `overall`.
    exact : bool
        False if `equity`, `overall` and `share_versus` come from a sample.
    player : str
        The player's name or range text.
    versus : tuple of str
        The same for each rival.
    board : str
        The board, as text.

    Examples
    --------
    >>> hits = of.breakdown("KQJT", "Ts9s4d", versus="AsAhKsKh")
    >>> round(hits.share["fd"], 3), round(hits.share_versus["fd"], 3)
    (0.156, 0.062)
    """

    share: dict[str, float]
    equity: dict[str, float] | None
    overall: float | None
    share_versus: dict[str, float] | None = None
    stderr: dict[str, float] | None = None
    overall_stderr: float | None = None
    exact: bool = True
    player: str = "the range"
    versus: tuple[str, ...] = ()
    board: str = ""

    def to_frame(self) -> "pd.DataFrame":
        """Make a pandas frame with a row for each word.

        Returns
        -------
        pandas.DataFrame
            The columns `word` and `share`, and with rivals `equity`, `stderr` and `share_versus`.

        Examples
        --------
        >>> hits = of.breakdown("AA", "Ts9s4d")
        >>> list(hits.to_frame().columns)
        ['word', 'share']
        """
        columns = {name: list(values.values()) for name, values in by_field(self).items()}
        return frame({"word": list(self.share), **columns})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each part's share of the range as a bar, and its equity as a dot.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Examples
        --------
        >>> hits = of.breakdown("AA", "Ts9s4d")
        >>> hits.plot().figure.savefig("breakdown.png")
        """
        ax = axes_for(ax, plot_size(self))
        words = _words_held(self)
        groups = [_group_of(word) for word in words]
        places = np.arange(len(words)) + [GAP * list(COLOURS).index(group) for group in groups]
        shares = _percents(self.share, words)
        for group, colour in COLOURS.items():
            if group in groups:
                rows = np.equal(groups, group)
                bars = ax.barh(places[rows], shares[rows], color=colour, label=f"share: {group}")
                ax.bar_label(bars, fmt="%.1f", padding=3, color=colour)
        if self.equity is not None:
            _draw_equities(self, words, places, ax)
        ax.set_yticks(places, words)
        ax.set(xlabel="percent", ylim=(places[-1] + 1, -1))
        ax.margins(x=0.1)
        ax.set_title(_title(self), parse_math=False)
        legend = ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4, ncols=2)
        legend.set_frame_on(False)
        for text in legend.get_texts():
            text.set_parse_math(False)  # ranges are full of dollar signs
        return ax

    def __repr__(self) -> str:
        table = word_table(self)
        widths = [max(9, len(heading) + 2) for heading in table[0][1:]]
        return "\n".join(
            (word.ljust(13) + "".join(map(str.rjust, cells, widths))).rstrip()
            for word, *cells in table
        )

    def _repr_html_(self) -> str:
        headings, *rows = word_table(self)
        caption = _title(self) + (f", against {_rivals(self)}" if self.versus else "")
        return html_table(caption, headings, rows, len(rows), shown=len(rows))

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["equity"] is not None:  # pickles without errors are of exact results
            state = {"stderr": dict.fromkeys(state["equity"], 0.0), "overall_stderr": 0.0} | state
        vars(self).update(state)


def by_field(result: Breakdown) -> dict[str, dict[str, float]]:
    """The dictionaries that a result has."""
    fields = {name: getattr(result, name) for name in ("share", "equity", "stderr", "share_versus")}
    return {name: values for name, values in fields.items() if values is not None}


def word_table(result: Breakdown) -> list[list[str]]:
    """The headings, a row for each word that some hand has, and with rivals one for all."""
    fields = by_field(result)
    if result.exact:
        fields.pop("stderr", None)
    rows = {word: [values[word] for values in fields.values()] for word in _words_held(result)}
    if result.overall is not None:
        whole = {"equity": result.overall, "stderr": result.overall_stderr or 0.0}
        rows["all"] = [whole.get(name, 1.0) for name in fields]
    return [
        ["", *(name.replace("_", " ") for name in fields)],
        *([word, *map(_as_percent, values)] for word, values in rows.items()),
    ]


def plot_size(result: Breakdown) -> tuple[float, float]:
    return 7.5, 2.2 + 0.26 * len(_words_held(result))


def _draw_equities(result: Breakdown, words: list[str], places: Any, ax: "Axes") -> None:
    assert result.equity is not None and result.stderr is not None and result.overall is not None
    equities = _percents(result.equity, words)
    errors = None if result.exact else _percents(result.stderr, words)
    label = f"equity against {_rivals(result)}" if result.versus else "equity"
    ax.errorbar(equities, places, xerr=errors, fmt="ko", markeredgecolor="white", label=label)
    overall = f"whole range: {result.overall:.1%}"
    ax.axvline(100 * result.overall, color="grey", linestyle="--", linewidth=1, label=overall)
    ax.set(xlim=(0, 110), xticks=range(0, 101, 25))
    figures = ax.secondary_yaxis("right")
    figures.set_yticks(places, ["" if math.isnan(value) else f"{value:.1f}" for value in equities])
    figures.set_ylabel("equity")
    ax.grid(axis="y", alpha=0.25)
    ax.set_axisbelow(True)


def _words_held(result: Breakdown) -> list[str]:
    return [word for word, share in result.share.items() if share]


def _group_of(word: str) -> str:
    return MADE if word in MADE_WORDS else LOWS if word in LOW_WORDS else OVERLAPPING


def _percents(values: dict[str, float], words: list[str]) -> Any:
    return 100 * np.array([values[word] for word in words])


def _as_percent(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.2%}"


def _title(result: Breakdown) -> str:
    return short_label(result.player) + (f" on {result.board}" if result.board else "")


def _rivals(result: Breakdown) -> str:
    return " and ".join(map(short_label, result.versus))
