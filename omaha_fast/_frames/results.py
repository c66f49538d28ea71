"""The columns that scoring adds: their names, their types and their values."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._lookup.game import Game
from .._lookup.tables import WORST_SCORE, meanings
from .._runtime.arrow import TEXT, from_numpy, strings
from .._scoring.describing import Category, high_names, low_names
from .bets import as_money, money_type

# Arrays [row, seat], by the name of their column.
Results = dict[str, NDArray[Any]]
NO_HIGH = 0  # as a score, leaves the score, description, low and share empty
NO_VALUE = -1  # as an equity, a payout or an expected one, leaves that empty


class Wanted(NamedTuple):
    game: Game
    describe: bool
    equity: bool
    errors: bool  # a column of causes
    chip: Decimal | None  # None unless there are bets or a pot


def result_fields(
    seat_names: Sequence[str], taken: Sequence[str], wanted: Wanted
) -> list[pa.Field]:
    """The columns to add. A name that the input has already gets a number instead."""
    suffixes = [f"_{name}" for name in seat_names] if len(seat_names) > 1 else [""]
    types = _types_by_kind(len(suffixes), wanted)
    usual = [(kind + suffix, types[kind]) for suffix in suffixes for kind in types]
    if wanted.errors:
        usual.append(("error", TEXT))

    used, fields = {name.casefold() for name in taken}, []
    for usual_name, holds in usual:
        name, copies = usual_name, 1
        while name.casefold() in used:
            copies += 1
            name = f"{usual_name}_{copies}"
        used.add(name.casefold())
        fields.append(pa.field(name, holds))
    return fields


def result_columns(results: Results, causes: dict[int, str], wanted: Wanted) -> list[pa.Array]:
    """The columns of `result_fields`. `causes` are by row, in order."""
    rows, seats = results["score"].shape
    kinds = _types_by_kind(seats, wanted)
    columns = [_column(results, kind, seat, wanted) for seat in range(seats) for kind in kinds]
    if wanted.errors:
        is_bad = np.zeros(rows, dtype=np.bool_)
        is_bad[list(causes)] = True
        columns.append(strings(causes.values()).take(from_numpy(np.cumsum(is_bad) - 1, is_bad)))
    return columns


def count_categories(results: Results, wanted: Wanted) -> NDArray[np.int64]:
    """The number of hands, by the value of their Category."""
    by_score = np.bincount(results["score"].ravel(), minlength=WORST_SCORE + 1)[1:]
    categories = meanings(wanted.game.rules)[:, 0]
    return np.bincount(categories, by_score, max(Category) + 1).astype(np.int64)


def _types_by_kind(seats: int, wanted: Wanted) -> dict[str, pa.DataType]:
    """The columns that each seat gets."""
    types = {"score": pa.uint16()}
    if wanted.describe:
        types["description"] = TEXT
    if wanted.game.hilo:
        types["low"] = TEXT
    if seats > 1:
        types["share"] = pa.float64()
    if wanted.equity:
        types["equity"] = pa.float64()
    if wanted.chip is not None and wanted.equity:
        types["expected"] = pa.float64()
    elif wanted.chip is not None:
        types["payout"] = money_type(wanted.chip)
    return types


def _column(results: Results, kind: str, seat: int, wanted: Wanted) -> pa.Array:
    values = results["score" if kind == "description" else kind][:, seat]
    if kind in ("equity", "payout", "expected"):
        column = from_numpy(values, present=values != NO_VALUE)
    else:
        column = from_numpy(values, present=results["score"][:, seat] != NO_HIGH)

    if kind == "description":
        return _descriptions(wanted.game.rules).take(column)
    if kind == "low":
        return _lows().take(column)
    if kind == "payout" and wanted.chip is not None:
        return as_money(column, wanted.chip)
    return column


@cache
def _descriptions(rules: str) -> pa.Array:
    return strings(high_names(rules).tolist())


@cache
def _lows() -> pa.Array:
    return strings(low_names().tolist())
