"""The equity of each hand in two ranges."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._cards.indexes import subsets_of
from ..._cards.sets import as_ids
from ..._compile.arguments import Floats
from ..._dealing.streams import Seed, stream_key
from ..._lookup.game import read_game
from ..._pickles import public
from ..._runtime.checks import check_count
from ..matchup import read_matchup
from ..tally import pot_size
from . import swept


@public
@dataclass(frozen=True, eq=False)
class HandEquities:
    """One player's hands, best first, each against the other player's whole range."""

    player: str
    hands: NDArray[np.uint8]
    equity: Floats
    weights: Floats  # the chance of holding each hand, card removal included; sums to 1
    exact: bool  # False if only a sample of the runouts was played


def equity_by_hand(
    players: Iterable[Any],
    board: Any = "",
    dead: Any = "",
    *,
    hilo: bool = False,
    rules: str = "standard",
    hole_cards: int | None = None,
    runouts: int = 2000,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
    names: Iterable[str] | None = None,
) -> tuple[HandEquities, HandEquities]:
    """The equity of every hand of two players.

    If more than `runouts` boards can come, as before the flop, that many are sampled.

    >>> aces, _ = equity_by_hand(["AsAh", "QsQhJsJh"], "Qc7d2h3s9c")
    >>> len(aces.hands), float(aces.equity[0])
    (820, 0.0)
    """
    runouts, key = check_count("runouts", runouts), stream_key(seed)
    matchup = read_matchup(players, board, dead, read_game(hilo, rules), hole_cards, names=names)
    if len(matchup.seats) != 2:
        raise ValueError(f"equity by hand is for two players, not {len(matchup.seats)}")
    boards = subsets_of(matchup.unseen, matchup.to_come)
    exact = len(boards) <= runouts
    if not exact:
        boards = np.random.default_rng(key).choice(boards, runouts, replace=False)

    def curve(seat: int) -> HandEquities:
        duel = swept.Duel(matchup, seat)
        won, met = duel.play(boards, threads, progress).by_hand
        live = np.flatnonzero(met > 0)
        equities = won[live] / (met[live] * pot_size(2))
        best_first = np.argsort(-equities, kind="stable")
        live, chances = live[best_first], duel.weights * met
        hands = as_ids(duel.hands[live], matchup.game.hole_cards)
        label = matchup.seats[seat].label
        return HandEquities(
            label, hands, equities[best_first], chances[live] / chances.sum(), exact
        )

    return curve(0), curve(1)
