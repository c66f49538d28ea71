"""How starting hands rank, from the committed tables. tables/README.md has their layouts."""

from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Any, Generic, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.classes import every_pattern, renamings, sets_with, suit_patterns
from .._cards.deck import BAD_SET, DECK_SIZE, HOLE_SIZES
from .._cards.indexes import indexes_of
from .._cards.sets import Sets
from .._cards.spelling import RANK_VALUE, SUIT_VALUE
from .._inputs.convert import as_cards
from .._inputs.faults import HAND, refuse_sizes
from .._inputs.one_hand import plain_set
from .._lookup.game import Game, read_game
from .._lookup.tables import read_checked
from .._pickles import public
from .._types import CardBatch, Cards, FloatArray, OneSet

HEADER = "hand,quarter_pots"
QUARTER_POTS = 4 * comb(48, 4) * comb(44, 5)  # at stake over all rival hands and boards
WHOLE_POT = 0xFFFF  # in the tables of five and six cards


Value = TypeVar("Value", float, NDArray[np.float64])


@public
@dataclass(frozen=True, eq=False)
class StartingHand(Generic[Value]):
    """How a hand fares before the flop, as `starting_hand` gives it.

    Each field is a float for one hand, and a `float64` array with the shape of the batch for many.

    Attributes
    ----------
    equity : float or numpy.ndarray
        Its share of the pot against one random hand. This is exact for four cards.
    percentile : float or numpy.ndarray
        The percentage of all hands that are better, so 0 is the best.

    Examples
    --------
    >>> round(of.starting_hand("JdTd9c8c").percentile, 1)
    16.4
    """

    equity: Value
    percentile: Value


@overload
def starting_hand(hole: OneSet, *, hilo: bool = ...) -> StartingHand[float]: ...
@overload
def starting_hand(hole: CardBatch, *, hilo: bool = ...) -> StartingHand[FloatArray]: ...
@overload
def starting_hand(
    hole: Cards, *, hilo: bool = ...
) -> StartingHand[float] | StartingHand[FloatArray]: ...
def starting_hand(
    hole: Cards, *, hilo: bool = False
) -> StartingHand[float] | StartingHand[FloatArray]:
    """Look up how a hand fares before the flop against a random hand of its size.

    Parameters
    ----------
    hole : cards
        One hand of four to six cards or a batch, in any form that `evaluate` takes.
    hilo : bool, default False
        Whether the game is hi-lo.

    Returns
    -------
    StartingHand
        The equity and the percentile of each hand.

    Raises
    ------
    CardError
        If a row is not a hand. The error names the row.

    Examples
    --------
    >>> round(of.starting_hand("AsAhKsKh").equity, 4)
    0.7068
    """
    game, hand = read_game(hilo, "standard"), plain_set(hole)
    if hand != BAD_SET and hand.bit_count() in HOLE_SIZES:  # a short way for one hand
        ranked = ranking_of(np.array([hand]), game._replace(hole_cards=hand.bit_count()), 2)
        return StartingHand(*(part.item() for part in ranked))
    cards = as_cards(hole, HAND)
    refuse_sizes(cards, sets := cards.sets(), HAND, HOLE_SIZES)
    sizes, found = np.bitwise_count(sets), np.empty((2, *sets.shape))
    for size in HOLE_SIZES:
        if (these := sizes == size).any():
            found[:, these] = ranking_of(sets[these], game._replace(hole_cards=size), 2)
    return StartingHand(*(found if cards.shape else found.tolist()))


class StartingTable(NamedTuple):
    """A table of starting hands. Classes that are equally good share a level."""

    levels: NDArray[Any]  # for each of `hand_classes`; higher is better
    values: FloatArray  # for each level
    percentiles: FloatArray  # for each level: the percentage of hands that are better


def ranking_of(hands: Sets, game: Game, seats: int) -> tuple[FloatArray, FloatArray]:
    """The values and percentiles of these hands, for a table of this size."""
    levels, values, percentiles = ranking(game.hole_cards, game.hilo, seats)
    found = levels[np.searchsorted(hand_classes(game.hole_cards), suit_patterns(hands))]
    return values[found], percentiles[found]


def in_band(start: float, stop: float, game: Game, seats: int) -> NDArray[np.bool_]:
    """By hand index: the hands from one percentile up to another, for a table of this size."""
    levels, _, percentiles = ranking(game.hole_cards, game.hilo, seats)
    inside = np.zeros(comb(DECK_SIZE, game.hole_cards), dtype=np.bool_)
    classes = hand_classes(game.hole_cards)[((start <= percentiles) & (percentiles < stop))[levels]]
    for hands in renamings(classes):
        inside[indexes_of(hands)] = True
    return inside


def table_name(hole_cards: int, hilo: bool, seats: int) -> str:
    game = "hilo" if hilo else "high"
    if seats > 2:
        return f"table-order.{seats}h.{game}.u16"
    return (
        f"starting-hands.{game}.csv"
        if hole_cards == 4
        else f"starting-hands.{hole_cards}.{game}.u16"
    )


@cache
def hand_classes(hole_cards: int) -> Sets:
    """The hands that differ in more than the names of their suits, ascending."""
    return every_pattern(hole_cards)


@cache
def ranking(hole_cards: int, hilo: bool, seats: int) -> StartingTable:
    content = read_checked(table_name(hole_cards, hilo, seats))
    if content.startswith(HEADER.encode()):
        values, levels = np.unique(_listed_equities(content), return_inverse=True)
    else:
        values, levels = np.arange(WHOLE_POT + 1) / WHOLE_POT, np.frombuffer(content, "<u2")
    return StartingTable(levels, values, percentiles_of(levels, hand_classes(hole_cards)))


def percentiles_of(levels: NDArray[Any], classes: Sets) -> FloatArray:
    """For each level, the percentage of hands whose class has a higher one."""
    alike = np.bincount(levels, sets_with(classes))
    return 100 * (alike.sum() - alike.cumsum()) / alike.sum()


def _listed_equities(content: bytes) -> FloatArray:
    """For each of `hand_classes`, from a file that names one class on a line."""
    cells = content.removeprefix(HEADER.encode()).replace(b",", b" ").split()
    names = np.frombuffer(b"".join(cells[::2]), np.uint8).reshape(len(cells) // 2, -1, 2)
    ids = RANK_VALUE[names[..., 0]] + SUIT_VALUE[names[..., 1]]
    order = np.argsort((1 << ids.astype(np.int64)).sum(axis=1))
    return np.array(cells[1::2], dtype=np.int64)[order] / QUARTER_POTS
