"""The answer to an equity question."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._pickles import public
from .._runtime.display import frame, html_table
from .._runtime.escaping import printable
from .._types import FloatArray
from .matchup import Matchup
from .tally import (
    COLUMNS,
    DEALS,
    HIGH_TIE,
    HIGH_WIN,
    LOW_TIE,
    LOW_WIN,
    QUARTERED,
    SHARE,
    TIE,
    WIN,
    pot_size,
)

if TYPE_CHECKING:
    import pandas as pd

LABEL_WIDTH = 32
HILO_FIELDS = {
    "high_win": HIGH_WIN,
    "high_tie": HIGH_TIE,
    "low_win": LOW_WIN,
    "low_tie": LOW_TIE,
    "quartered": QUARTERED,
}
HIGH_ONLY = dict.fromkeys(HILO_FIELDS)


class Totals(NamedTuple):
    """What every method finds: a row of tally columns for each player."""

    columns: FloatArray
    deals: int
    stderr: FloatArray | None = None  # None if exact


@public
@dataclass(frozen=True, eq=False, repr=False)
class Equity:
    """What `equity` returns. Each array is float64, with an entry for each player.

    Attributes
    ----------
    players : tuple of str
        Each player's name, cards or range text.
    combos : tuple of int
        The number of hands that each player can hold, given the known cards.
    equity : ndarray
        The expected share of the pot. The shares add up to 1.
    win : ndarray
        The chance of taking the whole pot alone, which in hi-lo is a scoop.
    tie : ndarray
        The chance of taking some of the pot, but not all.
    stderr : ndarray
        The standard error of `equity`: 0 if it is exact, and NaN after a single trial.
    exact : bool
        Whether every deal was counted.
    deals : int
        The number of deals that were counted or sampled.
    high_win, high_tie, low_win, low_tie : ndarray or None
        In hi-lo, the chance of having the best hand for that half, alone or shared.
    quartered : ndarray or None
        In hi-lo, the chance of getting some of the pot, but at most a quarter.

    Examples
    --------
    >>> result = of.equity(["As2sKdKh", "Ad2dQcQh"], "3c4h8s9d", hilo=True)
    >>> result.equity, result.quartered
    (array([0.7, 0.3]), array([0.05, 0.85]))
    """

    players: tuple[str, ...]
    combos: tuple[int, ...]
    equity: FloatArray
    win: FloatArray
    tie: FloatArray
    stderr: FloatArray
    exact: bool
    deals: int
    high_win: FloatArray | None = None
    high_tie: FloatArray | None = None
    low_win: FloatArray | None = None
    low_tie: FloatArray | None = None
    quartered: FloatArray | None = None

    def to_frame(self) -> "pd.DataFrame":
        """Make a pandas frame with a row for each player.

        Returns
        -------
        pandas.DataFrame
            The columns `player`, `combos`, `equity`, `win`, `tie` and `stderr`, and in hi-lo
            `high_win`, `high_tie`, `low_win`, `low_tie` and `quartered`.

        Examples
        --------
        >>> result = of.equity(["AsAhKsKh", "JdTd9c8c"])
        >>> result.to_frame()["equity"].round(2).tolist()
        [0.61, 0.39]
        """
        return frame({"player": self.players, "combos": self.combos, **chances_by_field(self)})

    def __repr__(self) -> str:
        table = _table(self)
        width = max(len(row[0]) for row in table)
        lines = [
            label.ljust(width) + "".join(f"{cell:>10}" for cell in cells) for label, *cells in table
        ]
        return "\n".join([*lines, how_found(self)])

    def _repr_html_(self) -> str:
        headings, *rows = _table(self)
        return html_table(how_found(self), headings, rows, len(rows), shown=len(rows))


def summarise(matchup: Matchup, totals: Totals) -> Equity:
    if not totals.columns[0, DEALS] > 0:
        raise matchup.cannot_be_dealt(" but with weights whose product is too small for a float")
    labels = tuple(seat.label for seat in matchup.seats)
    by_column = np.ascontiguousarray(totals.columns.T)
    hilo, combos = matchup.game.hilo, tuple(matchup.sizes)
    return as_equity(labels, combos, hilo, by_column, totals.deals, totals.stderr)


def as_equity(
    labels: tuple[str, ...],
    combos: tuple[int, ...],
    hilo: bool,
    totals: FloatArray,
    deals: int,
    stderr: FloatArray | None = None,
) -> Equity:
    """From totals [column, player]. It is written for speed: a count takes only microseconds."""
    chances = totals / _wholes(len(labels), totals.item(DEALS, 0))
    fields = {
        "players": labels,
        "combos": combos,
        "equity": chances[SHARE],
        "win": chances[WIN],
        "tie": chances[TIE],
        "stderr": np.zeros(len(labels)) if stderr is None else stderr,
        "exact": stderr is None,
        "deals": deals,
    }
    if hilo:
        fields |= {name: chances[column] for name, column in HILO_FIELDS.items()}
    else:
        fields |= HIGH_ONLY
    result = object.__new__(Equity)  # a frozen class's own __init__ is slow
    object.__setattr__(result, "__dict__", fields)
    return result


@lru_cache(maxsize=64)
def _wholes(players: int, deals: float) -> FloatArray:
    """What each total [column, player] would be for a chance of 1."""
    wholes = np.full((COLUMNS, players), deals)
    wholes[SHARE] *= pot_size(players)
    return wholes


def chances_by_field(result: Equity) -> dict[str, FloatArray]:
    """The arrays that a result has."""
    fields = {name: getattr(result, name) for name in ("equity", "win", "tie", "stderr")}
    fields |= {name: getattr(result, name) for name in HILO_FIELDS}
    return {name: chances for name, chances in fields.items() if chances is not None}


def chance_columns(result: Equity) -> dict[str, FloatArray]:
    """The columns of a result's table, by heading."""
    fields = chances_by_field(result)
    stderr = fields.pop("stderr")
    headings = {} if result.low_win is None else {"win": "scoop", "tie": "split"}
    columns = {headings.get(name, name.replace("_", " ")): fields[name] for name in fields}
    return columns if result.exact else columns | {"stderr": stderr}


def _table(result: Equity) -> list[list[str]]:
    columns = chance_columns(result)
    rows = [
        [short_label(player), *(f"{chances[seat]:.2%}" for chances in columns.values())]
        for seat, player in enumerate(result.players)
    ]
    return [["player", *columns], *rows]


def how_found(result: Equity) -> str:
    deals = f"{result.deals:,} deal{'' if result.deals == 1 else 's'}"
    return f"exact, over {deals}" if result.exact else f"sampled, from {deals}"


def short_label(player: str) -> str:
    label = printable(" ".join(player[: 4 * LABEL_WIDTH].split()))
    return label if len(label) <= LABEL_WIDTH else label[: LABEL_WIDTH - 3] + "..."


def equities(columns: FloatArray, players: int) -> FloatArray:
    """The mean share in each row of totals; NaN for a row with no deals."""
    with np.errstate(invalid="ignore"):
        return columns[:, SHARE] / (columns[:, DEALS] * pot_size(players))


def standard_error(variance: FloatArray, samples: FloatArray | int) -> FloatArray:
    """Of a mean of this many samples; NaN for fewer than two."""
    degrees = np.where(np.greater(samples, 1), samples - 1, np.nan)
    return np.sqrt(np.maximum(variance, 0) / degrees)
