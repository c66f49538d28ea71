"""Bovada, Ignition and Bodog. Players are named by position, and most files show all cards."""

import re
from collections.abc import Callable
from typing import Any

from ..ledger import (
    DECISIONS,
    FLOP,
    LAST_SEAT_NUMBER,
    OTHER_RESULT,
    RIVER,
    CardNames,
    Hand,
    Seat,
    Unreadable,
)
from ..settling import CUT_SHORT, MOST_UNSTATED_RAKE
from .text import TextFormat
from .times import YEAR_FIRST, ZONE
from .values import AMOUNT, cents, read_cards
from .wordings import NOTE

HERO = "Hero"
POSITION = r"(?:Dealer|Small Blind|Big Blind|UTG(?:\+\d)?+)"
DEALING, SUMMARY = "*** HOLE CARDS ***", "*** SUMMARY ***"
SEAT_NUMBER = re.compile(r"(?m)(?<=^Seat )\d+(?=: .* in chips)")
HERO_POSITION = re.compile(rf"({POSITION}) +\[ME\]")
EARLY_ALL_IN = re.compile(r"(?m)^(.+) : All-in(?= )")
STREET = re.compile(r"\*\*\* (?:FLOP|TURN|RIVER)")
BOARD = re.compile(r"(?m)^ *Board (\[.*\])")
RECAP = re.compile(rf"(?m)^ *Seat[ +]\d+: ({POSITION}|{HERO})(.*)")
BRACKETS = re.compile(r"\[[^\]]*\]?")
HOLE_AND_BEST_FIVE = re.compile(r"\[((?:\w\w ){3,5}\w\w) *[-\]]")


def _prepare(text: str) -> str:
    opening, dealing, rest = text.partition(DEALING)
    if "Tournament " in opening:
        opening = _number_seats(opening)
    opening = _name_short_blinds(opening)
    # Hands of 2012 have no street lines, so their board is needed from the start.
    if not STREET.search(rest) and (board := BOARD.search(rest)):
        dealing += f"\nBoard to come {board[1]}"
    text = opening + dealing + rest
    if hero := HERO_POSITION.search(opening):  # the summary may leave out the mark
        names = rf"(?m)(^|^Seat[ +]\d+: ){re.escape(hero[1])}(?: +\[ME\])?(?= )"
        text = re.sub(names, rf"\1{HERO}", text)
    return text


def _number_seats(opening: str) -> str:
    """A large tournament lists the players in table order, but under their entry numbers."""
    numbers = list(map(int, SEAT_NUMBER.findall(opening)))
    if numbers == sorted(numbers) and max(numbers, default=0) <= LAST_SEAT_NUMBER:
        return opening
    in_order = iter(range(1, len(numbers) + 1))
    return SEAT_NUMBER.sub(lambda _: str(next(in_order)), opening)


def _name_short_blinds(opening: str) -> str:
    """A forced bet that takes a whole stack is written as a plain all-in."""

    def named(line: re.Match[str]) -> str:
        player = line[1]
        if "Ante chip" in opening and f"\n{player} : Ante chip" not in opening:
            return f"{player} : Ante chip"
        return f"{player} : {'Big' if player.startswith('Big Blind') else 'Small'} blind"

    return EARLY_ALL_IN.sub(named, opening)


def _expect_board(hand: Hand, cards: CardNames) -> None:
    hand.undealt = cards


def _in_its_round(act: Callable[..., None]) -> Callable[..., None]:
    """Without street lines, an action that follows a closed round begins the next street."""

    def deal_and_act(hand: Hand, seat: Seat, *arguments: Any) -> None:
        if hand.undealt and _round_is_closed(hand):
            _deal_street(hand)
        act(hand, seat, *arguments)

    return deal_and_act


def _round_is_closed(hand: Hand) -> bool:
    acted = {seat for at, seat, kind, *_ in hand.actions if at == hand.round and kind in DECISIONS}
    return all(seat in acted and seat.street_bet == hand.to_call for seat in hand.able_to_bet())


def _deal_street(hand: Hand) -> None:
    street = FLOP + hand.round
    if street > min(RIVER, len(hand.undealt)):
        raise Unreadable("a board card is missing")
    hand.deal(street, hand.undealt[:street])


def _confirm_board(hand: Hand, cards: CardNames) -> None:
    is_contested = len(hand.still_in()) > 1
    while is_contested and len(hand.boards[0]) < len(hand.undealt):
        _deal_street(hand)
    hand.confirm_board(cards)


def _set_button(hand: Hand, seat: Seat) -> None:
    hand.button = seat.number


def _deal(hand: Hand, seat: Seat, cards: CardNames) -> None:
    seat.hero = seat.name == HERO
    hand.show(seat, cards)


