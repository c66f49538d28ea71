"""Read a hand that is written in sentences. Each site's sentences are data for this one reader.

A table of wordings maps a pattern for a whole line to the method of `Hand` that it calls. The
pattern's {placeholders} are that method's arguments; its other groups must not capture.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from ..ledger import LAST_SEAT_NUMBER, Cards, Hand, Seat, Unreadable, Variant
from ..settling import CUT_SHORT
from .values import (
    AMOUNT,
    CARD_NAMES,
    SIGN,
    cents,
    read_big_blind,
    read_cards,
    read_currency,
    read_variant,
)

Wordings = Mapping[str, Callable[..., None]]
Event = tuple[Callable[..., None], tuple[Any, ...]]

LONGEST_LINE = 600  # bounds what a pattern may backtrack over
LABEL = len("Seat 1:")
SEAT_LABELS = [f"Seat {number}:"[:LABEL] for number in range(LAST_SEAT_NUMBER + 1)]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?))?"
YEAR_FIRST = rf"(?P<year>\d{{4}})[/-](?P<month>\d\d?)[/-](?P<day>\d\d?)[ -]+{CLOCK}"
BUTTON = r"Seat #?(?P<button>\d{1,2}) is the button"

# A line that no wording knows costs the hand if it may move chips or show cards.
MAY_MATTER = re.compile(
    rf"{SIGN} ?\d|\d ?{SIGN}|(?<![^\s(\[])\d[\d.,]*(?![^\s)\]])|\[ *\w\w[ ,\]]"
    r"|\b(?:folds|checks)$|^:? (?:posts|calls|bets|raises|shows|collected|wins)\b"
    r"|(?i:cash.?out|insurance)"
)
ANY_SITES_CHATTER = (
    r".+ (?:joins|leaves|has joined|has left) the table.*"
    r"|.+ (?:is sitting out|sits out|has timed out|is (?:dis)?connected|has returned)[\w .]*"
    r"|.+ (?:will be allowed to play|was removed from the table|finished (?:the tournament|in)) .*"
    r"|[-*=_ ]*(?:# ?\d+ [*]+)?"
)


@dataclass(frozen=True)
class TextFormat:
    site: str
    start: str  # begins a hand's first line; is quickest if each alternative begins with a letter
    # Matches up to the first seat. Its groups: id, title (the game and stakes), year to second,
    # and if the site has them, table, button and tournament.
    header: str
    seat: str  # a line with the groups: number, name, stack
    actions: Wordings  # what follows a player's name
    others: Wordings  # lines that begin with no name
    recaps: Wordings = field(default_factory=dict)  # what follows "Seat 1: name" in a summary
    separator: str = " "  # usually follows a name
    states_rake: bool = True
    counts_uncalled: tuple[bool, ...] = (False, True)
    currency: str | None = None  # if no amount shows it
    card_names: Mapping[str, str] = field(default_factory=lambda: CARD_NAMES)
    prefix: str | None = None  # stands before the name on a player's lines

    def hand_id(self, text: str) -> str | None:
        found = re.search(r"(?:#|Game |ID: )([A-Z]*\d[\w-]*)", text[:LONGEST_LINE])
        return found and found[1]

    def read(self, text: str) -> Hand:
        header = self._header.match(text, 0, LONGEST_LINE)
        if header is None:
            cut_short = len(text.split(None, 30)) < 30
            raise Unreadable(CUT_SHORT if cut_short else "the first lines are not understood")
        hand = self._open(header)
        at = header.end()
        while seat := self._seat.match(text, at, at + LONGEST_LINE):
            number, name, stack = seat.groups()
            if stack:
                hand.sit(int(number), name, cents(stack))
                written_stack = stack
            at = seat.end()
        if not hand.seats:
            raise Unreadable(CUT_SHORT if not text[at:].strip() else "the seats are not understood")
        hand.currency = self.currency or _currency(
            header["title"], written_stack.strip("0123456789.,")
        )
        body = text[at:] if self.prefix is None else re.sub(f"(?m)^{self.prefix}", "", text[at:])
        self._play(hand, body.split("\n"))
        if self.states_rake and hand.rake is None:
            raise Unreadable(CUT_SHORT)
        # With a cash-out, nothing else would show that the rake's line lost its end.
        if not hand.board_is_confirmed and any(seat.cash_out for seat in hand.seats):
            raise Unreadable(CUT_SHORT)
        return hand

    def _open(self, header: re.Match[str]) -> Hand:
        fields = header.groupdict()
        variant, big_blind = _read_title(fields["title"])
        button = fields["button"]
        return Hand(
            self.site,
            fields["id"],
            variant,
            _read_time(header),
            fields["table"],
            tournament=bool(fields["tournament"]),
            big_blind=big_blind,
            button=int(button) if button else None,
            counts_uncalled=self.counts_uncalled,
        )

    def _play(self, hand: Hand, lines: list[str]) -> None:
        """Most lines are a name and an action that has been seen before, so try that first."""
        by_name, separator, names = hand.by_name, self.separator, tuple(hand.by_name)
        read_action, read_recap, read_other = self._actions, self._recaps, self._others
        by_label = {SEAT_LABELS[seat.number]: seat for seat in hand.seats}
        for line in filter(None, lines):
            name, _, rest = line.partition(separator)
            if name in by_name and (event := read_action(rest)):
                seat = by_name[name]
            elif (label := line[:LABEL]) in by_label and (
                event := read_recap(line[LABEL + 1 :].lstrip().removeprefix(by_label[label].name))
            ):
                seat = by_label[label]
            elif line.startswith(names) and (found := self._read_any_name(hand, line)):
                seat, event = found
            elif event := read_other(line):
                event[0](hand, *event[1])
                continue
            else:
                _check_harmless(hand, line)
                continue
            event[0](hand, seat, *event[1])

    def _read_any_name(self, hand: Hand, line: str) -> tuple[Seat, Event] | None:
        """A name may hold the separator, or begin with another name. The longest that fits wins."""
        for name in sorted(filter(line.startswith, hand.by_name), key=len, reverse=True):
            rest = line[len(name) :]
            if rest.startswith((self.separator, " ")) and (
                event := self._actions(rest.removeprefix(self.separator))
            ):
                return hand.by_name[name], event
        return None

    @cached_property
    def _header(self) -> re.Pattern[str]:
        absent = [
            name for name in ("table", "button", "tournament") if f"<{name}>" not in self.header
        ]
        return re.compile(self.header + "".join(f"(?P<{name}>(?!))?" for name in absent))

    @cached_property
    def _seat(self) -> re.Pattern[str]:
        return re.compile(r"\s*+" + self.seat + r"[^\S\n]*+(?:\n|\Z)")

    @cached_property
    def _actions(self) -> Callable[[str], Event | None]:
        return self._reader(self.actions)

    @cached_property
    def _others(self) -> Callable[[str], Event | None]:
        return self._reader({**self.others, ANY_SITES_CHATTER: Hand.ignore})

    @cached_property
    def _recaps(self) -> Callable[[str], Event | None]:
        return self._reader(self.recaps)

    def _reader(self, wordings: Wordings) -> Callable[[str], Event | None]:
        """Join the wordings into one pattern. An empty group ends each, and tells which matched."""

        def cards(text: str) -> Cards:
            written = text[1:-1].replace(",", " ").replace("]", " ").replace("[", " ")
            return read_cards(written.split(), self.card_names)

        placeholders = PLACEHOLDERS | {
            "cards": (f"({BRACKETS})", cards),
            "any_cards": (f"({BRACKETS})?", cards),
            "board": (f"({BRACKETS}(?: ?{BRACKETS})*)", cards),
        }
        patterns, meanings, group = [], {}, 0
        for wording, method in wordings.items():
            used = re.findall(r"\{([a-z_]+)\}", wording)
            arguments = [(group + at, placeholders[name][1]) for at, name in enumerate(used, 1)]
            group += len(used) + 1
            meanings[group] = _by_name(method, used) if "player" in used else method, arguments
            patterns.append(re.sub(r"\{([a-z_]+)\}", lambda m: placeholders[m[1]][0], wording))
        match_any = re.compile("|".join(f"(?:{p})()" for p in patterns) or "(?!)").fullmatch

        @lru_cache(maxsize=1 << 12)
        def read(line: str) -> Event | None:
            match = match_any(line.strip()) if len(line) <= LONGEST_LINE else None
            if match is None:
                return None
            method, arguments = meanings[match.lastindex or 0]
            return method, tuple([convert(match[at] or "") for at, convert in arguments])

        return read


def _net(text: str) -> int:
    """As in "net +$5", "net -$5" or "lost $5"."""
    word, _, amount = text.partition(" ")
    return cents(amount.lstrip("+-")) * (-1 if word == "lost" or amount[0] == "-" else 1)


def _amounts(text: str) -> tuple[int, ...]:
    return tuple(map(cents, AMOUNTS.findall(text)))


AMOUNTS = re.compile(rf"(?<= ){AMOUNT}")
BRACKETS = r"\[[^\]]*\]"
PLACEHOLDERS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "amount": (f"({AMOUNT})", cents),
    "net": (f"((?:net [-+]?|lost -?){AMOUNT})", _net),
    "fees": (rf"((?:[ .|]+[A-Z][A-Za-z ]*:? {AMOUNT})*)", _amounts),
    "pots": (rf"((?: (?:Main|Side) pot(?:-\d+)? {AMOUNT}\.?)*)", _amounts),
    "labelled": (r"(.*)", lambda text: tuple(map(cents, re.findall(f": ({AMOUNT})", text)))),
    "number": (r"(\d{0,2})", lambda text: int(text or 0)),
    "all_in": (r"( and is all-in| and has reached the cap)?", bool),
    "player": (r"(.+?)", str),
}


def _by_name(method: Callable[..., None], placeholders: list[str]) -> Callable[..., None]:
    """For lines such as "Dealt to NAME [cards]", in which the name may stand anywhere."""
    at = placeholders.index("player")

    def call(hand: Hand, *arguments: Any) -> None:
        method(hand, hand.seat_of(arguments[at]), *arguments[:at], *arguments[at + 1 :])

    return call


def _check_harmless(hand: Hand, line: str) -> None:
    rest = re.sub(r"^Seat \d+: ", "", line.strip()[:LONGEST_LINE])
    for name in sorted(hand.by_name, key=len, reverse=True):
        if rest.startswith((f"{name} ", f"{name}:")):
            rest = rest[len(name) :]
            break
    if MAY_MATTER.search(rest):
        raise Unreadable("a line is not understood", line.strip())


@lru_cache(maxsize=256)
def _read_title(title: str) -> tuple[Variant, int]:
    return read_variant(title), read_big_blind(title)


@lru_cache(maxsize=256)
def _currency(title: str, sign: str) -> str:
    """The stacks' sign, unless the title has a code: several currencies write $."""
    return read_currency(f"{title} {sign}" if sign else "")


def _read_time(header: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = header.group(
        "year", "month", "day", "hour", "minute", "second"
    )
    try:
        number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
        return datetime(int(year), number, int(day), int(hour), int(minute), int(second or 0))
    except ValueError:
        raise Unreadable("the date is not understood") from None
