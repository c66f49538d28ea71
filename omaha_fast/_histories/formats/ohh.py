"""Open Hand History: JSON objects, one after another."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from ..ledger import FLOP, PLAY_MONEY, RIVER, TURN, CardNames, Hand, Seat, Unreadable
from .values import (
    as_code,
    cents_of_number,
    check_nesting,
    read_cards,
    read_limit,
    read_variant,
    text_hash,
)

START = r'\{\s*"ohh"\s*:'
STREETS = {"flop": FLOP, "turn": TURN, "river": RIVER}
BETS = {  # an amount is always what the action adds
    "post ante": Hand.post_ante,
    "post sb": Hand.post_small_blind,
    "post bb": Hand.post_big_blind,
    "post dead": Hand.post_dead,
    "post extra blind": Hand.post_live,
    "straddle": Hand.post_live,
    "bet": Hand.bet,
    "raise": Hand.bet,
}
CARDS = {
    "dealt cards": Hand.show,
    "shows cards": Hand.show,
    "mucks cards": Hand.muck,
    "fold": Hand.fold,
}
NO_CHIPS = ("sits down", "stands up")
PLAIN_NUMBER = re.compile(r"\s*\d+(?:\.\d+)?\s*")
WORD = re.compile(r"\w")


def hand_id(text: str) -> str | None:
    found = re.search(r'"game_number"\s*:\s*"?([\w-]+)', text)
    return found and found[1]


def read(text: str) -> Hand:
    check_nesting(text)
    try:
        document, end = json.JSONDecoder().raw_decode(text)
    except ValueError:
        raise Unreadable("the JSON is damaged or cut short") from None
    if WORD.search(text, end):
        raise Unreadable("other text follows the hand")
    fields = document["ohh"]
    hand, seats = _open(fields), {}
    for player in fields["players"]:
        stack = _cents(player["starting_stack"])
        seat = hand.sit(int(player["seat"]), str(player["name"]), stack)
        seats[str(player["id"])] = seat
        seat.hero = str(player["id"]) == str(fields.get("hero_player_id"))
    for betting in fields["rounds"]:
        street, cards = betting["street"].lower(), _cards(betting)
        if street in STREETS:
            hand.deal(STREETS[street], cards)
        elif street == "preflop" and cards:
            hand.deal_early_card(cards)
        for action in betting.get("actions") or ():
            _play(hand, seats, action)
    for number, pot in enumerate(fields["pots"]):
        _pay(hand, seats, number, pot)
    return hand


def start_of_tail(text: str) -> int | None:
    """Where the hand's object ends, if it is whole and other words follow it."""
    try:
        check_nesting(text)
        end = json.JSONDecoder().raw_decode(text)[1]
    except (Unreadable, ValueError):
        return None
    return end if WORD.search(text, end) else None


def _open(fields: dict[str, Any]) -> Hand:
    table, button = fields.get("table_name"), fields.get("dealer_seat")
    network, limit = fields.get("network_name"), fields.get("bet_limit") or {}
    is_stated = fields.get("tournament") is not None
    hand = Hand(
        str(fields.get("site_name") or "OHH"),
        str(fields.get("game_number") or text_hash(fields)),
        read_variant(fields["game_type"][:100]),
        table=None if table is None else str(table),
        tournament=_flag(fields, "tournament")
        if is_stated
        else bool(fields.get("tournament_info")),
        currency=as_code(fields.get("currency") or PLAY_MONEY),
        big_blind=_amount(fields, "big_blind_amount"),
        button=None if button is None else int(button),
        limit=read_limit((limit.get("bet_type") or "")[:100]),
        cap=_amount(limit, "bet_cap"),
        network=str(network) if network else None,
    )
    if written := fields.get("start_date_utc"):
        time = datetime.fromisoformat(written)
        hand.time = time.replace(tzinfo=None)
        hand.utc = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    return hand


def _play(hand: Hand, seats: dict[str, Seat], action: dict[str, Any]) -> None:
    kind, amount = action["action"].lower(), _amount(action, "amount")
    player = str(action.get("player_id"))
    if kind in NO_CHIPS or (kind == "added chips" and player not in seats):
        return
    if kind in ("add to pot", "added to pot"):
        if player in seats:
            hand.post_dead(seats[player], amount)
        else:
            hand.add_to_pot(amount)
        return
    seat, all_in = seats[player], _flag(action, "is_allin")
    if kind in BETS:
        BETS[kind](hand, seat, amount)
        seat.capped = seat.capped or all_in
    elif kind in CARDS:
        CARDS[kind](hand, seat, _cards(action))
    elif kind == "call":
        hand.call(seat, amount, all_in)
    elif kind == "added chips":
        hand.add_to_stack(seat, amount)
    elif kind == "check":
        hand.check(seat)
    else:
        raise Unreadable("an action is not understood", action["action"])


def _pay(hand: Hand, seats: dict[str, Seat], number: int, pot: dict[str, Any]) -> None:
    fees = _amount(pot, "rake") + _amount(pot, "jackpot")
    hand.rake = (hand.rake or 0) + fees
    hand.state_pot(number, 0, _amount(pot, "amount") - fees)
    for win in pot["player_wins"]:
        seat = seats[str(win["player_id"])]
        hand.receive_bonus(seat, _amount(win, "bonus_amount"))
        if cash_out := _amount(win, "cashout_amount"):  # paid in place of the pot
            hand.choose_cash_out(seat)
            seat.cash_out += cash_out
        else:
            hand.collect(seat, _amount(win, "win_amount"))


def _amount(fields: dict[str, Any], name: str) -> int:
    return _cents(fields.get(name) or 0)


def _cents(value: object) -> int:
    """Some converters put their numbers in quotes."""
    is_quoted = isinstance(value, str) and PLAIN_NUMBER.fullmatch(value)
    return cents_of_number(float(str(value)) if is_quoted else value)


def _flag(fields: dict[str, Any], name: str) -> bool:
    value = fields.get(name)
    return bool(value) and str(value).lower() not in ("false", "0")


def _cards(fields: dict[str, Any]) -> CardNames:
    return read_cards(fields.get("cards") or ())
