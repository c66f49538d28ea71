"""Check and value one all-in that users' numba code passes, in arrays of any lengths and contents.

It runs the sources of the batch's kernels, on a batch of one table.
"""

from typing import Any

import numba
import numpy as np

from .._cards.any_ids import cards_among
from .._cards.deck import DECK, FEWEST_HOLE, FULL_BOARD, MOST_CARDS, MOST_PLAYERS, NO_CARD
from .._compile.helpers import inlined, subroutine
from .._compile.primitives import lowest, popcount, stack_array
from .._pots.chips import list_pots
from .._pots.one_table import amount, read_bets
from .counting.known import count_tables
from .counting.outcomes import WORKSPACE
from .tally import DEALS, POT_SIZES, SHARE

KEPT_COLUMNS = max(SHARE, DEALS) + 1
KNOWN_ROOM, TOTALS_ROOM = 2 + MOST_PLAYERS, MOST_PLAYERS * KEPT_COLUMNS * MOST_PLAYERS

_list_pots, _count_tables = list_pots.as_subroutine(), count_tables.as_subroutine()


@numba.njit(nogil=True, error_model="numpy", _nrt=True)  # type: ignore[untyped-decorator]
def value_one_table(
    hands: Any, board: Any, bets: Any, folded: Any, pot: Any, hilo: bool, tables: Any, out: Any
) -> bool:
    """Return whether the table is legal, and `out` has its expected chips.

    `tables` holds one record, with the fields of FOLDED and of ROW_FACTS. The workspace is too
    large for a thread's stack, so this allocates it.
    """
    workspace = np.empty(1, WORKSPACE)
    return _value(hands, board, bets, folded, pot, bool(hilo), tables, workspace, out)


@subroutine
def _value(
    hands: Any,
    board: Any,
    bets: Any,
    folded: Any,
    pot: Any,
    hilo: bool,
    tables: Any,
    workspace: Any,
    out: Any,
) -> bool:
    seats = len(hands)
    if not (0 < seats <= MOST_PLAYERS and len(bets) == len(folded) == len(out) == seats):
        return False
    known = stack_array(KNOWN_ROOM, np.int64)[: 2 + seats]
    chips = stack_array(MOST_PLAYERS, np.int64)[:seats]
    if not (_read_cards(hands, board, folded, known) and read_bets(bets, pot, chips)):
        return False

    pots = stack_array(MOST_PLAYERS, np.int64)[:seats]
    contenders = stack_array(MOST_PLAYERS, np.int64)[:seats]
    returned = stack_array(MOST_PLAYERS, np.int64)[:seats]
    dead_money = stack_array(1, np.int64)
    pots[:], contenders[:], returned[:], dead_money[0] = 0, 0, 0, amount(pot)
    _list_pots(
        known[2:][None, :],
        chips[None, :],
        dead_money,
        pots[None, :],
        contenders[None, :],
        returned[None, :],
    )
    for seat in range(seats):
        out[seat] = returned[seat]
    if popcount(contenders[0]) < 2:  # no card matters
        if contenders[0]:
            out[lowest(contenders[0])] += pots.sum()
        return True

    room = stack_array(TOTALS_ROOM, np.float64)[: seats * KEPT_COLUMNS * seats]
    totals = room.reshape(1, seats, KEPT_COLUMNS, seats)
    workspace[0].tally.weights[:] = 0  # all else is written before it counts
    _count_tables(known[None, :], contenders[None, :], hilo, tables, tables, workspace, totals)
    for number in range(seats):
        for seat in range(seats if contenders[number] else 0):
            columns = totals[0, number, :, seat]
            out[seat] += columns[SHARE] / (columns[DEALS] * POT_SIZES[seats]) * pots[number]
    return True


@inlined
def _read_cards(hands: Any, board: Any, folded: Any, known: Any) -> bool:
    """Fill `known` with the board, the deck and the live hands. Return whether they are legal."""
    hole_cards = hands.shape[1]
    if not (FEWEST_HOLE <= hole_cards <= MOST_CARDS and len(board) <= FULL_BOARD):
        return False
    known[0] = seen = cards_among(board)
    named, seats_left = len(board), 0
    for seat in range(len(hands)):
        hole, size = cards_among(hands[seat]), hole_cards
        while folded[seat] and size and hands[seat, size - 1] == NO_CARD:
            size -= 1
        known[2 + seat] = 0 if folded[seat] else hole
        seen, named, seats_left = seen | hole, named + size, seats_left + (not folded[seat])
    known[1] = deck = DECK & ~seen
    return popcount(seen) == named and seats_left > 0 and popcount(deck) >= FULL_BOARD - len(board)
