"""Bets as whole chips, and the pots that they make."""

import math
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compile.helpers import inlined
from .._compile.primitives import lowest
from .._inputs.seated import Seated
from .._runtime.errors import CardError, as_row, quoted

MOST_CHIPS = np.iinfo(np.int64).max
TOO_MANY_CHIPS = f"the bets add up to more than {MOST_CHIPS:,} chips"


def read_bets(bets: Any, seated: Seated) -> NDArray[np.int64]:
    """Checked bets, for which the batch is widened."""
    given = seated.by_seat(bets, "bets")
    if (
        given.dtype.kind == "f"
        and not isinstance(bets, np.ndarray)
        and not (abs(given) < 2**53).all()
    ):
        given = np.asarray(bets, dtype=object)  # floats may have rounded a large whole number
    whole: Any = given.dtype.kind in "iu"
    if given.dtype.kind == "f":
        whole = np.isfinite(given) & (np.floor(given) == given)
    elif not whole:
        given = np.asarray(bets, dtype=object)
        whole = np.vectorize(_is_whole, otypes=[bool])(given)
    if given.dtype == object:
        _refuse(
            np.vectorize(lambda bet: isinstance(bet, str), otypes=[bool])(given),
            given,
            "is text, not a number",
        )
    _refuse(np.logical_not(whole), given, "is not a whole number of chips")
    if given.size and given.min() < 0:
        _refuse(given < 0, given, "is negative")
    for index in overflowing(given)[:1]:
        raise CardError(TOO_MANY_CHIPS, as_row(tuple(index)))
    return given.astype(np.int64, copy=False)


def overflowing(bets: NDArray[Any]) -> NDArray[np.intp]:
    """The index of each table whose bets add up to more than MOST_CHIPS."""
    if not bets.size or int(bets.max()) <= MOST_CHIPS // bets.shape[-1]:
        return np.argwhere([])
    return np.argwhere(np.frompyfunc(int, 1, 1)(bets).sum(axis=-1) > MOST_CHIPS)


def _is_whole(bet: Any) -> bool:
    is_number = isinstance(bet, Number) and not isinstance(bet, bool | complex)
    return is_number and (isinstance(bet, int) or (math.isfinite(bet) and bet == int(bet)))


def _refuse(wrong: Any, bets: NDArray[Any], fault: str) -> None:
    if wrong.any():
        *row, seat = index = tuple(np.argwhere(wrong)[0])
        cause = f"player {seat + 1}'s bet, {quoted(bets.item(index))}, {fault}"
        raise CardError(cause, as_row(tuple(row)))


@inlined
def cut_pots(bets: Any, hands: Any, chips: Any, seats: Any, returned: Any) -> int:
    """List each pot's chips and seats, the main pot first, and return how many there are."""
    matched, still_in = return_unmatched(bets, hands, returned)
    pots, floor = 0, 0
    while still_in:
        seats[pots] = still_in
        chips[pots], floor, still_in = next_pot(bets, matched, floor, still_in, still_in)
        pots += 1
    return pots


@inlined
def return_unmatched(bets: Any, hands: Any, returned: Any) -> tuple[int, int]:
    """Give back what nobody matched; return the most that was, and the seats with a hand."""
    largest, matched, still_in = 0, 0, 0
    for seat in range(len(bets)):
        bet = int(bets[seat])
        largest, matched = max(largest, bet), max(matched, min(largest, bet))
        still_in |= (1 if hands[seat] else 0) << seat
    for seat in range(len(bets)):
        returned[seat] = max(0, bets[seat] - matched)
    return matched, still_in


@inlined
def next_pot(
    bets: Any, matched: int, floor: int, still_in: int, cutters: int
) -> tuple[int, int, int]:
    """The chips from `floor` up to the least bet of `cutters`, that cut, and the seats above."""
    cut, chips, above, left_over = matched, 0, 0, 0
    while cutters:
        cut, cutters = min(cut, int(bets[lowest(cutters)])), cutters & (cutters - 1)
    for seat in range(len(bets)):
        bet = min(int(bets[seat]), matched)
        chips, left_over = chips + max(0, min(bet, cut) - floor), left_over + max(0, bet - cut)
        above |= (1 if bet > cut else 0) << seat
    still_in &= above
    return chips + (0 if still_in else left_over), cut, still_in  # folded chips join the last pot
