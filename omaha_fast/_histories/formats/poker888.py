"""888poker and its skins. The user's language sets the separators and the cards' letters."""

import re

from ..ledger import Hand
from .text import BUTTON, TextFormat
from .times import CLOCK, ZONE
from .values import AMOUNT, card_names

TITLE = r"\*\*\*\*\* \S[^*\n]{0,40} Hand History for Game"
BRACKETED = r" ?\[ ?{amount} ?\]"
DUTCH_RANKS = {"H": "K", "V": "Q", "B": "J"}
SWEDISH_RANKS = {"E": "A", "D": "Q", "Kn": "J"}
RUSSIAN_RANKS = {"\u0422": "A", "\u041a": "K", "\u0414": "Q", "\u0412": "J"}
OTHER_SUITS = {
    "t": "c",
    "p": "s",  # Spanish
    "Kreuz": "c",
    "Karo": "d",
    "Herz": "h",
    "Pik": "s",
    "trefl": "c",
    "karo": "d",
    "kier": "h",
    "pik": "s",
    "\u0442": "c",
    "\u0431": "d",
    "\u0447": "h",
    "\u043f": "s",
}
SPANISH_SUIT = re.compile(r"[tp](?:,| \])")
CARD_LIST = re.compile(r"\[ (?:\w\w?[cdhstp],? )+\]\s*$", re.MULTILINE)


def _respell_spanish_hearts(text: str) -> str:
    """Among cards with t for clubs or p for spades, c is for corazones."""
    if not SPANISH_SUIT.search(text):
        return text
    suits = set(re.findall(r"([a-z])[, ]", "".join(CARD_LIST.findall(text))))
    if "h" in suits or not suits & {"t", "p"}:
        return text
    return CARD_LIST.sub(lambda cards: cards[0].replace("c", "h"), text)


POKER888 = TextFormat(
    site="888poker",
    start=rf"{TITLE}|#Game No ?: \d+\s+{TITLE}",
    header=(
        rf"[^*]*{TITLE} (?P<id>\d+) \*+\s+(?P<title>.*?) - \*\*\*"
        rf"(?: (?P<day>\d\d?) (?P<month>\d\d?) (?P<year>\d{{4}}) {CLOCK}{ZONE})?\s+"
        r"(?=(?P<play>.*\((?:Play Money|Practice Play)\))?)"
        r"(?P<tournament>Tournament .*)?Table (?P<table>.*?)(?: \d+ Max)?(?: \([\w ]+\))?\s+"
        rf"{BUTTON}\s+(?:Total number of players.*\n)?"
    ),
    seat=rf"Seat (\d\d?): (.+) \( ?({AMOUNT}) ?\)",
    states_rake=False,
    card_names=card_names(DUTCH_RANKS | SWEDISH_RANKS | RUSSIAN_RANKS, OTHER_SUITS),
    prepare=_respell_spanish_hearts,
    actions={
        r"folds": Hand.fold,
        r"checks": Hand.check,
        r"calls" + BRACKETED: Hand.call,
        r"(?:bets|raises)" + BRACKETED: Hand.bet,
        r"posts straddle" + BRACKETED: Hand.post_live,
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
