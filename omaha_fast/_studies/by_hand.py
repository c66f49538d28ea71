"""The equity of each hand in two ranges."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np

from .._cards.deck import FEWEST_BOARD
from .._cards.indexes import subsets_of
from .._cards.sets import Sets, as_ids
from .._dealing.streams import stream_key
from .._equity.engines import check_method, check_work
from .._equity.matchup import Matchup
from .._equity.reading import read_matchup
from .._equity.result import short_label
from .._equity.sampling.each_hand import sample_each_hand
from .._equity.sweeping.board_classes import cost_for_seat, distinct_runouts
from .._equity.sweeping.swept import Duel
from .._equity.symmetry import UNCHANGED, SetClasses, classes_of, symmetries
from .._equity.tally import pot_size
from .._inputs.calls import format_cards
from .._lookup.game import read_game
from .._pickles import public
from .._ranges.players import Player
from .._runtime.checks import check_count, check_flag
from .._runtime.display import SHOWN_ROWS, axes_for, frame, html_table
from .._types import CardIds, Cards, FloatArray, Method, Rules, Seed
from .curves import draw_curve

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@public
@dataclass(frozen=True, eq=False)
class HandEquities:
    """One player's hands, best first, each against the other player's whole range.

    Attributes
    ----------
    player : str
        The player's name, cards or range text.
    hands : ndarray
        Card ids as uint8, of shape (n, hole_cards).
    equity : ndarray
        Each hand's expected share of the pot, as float64 of shape (n,).
    weights : ndarray
        The chance of holding each hand, given the other player's cards. They add up to 1.
    exact : bool
        False if only a sample of the deals was played.
    stderr : ndarray
        The standard error of each equity: 0 if it is exact, and NaN where it is not known.

    Examples
    --------
    >>> aces, _ = of.equity_by_hand(["AsAhKdQ", "9c9hTdJ"], "3c4h8sKs")
    >>> aces.to_frame().head(2).round(3)
           hand  equity  weight  stderr
    0  AsAhKdQs   0.975    0.25     0.0
    1  AsAhKdQc   0.950    0.25     0.0
    """

    player: str
    hands: CardIds
    equity: FloatArray
    weights: FloatArray
    exact: bool
    stderr: FloatArray

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "stderr" not in state:  # early pickles lack it
            state["stderr"] = np.full(len(state["equity"]), 0.0 if state["exact"] else np.nan)
        vars(self).update(state)

    def to_frame(self) -> "pd.DataFrame":
        """Make a pandas frame with a row for each hand, best first.

        Returns
        -------
        pandas.DataFrame
            The columns `hand`, as text, `equity`, `weight` and `stderr`.

        Examples
        --------
        >>> aces, kings = of.equity_by_hand(["AsAhKd", "KsKhQd"], "Qs7d2h9c")
        >>> list(aces.to_frame().columns)
        ['hand', 'equity', 'weight', 'stderr']
        """
        figures = {"equity": self.equity, "weight": self.weights, "stderr": self.stderr}
        return frame({"hand": format_cards(self.hands), **figures})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the equity of each hand, from the best on the left to the worst.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to draw on, such as those of the other player's curve. By default, new ones.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Examples
        --------
        >>> aces, kings = of.equity_by_hand(["AsAhKd", "KsKhQd"], "Qs7d2h9c")
        >>> kings.plot(aces.plot()).figure.savefig("curves.png")
        """
        ax = axes_for(ax)
        draw_curve(ax, self.equity, self.weights, self._summary())
        ax.set_xlabel("share of the range, best hands first (%)")
        ax.set_ylabel("equity against the other range (%)")
        return ax

    def _summary(self) -> str:
        hands = f"{len(self.hands):,} hand{'s' * (len(self.hands) != 1)}"
        return f"{short_label(self.player)}: {self.equity @ self.weights:.1%} over {hands}"

    def _repr_html_(self) -> str:
        columns = {"equity": self.equity} | ({} if self.exact else {"stderr": self.stderr})
        rows = [
            [str(format_cards(hand)), *(f"{values[row]:.2%}" for values in columns.values())]
            for row, hand in enumerate(self.hands[:SHOWN_ROWS])
        ]
        return html_table(self._summary(), ["hand", *columns], rows, len(self.hands))


