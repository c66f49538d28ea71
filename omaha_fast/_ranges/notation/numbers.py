"""Weights as they are written, in range text and in files. Text arrives in lower case."""

LARGEST_FRACTION = 1.1  # a largest weight up to this may be a fraction with a slip in it
WITH_A_POINT = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]{1,3})?"
AS_SAVED = WITH_A_POINT.replace(r"\.", "[.,]") + "|nan"  # by solvers and spreadsheets


def as_fraction(number: str) -> float:
    """A weight as solvers write one: NaN for a hand that never gets here, and 1 with rounding."""
    if "nan" in number:
        return 0.0
    number = number.replace(",", ".")
    weight = percent_as_weight(number[:-1].strip()) if number[-1] == "%" else float(number)
    return 1.0 if 0.999999 <= weight <= 1.000001 else weight


def percent_as_weight(number: str) -> float:
    """The float nearest to a hundredth of `number`, which dividing by 100 can miss."""
    digits, _, exponent = number.partition("e")
    return float(f"{digits}e{int(exponent or 0) - 2}")
