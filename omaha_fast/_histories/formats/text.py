"""Read a hand that is written in sentences. Each site's sentences are data for this one reader."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from ..ledger import LAST_SEAT_NUMBER, Hand, Seat, Unreadable, Variant
from ..settling import CUT_SHORT
from .values import CARD_NAMES, SIGN, cents, read_big_blind, read_currency, read_limit, read_variant
from .wordings import LONGEST_LINE, Event, LineReader, Wordings, line_reader

FEWEST_LINES = 6  # in any whole hand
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


@dataclass(frozen=True, eq=False)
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
        grammar = _compiled(self)
        header = grammar.header.match(text, 0, LONGEST_LINE)
        if header is None:
            is_cut = text.rstrip().count("\n") < FEWEST_LINES
            raise Unreadable(CUT_SHORT if is_cut else "the first lines are not understood")
        hand = self._open(header)
        at, sign = header.end(), ""
        while seat := grammar.seat.match(text, at, at + LONGEST_LINE):
            number, name, stack = seat.groups()
            if stack:
                hand.sit(int(number), name, cents(stack))
                sign = sign or stack.strip("0123456789.,")
            at = seat.end()
        if not hand.seats:
            raise Unreadable("the seats are not understood" if text[at:].strip() else CUT_SHORT)
        hand.currency = self.currency or _currency(header["title"], sign)
        body = text[at:] if self.prefix is None else re.sub(f"(?m)^ *{self.prefix}", "", text[at:])
        _play(hand, body.split("\n"), grammar)
        if self.states_rake and hand.rake is None:
            raise Unreadable(CUT_SHORT)
        # With a cash-out, nothing else would show that the rake's line lost its end.
        if not hand.board_is_confirmed and any(seat.cash_out for seat in hand.seats):
            raise Unreadable(CUT_SHORT)
        return hand

    def _open(self, header: re.Match[str]) -> Hand:
        fields = header.groupdict()
        variant, limit, big_blind = _read_title(fields["title"])
        button = fields.get("button")
        return Hand(
            self.site,
            fields["id"],
            variant,
            _read_time(header),
            fields.get("table"),
            tournament=bool(fields.get("tournament")),
            big_blind=big_blind,
            button=int(button) if button else None,
            limit=limit,
            counts_uncalled=self.counts_uncalled,
        )


class Grammar(NamedTuple):
    header: re.Pattern[str]
    seat: re.Pattern[str]
    separator: str
    read_action: LineReader
    read_recap: LineReader
    read_other: LineReader


@cache
def _compiled(site: TextFormat) -> Grammar:
    return Grammar(
        re.compile(site.header),
        re.compile(rf"\s*+{site.seat}[^\S\n]*+(?:\n|\Z)"),
        site.separator,
        line_reader(site.actions, site.card_names),
        line_reader(site.recaps, site.card_names),
        line_reader({**site.others, ANY_SITES_CHATTER: Hand.ignore}, site.card_names),
    )


def _play(hand: Hand, lines: list[str], grammar: Grammar) -> None:
    """Most lines are a name and an action that has been seen before, so that is tried first."""
    _, _, separator, read_action, read_recap, read_other = grammar
    by_name, names = hand.by_name, tuple(hand.by_name)
    by_label = {SEAT_LABELS[seat.number]: seat for seat in hand.seats}
    for line in filter(None, map(str.strip, lines)):
        name, _, rest = line.partition(separator)
        if name in by_name and (event := read_action(rest)):
            seat = by_name[name]
        elif (label := line[:LABEL]) in by_label and (
            event := read_recap(line[LABEL + 1 :].lstrip().removeprefix(by_label[label].name))
        ):
            seat = by_label[label]
        elif line.startswith(names) and (found := _read_any_name(hand, line, grammar)):
            seat, event = found
        elif event := read_other(line):
            event[0](hand, *event[1])
            continue
        else:
            _check_harmless(hand, line)
            continue
        event[0](hand, seat, *event[1])


def _read_any_name(hand: Hand, line: str, grammar: Grammar) -> tuple[Seat, Event] | None:
    """A name may hold the separator, or begin with another name. The longest that fits wins."""
    for name in sorted(filter(line.startswith, hand.by_name), key=len, reverse=True):
        rest = line[len(name) :]
        if rest.startswith((grammar.separator, " ")) and (
            event := grammar.read_action(rest.removeprefix(grammar.separator))
        ):
            return hand.by_name[name], event
    return None


def _check_harmless(hand: Hand, line: str) -> None:
    rest = re.sub(r"^Seat \d+: ", "", line[:LONGEST_LINE])
    for name in sorted(hand.by_name, key=len, reverse=True):
        if rest.startswith((f"{name} ", f"{name}:")):
            rest = rest[len(name) :]
            break
    if MAY_MATTER.search(rest):
        raise Unreadable("a line is not understood", line)


@lru_cache(maxsize=256)
def _read_title(title: str) -> tuple[Variant, str, int]:
    return read_variant(title), read_limit(title), read_big_blind(title)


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
