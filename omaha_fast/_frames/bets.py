"""Bets in the columns of a table, and the column of what each seat gets back."""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._compile.arguments import IntRows
from .._pots.amounts import in_chips
from .._pots.chips import TOO_MANY_CHIPS, overflowing
from .._runtime.arrow import strings, to_numpy
from .._runtime.errors import quoted
from .card_columns import NULL_WORDS, Group, trimmed_text
from .cells import cell_text


def read_bet_columns(
    table: pa.Table, columns: Group, seated: NDArray[np.bool_], chip: Decimal,
    problems: dict[int, str],
) -> IntRows:  # fmt: skip
    """Whole chips [row, seat]. Only a seat with no hand may leave its bet blank."""
    bets = np.zeros((len(table), len(columns)), dtype=np.int64)
    for seat, column in enumerate(columns):
        cells = trimmed_text(cell_text(table.column(column))).dictionary_encode()
        places, name = to_numpy(cells.indices), quoted(table.field(column).name)
        amounts, kind = cells.dictionary.to_pylist(), table.field(column).type
        typed = not (pa.types.is_floating(kind) or pa.types.is_decimal(kind))
        chips, causes = np.zeros(len(amounts), dtype=np.int64), {}
        for number, amount in enumerate(amounts):
            try:
                chips[number] = in_chips(amount, chip, typed)
            except ValueError as error:
                blank = amount.lower() in ("", "nan") or amount in NULL_WORDS
                causes[number] = None if blank else f"in {name}, the bet {error}"
        bets[:, seat] = chips[places]
        for row in np.flatnonzero(np.isin(places, list(causes))).tolist():
            if (cause := causes[places[row]]) or seated[row, seat]:
                problems.setdefault(row, cause or f"{name} is empty, though its seat has a hand")
    for row in overflowing(bets).tolist():
        problems.setdefault(row[0], TOO_MANY_CHIPS)
    return bets


def money_type(chip: Decimal) -> pa.DataType:
    places = max(0, -int(chip.as_tuple().exponent))
    return pa.int64() if chip == 1 and not places else pa.decimal128(38, places)


def as_money(chips: pa.Array, chip: Decimal) -> pa.Array:
    if pa.types.is_integer(kind := money_type(chip)):
        return chips
    unit = strings([f"{chip:f}"]).cast(pa.decimal256(38, kind.scale))[0]
    return pc.multiply(chips.cast(pa.decimal256(19, 0)), unit).cast(kind)
