"""Hand the arguments of a call on tables to `route`, which runs it in memory or on Dask blocks."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._inputs.faults import HAND, board_name
from .._inputs.routing import Operand, is_dask_array, route
from .._runtime.errors import CardError


def table_operands(hands: Any, folded: Any, boards: list[Any]) -> list[Operand]:
    named = [Operand(board, board_name(number)) for number, board in enumerate(boards)]
    return [Operand(hands, HAND, seated=True), Operand(folded, "folded", True, False), *named]


def route_chips(
    call: Callable[..., Any],
    bets: Any,
    pot: Any,
    others: Sequence[Operand],
    dtype: Any,
    by_pot: bool,
    threads: int | None,
) -> Any:
    """`route`, for a call whose one result may have a row for each pot."""
    if bets is None:
        raise CardError("bets must have the chips that each seat put in, not None")
    if pot is None:
        raise CardError("pot must be a number of chips, not None")
    operands = [
        Operand(bets, "bets", seated=True, cards=False),
        Operand(pot, "pot", cards=False),
        *others,
    ]
    is_lazy = any(is_dask_array(operand.value) for operand in operands)
    if is_lazy and np.shape(pot)[-1:] != np.shape(bets)[-1:]:
        call = partial(_with_bets_for_each_pot, call)
    if not (by_pot and is_lazy):
        return route(call, operands, [dtype], threads)[0]
    # A Dask block has one number for each seat, so each pot travels as a result of its own.
    pots = np.atleast_1d(bets).shape[-1]
    return np.stack(route(partial(_pot_by_pot, call), operands, [dtype] * pots, threads), axis=-2)


def _with_bets_for_each_pot(
    call: Callable[..., Any], bets: Any, pot: Any, *others: Any, threads: int | None
) -> Any:
    """A Dask block may happen to have as many pots as a table has seats, which is no fault."""
    if np.shape(pot)[-1:] == bets.shape[-1:]:
        rows = np.arange(math.prod(bets.shape[:-1])).reshape(bets.shape[:-1])
        bets = bets.reshape(-1, bets.shape[-1])[np.broadcast_arrays(rows, pot)[0]]
    return call(bets, pot, *others, threads=threads)


def _pot_by_pot(call: Callable[..., Any], *values: Any, threads: int | None) -> list[Any]:
    return list(np.moveaxis(call(*values, threads=threads)[0], -2, 0))
