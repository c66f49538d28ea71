"""Who gets how many chips."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, MOST_BOARDS
from .._cards.sets import SeatSets
from .._compile.arguments import Array, IntRows, IntRowsOut, Ints
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount, stack_array
from .._inputs.batch import Chunk
from .._inputs.faults import listed_boards
from .._inputs.routing import Operand, route
from .._inputs.seated import Seated
from .._lookup.game import Game, read_game
from .._lookup.tables import NO_LOW, NO_SCORE
from .._runtime.errors import CardError, as_row, quoted
from .chips import next_pot, read_bets, return_unmatched
from .showdown import new_scores, score_tables, table_operands
from .splitting import winners

MOST_HALVES = 2 * MOST_BOARDS
BoardScores = Annotated[Any, Array(np.uint16, 3)]
BoardLows = Annotated[Any, Array(np.uint8, 3)]


def payouts(
    hands: Any, board: Any, bets: Any, *, folded: Any = None, more_boards: Iterable[Any] = (),
    button: Any = -1, hilo: bool = False, rules: str = "standard", threads: int | None = None,
) -> Any:  # fmt: skip
    """The whole chips that each seat gets back, as int64 (..., players), from those that it bet.

    A seat with no hand has folded. Odd chips go to the earlier boards, to high, and to the seats
    from the left of `button`.

    >>> payouts(["KsTs3c3d", "QsQh4c4d", "AsAh5c5d"], "2c7d9hJsQd", [100, 300, 300])
    array([300, 400,   0])
    """
    operands = [Operand(bets, "bets", True, False), Operand(button, "button", cards=False)]
    operands += table_operands(hands, folded, [board, *listed_boards(more_boards)])
    call = partial(_read_and_pay, read_game(hilo, rules))
    return route(call, operands, [np.int64], threads)[0]


def _read_and_pay(
    game: Game, bets: Any, button: Any, hands: Any, folded: Any, *boards: Any, threads: Any
) -> list[Any]:
    seated = Seated(
        hands, boards[0], vacancies=True, more_boards=boards[1:], folded=folded, uncontested=True
    )
    return [table_payouts(seated, bets, button, game, threads)]


def table_payouts(
    seated: Seated, bets: Any, button: Any, game: Game, threads: int | None
) -> NDArray[np.int64]:
    bets, buttons = read_bets(bets, seated), _read_buttons(button, seated)
    paid = np.empty((seated.size, seated.players), dtype=np.int64)

    def work(chunk: Chunk) -> int:
        tables = seated.tables(chunk)
        if (bad := seated.first_illegal(tables)) == ALL_LEGAL:
            highs, lows = new_scores(len(tables.boards), chunk.size, seated.players)
            score_tables(seated, chunk, tables, game, highs, lows)
            stakes = chunk.part_of(bets, 1), chunk.part_of(buttons, 0)
            pay_out(tables.live, *stakes, game.hilo, highs, lows, paid[chunk.rows])
        return bad

    seated.run(work, threads)
    return paid.reshape(*seated.shape, seated.players)


def _read_buttons(button: Any, seated: Seated) -> NDArray[np.int64]:
    buttons, seats = np.asarray(button), seated.players
    if buttons.dtype.kind not in "iu":
        raise TypeError(f"button must be the index of a seat, not {quoted(button)}")
    for index in np.argwhere((buttons < -seats) | (buttons >= seats))[:1].tolist():
        cause = f"the button is at index {buttons[tuple(index)]}, and the table has {seats} seats"
        raise CardError(cause, as_row(tuple(index)))
    seated.widen(buttons.shape, "button")
    return np.asarray(buttons.astype(np.int64) % max(1, seats))


@kernel(plain=lambda hands, bets, buttons, hilo, highs, *_: 30 * highs.size)
def pay_out(
    hands: SeatSets, bets: IntRows, buttons: Ints, hilo: bool,
    highs: BoardScores, lows: BoardLows, paid: IntRowsOut,
) -> None:  # fmt: skip
    boards, won = len(highs), stack_array(MOST_HALVES, np.int64)
    for table in range(len(hands)):
        stakes, button, back = bets[table], int(buttons[table]), paid[table]
        (matched, still_in), floor = return_unmatched(stakes, hands[table], back), 0
        while still_in:
            takers = 0
            for board in range(boards):
                won[board] = high = winners(highs[board, table], NO_SCORE, still_in)
                won[boards + board] = low = (
                    winners(lows[board, table], NO_LOW, still_in) if hilo else 0
                )
                takers |= high | low
            takers = takers or still_in  # a last seat wins also before the flop
            if popcount(takers) == 1:  # pots that one seat takes whole need not be cut apart
                chips, floor, still_in = next_pot(stakes, matched, floor, still_in, takers)
                back[lowest(takers)] += chips
                continue
            chips, floor, still_in = next_pot(stakes, matched, floor, still_in, still_in)
            for board in range(boards):
                part = portion(chips, boards, board)
                low_half = part // 2 if won[boards + board] else 0
                divide(part - low_half, int(won[board]), button, back)
                divide(low_half, int(won[boards + board]), button, back)


@inlined
def portion(chips: int, takers: int, turn: int) -> int:
    """One taker's chips. The odd ones go one each to the first takers."""
    return chips if takers == 1 else chips // takers + (turn < chips % takers)


@inlined
def divide(chips: int, seats: int, button: int, paid: Any) -> None:
    takers = popcount(seats)
    for turn in range(takers):
        seat = lowest((seats & (-2 << button)) or seats)
        paid[seat] += portion(chips, takers, turn)
        seats ^= 1 << seat
