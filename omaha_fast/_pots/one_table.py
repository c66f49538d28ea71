"""Check and pay one table that users' numba code passes, in arrays of any lengths and contents."""

from typing import Any

import numba
import numpy as np

from .._cards.any_ids import cards_among
from .._cards.deck import FEWEST_BOARD, FEWEST_HOLE, FULL_BOARD, MOST_CARDS, MOST_PLAYERS
from .._compile.helpers import inlined
from .._compile.primitives import popcount, stack_array
from .._lookup.one_deal import high_on, low, prefetch_row, read_board
from .._lookup.tables import NO_LOW, NO_SCORE, WORST_SCORE, Tables
from .chips import MOST_CHIPS
from .paying import pay_table

NOT_AN_AMOUNT = -1


@inlined
def pay_one_table(
    hands: Any,
    board: Any,
    bets: Any,
    folded: Any,
    pot: Any,
    button: Any,
    hilo: bool,
    tables: Tables,
    out: Any,
) -> bool:
    """Return whether the table is legal, and `out` has its payouts."""
    seats = len(hands)
    if not (0 < seats <= MOST_PLAYERS and len(bets) == len(folded) == len(out) == seats):
        return False
    if not (-seats <= button < seats and int(np.int64(button)) == button):
        return False
    highs = stack_array(MOST_PLAYERS, np.uint16)[:seats]
    lows = stack_array(MOST_PLAYERS, np.uint8)[:seats]
    chips = stack_array(MOST_PLAYERS, np.int64)[:seats]
    paid = stack_array(MOST_PLAYERS, np.int64)[:seats]
    if not _score_seats(hands, board, folded, hilo, tables, highs, lows):
        return False
    if not read_bets(bets, pot, chips):
        return False

    on_button = int(np.int64(button)) + (seats if button < 0 else 0)
    one_table = highs[None, None, :], lows[None, None, :], 0
    pay_table(*one_table, chips, amount(pot), on_button, hilo, paid[None, :])
    fits = True  # in the type of `out`
    for seat in range(seats):
        out[seat] = paid[seat]
        fits &= amount(out[seat]) == paid[seat]
    return fits


@inlined
def _score_seats(
    hands: Any, board: Any, folded: Any, hilo: bool, tables: Tables, highs: Any, lows: Any
) -> bool:
    """Return whether a seat is left, and the cards of those that are left are legal together."""
    shared, hole_cards = cards_among(board), hands.shape[1]
    if not (FEWEST_HOLE <= hole_cards <= MOST_CARDS and len(board) <= FULL_BOARD):
        return False
    row, suit = read_board(shared, tables)
    prefetch_row(tables.unsuited, row)
    seen, seats_left = shared, 0
    for seat in range(len(hands)):
        highs[seat], lows[seat] = NO_SCORE, NO_LOW
        if not folded[seat]:
            hole = cards_among(hands[seat])
            seen, seats_left = seen | hole, seats_left + 1
            # A last seat wins also before the flop, where it has no score.
            highs[seat] = min(high_on(hole, shared, row, suit, tables), WORST_SCORE)
            if hilo:
                lows[seat] = low(hole, shared, tables)
    apart = popcount(seen) == len(board) + seats_left * hole_cards
    return apart and (seats_left == 1 or (seats_left > 1 and len(board) >= FEWEST_BOARD))


@inlined
def read_bets(bets: Any, pot: Any, chips: Any) -> bool:
    """Copy `bets` to `chips`. Return whether they and the pot are amounts, and so is their sum."""
    total = amount(pot)
    if total == NOT_AN_AMOUNT:
        return False
    for seat in range(len(chips)):
        chips[seat] = bet = amount(bets[seat])
        if bet == NOT_AN_AMOUNT or bet > MOST_CHIPS - total:
            return False
        total += bet
    return True


@inlined
def amount(number: Any) -> int:
    """Any number as int64 chips, or NOT_AN_AMOUNT if it is negative, too large or not whole."""
    if not 0 <= number < 2.0**64:  # so that a float can be converted
        return NOT_AN_AMOUNT
    chips = int(np.int64(np.uint64(number)))
    return chips if chips >= 0 and chips == number else NOT_AN_AMOUNT


def require_sign(out: Any) -> None:
    """Refuse to compile for an `out` in which the -1 of an illegal deal would be a fortune."""


@numba.extending.overload(require_sign)
def _require_sign_for_type(out):  # type: ignore[no-untyped-def]
    if not getattr(getattr(out, "dtype", None), "signed", True):
        raise numba.TypingError(f"out must be able to hold -1, as int64 does, not {out}")
    return lambda out: None
