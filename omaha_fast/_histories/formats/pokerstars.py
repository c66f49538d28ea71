"""PokerStars, and GGPoker, which writes much the same."""

import re
from dataclasses import replace

from ..ledger import OTHER_RESULT, PLAY_MONEY, CardNames, Hand, Seat, Unreadable
from .text import BUTTON, TextFormat
from .times import YEAR_FIRST, ZONE, ZONES
from .values import AMOUNT, cents
from .wordings import NOTE

RUN = r"\*\*\* (?:FIRST |SECOND |THIRD )?"
BLINDS = r"(?:\((?:button|small blind|big blind|button blind)\) ?)*"
SHOWN = BLINDS + r"(?:showed|mucked) {cards}"
EASTERN = r"(?: \[(?P<eastern>\d{4}/\d\d?/\d\d? \d\d?:\d\d?:\d\d?) ET)?"
SEATING = rf"\s+Table '(?P<table>.*)'(?:.*{BUTTON})?.*\n"
SUMMARY_LINE = re.compile(r"(?m)^ *Seat (\d\d?): (.*)")
WON = re.compile(rf" (?:won|collected) \(({AMOUNT})\)")
# PokerStars keeps these names in summer.
SEASONAL_ZONES = {"WET": "Europe/Lisbon", "CET": "Europe/Paris", "EET": "Europe/Helsinki"}


def summary_wins(hand: Hand, body: str) -> dict[Seat, int]:
    """What each seat won, by the summary's account."""
    lines = dict(SUMMARY_LINE.findall(body))
    return {
        seat: sum(map(cents, WON.findall(lines.get(str(seat.number), "").removeprefix(seat.name))))
        for seat in hand.seats
    }


def _pay_by_summary(hand: Hand, body: str) -> None:
    """Hands that were converted from Global Poker name the winners nowhere else."""
    for seat in hand.seats:
        if seat.collected or seat.cashed_out:
            return
    for seat, amount in summary_wins(hand, body).items():
        hand.collect(seat, amount)


def _state_total(hand: Hand, total: int, pots: tuple[int, ...], fees: tuple[int, ...]) -> None:
    hand.state_total(total, fees)
    hand.before_rake = not fees and not hand.tournament and hand.currency != PLAY_MONEY
    for pot, amount in enumerate(pots):
        hand.state_pot(pot, 0, amount)


def _cancel(hand: Hand) -> None:
    raise Unreadable("the hand was cancelled")


def _recap_fold(hand: Hand, seat: Seat, cards: CardNames) -> None:
    if not seat.folded and seat.left < seat.stack:
        raise Unreadable(OTHER_RESULT, seat.name)
    seat.dealt_in = seat.folded = True
    if cards:
        hand.show(seat, cards)


def _recap_cash_out(hand: Hand, seat: Seat, cards: CardNames) -> None:
    hand.show(seat, cards)
    hand.choose_cash_out(seat)


def _recap_risk(hand: Hand, seat: Seat, cards: CardNames, risk: int) -> None:
    _recap_cash_out(hand, seat, cards)
    if seat.cash_out_risk != risk:
        raise Unreadable(OTHER_RESULT, seat.name)


def _recap_premium(hand: Hand, seat: Seat, cards: CardNames, premium: int) -> None:
    hand.show(seat, cards)
    if not seat.insurance or seat.insurance < -premium:
        raise Unreadable(OTHER_RESULT, seat.name)


