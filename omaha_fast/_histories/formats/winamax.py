"""Winamax. An uncalled bet stays in the pot, and its owner collects it."""

from ..ledger import Hand
from .text import BUTTON, TextFormat
from .times import YEAR_FIRST, ZONE
from .values import AMOUNT

RUN = r"\*\*\* (?:FIRST |SECOND )?"
BLINDS = r"(?:\((?:button|small blind|big blind)\) )*"


WINAMAX = TextFormat(
    site="Winamax",
    start=r"Winamax Poker - .*HandId",
    header=(
        r"Winamax Poker - (?P<tournament>Tournament)?.*HandId: #(?P<id>[\w-]+) - (?P<title>.*?) - "
        rf"{YEAR_FIRST}{ZONE}.*\s+Table:? '(?P<table>.*)'(?:.*{BUTTON})?.*\n"
    ),
    seat=rf"Seat (\d\d?): (.+) \(({AMOUNT})?(?:, [^()\n]*bounty)?\)",
    counts_uncalled=(True, False),
    actions={
        r"folds": Hand.fold,
        r"checks": Hand.check,
        r"calls {amount}{all_in}": Hand.call,
        r"bets {amount}{all_in}": Hand.bet,
        r"raises \S+ to {amount}{all_in}": Hand.raise_to,
        r"posts (?:small|big) blind {amount} out of position(?: and is all-in)?": (
            Hand.post_to_enter
        ),
        r"posts small blind {amount}(?: and is all-in)?": Hand.post_small_blind,
        r"posts big blind {amount}(?: and is all-in)?": Hand.post_big_blind,
        r"posts ante {amount}(?: and is all-in)?": Hand.post_ante,
        r"(?:posts )?straddles? {amount}{all_in}": Hand.straddle_to,
        r"shows {cards}(?: \(.*\))?": Hand.show,
        r"collected {amount} from (?:main |side )?pot(?: \d+)?(?: ?\(\w+\))?": Hand.collect,
    },
    others={
        RUN + r"FLOP \*\*\*:? {board}": Hand.deal_flop,
        RUN + r"TURN \*\*\*:? {board}": Hand.deal_turn,
        RUN + r"RIVER \*\*\*:? {board}": Hand.deal_river,
        r"Dealt to {player} (?=\[\w\w(?: \w\w)+\]$){cards}": Hand.deal_hero,
        r"Uncalled bet \({amount}\) returned to {player}": Hand.take_back,
        r"(?:Escape|Hold-?[Uu]p) to [Pp]ot ?: total {amount}": Hand.add_to_pot,
        r"Total pot {amount}{fees}(?: \| No rake)?": Hand.state_total,
        r"Board: {board}": Hand.confirm_board,
        r".+ den(?:y|ies) .*": Hand.ignore,  # a blind, when asked for it
    },
    recaps={
        BLINDS + r"(?:showed|mucked) {cards}.*": Hand.show,
        BLINDS + r"won \S+(?: with .*)?": Hand.ignore,
    },
)
