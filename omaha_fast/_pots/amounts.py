"""Amounts of money as people write them, to and from whole chips."""

import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from .._runtime.errors import OptionError, quoted
from .chips import MOST_CHIPS

MOST_DIGITS = 18  # on either side of the point
_GROUPED = re.compile(r"([1-9]\d{0,2}([,.'\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([,.])\d{3}")
_DECIMAL_COMMA = re.compile(r"^(\d+),(\d+)$")


def read_chip(chip: object) -> Decimal:
    value = _number(str(chip).strip("$€£"))
    if value is None or value <= 0 or len(value.as_tuple().digits) > MOST_DIGITS:
        raise OptionError(f"`chip=` must be an amount above 0, such as 0.01, not {quoted(chip)}")
    return value


def in_chips(amount: str, chip: Decimal, typed: bool = True) -> int:
    """Raises a ValueError that goes on from the words "the bet". A stored number is not `typed`."""
    text = amount.strip().strip("$€£").strip()
    if mark := _AMBIGUOUS.fullmatch(text):
        if typed and (mark[1] == "," or (100 * Fraction(chip)).denominator == 1):
            raise ValueError(
                f"{quoted(amount)} could have three decimals or a thousands separator; write it "
                "with two decimals, or none and no separator"
            )
    elif grouped := _GROUPED.fullmatch(text):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if (value := _number(text)) is None:
        raise ValueError(f"{quoted(amount)} is not an amount, such as 12.50")
    if value < 0:
        raise ValueError(f"{quoted(amount)} is negative")
    chips = Fraction(value) / Fraction(chip)
    if chips.denominator != 1:
        raise ValueError(
            f"{quoted(amount)} is not a whole number of chips of {chip:f}; "
            "give the smallest chip with `chip=`"
        )
    if chips > MOST_CHIPS:
        raise ValueError(f"{quoted(amount)} is more than {MOST_CHIPS:,} chips")
    return int(chips)


def _number(text: str) -> Decimal | None:
    try:
        value = Decimal(_DECIMAL_COMMA.sub(r"\1.\2", text.strip()))
    except InvalidOperation:
        return None
    return value if value.is_finite() and abs(value.adjusted()) <= MOST_DIGITS else None
