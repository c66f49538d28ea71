"""The checked calls that read a board: `made_hand`, `nut_rank` and `draws`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, BOARD_SIZES
from .._inputs.batch import CHUNK, Chunk, Deals
from .._inputs.faults import BOARD, HAND
from .._inputs.routing import Operand, route
from .._lookup.game import Game, read_game
from .._pickles import public
from .._scoring.batches import fill, score_batch
from .classes import MadeHand, classify, has_wheel
from .nuts import rank_nuts
from .outs import find_outs


@public
@dataclass(frozen=True, eq=False)
class Draws:
    """Counts of unseen next cards: ints for one deal, uint8 arrays for a batch."""

    straight_outs: Any  # give a higher straight than any that the hand has
    flush_outs: Any  # are the board's third card of a suit of which the hand has two
    nut_outs: Any  # leave the hand with the nuts


def made_hand(hole: Any, board: Any, *, rules: str = "standard", threads: int | None = None) -> Any:
    """What the hand has made: a `MadeHand` for one deal, a uint8 array of their values for a batch.

    >>> made_hand("AsKsAd2c", "Ts9s4d")
    <MadeHand.OVERPAIR: 9>
    """
    (made,) = _run(partial(_classes, read_game(rules=rules)), hole, board, threads)
    return MadeHand(made) if isinstance(made, int) else made


def nut_rank(
    hole: Any, board: Any, *, low: bool = False, rules: str = "standard", threads: int | None = None
) -> Any:
    """1 for the nuts, and 1 more for each different better score that two unseen cards make.

    With `low=True` it ranks lows, and no low is NO_LOW. A batch gives a uint8 array.

    >>> nut_rank("AsKsAd2c", "Ts9s4d")
    7
    """
    return _run(partial(_nut_ranks, read_game(rules=rules), bool(low)), hole, board, threads)[0]


def draws(hole: Any, board: Any, *, rules: str = "standard", threads: int | None = None) -> Draws:
    """The hand's outs on a flop or turn.

    >>> draws("QsJs8d7c", "Ts9s4d")
    Draws(straight_outs=20, flush_outs=9, nut_outs=12)
    """
    return Draws(*_run(partial(_out_counts, read_game(rules=rules)), hole, board, threads, 3))


def _run(call: Any, hole: Any, board: Any, threads: int | None, results: int = 1) -> Sequence[Any]:
    return route(call, [Operand(hole, HAND), Operand(board, BOARD)], [np.uint8] * results, threads)


def _classes(game: Game, hole: Any, board: Any, threads: int | None) -> list[Any]:
    deals, wheel = Deals(hole, board), has_wheel(game.tables)
    scores = np.asarray(score_batch(deals, game, threads, None), np.uint16).reshape(-1)

    def work(chunk: Chunk, classes: NDArray[np.uint8]) -> int:
        classify(*deals.sets(chunk), scores[chunk.rows], wheel, classes)
        return ALL_LEGAL

    return [fill(deals, work, np.uint8, threads)]


def _nut_ranks(game: Game, low: bool, hole: Any, board: Any, threads: int | None) -> list[Any]:
    deals = Deals(hole, board)

    def work(chunk: Chunk, ranks: NDArray[np.uint8]) -> int:
        return rank_nuts(*deals.sets(chunk), low, game.holder, ranks)

    return [fill(deals, work, np.uint8, threads)]


def _out_counts(game: Game, hole: Any, board: Any, threads: int | None) -> list[Any]:
    deals = Deals(hole, board, BOARD_SIZES[:-1])
    counts = np.empty((3, deals.size), dtype=np.uint8)

    def work(chunk: Chunk) -> int:
        outs = np.empty((chunk.size, 3), dtype=np.int64)
        bad = find_outs(*deals.sets(chunk), game.holder, outs)
        counts[:, chunk.rows] = np.bitwise_count(outs).T
        return bad

    deals.run(work, threads, size=CHUNK // 16)
    return [row.reshape(deals.shape) if deals.shape else row.item() for row in counts]
