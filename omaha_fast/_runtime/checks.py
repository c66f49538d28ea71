"""Checks of the arguments that are not cards."""

import operator

from .._cards.deck import HOLE_SIZES, RULES
from .errors import OptionError, quoted


def check_count(name: str, value: int, least: int = 1) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {quoted(value)}")
    if value < least:
        raise OptionError(f"{name} must be at least {least}, not {value}")
    return operator.index(value)


def check_hole_cards(hole_cards: int) -> int:
    if check_count("hole_cards", hole_cards, least=0) not in HOLE_SIZES:
        raise OptionError(f"hole_cards must be 4, 5 or 6, not {quoted(hole_cards)}")
    return int(hole_cards)


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        *others, last = map(repr, choices)
        raise OptionError(f"{name} must be {', '.join(others)} or {last}, not {quoted(value)}")
    return value


def check_rules(rules: str) -> str:
    return check_choice("rules", rules, RULES)
