"""One player's sums: in all, by stake and by position, for each currency."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._runtime.arrow import to_numpy
from .._runtime.display import frame, html_table
from .._runtime.escaping import printable
from .settling import MOST_SEATS, positions
from .tables import numbers, whole

if TYPE_CHECKING:
    import pandas as pd

Rows = NDArray[np.intp]
TOURNAMENTS = "tournament chips"
HEADINGS = ["", "hands", "won", "expected", "luck", "bb/100", "exp. bb/100", "all-ins"]
ORDER_OF_PLAY = (*positions(MOST_SEATS)[2:], "SB", "BB")


class Row(NamedTuple):
    currency: str  # or TOURNAMENTS
    by: str  # "total", "stake" or "position"
    group: str
    hands: int
    net: float
    expected_net: float
    luck: float
    bb_per_100: float
    expected_bb_per_100: float
    all_ins: int


@dataclass(frozen=True, repr=False)
class Report:
    """A player's results. Each currency's total is followed by its stakes and positions."""

    player: str
    rows: tuple[Row, ...]

    def to_frame(self) -> "pd.DataFrame":
        """Give the rows as a pandas frame."""
        return frame({name: [getattr(row, name) for row in self.rows] for name in Row._fields})

    def __repr__(self) -> str:
        lines = [HEADINGS, *map(_cells, self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = [f"Results of {printable(self.player)}"]
        for row, (label, *figures) in zip((None, *self.rows), lines, strict=True):
            if row and row.by == "total" and row is not self.rows[0]:
                text.append("")
            text.append("  ".join([label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]))
        return "\n".join(text)

    def _repr_html_(self) -> str:
        rows = len(self.rows)
        return html_table(f"Results of {self.player}", HEADINGS, map(_cells, self.rows), rows, rows)


def make_report(player: str, played: pa.Table) -> Report:
    """`played` has the player's seats, with their hands' columns."""
    net, expected, big_blind = (numbers(played[n]) for n in ("net", "expected_net", "big_blind"))
    all_in = numbers(played["equity"].is_valid())
    games = 2 * numbers(played["hole_cards"]) + numbers(played["hilo"])
    position, position_names = _codes(played["position"])

    def summed(currency: str, by: str, group: str, rows: Rows) -> Row:
        won, worth = round(float(net[rows].sum()), 2), float(expected[rows].sum())
        return Row(
            currency,
            by,
            group,
            hands=len(rows),
            net=won,
            expected_net=worth,
            luck=won - worth,
            bb_per_100=100 * float(np.mean(net[rows] / big_blind[rows])),
            expected_bb_per_100=100 * float(np.mean(expected[rows] / big_blind[rows])),
            all_ins=int(all_in[rows].sum()),
        )

    def stake(row: int) -> str:
        hole_cards, hilo = divmod(int(games[row]), 2)
        return f"big blind {big_blind[row]:,.2f}, {hole_cards} cards{' hi-lo' * hilo}"

    report = []
    place = np.array([ORDER_OF_PLAY.index(name) for name in position_names], np.int8)[position]
    for currency, rows in by_currency(played):
        report.append(summed(currency, "total", currency, rows))
        if currency != TOURNAMENTS:  # their blinds rise with each level
            for at_blind in _split(rows, big_blind):
                report += [
                    summed(currency, "stake", stake(g[0]), g) for g in _split(at_blind, games)
                ]
        for group in _split(rows, place):
            report.append(summed(currency, "position", ORDER_OF_PLAY[place[group[0]]], group))
    return Report(player, tuple(report))


def by_currency(played: pa.Table) -> list[tuple[str, Rows]]:
    """The rows that may be added up together, the largest group first."""
    codes, names = _codes(played["currency"])
    names.append(TOURNAMENTS)
    codes = np.where(numbers(played["tournament"]), len(names) - 1, codes)
    groups = sorted(_split(np.arange(len(played)), codes), key=len, reverse=True)
    return [(names[codes[rows[0]]], rows) for rows in groups]


def _split(rows: Rows, keys: NDArray[np.number]) -> Iterator[Rows]:
    """The rows that share each key, in the keys' order."""
    keys = keys[rows]
    return (rows[keys == key] for key in np.unique(keys))


def _codes(column: pa.ChunkedArray) -> tuple[NDArray[np.int32], list[str]]:
    encoded = whole(column)
    return to_numpy(encoded.indices), encoded.dictionary.to_pylist()


def _cells(row: Row) -> Sequence[str]:
    return [
        printable(row.group if row.by == "total" else f"  {row.group}"),
        f"{row.hands:,}",
        *(f"{money:+z,.2f}" for money in (row.net, row.expected_net, row.luck)),
        *(f"{rate:+z,.1f}" for rate in (row.bb_per_100, row.expected_bb_per_100)),
        f"{row.all_ins:,}",
    ]
