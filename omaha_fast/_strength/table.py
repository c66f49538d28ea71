"""Each hand's strength over the runouts of a board: its mean, its spread and its histogram."""

from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import BOARD_SIZES, DECK, DECK_SIZE, FEWEST_HOLE, FULL_BOARD
from .._cards.indexes import subsets_of
from .._cards.sets import Sets
from .._cards.spelling import text_of
from .._equity.counting.against_any import count_strengths, counting_cost
from .._inputs.calls import format_cards
from .._inputs.faults import BOARD, read_set
from .._lookup.game import read_game
from .._pickles import public
from .._ranges.chosen_hands import read_hands
from .._ranges.range import Range
from .._runtime.checks import check_count, check_flag
from .._runtime.display import SHOWN_ROWS, frame, html_table
from .._runtime.errors import OptionError
from .._runtime.threads import run_spans, thread_count, units_per_task
from .._types import CardIds, Cards, FloatArray, Rules
from .rivers import most_points
from .runouts import Question, StrengthSums, runouts_of_a_hand, sum_by_class

if TYPE_CHECKING:
    import pandas as pd

MOST_BYTES = 10**9  # of a table
MEAN_BYTES, BIN_BYTES = 16, 2  # of each hand's row
FEW_HANDS = 32  # are quicker to count one by one than all the classes are to sweep


@public
@dataclass(frozen=True, eq=False, repr=False)
class StrengthTable:
    """How strong each hand is on the rivers that can follow a board.

    A hand's strength on a river is its equity there against one random hand. A hand that shares a
    card with the board has zeros throughout.

    Attributes
    ----------
    board : str
        The board's cards.
    hands : uint8 array of shape (n, hole_cards)
        The hands as ids, in the order of the other arrays.
    mean : float64 array of shape (n,)
        The mean strength over the runouts that the hand leaves, which is its `hand_strength`.
    mean_square : float64 array of shape (n,)
        The mean of the squared strength. Of two hands with one mean, a draw has the higher.
    histogram : uint16 array of shape (n, bins), or None
        The number of runouts in each of `bins` equal steps of strength, the weakest first.

    Examples
    --------
    >>> table = of.strength_table("Ts9s4d", ["QsJs8d7c", "TdTh2c2h"], bins=4)
    >>> table
    <StrengthTable on Ts9s4d: 2 hands, 4 bins>
    >>> table.histogram.sum(axis=1).tolist()
    [990, 990]
    """

    board: str
    hands: CardIds
    mean: FloatArray
    mean_square: FloatArray
    histogram: NDArray[np.uint16] | None

    def to_frame(self) -> "pd.DataFrame":
        """Make a pandas frame with a row for each hand.

        Returns
        -------
        pandas.DataFrame
            The columns are `hand`, as text, `mean` and `mean_square`, and then `bin_0`, `bin_1`
            and so on if there is a histogram.

        Examples
        --------
        >>> of.strength_table("Ts9s4d2c", ["QcJd8h2d"]).to_frame().round(2)
               hand  mean  mean_square
        0  QcJd8h2d  0.44         0.35
        """
        columns: dict[str, Any] = {
            "hand": np.asarray(format_cards(self.hands), dtype=str),
            "mean": self.mean,
            "mean_square": self.mean_square,
        }
        if self.histogram is not None:
            columns |= {f"bin_{number}": counts for number, counts in enumerate(self.histogram.T)}
        return frame(columns)

    def __repr__(self) -> str:
        bins = "" if self.histogram is None else f", {self.histogram.shape[1]:,} bins"
        return f"<StrengthTable on {self.board}: {len(self.hands):,} hands{bins}>"

    def _repr_html_(self) -> str:
        rows = [
            [str(format_cards(hand)), f"{mean:.4f}", f"{square:.4f}"]
            for hand, mean, square in zip(
                self.hands[:SHOWN_ROWS], self.mean, self.mean_square, strict=False
            )
        ]
        headings = ["hand", "mean", "mean_square"]
        return html_table(f"Strength on {self.board}", headings, rows, len(self.hands))


