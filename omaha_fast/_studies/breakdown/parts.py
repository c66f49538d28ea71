"""The totals of each part of the first player's range: swept, counted or sampled.

Totals have a row for the whole range, and then one for each word. They are in the tally's columns,
of which only those for the equity and its error are filled.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK_SIZE
from ..._cards.indexes import indexes_of, subsets_of
from ..._cards.sets import Sets, as_sets
from ..._compile.arguments import Floats
from ..._equity.counting import counted
from ..._equity.engines import check_work
from ..._equity.matchup import Matchup
from ..._equity.result import Totals
from ..._equity.sampling.sampled import sample
from ..._equity.sampling.trials import Trials
from ..._equity.sweeping.swept import Duel, runout_cost
from ..._equity.tally import COLUMNS, DEALS, SHARE, SHARE_SQUARED
from ..._lookup.game import Game
from ..._made_hands.words import HIGH_WORDS, WORDS, word_masks

WHOLE = 0  # the row of the whole range
Kinds = NDArray[np.uint16]


class Parts:
    """A range's hands, ascending, by kind. The hands of one kind have the same words."""

    def __init__(self, hands: Sets, board: int, game: Game) -> None:
        self.hands, self.words = hands, WORDS if game.hilo else HIGH_WORDS
        masks = word_masks(hands, board, game)
        distinct = np.unique(masks)
        self.kinds: Kinds = np.searchsorted(distinct, masks).astype(np.uint16)
        has_word = [(distinct >> WORDS.index(word)) & 1 for word in self.words]
        self.members = np.array([np.ones(len(distinct)), *has_word])  # [row, kind]

    def kinds_of(self, hands: Sets) -> Kinds:
        return self.kinds[np.searchsorted(self.hands, hands)]

    def sums(self, kinds: Kinds, values: Floats | None) -> Floats:
        """Each row's sum of the values of hands of these kinds; for None, their number."""
        return self.members @ np.bincount(kinds, values, minlength=self.members.shape[1])


def swept_parts(matchup: Matchup, parts: Parts, threads: int, progress: bool) -> Totals:
    """Exact, against one rival."""
    runouts = subsets_of(matchup.unseen, matchup.to_come)
    check_work(len(runouts) * runout_cost(matchup, 0))
    duel = Duel(matchup, 0)
    won, met = duel.play(runouts, threads, progress).by_hand * duel.weights
    columns, kinds = np.zeros((len(parts.members), COLUMNS)), parts.kinds_of(duel.hands)
    columns[:, SHARE], columns[:, DEALS] = parts.sums(kinds, won), parts.sums(kinds, met)
    return Totals(columns, duel.seatings * matchup.runouts)


def counted_parts(matchup: Matchup, parts: Parts, threads: int, progress: bool) -> Totals:
    """Exact, against any number of rivals: a count for each kind of hand."""
    hands, weights = matchup.hands(matchup.seats[0])
    kinds = parts.kinds_of(hands)
    present, sizes = np.unique(kinds, return_counts=True)
    costs = [counted.cost_of_lists(matchup, [size, *matchup.sizes[1:]]) for size in sizes.tolist()]
    check_work(sum(costs))
    rivals = [matchup.hands(seat) for seat in matchup.seats[1:]]
    by_kind, deals = np.zeros((parts.members.shape[1], COLUMNS)), 0
    for kind in present:
        ours = hands[kinds == kind], weights[kinds == kind]
        totals = counted.count_lists(matchup, [ours, *rivals], threads, progress)
        by_kind[kind] = totals.columns[0]
        deals += totals.deals
    return Totals(parts.members @ by_kind, deals)


def sampled_parts(
    matchup: Matchup, parts: Parts, trials: int, key: int, threads: int, progress: bool
) -> Totals:
    kind_by_index = np.zeros(comb(DECK_SIZE, matchup.game.hole_cards), dtype=np.uint16)
    kind_by_index[indexes_of(parts.hands)] = parts.kinds

    def add_up(played: Trials) -> Floats:
        kinds = kind_by_index[indexes_of(as_sets(played.hands[0]))]
        kinds, shares = np.broadcast_to(kinds, played.size), played.shares(0)
        weights = played.weights if len(played.weights) else None
        won = shares if weights is None else shares * weights
        columns = np.zeros((len(parts.members), COLUMNS))
        columns[:, DEALS] = parts.sums(kinds, weights)
        columns[:, SHARE] = parts.sums(kinds, won)
        columns[:, SHARE_SQUARED] = parts.sums(kinds, won * shares)
        return columns

    return sample(matchup, trials, key, threads, progress, add_up)
