"""Read and check what comes with a table's cards: the bets, the pot, the button and who folded."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, MOST_PLAYERS
from .._inputs.batch import Chunk
from .._inputs.faults import row_at
from .._inputs.foreign import as_numbers, rereadable
from .._inputs.seated import Seated
from .._inputs.stray_cards import stray_cards
from .._runtime.errors import CardError, as_row, quoted
from .._types import SupportsArray
from .chips import MOST_CHIPS, TOO_MANY_CHIPS, overflowing

# An entry for each seat, of one table or of many.
BySeat: TypeAlias = SupportsArray | Sequence["float | BySeat | None"]
# One number for all the tables, or one for each.
ByTable: TypeAlias = float | SupportsArray | Sequence["ByTable"]

NOT_WHOLE = "is not a whole number of chips; give money in cents"
EXACT_IN_FLOATS = 2**53
SAFE_TO_ADD = MOST_CHIPS // (MOST_PLAYERS + 1)  # for every bet and the pot


class Stakes(NamedTuple):
    """Whole chips, in arrays that broadcast with the batch."""

    bets: NDArray[np.int64]  # [..., seat]
    pot: NDArray[np.int64]


def read_stakes(bets: Any, pot: Any, seated: Seated) -> Stakes:
    """Check the bets and the pot, and widen the batch to fit them."""
    bets = _as_given(bets, seated.by_seat(bets, "bets"))
    if (missing := _missing(bets)).any():
        _refuse_bets(missing & _has_hand(seated), bets, "is missing, though the seat has a hand")
        bets = np.where(missing, 0, bets)
    tables, pot = seated.shape, rereadable(pot)
    pot = _as_given(pot, _by_table(pot, "pot", seated))
    if not (_plainly_fine(bets) and _plainly_fine(pot)):
        bets, pot = _whole_chips(bets, _refuse_bets), _whole_chips(pot, _refuse_pot)
        for index in overflowing(bets, pot)[:1]:
            raise CardError(TOO_MANY_CHIPS, as_row(tuple(index)))
    _refuse_pot_by_seat(pot, tables, seated.players)
    return Stakes(bets.astype(np.int64, copy=False), pot.astype(np.int64))


def read_buttons(button: Any, seated: Seated) -> NDArray[np.int64]:
    """The button's seat, counted from 0. The batch is widened to fit."""
    buttons, seats = _by_table(button, "button", seated), seated.players
    if buttons.dtype.kind not in "iu":
        raise TypeError(f"button must be the index of a seat, not {quoted(button)}")
    for index in np.argwhere((buttons < -seats) | (buttons >= seats))[:1].tolist():
        cause = f"the button is at index {buttons[tuple(index)]}, and the table has {seats} seats"
        raise CardError(cause, as_row(tuple(index)))
    return np.asarray(buttons.astype(np.int64) % max(1, seats))


def seat_players(hands: Any, boards: Sequence[Any], folded: Any, **options: Any) -> Seated:
    """`Seated`, for boards in the order they were dealt. `folded` may be null at an empty seat."""
    missing = np.zeros((), dtype=np.bool_)
    if hasattr(folded, "__array__") and not np.ma.isMaskedArray(folded):
        folded = np.asarray(folded)
        if (missing := _missing(folded)).any():
            folded = np.where(missing, True, folded)
    seated = Seated(hands, boards[0], more_boards=boards[1:], folded=folded, **options)
    if missing.any():
        for *row, seat in np.argwhere(missing & _has_hand(seated))[:1].tolist():
            cause = f"player {seat + 1}'s entry in folded is missing, though the seat has a hand"
            raise CardError(cause, as_row(tuple(row)))
    if seated.more_boards:
        _refuse_stray_cards(seated)
    return seated


def result_rows(seated: Seated, by_pot: bool) -> tuple[int, ...]:
    """The shape of one table's result."""
    if by_pot and seated.players < 2:
        raise CardError(f"by_pot needs two seats or more, and the table has {seated.players}")
    return (seated.players, seated.players) if by_pot else (seated.players,)


def _refuse_stray_cards(seated: Seated) -> None:
    stray = next(stray_cards([seated.board, *seated.more_boards], seated.shape), None)
    if stray is None:
        return
    row, cause = stray

    def earlier_fault(chunk: Chunk) -> int:
        bad = seated.first_illegal(seated.tables(chunk))
        return bad if chunk.rows.start + bad <= row else ALL_LEGAL

    seated.run(earlier_fault, 1)
    raise CardError(cause, row_at(row, seated.shape))


