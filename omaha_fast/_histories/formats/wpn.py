"""The Winning Poker Network, in its newer and its older format."""

import re
from functools import partial

from ..ledger import BET, CENTS, FIXED_LIMIT, NO_LIMIT, POT_LIMIT, RAISE, CardNames, Hand, Seat
from .text import BUTTON, TextFormat
from .times import YEAR_FIRST, ZONE
from .values import AMOUNT, cents

BLINDS = r"(?:\((?:button|small blind|big blind)\) )*"
RESULT = r"\.? ?Bets: \S+\. Collects: {amount}\. (?:Wins|Loses): \S+\."
MOST_UNSTATED_FEE = CENTS  # jackpot tables took 25 or 50 cents a hand


def _state_main_pot(hand: Hand, run: int, amount: int) -> None:
    _state_side_pot(hand, 0, run, amount)


def _state_side_pot(hand: Hand, pot: int, run: int, amount: int) -> None:
    if run:  # the runs' parts replace the whole
        hand.stated_pots.pop((pot, 0), None)
    hand.state_pot(pot, run, amount)


def _recap_win(hand: Hand, seat: Seat, amount: int) -> None:
    """A pot won without a showdown may be named in the summary alone."""
    seat.collected = seat.collected or amount


def _show_and_collect(hand: Hand, seat: Seat, cards: CardNames, amount: int) -> None:
    hand.show(seat, cards)
    hand.collect(seat, amount)


def _finish_old(hand: Hand, body: str) -> None:
    if not hand.table:
        hand.table = None
        hand.tournament = not re.search(r"(?m)^ *Pot: .*Rake", body)
    _add_unstated_fee(hand, body)
    hand.limit = hand.limit or _limit_by_betting(hand)


def _add_unstated_fee(hand: Hand, body: str) -> None:
    """Early files leave out the jackpot fee. Each player's summary must then confirm their net."""
    paid = sum(seat.collected for seat in hand.seats)
    taken = sum(seat.stack - seat.left for seat in hand.seats) - paid
    if hand.rake is None or hand.tournament or paid != hand.stated_total:
        return
    if not 0 < taken - hand.rake <= MOST_UNSTATED_FEE:
        return
    for seat in hand.seats:
        result = rf"(?m)^{re.escape(seat.name)} .*(Wins|Loses): ({AMOUNT})\.\s*$"
        stated = re.search(result, body)
        if stated is None and not seat.dealt_in:
            continue
        if stated is None or cents(stated[2]) != (seat.net if stated[1] == "Wins" else -seat.net):
            return
    hand.rake = taken


def _limit_by_betting(hand: Hand) -> str:
    """The stakes of a fixed-limit game are its bets, and only no-limit allows an overbet."""
    if hand.stakes[:1] == (hand.big_blind,) and hand.stakes[-1] == 2 * hand.big_blind:
        return FIXED_LIMIT
    pot = 0
    for _, _, action, amount, owed in hand.actions:
        # The small blind may count as a whole one.
        if action in (BET, RAISE) and amount > pot + 2 * owed + hand.big_blind // 2:
            return NO_LIMIT
        pot += amount
    return POT_LIMIT


