"""Open Hand History: JSON objects, one after another."""

import json
import re
from datetime import datetime
from typing import Any

from ..ledger import FLOP, PLAY_MONEY, RIVER, TURN, CardNames, Hand, Seat, Unreadable
from .values import cents_of_number, check_nesting, read_cards, read_variant, text_hash

START = r'\{\s*"ohh"\s*:'
STREETS = {"flop": FLOP, "turn": TURN, "river": RIVER}
BETS = {  # an amount is always what the action adds
    "post ante": Hand.post_ante,
    "post sb": Hand.post_small_blind,
    "post bb": Hand.post_big_blind,
    "post dead": Hand.post_dead,
    "post extra blind": Hand.bet,
    "straddle": Hand.bet,
    "bet": Hand.bet,
    "raise": Hand.bet,
}
CARDS = {
    "dealt cards": Hand.show,
    "shows cards": Hand.show,
    "mucks cards": Hand.muck,
    "fold": Hand.fold,
}
NO_CHIPS = ("added chips", "sits down", "stands up")


def hand_id(text: str) -> str | None:
    found = re.search(r'"game_number"\s*:\s*"?([\w-]+)', text)
    return found and found[1]


def read(text: str) -> Hand:
    check_nesting(text)
    try:
        fields = json.JSONDecoder().raw_decode(text)[0]["ohh"]
    except ValueError:
        raise Unreadable("the JSON is damaged or cut short") from None
    hand, seats = _open(fields), {}
    for player in fields["players"]:
        stack = cents_of_number(player["starting_stack"])
        seat = seats[player["id"]] = hand.sit(int(player["seat"]), str(player["name"]), stack)
        seat.hero = player["id"] == fields.get("hero_player_id")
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


def _open(fields: dict[str, Any]) -> Hand:
    time, table = fields.get("start_date_utc"), fields.get("table_name")
    button = fields.get("dealer_seat")
    return Hand(
        str(fields.get("site_name") or "OHH"),
        str(fields.get("game_number") or text_hash(fields)),
        read_variant(fields["game_type"][:100]),
        datetime.fromisoformat(time).replace(tzinfo=None) if time else None,
        None if table is None else str(table),
        tournament=bool(fields.get("tournament") or fields.get("tournament_info")),
        currency=str(fields.get("currency") or PLAY_MONEY),
        big_blind=_amount(fields, "big_blind_amount"),
        button=None if button is None else int(button),
    )


def _play(hand: Hand, seats: dict[object, Seat], action: dict[str, Any]) -> None:
    kind, amount = action["action"].lower(), _amount(action, "amount")
    if kind in NO_CHIPS:
        return
    if kind in ("add to pot", "added to pot"):
        hand.add_to_pot(amount)
        return
    seat, all_in = seats[action["player_id"]], bool(action.get("is_allin"))
    if kind in BETS:
        BETS[kind](hand, seat, amount)
        seat.capped = seat.capped or all_in
    elif kind in CARDS:
        CARDS[kind](hand, seat, _cards(action))
    elif kind == "call":
        hand.call(seat, amount, all_in)
    elif kind == "check":
        hand.check(seat)
    else:
        raise Unreadable("an action is not understood", action["action"])


def _pay(hand: Hand, seats: dict[object, Seat], number: int, pot: dict[str, Any]) -> None:
    fees = _amount(pot, "rake") + _amount(pot, "jackpot")
    hand.rake = (hand.rake or 0) + fees
    hand.state_pot(number, 0, _amount(pot, "amount") - fees)
    for win in pot["player_wins"]:
        seat = seats[win["player_id"]]
        if cash_out := _amount(win, "cashout_amount"):  # paid in place of the pot
            hand.choose_cash_out(seat)
            seat.cash_out += cash_out
        else:
            hand.collect(seat, _amount(win, "win_amount"))


def _amount(fields: dict[str, Any], name: str) -> int:
    return cents_of_number(fields.get(name) or 0)


def _cards(fields: dict[str, Any]) -> CardNames:
    return read_cards(fields.get("cards") or ())
