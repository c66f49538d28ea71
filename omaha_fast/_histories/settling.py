"""Close a hand's ledger: check that it is whole and adds up, and give the seats their positions."""

from bisect import bisect_right
from functools import cache
from operator import attrgetter

from .._cards.deck import HOLE_SIZES
from .ledger import (
    CALL,
    CENTS,
    FIXED_LIMIT,
    FOLD,
    LAST_SEAT_NUMBER,
    OTHER_RESULT,
    POST,
    RAISE,
    RIVER,
    TOURNAMENT_CHIPS,
    UNKNOWN_CARD,
    Hand,
    Seat,
    Unreadable,
)
from .lost_lines import check_no_line_is_lost

CUT_SHORT = "the hand is cut short"
NOT_OMAHA = "not Omaha"
MOST_SEATS = 11
MOST_UNSTATED_RAKE = 0.1  # of the pot
IS_DEALT_IN, NUMBER = attrgetter("dealt_in"), attrgetter("number")
LATE_POSITIONS = ("LJ", "HJ", "CO", "BTN")


def settle(hand: Hand) -> None:
    """Raise Unreadable unless the chips and cards are those of a whole hand of Omaha.

    Whether the right seats won is checked later, for many hands at once.
    """
    hand.seats = sorted(filter(IS_DEALT_IN, hand.seats), key=NUMBER)
    _check_cards(hand)
    _check_betting(hand)
    # Unless the rake is stated, chips that go missing pass for it, or for an uncalled bet.
    may_hide_loss = hand.is_transcript and hand.rake is None
    _balance(hand)
    _check_winners(hand)
    _settle_big_blind(hand)
    _give_positions(hand)
    if may_hide_loss:
        check_no_line_is_lost(hand)
    if hand.tournament:
        hand.currency = TOURNAMENT_CHIPS


def stakes(hand: Hand) -> list[int]:
    """What each seat put in that others had to match. Antes count if all who play post them."""
    antes = [seat.ante for seat in hand.seats if seat.ante]
    if len(antes) < 2:
        return [seat.bet for seat in hand.seats]
    if all(seat.ante or (seat.folded and not seat.bet) for seat in hand.seats):
        return [seat.bet + seat.ante for seat in hand.seats]
    if any(0 < seat.ante < max(antes) and not seat.left for seat in hand.seats):
        raise Unreadable("the pots are unclear: one ante is short, and another is not posted")
    return [seat.bet for seat in hand.seats]


def _check_cards(hand: Hand) -> None:
    first = hand.boards[0]
    seen, longest, heroes = list(first), 0, 0
    for seat in hand.seats:
        if seat.cards:
            seen += seat.cards
            if len(seat.cards) > longest:
                longest = len(seat.cards)
            heroes += seat.hero
    hand.hole_cards = hand.variant.hole_cards or max(longest, HOLE_SIZES[0])
    if longest > hand.hole_cards or hand.hole_cards not in HOLE_SIZES:
        raise Unreadable("a hand has the wrong number of cards")
    for board in hand.boards[1:]:
        shared = next((at for at, card in enumerate(board) if card not in first[at : at + 1]), None)
        seen += board[shared:]
    if UNKNOWN_CARD in seen:
        raise Unreadable("a board card is missing")
    if len(set(seen)) < len(seen):
        raise Unreadable("a card is dealt twice")
    if heroes > 1:  # a file that shows every seat's cards is nobody's own
        for seat in hand.seats:
            seat.hero = False


def _check_betting(hand: Hand) -> None:
    seats = hand.seats
    is_paid, still_in, numbers = bool(hand.odd_chip), 0, set()
    for seat in seats:
        if seat.collected or seat.cash_out:
            is_paid = True
        if not seat.folded:
            still_in += 1
        numbers.add(seat.number)
    if not is_paid:
        raise Unreadable(CUT_SHORT)
    if not 2 <= len(seats) <= MOST_SEATS:
        raise Unreadable(f"a hand needs 2 to {MOST_SEATS} players")
    if len(numbers) < len(seats):
        raise Unreadable("two players have one seat")
    if not still_in:
        raise Unreadable("every player folds")
    hand.end_betting()
    if still_in > 1 and any(len(board) < RIVER for board in hand.boards):
        raise Unreadable(CUT_SHORT)


