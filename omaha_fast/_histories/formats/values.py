"""Amounts, cards and the names of games, as sites write them."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from zoneinfo import ZoneInfo

from ..._pots.amount_grammar import NUMBER, digits
from ..ledger import CENTS, PLAY_MONEY, POT_LIMIT, CardNames, Unreadable, Variant
from ..settling import NOT_OMAHA

MOST_CENTS = 10**14
DEEPEST_NESTING = 32
CURRENCIES = {
    "$": "USD",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "R$": "BRL",
    "€": "EUR",
    "£": "GBP",
    "¥": "CNY",
    "₹": "INR",
    "Rs.": "INR",
    "Rs": "INR",
    "₩": "KRW",
    "₮": "USDT",
    "₱": "PHP",
    "₽": "RUB",
    "₺": "TRY",
    "₴": "UAH",
    "₸": "KZT",
    "Ft": "HUF",
    "лв": "BGN",
    "zł": "PLN",
    "Kč": "CZK",
    "lei": "RON",
}

SYMBOL = "(?:[A-Z]{0,2}[$]|[€£¥₹₩₮₱₽₺₴₸])"
SIGN = rf"(?:{SYMBOL}|Rs\.?|kr|zł|Kč|lei|Ft|лв)"
CODE = (
    "(?:USDT?|EUR|GBP|CAD|CNY|INR|AUD|SEK|NOK|DKK|CHF|PLN|CZK|RON|BRL|RUB"
    "|ARS|BGN|CLP|COP|HKD|HUF|JPY|KRW|KZT|MXN|NZD|PHP|SGD|TRY|TWD|UAH)"
)
SPACES = " \u00a0\u202f"
BEFORE_NUMBER = rf"(?:{SIGN}[{SPACES}]?|)"
AFTER_NUMBER = rf"(?:[{SPACES}]?{SIGN})?(?: {CODE})?"
# Finds an amount in a line, loosely, so that `cents` can name one that is malformed.
AMOUNT = rf"{BEFORE_NUMBER}\d(?:[\d.,'\u2019{SPACES}]{{0,20}}\d)?{AFTER_NUMBER}"
WELL_FORMED = re.compile(rf"{BEFORE_NUMBER}{NUMBER}{AFTER_NUMBER}\.?")
CAP = re.compile(rf"- ({AMOUNT}) Cap -")
STAKES = re.compile(rf"{AMOUNT}(?:/{AMOUNT})+")
GAME = re.compile(
    r"(?P<other>Hold ?.?em|Stud|Razz|Draw|Badugi|Fusion|Short ?Deck(?: Omaha)?|6\+ Omaha|\bNLH)"
    r"|(?:(?P<before>[456])[ -]Cards? )?(?P<name>Omaha|Courchevel|\bPLO)"
    r"(?:(?:-?| (?=\d (?:Hi\b|HiLo|H/?L))|(?<=PLO) (?=\d[ (]))"
    r"(?P<after>[456])| (?P<cards>[456])[ -]Cards?)?"
    r"(?P<hilo>[ _-]?\(?(?:Hi(?:gh)?[-/ ]?Lo|H/?L(?:\b|(?=Zone))"
    r"|(?:8|Eight)[ -]or[ -]Better)|/?8)?",
    re.IGNORECASE,
)
LIMIT = re.compile(
    r"(?P<pot>\bPL(?:O\d?)?\b|pot[ -]?limit)|(?P<no>\bNL(?:O\d?)?\b|no[ -]?limit)"
    r"|(?P<fixed>\bFL(?:O\d?)?\b|limit)",
    re.IGNORECASE,
)
STRINGS = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*'|#.*""")