WPN = TextFormat(
    site="WPN",
    start=r"Hand #\d+ - |Game Hand #\d+ - ",
    header=(
        r"[^#]*#(?P<id>\d+) - (?=(?P<tournament>.*Tournament )?)(?P<title>.*?) ?- "
        rf"{YEAR_FIRST}{ZONE}.*\s+(?:Table ')?(?P<table>.*?)'?(?: \d+-max)? {BUTTON}.*\n"
    ),
    seat=rf"Seat (\d\d?): (.+?) (?:\(({AMOUNT})\)(?: is sitting out)?|will be allowed to play .*)",
    actions={
        r"folds": Hand.fold,
        r"checks": Hand.check,
        r"calls {amount}{all_in}": Hand.call,
        r"bets {amount}{all_in}": Hand.bet,
        r"raises \S+ to {amount}{all_in}": Hand.raise_to,
        r"caps {amount}": Hand.go_all_in,
        r"posts the small blind {amount}(?: and is all-in)?": Hand.post_small_blind,
        r"posts the big blind {amount}(?: and is all-in)?": Hand.post_big_blind,
        r"posts (?:the )?ante {amount}(?: and is all-in)?": Hand.post_ante,
        r"posts (?:dead )?{amount}(?: and is all-in)?": Hand.post_to_enter,
        r"(?:posts (?:the )?)?straddles? {amount}{all_in}": Hand.post_live,
        r"shows {cards}(?: \(.*\))?": Hand.show,
        r"mucks hand": Hand.muck,
        r"collected {amount} from (?:main |side )?pot(?:-\d+)?(?: \d)?": Hand.collect,
    },
    others={
        r"\*\*\* FLOP(?: \d)? \*\*\* {board}": Hand.deal_flop,
        r"\*\*\* TURN(?: \d)? \*\*\* {board}": Hand.deal_turn,
        r"\*\*\* RIVER(?: \d)? \*\*\* {board}": Hand.deal_river,
        # Single cards are dealt to choose the first button.
        r"\*\*\* SHOW DOWN \d \*\*\*|Dealt to .+ \[\w\w\]": Hand.ignore,
        r"Dealt to {player} (?=\[\w\w(?: \w\w)+\]$){cards}": Hand.deal_hero,
        r"Uncalled bet \({amount}\) returned to {player}": Hand.take_back,
        r"Main pot ?{number} {amount}(?: \| Rake \S+)?": _state_main_pot,
        r"Side pot\({number}\) ?{number} {amount}(?: \| Rake \S+)?": _state_side_pot,
        r"Total pot {amount}{fees}": Hand.state_total,
        r"Board(?: \d)? {board}": Hand.confirm_board,
    },
    recaps={
        BLINDS + r"did not show and won {amount}": _recap_win,
        BLINDS + r"(?:showed|mucked) {cards}.*": Hand.show,
    },
)

OLD_WPN = TextFormat(
    site="WPN",
    start=r"Game started at: ",
    header=(
        rf"Game started at: {YEAR_FIRST}{ZONE}\s+Game ID: (?P<id>\d+) (?P<stakes>\S+) "
        r"(?=(?P<play>PM )?)(?=(?P<tournament>.*, Table \d)?)"
        r"(?P<title>(?P<table>.*?) ?\([^()\n]*\))[^(\n]*\n\s*"
        rf"(?:{BUTTON}.*\n)?"
    ),
    seat=rf"Seat (\d\d?): (.+) \(({AMOUNT})\)\.",
    prepare=partial(re.compile(r"(?m)^ *\*?Player ").sub, ""),
    finish=_finish_old,
    unnamed_limit="",
    currency="USD",
    actions={
        r"folds": Hand.fold,
        r"checks": Hand.check,
        r"calls \({amount}\)": Hand.call,
        r"(?:bets|raises) \({amount}\)": Hand.bet,
        r"straddles? \({amount}\)": Hand.post_live,
        r"(?:caps|allin) \({amount}\)": Hand.go_all_in,
        r"allin": Hand.protect,
        r"has small blind \({amount}\)": Hand.post_small_blind,
        r"has big blind \({amount}\)": Hand.post_big_blind,
        r"(?:posts )?ante \({amount}\)": Hand.post_ante,
        r"posts \({amount}\) as a dead bet": Hand.post_dead,
        r"posts \({amount}\)": Hand.post_to_enter,
        r"received a card\.": Hand.deal_in,
        r"received card: {cards}": Hand.deal_hero_more,
        r"(?:shows|mucks \(does not show):[^\[]*{cards}.*?" + RESULT: _show_and_collect,
        r"(?:does not show cards|mucks \(does not show cards\))" + RESULT: Hand.collect,
    },
    others={
        r"\*\*\* FLOP \*\*\*: {board}": Hand.deal_flop,
        r"\*\*\* TURN \*\*\*: {board}": Hand.deal_turn,
        r"\*\*\* RIVER \*\*\*: {board}": Hand.deal_river,
        r"Uncalled bet \({amount}\) returned to {player}": Hand.take_back,
        r"Pot: {amount}{fees}\.?": Hand.state_total,
        r"Board: {board}": Hand.confirm_board,
        r"Game ended at: .*|.+Bets: 0\. Collects: 0\. (?:Wins|Loses): 0\.": Hand.ignore,
    },
)
