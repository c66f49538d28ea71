"""PartyPoker, in its older and its newer format. Winnings count an uncalled bet in both."""

import re

from ..ledger import (
    DECISIONS,
    FIXED_LIMIT,
    LAST_SEAT_NUMBER,
    POST,
    UNKNOWN_STACK,
    CardNames,
    Hand,
    Seat,
    Unreadable,
)
from .text import BUTTON, TextFormat
from .times import CLOCK
from .values import AMOUNT
from .wordings import Wordings

OLD_TITLE, TITLE = r"\*\*\*\*\* Hand History for Game", r"\*\*\*\*\* Hand History For Game"
STARTS, NUMBER = r"Game #\w+ starts\.\s+", r"#Game No ?: \w+\s+"
TABLE = r"Table (?P<table>.*?) ?\( ?(?:Real|(?P<play>Play)) Money ?\)"
ZONE_AND_YEAR = r"(?P<zone>\S+) (?P<year>\d{4})"
SEATING = rf"[-\s]+(?:{BUTTON}\s+)?(?:Total number of players.*\n)?"
TOURNAMENT = r"(?=(?P<tournament>.*(?:Trny|Tourn|Buy-?[Ii]n))?)"
BRACKETED = r" ?[\[(] ?{amount} ?[\])]\.?"
HELD = r" ?{any_cards}(?: ?\[.*\])?"
POT_WON = re.compile(r"(?m)^([^:\n]+ wins +(?:Lo)?).* from the (main pot|side pot ?\d*)")
UNNUMBERED = LAST_SEAT_NUMBER  # a newcomer's seat, until the order of play shows where it is
LARGEST_TABLE = 10


def _seat_newcomer(hand: Hand, name: str, amount: int) -> None:
    """A player who joins while the blinds are posted has no line among the seats."""
    hand.post_big_blind(hand.sit(UNNUMBERED, name, UNKNOWN_STACK), amount)


def _seat_newcomer_in_small_blind(hand: Hand, name: str, amount: int) -> None:
    hand.post_small_blind(hand.sit(UNNUMBERED, name, UNKNOWN_STACK), amount)


def _number_newcomers(hand: Hand, body: str) -> None:
    """Each gets the lowest free number that fits the order in which the players first act."""
    for newcomer in [seat for seat in hand.seats if seat.number == UNNUMBERED]:
        turns = [seat for _, seat, action, *_ in hand.actions if action in DECISIONS]
        order = list(dict.fromkeys([*turns, hand.big_blind_seat or newcomer, newcomer]))
        at = order.index(newcomer)
        others = [seat.number for seat in order[at:] + order[:at] if seat.number != UNNUMBERED]
        free = [
            number
            for number in range(1, LARGEST_TABLE + 1)
            if others and _is_between(others[-1], number, others[0])
        ]
        if not free:
            raise Unreadable("a player has no seat", newcomer.name)
        held = {seat.number for seat in hand.seats if f"{seat.name} has left the" not in body}
        newcomer.number = next((number for number in free if number not in held), free[0])


def _is_between(before: int, number: int, after: int) -> bool:
    return before < number < after if before < after else not after <= number <= before


def _post_unwritten_blinds(hand: Hand) -> None:
    """Early tournaments have no lines for the blinds. With no rake, the sums confirm them."""
    was_posted = any(action == POST for _, _, action, *_ in hand.actions)
    if was_posted or not hand.tournament or hand.button is None or len(hand.stakes) != 2:
        return
    small, big = hand.stakes
    if hand.limit == FIXED_LIMIT and not hand.doubt():  # the title may give the bets
        small, big = small // 2, big // 2
    button = hand.button
    playing = [seat for seat in hand.seats if seat.stack != UNKNOWN_STACK]
    seats = sorted(playing, key=lambda seat: (seat.number <= button, seat.number))
    if len(seats) < 2:
        return
    if small:
        seat = seats.pop(-1 if len(seats) == 2 else 0)
        hand.post_small_blind(seat, min(small, seat.left))
    hand.post_big_blind(seats[0], min(big, seats[0].left))


def _drop_small_blind(hand: Hand) -> None:
    hand.stakes = (0, *hand.stakes[1:])


def _finish_old(hand: Hand, body: str) -> None:
    _number_newcomers(hand, body)
    if hand.tournament:
        return
    # The lost or repeated line of a small side pot would hide in the rake.
    wins = POT_WON.findall(body) if " from the " in body else []
    if len(set(wins)) < len(wins):
        raise Unreadable("a pot is paid twice")
    pots = {seat.bet for seat in hand.still_in()}
    if 0 < len({pot for _, pot in wins}) < len(pots):
        raise Unreadable("a pot has no winner")


