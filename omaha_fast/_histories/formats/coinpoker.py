"""CoinPoker, which writes much as GGPoker does, but does not mark a cash-out."""

import re
from dataclasses import replace

from ..ledger import OTHER_RESULT, RIVER, Hand, Seat, Unreadable
from .pokerstars import GGPOKER, summary_wins
from .text import BUTTON
from .times import YEAR_FIRST, ZONE, ZONES
from .values import AMOUNT
from .wordings import NOTE


def _in_whole_cents(text: str) -> str:
    """Other sites' 2.005 is thousands, but here a point is always the decimal mark."""
    if finer := re.search(r"₮[\d,]+\.\d{3,}", text):
        raise Unreadable("an amount is finer than a cent", finer[0])
    return text


def _post_to_enter(hand: Hand, seat: Seat, amount: int) -> None:
    hand.post_live(seat, amount)
    seat.entry_post += amount


def _raise_to(hand: Hand, seat: Seat, total: int, all_in: bool) -> None:
    hand.raise_to(seat, total + (0 if hand.round else seat.entry_post), all_in)


def _straddle(hand: Hand, seat: Seat, amount: int) -> None:
    if seat.street_bet and hand.doubt():
        hand.straddle_to(seat, amount)
    else:
        hand.post_live(seat, amount)


def _finish(hand: Hand, body: str) -> None:
    if hand.rake is None or hand.stated_total is None:
        return
    summary = summary_wins(hand, body)
    for seat, won in summary.items():
        if won and not seat.collected:  # the sums would not show that a cash-out's line is lost
            raise Unreadable(OTHER_RESULT, seat.name)
    put_in = sum(seat.stack - seat.left for seat in hand.seats)
    paid = sum(seat.collected for seat in hand.seats)
    if paid + hand.rake == put_in + hand.added == hand.stated_total:
        return
    # A splash is in the total, but the site pays it apart from the pot.
    hand.stated_total -= hand.added
    hand.added = 0
    if paid + hand.rake == put_in <= hand.stated_total:
        hand.stated_total = put_in
    elif _shows_cash_out(hand, summary, put_in):
        for seat in _who_cashed_out(hand, put_in - hand.rake):
            hand.receive_cash_out(seat, seat.collected)
            seat.collected = 0


def _shows_cash_out(hand: Hand, summary: dict[Seat, int], put_in: int) -> bool:
    """An all-in whose payments miss the pot, though the summary confirms every amount."""
    return (
        put_in == hand.stated_total
        and not hand.tournament
        and not hand.before_rake
        and len(hand.last_bet_boards[0]) < RIVER
        and len(hand.able_to_bet()) <= 1
        and all(seat.collected == won for seat, won in summary.items())
    )


def _who_cashed_out(hand: Hand, pot: int) -> list[Seat]:
    """The showdown is checked against the answer later."""
    paid = [seat for seat in hand.seats if seat.collected]
    excess = sum(seat.collected for seat in paid) - pot
    losers = [seat for seat in paid if seat.collected == excess < pot]
    if len(losers) == 1:
        return losers
    is_heads_up = len(hand.still_in()) == 2
    may_be_a_share = any(
        seat.collected >= pot or abs(2 * seat.collected - pot) < 2 for seat in paid
    )
    is_one_pot = not hand.variant.hilo and len(hand.boards) == 1
    if (len(paid) == 1 and excess < 0) or (is_heads_up and is_one_pot and not may_be_a_share):
        return paid
    raise Unreadable("the file does not tell who cashed out")


COINPOKER = replace(
    GGPOKER,
    site="CoinPoker",
    start=r"CoinPoker Hand #",
    header=(
        # A third amount in the stakes is an ante.
        rf"[^#]*#(?P<id>\w+): +(?=(?P<tournament>.*\s*Tournament )?)"
        rf"(?P<title>.*?\((?P<stakes>{AMOUNT}/{AMOUNT}).*?)[ -]+{YEAR_FIRST}{ZONE}.*\s+"
        rf"(?:Table|Tournament(?: '.*')?) '(?P<table>.*)'(?:.*{BUTTON})?.*\n"
    ),
    currency="USDT",
    zones=ZONES,
    prepare=_in_whole_cents,
    finish=_finish,
    actions={
        **GGPOKER.actions,
        r"raises (?:\S+ ){0,2}to {amount}{all_in}" + NOTE: _raise_to,
        r"ALLIN {amount}": Hand.go_all_in,
        r"RETURN {amount}": Hand.take_back,
        r"STRADDLE {amount}": _straddle,
        r"AUTOBB {amount}": _post_to_enter,
        r"posts auto big blind {amount}(?: ALLIN)?": _post_to_enter,
        r"posts small blind {amount} ALLIN": Hand.post_small_blind,
        r"posts big blind {amount} ALLIN": Hand.post_big_blind,
        r"posts ante {amount} ALLIN": Hand.post_ante,
    },
    others={
        **GGPOKER.others,
        r"(?:MEGA )?SPLASH dropped {amount}": Hand.add_to_pot,
        r"Game ended: .*|Hand was run .*": Hand.ignore,
    },
)
