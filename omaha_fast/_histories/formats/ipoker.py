"""iPoker's XML. Each <game> is parsed alone, so no document type can define an entity for it."""

import re
from collections.abc import Callable
from datetime import datetime
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..._cards.deck import HOLE_SIZES
from ..ledger import (
    FIXED_LIMIT,
    FLOP,
    NO_LIMIT,
    OTHER_RESULT,
    PLAY_MONEY,
    POT_LIMIT,
    RIVER,
    TURN,
    CardNames,
    Hand,
    Seat,
    Unreadable,
    Variant,
)
from ..settling import CUT_SHORT, NOT_OMAHA
from .values import GAME, cents, read_cards, read_currency, read_limit, read_stakes, read_variant

SITE = "iPoker"
START = r"<game\s|<session[\s>]|<root>"
STREETS = {"Flop": FLOP, "Turn": TURN, "River": RIVER}
DATES = ("%Y-%m-%d", "%d.%m.%Y", "%d-%b-%Y", "%Y/%m/%d", "%d/%m/%Y", "%d-%m-%Y")
TIME_FORMATS = [f"{date} {clock}" for clock in ("%H:%M:%S", "%H:%M") for date in DATES]
LIMITS = {"L": FIXED_LIMIT, "SL": NO_LIMIT, "LP": POT_LIMIT}  # besides the usual names
FOLD, CHECK, SITS_OUT, COMES_BACK = "0", "4", "8", "9"


def _go_all_in(hand: Hand, seat: Seat, amount: int) -> None:
    """The sum is what the seat adds or, in some versions, its whole bet on this street."""
    hand.go_all_in(seat, seat.left if amount == seat.left + seat.street_bet else amount)


BETS: dict[str, Callable[[Hand, Seat, int], None]] = {
    "1": Hand.post_small_blind,
    "2": Hand.post_big_blind,
    "3": Hand.call,
    "5": Hand.bet,
    "6": Hand.bet,
    "7": _go_all_in,
    "15": Hand.post_ante,
    "23": Hand.raise_to,
}


def hand_id(text: str) -> str | None:
    found = re.search(r"""gamecode=["'](\w+)""", text)
    return found and found[1]


def read(text: str) -> Hand:
    """`text` is the opening of a session, followed by one of its games."""
    opening, mark, rest = text.rpartition("<game ")
    session, game = _element(opening, "general"), _element(mark + rest, "game")
    hand = _open(session, game)
    players = [player for player in game.iter("player") if player.get("name")]
    for player in players:
        seat = hand.sit(int(player.attrib["seat"]), player.attrib["name"], _sum(player, "chips"))
        seat.hero = seat.name == session.findtext("nickname")
        hand.button = seat.number if player.get("dealer") == "1" else hand.button
        hand.collect(seat, _sum(player, "win"))
        if player.get("cashout", "0") not in ("0", "false", ""):
            raise Unreadable("a cash-out has no amount", seat.name)
    for betting in sorted(game.iter("round"), key=lambda element: int(element.attrib["no"])):
        _play_round(hand, betting)
    for player in players:
        _check_total(hand, player)
    return hand


def _element(text: str, tag: str) -> Element:
    start, end = text.find(f"<{tag}"), text.rfind(f"</{tag}>")
    if min(start, end) < 0:
        raise Unreadable(CUT_SHORT)
    # The site does not always escape the & in a name.
    escaped = re.sub(r"&(?!#?\w+;)", "&amp;", text[start:end])
    try:
        return fromstring(f"{escaped}</{tag}>")
    except ParseError as error:
        raise Unreadable(f"the XML is damaged: {str(error).partition(':')[0]}") from None


def _open(session: Element, game: Element) -> Hand:
    title = session.findtext("gametype", "")
    pockets = [cards for cards in game.iter("cards") if cards.get("type") == "Pocket"]
    size = max((len((cards.text or "").split()) for cards in pockets), default=0)
    # The title of a five-card game may name no game at all.
    variant = read_variant(title) if GAME.search(title) or size < 4 else Variant()
    if size and size not in HOLE_SIZES:
        raise Unreadable(NOT_OMAHA)
    currency = session.findtext("tablecurrency") or read_currency(title)
    if currency == "kr" and session.findtext("currency") in ("SEK", "NOK", "DKK"):
        currency = session.findtext("currency", currency)
    stated_blind = game.findtext("general/bigblind") or session.findtext("bigblind")
    returns_uncalled = session.findtext("uncalled_bet_enabled") == "true"
    return Hand(
        SITE,
        game.attrib["gamecode"],
        variant._replace(hole_cards=size or variant.hole_cards),
        _read_time(game.findtext("general/startdate", "")),
        session.findtext("tablename"),
        tournament=any(session.findtext(tag) for tag in ("tournamentcode", "tournamentname")),
        currency=currency if session.findtext("mode", "real") == "real" else PLAY_MONEY,
        big_blind=cents(stated_blind) if stated_blind else max(read_stakes(title), default=0),
        limit=next((LIMITS[word] for word in title.split() if word in LIMITS), read_limit(title)),
        counts_uncalled=(False, True) if returns_uncalled else None,
        is_transcript=True,
    )


def _play_round(hand: Hand, betting: Element) -> None:
    for cards in betting.iter("cards"):
        if cards.get("type") == "Pocket":
            hand.show(hand.seat_of(cards.attrib["player"]), _cards(cards))
        else:
            hand.deal(STREETS[cards.attrib["type"]], _cards(cards))
    for action in sorted(betting.iter("action"), key=lambda element: int(element.attrib["no"])):
        kind = action.attrib["type"]
        if kind in (SITS_OUT, COMES_BACK):
            continue
        seat = hand.seat_of(action.attrib["player"])
        if kind == FOLD:
            hand.fold(seat)
        elif kind == CHECK:
            hand.check(seat)
        elif kind in BETS:
            BETS[kind](hand, seat, _sum(action, "sum"))
        else:
            raise Unreadable("an action is not understood", kind)


def _check_total(hand: Hand, player: Element) -> None:
    """A player's `bet` is all that they put in. Versions differ on it if a bet was uncalled."""
    seat = hand.seat_of(player.attrib["name"])
    was_called = any(other.bet >= seat.bet for other in hand.seats if other is not seat)
    if was_called and "bet" in player.attrib and _sum(player, "bet") != seat.stack - seat.left:
        raise Unreadable(OTHER_RESULT, seat.name)


def _sum(element: Element, attribute: str) -> int:
    return cents(element.get(attribute, "").strip() or "0")


def _cards(element: Element) -> CardNames:
    """The suit comes first, and X is a card that was not seen."""
    written = (element.text or "").upper().split()
    return read_cards(card[1:] + card[0] for card in written if card != "X")


def _read_time(text: str) -> datetime | None:
    """The network writes the day before the month, unless the year is first."""
    for time_format in TIME_FORMATS:
        try:
            return datetime.strptime(text.strip(), time_format)
        except ValueError:
            continue
    return None