def _refuse_pot_by_seat(pot: NDArray[Any], tables: tuple[int, ...], seats: int) -> None:
    """Broadcasting would make a table of each seat's number. `tables` is the batch without it."""
    is_one_table = math.prod(tables) == 1 and pot.shape == (seats,)
    if seats > 1 and (is_one_table or pot.shape == (*tables, seats)):
        total = f", as `pot={int(pot.sum())}`" if pot.size == seats else ""
        raise CardError(
            f"pot has a number for each of the {seats} seats. For dead money from several seats, "
            f"give their sum{total}; for the same cards with each of these pots, give bets a row "
            "for each"
        )


def _by_table(values: Any, name: str, seated: Seated) -> NDArray[Any]:
    try:
        array = as_numbers(values)
    except ValueError:
        raise CardError(f"{name} must be one number, or one for each table") from None
    masked = np.ma.getmaskarray(values) if np.ma.isMaskedArray(values) else np.False_
    for wrong, fault in (masked, "masked"), (_missing(array), "missing"):
        for index in np.argwhere(wrong)[:1]:
            raise CardError(f"the {name} is {fault}", as_row(tuple(index)))
    seated.widen(array.shape, name)
    return array


def _as_given(values: Any, array: NDArray[Any]) -> NDArray[Any]:
    """Undo numpy's common type, where that made text of a number or rounded a large one."""
    rounded = array.dtype.kind == "f" and (abs(array) >= EXACT_IN_FLOATS).any()
    if array.dtype.kind in "iuO" or (array.dtype.kind == "f" and not rounded):
        return array
    cells = np.asarray(values, dtype=object)
    return cells if cells.shape == array.shape else array.astype(object)


def _missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where there is a None, a NaN or pandas' NA."""
    if values.dtype.kind == "f":
        return np.isnan(values)
    if values.dtype != object or set(map(type, values.flat)) <= {int, bool}:
        return np.zeros((), dtype=np.bool_)
    return np.vectorize(_is_missing, otypes=[bool])(values)


def _is_missing(cell: Any) -> bool:
    is_nan = isinstance(cell, float) and math.isnan(cell)
    return is_nan or cell is None or type(cell).__name__ == "NAType"


def _has_hand(seated: Seated) -> NDArray[np.bool_]:
    return seated.hole.sets() != 0


def _plainly_fine(amounts: NDArray[Any]) -> bool:
    """In one pass over the usual array: read as unsigned, a negative amount is a huge one."""
    return amounts.dtype == np.int64 and amounts.view(np.uint64).max(initial=0) <= SAFE_TO_ADD


def _whole_chips(amounts: NDArray[Any], refuse: Callable[..., None]) -> NDArray[Any]:
    if amounts.dtype == object and set(map(type, amounts.flat)) <= {int}:
        with suppress(OverflowError):  # nullable columns come as objects, which are slow to check
            amounts = amounts.astype(np.int64)
    if amounts.dtype == object:
        is_text = np.vectorize(lambda amount: isinstance(amount, str), otypes=[bool])
        refuse(is_text(amounts), amounts, "is text, not a number")
        whole = np.vectorize(_is_whole, otypes=[bool])(amounts)
        refuse(~whole, amounts, NOT_WHOLE)
    elif amounts.dtype.kind == "f":
        whole = np.isfinite(amounts) & (np.floor(amounts) == amounts)
        refuse(~whole, amounts, NOT_WHOLE)
    if amounts.size and amounts.min() < 0:
        refuse(amounts < 0, amounts, "is negative")
    return amounts


def _is_whole(amount: Any) -> bool:
    if not isinstance(amount, Number) or isinstance(amount, bool | complex):
        return False
    number: Any = amount
    return isinstance(number, int) or (math.isfinite(number) and number == int(number))


def _refuse_bets(wrong: NDArray[np.bool_], bets: NDArray[Any], fault: str) -> None:
    if wrong.any():
        *row, seat = index = tuple(np.argwhere(wrong)[0])
        bet = np.broadcast_to(bets, wrong.shape).item(index)
        raise CardError(f"player {seat + 1}'s bet, {quoted(bet)}, {fault}", as_row(tuple(row)))


def _refuse_pot(wrong: NDArray[np.bool_], pot: NDArray[Any], fault: str) -> None:
    if np.any(wrong):
        index = tuple(np.argwhere(wrong)[0])
        raise CardError(f"the pot, {quoted(pot.item(index))}, {fault}", as_row(index))
