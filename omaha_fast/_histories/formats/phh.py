"""PHH, the TOML that pokerkit writes: one hand, or several under [headings]."""

import math
import re
import tomllib
from datetime import date, datetime, time
from typing import Any

from ..ledger import (
    CENTS,
    FIXED_LIMIT,
    FLOP,
    OTHER_RESULT,
    POT_LIMIT,
    RIVER,
    TOURNAMENT_CHIPS,
    UNKNOWN_STACK,
    CardNames,
    Hand,
    Seat,
    Unreadable,
    Variant,
)
from ..settling import CUT_SHORT, NOT_OMAHA
from .times import ZONES, by_zone
from .values import as_code, cents_of_number, check_nesting, in_utc, read_cards, text_hash

VARIANT_LINE = r"""variant[ \t]*=[ \t]*["']"""
HEADING = r"""\[(?!_)[\w"' -]+\](?=[ \t]*(?:#.*)?(?:\n|\Z))"""
VARIANTS = {"PO": Variant(), "FO/8": Variant(hilo=True)}
LIMITS = {"PO": POT_LIMIT, "FO/8": FIXED_LIMIT}


def hand_id(text: str) -> str | None:
    found = re.search(r"""(?m)^hand *= *["']?([\w-]+)""", text)
    return found and found[1]


def read(text: str) -> Hand:
    check_nesting(text)
    try:
        fields = tomllib.loads(text)
    except ValueError:
        raise Unreadable("the TOML is damaged or cut short") from None
    if "variant" not in fields and len(fields) == 1:
        (fields,) = fields.values()
    hand = _open(fields)
    _post_forced_bets(hand, fields)
    waiting: set[Seat] = set()
    for action in fields["actions"]:
        _play(hand, action.partition("#")[0].split(), waiting)
    _pay(hand, fields, waiting)
    return hand


