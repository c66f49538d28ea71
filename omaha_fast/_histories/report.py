"""One player's sums: in all and in groups, for each currency."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._runtime.display import frame, html_table
from .._runtime.escaping import printable
from .choosing import days_played
from .columns import as_codes, as_numbers
from .ledger import FIXED_LIMIT, NO_LIMIT, PLAY_MONEY, POT_LIMIT, TOURNAMENT_CHIPS
from .settling import MOST_SEATS, positions

if TYPE_CHECKING:
    import pandas as pd

Rows = NDArray[np.intp]
TOURNAMENTS = "tournament chips"
BEFORE_RAKE = "before rake"
OTHER_LIMITS = (NO_LIMIT, FIXED_LIMIT)  # Omaha is pot-limit unless it is said not to be
GROUPINGS = ("month", "site", "player")
NO_DATE = "no date"
HEADINGS = ["", "hands", "won", "expected", "luck", "bb/100", "exp. bb/100", "all-ins"]
ORDER_OF_PLAY = (*positions(MOST_SEATS)[2:], "SB", "BB")


class Row(NamedTuple):
    currency: str  # may end in BEFORE_RAKE, or be TOURNAMENTS
    by: str  # "total", "stake", "position", or one of GROUPINGS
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
    """A player's results. Each currency's total is followed by its groups."""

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


def make_report(player: str, played: pa.Table, by: str | None) -> Report:
    """`played` has the player's seats, with their hands' columns."""
    net, expected, big_blind = (as_numbers(played[n]) for n in ("net", "expected_net", "big_blind"))
    all_in = as_numbers(played["equity"].is_valid())
    hole_cards, hilo = as_numbers(played["hole_cards"]), as_numbers(played["hilo"])
    limit = _limits(played)
    games = (2 * hole_cards + hilo) * (len(OTHER_LIMITS) + 1) + limit
    position, position_names = as_codes(played["position"])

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
        game = f"{hole_cards[row]} cards{' hi-lo' * int(hilo[row])}"
        name = f"big blind {big_blind[row]:,.2f}, {game}"
        return f"{name}, {limit_name(row)}" if limit[row] else name

    def limit_name(row: int) -> str:
        return f"{(POT_LIMIT, *OTHER_LIMITS)[limit[row]]} limit"

    report = []
    place = np.array([ORDER_OF_PLAY.index(name) for name in position_names], np.int8)[position]
    groups, group_names = _groups(played, by) if by else (place, ORDER_OF_PLAY)
    for currency, rows in by_currency(played):
        report.append(summed(currency, "total", currency, rows))
        if by:
            report += [
                summed(currency, by, group_names[groups[g[0]]], g) for g in _split(rows, groups)
            ]
            continue
        if currency != TOURNAMENTS:  # their blinds rise with each level
            for at_blind in _split(rows, big_blind):
                report += [
                    summed(currency, "stake", stake(g[0]), g) for g in _split(at_blind, games)
                ]
        elif limit[rows].any():
            report += [summed(currency, "stake", limit_name(g[0]), g) for g in _split(rows, limit)]
        for group in _split(rows, place):
            report.append(summed(currency, "position", ORDER_OF_PLAY[place[group[0]]], group))
    return Report(player, tuple(report))


def by_currency(played: pa.Table) -> list[tuple[str, Rows]]:
    """The rows that may be added up together: money before chips, and then the largest first."""
    codes, currencies = as_codes(played["currency"])
    names = [*currencies, *(f"{currency}, {BEFORE_RAKE}" for currency in currencies), TOURNAMENTS]
    codes = np.where(as_numbers(played["rake"].is_null()), codes + len(currencies), codes)
    codes = np.where(as_numbers(played["tournament"]), len(names) - 1, codes)
    groups = [(names[codes[rows[0]]], rows) for rows in _split(np.arange(len(played)), codes)]
    return sorted(groups, key=lambda group: (_is_chips(group[0]), -len(group[1])))


def _is_chips(currency: str) -> bool:
    return currency.partition(",")[0] in (TOURNAMENTS, TOURNAMENT_CHIPS, PLAY_MONEY)


def _groups(played: pa.Table, by: str) -> tuple[NDArray[np.integer], Sequence[str]]:
    """Each row's group, and the groups' names in order."""
    if by == "month":
        months, places = np.unique(days_played(played).astype("datetime64[M]"), return_inverse=True)
        return places, [NO_DATE if np.isnat(month) else str(month) for month in months]
    codes, names = as_codes(played[by])
    order = sorted(range(len(names)), key=lambda code: names[code].casefold())
    return np.argsort(order)[codes], [names[code] for code in order]


def _split(rows: Rows, keys: NDArray[np.number]) -> Iterator[Rows]:
    """The rows that share each key, in the keys' order."""
    rows = rows[np.argsort(keys[rows], kind="stable")]
    return iter(np.split(rows, np.flatnonzero(np.diff(keys[rows])) + 1))


def _limits(played: pa.Table) -> NDArray[np.int8]:
    """0 for pot limit, and from 1 the place in OTHER_LIMITS."""
    codes, names = as_codes(played["limit"])
    places = [OTHER_LIMITS.index(name) + 1 if name in OTHER_LIMITS else 0 for name in names]
    return np.array([*places, 0], np.int8)[codes]


def _cells(row: Row) -> Sequence[str]:
    return [
        printable(row.group if row.by == "total" else f"  {row.group}"),
        f"{row.hands:,}",
        *(f"{money:+z,.2f}" for money in (row.net, row.expected_net, row.luck)),
        *(f"{rate:+z,.1f}" for rate in (row.bb_per_100, row.expected_bb_per_100)),
        f"{row.all_ins:,}",
    ]
