"""Bets in the columns of a table, and the column of what each seat gets back."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._compile.arguments import IntRows, Ints
from .._pots.amount_columns import UNREAD, plain_chips
from .._pots.amounts import NO_AMOUNT, in_chips
from .._pots.chips import MOST_CHIPS, TOO_MANY_CHIPS, overflowing
from .._runtime.arrow import decoded, from_numpy, strings, to_numpy
from .._runtime.errors import quoted
from .card_columns import NULL_WORDS, Places, trimmed_text
from .cells import cell_text

BLANK = -2  # in place of the chips of a cell that has no amount


class Amounts(NamedTuple):
    """Whole chips, and what one is worth."""

    bets: IntRows  # [row, seat]
    pot: Ints
    chip: Decimal


def read_amounts(
    table: pa.Table,
    places: Places,
    has_hand: NDArray[np.bool_],
    chip: Decimal,
    problems: dict[int, str],
) -> Amounts:
    """The pot may be blank, and so may the bet of a seat with no hand."""
    bets, pot = np.zeros(has_hand.shape, np.int64), np.zeros(len(table), np.int64)
    for seat, column in enumerate(places.bets):
        chips = _read_column(table, column, "the bet", chip, problems)
        for row in np.flatnonzero((chips == BLANK) & has_hand[:, seat]).tolist():
            name = quoted(table.field(column).name)
            problems.setdefault(row, f"{name} is empty, though its seat has a hand")
        np.maximum(chips, 0, out=bets[:, seat])
    if places.pot is not None:
        pot = np.maximum(_read_column(table, places.pot, "the pot", chip, problems), 0)
    for (row,) in overflowing(bets, pot).tolist():
        problems.setdefault(row, TOO_MANY_CHIPS)
    return Amounts(bets, pot, chip)


def _read_column(
    table: pa.Table, column: int, what: str, chip: Decimal, problems: dict[int, str]
) -> Ints:
    """Each row's chips, BLANK, or UNREAD with its cause in `problems`."""
    cells, name = decoded(table.column(column)), quoted(table.field(column).name)
    chips = plain_chips(cells, chip)
    unread = np.flatnonzero(chips == UNREAD)
    if not len(unread):
        return chips

    # What is not plainly an amount goes to the full parser, each different text once.
    texts = cell_text(cells.take(from_numpy(unread)))
    others = trimmed_text(texts).dictionary_encode()
    was_typed = not (pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type))
    values, causes = np.full(len(others.dictionary), BLANK), {}
    for number, text in enumerate(others.dictionary.to_pylist()):
        if text in NO_AMOUNT or text in NULL_WORDS or text.lower() == "nan":
            continue
        try:
            values[number] = in_chips(text, chip, was_typed)
        except ValueError as error:
            values[number], causes[number] = UNREAD, f"in {name}, {what} {error}"
    numbers = to_numpy(others.indices)
    chips[unread] = values[numbers]
    for place in np.flatnonzero(values[numbers] == UNREAD).tolist():
        problems.setdefault(int(unread[place]), causes[numbers[place]])
    return chips


def money_type(chip: Decimal) -> pa.DataType:
    places = max(0, -int(chip.as_tuple().exponent))
    return pa.int64() if chip == 1 and not places else pa.decimal128(38, places)


def as_money(chips: pa.Array, chip: Decimal) -> pa.Array:
    """A column of whole chips as exact amounts."""
    kind = money_type(chip)
    if pa.types.is_integer(kind):
        return chips
    # A decimal is stored as a count of its last place, such as cents, in two 64-bit words.
    units_per_chip = int(chip.scaleb(kind.scale))
    if max(1, pc.max(chips).as_py() or 0) * units_per_chip <= MOST_CHIPS:
        words = np.zeros((len(chips), 2), np.int64)
        words[:, 0] = to_numpy(chips) * units_per_chip
        return pa.Array.from_buffers(kind, len(chips), [chips.buffers()[0], pa.py_buffer(words)])
    unit = strings([f"{chip:f}"]).cast(pa.decimal256(38, kind.scale))[0]
    return pc.multiply(chips.cast(pa.decimal256(19, 0)), unit).cast(kind)
