"""Solve a river with one bet size, by CFR+ over whole four-card ranges.

Usage: python examples/river_solver.py [BOARD [FIRST_RANGE SECOND_RANGE [STEPS]]]
"""

import sys

import numpy as np

import omaha_fast as of

POT, BET = 1.0, 0.75
# A history is a string of check (k), bet (b), fold (f) and call (c). The players act in turn.
ACTIONS = {"": "kb", "k": "kb", "b": "fc", "kb": "fc"}


class Solver:
    """Every array has an entry for each hand of the node."""

    def __init__(self, board: str, ranges: list[of.Range]) -> None:
        self.node = of.Terminal(board, ranges[0] | ranges[1])
        self.ranges = [held.dense()[of.hand_index(self.node.hands)] for held in ranges]
        shape = (2, len(self.node.hands))
        self.regrets = {history: np.zeros(shape) for history in ACTIONS}
        self.played = {history: np.zeros(shape) for history in ACTIONS}

    def iterate(self, number: int) -> None:
        for player in (0, 1):
            self.values("", player, self.ranges[1 - player], weight=number)

    def exploitability(self) -> float:
        """What a best response gains against the average strategies, as a part of the pot."""
        first, second = self.ranges
        best = first @ self.values("", 0, second) + second @ self.values("", 1, first)
        return (best / (first @ self.node.fold(second)) - POT) / (2 * POT)

    def values(self, history: str, player: int, reach: np.ndarray, weight: int = 0) -> np.ndarray:
        """The chips that each of a player's hands wins against the rival's `reach`.

        With a `weight` this is a step of CFR+. Without, it is the best response to the average.
        """
        if history not in ACTIONS:
            return self.payoffs(history, player, reach)
        strategy = normalised((self.regrets if weight else self.played)[history])
        following = [history + action for action in ACTIONS[history]]
        if len(history) % 2 != player:
            self.played[history] += weight * strategy * reach
            branches = zip(following, strategy * reach, strict=True)
            return sum(self.values(child, player, part, weight) for child, part in branches)
        by_action = np.array([self.values(child, player, reach, weight) for child in following])
        if not weight:
            return by_action.max(axis=0)
        mean = (strategy * by_action).sum(axis=0)
        self.regrets[history] = np.maximum(self.regrets[history] + by_action - mean, 0)
        return mean

    def payoffs(self, history: str, player: int, reach: np.ndarray) -> np.ndarray:
        if history.endswith("f"):
            wins = len(history) % 2 == player
            return self.node.values(reach, pot=0, stake=-POT if wins else 0)
        bet = 0 if history == "kk" else BET
        return self.node.values(reach, pot=POT + 2 * bet, stake=bet)


def normalised(amounts: np.ndarray) -> np.ndarray:
    total = amounts.sum(axis=0)
    return np.divide(amounts, total, out=np.full_like(amounts, 0.5), where=total > 0)


def main(board: str = "Qs7d2h9sTs", first: str = "*", second: str = "*", steps: str = "64") -> None:
    solver = Solver(board, [of.Range(text, board=board) for text in (first, second)])
    print(f"{len(solver.node.hands):,} hands on {board}, with a bet of {BET / POT:.0%} of the pot")
    for number in range(1, int(steps) + 1):
        solver.iterate(number)
        if number.bit_count() == 1 or number == int(steps):
            print(f"step {number:>4}: exploitable for {solver.exploitability():.3%} of the pot")
    bets = np.average(normalised(solver.played[""])[1], weights=solver.ranges[0])
    print(f"The first player bets {bets:.1%} of their range.")


if __name__ == "__main__":
    print(__doc__) if {"-h", "--help"} & {*sys.argv} else main(*sys.argv[1:])
