"""A solver's terminal node: prepared once, then asked about many vectors of weights."""

import math
from decimal import Decimal
from fractions import Fraction
from math import comb
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.deck import BOARD_SIZES, DECK, FULL_BOARD
from .._cards.indexes import subsets_of
from .._cards.spelling import text_of
from .._compile.arguments import Ints
from .._equity.reading import check_enough_cards
from .._inputs.faults import BOARD, DEAD, check_apart, read_set
from .._inputs.outputs import writes_directly
from .._lookup.game import read_game
from .._pickles import public
from .._ranges.chosen_hands import read_hands
from .._ranges.range import Range
from .._runtime.checks import check_flag
from .._runtime.errors import quoted
from .._runtime.threads import run_spans, run_tasks, units_per_task
from .._sweeping.bundles import zeros_by_slot
from .._sweeping.counters import counter_count, new_counters
from .._sweeping.field import LONGER_TASKS, Field, Ranking, affordable, has_low, sweep_cost
from .._sweeping.fixed_point import add_to_places, in_whole_numbers
from .._sweeping.sweep import NOBODY, Sums, sweep_kernel
from .._types import CardIds, Cards, FloatArray, Rules
from .node_data import NODE_TYPES, NodeData, node_stamp

PREPARED_BYTES = 256e6  # for the rankings of all runouts; beyond it each call ranks them again

Precision = TypeVar("Precision", np.float32, np.float64)
Number = float | np.integer[Any] | np.floating[Any]


