"""Amounts of money as people write them, in whole chips."""

import re
import unicodedata
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from .._runtime.errors import OptionError, quoted
from .amount_grammar import NUMBER, digits, two_readings
from .chips import MOST_CHIPS

NO_AMOUNT = "", "-", "\N{EN DASH}", "\N{EM DASH}"  # as an empty seat's bet
MOST_DIGITS = 18  # on either side of the point
# A sum of floats, such as 0.1 + 0.2, has this many digits and is off by less than this many chips.
FLOAT_DIGITS = 15
FLOAT_NOISE = 1e-6

_NUMBER, _AMBIGUOUS = re.compile(NUMBER), re.compile(two_readings())
_KIND_OF_DOLLAR = re.compile(r"^[A-Z]{1,2}(?=\$)")  # as in R$ and HK$


def in_chips(amount: str, chip: Decimal, typed: bool = True) -> int:
    """Raises a ValueError that goes on from the words "the bet". A stored number is not `typed`."""
    text = _without_currency(amount)
    if _AMBIGUOUS.fullmatch(text) and not (typed and _marks_thousands(amount, chip)):
        value = _decimal(text.replace(",", "."))
    else:
        value = _decimal(_with_plain_digits(text))
    if value is None:
        raise ValueError(f"{quoted(amount)} is not an amount, such as 12.50")
    chips = Fraction(value) / Fraction(chip)
    if len(value.as_tuple().digits) >= FLOAT_DIGITS and abs(chips - round(chips)) < FLOAT_NOISE:
        chips = Fraction(round(chips))
    if chips < 0:
        raise ValueError(f"{quoted(amount)} is negative")
    if chips.denominator != 1:
        raise ValueError(
            f"{quoted(amount)} is not a whole number of chips of {chip:f}; "
            "give the smallest chip with `chip=`"
        )
    if chips > MOST_CHIPS:
        raise ValueError(f"{quoted(amount)} is more than {MOST_CHIPS:,} chips")
    return int(chips)


def read_chip(chip: object) -> Decimal:
    """The smallest amount, from a number or from text."""
    text = _without_currency(str(chip))
    # A chip has no thousands, so a comma in it is a decimal point.
    value = _decimal(text.replace(",", ".") if _NUMBER.fullmatch(text) else text)
    if value is None or value <= 0 or len(value.as_tuple().digits) > MOST_DIGITS:
        raise OptionError(f"`chip=` must be an amount above 0, such as 0.01, not {quoted(chip)}")
    if isinstance(chip, str) and (groups := _AMBIGUOUS.fullmatch(text)):
        readings = f"{value.normalize():f} or {groups[1]}{groups[2]}"
        raise OptionError(f"`chip=` {quoted(chip)} could be {readings}; write one of those")
    return value


def as_one_amount(text: str, chip: Decimal) -> str | None:
    """The amount without commas, if those in `text` could part thousands or decimals."""
    text = _without_currency(text)
    number = _NUMBER.fullmatch(text) if "," in text else None
    if number and (number["separator"] or not _is_whole(chip)):
        return _with_plain_digits(text)
    return None


def _marks_thousands(amount: str, chip: Decimal) -> bool:
    """Whether the one mark before three digits, as in 1,250, parts thousands and not decimals."""
    text = _without_currency(amount)
    has_currency = text != amount.strip()
    if "," in text:
        no_decimals = has_currency or not text.endswith("000")  # 1,000 could be a whole 1
        if _is_whole(chip) and no_decimals:
            return True
    elif not _is_whole(100 * chip):  # the chips themselves have three decimals
        return False
    elif _is_whole(chip) and "€" in amount:
        return True
    raise ValueError(
        f"{quoted(amount)} could have three decimals or a thousands separator; write it "
        "with two decimals, or none and no separator"
    )


def _is_whole(value: Decimal) -> bool:
    return value == int(value)


def _without_currency(amount: str) -> str:
    text = _KIND_OF_DOLLAR.sub("", amount.strip())
    signs = "".join(end for end in (text[:1], text[-1:]) if end and _is_currency_sign(end))
    return text.strip(signs).strip()


def _is_currency_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sc" and character != "\N{CENT SIGN}"


def _with_plain_digits(text: str) -> str:
    """1.234,5 as 1234.5. Other text, such as 1e3 or -5, is left for `Decimal` to judge."""
    number = _NUMBER.fullmatch(text)
    return ".".join(digits(number)).removesuffix(".") if number else text


def _decimal(text: str) -> Decimal | None:
    try:
        value = Decimal(text)
    except InvalidOperation:
        return None
    return value if value.is_finite() and abs(value.adjusted()) <= MOST_DIGITS else None