def card_names(
    other_ranks: Mapping[str, str] | None = None, other_suits: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Our name for each way to write a card."""
    ranks = {rank: rank for rank in "23456789TJQKA"} | {"10": "T", **(other_ranks or {})}
    suits = {suit: suit.lower() for suit in "cdhsCDHS"} | dict(other_suits or {})
    return {
        written_rank + written_suit: rank + suit
        for written_rank, rank in ranks.items()
        for written_suit, suit in suits.items()
    }


CARD_NAMES = card_names()


def read_cards(written: Iterable[str], names: Mapping[str, str] = CARD_NAMES) -> CardNames:
    try:
        return tuple(map(names.__getitem__, written))
    except KeyError as error:
        raise Unreadable("a card is not understood", error.args[0]) from None


@lru_cache(maxsize=1 << 14)
def cents(text: str) -> int:
    """An amount in any language's separators, as in $1,234.50 or 1 234,5 €."""
    number = WELL_FORMED.fullmatch(text) if len(text) < 40 else None
    if number is not None:
        # No currency here has more than two decimals, so three digits are always thousands.
        whole, decimals = digits(number)
        if len(decimals) <= 2:
            return _within_limit(int(whole + decimals.ljust(2, "0")))
    raise Unreadable("an amount is not understood", text)


def cents_of_number(value: object) -> int:
    """A number from JSON or TOML. What floating point added to it is rounded away."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Unreadable("an amount is not understood", value)
    if not 0 <= value < float("inf"):
        raise Unreadable("an amount is not understood", value)
    rounded = _within_limit(round(value * CENTS))
    if abs(value * CENTS - rounded) > 1e-3:
        raise Unreadable("an amount is finer than a cent", value)
    return rounded


def _within_limit(amount: int) -> int:
    if amount >= MOST_CENTS:
        raise Unreadable("an amount is too large")
    return amount


def read_currency(text: str) -> str:
    """The currency that `text` names by a code or a sign."""
    found = re.search(rf"\b{CODE}\b", text) or re.search(rf"(?<![a-z]){SIGN}(?![a-z])", text)
    return CURRENCIES.get(found[0], found[0]) if found else PLAY_MONEY


def as_code(currency: object) -> str:
    """A field's currency. A code such as usd gets its capitals, so that it is summed with USD."""
    name = str(currency)
    return name.upper() if len(name) == len("USD") else name


def read_stakes(title: str) -> tuple[int, ...]:
    """The last stakes in a title, as in (25/100/200). The largest is the big blind."""
    stakes = STAKES.findall(title)
    return tuple(map(cents, stakes[-1].split("/"))) if stakes else ()


def read_cap(title: str) -> int:
    found = CAP.search(title)
    return cents(found[1]) if found else 0


def read_variant(title: str) -> Variant:
    """The last game that a title names, as a tournament's or a mixed game's name comes first."""
    games = list(GAME.finditer(title))
    if not games or games[-1]["other"]:
        raise Unreadable(NOT_OMAHA)
    game = games[-1]
    size = game["before"] or game["after"] or game["cards"]
    if game["name"].lower() == "courchevel":
        size = "5"
    return Variant(int(size) if size else None, bool(game["hilo"]))


def read_limit(title: str, unnamed: str = POT_LIMIT) -> str:
    """The last limit that a title names."""
    named = [found.lastgroup for found in LIMIT.finditer(title)]
    return (named and named[-1]) or unnamed


def in_utc(time: datetime, zone: str) -> datetime | None:
    """A local time in UTC, or None if the zone is unknown or its clocks showed that time twice."""
    try:
        rules = ZoneInfo(zone)
    except (LookupError, ValueError, OSError):
        return None
    offset = rules.utcoffset(time)
    if offset is None or offset != rules.utcoffset(time.replace(fold=1)):
        return None
    return time - offset


def check_nesting(text: str) -> None:
    """Refuse JSON or TOML that would exhaust its parser."""
    bare = STRINGS.sub("", text)
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", bare))
    dotted_key = re.search(rf"(?:\.[\w \t-]*+){{{DEEPEST_NESTING}}}", bare)
    if dotted_key or max(depths, default=0) > DEEPEST_NESTING:
        raise Unreadable(f"the hand is nested more than {DEEPEST_NESTING} deep")


def text_hash(fields: object) -> str:
    """An id for a hand that has none. It does not depend on how the file is laid out."""
    text = json.dumps(fields, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