def _open(fields: dict[str, Any]) -> Hand:
    if fields["variant"] not in VARIANTS:
        raise Unreadable(NOT_OMAHA)
    dealt = [action.split() for action in fields["actions"] if action.startswith("d dh ")]
    size = max((len(words[3]) // 2 for words in dealt), default=None)
    hand = Hand(
        str(fields.get("venue") or "PHH"),
        str(fields["hand"]) if "hand" in fields else text_hash(fields),
        VARIANTS[fields["variant"]]._replace(hole_cards=size),
        _read_time(fields),
        str(fields["table"]) if "table" in fields else None,
        tournament="level" in fields,
        currency=as_code(fields.get("currency") or TOURNAMENT_CHIPS),
        limit=LIMITS[fields["variant"]],
    )
    if hand.time and "time" in fields:
        hand.utc = _read_utc(hand.time, fields)
    stacks = fields["starting_stacks"]
    numbers = fields.get("seats") or range(1, len(stacks) + 1)
    names = fields.get("players") or [""] * len(stacks)
    for at, (number, name, stack) in enumerate(zip(numbers, names, stacks, strict=True), 1):
        hand.deal_in(hand.sit(int(number), str(name or f"p{at}"), _stack(stack)))
    hand.button = hand.seats[-1].number
    return hand


def _post_forced_bets(hand: Hand, fields: dict[str, Any]) -> None:
    """Heads-up, the lists run from the button. A negative blind is one posted to enter."""
    seats = hand.seats[::-1] if len(hand.seats) == 2 else hand.seats
    asked = zip(seats, fields["antes"], strict=True)
    antes = [min(seat.stack, cents_of_number(ante)) for seat, ante in asked]
    for seat, ante in zip(seats, antes, strict=True):
        if fields.get("ante_trimming_status"):
            hand.post_ante(seat, min(ante, sorted(antes)[-2]))
        else:
            hand.post_dead_ante(seat, ante)
    blinds = [cents_of_number(abs(blind)) for blind in fields["blinds_or_straddles"]]
    for seat, ante, blind in zip(seats, antes, blinds, strict=True):
        hand.post_live(seat, min(seat.stack - ante, blind))
    smallest_bet = cents_of_number(fields.get("min_bet") or fields.get("small_bet") or 0)
    hand.big_blind = max(blinds[:2]) or smallest_bet
    hand.big_blind_is_short = False  # in PHH a call matches the highest bet, however small
    if any(blinds[:2]):
        hand.big_blind_seat = seats[1] if blinds[1] else seats[0]


def _play(hand: Hand, words: list[str], waiting: set[Seat]) -> None:
    """`waiting` holds the seats that have yet to act on this street."""
    match words:
        case ["d", "dh", player, cards]:
            hand.show(_seat(hand, player), _cards(cards))
        case ["d", "db", cards]:
            _deal_board(hand, _cards(cards))
            waiting.update(hand.seats)
        case [player, "f"]:
            hand.fold(_seat(hand, player))
        case [player, "cc"]:
            seat = _seat(hand, player)
            if owed := min(seat.left, hand.to_call - seat.street_bet):
                hand.call(seat, owed)
            else:
                hand.check(seat)
        case [player, "cbr", amount]:
            hand.raise_to(_seat(hand, player), cents_of_number(float(amount)))
        case [player, "sm"]:
            hand.muck(_seat(hand, player))
        case [player, "sm", cards]:
            hand.show(_seat(hand, player), () if cards == "-" else _cards(cards))
        case []:
            return
        case _:
            raise Unreadable("an action is not understood", " ".join(words))
    if words[0] != "d":
        waiting.discard(_seat(hand, words[0]))


def _deal_board(hand: Hand, cards: CardNames) -> None:
    """PHH names no street, so a later run of a single card could be a turn or a river."""
    if len(cards) == FLOP:
        hand.deal_flop(cards)
        return
    if len(cards) != 1 or not hand.boards[0]:
        raise Unreadable("the board is dealt out of order")
    shortest = min(map(len, hand.boards))
    hand.deal(
        min(RIVER, 1 + (shortest if shortest < RIVER else len(hand.last_bet_boards[0]))), cards
    )


def _pay(hand: Hand, fields: dict[str, Any], waiting: set[Seat]) -> None:
    if collected := _paid_by_stacks(hand, fields):
        hand.counts_uncalled = (True,)
        for seat, amount in collected.items():
            hand.collect(seat, amount)
    elif any(fields.get("winnings") or ()):
        hand.counts_uncalled = None
        for seat, amount in zip(hand.seats, fields["winnings"], strict=True):
            hand.collect(seat, cents_of_number(amount))
    else:
        can_bet = [seat for seat in hand.seats if seat.left and not seat.folded]
        if len(can_bet) > 1 and waiting.intersection(can_bet):
            raise Unreadable(CUT_SHORT)
        amounts = [amount for seat in hand.seats for amount in (seat.stack, seat.left, seat.bet)]
        hand.odd_chip = 1 if any(amount % CENTS for amount in amounts) else CENTS


def _paid_by_stacks(hand: Hand, fields: dict[str, Any]) -> dict[Seat, int]:
    """What the finishing stacks say was paid. It is nothing if an unknown stack may have won."""
    if "finishing_stacks" not in fields:
        return {}
    paid = {}
    for seat, stack in zip(hand.seats, map(_stack, fields["finishing_stacks"]), strict=True):
        if UNKNOWN_STACK not in (stack, seat.stack):
            if stack < seat.left:
                raise Unreadable(OTHER_RESULT, seat.name)
            paid[seat] = stack - seat.left
    if all(seat in paid or seat.folded for seat in hand.seats):
        return paid
    # A stack that grew won something. If that is not the whole pot, the chips will not add up.
    has_grown = any(seat.left + amount > seat.stack for seat, amount in paid.items())
    return paid if has_grown and not any(fields.get("winnings") or ()) else {}


def _stack(value: object) -> int:
    return UNKNOWN_STACK if value == math.inf else cents_of_number(value)


def _seat(hand: Hand, player: str) -> Seat:
    if not re.fullmatch(r"p[1-9]\d?", player) or int(player[1:]) > len(hand.seats):
        raise Unreadable("a player has no seat", player)
    return hand.seats[int(player[1:]) - 1]


def _cards(text: str) -> CardNames:
    cards = [text[at : at + 2] for at in range(0, len(text), 2)]
    return read_cards(card for card in cards if "?" not in card)


def _read_time(fields: dict[str, Any]) -> datetime | None:
    if not {"year", "month", "day"} <= fields.keys():
        return None
    clock = fields.get("time", time())
    clock = time.fromisoformat(clock) if isinstance(clock, str) else clock
    return datetime.combine(date(fields["year"], fields["month"], fields["day"]), clock, None)


def _read_utc(local: datetime, fields: dict[str, Any]) -> datetime | None:
    """An abbreviation also settles the hour that repeats when the clocks go back."""
    zone, short = (str(fields.get(key, "")) for key in ("time_zone", "time_zone_abbreviation"))
    by_names = (by_zone(local, ZONES.get(name, name)) for name in (zone, short))
    return in_utc(local, zone) or next(filter(None, by_names), None)
