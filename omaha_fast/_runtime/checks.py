"""Checks of the arguments that are not cards."""

import operator

from .errors import OptionError, quoted


def check_count(name: str, value: int, least: int = 1) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if type(value) is int and value >= least:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {quoted(value)}")
    if value < least:
        raise OptionError(f"{name} must be at least {least}, not {value}")
    return operator.index(value)


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        *others, last = map(repr, choices)
        raise OptionError(f"{name} must be {', '.join(others)} or {last}, not {quoted(value)}")
    return value
