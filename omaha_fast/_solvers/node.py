"""What a `Terminal` prepares: the two players' hands in one field, and its order on each runout."""

from math import comb

import numpy as np

from .._cards.deck import FULL_BOARD
from .._cards.indexes import subsets_of
from .._cards.sets import Sets, SetsOut
from .._compile.arguments import Ints, IntsOut
from .._compile.kernels import kernel
from .._lookup.game import Game
from .._sweeping.bundles import SLOTS
from .._sweeping.field import Field, Ranking, has_low
from .._sweeping.fixed_point import Side
from .subsets import NO_TWIN, Subsets, find_subsets

PREPARED_BYTES = 256e6  # for the rankings of all runouts; beyond it each call ranks them again


class TerminalNode:
    """The field holds each hand once: the hands first, and then the other rivals.

    So the sums of a sweep can end with the hands' slots, and the other rivals read nothing.
    """

    def __init__(self, board: int, deck: int, game: Game, hands: Sets, rivals: Sets | None) -> None:
        self.board, self.game = board, game
        places, sets = _that_can_be_held(hands, deck)
        if rivals is None:
            self.field = Field(sets, game)
            self.hands = self.rivals = Side(places, sets, self.field.slots)
            self._twins = places
        else:
            rival_places, rival_sets = _that_can_be_held(rivals, deck)
            self.field, numbers = _one_field(sets, rival_sets, game)
            self.hands = Side(places, sets, self.field.slots[: len(sets)])
            self.rivals = Side(rival_places, rival_sets, self.field.slots[numbers])
            self._twins, both = np.full(len(sets), NO_TWIN), numbers < len(sets)
            self._twins[numbers[both]] = rival_places[both]
        bundle_count = int(self.hands.slots[-1]) // SLOTS + 1 if len(sets) else 0
        self.hand_bundles = self.field.all_tied.bundles[:bundle_count]
        self.hand_slot_count = SLOTS * bundle_count
        self._subsets: Subsets | None = None

        to_come = FULL_BOARD - board.bit_count()
        self.is_river = not to_come
        self.runouts: list[int] = subsets_of(deck, to_come).tolist()
        self.runouts_of_a_pair = comb(deck.bit_count() - 2 * game.hole_cards, to_come)
        size = len(self.runouts) * self.field.all_tied.bundles.nbytes * (1 + game.hilo)
        keep = self.is_river or size <= PREPARED_BYTES
        self._prepared = {runout: self._rank(runout) for runout in self.runouts if keep}

    def rankings(self, runout: int) -> list[Ranking]:
        """One ranking for the whole pot, or one for each half."""
        return self._prepared.get(runout) or self._rank(runout)

    def subsets(self) -> Subsets:
        """Found at the first fold, as many nodes see only showdowns."""
        if self._subsets is None:
            self._subsets = find_subsets(self.hands, self.rivals, self._twins, self.game.hole_cards)
        return self._subsets

    def _rank(self, runout: int) -> list[Ranking]:
        """Where neither hand has a low, the low half goes by the high scores too."""
        board = self.board | runout
        by_high = self.field.ranked(board)
        if self.game.hilo and has_low(board):
            return [by_high, self.field.ranked(board, by_low=True)]
        return [by_high]


def _that_can_be_held(listed: Sets, deck: int) -> tuple[Ints, Sets]:
    """Their places in the list, and their sets, ascending."""
    places, sets = np.empty(len(listed), np.int64), np.empty(len(listed), np.int64)
    count = keep_within(listed, deck, places, sets)
    places, sets = places[:count], sets[:count]
    if (sets[1:] > sets[:-1]).all():
        return places, sets
    order = np.argsort(sets)
    return places[order], sets[order]


@kernel
def keep_within(listed: Sets, deck: int, places: IntsOut, sets: SetsOut) -> int:
    """Return how many hands have only cards of the deck."""
    count = 0
    for place in range(len(listed)):
        places[np.uint64(count)], sets[np.uint64(count)] = place, listed[place]
        count += (listed[place] & ~deck) == 0
    return count


def _one_field(hands: Sets, rivals: Sets, game: Game) -> tuple[Field, Ints]:
    """The field, and the number of each rival in it."""
    numbers = np.searchsorted(hands, rivals)
    others = np.append(hands, 0)[numbers] != rivals
    numbers[others] = len(hands) + np.arange(np.count_nonzero(others))
    return Field(np.concatenate([hands, rivals[others]]), game), numbers
