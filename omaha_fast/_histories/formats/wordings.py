"""Turn a table of a site's sentences into a function that reads a line.

The table maps a pattern for a whole line to the method of `Hand` that the line calls. The
pattern's {placeholders} are that method's arguments, and its other groups must not capture.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from ..ledger import CardNames, Hand
from .values import AMOUNT, cents, read_cards

Wordings = Mapping[str, Callable[..., None]]
Event = tuple[Callable[..., None], list[Any]]  # a method and its arguments
LineReader = Callable[[str], Event | None]
Placeholders = dict[str, tuple[str, Callable[[str], Any]]]  # a pattern, and what reads its text

LONGEST_LINE = 600  # bounds what a pattern may backtrack over
REMEMBERED_LINES = 4096
PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
BRACKETS = r"\[[^\]]*\]"
NOTE = r"(?: ?\([A-Za-z -]+\))?"  # after an action, such as (timeout)
AMOUNTS = re.compile(rf"(?<= ){AMOUNT}")


def line_reader(wordings: Wordings, card_names: Mapping[str, str]) -> LineReader:
    """The wordings become one pattern. An empty group ends each, and tells which one matched."""
    placeholders = _placeholders(card_names)
    patterns, meanings, group = [], {}, 0
    for wording, method in wordings.items():
        used = PLACEHOLDER.findall(wording)
        arguments = [(group + at, placeholders[name][1]) for at, name in enumerate(used, 1)]
        group += len(used) + 1
        meanings[group] = _by_name(method, used) if "player" in used else method, arguments
        patterns.append(PLACEHOLDER.sub(lambda name: placeholders[name[1]][0], wording))
    match_any = re.compile("|".join(f"(?:{pattern})()" for pattern in patterns) or "(?!)").fullmatch

    @lru_cache(maxsize=REMEMBERED_LINES)
    def read(line: str) -> Event | None:
        match = match_any(line.strip()) if len(line) <= LONGEST_LINE else None
        if match is None:
            return None
        method, arguments = meanings[match.lastindex or 0]
        values = []
        for at, convert in arguments:
            values.append(convert(match[at] or ""))
        return method, values

    return read


def _placeholders(card_names: Mapping[str, str]) -> Placeholders:
    def cards(text: str) -> CardNames:
        if not text:
            return ()
        written = text[1:-1].replace(",", " ").replace("]", " ").replace("[", " ")
        return read_cards(written.split(), card_names)

    return {
        "player": (r"(.+?)", str),
        "newcomer": (r"([^\s:]+)", str),
        "cards": (f"({BRACKETS})", cards),
        "joined_cards": (r"\[(\w\w ?\w\w \w\w)\]", lambda text: cards(f"[{text[:2]} {text[2:]}]")),
        "any_cards": (f"({BRACKETS})?", cards),
        "board": (f"({BRACKETS}(?: ?{BRACKETS})*)", cards),
        "amount": (f"({AMOUNT})", cents),
        "net": (f"((?:net [-+]?|lost -?){AMOUNT})", _net),
        "fees": (rf"((?:[ .|]+[A-Z][A-Za-z ]*:? {AMOUNT})*)", _amounts),
        "pots": (rf"((?: (?:Main|Side) pot(?:-\d+)? {AMOUNT}\.?)*)", _amounts),
        "labelled_amounts": (r"(.*)", _labelled_amounts),
        "number": (r"(\d{0,2})", lambda text: int(text or 0)),
        "all_in": (r"((?:,? and (?:is all[- ]in|has reached the (?:.{1,20} )?cap))*)", bool),
    }


def _net(text: str) -> int:
    """As in "net +$5", "net -$5" or "lost $5"."""
    word, _, amount = text.partition(" ")
    return cents(amount.lstrip("+-")) * (-1 if word == "lost" or amount[0] == "-" else 1)


@lru_cache(maxsize=1024)
def _amounts(text: str) -> tuple[int, ...]:
    return tuple(map(cents, AMOUNTS.findall(text)))


def _labelled_amounts(text: str) -> tuple[int, ...]:
    """As in "Side Pot 1: $5 Rake: $0.25"."""
    return tuple(map(cents, re.findall(f": ({AMOUNT})", text)))


def _by_name(method: Callable[..., None], placeholders: list[str]) -> Callable[..., None]:
    """For lines such as "Dealt to NAME [cards]", in which the name follows other words."""

    def name_alone(hand: Hand, name: str) -> None:
        method(hand, hand.seat_of(name))

    def name_first(hand: Hand, name: str, other: Any) -> None:
        method(hand, hand.seat_of(name), other)

    def name_second(hand: Hand, other: Any, name: str) -> None:
        method(hand, hand.seat_of(name), other)

    if len(placeholders) == 1:
        return name_alone
    return name_first if placeholders[0] == "player" else name_second
