"""Which Omaha is played."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import HOLE_SIZES
from .._runtime.checks import check_count, check_flag
from .._runtime.errors import OptionError, quoted
from .tables import check_rules, folded, held_tables


class Game(NamedTuple):
    """Public calls make one with `read_game`; nothing below them checks it again."""

    hilo: bool = False
    rules: str = "standard"
    hole_cards: int = 4  # a batch of known hands goes by its own rows instead

    @property
    def tables(self) -> np.void:
        return folded(self.rules)

    @property
    def holder(self) -> NDArray[np.void]:
        return held_tables(self.rules)


_USUAL = Game()


def read_game(hilo: bool = False, rules: str = "standard", hole_cards: int = 4) -> Game:
    if hilo is False and rules is _USUAL.rules and hole_cards is _USUAL.hole_cards:
        return _USUAL  # in no time, for calls that take microseconds
    return Game(check_flag("hilo", hilo), check_rules(rules), check_hole_cards(hole_cards))


def check_hole_cards(hole_cards: int) -> int:
    if check_count("hole_cards", hole_cards, least=0) not in HOLE_SIZES:
        raise OptionError(f"hole_cards must be 4, 5 or 6, not {quoted(hole_cards)}")
    return int(hole_cards)
