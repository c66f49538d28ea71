"""Checks of the options that take one value: counts, choices and flags."""

import operator
from typing import Any

from .errors import OptionError, quoted


def check_count(name: str, value: int, least: int = 1) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if type(value) is int and value >= least:
        return value
    number = _one_value(name, value, "a whole number")
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {quoted(value)}")
    if number < least:
        raise OptionError(f"{name} must be at least {least}, not {number}")
    return operator.index(number)


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    *others, last = map(repr, choices)
    wanted = f"{', '.join(others)} or {last}"
    _one_value(name, value, wanted)
    raise OptionError(f"{name} must be {wanted}, not {quoted(value)}")


def check_flag(name: str, value: bool) -> bool:
    """`value` as a bool. Text is refused, since Python takes "False" and "no" for true."""
    if value is False or value is True:
        return value
    flag = _one_value(name, value, "True or False")
    if flag is not None and not (isinstance(flag, int) and flag in (0, 1)):
        raise TypeError(f"{name} must be True or False, not {quoted(value)}")
    return bool(flag)


def _one_value(name: str, value: Any, wanted: str) -> Any:
    """One of numpy's scalars as Python's. A list, an array or a column is refused."""
    if getattr(value, "shape", None) == ():
        return value.item()
    if hasattr(value, "__len__") and not isinstance(value, str | bytes):
        raise TypeError(
            f"{name} must be {wanted}, not {type(value).__name__}: it takes one value for the "
            "whole call, so make a call for each"
        )
    return value