@public
class Terminal:
    """A node of a solver's tree, where a hand ends in a fold or a showdown.

    It gives every hand's value against a weighted range of the same hands. A hand's rivals are the
    hands that share no card with it. Make a node once and call it often, from any number of
    threads.

    Parameters
    ----------
    board : str or sequence of int
        Three to five cards. Before the river, a showdown is averaged over the runouts.
    hands : list of hands, array of shape (n, hole_cards) or Range, optional
        The hands that either player may hold, each once. The weights of a `Range` play no part.
        The default is `all_hands`.
    dead : str or sequence of int, optional
        Cards that nobody holds and that cannot come.
    hole_cards : {4, 5, 6}, optional
        The size of a hand. The default is that of `hands`, or else 4.
    hilo : bool, default False
        Whether the best eight-or-better low takes half the pot.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.

    Raises
    ------
    CardError
        If a card is unreadable or repeated, a hand is listed twice or has another size, or too few
        cards are left for two hands and a river.

    Examples
    --------
    >>> node = of.Terminal("Qs7d2h9sTs", ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"])
    >>> node.fold([1, 1, 0.5])
    array([1.5, 1.5, 2. ])
    >>> node.showdown([1, 1, 0.5])
    array([0. , 1.5, 1. ])
    >>> node.values([1, 1, 0.5], pot=30, stake=10)
    array([-15.,  30.,  10.])
    """

    def __init__(
        self,
        board: Cards,
        hands: "Cards | Range | None" = None,
        *,
        dead: "Cards | None" = "",
        hole_cards: int | None = None,
        hilo: bool = False,
        rules: Rules = "standard",
    ) -> None:
        self._board = read_set(board, BOARD, BOARD_SIZES)
        gone = read_set("" if dead is None else dead, DEAD)
        check_apart([(BOARD, self._board), (DEAD, gone)])
        self._hands, sets = read_hands(hands, hole_cards, read_game(hilo, rules))
        self._game = game = read_game(hilo, rules, self._hands.shape[1])
        check_enough_cards(2, game.hole_cards, [self._board], gone)
        self._given = {  # all that a pickle holds
            "board": text_of(self._board),
            "hands": None if hands is None else self._hands,
            "dead": text_of(gone),
            "hilo": game.hilo,
            "rules": game.rules,
            "hole_cards": game.hole_cards,
        }

        # The field is the hands that can be held, ascending. `_places` has their rows of `hands`.
        deck = DECK & ~self._board & ~gone
        self._places = np.flatnonzero((sets & ~deck) == 0)
        if hands is not None:
            self._places = self._places[np.argsort(sets[self._places], kind="stable")]
        self._field = Field(sets[self._places], game)

        to_come = FULL_BOARD - self._board.bit_count()
        self._is_river = not to_come
        self._runouts = subsets_of(deck, to_come).tolist()
        self._runouts_of_a_pair = comb(deck.bit_count() - 2 * game.hole_cards, to_come)
        self._runouts_per_task = units_per_task(
            sweep_cost(game, len(self._places), len(self._places)) / LONGER_TASKS
        )
        size = len(self._runouts) * self._field.all_tied.bundles.nbytes * (1 + game.hilo)
        keep = self._is_river or size <= PREPARED_BYTES
        self._prepared = {runout: self._rank(runout) for runout in self._runouts if keep}

    @property
    def hands(self) -> CardIds:
        """The hands as ids of shape (n, hole_cards), in the order of every `reach` and result."""
        return self._hands

    @property
    def data(self) -> NodeData:
        """What `jit.values` takes in place of this node, in your own numba code."""
        no_ranking = Ranking(NOBODY, NOBODY)
        rankings = self._prepared[0] if self._is_river else [no_ranking]
        by_high, by_low = [*rankings, no_ranking][:2]
        return NODE_TYPES[self._game.hole_cards](
            self._game.hole_cards,
            len(self._hands),
            counter_count(self._game.hole_cards),
            self._is_river,
            self._places,
            self._field.slots,
            self._field.sets,
            *self._field.all_tied,
            *by_high,
            *by_low,
            node_stamp(),
        )

    @overload
    def fold(
        self, reach: ArrayLike, *, out: None = ..., threads: int | None = ...
    ) -> FloatArray: ...
    @overload
    def fold(
        self, reach: ArrayLike, *, out: NDArray[Precision], threads: int | None = ...
    ) -> NDArray[Precision]: ...
    def fold(
        self, reach: ArrayLike, *, out: NDArray[Any] | None = None, threads: int | None = None
    ) -> NDArray[np.floating[Any]]:
        """Sum `reach` over each hand's rivals.

        Parameters
        ----------
        reach : array_like of shape (..., n)
            The other player's weight for each of `hands`. It may be zero or negative.
        out : float32 or float64 array of shape (..., n), optional
            Where to write the result. It may be `reach` itself.
        threads : int, optional
            The most threads to use. The default is one for each core.

        Returns
        -------
        float64 array of shape (..., n)
            The weight that each hand meets, or `out` if it is given. A hand that the board or
            `dead` blocks gets 0.

        Raises
        ------
        ValueError
            If `reach` or `out` has the wrong shape, or a weight is not finite.

        Examples
        --------
        >>> node = of.Terminal("Qs7d2h9sTs", ["QhQd3c3d", "AhAd5c4c", "AhKhJd2c"])
        >>> node.fold([1, 1, 0.5])  # the last two hands share the Ah
        array([1.5, 1. , 1. ])
        """
        return self._values(reach, 0.0, -1.0, out, threads, progress=False)

    @overload
    def showdown(
        self, reach: ArrayLike, *, out: None = ..., threads: int | None = ..., progress: bool = ...
    ) -> FloatArray: ...
    @overload
    def showdown(
        self,
        reach: ArrayLike,
        *,
        out: NDArray[Precision],
        threads: int | None = ...,
        progress: bool = ...,
    ) -> NDArray[Precision]: ...
    def showdown(
        self,
        reach: ArrayLike,
        *,
        out: NDArray[Any] | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> NDArray[np.floating[Any]]:
        """Sum, over each hand's rivals, `reach` times the hand's share of the pot.

        Parameters
        ----------
        reach : array_like of shape (..., n)
            The other player's weight for each of `hands`. It may be zero or negative.
        out : float32 or float64 array of shape (..., n), optional
            Where to write the result. It may be `reach` itself.
        threads : int, optional
            The most threads to use. The default is one for each core.
        progress : bool, default False
            Whether to show a progress bar over the runouts.

        Returns
        -------
        float64 array of shape (..., n)
            The pots that each hand wins, or `out` if it is given. Divided by `fold`, this is the
            hand's equity. A hand that the board or `dead` blocks gets 0.

        Raises
        ------
        ValueError
            If `reach` or `out` has the wrong shape, or a weight is not finite.

        Examples
        --------
        >>> node = of.Terminal("Qs7d2h9sTs", ["QhQd3c3d", "AhAd5c4c", "AhKhJd2c"])
        >>> node.showdown([1, 1, 0.5])
        array([1., 0., 1.])
        """
        progress = check_flag("progress", progress)
        return self._values(reach, 1.0, 0.0, out, threads, progress)

    @overload
    def values(
        self,
        reach: ArrayLike,
        pot: Number,
        stake: Number,
        *,
        out: None = ...,
        threads: int | None = ...,
        progress: bool = ...,
    ) -> FloatArray: ...
    @overload
    def values(
        self,
        reach: ArrayLike,
        pot: Number,
        stake: Number,
        *,
        out: NDArray[Precision],
        threads: int | None = ...,
        progress: bool = ...,
    ) -> NDArray[Precision]: ...
    def values(
        self,
        reach: ArrayLike,
        pot: Number,
        stake: Number,
        *,
        out: NDArray[Any] | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> NDArray[np.floating[Any]]:
        """Give each hand's chips, `pot * showdown(reach) - stake * fold(reach)`, in one pass.

        Parameters
        ----------
        reach : array_like of shape (..., n)
            The other player's weight for each of `hands`. It may be zero or negative.
        pot : float
            The chips that the showdown is for. It is 0 where a player has folded.
        stake : float
            The chips that the hand pays, whoever wins. A negative stake is chips that it gains.
        out : float32 or float64 array of shape (..., n), optional
            Where to write the result. It may be `reach` itself.
        threads : int, optional
            The most threads to use. The default is one for each core.
        progress : bool, default False
            Whether to show a progress bar over the runouts.

        Returns
        -------
        float64 array of shape (..., n)
            Each hand's chips, summed over its rivals by their weights, or `out` if it is given. A
            hand that the board or `dead` blocks gets 0.

        Raises
        ------
        TypeError
            If `pot` or `stake` is not one number.
        ValueError
            If `reach` or `out` has the wrong shape, or a number is not finite.

        Examples
        --------
        >>> node = of.Terminal("Qs7d2h9sTs", ["QhQd3c3d", "AhAd5c4c", "AhKhJd2c"])
        >>> node.values([1, 1, 0.5], pot=30, stake=10)
        array([ 15., -10.,  20.])
        """
        progress = check_flag("progress", progress)
        chips = _read_chips("pot", pot), _read_chips("stake", stake)
        return self._values(reach, *chips, out, threads, progress)

    def __getstate__(self) -> dict[str, Any]:
        return self._given

    def __setstate__(self, given: dict[str, Any]) -> None:
        Terminal.__init__(self, **given)

    def __repr__(self) -> str:
        return f"<Terminal on {text_of(self._board)}: {len(self._hands):,} hands>"

    def _values(
        self,
        given: ArrayLike,
        pot: float,
        stake: float,
        out: NDArray[Any] | None,
        threads: int | None,
        progress: bool,
    ) -> NDArray[Any]:
        reach, places, field = _read_reach(given, len(self._hands)), self._places, self._field
        direct = out is not None and _fills_directly(out, reach)
        values = np.asarray(out) if direct else np.empty(reach.shape)
        threads = affordable(threads, 40 * field.size)
        # Threads share out the runouts if those are many, and otherwise the vectors.
        many_runouts = pot != 0 and len(self._runouts) > self._runouts_per_task

        def task(vector: tuple[int, ...]) -> None:
            weights, results = np.ascontiguousarray(reach[vector], np.float64), values[vector]
            results[:] = 0
            for whole, unit in in_whole_numbers(weights, places, field, self._game.hole_cards):
                sums = self._sums(whole, pot, stake, threads, progress and many_runouts)
                add_to_places(sums, places, field.slots, unit, results)

        try:
            run_tasks(task, list(np.ndindex(reach.shape[:-1])), 1 if many_runouts else threads)
        except FloatingPointError:
            raise _not_finite(reach) from None
        if out is None:
            return values
        if not direct:
            out[...] = values
        return out

    def _sums(
        self, whole: Ints, pot: float, stake: float, threads: int, progress: bool
    ) -> FloatArray:
        """`values` of whole weights, by slot."""
        if pot and self._is_river:
            return self._showdowns(whole, self._runouts, pot, stake)
        sums = zeros_by_slot(len(whole), np.float64)
        if pot:

            def task(span: slice) -> FloatArray:
                return self._showdowns(whole, self._runouts[span], pot, stake=0)

            step, label = self._runouts_per_task, "Sweeping" if progress else None
            run_spans(task, len(self._runouts), step, threads, sums.__iadd__, label)
            sums /= self._runouts_of_a_pair
        if stake:
            # When all hands tie, each one beats or ties every rival.
            cards, times = self._game.hole_cards, np.array([-stake])
            counters, into = new_counters(cards), Sums(sums, sums, sums)
            sweep_kernel(cards)(*self._field.all_tied, NOBODY, whole, counters, into, times, times)
        return sums

    def _showdowns(self, whole: Ints, runouts: list[int], pot: float, stake: float) -> FloatArray:
        """`values` added up over these runouts. Only a river may have a stake.

        A rival that is beaten is added twice, as beaten and as beaten or tied, and one that ties is
        added once. So each time counts for half of what the ranking decides.
        """
        cards, sums = self._game.hole_cards, zeros_by_slot(len(whole), np.float64)
        sweep, counters, into = sweep_kernel(cards), new_counters(cards), Sums(sums, sums, sums)
        paying, paid = self._field.all_tied.bundles if stake else NOBODY, np.array([-stake], float)
        for runout in runouts:
            rankings = self._prepared.get(runout) or self._rank(runout)
            times = np.array([pot / (2 * len(rankings))])
            for ranking in rankings:
                sweep(*ranking, paying, whole, counters, into, times, paid)
                paying = NOBODY
        return sums

    def _rank(self, runout: int) -> list[Ranking]:
        """One ranking for the whole pot, or one for each half.

        Where neither hand has a low, the low half goes by the high scores too.
        """
        board = self._board | runout
        by_high = self._field.ranked(board)
        if self._game.hilo and has_low(board):
            return [by_high, self._field.ranked(board, by_low=True)]
        return [by_high]


def _read_reach(reach: ArrayLike, hands: int) -> NDArray[Any]:
    array = np.asarray(reach)
    if array.dtype.kind not in "fiub" or np.ma.is_masked(reach):
        raise TypeError(f"reach must be an array of numbers, not {quoted(reach)}")
    if array.shape[-1:] != (hands,):
        raise ValueError(
            f"reach must have a weight for each of the node's {hands:,} hands along its last axis, "
            f"but its shape is {array.shape}"
        )
    return array


def _read_chips(name: str, chips: Number) -> float:
    array = np.asarray(float(chips) if type(chips) in (int, Decimal, Fraction) else chips)
    if array.ndim or array.dtype.kind not in "fiu" or np.ma.is_masked(chips):
        raise TypeError(f"{name} must be one number, not {quoted(chips)}")
    if not math.isfinite(array):
        raise ValueError(f"{name} must be finite, not {array}")
    return float(array)


def _fills_directly(out: NDArray[Any], reach: NDArray[Any]) -> bool:
    """Check `out`. Sums are made in float64, so a float32 one is filled afterwards."""
    if not isinstance(out, np.ndarray) or out.dtype not in (np.float32, np.float64):
        found = out.dtype if isinstance(out, np.ndarray) else type(out)
        raise ValueError(f"out must be a float32 or float64 array, not {found}")
    return writes_directly(out, reach.shape, out.dtype.type, [reach]) and out.dtype == np.float64


def _not_finite(reach: NDArray[Any]) -> ValueError:
    weights = reach.astype(np.float64)
    for index in np.argwhere(~np.isfinite(weights))[:1].tolist():
        return ValueError(f"reach{index} is {weights[*index]}, and a weight must be finite")
    return ValueError("reach changed during the call, and had a weight that was not finite")
