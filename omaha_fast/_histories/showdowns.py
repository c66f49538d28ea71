"""Check who won each showdown, and value the all-ins, with one call for hands of one shape."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._equity.all_ins import expected_payouts
from .._pots.payouts import payouts
from .._runtime.arrow import strings
from .._runtime.errors import CardError
from .ledger import RIVER, CardNames, Hand, Seat
from .settling import stakes

# Bets are multiplied by this, so that no winner's share of a pot rounds down to nothing.
FINE = 720
WRONG_WINNER = "the site's payments do not fit the cards"

Faults = dict[Hand, str]


def judge_showdowns(hands: Sequence[Hand]) -> Faults:
    """Pay the hands whose files name no winner, check the others, and value the all-ins.

    The result has the cause for each hand that fails.
    """
    faults: Faults = {}
    showdowns, all_ins = [], []
    for hand in hands:
        still_in = [seat for seat in hand.seats if not seat.folded]
        if len(still_in) == 1 and not (hand.odd_chip or hand.withheld):
            continue
        if len(still_in) > 1 and _is_adjusted(hand, still_in):
            all_ins.append(hand)
        contenders = [seat for seat in still_in if _contends(hand, seat)]
        if len(contenders) > 1 and all(_is_known(hand, seat) for seat in contenders):
            showdowns.append(hand)
        elif hand.odd_chip and len(contenders) == 1:
            contenders[0].collected = hand.total_pot
        elif hand.odd_chip or hand.withheld:
            faults[hand] = "the hands at the showdown are not known"

    for group in _by_shape(showdowns, lambda hand: hand.boards):
        for hand, paid in _answers(_pay, group, faults):
            if hand.odd_chip:
                for seat, chips in zip(hand.seats, paid, strict=False):
                    seat.collected = chips * hand.odd_chip
            elif not _site_agrees(hand, paid):
                faults[hand] = WRONG_WINNER
    for group in _by_shape(all_ins, all_in_boards):
        for hand, by_pot in _answers(_expect, group, faults):
            _adjust(hand, by_pot)
    return faults


def all_in_boards(hand: Hand) -> tuple[CardNames, ...]:
    """The boards when the betting ended. There are several only in a double-board game."""
    boards = zip(hand.boards, hand.last_bet_boards, strict=False)
    return tuple(board[: len(then)] for board, then in boards)


def _is_adjusted(hand: Hand, still_in: list[Seat]) -> bool:
    return (
        len(hand.last_bet_boards[0]) < RIVER
        and sum(seat.left > 0 and not seat.capped for seat in still_in) <= 1
        and all(_is_known(hand, seat) for seat in still_in)
    )


def _is_known(hand: Hand, seat: Seat) -> bool:
    return len(seat.cards) == hand.hole_cards


def _contends(hand: Hand, seat: Seat) -> bool:
    """A seat that mucked, or that lost without showing, has no claim on a pot."""
    if seat.folded:
        return False
    if hand.odd_chip:
        return not seat.mucked
    return seat.collected > 0 or (_is_known(hand, seat) and not seat.mucked)


def _by_shape(
    hands: list[Hand], boards_of: Callable[[Hand], tuple[CardNames, ...]]
) -> Iterable[list[Hand]]:
    groups: defaultdict[object, list[Hand]] = defaultdict(list)
    for hand in hands:
        groups[hand.hole_cards, hand.variant.hilo, *map(len, boards_of(hand))].append(hand)
    return groups.values()


def _answers(
    call: Callable[[list[Hand]], NDArray[Any]], hands: list[Hand], faults: Faults
) -> list[tuple[Hand, Any]]:
    """Each hand with its row of the result. A hand that the call refuses is left out."""
    try:
        return list(zip(hands, call(hands).tolist(), strict=True))
    except CardError as error:
        if len(hands) == 1:
            faults[hands[0]] = f"the cards are no legal deal: {error.cause}"
            return []
    return [answer for hand in hands for answer in _answers(call, [hand], faults)]


def _pay(hands: list[Hand]) -> NDArray[np.int64]:
    """In odd chips where the file names no winner, and otherwise in parts of FINE to the cent."""
    holes, bets, dead_money = _seated(hands, _contends)
    chips = np.array([hand.odd_chip for hand in hands])
    scale, size = np.where(chips, 1, FINE), np.maximum(chips, 1)
    board, *more_boards = _board_columns([hand.boards for hand in hands])
    return payouts(
        holes,
        board,
        bets * scale[:, None] // size[:, None],
        more_boards=more_boards,
        button=[_button_index(hand) for hand in hands],
        hilo=hands[0].variant.hilo,
        pot=dead_money * scale // size,
        threads=1,
    )


def _expect(hands: list[Hand]) -> NDArray[np.float64]:
    holes, bets, dead_money = _seated(hands, lambda hand, seat: not seat.folded)
    board, *more_boards = _board_columns([all_in_boards(hand) for hand in hands])
    folded = (
        "".join(card for seat in hand.seats if seat.folded for card in seat.cards) for hand in hands
    )
    return expected_payouts(
        holes,
        board,
        bets,
        more_boards=more_boards,
        dead=strings(folded),
        hilo=hands[0].variant.hilo,
        pot=dead_money,
        by_pot=True,
        threads=1,
    )


def _seated(
    hands: list[Hand], plays: Callable[[Hand, Seat], bool]
) -> tuple[NDArray[np.str_], NDArray[np.int64], NDArray[np.int64]]:
    """The hole cards and bets, as [hand, seat] with empty seats last, and the dead money."""
    width = max(len(hand.seats) for hand in hands)
    holes, bets = [], []
    for hand in hands:
        empty = width - len(hand.seats)
        holes.append(
            ["".join(s.cards) if plays(hand, s) else "" for s in hand.seats] + [""] * empty
        )
        bets.append(stakes(hand) + [0] * empty)
    matched = np.array(bets)
    return np.array(holes), matched, np.array([hand.total_pot for hand in hands]) - matched.sum(1)


def _board_columns(boards: list[tuple[CardNames, ...]]) -> list[pa.Array]:
    return [strings(map("".join, column)) for column in zip(*boards, strict=True)]


def _button_index(hand: Hand) -> int:
    return [seat.position for seat in hand.seats].index("BTN")


def _site_agrees(hand: Hand, fine_shares: list[int]) -> bool:
    """Whether the site paid the winners, and each about their share.

    Sites differ on odd chips and on which pot is raked, so amounts may be that far off.
    """
    kept = 0.0
    for seat, fine_share in zip(hand.seats, fine_shares, strict=False):
        share = fine_share / FINE
        if seat.collected > (share + hand.big_blind if share else 0):
            return False
        if seat.cash_out > 0:
            kept += share - seat.collected
            continue
        is_short = seat.collected < share - (hand.rake or 0) - hand.big_blind
        is_left_out = not seat.collected and share >= hand.big_blind / 2
        if is_short or is_left_out:
            return False
    return not hand.withheld or hand.withheld <= kept + 1


def _adjust(hand: Hand, by_pot: list[list[float]]) -> None:
    hand.adjusted = True
    pots = [shares for shares in by_pot if any(shares)]
    before_rake = [round(sum(shares)) for shares in pots]
    after_rake = _after_rake(hand, before_rake)
    for at, seat in enumerate(hand.seats):
        if seat.folded:
            continue
        equities = [shares[at] / chips for shares, chips in zip(pots, before_rake, strict=True)]
        seat.equity = equities[0]
        if not seat.cashed_out:
            seat.expected = sum(e * chips for e, chips in zip(equities, after_rake, strict=True))


def _after_rake(hand: Hand, pots: list[int]) -> Sequence[float]:
    """Each pot as the site states it, if it cuts them as we do, or else raked in proportion."""
    paid = hand.total_pot - (hand.rake or 0)
    stated: defaultdict[int, int] = defaultdict(int)
    for (pot, _), amount in sorted(hand.stated_pots.items()):
        stated[pot] += amount
    amounts = list(stated.values())
    fit = len(amounts) == len(pots) and sum(amounts) == paid
    if fit and all(after <= before for after, before in zip(amounts, pots, strict=True)):
        return amounts
    return [chips * paid / hand.total_pot for chips in pots]
