"""A solver's terminal node: prepared once, then asked about many vectors of weights."""

from collections.abc import Callable, Iterable
from functools import partial
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import BOARD_SIZES, DECK, FEWEST_HOLE, FULL_BOARD, HOLE_SIZES, PADDING
from ..._cards.indexes import all_sets, subsets_of
from ..._cards.rows import narrowed
from ..._cards.sets import Sets
from ..._cards.spelling import text_of
from ..._compile.arguments import Floats, Ints
from ..._inputs.convert import as_cards
from ..._inputs.faults import BOARD, DEAD, HAND, check_apart, read_set, refuse_sizes
from ..._inputs.outputs import writes_directly
from ..._lookup.game import check_hole_cards, read_game
from ..._pickles import public
from ..._ranges.range import Range
from ..._runtime.errors import CardError, quoted
from ..._runtime.threads import run_spans, run_tasks, units_per_task
from ..._scoring.numbering import all_hands
from ..matchup import check_enough_cards
from .field import LONGER_TASKS, Field, Ranking, affordable, has_low, sweep_cost
from .fixed_point import add_scaled, in_whole_numbers
from .sweep import NOWHERE, Sums, aligned_zeros, new_counters, sweep_kernel

PREPARED_BYTES = 256e6  # for the rankings of all runouts; beyond it each call ranks them again


@public
class Terminal:
    """Every hand's value against a weighted range of the same hands, on a board of 3 to 5 cards.

    >>> node = Terminal("Qs7d2h9sTs", ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"])
    >>> node.fold([1, 1, 0.5]), node.showdown([1, 1, 0.5])
    (array([1.5, 1.5, 2. ]), array([0. , 1.5, 1. ]))
    """

    def __init__(
        self, board: Any, hands: Any = None, *, dead: Any = "", hole_cards: int | None = None,
        hilo: bool = False, rules: str = "standard",
    ) -> None:  # fmt: skip
        self._board = read_set(board, BOARD, BOARD_SIZES)
        gone = read_set("" if dead is None else dead, DEAD)
        check_apart([(BOARD, self._board), (DEAD, gone)])
        self._hands, sets = _read_hands(hands, hole_cards)
        game = read_game(hilo, rules, self._hands.shape[1])
        check_enough_cards(2, game.hole_cards, [self._board], gone)
        self._given = {  # all that a pickle holds
            "board": text_of(self._board), "hands": None if hands is None else self._hands,
            "dead": text_of(gone), **game._asdict(),
        }  # fmt: skip

        deck, to_come = DECK & ~self._board & ~gone, FULL_BOARD - self._board.bit_count()
        self._places = np.flatnonzero((sets & ~deck) == 0)
        if hands is not None:
            self._places = self._places[np.argsort(sets[self._places], kind="stable")]
        self._field = Field(sets[self._places], game)
        self._runouts = subsets_of(deck, to_come).tolist()
        self._runouts_of_a_pair = comb(deck.bit_count() - 2 * game.hole_cards, to_come)
        size = len(self._runouts) * self._field.all_tied.entries.nbytes * (1 + game.hilo)
        keep = not to_come or size <= PREPARED_BYTES
        self._prepared = {runout: self._rank(runout) for runout in self._runouts if keep}

    @property
    def hands(self) -> NDArray[np.uint8]:
        """Ids of shape (n, hole_cards), in the order of every `reach` and result."""
        return self._hands

    def fold(self, reach: Any, *, out: Any = None, threads: int | None = None) -> Any:
        """For each hand, the sum of `reach` over the rivals that share no card with it."""
        swept = partial(self._swept, runouts=[[self._field.all_tied]])
        return self._values(reach, out, 1 / 2, swept, self._affordable(threads))

    def showdown(
        self, reach: Any, *, out: Any = None, threads: int | None = None, progress: bool = False
    ) -> Any:
        """For each hand, the sum over those rivals of `reach` times its share of the pot."""
        threads, hands = self._affordable(threads), len(self._places)
        step = units_per_task(sweep_cost(self._field.game, hands, hands) / LONGER_TASKS)
        in_one_task = len(self._runouts) <= step

        def over_runouts(whole: Ints) -> Floats:
            def task(span: slice) -> Floats:
                runouts = self._runouts[span]
                return self._swept(whole, (self._prepared.get(r) or self._rank(r) for r in runouts))

            if in_one_task:
                return task(slice(None))
            total, label = np.zeros(len(whole)), "Sweeping" if progress else None
            run_spans(task, len(self._runouts), step, threads, total.__iadd__, label)
            return total

        scale = 1 / (4 * self._runouts_of_a_pair)
        return self._values(reach, out, scale, over_runouts, threads if in_one_task else 1)

    def __getstate__(self) -> dict[str, Any]:
        return self._given

    def __setstate__(self, given: dict[str, Any]) -> None:
        Terminal.__init__(self, **given)

    def __repr__(self) -> str:
        return f"<Terminal on {text_of(self._board)}: {len(self._hands):,} hands>"

    def _rank(self, runout: int) -> list[Ranking]:
        """One ranking for the whole pot, or one for each half.

        Where neither hand has a low, the low half goes by the high scores too.
        """
        halves = self._field.game.hilo and has_low(self._board | runout)
        return [
            self._field.ranked(self._board, runout, by_low)
            for by_low in (False, True)[: 1 + halves]
        ]

    def _affordable(self, threads: int | None) -> int:
        return affordable(threads, 40 * self._field.size)

    def _swept(self, whole: Ints, runouts: Iterable[list[Ranking]]) -> Floats:
        """Quarter pots: a rival that is beaten counts both below a hand and through it."""
        cards, sums = self._field.game.hole_cards, aligned_zeros(len(whole), np.float64)
        sweep, counters = sweep_kernel(cards), new_counters(cards)
        for rankings in runouts:
            for ranking in rankings:
                sweep(*ranking, whole, 2 - len(rankings), counters, Sums(sums, sums, NOWHERE))
        return sums

    def _values(
        self, reach: Any, out: Any, scale: float, swept: Callable[[Ints], Floats], threads: int
    ) -> Any:
        reach, places, field = _read_reach(reach, len(self._hands)), self._places, self._field
        direct = out is not None and writes_directly(out, reach.shape, np.float64, [reach])
        values = np.asarray(out) if direct else np.empty(reach.shape)

        def task(vector: tuple[int, ...]) -> None:
            weights, results = np.ascontiguousarray(reach[vector], np.float64), values[vector]
            results[:] = 0
            for whole, unit in in_whole_numbers(weights, places, field, field.game.hole_cards):
                add_scaled(swept(whole), places, field.slots, unit * scale, results)

        try:
            run_tasks(task, list(np.ndindex(reach.shape[:-1])), threads)
        except FloatingPointError:
            raise _not_finite(reach) from None
        if out is not None and not direct:
            out[...] = values
        return values if out is None else out