def strength_table(
    board: Cards,
    hands: "Cards | Range | None" = None,
    *,
    bins: int = 0,
    hole_cards: int | None = None,
    hilo: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    progress: bool = False,
) -> StrengthTable:
    """Count exactly how strong each hand is on every river that can follow a board.

    A hand's strength `s` on a river is its `hand_strength` there. The rival is any hand, whatever
    `hands` lists.

    Parameters
    ----------
    board : str or sequence of int
        Three to five cards.
    hands : list of hands, array of shape (n, hole_cards) or Range, optional
        The hands to describe, each once. The default is `all_hands`.
    bins : int, default 0
        The length of each hand's histogram, or 0 for none. A runout is counted in bin
        ``min(floor(bins * s), bins - 1)``.
    hole_cards : {4, 5, 6}, optional
        The size of a hand. The default is that of `hands`, or else 4.
    hilo : bool, default False
        Whether the best eight-or-better low takes half the pot.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight.
    threads : int, optional
        The most threads to use. The default is one for each core.
    progress : bool, default False
        Whether to show a progress bar.

    Returns
    -------
    StrengthTable
        The mean, mean square and histogram of each hand's strength.

    Raises
    ------
    CardError
        If a card is unreadable or repeated, or a hand is listed twice or has another size.
    ValueError
        If the table would take more than 1 GB.

    Examples
    --------
    >>> table = of.strength_table("Ts9s4d", ["QsJs8d7c", "TdTh2c2h"], bins=4)
    >>> table.mean.round(2)
    array([0.73, 0.78])
    """
    progress = check_flag("progress", progress)
    shown, bins = read_set(board, BOARD, BOARD_SIZES), check_count("bins", bins, least=0)
    game = read_game(hilo, rules, FEWEST_HOLE if hole_cards is None else hole_cards)
    threads = thread_count(threads)
    if hands is None:  # before they are listed, which takes a while for six cards
        _check_size(comb(DECK_SIZE, game.hole_cards), bins)
    ids, sets = read_hands(hands, hole_cards, game)
    _check_size(len(sets), bins)

    size = ids.shape[1]
    question = Question(shown, game._replace(hole_cards=size), bins, threads, progress)
    sums = (_sum_by_hand if len(sets) <= FEW_HANDS else sum_by_class)(sets, question)
    blocked = (sets & shown) != 0
    for array in (sums.points, sums.squares, sums.histogram):
        array[blocked] = 0
    runouts, most = runouts_of_a_hand(shown, size), most_points(size)
    mean, mean_square = sums.points / (runouts * most), sums.squares / (runouts * most * most)
    return StrengthTable(text_of(shown), ids, mean, mean_square, sums.histogram if bins else None)


def _check_size(hands: int, bins: int) -> None:
    size = max(hands, 1) * (MEAN_BYTES + BIN_BYTES * bins)
    if size <= MOST_BYTES:
        return
    fewer_bins = (MOST_BYTES // max(hands, 1) - MEAN_BYTES) // BIN_BYTES
    fewer_hands = MOST_BYTES // (MEAN_BYTES + BIN_BYTES * bins)
    advice = f"ask for at most {fewer_bins:,} bins"
    if fewer_hands:
        advice += f", or give `hands` in parts of at most {fewer_hands:,}"
    raise OptionError(
        f"a table of {hands:,} hands and {bins:,} bins would take {size / 1e9:,.2f} GB, "
        f"and the limit is {MOST_BYTES / 1e9:.0f} GB; {advice}"
    )


def _sum_by_hand(hands: Sets, question: Question) -> StrengthSums:
    """`sum_by_class` for a few hands: count each one's rivals on each of its rivers."""
    board, game, bins, threads, progress = question
    sums, most = StrengthSums(len(hands), bins, game.hole_cards), most_points(game.hole_cards)
    rivers = board | subsets_of(DECK & ~board, FULL_BOARD - board.bit_count())

    def play(span: slice) -> tuple[Any, Any]:
        holes, boards = np.meshgrid(hands, rivers[span])
        possible = (holes & boards) == 0
        strengths = np.zeros(possible.shape)
        strengths[possible] = count_strengths(holes[possible], boards[possible], game)
        return np.rint(strengths * most).astype(np.int64), possible.astype(np.int64)

    def collect(result: tuple[Any, Any]) -> None:
        for points, runouts in zip(*result, strict=True):
            sums.add(points, runouts)

    step = units_per_task((1 + len(hands)) * counting_cost(game.hole_cards, to_come=0))
    run_spans(play, len(rivers), step, threads, collect, "Counting" if progress else None)
    return sums
