"""Who gets how many chips, once the seats are scored and the bets checked."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import MOST_BOARDS
from .._cards.sets import WORTH_VECTORS
from .._compile.arguments import Array, IntRows, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._lookup.tables import NO_LOW, NO_SCORE
from .chips import match_bets, next_pot
from .sole_winners import pay_sole_winners
from .splitting import winners

MOST_PARTS = 2 * MOST_BOARDS  # of one pot: the high and the low half on each board
BoardScores = Annotated[Any, Array(np.uint16, 3)]
BoardLows = Annotated[Any, Array(np.uint8, 3)]
PaidOut = Annotated[Any, Array(np.int64, 3, writable=True)]


def pay(
    highs: Any, lows: Any, bets: IntRows, pots: Ints, buttons: Ints, hilo: bool, paid: Any
) -> None:
    """Fill `paid`. `pots` and `buttons` have an entry for each table, or one."""
    settled = np.zeros(len(bets), dtype=np.bool_)
    if len(bets) >= WORTH_VECTORS and len(highs) == paid.shape[1] == 1 and not hilo:
        pay_sole_winners(highs[0], bets, pots, paid[:, 0], settled)
    pay_tables(np.flatnonzero(~settled), highs, lows, bets, pots, buttons, hilo, paid)


def pay_scored(
    highs: Any, lows: Any, bets: IntRows, pot: Ints, buttons: Ints, hilo: bool
) -> NDArray[np.int64]:
    """Pay checked bets [table, seat] by scores [board, table, seat] that are already known."""
    paid = np.empty((len(bets), 1, bets.shape[1]), dtype=np.int64)
    highs, lows, bets, pot = map(np.ascontiguousarray, (highs, lows, bets, pot))
    pay(highs, lows, bets, pot, buttons % max(1, bets.shape[1]), hilo, paid)
    return paid[:, 0]


@kernel(plain=lambda tables, highs, *_: 30 * highs.size)
def pay_tables(
    tables: Ints,
    highs: BoardScores,
    lows: BoardLows,
    bets: IntRows,
    pots: Ints,
    buttons: Ints,
    hilo: bool,
    paid: PaidOut,
) -> None:
    for table in tables:
        pot = int(pots[np.uint64(min(table, len(pots) - 1))])
        button = int(buttons[np.uint64(min(table, len(buttons) - 1))])
        row = np.uint64(table)
        pay_table(highs, lows, row, bets[row], pot, button, hilo, paid[row])


@inlined
def pay_table(
    highs: Any, lows: Any, table: Any, bets: Any, pot: int, button: int, hilo: bool, paid: Any
) -> None:
    """Fill `paid`, which has a row for each pot or a single row for all.

    Scores are [board, table, seat], and a seat that has folded has NO_SCORE.
    """
    part_winners = stack_array(MOST_PARTS, np.int64)
    by_pot, boards = len(paid) > 1, len(highs)
    still_in = 0
    for seat in range(len(bets)):
        still_in |= int(highs[0, table, seat] != NO_SCORE) << seat
        paid[0, seat] = 0
    if by_pot:
        paid.fill(0)
    top_seat, matched, in_play = match_bets(bets)
    paid[-1, np.uint64(top_seat)] = bets[np.uint64(top_seat)] - matched

    row, below = 0, -pot
    while still_in:
        takers = 0
        for board in range(boards):
            high = winners(highs[board, table], NO_SCORE, still_in)
            low = winners(lows[board, table], NO_LOW, still_in) if hilo else 0
            part_winners[2 * board], part_winners[2 * board + 1] = high, low
            takers |= high | low
        # A sole winner takes every pot that it plays for, so those need not be cut apart.
        alone = popcount(takers) == 1
        cutters = takers if alone and not by_pot else still_in
        level, still_in = next_pot(bets, matched, in_play, still_in, cutters)
        if alone:
            paid[np.uint64(row), lowest(takers)] += level - below
        else:
            split_pot(level - below, part_winners, boards, button, paid[np.uint64(row)])
        row += by_pot and level > below
        below = level


@inlined
def split_pot(chips: int, part_winners: Any, boards: int, button: int, paid: Any) -> None:
    """Share a pot among the boards and their halves, then among the winners of each part.

    Parts with the same winners are joined first, so that one seat does not get every odd chip.
    """
    joined = stack_array(MOST_PARTS, np.int64)  # at the first part that has those winners
    each_board, odd_chips = even_shares(chips, boards)
    for part in range(2 * boards):
        on_board = each_board + ((part >> 1) < odd_chips)
        low_half = on_board >> 1 if part_winners[part | 1] else 0
        first = 0
        while part_winners[first] != part_winners[part]:
            first += 1
        joined[part] = 0
        joined[first] += low_half if part & 1 else on_board - low_half
    for part in range(2 * boards):
        if joined[part]:
            divide(int(joined[part]), int(part_winners[part]), button, paid)


@inlined
def divide(chips: int, seats: int, button: int, paid: Any) -> None:
    """Pay `seats`. The odd chips go one each to the first of them from the left of the button."""
    each, odd_chips = even_shares(chips, popcount(seats))
    while seats:
        seat = lowest((seats & (-2 << button)) or seats)
        paid[seat] += each + (odd_chips > 0)
        seats, odd_chips = seats ^ (1 << seat), odd_chips - 1


@inlined
def even_shares(chips: int, takers: int) -> tuple[int, int]:
    """Each taker's chips, and the odd ones. The usual one or two takers need no slow division."""
    each = chips >> (takers >> 1) if takers <= 2 else chips // takers
    return each, chips - each * takers