def _balance(hand: Hand) -> None:
    """Return an uncalled bet, and find that the rest was paid out or raked."""
    bets = stakes(hand)
    second, top = sorted(bets)[-2:]
    bettor, uncalled = hand.seats[bets.index(top)], top - second
    if uncalled:
        hand.take_back(bettor, uncalled)
    pot, paid = hand.added, 0
    for seat in hand.seats:
        pot += seat.stack - seat.left
        paid += seat.collected
    hand.total_pot = pot
    if hand.odd_chip:
        hand.rake = 0
        return

    if uncalled and _counts_uncalled(hand, bettor, uncalled, pot - paid):
        bettor.collected -= uncalled
        paid -= uncalled
    if not _explains(hand, pot - paid):
        raked = "" if hand.rake is None else f", {_shown(hand.rake)} raked"
        raise Unreadable(
            f"the chips do not add up: {_shown(pot)} put in, {_shown(paid)} paid out{raked}"
        )
    rake = hand.rake
    if rake is None:
        rake = 0 if hand.before_rake else pot - paid
    hand.rake = None if hand.before_rake else rake
    hand.withheld = pot - paid - rake
    if hand.withheld and sum(hand.stated_pots.values()) not in (0, pot - rake):
        raise Unreadable("the chips do not add up: the pots and the rake are not the total")
    # Sites state the total before or after rake, and with or without the uncalled bet.
    total = hand.stated_total
    if total is not None and pot - total not in (0, rake, -uncalled, rake - uncalled):
        raise Unreadable(
            f"the chips do not add up: {_shown(pot)} put in, a total of {_shown(total)}"
        )


def _counts_uncalled(hand: Hand, bettor: Seat, uncalled: int, missing: int) -> bool:
    """Whether what the bettor collected includes the bet that came back."""
    if bettor.collected < uncalled:
        return False
    readings = hand.counts_uncalled or (False, True)
    fitting = [counts for counts in readings if _explains(hand, missing + counts * uncalled)]
    if len(fitting) > 1 and hand.counts_uncalled is None:
        raise Unreadable("the file does not tell an uncalled bet from rake")
    return (fitting or readings)[0]


def _explains(hand: Hand, missing: int) -> bool:
    """Whether rake, and pots that were cashed out, account for the chips that nobody collected."""
    if hand.rake is None and not hand.before_rake:
        return 0 <= missing <= (0 if hand.tournament else MOST_UNSTATED_RAKE * hand.total_pot)
    rake = hand.rake or 0
    if missing > rake:
        return any(seat.cash_out > 0 for seat in hand.seats)
    return missing == rake


def _check_winners(hand: Hand) -> None:
    for seat in hand.seats:
        if seat.folded and (seat.collected or seat.cashed_out):
            raise Unreadable("a player who folded is paid", seat.name)
        if seat.cashed_out and (seat.awaits_cash_out or not seat.cash_out):
            raise Unreadable("a cash-out has no amount", seat.name)
        if seat.awaits_insurance:
            raise Unreadable("an insurance has no amount", seat.name)
    for seat, net in hand.stated_nets.items():
        if seat.net != net:
            raise Unreadable(OTHER_RESULT, seat.name)


def _settle_big_blind(hand: Hand) -> None:
    # Most sites name a fixed-limit game by its bets, of which the larger is two big blinds.
    names_bets = hand.limit == FIXED_LIMIT and 0 < 3 * hand.small_blind <= hand.big_blind
    if hand.big_blind_is_short and names_bets:
        hand.big_blind //= 2
    if not hand.big_blind:
        raise Unreadable("the big blind is not stated")
    if hand.big_blind_is_short and hand.big_blind_seat:
        _charge_whole_blind(hand)


def _charge_whole_blind(hand: Hand) -> None:
    """The big blind is all in for less. While two seats can bet, a call still costs a whole one."""
    left, bets = {seat: seat.stack for seat in hand.seats}, dict.fromkeys(hand.seats, 0)
    for at, (betting_round, seat, action, chips, owed) in enumerate(hand.actions):
        if not betting_round and action in (FOLD, RAISE) and sum(map(bool, left.values())) > 1:
            owed = max(owed, hand.big_blind - bets[seat])
            is_call = action == RAISE and chips <= owed
            hand.actions[at] = betting_round, seat, CALL if is_call else action, chips, owed
        left[seat] = 0 if action == FOLD else left[seat] - chips
        if action in (POST, CALL, RAISE):
            bets[seat] += chips


def _give_positions(hand: Hand) -> None:
    seats, blind = hand.seats, hand.big_blind_seat
    if hand.button is not None and not 0 <= hand.button <= LAST_SEAT_NUMBER:
        hand.button = None
    if blind is not None and (len(seats) == 2 or hand.button is None):
        first = seats.index(blind) - (len(seats) > 2 and hand.small_blind > 0)
    elif hand.button is not None:
        first = bisect_right(seats, hand.button, key=NUMBER)
    else:
        raise Unreadable("the button is not stated")
    in_order = seats[first:] + seats[:first]
    has_small_blind = len(seats) > 2 and in_order[0] is not blind
    for at, position in enumerate(positions(len(seats), has_small_blind)):
        in_order[at].position = position


@cache
def positions(players: int, has_small_blind: bool = True) -> tuple[str, ...]:
    """Clockwise from the button's left."""
    blinds = ("SB", "BB") if has_small_blind else ("BB",)
    others = players - len(blinds)
    early = [f"UTG+{later}" if later else "UTG" for later in range(others - len(LATE_POSITIONS))]
    return (*blinds, *early, *LATE_POSITIONS[-others:])


def _shown(amount: int) -> str:
    return f"{amount / CENTS:,.2f}"
