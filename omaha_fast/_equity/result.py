"""The answer to an equity question."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._compile.arguments import FloatRows, FloatRowsOut, Floats
from .._compile.kernels import kernel
from .._pickles import public
from .matchup import Matchup
from .tally import DEALS, HIGH_WIN, POT_SIZES, SHARE, SHARE_SQUARED, TIE, WIN, pot_size

LABEL_WIDTH = 32
HALVES = "high_win", "high_tie", "low_win", "low_tie"


class Totals(NamedTuple):
    """What every method finds: a row of tally columns for each player."""

    columns: FloatRows
    deals: int
    stderr: Floats | None = None  # None if exact


@public
@dataclass(frozen=True, eq=False, repr=False)
class Equity:
    """Arrays with an entry for each player. The halves are None unless the game is hi-lo."""

    players: tuple[str, ...]
    combos: tuple[int, ...]  # the hands that each player can hold, given the known cards
    equity: Floats  # the share of the pot; sums to 1
    win: Floats  # the chance of taking the whole pot alone
    tie: Floats  # the chance of taking some of it
    stderr: Floats  # of `equity`; 0 when exact
    exact: bool
    deals: int
    high_win: Floats | None = None
    high_tie: Floats | None = None
    low_win: Floats | None = None
    low_tie: Floats | None = None

    def __repr__(self) -> str:
        columns = chance_columns(self)
        labels = [short_label(player) for player in self.players]
        width = max(map(len, [*labels, "player"]))
        lines = ["player".ljust(width) + "".join(f"{name:>10}" for name in columns)]
        for seat, label in enumerate(labels):
            lines.append(
                label.ljust(width)
                + "".join(f"{chances[seat]:>10.2%}" for chances in columns.values())
            )
        return "\n".join([*lines, how_found(self)])


def chance_columns(result: Equity) -> dict[str, Any]:
    """The columns of a result's table, by heading."""
    columns = {
        "equity": result.equity,
        "win" if result.low_win is None else "scoop": result.win,
        "tie" if result.low_win is None else "split": result.tie,
        "high win": result.high_win,
        "high tie": result.high_tie,
        "low win": result.low_win,
        "low tie": result.low_tie,
        "stderr": None if result.exact else result.stderr,
    }
    return {name: chances for name, chances in columns.items() if chances is not None}


def how_found(result: Equity) -> str:
    deals = f"{result.deals:,} deal{'' if result.deals == 1 else 's'}"
    return f"exact, over {deals}" if result.exact else f"sampled, from {deals}"


def short_label(player: str) -> str:
    label = " ".join(player[: 4 * LABEL_WIDTH].split())
    return label if len(label) <= LABEL_WIDTH else label[: LABEL_WIDTH - 3] + "..."


def equities(columns: Floats) -> Floats:
    return columns[:, SHARE] / (columns.item(DEALS) * pot_size(len(columns)))


def summarise(matchup: Matchup, totals: Totals) -> Equity:
    labels = tuple(seat.label for seat in matchup.seats)
    columns = np.ascontiguousarray(totals.columns)
    if not columns[0, DEALS] > 0:
        raise matchup.cannot_be_dealt(" but with weights whose product is too small for a float")
    return as_equity(labels, tuple(matchup.sizes), matchup.game.hilo, columns, *totals[1:])


def as_equity(
    labels: tuple[str, ...], combos: tuple[int, ...], hilo: bool, columns: FloatRows, deals: int,
    stderr: Floats | None = None,
) -> Equity:  # fmt: skip
    chances = np.empty((DEALS if hilo else HIGH_WIN, len(labels)))
    as_chances.unchecked(columns, chances)
    fields = {
        "players": labels, "combos": combos, "equity": chances[SHARE], "win": chances[WIN],
        "tie": chances[TIE], "stderr": chances[SHARE_SQUARED] if stderr is None else stderr,
        "exact": stderr is None, "deals": deals,
        "high_win": None, "high_tie": None, "low_win": None, "low_tie": None,
    }  # fmt: skip
    if hilo:
        fields.update(zip(HALVES, chances[HIGH_WIN:], strict=True))
    result = object.__new__(Equity)  # a frozen class's own __init__ takes longer than a count
    object.__setattr__(result, "__dict__", fields)
    return result


@kernel
def as_chances(columns: FloatRows, chances: FloatRowsOut) -> None:
    """[column, seat], with the equities for SHARE and zeros for SHARE_SQUARED."""
    for seat in range(len(columns)):
        deals = columns[0, DEALS]  # every seat is in every deal
        for column in range(len(chances)):
            chances[column, seat] = columns[seat, column] / deals
        pots = deals * POT_SIZES[len(columns)]
        chances[SHARE, seat] = columns[seat, SHARE] / pots
        chances[SHARE_SQUARED, seat] = 0


def standard_error(variance: Floats, samples: int) -> Floats:
    if samples == 1:
        return np.full_like(variance, np.nan)
    return np.sqrt(np.maximum(variance, 0) / (samples - 1))
