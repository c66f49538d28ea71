"""One hand's chips and cards. Every format reports what happened by calling these methods.

Amounts are whole cents, or hundredths of a tournament chip.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from .._runtime.errors import quoted

CardNames = tuple[str, ...]
CENTS = 100
FLOP, TURN, RIVER = 3, 4, 5  # a street is named by the size of its board
UNKNOWN_CARD = "??"
LAST_SEAT_NUMBER = 99
TOURNAMENT_CHIPS, PLAY_MONEY = "chips", "play"  # in the place of a currency
POT_LIMIT, NO_LIMIT, FIXED_LIMIT = "pot", "no", "fixed"
ANTE, POST, RETURN = "ante", "post", "return"
FOLD, CHECK, CALL, BET, RAISE = DECISIONS = "fold", "check", "call", "bet", "raise"
UNKNOWN_STACK = 10**15  # more than any amount that is read
OTHER_RESULT = "the summary gives a player another result"


class Unreadable(Exception):
    """Why a hand is skipped. Causes are counted by what comes before the colon."""

    def __init__(self, cause: str, detail: object = None) -> None:
        super().__init__(cause if detail is None else f"{cause}: {quoted(detail)}")


class Variant(NamedTuple):
    hole_cards: int | None = None  # None where only the cards can tell
    hilo: bool = False


@dataclass(slots=True, eq=False)
class Seat:
    number: int
    name: str
    stack: int
    left: int  # the chips that it has not put in
    reserve: int = 0  # bought during the hand; it joins the stack if the seat bets it
    entry_post: int = 0  # live chips that the site leaves out of this seat's raises
    dealt_in: bool = False
    hero: bool = False
    cards: CardNames = ()
    folded: bool = False
    fold_round: int = 0
    mucked: bool = False
    capped: bool = False  # it may bet no more, whatever it has left
    is_protected: bool = False  # capped by a lost connection, and not by a bet
    ante: int = 0
    bet: int = 0  # over the hand, without antes and dead blinds
    street_bet: int = 0
    collected: int = 0  # from the pot
    cashed_out: bool = False
    awaits_cash_out: bool = False
    cash_out: int = 0  # from the site, or to it
    cash_out_risk: int = 0  # the part of that which went to the site
    insurance: int = 0  # what it paid, less its premium
    awaits_insurance: bool = False
    bonus: int = 0  # from the site, on top of the pot
    # Set once the hand is over:
    position: str = ""
    equity: float | None = None
    expected: float | None = None  # in the place of `collected`

    @property
    def net(self) -> int:
        won = self.collected + self.cash_out + self.bonus
        return self.left - self.stack + won + self.insurance


# The round of betting (0 is before the flop), the seat, what it did, the chips that this adds,
# and how far the seat was behind the highest bet.
Action = tuple[int, Seat, str, int, int]


@dataclass(slots=True, eq=False)
class Hand:
    site: str
    id: str
    variant: Variant
    time: datetime | None = None
    table: str | None = None
    tournament: bool = False
    currency: str = PLAY_MONEY
    big_blind: int = 0
    button: int | None = None
    limit: str = POT_LIMIT
    utc: datetime | None = None  # without a tzinfo, like `time`
    network: str | None = None  # if the site shares its hands' ids with others
    cap: int = 0  # if set, the most that a seat may put in
    before_rake: bool = False  # the whole pot is paid out, and `rake` stays None
    # Whether winnings count an uncalled bet. Each reading is tried, in this order.
    counts_uncalled: tuple[bool, ...] | None = (False, True)  # None if neither is the likelier
    odd_chip: int = 0  # if set, the file names no winners, and pots are split in chips of this size
    is_transcript: bool = False  # each event has its own line, which may have been lost
    stakes: tuple[int, ...] = ()  # as the title gives them

    seats: list[Seat] = field(default_factory=list)
    by_name: dict[str, Seat] = field(default_factory=dict)
    boards: tuple[CardNames, ...] = ((),)
    last_bet_boards: tuple[CardNames, ...] = ((),)  # as they were at the last bet, call or fold
    board_is_confirmed: bool = False
    undealt: CardNames = ()  # the board, in a file that does not say when its cards come
    actions: list[Action] = field(default_factory=list)
    round: int = 0
    to_call: int = 0
    is_in_doubt: bool = False  # a line has two readings
    takes_rarer_reading: bool = False
    small_blind: int = 0  # as posted
    small_blind_seat: Seat | None = None
    big_blind_seat: Seat | None = None
    big_blind_is_short: bool = True
    added: int = 0  # chips that the site put in the pot
    rake: int | None = None  # with all fees
    stated_total: int | None = None
    stated_pots: dict[tuple[int, int], int] = field(default_factory=dict)  # by (pot, run)
    stated_nets: dict[Seat, int] = field(default_factory=dict)
    # Set once the hand is over:
    hole_cards: int = 0
    total_pot: int = 0
    withheld: int = 0  # pots that the site kept, since their winners had cashed out
    adjusted: bool = False  # whether it was an all-in that we valued
    file: str = ""
    line: int = 0

    # Seats

    def sit(self, number: int, name: str, stack: int) -> Seat:
        if name in self.by_name:
            raise Unreadable("two seats have one name", name)
        if not 0 <= number <= LAST_SEAT_NUMBER:
            raise Unreadable("a seat's number is not understood", number)
        seat = self.by_name[name] = Seat(number, name, stack, stack)
        self.seats.append(seat)
        return seat

    def seat_of(self, name: str) -> Seat:
        if name not in self.by_name:
            raise Unreadable("a player has no seat", name)
        return self.by_name[name]

    def doubt(self) -> bool:
        """Note that a line has two readings, and say whether this try is for the rarer one."""
        self.is_in_doubt = True
        return self.takes_rarer_reading

    def start_dealing(self) -> None:
        """A seat that folded when asked for a blind gets no cards."""
        for seat in self.seats:
            if seat.folded and seat.left == seat.stack:
                seat.dealt_in = seat.folded = False
                self.actions = [action for action in self.actions if action[1] is not seat]

    def add_to_stack(self, seat: Seat, amount: int) -> None:
        """Most sites hold these chips until the hand is over, but some let them be bet."""
        seat.reserve += amount

    def _draw_on_reserve(self, seat: Seat) -> None:
        if seat.left + seat.reserve < 0:
            raise Unreadable("a player puts in more than their stack", seat.name)
        seat.stack += seat.reserve
        seat.left += seat.reserve
        seat.reserve = 0

    # Forced bets

    def post_ante(self, seat: Seat, amount: int) -> None:
        self.post_dead_ante(seat, amount)
        seat.ante += amount

    def post_dead_ante(self, seat: Seat, amount: int) -> None:
        """An ante that goes to the main pot, whatever the others post."""
        self.bet(seat, 0, action=ANTE, dead=amount)

    def post_small_blind(self, seat: Seat, amount: int) -> None:
        """A second small blind, or one out of turn, is one that was missed. It is mostly dead."""
        if seat is self.small_blind_seat:
            raise Unreadable("a player posts the small blind twice", seat.name)
        if self.small_blind_seat or self._sits_after_big_blind(seat):
            live = amount if self.doubt() else 0
            self.post_dead(seat, amount - live, live)
        else:
            self.small_blind_seat, self.small_blind = seat, amount
            self.bet(seat, amount, False, POST)

    def _sits_after_big_blind(self, seat: Seat) -> bool:
        if self.big_blind_seat is None or self.button is None or len(self.seats) == 2:
            return False
        own, blind = (
            (other.number - self.button - 1) % (LAST_SEAT_NUMBER + 1)
            for other in (seat, self.big_blind_seat)
        )
        return own > blind

    def post_big_blind(self, seat: Seat, amount: int) -> None:
        if self.big_blind_seat is not None and amount > self.big_blind:
            if self.limit != FIXED_LIMIT and amount == max(self.stakes, default=0):
                raise Unreadable("two big blinds differ", seat.name)
            self.post_to_enter(seat, amount)
            return
        self.bet(seat, amount, False, POST)
        if self.big_blind_seat is None:
            self.big_blind_seat = seat
            if seat.left:  # a title may give the stakes in other terms, or not at all
                self.big_blind, self.big_blind_is_short = amount, False

    def post_to_enter(self, seat: Seat, amount: int) -> None:
        """Blinds out of turn: a big blind is live, and the rest is dead."""
        live = self.big_blind if amount >= self.big_blind else 0
        self.post_dead(seat, amount - live, live)

    def post_dead(self, seat: Seat, amount: int, live: int = 0) -> None:
        self.bet(seat, live, action=POST, dead=amount)

    def post_live(self, seat: Seat, amount: int, all_in: bool = False) -> None:
        """A straddle, or another post that counts towards a call."""
        self.bet(seat, amount, all_in, POST)

    def straddle_to(self, seat: Seat, total: int, all_in: bool = False) -> None:
        if total < seat.street_bet:
            raise Unreadable("a raise is below the player's own bet", seat.name)
        self.post_live(seat, total - seat.street_bet, all_in)

    def add_to_pot(self, amount: int) -> None:
        """Chips from the site. A player's own are `post_dead`."""
        self.added += amount

    # Betting

    def bet(
        self, seat: Seat, amount: int, all_in: bool = False, action: str = "", dead: int = 0
    ) -> None:
        """Put in `amount` more. Without an `action`, its size makes it a call, a bet or a raise."""
        if seat.folded:
            raise Unreadable("a player acts after folding", seat.name)
        seat.left -= amount + dead
        if seat.left < 0:
            self._draw_on_reserve(seat)
        seat.dealt_in = True
        owed = self.to_call - seat.street_bet
        seat.bet += amount
        seat.street_bet += amount
        if amount > owed:
            action = action or (RAISE if self.to_call else BET)
            self.to_call = seat.street_bet
        if all_in or (self.cap and seat.stack - seat.left >= self.cap):
            seat.capped = True
        self.last_bet_boards = self.boards
        if amount or dead:
            self.actions.append((self.round, seat, action or CALL, amount + dead, owed))
        elif action not in (ANTE, POST):
            self.check(seat)

    def raise_to(self, seat: Seat, total: int, all_in: bool = False) -> None:
        if total < seat.street_bet:
            raise Unreadable("a raise is below the player's own bet", seat.name)
        self.bet(seat, total - seat.street_bet, all_in)

    def call(self, seat: Seat, amount: int, all_in: bool = False) -> None:
        owed = self.to_call
        self.bet(seat, amount, all_in, CALL)
        if seat.street_bet == owed or (seat.street_bet < owed and (seat.capped or not seat.left)):
            return
        completes_blind = self.big_blind_is_short and owed < seat.street_bet <= self.big_blind
        if not completes_blind:
            raise Unreadable("a call does not match the bet", seat.name)

    def go_all_in(self, seat: Seat, amount: int = 0) -> None:
        """Go all in, or reach the most that the table lets a player lose."""
        if amount:
            self.bet(seat, amount)
        seat.dealt_in = seat.capped = True

    def protect(self, seat: Seat) -> None:
        """A player who lost the connection stays in for what they have put in."""
        seat.is_protected = not seat.capped
        self.go_all_in(seat)

    def check(self, seat: Seat) -> None:
        if seat.folded:
            raise Unreadable("a player acts after folding", seat.name)
        seat.dealt_in = True
        self.actions.append((self.round, seat, CHECK, 0, 0))

    def fold(self, seat: Seat, cards: CardNames = ()) -> None:
        if not seat.folded:
            seat.dealt_in = seat.folded = True
            self.last_bet_boards = self.boards
            seat.fold_round = self.round
            self.actions.append((self.round, seat, FOLD, 0, self.to_call - seat.street_bet))
        if cards:
            self.show(seat, cards)

    def take_back(self, seat: Seat, amount: int) -> None:
        """An uncalled bet that the site returns in so many words."""
        of_bet = min(amount, seat.bet)
        seat.bet -= of_bet
        for other in self.seats:
            if other.bet > seat.bet or amount - of_bet > seat.ante:
                raise Unreadable("a bet that was called comes back", seat.name)
        seat.left += amount
        seat.ante -= amount - of_bet
        if amount:
            self.actions.append((self.actions[-1][0], seat, RETURN, -amount, 0))

    def still_in(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.dealt_in and not seat.folded]

    def able_to_bet(self) -> list[Seat]:
        return [s for s in self.seats if s.dealt_in and s.left and not (s.folded or s.capped)]

    # Cards

    def deal_in(self, seat: Seat) -> None:
        seat.dealt_in = True

    def deal_hero(self, seat: Seat, cards: CardNames) -> None:
        seat.hero = True
        self.show(seat, cards)

    def deal_hero_more(self, seat: Seat, cards: CardNames) -> None:
        self.deal_hero(seat, seat.cards + cards)

    def show(self, seat: Seat, cards: CardNames) -> None:
        """Some or all of a seat's cards. They must agree with what was seen before."""
        seat.dealt_in = True
        if not seat.cards:
            seat.cards = cards
        elif cards != seat.cards:
            new = tuple(card for card in cards if card not in seat.cards)
            longest = max(len(cards), len(seat.cards))
            if longest >= 4 and len(seat.cards + new) > longest:
                raise Unreadable("a player has two different hands", seat.name)
            seat.cards += new

    def muck(self, seat: Seat, cards: CardNames = ()) -> None:
        """Give up the pot at the showdown."""
        seat.mucked = True
        if cards:
            self.show(seat, cards)

    def deal_early_card(self, cards: CardNames) -> None:
        """Courchevel's first board card, which comes before any betting."""
        if len(cards) != 1 or self.boards != ((),):
            raise Unreadable("the board is dealt out of order")
        self.boards = self.last_bet_boards = (cards,)

    def deal_flop(self, cards: CardNames) -> None:
        early = self.boards[0][:1] if len(cards) == FLOP - 1 else ()
        self.deal(FLOP, early + cards)

    def deal_turn(self, cards: CardNames) -> None:
        self.deal(TURN, cards)

    def deal_river(self, cards: CardNames) -> None:
        self.deal(RIVER, cards)

    def deal(self, street: int, cards: CardNames) -> None:
        """A street's cards, alone or after those before it. A street dealt again starts a run."""
        before = 0 if street == FLOP else street - 1
        for run, board in enumerate(self.boards):  # noqa: B007
            if len(board) == before or (street == FLOP and len(board) == 1):
                break
        else:
            if len(self.boards[0]) >= street:
                run, board = len(self.boards), self.boards[0][:before]
            elif len(cards) == street and self._was_all_in_or_fold():
                run, board = 0, self.boards[0]
            else:
                raise Unreadable("the board is dealt out of order")
        if len(cards) == street - before:
            cards = board[:before] + cards
        elif len(cards) != street:  # the site left a card out, and its summary may have it
            cards = board + (UNKNOWN_CARD,) * (street - len(board))
        if cards[: len(board)] != board:
            cards = _with_flop_of(board, cards)
            if cards[: len(board)] != board:
                raise Unreadable("two lines give different boards")
        self.boards = (*self.boards[:run], cards, *self.boards[run + 1 :])
        self.end_betting()
        if not run:
            self.round = street - FLOP + 1

    def _was_all_in_or_fold(self) -> bool:
        """If so, no betting can belong to a street whose line is missing."""
        turns = [seat for _, seat, action, *_ in self.actions if action in DECISIONS]
        return len(self.able_to_bet()) <= 1 and len(set(turns)) == len(turns)

    def end_betting(self) -> None:
        owed = self.to_call
        if not owed:
            return
        for seat in self.seats:
            is_behind = seat.street_bet < owed and not seat.folded
            if is_behind and seat.dealt_in and seat.left and not seat.capped:
                raise Unreadable("a player neither calls nor folds", seat.name)
            seat.street_bet = 0
        self.to_call = 0

    def confirm_board(self, cards: CardNames) -> None:
        """A summary's board. That of a later run may have only its own cards."""
        self.board_is_confirmed = True
        if cards in self.boards:
            return
        dealt = self.boards[0]
        cards = _with_flop_of(dealt, cards)
        if any(board[-len(cards) :] == _with_flop_of(board, cards) for board in self.boards[1:]):
            return
        if len(dealt) != len(cards) or any(
            card not in (stated, UNKNOWN_CARD) for card, stated in zip(dealt, cards, strict=True)
        ):
            raise Unreadable("two lines give different boards")
        self.boards = (cards, *self.boards[1:])

    # Winnings

    def collect(self, seat: Seat, amount: int) -> None:
        seat.collected += amount

    def choose_cash_out(self, seat: Seat) -> None:
        seat.cashed_out = True

    def await_cash_out(self, seat: Seat) -> None:
        """A site may offer a cash-out on each street, and settle each on its own."""
        seat.cashed_out = seat.awaits_cash_out = True

    def receive_cash_out(self, seat: Seat, amount: int) -> None:
        if seat.cash_out and not seat.awaits_cash_out:
            raise Unreadable("a player cashes out twice", seat.name)
        seat.cashed_out, seat.awaits_cash_out = True, False
        seat.cash_out += amount

    def repay_cash_out(self, seat: Seat, amount: int) -> None:
        """The site pays a winner the pot, and takes back what it holds above the cash-out."""
        self.receive_cash_out(seat, -amount)
        seat.cash_out_risk += amount

    def receive_bonus(self, seat: Seat, amount: int) -> None:
        seat.bonus += amount

    def insure(self, seat: Seat) -> None:
        seat.awaits_insurance = True

    def pay_premium(self, seat: Seat, amount: int) -> None:
        seat.awaits_insurance = False
        seat.insurance -= amount

    def receive_insurance(self, seat: Seat, amount: int) -> None:
        if seat.insurance > 0 and not seat.awaits_insurance:
            raise Unreadable("a player's insurance pays twice", seat.name)
        seat.awaits_insurance = False
        seat.insurance += amount

    # What the site says of the whole hand

    def state_total(self, total: int, fees: tuple[int, ...]) -> None:
        self.stated_total, self.rake = total, sum(fees)

    def state_pot(self, pot: int, run: int, amount: int) -> None:
        """What a pot holds after rake. The main pot is 0."""
        self.stated_pots[pot, run] = amount

    def state_net(self, seat: Seat, net: int) -> None:
        self.stated_nets[seat] = net

    def ignore(self, *_: object) -> None:
        """A line that moves no chips."""


def _with_flop_of(board: CardNames, cards: CardNames) -> CardNames:
    """`cards` with its flop in the order of `board`, if both have the same one."""
    return board[:FLOP] + cards[FLOP:] if sorted(board[:FLOP]) == sorted(cards[:FLOP]) else cards
