"""A solver's terminal node: prepared once, then asked about many vectors of weights."""

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cards.deck import BOARD_SIZES, DECK
from .._cards.spelling import text_of
from .._equity.reading import check_enough_cards
from .._inputs.faults import BOARD, DEAD, check_apart, read_set
from .._lookup.game import read_game
from .._pickles import public
from .._ranges.range import Range
from .._runtime.checks import check_flag
from .._types import CardIds, Cards, FloatArray, Rules
from .arguments import (
    Number,
    fills_directly,
    not_finite,
    read_chips,
    read_labels,
    read_reach,
    read_sides,
    read_weights,
)
from .matrices import Buckets, bucket_matrices
from .node import TerminalNode
from .node_data import NodeData, node_data
from .values import fill_values

Precision = TypeVar("Precision", np.float32, np.float64)


@public
class Terminal:
    """A node of a solver's tree, where a hand ends in a fold or a showdown.

    It gives every hand's value against the other player's weighted range. A hand meets only the
    rivals that share no card with it. Make a node once and call it often, from any number of
    threads.

    Parameters
    ----------
    board : str or sequence of int
        Three to five cards. Before the river, a showdown is averaged over the runouts.
    hands : list of hands, array of shape (n, hole_cards) or Range, optional
        The hands to value, each once. The weights of a `Range` play no part. The default is
        `all_hands`.
    dead : str or sequence of int, optional
        Cards that nobody holds and that cannot come.
    hole_cards : {4, 5, 6}, optional
        The size of a hand. The default is that of `hands` or `rivals`, or else 4.
    hilo : bool, default False
        Whether the best eight-or-better low takes half the pot.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    rivals : list of hands, array of shape (m, hole_cards) or Range, optional
        The hands that the other player may hold, each once. The default is `hands`.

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
    >>> node = of.Terminal("Qs7d2h9sTs", ["KhJh3c3d"], rivals=["AhAd9c9d", "KsJs8c8d"])
    >>> node.showdown([0.5, 1])
    array([0.5])
    """

    def __init__(
        self,
        board: Cards,
        hands: "Cards | Range | None" = None,
        dead: "Cards | None" = "",
        *,
        hole_cards: int | None = None,
        hilo: bool = False,
        rules: Rules = "standard",
        rivals: "Cards | Range | None" = None,
    ) -> None:
        shown = read_set(board, BOARD, BOARD_SIZES)
        gone = read_set("" if dead is None else dead, DEAD)
        check_apart([(BOARD, shown), (DEAD, gone)])
        ours, theirs = read_sides(hands, rivals, hole_cards, read_game(hilo, rules))
        (self._hands, hand_sets), (self._rivals, rival_sets) = ours, theirs
        game = read_game(hilo, rules, self._hands.shape[1])
        check_enough_cards(2, game.hole_cards, [shown], gone)
        self._given = {  # all that a pickle holds
            "board": text_of(shown),
            "hands": None if hands is None else self._hands,
            "dead": text_of(gone),
            "hilo": game.hilo,
            "rules": game.rules,
            "hole_cards": game.hole_cards,
            "rivals": None if rivals is None else self._rivals,
        }
        self._has_rivals = rivals is not None
        self._others = "rivals" if self._has_rivals else "hands"  # their name in messages
        deck = DECK & ~shown & ~gone
        self._node = TerminalNode(
            shown, deck, game, hand_sets, rival_sets if self._has_rivals else None
        )

    @property
    def hands(self) -> CardIds:
        """The hands as ids of shape (n, hole_cards), in the order of every result."""
        return self._hands

    @property
    def rivals(self) -> CardIds:
        """The other player's hands as ids of shape (m, hole_cards), in the order of `reach`.

        On a node made without `rivals`, this is `hands`.
        """
        return self._rivals

    @property
    def data(self) -> NodeData:
        """What `jit.values` takes in place of this node, in your own numba code."""
        return node_data(self._node, len(self._hands), len(self._rivals))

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
        reach : array_like of shape (..., m)
            The other player's weight for each of `rivals`. It may be zero or negative.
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
        reach : array_like of shape (..., m)
            The other player's weight for each of `rivals`. It may be zero or negative.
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
        reach : array_like of shape (..., m)
            The other player's weight for each of `rivals`. It may be zero or negative.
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
        chips = read_chips("pot", pot), read_chips("stake", stake)
        return self._values(reach, *chips, out, threads, progress)

    def matrix(
        self,
        labels: ArrayLike,
        rival_labels: ArrayLike | None = None,
        *,
        weights: ArrayLike | None = None,
        rival_weights: ArrayLike | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> tuple[FloatArray, FloatArray]:
        """Play each bucket of hands against each bucket of rivals.

        Parameters
        ----------
        labels : array_like of int, of shape (n,)
            The bucket of each of `hands`, from 0 to 1,999, or -1 to leave the hand out.
        rival_labels : array_like of int, of shape (m,), optional
            The same for each of `rivals`. A node made without `rivals` takes `labels` by default.
        weights : array_like of shape (n,), optional
            The weight of each of `hands`. The default is 1.
        rival_weights : array_like of shape (m,), optional
            The weight of each of `rivals`. The default is `weights` on a node made without
            `rivals`, and otherwise 1.
        threads : int, optional
            The most threads to use. The default is one for each core.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        pots : float64 array of shape (max(labels) + 1, max(rival_labels) + 1)
            As `pairs`, with each pair also multiplied by the hand's share of the pot. So
            `pots / pairs` is each bucket's equity against each bucket of rivals.
        pairs : float64 array of the same shape
            At `[i, j]`, the product of the two weights, summed over the pairs of a hand in bucket
            `i` and a rival in bucket `j` that share no card.

        Raises
        ------
        TypeError
            If labels are not integers, or the node has `rivals` and `rival_labels` is missing.
        ValueError
            If an array has the wrong shape, a label is out of range, or a weight is not finite.

        Examples
        --------
        >>> node = of.Terminal("Qs7d2h9sTs", ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"])
        >>> pots, pairs = node.matrix([0, 1, 1])
        >>> pairs
        array([[0., 2.],
               [2., 2.]])
        >>> pots
        array([[0., 0.],
               [2., 1.]])
        """
        progress = check_flag("progress", progress)
        if not self._has_rivals:
            rival_labels = labels if rival_labels is None else rival_labels
            rival_weights = weights if rival_weights is None else rival_weights
        elif rival_labels is None:
            raise TypeError("this node has rivals of its own, so matrix needs rival_labels")
        ours = Buckets(
            read_labels("labels", labels, len(self._hands), "hands"),
            read_weights("weights", weights, len(self._hands), "hands"),
        )
        theirs = Buckets(
            read_labels("rival_labels", rival_labels, len(self._rivals), self._others),
            read_weights("rival_weights", rival_weights, len(self._rivals), self._others),
        )
        return bucket_matrices(self._node, ours, theirs, threads, progress)

    def __getstate__(self) -> dict[str, Any]:
        return self._given

    def __setstate__(self, given: dict[str, Any]) -> None:
        Terminal.__init__(self, **given)

    def __repr__(self) -> str:
        against = f" against {len(self._rivals):,}" if self._has_rivals else ""
        return f"<Terminal on {text_of(self._node.board)}: {len(self._hands):,} hands{against}>"

    def _values(
        self,
        given: ArrayLike,
        pot: float,
        stake: float,
        out: NDArray[Any] | None,
        threads: int | None,
        progress: bool,
    ) -> NDArray[Any]:
        reach = read_reach(given, len(self._rivals), self._others)
        shape = (*reach.shape[:-1], len(self._hands))
        direct = out is not None and fills_directly(out, shape, reach)
        values = np.asarray(out) if direct else np.empty(shape)
        try:
            fill_values(self._node, reach, pot, stake, values, threads, progress)
        except FloatingPointError:
            raise not_finite("reach", reach) from None
        if out is None:
            return values
        if not direct:
            out[...] = values
        return out
