"""A shortcut for whole columns of plainly written amounts.

It refuses nothing and settles no doubt: `in_chips` reads the rest, a Python call for each.
"""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._compile.arguments import Bytes, Ints, IntsOut
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._runtime.arrow import TEXT, decoded, from_numpy, to_numpy, to_text
from .amount_grammar import surely_thousands, two_readings
from .amounts import FLOAT_NOISE
from .chips import MOST_CHIPS

UNREAD = -1
MOST_PLACES = 6  # decimals of the chip
LONGEST = 12  # characters, so that an amount with MOST_PLACES more digits fits in int64
ZERO, POINT, COMMA, DOLLAR = b"0.,$"
USUAL_SIGNS = "$€£¥₹₽"


def plain_chips(column: pa.Array | pa.ChunkedArray, chip: Decimal) -> NDArray[np.int64]:
    """The whole chips in each cell, or UNREAD."""
    cells = decoded(column)
    chips = np.full(len(cells), UNREAD, dtype=np.int64)
    places = max(0, -int(chip.normalize().as_tuple().exponent))
    unit = int(chip.scaleb(places))  # the chip, in its own last decimal place
    if places > MOST_PLACES or unit > MOST_CHIPS:
        return chips
    if pa.types.is_decimal(cells.type) or cells.type == pa.string_view():
        cells = cells.cast(TEXT)
    if cells.type in (pa.string(), TEXT):
        chips = _from_text(cells, places, unit)
        lengths = np.diff(to_text(cells)[1])
        if len(rest := np.flatnonzero((chips == UNREAD) & (lengths > 1))):
            bare = _bare_numbers(cells.take(from_numpy(rest)), whole_chips=places == 0)
            chips[rest] = _from_text(bare, places, unit)
    elif pa.types.is_integer(cells.type):
        chips = _from_integers(to_numpy(cells), 10**places, unit)
    elif cells.type in (pa.float32(), pa.float64()):
        chips = _from_floats(to_numpy(cells), float(chip))
    if cells.null_count:
        chips[~to_numpy(cells.is_valid())] = UNREAD
    return chips


def _from_text(cells: pa.Array, places: int, unit: int) -> NDArray[np.int64]:
    text, bounds = to_text(cells)
    chips = np.empty(len(cells), dtype=np.int64)
    read_plain_amounts(text, bounds.astype(np.int64, copy=False), places, unit, chips)
    return chips


def _bare_numbers(cells: pa.Array, whole_chips: bool) -> pa.Array:
    """Drop a currency sign, and thousands separators that can be nothing else."""
    sign = f"[{USUAL_SIGNS}]"
    if whole_chips:
        cells = pc.replace_substring_regex(cells, f"^{sign}{two_readings(',')}$", r"\1\2")
    cells = pc.replace_substring_regex(cells, f"^{sign} ?([0-9.,]+)$|^([0-9.,]+) ?{sign}$", r"\1\2")
    for separator in ",.":
        is_grouped = pc.match_substring_regex(cells, f"^{surely_thousands(separator)}$")
        cells = pc.if_else(is_grouped, pc.replace_substring(cells, separator, ""), cells)
    return cells


def _from_integers(values: NDArray[np.int64], scale: int, unit: int) -> NDArray[np.int64]:
    values = values.astype(np.int64)
    plain = (values >= 0) & (values <= MOST_CHIPS // scale)
    values *= scale
    if unit != 1:
        values, left_over = np.divmod(values, unit)
        plain &= left_over == 0
    return np.where(plain, values, UNREAD)


def _from_floats(values: NDArray[np.float64], chip: float) -> NDArray[np.int64]:
    """A float stands for the nearest number of chips, if it misses that by a rounding error."""
    with np.errstate(all="ignore"):
        exact = values.astype(np.float64) / chip
        nearest = np.rint(exact)
        noise = np.maximum(FLOAT_NOISE, 2 * float(np.finfo(values.dtype).eps) * nearest)
        plain = (abs(exact - nearest) <= noise) & (noise < 0.1) & (nearest >= 0)
        return np.where(plain, nearest, UNREAD).astype(np.int64)


@kernel(plain=lambda text, bounds, *_: 10 * len(bounds))
def read_plain_amounts(text: Bytes, bounds: Ints, places: int, unit: int, chips: IntsOut) -> None:
    for row in range(len(chips)):
        amount = scaled_amount(text, int(bounds[row]), int(bounds[row + 1]), places)
        if unit != 1 and amount != UNREAD:
            amount = UNREAD if amount % unit else amount // unit
        chips[row] = amount


@inlined
def scaled_amount(text: Bytes, start: int, end: int, places: int) -> int:
    """The amount with its point moved right by `places`, for text such as 12, 12.50 or $12,5."""
    if start < end and text[start] == DOLLAR:
        start += 1
    if not 0 < end - start <= LONGEST:
        return UNREAD
    value = decimals = 0
    for at in range(start, end):
        character = int(text[np.uint64(at)])
        if ZERO <= character <= ZERO + 9:
            value = 10 * value + (character - ZERO)
        elif character in (POINT, COMMA) and not decimals and start < at < end - 1:
            decimals = end - 1 - at
        else:
            return UNREAD
    if decimals == 3 and (places < 3 or text[end - 4] == COMMA):  # the mark may part thousands
        return UNREAD
    for _ in range(decimals, places):
        value *= 10
    for _ in range(places, decimals):
        if value % 10:
            return UNREAD
        value //= 10
    return value
