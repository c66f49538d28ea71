"""Solve the turn and the river between two ranges, by CFR+ with one bet size and no raises.

Usage: python examples/river_solver.py [BOARD [FIRST_RANGE SECOND_RANGE [STEPS]]]

BOARD has four cards, or five to solve the river alone. A turn takes about 20 kB for each hand.
"""

import sys
from typing import NamedTuple

import numpy as np

import omaha_fast as of

POT = 1.0  # in the middle at the start
BET = 0.75  # as a part of the pot
# A street's history is a string of check (k), bet (b), fold (f) and call (c), by each in turn.
ACTIONS = {"": "kb", "k": "kb", "b": "fc", "kb": "fc"}


class Spot(NamedTuple):
    """A place in the tree."""

    river: int | None = None  # the card that was dealt after BOARD
    earlier: str = ""  # the history before that card
    history: str = ""
    stake: float = 0.0  # what each player has put in, apart from a bet that is not yet called

    def after(self, action: str) -> "Spot":
        called = BET * (POT + 2 * self.stake) if action == "c" else 0
        return self._replace(history=self.history + action, stake=self.stake + called)


class Solver:
    """A player's weights, values and strategies have an entry for each of that player's hands."""

    def __init__(self, board: str, ranges: list[of.Range]) -> None:
        shown = of.parse_cards(board).tolist()
        if len(shown) not in (4, 5):
            raise ValueError(f"the board must have four or five cards, not {len(shown)}")
        self.hands = [held.hands for held in ranges]
        self.weights = [held.weights for held in ranges]
        self.rivers = [card for card in range(52) if card not in shown] if len(shown) == 4 else []
        self.rivers_of_a_pair = len(self.rivers) - 2 * ranges[0].hole_cards
        self.nodes = {river: self.both_views([*shown, river]) for river in self.rivers}
        self.nodes[None] = self.both_views(shown)
        # By spot, with a row for each action.
        self.regrets: dict[Spot, np.ndarray] = {}
        self.played: dict[Spot, np.ndarray] = {}

    def both_views(self, board: list[int]) -> list[of.Terminal]:
        first, second = self.hands
        return [of.Terminal(board, first, rivals=second), of.Terminal(board, second, rivals=first)]

    def iterate(self, step: int) -> None:
        for player in (0, 1):
            self.values(Spot(), player, self.weights[1 - player], step)

    def exploitability(self) -> float:
        """What a best response gains against the average strategies, as a part of the pot."""
        first, second = self.weights
        best = first @ self.values(Spot(), 0, second) + second @ self.values(Spot(), 1, first)
        pairs = first @ self.nodes[None][0].fold(second)
        return (best / pairs - POT) / (2 * POT)

    def values(self, spot: Spot, player: int, reach: np.ndarray, step: int = 0) -> np.ndarray:
        """The chips that each of a player's hands wins against the rival's `reach`.

        With a `step` number this is a step of CFR+. Without, it is a best response to the average.
        """
        if spot.history not in ACTIONS:
            return self.end_of_street(spot, player, reach, step)
        acting = len(spot.history) % 2
        if spot not in self.regrets:
            self.regrets[spot], self.played[spot] = np.zeros((2, 2, len(self.hands[acting])))
        strategy = normalised(self.regrets[spot] if step else self.played[spot])
        following = [spot.after(action) for action in ACTIONS[spot.history]]
        if acting != player:
            reaches = strategy * reach
            self.played[spot] += step * reaches
            branches = zip(following, reaches, strict=True)
            return sum(self.values(child, player, part, step) for child, part in branches)
        by_action = np.array([self.values(child, player, reach, step) for child in following])
        if not step:
            return by_action.max(axis=0)
        mean = (strategy * by_action).sum(axis=0)
        self.regrets[spot][:] = np.maximum(self.regrets[spot] + by_action - mean, 0)
        return mean

    def end_of_street(self, spot: Spot, player: int, reach: np.ndarray, step: int) -> np.ndarray:
        node = self.nodes[spot.river][player]
        if spot.history.endswith("f"):
            wins = len(spot.history) % 2 == player
            return node.values(reach, pot=0, stake=-(POT + spot.stake) if wins else spot.stake)
        if spot.river is None and self.rivers:
            # A river's node gives 0 to the hands that hold that card, and leaves out such rivals.
            dealt = [Spot(river, spot.history, "", spot.stake) for river in self.rivers]
            total = sum(self.values(child, player, reach, step) for child in dealt)
            return total / self.rivers_of_a_pair
        return node.values(reach, pot=POT + 2 * spot.stake, stake=spot.stake)


def normalised(amounts: np.ndarray) -> np.ndarray:
    total = amounts.sum(axis=0)
    return np.divide(amounts, total, out=np.full_like(amounts, 0.5), where=total > 0)


def main(board: str = "Qs7d2h9s", first: str = "2%", second: str = "4%", steps: str = "64") -> None:
    solver = Solver(board, [of.Range(text, board=board) for text in (first, second)])
    sizes = " against ".join(f"{len(hands):,}" for hands in solver.hands)
    print(f"{sizes} hands on {board}, with bets of {BET:.0%} of the pot")
    for step in range(1, int(steps) + 1):
        solver.iterate(step)
        if step.bit_count() == 1 or step == int(steps):
            print(f"step {step:>4}: exploitable for {solver.exploitability():.3%} of the pot")
    bets = np.average(normalised(solver.played[Spot()])[1], weights=solver.weights[0])
    print(f"The first player bets {bets:.1%} of their range.")


if __name__ == "__main__":
    print(__doc__) if {"-h", "--help"} & {*sys.argv} else main(*sys.argv[1:])