def _post(hand: Hand, seat: Seat, amount: int) -> None:
    if amount != hand.big_blind and hand.doubt():
        hand.post_to_enter(seat, amount)
    else:
        hand.post_live(seat, amount)


def _muck(hand: Hand, seat: Seat, cards: CardNames) -> None:
    hand.muck(seat, () if seat.cards else cards)


def _state_total(hand: Hand, total: int) -> None:
    hand.stated_total = total


def _state_total_and_rake(hand: Hand, total: int, rake: int) -> None:
    hand.state_total(total, (rake,))


def _finish(hand: Hand, body: str) -> None:
    if hand.stated_total is None:
        raise Unreadable(CUT_SHORT)
    recaps = dict(RECAP.findall(body.partition(SUMMARY)[2]))
    for seat in hand.seats:
        if not seat.cards and (shown := HOLE_AND_BEST_FIVE.search(recaps.get(seat.name, ""))):
            hand.show(seat, read_cards(shown[1].split()))
    if hand.rake is not None or hand.tournament:
        return
    # The rake is what the total leaves over, once the summary has confirmed each payment.
    for seat in hand.seats:
        amounts = re.findall(AMOUNT, BRACKETS.sub("", recaps.get(seat.name, "")))
        if sum(map(cents, amounts)) != seat.collected:
            raise Unreadable(OTHER_RESULT, seat.name)
    hand.rake = hand.stated_total - sum(seat.collected for seat in hand.seats)
    if not 0 <= hand.rake <= MOST_UNSTATED_RAKE * hand.stated_total:
        raise Unreadable("the chips do not add up: the payments are not the total less a rake")


BOVADA = TextFormat(
    site="Bovada",
    start=r"Bovada Hand #|Ignition Hand #|Bodog[\w. ]{0,10} Hand #",
    header=(
        r"[^#]*#(?P<id>\w+):? (?=(?P<tournament>.*Tournament )?)"
        r"(?=(?:.*(?:TBL|ID)#(?P<table>\w+))?)"
        rf"(?P<title>.*?) - {YEAR_FIRST}{ZONE}.*\n(?:\s*Table Info.*\n)?"
    ),
    seat=rf"Seat (\d\d?): (.+) \(({AMOUNT}) in chips\)",
    separator=" : ",
    states_rake=False,
    prepare=_prepare,
    finish=_finish,
    actions={
        r"Folds?" + NOTE + r"(?: & shows)? ?{any_cards}": _in_its_round(Hand.fold),
        r"Checks?" + NOTE: _in_its_round(Hand.check),
        r"Calls?" + NOTE + r" {amount}" + NOTE: _in_its_round(Hand.call),
        r"Bets?" + NOTE + r" {amount}" + NOTE: _in_its_round(Hand.bet),
        r"(?:Raises?|All-in\(raise[\w-]*\))" + NOTE + r" {amount} to \S+": _in_its_round(Hand.bet),
        r"(?:Raises?|All-in\(raise[\w-]*\))" + NOTE + r" {amount}": _in_its_round(Hand.raise_to),
        r"All-in" + NOTE + r" {amount}": _in_its_round(Hand.go_all_in),
        r"Card dealt to a spot {cards}": _deal,
        r"Set dealer.*": _set_button,
        r"(?:Ante/)?Small [Bb]lind {amount}": Hand.post_small_blind,
        r"Big [Bb]lind(?:/Bring in)? {amount}": Hand.post_big_blind,
        r"Ante chip {amount}": Hand.post_ante,
        r"Posts chip {amount}": _post,
        r"Posts dead chip {amount}": Hand.post_to_enter,
        r"Return uncalled portion of bet {amount}": Hand.take_back,
        r"Hand [Rr]esult(?:-(?:Main|Side) [Pp]ot)? {amount}": Hand.collect,
        r"Mucks ?{any_cards}(?: ?\(.*\))?": _muck,
        # These lines' cards are not hole cards, and their amounts are not the hand's chips.
        r"(?:Showdown|Does not show|Draw for dealer).*": Hand.ignore,
        r"(?:Table deposit|Ranking|Prize|BOUNTY|Re-?buy|Add-?on).*": Hand.ignore,
    },
    others={
        r"\*\*\* FLOP \*\*\* {board}": Hand.deal_flop,
        r"\*\*\* TURN \*\*\* {board}": Hand.deal_turn,
        r"\*\*\* RIVER \*\*\* {board}": Hand.deal_river,
        r"Board to come {board}": _expect_board,
        r"Board {board}": _confirm_board,
        r"Total Pot ?\({amount}\)": _state_total,
        r"Total Pot ?\({amount}\) \| Rake ?\({amount}\)": _state_total_and_rake,
        r"Seat[ +]\d+: .*|(?:.* : )?(?:Table deposit|Set dealer).*|Player Info: .*": Hand.ignore,
    },
)
