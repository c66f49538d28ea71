"""How the digits of an amount are written: the one grammar for options, columns and histories.

Each reader adds only what its source settles: the currency signs, and the reading of 1,250.
"""

import re

_FIRST_GROUP, _GROUP = r"[1-9]\d{0,2}", r"\d{3}"
# Thousands have one separator throughout, and decimals follow another mark.
NUMBER = (
    rf"(?P<whole>{_FIRST_GROUP}(?P<separator>[.,'\u2019\s]){_GROUP}(?:(?P=separator){_GROUP})*|\d+)"
    r"(?:(?!(?P=separator))[.,](?P<decimals>\d+))?"
)


def digits(number: re.Match[str]) -> tuple[str, str]:
    """The digits before and after the point, in a match of NUMBER. There 1,250 is 1250."""
    whole, separator, decimals = number.groups("")
    return whole.replace(separator, ""), decimals


def two_readings(marks: str = ".,") -> str:
    """A pattern for a NUMBER such as 1,250, whose one mark could also be a decimal point."""
    return f"({_FIRST_GROUP})[{marks}]({_GROUP})"


def surely_thousands(mark: str) -> str:
    """A pattern for a NUMBER in which this comma or point can only part thousands.

    It has no back-reference, so Arrow can match it against a whole column.
    """
    group, point = f"[{mark}]{_GROUP}", "." if mark == "," else ","
    return rf"{_FIRST_GROUP}({group})+({group}|[{point}]\d+)"