def _read_hands(hands: Any, hole_cards: int | None) -> tuple[NDArray[np.uint8], Sets]:
    size = FEWEST_HOLE if hole_cards is None else check_hole_cards(hole_cards)
    if hands is None:
        return all_hands(size), all_sets(size)
    if isinstance(hands, Range):
        size, hands = hands.hole_cards if hole_cards is None else size, hands.hands
    if isinstance(hands, str):
        raise CardError(f"hands must be a list of hands or a Range, not the text {quoted(hands)}")
    cards = as_cards(hands, HAND)
    if len(cards.shape) != 1:
        raise CardError("hands must be a list of hands, or ids of shape (n, hole_cards)")
    sets, width = cards.sets(), cards.ids.shape[1]
    if hole_cards is None and (len(sets) or width in HOLE_SIZES):
        size = int(np.bitwise_count(sets[0])) if len(sets) else width
    sizes = [size] if size in HOLE_SIZES else HOLE_SIZES
    refuse_sizes(cards, sets, HAND, sizes)
    order = np.argsort(sets, kind="stable")
    if len(repeats := order[1:][np.diff(sets[order]) == 0]):
        row = int(repeats.min())
        raise CardError(f"{text_of(int(sets[row]))} is twice among the hands", row)
    ids = narrowed(cards.ids)
    ids = ids[ids != PADDING].reshape(len(sets), size)  # a copy
    ids.flags.writeable = False
    return ids, sets


def _read_reach(reach: Any, hands: int) -> NDArray[Any]:
    array = np.asarray(reach)
    if array.dtype.kind not in "fiub" or np.ma.is_masked(reach):
        raise TypeError(f"reach must be an array of numbers, not {quoted(reach)}")
    if array.shape[-1:] != (hands,):
        raise ValueError(
            f"reach must have a weight for each of the node's {hands:,} hands along its last axis, "
            f"but its shape is {array.shape}"
        )
    return array


def _not_finite(reach: NDArray[Any]) -> ValueError:
    index = np.argwhere(~np.isfinite(reach.astype(np.float64)))[0].tolist()
    return ValueError(f"reach{index} is {reach[*index]}, and a weight must be finite")