POKERSTARS = TextFormat(
    site="PokerStars",
    start=r"PokerStars[\w. ]{0,20} (?:Hand|Game) #",
    header=(
        r"[^#]*#(?P<id>\w+): +(?:\{.*\} +)?"  # a home game's club may have any name
        r"(?=(?P<tournament>.*Tournament )?)(?P<title>.*?) - \[?"
        rf"{YEAR_FIRST}{ZONE}{EASTERN}.*{SEATING}"
    ),
    seat=(
        r"Seat (\d\d?): (.+) \(([^\s()]++(?: [^\s()i]++)?) in [Cc]hips[^)]*+\)"
        r"(?: is sitting out| out of hand.*|)"
    ),
    zones=ZONES | SEASONAL_ZONES,
    finish=_pay_by_summary,
    separator=": ",
    actions={
        r"folds" + NOTE + r" ?{any_cards}": Hand.fold,
        r"checks" + NOTE: Hand.check,
        r"calls {amount}{all_in}" + NOTE: Hand.call,
        r"bets {amount}{all_in}" + NOTE: Hand.bet,
        r"raises (?:\S+ ){0,2}to {amount}{all_in}" + NOTE: Hand.raise_to,
        r"collected {amount} from (?:main |side )?pot(?:-\d+)?": Hand.collect,
        r"posts small blind {amount}(?: and is all-in)?": Hand.post_small_blind,
        r"posts big blind {amount}(?: and is all-in)?": Hand.post_big_blind,
        r"posts (?:the )?ante {amount}(?: and is all-in)?": Hand.post_ante,
        r"posts small & big blinds {amount}(?: and is all-in)?": Hand.post_to_enter,
        r"posts (?:missed blind|dead(?: blind)?) {amount}(?: and is all-in)?": Hand.post_dead,
        r"posts (?:a )?miss(?:ed|ing) small blind {amount}(?: and is all-in)?": Hand.post_dead,
        r"posts (?:a )?miss(?:ed|ing) big blind {amount}{all_in}": Hand.post_live,
        r"(?:posts )?(?:straddles?|button blind) {amount}{all_in}": Hand.straddle_to,
        r"shows {cards}(?: \(.*\))?": Hand.show,
        r"mucks hand": Hand.muck,
        # With neither cents nor a fee after it, the amount may have been cut short.
        r"cashed out the hand for {amount}(?: \| Cash Out Fee .+|(?<=\.\d\d))": (
            Hand.receive_cash_out
        ),
        r"Chooses to EV Cashout": Hand.await_cash_out,
        r"Receives Cashout \({amount}\)": Hand.receive_cash_out,
        r"Pays Cashout Risk \({amount}\)": Hand.repay_cash_out,
        r"pay premium of all-in insurance \({amount}\)": Hand.pay_premium,
        r"get (?:a )?compensation (?:of|for) all-in insurance \({amount}\)": Hand.receive_insurance,
        r"get an all-in insurance .*": Hand.insure,
        r"doesn't show hand|said, \".*": Hand.ignore,
        # Prizes and rebuys are not part of the hand's chips.
        r"wins .*(?:bounty|eliminat|tournament|ticket|entry).*|(?:re-buys|takes the add-on) .*": (
            Hand.ignore
        ),
    },
    others={
        r"\*\*\* (?:HOLE CARDS|SUMMARY|(?:FIRST |SECOND |THIRD )?SHOW ?DOWN) \*\*\*": Hand.ignore,
        # Some versions garble Courchevel's lines, as in [2s] [2s3d 3c].
        r"\*\*\* FLOP \*\*\* \[\w\w\] {joined_cards}": Hand.deal_flop,
        RUN + r"FLOP \*\*\* {board}": Hand.deal_flop,
        RUN + r"TURN \*\*\* {board}": Hand.deal_turn,
        RUN + r"RIVER \*\*\* {board}": Hand.deal_river,
        r"\*\*\* (?:HOLE CARDS|(?:HOLE CARDS.*)?PRE-FLOP) \*\*\* {board}": Hand.deal_early_card,
        r"Dealt to {player} (?=\[\w\w(?: \w\w)+\]$){cards}": Hand.deal_hero,
        r"Dealt to {player}": Hand.deal_in,
        r"Uncalled bet \({amount}\) returned to {player}": Hand.take_back,
        r"Total pot:? {amount}{pots}{fees}": _state_total,
        r"(?:FIRST |SECOND |THIRD )?Board {board}": Hand.confirm_board,
        r"Cash Drop to Pot ?: total {amount}": Hand.add_to_pot,
        r"Hand cancell?ed": _cancel,
        r".+ said, \".*|Hand was run \w+(?: times)?": Hand.ignore,
        r".+ (?:re-buys|takes the add-on) and receives .*": Hand.ignore,
        r".+ split the .+ for eliminating .+": Hand.ignore,
    },
    recaps={
        BLINDS + r"folded[\w ]*?(?: \(didn't bet\))? ?{any_cards}": _recap_fold,
        BLINDS + r"(?:collected|won) \([^()]+\)(?:, and (?:collected|won) \([^()]+\))*": (
            Hand.ignore
        ),
        SHOWN + r".*Cashout Risk \({amount}\).*": _recap_risk,
        SHOWN + r".*(?i:cashed out|cashout).*": _recap_cash_out,
        SHOWN + r".*AII Premium \({amount}\).*": _recap_premium,
        SHOWN + r".*": Hand.show,
    },
)

GGPOKER = replace(POKERSTARS, site="GGPoker", start=r"Poker Hand #|GG ?Poker Hand #")
