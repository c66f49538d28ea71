"""PokerStars, and GGPoker, which writes much the same."""

from dataclasses import replace

from ..ledger import CardNames, Hand, Seat, Unreadable
from .text import BUTTON, YEAR_FIRST, TextFormat

RUN = r"\*\*\* (?:FIRST |SECOND |THIRD )?"
BLINDS = r"(?:\((?:button|small blind|big blind|button blind)\) ?)*"
SHOWN = BLINDS + r"(?:showed|mucked) {cards}"


def _state_total(hand: Hand, total: int, pots: tuple[int, ...], fees: tuple[int, ...]) -> None:
    hand.state_total(total, fees)
    for pot, amount in enumerate(pots):
        hand.state_pot(pot, 0, amount)


def _cancel(hand: Hand) -> None:
    raise Unreadable("the hand was cancelled")


def _recap_fold(hand: Hand, seat: Seat, cards: CardNames) -> None:
    if not seat.folded and seat.left < seat.stack:
        raise Unreadable("the summary gives a player another result", seat.name)
    seat.dealt_in = seat.folded = True
    if cards:
        hand.show(seat, cards)


def _recap_cash_out(hand: Hand, seat: Seat, cards: CardNames) -> None:
    hand.show(seat, cards)
    hand.choose_cash_out(seat)


def _recap_premium(hand: Hand, seat: Seat, cards: CardNames, premium: int) -> None:
    hand.show(seat, cards)
    if not seat.insurance or seat.insurance < -premium:
        raise Unreadable("the summary gives a player another result", seat.name)


POKERSTARS = TextFormat(
    site="PokerStars",
    start=r"PokerStars[\w. ]{0,20} (?:Hand|Game) #",
    header=(
        r"[^#]*#(?P<id>\w+): +(?:\{.*\} +)?"  # a home game's club may have any name
        r"(?=(?P<tournament>.*Tournament )?)(?P<title>.*?) - \[?"
        rf"{YEAR_FIRST}.*\s+Table '(?P<table>.*)'(?:.*{BUTTON})?.*\n"
    ),
    seat=r"Seat (\d\d?): (.+) \((\S++) in chips[^)]*+\)(?: is sitting out| out of hand.*|)",
    separator=": ",
    actions={
        r"folds ?{any_cards}": Hand.fold,
        r"checks": Hand.check,
        r"calls {amount}{all_in}": Hand.call,
        r"bets {amount}{all_in}": Hand.bet,
        r"raises \S+ to {amount}{all_in}": Hand.raise_to,
        r"collected {amount} from (?:main |side )?pot(?:-\d+)?": Hand.collect,
        r"posts small blind {amount}(?: and is all-in)?": Hand.post_small_blind,
        r"posts big blind {amount}(?: and is all-in)?": Hand.post_big_blind,
        r"posts (?:the )?ante {amount}(?: and is all-in)?": Hand.post_ante,
        r"posts small & big blinds {amount}(?: and is all-in)?": Hand.post_to_enter,
        r"posts (?:missed blind|dead) {amount}(?: and is all-in)?": Hand.post_dead,
        r"(?:posts )?(?:straddles?|button blind) {amount}{all_in}": Hand.raise_to,
        r"shows {cards}(?: \(.*\))?": Hand.show,
        r"mucks hand": Hand.muck,
        r"cashed out the hand for {amount}(?: \| Cash Out Fee \S+)?": Hand.receive_cash_out,
        r"Chooses to EV Cashout": Hand.choose_cash_out,
        r"Receives Cashout \({amount}\)": Hand.receive_cash_out,
        r"Pays Cashout Risk \({amount}\)": Hand.repay_cash_out,
        r"pay premium of all-in insurance \({amount}\)": Hand.pay_premium,
        r"get (?:a )?compensation (?:of|for) all-in insurance \({amount}\)": Hand.receive_insurance,
        r"doesn't show hand|get an all-in insurance .*|said, \".*": Hand.ignore,
        # Prizes and rebuys are not part of the hand's chips.
        r"wins .*(?:bounty|eliminat|tournament|ticket|entry).*|(?:re-buys|takes the add-on) .*": (
            Hand.ignore
        ),
    },
    others={
        r"\*\*\* (?:HOLE CARDS|SUMMARY|(?:FIRST |SECOND |THIRD )?SHOW ?DOWN) \*\*\*": Hand.ignore,
        RUN + r"FLOP \*\*\* {board}": Hand.deal_flop,
        RUN + r"TURN \*\*\* {board}": Hand.deal_turn,
        RUN + r"RIVER \*\*\* {board}": Hand.deal_river,
        r"\*\*\* PRE-FLOP \*\*\* {board}": Hand.deal_early_card,
        r"Dealt to {player} (?=\[\w\w(?: \w\w)+\]$){cards}": Hand.deal_hero,
        r"Dealt to {player}": Hand.deal_in,
        r"Uncalled bet \({amount}\) returned to {player}": Hand.take_back,
        r"Total pot {amount}{pots}{fees}": _state_total,
        r"(?:FIRST |SECOND |THIRD )?Board {board}": Hand.confirm_board,
        r"Cash Drop to Pot ?: total {amount}": Hand.add_to_pot,
        r"Hand cancell?ed": _cancel,
        r".+ said, \".*|Hand was run \w+(?: times)?": Hand.ignore,
        r".+ (?:re-buys|takes the add-on) and receives .*": Hand.ignore,
    },
    recaps={
        BLINDS + r"folded [\w ]+?(?: \(didn't bet\))? ?{any_cards}": _recap_fold,
        BLINDS + r"(?:collected|won) \(\S+\)(?:, and (?:collected|won) \(\S+\))*": Hand.ignore,
        SHOWN + r".*(?i:cashed out|cashout).*": _recap_cash_out,
        SHOWN + r".*AII Premium \({amount}\).*": _recap_premium,
        SHOWN + r".*": Hand.show,
    },
)

GGPOKER = replace(POKERSTARS, site="GGPoker", start=r"Poker Hand #|GG ?Poker Hand #")
