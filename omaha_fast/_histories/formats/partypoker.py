"""PartyPoker, in its older and its newer format. Winnings count an uncalled bet in both."""

from ..ledger import CardNames, Hand, Seat
from .text import BUTTON, CLOCK, TextFormat
from .values import AMOUNT
from .wordings import Wordings

OLD_TITLE, TITLE = r"\*\*\*\*\* Hand History for Game", r"\*\*\*\*\* Hand History For Game"
STARTS, NUMBER = r"Game #\w+ starts\.\s+", r"#Game No ?: \w+\s+"
TABLE = r"Table (?P<table>.*?) ?\( ?(?:Real|Play) Money ?\)"
SEATING = rf"[-\s]+(?:{BUTTON}\s+)?(?:Total number of players.*\n)?"
TOURNAMENT = r"(?=(?P<tournament>.*(?:Trny|Tourn|Buy-?[Ii]n))?)"
BRACKETED = r" ?[\[(] ?{amount} ?[\])]\.?"
HELD = r" ?{any_cards}(?: ?\[.*\])?"

ACTIONS: Wordings = {
    r"folds": Hand.fold,
    r"checks": Hand.check,
    r"calls" + BRACKETED: Hand.call,
    r"(?:bets|raises|posts straddle)" + BRACKETED: Hand.bet,
    r"is all-In *" + BRACKETED: Hand.go_all_in,
    r"posts small blind" + BRACKETED: Hand.post_small_blind,
    r"posts big blind" + BRACKETED: Hand.post_big_blind,
    r"posts big blind \+ dead" + BRACKETED: Hand.post_to_enter,
    r"posts ante" + BRACKETED: Hand.post_ante,
    r"shows ?{cards}.*": Hand.show,
    r"doesn't show ?{cards}.*": Hand.muck,
    r"shows ?[\w, ]+ for low\.|will be using (?:his|her|their) time bank.*": Hand.ignore,
    r"has been reconnected .*": Hand.ignore,
}
OTHERS: Wordings = {
    r"\*\* Dealing Flop \*\*[ :]*{board}": Hand.deal_flop,
    r"\*\* Dealing Turn \*\*[ :]*{board}": Hand.deal_turn,
    r"\*\* Dealing River \*\*[ :]*{board}": Hand.deal_river,
    r"Dealt to {player} (?=\[[\w, ]+\]$){cards}": Hand.deal_hero,
    r"Your time bank .*|Game #\w+ starts\.|#Game No ?: \w+|Trny: .*|Blinds(?:-Antes)? ?\(.*": (
        Hand.ignore
    ),
    r">?You have options at .*|There will be a break .*|Congratulations to .*": Hand.ignore,
}


def _state_pots(hand: Hand, amounts: tuple[int, ...]) -> None:
    *pots, hand.rake = amounts
    for pot, amount in enumerate(pots):
        hand.state_pot(pot, 0, amount)


def _recap(hand: Hand, seat: Seat, net: int, cards: CardNames) -> None:
    hand.state_net(seat, net)
    if cards:
        hand.show(seat, cards)


def _recap_win(hand: Hand, seat: Seat, collected: int, net: int, cards: CardNames) -> None:
    hand.collect(seat, collected)
    _recap(hand, seat, net, cards)


def _recap_cash_out(hand: Hand, seat: Seat, net: int, cards: CardNames) -> None:
    hand.choose_cash_out(seat)
    _recap(hand, seat, net, cards)


OLD_PARTYPOKER = TextFormat(
    site="PartyPoker",
    start=rf"{OLD_TITLE}|{NUMBER}{OLD_TITLE}|{STARTS}(?:{NUMBER})?{OLD_TITLE}",
    header=(
        rf"[^*]*{OLD_TITLE} (?P<id>\w+) \*+\s+{TOURNAMENT}(?P<title>.*?) ?- ?\w+, ?"
        rf"(?P<month>\w+) (?P<day>\d\d?), ?{CLOCK} \S+ (?P<year>\d{{4}})\s+{TABLE}{SEATING}"
    ),
    seat=rf"[Ss]eat ?(\d\d?): (.+) \( ?({AMOUNT}) ?\)",
    states_rake=False,
    counts_uncalled=(True,),
    actions={
        **ACTIONS,
        # With nothing after it, an amount may have been cut short.
        r"wins +(?:Lo \()?{amount}(?:(?<=[A-Z])| chips|(?=\)? from ))\)?(?: from .*|\.)?": (
            Hand.collect
        ),
    },
    others={**OTHERS, r"[^:]{1,30}: .*": Hand.ignore},  # chat
)

PARTYPOKER = TextFormat(
    site="PartyPoker",
    start=TITLE,
    header=(
        rf"{TITLE} (?P<id>\w+) \*+\s+{TOURNAMENT}(?P<title>.*?) - \w+ "
        rf"(?P<month>\w+) (?P<day>\d\d?) {CLOCK} \S+ (?P<year>\d{{4}})\s+{TABLE}{SEATING}"
    ),
    seat=rf"Seat (\d\d?): (.+) \( ?({AMOUNT}) ?\)",
    counts_uncalled=(True, False),
    actions={
        **ACTIONS,
        r"raises \S+ to {amount}": Hand.raise_to,
        r"is all-In\.": Hand.go_all_in,
        r"opted for cash-out": Hand.choose_cash_out,
        r"Cashout Amount is {amount}": Hand.receive_cash_out,
        r"Cashed out +balance .*?, {net}" + HELD: _recap_cash_out,
        r"balance \S+ bet \S+ collected {amount}, {net}" + HELD: _recap_win,
        r"balance \S+ {net}(?: \(folded\))?" + HELD: _recap,
        r"balance \S+ (?:didn't bet|sits out).*": Hand.ignore,
        r"Cash-out Premium % is \S+|probabil\w+ is \S+": Hand.ignore,
    },
    others={
        **OTHERS,
        r"(?=Main Pot:.* Rake: \S+$){labelled_amounts}": _state_pots,
        r"Board: {board}": Hand.confirm_board,
        r"Creating (?:Main|Side) Pot .*|[^:]{1,30}: .*": Hand.ignore,  # and chat
    },
)
