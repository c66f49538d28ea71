"""The answer for every flop, and the textures that sum it up."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import RANKS
from ..._equity.result import short_label
from ..._inputs.calls import format_cards
from ..._pickles import public
from ..._runtime.display import axes_for, frame, html_table
from ..._types import CardIds, FloatArray, Rules
from ..curves import draw_curve

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

ACE, FIVE = RANKS.index("A"), RANKS.index("5")
WIDEST_STRAIGHT = 4  # from its lowest rank to its highest
SUIT_NAMES = {3: "rainbow", 2: "two-tone", 1: "monotone"}


class FlopFigures(NamedTuple):
    """What each method finds, with a row for each flop that it was given."""

    chances: FloatArray  # of that very flop, in any unit; 0 if it cannot come
    equity: FloatArray
    stderr: FloatArray | None = None  # None if exact


class Texture(NamedTuple):
    """A kind of flop, how often it comes, and each player's equity on it."""

    name: str
    chance: float
    equity: FloatArray


@public
@dataclass(frozen=True, eq=False, repr=False)
class FlopEquities:
    """What `equity_by_flop` returns. It prints as each player's equity by the flop's texture.

    Attributes
    ----------
    players : tuple of str
        Each player's name, cards or range text.
    flops : ndarray
        Card ids as uint8, of shape (n, 3), each from its highest card down.
    weights : ndarray
        The chance of each row's flops given the players' cards, as float64 of shape (n,). They add
        up to 1. Unless `exact`, they are estimates.
    equity : ndarray
        Each player's expected share of the pot on each flop, as float64 of shape (n, players).
    stderr : ndarray
        The standard error of `equity`: 0 if it is exact, and NaN after a single trial.
    exact : bool
        Whether every deal was counted.
    rules : {"standard", "no-wheel"}
        The rules, which decide where a straight is possible.

    Examples
    --------
    >>> study = of.equity_by_flop(["AsAhKsKh", "JdTd9c8c"])
    >>> (study.weights @ study.equity).round(4)
    array([0.6148, 0.3852])
    """

    players: tuple[str, ...]
    flops: CardIds
    weights: FloatArray
    equity: FloatArray
    stderr: FloatArray
    exact: bool
    rules: Rules = "standard"

    def to_frame(self) -> "pd.DataFrame":
        """Make a pandas frame with a row for each flop.

        Returns
        -------
        pandas.DataFrame
            The columns `flop`, as text, and `weight`; the texture, as `top_rank`, `paired`, `suits`
            and `straight_possible`; then `equity_1`, `equity_2` and so on for the players, and
            `stderr_1` and so on.

        Examples
        --------
        >>> study = of.equity_by_flop(["AsAhKsKh", "JdTd9c8c"], flops=["Qs7d2h", "9h8d3c"])
        >>> study.to_frame()["straight_possible"].tolist()
        [False, False]
        """
        return frame(flop_columns(self))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw how often each player flops at least a given equity.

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
        >>> study = of.equity_by_flop(["AsAhKsKh", "JdTd9c8c"], flops=["Qs7d2h", "9h8d3c"])
        >>> study.plot().figure.savefig("flops.png")
        """
        ax = axes_for(ax)
        for player, equity in zip(self.players, self.equity.T, strict=True):
            label = f"{short_label(player)}: {self.weights @ equity:.1%}"
            draw_curve(ax, equity, self.weights, label)
        ax.set(xlabel="how often (% of flops)", ylabel="at least this equity (%)")
        ax.set_title("Equity on the flop" + ("" if self.exact else " (sampled)"))
        return ax

    def __repr__(self) -> str:
        table = texture_table(self)
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in table
        ]
        return "\n".join([*lines, how_found(self)])

    def _repr_html_(self) -> str:
        headings, *rows = texture_table(self)
        return html_table(how_found(self), headings, rows, len(rows), shown=len(rows))


def flop_columns(study: FlopEquities) -> dict[str, Any]:
    """The columns of `to_frame`."""
    columns = {"flop": format_cards(study.flops), "weight": study.weights, **_features(study)}
    for name, values in (("equity", study.equity), ("stderr", study.stderr)):
        columns |= {f"{name}_{number}": column for number, column in enumerate(values.T, start=1)}
    return columns


def textures(study: FlopEquities) -> list[Texture]:
    """Those that occur, after one for all flops."""
    features = _features(study)
    kinds = {"all flops": np.ones(len(study.flops), dtype=np.bool_)}
    kinds |= {"unpaired": ~features["paired"], "paired": features["paired"]}
    kinds |= {name: features["suits"] == suits for suits, name in SUIT_NAMES.items()}
    kinds["straight possible"] = features["straight_possible"]
    kinds["no straight possible"] = ~features["straight_possible"]
    kinds |= {f"{rank}-high": features["top_rank"] == rank for rank in reversed(RANKS)}
    found = []
    for name, rows in kinds.items():
        if chance := float(study.weights[rows].sum()):
            weights = study.weights[rows] / chance
            found.append(Texture(name, chance, weights @ study.equity[rows]))
    return found


def texture_table(study: FlopEquities) -> list[list[str]]:
    """The headings, and then a row for each texture."""
    rows = [
        [kind.name, *(f"{value:.1%}" for value in (kind.chance, *kind.equity))]
        for kind in textures(study)
    ]
    return [["texture", "how often", *map(short_label, study.players)], *rows]


def how_found(study: FlopEquities) -> str:
    flops = f"{len(study.flops):,} flop{'s' * (len(study.flops) != 1)}"
    if study.exact:
        return f"exact, on {flops}"
    if np.isnan(largest := study.stderr.max()):  # one trial tells no error
        return f"sampled, on {flops}"
    return f"sampled, on {flops}; one flop's standard error is at most {largest:.1%}"


def _features(study: FlopEquities) -> dict[str, NDArray[Any]]:
    low, middle, top = np.sort(study.flops // 4).astype(np.int64).T
    suits = np.sort(study.flops % 4)
    paired = (low == middle) | (middle == top)
    in_a_wheel = (study.rules == "standard") & (top == ACE) & (middle <= FIVE)
    return {
        "top_rank": np.array(list(RANKS))[top],
        "paired": paired,
        "suits": 1 + np.count_nonzero(np.diff(suits), axis=1),
        "straight_possible": ~paired & ((top - low <= WIDEST_STRAIGHT) | in_a_wheel),
    }
