"""888poker and its skins. The user's language sets the separators and the ranks' letters."""

from ..ledger import Hand
from .text import BUTTON, CLOCK, TextFormat
from .values import AMOUNT, card_names

TITLE = r"\*\*\*\*\* \S[^*\n]{0,40} Hand History for Game"
BRACKETED = r" ?\[ ?{amount} ?\]"
DUTCH_RANKS = {"H": "K", "V": "Q", "B": "J"}
SWEDISH_RANKS = {"E": "A", "D": "Q", "Kn": "J"}

POKER888 = TextFormat(
    site="888poker",
    start=rf"{TITLE}|#Game No ?: \d+\s+{TITLE}",
    header=(
        rf"[^*]*{TITLE} (?P<id>\d+) \*+\s+(?P<title>.*?) - \*\*\* "
        rf"(?P<day>\d\d?) (?P<month>\d\d?) (?P<year>\d{{4}}) {CLOCK}\s+"
        r"(?P<tournament>Tournament .*)?Table (?P<table>.*?)(?: \d+ Max)?(?: \([\w ]+\))?\s+"
        rf"{BUTTON}\s+(?:Total number of players.*\n)?"
    ),
    seat=rf"Seat (\d\d?): (.+) \( ?({AMOUNT}) ?\)",
    states_rake=False,
    card_names=card_names(DUTCH_RANKS | SWEDISH_RANKS),
    actions={
        r"folds": Hand.fold,
        r"checks": Hand.check,
        r"calls" + BRACKETED: Hand.call,
        r"(?:bets|raises|posts straddle)" + BRACKETED: Hand.bet,
        r"posts small blind" + BRACKETED: Hand.post_small_blind,
        r"posts big blind" + BRACKETED: Hand.post_big_blind,
        r"posts dead (?:big )?blind \[ ?{amount} \+ {amount} ?\]": Hand.post_dead,
        r"posts ante" + BRACKETED: Hand.post_ante,
        r"shows {cards}": Hand.show,
        r"mucks {cards}": Hand.muck,
        r"collected" + BRACKETED: Hand.collect,
    },
    others={
        r"\*\* Dealing down cards \*\*": Hand.start_dealing,
        r"\*\* Dealing [Ff]lop \*\* {board}": Hand.deal_flop,
        r"\*\* Dealing [Tt]urn \*\* {board}": Hand.deal_turn,
        r"\*\* Dealing [Rr]iver \*\* {board}": Hand.deal_river,
        r"Dealt to {player} (?=\[[\w, ]+\]$){cards}": Hand.deal_hero,
        r"(?:First|Second) runout {player} collected" + BRACKETED: Hand.collect,
        r"\((?:Hi|Lo): .*|#Game No ?: \d+": Hand.ignore,
    },
)