def equity_by_hand(
    players: Iterable[Player],
    board: Cards | None = "",
    dead: Cards | None = "",
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    hole_cards: int | None = None,
    runouts: int = 2000,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
    names: Iterable[str] | None = None,
    method: Method = "auto",
) -> tuple[HandEquities, HandEquities]:
    """Compute the equity of every hand of two players.

    Hands that are the same to these players, but for the names of their suits, get one equity.

    Parameters
    ----------
    players : list
        Two players of any kind that `equity` takes.
    board : cards, optional
        The zero to five cards that are on the board.
    dead : cards, optional
        Cards that are out of the deck.
    hilo : bool, default False
        Split the pot between high and eight-or-better low.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    hole_cards : int, optional
        4, 5 or 6. By default it is the size of the whole hands and `Range` objects given, or 4.
    runouts : int, default 2000
        If more boards than this can come, as before the flop, this many are sampled, each with
        a sample of the rival's hands.
    seed : int, numpy.random.SeedSequence or numpy.random.Generator, optional
        Makes a sampled answer repeatable.
    threads : int, optional
        The most threads to use. By default, one for each core.
    progress : bool, default False
        Show a progress bar on stderr.
    names : list of str, optional
        A label for each player.
    method : {"auto", "exact", "sample"}, default "auto"
        "exact" plays every board, whatever `runouts` is. The other two go by `runouts`.

    Returns
    -------
    tuple of HandEquities
        One for each player.

    Raises
    ------
    CardError
        If a card is bad or repeated.
    RangeError
        If a range cannot be read, or the ranges cannot be dealt together.
    ValueError
        If there are not two players, or `method="exact"` would take over two hours on one core.

    Examples
    --------
    >>> aces, _ = of.equity_by_hand(["AsAh", "QsQhJsJh"], "Qc7d2h3s9c")
    >>> len(aces.hands), float(aces.equity[0])
    (820, 0.0)
    """
    progress = check_flag("progress", progress)
    check_method(method)
    runouts, key = check_count("runouts", runouts), stream_key(seed)
    matchup = read_matchup(players, board, dead, read_game(hilo, rules), hole_cards, names=names)
    if len(matchup.seats) != 2:
        raise ValueError(f"equity by hand is for two players, not {len(matchup.seats)}")
    if method != "exact" and comb(matchup.unseen.bit_count(), matchup.to_come) > runouts:
        first, second = _sampled(matchup, runouts, key, threads, progress)
    else:
        first, second = _exact(matchup, method, threads, progress)
    return first, second


def _exact(
    matchup: Matchup, method: Method, threads: int | None, progress: bool
) -> Iterable[HandEquities]:
    # From the flop on, classing the hands would take longer than the runouts that it saves.
    renamings = symmetries(matchup) if matchup.board.bit_count() < FEWEST_BOARD else {UNCHANGED}
    if method == "exact":
        check_work(sum(cost_for_seat(matchup, seat, renamings) for seat in range(2)))
    runouts, copies = distinct_runouts(matchup, renamings)
    for seat in range(2):
        duel = Duel(matchup, seat)
        classes = classes_of(duel.hands, renamings)
        # With one runout for each class of them, only the sum over a class of hands is right.
        won, met = map(classes.add_up, duel.play(runouts, threads, progress, copies).by_hand)
        yield _best_first(matchup, seat, duel.hands, duel.weights, classes, won, met)


def _sampled(
    matchup: Matchup, runouts: int, key: int, threads: int | None, progress: bool
) -> Iterable[HandEquities]:
    renamings, random = symmetries(matchup), np.random.default_rng(key)
    chosen = random.choice(subsets_of(matchup.unseen, matchup.to_come), runouts, replace=False)
    for seat in range(2):
        hands, weights = matchup.hands(matchup.seats[seat])
        classes = classes_of(hands, renamings)
        found = sample_each_hand(matchup, seat, hands, classes, chosen, random, threads, progress)
        yield _best_first(matchup, seat, hands, weights, classes, *found)


def _best_first(
    matchup: Matchup,
    seat: int,
    hands: Sets,
    weights: FloatArray,
    classes: SetClasses,
    won: FloatArray,
    met: FloatArray,
    stderr: FloatArray | None = None,
) -> HandEquities:
    """From totals by class. Hands that met no rival are left out."""
    live = np.flatnonzero(met[classes.of_each] > 0)
    their_classes = classes.of_each[live]
    equities = won[their_classes] / (met[their_classes] * pot_size(2))
    order = np.argsort(-equities, kind="stable")
    live, their_classes = live[order], their_classes[order]
    chances = weights[live] * (met / classes.sizes)[their_classes]
    return HandEquities(
        player=matchup.seats[seat].label,
        hands=as_ids(hands[live], matchup.game.hole_cards),
        equity=equities[order],
        weights=chances / chances.sum(),
        exact=stderr is None,
        stderr=np.zeros(len(live)) if stderr is None else stderr[their_classes],
    )
