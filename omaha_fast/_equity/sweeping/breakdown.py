"""How a range hits a board, and how each part of it does against another range."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._cards.deck import BOARD_SIZES
from ..._cards.indexes import subsets_of
from ..._cards.spelling import text_of
from ..._inputs.faults import BOARD, read_set
from ..._lookup.game import read_game
from ..._pickles import public
from ..._reading.words import HIGH_WORDS, WORDS, sums_by_word, word_masks
from ..._runtime.threads import thread_count
from ..matchup import read_matchup
from ..tally import pot_size
from .swept import Duel


@public
@dataclass(frozen=True, eq=False, repr=False)
class Breakdown:
    """Dicts by word. The made hands share out the range; the draws and `nuts` overlap them."""

    share: dict[str, float]  # the weighted part of the range
    equity: dict[str, float] | None  # against `versus`; NaN where no hand has the word
    overall: float | None  # the equity of the whole range

    def __repr__(self) -> str:
        rows = [["", "share", "equity"][: 2 + (self.equity is not None)], *word_rows(self)]
        return "\n".join(
            f"{row[0]:<13}" + "".join(f"{cell:>9}" for cell in row[1:]) for row in rows
        )


def word_rows(result: Breakdown) -> list[list[str]]:
    """The words that occur, as the cells of a table."""
    rows = [[word, f"{share:.2%}"] for word, share in result.share.items() if share]
    if result.equity is None:
        return rows
    for row in rows:
        row.append("-" if math.isnan(result.equity[row[0]]) else f"{result.equity[row[0]]:.2%}")
    return [*rows, ["all", f"{1:.2%}", f"{result.overall:.2%}"]]


def breakdown(
    player: Any, board: Any, dead: Any = "", *, versus: Any = None, hilo: bool = False,
    rules: str = "standard", hole_cards: int | None = None, threads: int | None = None,
    progress: bool = False,
) -> Breakdown:  # fmt: skip
    """The part of a player's range that has each word on a board, and its exact equity `versus`.

    >>> round(breakdown("AA", "Ts9s4d").share["nfd"], 3)
    0.198
    """
    board = text_of(read_set(board, BOARD, BOARD_SIZES))
    players, threads = [player, "*" if versus is None else versus], thread_count(threads)
    matchup = read_matchup(players, board, dead, read_game(hilo, rules), hole_cards)
    # The shares are those of the range by itself, whatever cards the rival is known to hold.
    hands, weights = replace(matchup, seats=matchup.seats[:1]).hands(matchup.seats[0])
    masks = word_masks(hands, matchup.board, matchup.game)
    share = dict(zip(WORDS, (sums_by_word(masks, weights) / weights.sum()).tolist(), strict=True))
    share = {word: share[word] for word in (WORDS if hilo else HIGH_WORDS)}
    if versus is None:
        return Breakdown(share, None, None)

    duel = Duel(matchup, 0)
    played = duel.play(subsets_of(matchup.unseen, matchup.to_come), threads, progress)
    won, met = played.by_hand * duel.weights * [[1], [pot_size(2)]]
    masks = masks[np.searchsorted(hands, duel.hands)]
    with np.errstate(invalid="ignore"):
        equities = sums_by_word(masks, won) / sums_by_word(masks, met)
    return Breakdown(
        share, dict(zip(share, equities.tolist(), strict=False)), float(won.sum() / met.sum())
    )