ACTIONS: Wordings = {
    r"folds": Hand.fold,
    r"checks": Hand.check,
    r"calls" + BRACKETED: Hand.call,
    r"(?:bets|raises)" + BRACKETED: Hand.bet,
    r"posts straddle" + BRACKETED: Hand.post_live,
    r"is all-In *" + BRACKETED: Hand.go_all_in,
    r"posts small blind" + BRACKETED: Hand.post_small_blind,
    r"posts big blind" + BRACKETED: Hand.post_big_blind,
    r"posts big blind \+ dead" + BRACKETED: Hand.post_to_enter,
    r"posts ante" + BRACKETED: Hand.post_ante,
    r"shows ?{cards}.*": Hand.show,
    r"doesn't show ?{cards}.*": Hand.muck,
    r"shows ?[\w, ]+ for low\.|will be using (?:his|her|their) time bank.*": Hand.ignore,
    r"has been reconnected .*|(?:wins|won|receive[sd]) .*[Bb]ounty.*": Hand.ignore,
}
OTHERS: Wordings = {
    r"\*\* Dealing Flop \*\*[ :]*{board}": Hand.deal_flop,
    r"\*\* Dealing Turn \*\*[ :]*{board}": Hand.deal_turn,
    r"\*\* Dealing River \*\*[ :]*{board}": Hand.deal_river,
    r"Dealt to {player} (?=\[[\w, ]+\]$){cards}": Hand.deal_hero,
    r"{newcomer} posts big blind(?: \+ dead)?" + BRACKETED: _seat_newcomer,
    r"{newcomer} posts small blind" + BRACKETED: _seat_newcomer_in_small_blind,
    r"Your time bank .*|Game #\w+ starts\.|#Game No ?: \w+|Trny: .*|Blinds(?:-Antes)? ?\(.*": (
        Hand.ignore
    ),
    r">?You have options at .*|There will be a break .*|Congratulations to .*": Hand.ignore,
}


def _state_pots(hand: Hand, amounts: tuple[int, ...]) -> None:
    *pots, hand.rake = amounts
    for pot, amount in enumerate(pots):
        hand.state_pot(pot, 0, amount)


def _state_unraked_pots(hand: Hand, amounts: tuple[int, ...]) -> None:
    if hand.tournament:
        _state_pots(hand, (*amounts, 0))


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
        rf"(?P<month>\w+) (?P<day>\d\d?), ?{CLOCK} {ZONE_AND_YEAR}\s+{TABLE}{SEATING}"
    ),
    seat=rf"[Ss]eat ?(\d\d?): (.+) \( ?({AMOUNT}) ?\)",
    states_rake=False,
    counts_uncalled=(True,),
    unnamed_limit=FIXED_LIMIT,
    empty_stack=UNKNOWN_STACK,  # the player may buy chips in time to be dealt in
    finish=_finish_old,
    actions={
        **ACTIONS,
        # With nothing after it, an amount may have been cut short.
        r"wins +(?:Lo \()?{amount}(?:(?<=[A-Z])| chips|(?=\)? from ))\)?(?: from .*|\.)?": (
            Hand.collect
        ),
    },
    others={
        **OTHERS,
        r"\*\* Dealing down cards \*\*": _post_unwritten_blinds,
        r"There is no Small Blind in this hand.*": _drop_small_blind,
        r"[^:]{1,30}: .*": Hand.ignore,  # chat
    },
)

PARTYPOKER = TextFormat(
    site="PartyPoker",
    start=TITLE,
    header=(
        rf"{TITLE} (?P<id>\w+) \*+\s+{TOURNAMENT}(?P<title>.*?) - \w+ "
        rf"(?P<month>\w+) (?P<day>\d\d?) {CLOCK} {ZONE_AND_YEAR}\s+{TABLE}{SEATING}"
    ),
    seat=rf"Seat (\d\d?): (.+) \( ?({AMOUNT}) ?\)",
    counts_uncalled=(True, False),
    empty_stack=UNKNOWN_STACK,
    finish=_number_newcomers,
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
        r"(?=Main Pot: ){labelled_amounts}": _state_unraked_pots,
        r"Board: {board}": Hand.confirm_board,
        r"Creating (?:Main|Side) Pot .*|[^:]{1,30}: .*": Hand.ignore,  # and chat
    },
)
