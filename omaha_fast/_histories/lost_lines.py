"""Find the gap that a lost line leaves in the betting, where no stated rake would show it."""

from itertools import groupby

from .ledger import ANTE, DECISIONS, FOLD, POST, Hand, Seat, Unreadable

NO_TURN = "a player's turn is missing"


def check_no_line_is_lost(hand: Hand) -> None:
    """The hand is settled: its seats are in order, and have their positions."""
    if not hand.tournament:  # there no chip is raked, so the sums show a lost post
        _check_forced_bets(hand)
    able = hand.able_to_bet()
    top = max(seat.bet for seat in hand.seats)
    for seat in able:
        if seat.bet < top:
            raise Unreadable(NO_TURN, seat.name)

    turns = [action for action in hand.actions if action[2] in DECISIONS]
    # A seat is waited for until its last turn, or to the end if it could still bet then.
    waited_until = {seat: at for at, (_, seat, *_) in enumerate(turns)}
    waited_until.update(dict.fromkeys(able, len(turns)))
    at = 0
    for betting_round, its_turns in groupby(turns, key=lambda turn: turn[0]):
        previous, acted = _acts_last(hand, betting_round), set()
        for _, seat, action, *_ in its_turns:
            if action != FOLD:  # a player who leaves the table folds out of turn
                for passed in _seats_between(hand.seats, previous, seat):
                    if waited_until.get(passed, -1) > at:
                        raise Unreadable(NO_TURN, passed.name)
                previous = seat
            acted.add(seat)
            at += 1
        going_on = [seat for seat, until in waited_until.items() if until >= at]
        for seat in going_on:
            if seat not in acted and len(going_on) > 1:
                raise Unreadable(NO_TURN, seat.name)


def _check_forced_bets(hand: Hand) -> None:
    if hand.big_blind_seat is None and hand.small_blind_seat is not None:
        raise Unreadable("a blind is missing")
    posts = [action[:4] for action in hand.actions if action[2] in (ANTE, POST)]
    if len(set(posts)) < len(posts):
        raise Unreadable("a player posts twice")
    has_antes = sum(seat.ante > 0 for seat in hand.seats) > 1
    for seat in hand.seats:
        if seat.position == "SB" and hand.big_blind_seat and not hand.small_blind_seat:
            raise Unreadable("a blind is missing", seat.name)
        if has_antes and not seat.ante:
            raise Unreadable("an ante is missing", seat.name)


def _acts_last(hand: Hand, betting_round: int) -> Seat | None:
    """None where sites differ: heads-up, and after a straddle."""
    if len(hand.seats) == 2:
        return None
    if betting_round:
        return next(seat for seat in hand.seats if seat.position == "BTN")
    posts = [amount for _, _, action, amount, _ in hand.actions if action == POST]
    return hand.big_blind_seat if max(posts, default=0) < 2 * hand.big_blind else None


def _seats_between(seats: list[Seat], first: Seat | None, second: Seat) -> list[Seat]:
    """Clockwise. From a seat to itself is once round the table."""
    if first is None:
        return []
    start, end = seats.index(first) + 1, seats.index(second)
    return seats[start:end] if start <= end else seats[start:] + seats[:end]
