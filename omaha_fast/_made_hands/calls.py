"""The checked calls that read a board: `made_hand`, `nut_rank` and `draws`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES
from .._cards.sets import Sets
from .._inputs.batch import CHUNK, Chunk
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, route
from .._inputs.unanswered import FillableDeals, answer_rows, check_fill, unanswered
from .._lookup.game import Game, read_game
from .._pickles import public
from .._runtime.checks import check_flag
from .._scoring.batches import collect, score_batch
from .._types import CardBatch, Cards, OneSet, Rules
from .classes import MadeHand, classify, has_wheel
from .nuts import rank_nuts
from .outs import count_outs

SmallNumbers = NDArray[np.uint8]
Count = TypeVar("Count", int, SmallNumbers)
CLASSES = frozenset(MadeHand)


@overload
def made_hand(
    hole: OneSet,
    board: OneSet,
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: MadeHand | None = ...,
) -> MadeHand: ...
@overload
def made_hand(
    hole: CardBatch,
    board: Cards,
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> SmallNumbers: ...
@overload
def made_hand(
    hole: Cards,
    board: CardBatch,
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> SmallNumbers: ...
@overload
def made_hand(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: MadeHand | None = ...,
) -> MadeHand | SmallNumbers: ...
@overload
def made_hand(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int,
) -> int | SmallNumbers: ...
def made_hand(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = "standard",
    threads: int | None = None,
    fill: int | None = None,
) -> int | SmallNumbers:
    """Class a hand as players do: a set, an overpair, top pair and so on.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    board : cards
        One board of three to five cards or a batch, which broadcasts against `hole`.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    threads : int, optional
        The most threads to use. By default, one for each processor.
    fill : int, optional
        The class of a row that has none: an empty seat, or a board of under three cards. It must
        fit a `uint8`. Without it such a row is refused. One deal gives a plain int, unless
        it is the value of a `MadeHand`.

    Returns
    -------
    MadeHand or numpy.ndarray
        The class of one deal, or a `uint8` array of their values with the shape of the batch.

    Raises
    ------
    CardError
        If a row is not a legal deal. The error names the row.

    Examples
    --------
    >>> of.made_hand("AsKsAd2c", "Ts9s4d")
    <MadeHand.OVERPAIR: 9>
    """
    (made,) = _run(partial(_classes, read_game(rules=rules)), hole, board, fill, threads)
    return MadeHand(made) if isinstance(made, int) and made in CLASSES else made


@overload
def nut_rank(
    hole: OneSet,
    board: OneSet,
    *,
    low: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> int: ...
@overload
def nut_rank(
    hole: CardBatch,
    board: Cards,
    *,
    low: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> SmallNumbers: ...
@overload
def nut_rank(
    hole: Cards,
    board: CardBatch,
    *,
    low: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> SmallNumbers: ...
@overload
def nut_rank(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    low: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> int | SmallNumbers: ...
def nut_rank(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    low: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    fill: int | None = None,
) -> int | SmallNumbers:
    """Tell how far a hand is from the nuts.

    The nuts have rank 1. Each different better score that two unseen cards make adds 1.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    board : cards
        One board of three to five cards or a batch, which broadcasts against `hole`.
    low : bool, default False
        Whether to rank the hand's low. A hand without one gets `NO_LOW`.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    threads : int, optional
        The most threads to use. By default, one for each processor.
    fill : int, optional
        The rank of a row that has none: an empty seat, or a board of under three cards. It must
        fit a `uint8`. Without it such a row is refused.

    Returns
    -------
    int or numpy.ndarray
        The rank of one deal, or a `uint8` array with the shape of the batch.

    Raises
    ------
    CardError
        If a row is not a legal deal. The error names the row.

    Examples
    --------
    >>> of.nut_rank("AsKsAd2c", "Ts9s4d")
    7
    """
    call = partial(_nut_ranks, read_game(rules=rules), check_flag("low", low))
    return _run(call, hole, board, fill, threads)[0]


@public
@dataclass(frozen=True, eq=False)
class Draws(Generic[Count]):
    """A hand's outs, as `draws` counts them. One card can be an out of several kinds.

    Each field is an int for one deal, and a `uint8` array with the shape of the batch for many.

    Attributes
    ----------
    straight_outs : int or numpy.ndarray
        The unseen cards that give a higher straight than any that the hand has.
    flush_outs : int or numpy.ndarray
        The unseen cards that are the board's third of a suit of which the hand has two or more.
    nut_outs : int or numpy.ndarray
        The unseen cards that leave the hand with the nuts.

    Examples
    --------
    >>> of.draws("QsJs8d7c", "Ts9s4d").straight_outs
    20
    """

    straight_outs: Count
    flush_outs: Count
    nut_outs: Count


@overload
def draws(
    hole: OneSet,
    board: OneSet,
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> Draws[int]: ...
@overload
def draws(
    hole: CardBatch,
    board: Cards,
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> Draws[SmallNumbers]: ...
@overload
def draws(
    hole: Cards,
    board: CardBatch,
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> Draws[SmallNumbers]: ...
@overload
def draws(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = ...,
    threads: int | None = ...,
    fill: int | None = ...,
) -> Draws[int] | Draws[SmallNumbers]: ...
def draws(
    hole: "Cards | None",
    board: "Cards | None",
    *,
    rules: Rules = "standard",
    threads: int | None = None,
    fill: int | None = None,
) -> Draws[int] | Draws[SmallNumbers]:
    """Count a hand's outs on a flop or a turn.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    board : cards
        One board of three or four cards or a batch, which broadcasts against `hole`.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    threads : int, optional
        The most threads to use. By default, one for each processor.
    fill : int, optional
        Every count of a row that has none: an empty seat, a board of under three cards, or a river.
        It must fit a `uint8`. Without it such a row is refused.

    Returns
    -------
    Draws
        The outs to a straight, to a flush and to the nuts.

    Raises
    ------
    CardError
        If a row is not a legal deal, or without `fill` has a river. The error names the row.

    Examples
    --------
    >>> of.draws("QsJs8d7c", "Ts9s4d")
    Draws(straight_outs=20, flush_outs=9, nut_outs=12)
    """
    return Draws(*_run(partial(_out_counts, read_game(rules=rules)), hole, board, fill, threads, 3))


def _run(
    call: Any, hole: Any, board: Any, fill: Any, threads: int | None, results: int = 1
) -> Sequence[Any]:
    call = partial(call, None if fill is None else check_fill(fill, np.uint8))
    return route(call, [Operand(hole, HAND), Operand(board, BOARD)], [np.uint8] * results, threads)


def _classes(game: Game, fill: Any, hole: Any, board: Any, threads: int | None) -> list[Any]:
    deals, wheel = FillableDeals(hole, board, fill), has_wheel(game.tables)
    scores = np.asarray(score_batch(deals, game, threads, None, fill=fill), np.uint16).reshape(-1)

    def work(chunk: Chunk, classes: NDArray[np.uint8]) -> int:
        holes, boards = deals.sets(chunk)
        classify(holes, boards, scores[chunk.rows], wheel, classes)
        if fill is not None:
            np.putmask(classes, unanswered(holes, boards, deals.board_sizes), fill)
        return ALL_LEGAL

    return [collect(deals, work, np.uint8, threads)]


def _nut_ranks(
    game: Game, low: bool, fill: Any, hole: Any, board: Any, threads: int | None
) -> list[Any]:
    deals = FillableDeals(hole, board, fill)

    def rank(holes: Sets, boards: Sets, ranks: NDArray[np.uint8]) -> int:
        return rank_nuts(holes, boards, low, game.holder, ranks)

    def work(chunk: Chunk, ranks: NDArray[np.uint8]) -> int:
        return answer_rows(rank, deals, chunk, fill, ranks)

    return [collect(deals, work, np.uint8, threads)]


def _out_counts(game: Game, fill: Any, hole: Any, board: Any, threads: int | None) -> list[Any]:
    deals = FillableDeals(hole, board, fill, BOARD_SIZES[:-1])
    counts = np.empty((3, deals.size), dtype=np.uint8)

    def count(holes: Sets, boards: Sets, outs: NDArray[np.uint8]) -> int:
        return count_outs(holes, boards, game.holder, *outs)

    def work(chunk: Chunk) -> int:
        return answer_rows(count, deals, chunk, fill, counts[:, chunk.rows])

    deals.run(work, threads, size=CHUNK // 2)
    return [row.reshape(deals.shape) if deals.shape else row.item() for row in counts]
