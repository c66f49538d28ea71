"""Read a hand that is written in sentences. Each site's sentences are data for this one reader."""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from ..ledger import LAST_SEAT_NUMBER, POT_LIMIT, Hand, Seat, Unreadable, Variant
from ..settling import CUT_SHORT, settle
from .times import ZONES, read_times
from .values import (
    CARD_NAMES,
    SYMBOL,
    cents,
    read_cap,
    read_currency,
    read_limit,
    read_stakes,
    read_variant,
)
from .wordings import LONGEST_LINE, Event, LineReader, Wordings, line_reader

FEWEST_LINES = 6  # in any whole hand
LABEL = len("Seat 1:")
SEAT_LABELS = [f"Seat {number}:"[:LABEL] for number in range(LAST_SEAT_NUMBER + 1)]
CASH_OUT = attrgetter("cash_out")
BUTTON = r"Seat #?(?P<button>\d{1,2}) is the button"

# A line that no wording knows costs the hand if it may move chips or show cards.
MAY_MATTER = re.compile(
    rf"{SYMBOL} ?\d|\d ?{SYMBOL}|\dkr\b|(?<![^\s(\[])\d[\d.,]*(?![^\s)\]])|\[\s*\w\w[\s,\]]"
    r"|\b(?:folds|checks)$"
    r"|^ ?:? (?i:folds?|checks?|posts|calls?|bets|raises|all-in|shows|collected|wins)\b"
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
    # zone, and if the site has them, table, button, tournament, play (money), eastern (a second
    # time) and stakes (if the title's would mislead).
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
    zones: Mapping[str, str] = field(default_factory=lambda: ZONES)
    unnamed_limit: str = POT_LIMIT
    empty_stack: int = 0  # what a stack of 0 stands for
    prepare: Callable[[str], str] | None = None  # rewrites a hand's text before it is read
    finish: Callable[[Hand, str], None] | None = None  # settles what no single line tells

    def hand_id(self, text: str) -> str | None:
        found = re.search(r"(?:#|Game |ID: )([A-Z]*\d[\w-]*)", text[:LONGEST_LINE])
        return found and found[1]

    def read(self, text: str) -> Hand:
        """Where a line has two readings, the hand takes the first under which it adds up."""
        if self.prepare:
            text = self.prepare(text)
        hand, body = self._open(text)
        try:
            self._play(hand, body)
            if hand.is_in_doubt:
                settle(deepcopy(hand))
        except Unreadable as first_fault:
            if not hand.is_in_doubt:
                raise
            hand, body = self._open(text)
            hand.takes_rarer_reading = True
            try:
                self._play(hand, body)
                settle(deepcopy(hand))
            except Unreadable:
                raise first_fault from None
        return hand

    def _open(self, text: str) -> tuple[Hand, str]:
        """The hand with its seats, and the text that follows them."""
        grammar = _compiled(self)
        header = grammar.header.match(text, 0, LONGEST_LINE)
        if header is None:
            is_cut = text.rstrip().count("\n") < FEWEST_LINES
            raise Unreadable(CUT_SHORT if is_cut else "the first lines are not understood")
        fields = header.groupdict()
        title = _read_title(fields["title"], fields.get("stakes"), self.unnamed_limit)
        time, utc = read_times(fields, self.zones)
        button = fields.get("button")
        hand = Hand(
            self.site,
            fields["id"],
            title.variant,
            time,
            fields.get("table"),
            tournament=bool(fields.get("tournament")),
            big_blind=title.big_blind,
            button=int(button) if button else None,
            limit=title.limit,
            utc=utc,
            cap=title.cap,
            counts_uncalled=self.counts_uncalled,
            is_transcript=True,
            stakes=title.stakes,
        )
        at, sign = header.end(), ""
        match_seat = grammar.seat.match
        while seat := match_seat(text, at, at + LONGEST_LINE):
            number, name, stack = seat.groups()
            if stack:
                hand.sit(int(number), name, cents(stack) or self.empty_stack)
                sign = sign or stack.strip("0123456789.,")
            at = seat.end()
        if not hand.seats:
            raise Unreadable("the seats are not understood" if text[at:].strip() else CUT_SHORT)
        if not fields.get("play"):
            hand.currency = self.currency or _currency(fields["title"], sign)
        return hand, text[at:]

    def _play(self, hand: Hand, body: str) -> None:
        _play_lines(hand, body.split("\n"), _compiled(self))
        if self.finish:
            self.finish(hand, body)
        if self.states_rake and hand.rake is None:
            raise Unreadable(CUT_SHORT)
        # With a cash-out, nothing else would show that the rake's line lost its end.
        if not hand.board_is_confirmed and any(map(CASH_OUT, hand.seats)):
            raise Unreadable(CUT_SHORT)


class Title(NamedTuple):
    variant: Variant
    limit: str
    stakes: tuple[int, ...]
    big_blind: int
    cap: int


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


def _play_lines(hand: Hand, lines: list[str], grammar: Grammar) -> None:
    """Most lines are a name and an action that has been seen before, so that is tried first."""
    _, _, separator, read_action, read_recap, read_other = grammar
    by_name, names, ignore = hand.by_name, tuple(hand.by_name), Hand.ignore
    by_label = {SEAT_LABELS[seat.number]: seat for seat in hand.seats}
    for line in filter(None, map(str.strip, lines)):
        name, _, rest = line.partition(separator)
        if name in by_name and (event := read_action(rest)):
            seat = by_name[name]
        elif (listed := by_label.get(line[:LABEL])) and listed.folded and "[" not in line:
            continue  # the summary of a seat that folded can add nothing but its cards
        elif listed and (event := read_recap(line[LABEL + 1 :].lstrip().removeprefix(listed.name))):
            seat = listed
        elif line.startswith(names) and (found := _read_any_name(hand, line, grammar)):
            seat, event = found
        elif event := read_other(line):
            method, arguments = event
            if len(arguments) == 1:
                method(hand, arguments[0])
            elif method is not ignore:
                method(hand, *arguments)
            continue
        else:
            _check_harmless(hand, line)
            continue
        method, arguments = event
        # Python calls a function much faster if no * unpacks its arguments.
        if len(arguments) == 1:
            method(hand, seat, arguments[0])
        elif len(arguments) == 2:
            method(hand, seat, arguments[0], arguments[1])
        else:
            method(hand, seat, *arguments)


def _read_any_name(hand: Hand, line: str, grammar: Grammar) -> tuple[Seat, Event] | None:
    """A name may hold the separator, or begin with another name. The longest that fits wins."""
    names = list(filter(line.startswith, hand.by_name))
    if len(names) > 1:
        names.sort(key=len, reverse=True)
    for name in names:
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
def _read_title(title: str, stakes: str | None, unnamed_limit: str) -> Title:
    variant, amounts = read_variant(title), read_stakes(stakes or title)
    limit = read_limit(title, unnamed_limit)
    return Title(variant, limit, amounts, max(amounts, default=0), read_cap(title))


@lru_cache(maxsize=256)
def _currency(title: str, sign: str) -> str:
    """The stacks' sign, unless the title has a code: several currencies write $."""
    return read_currency(f"{title} {sign}" if sign else "")
