"""Print each player's winnings beside what their all-ins were worth. It needs pokerkit.

Usage: python examples/all_in_value.py [FILE...], for files of Omaha hands in the PHH format:
.phh for one hand, .phhs for several. Amounts are whole cents, and rake is left out.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from pokerkit import HandHistory

import omaha_fast as of

SAMPLE = Path(__file__).with_name("sample_hands.phhs")
HILO = {"PO": False, "FO/8": True}  # by the names of PHH's Omaha variants
CENTS = 100


def results(history: HandHistory) -> tuple[np.ndarray, np.ndarray]:
    """What each seat won, and its expectation when the betting ended."""
    if history.variant not in HILO:
        raise ValueError(f"{history.variant} is not Omaha")
    hands, bets = [None] * len(history.starting_stacks), None
    for state, action in history.state_actions:
        for seat, cards in enumerate(state.hole_cards):
            if cards and all(cards):  # an unknown card is false
                hands[seat] = list(cards)
        if bets is None or re.match(r"p\d+ (f|cc|cbr)\b", action or ""):  # blinds may be all
            board, folded = list(state.get_board_cards(0)), [not live for live in state.statuses]
            bets = [round(-CENTS * payoff) for payoff in state.payoffs]
    if state.status:
        raise ValueError("the history stops before the hand ends")
    won = np.array(state.payoffs, dtype=float)
    live = [hand for hand, gone in zip(hands, folded, strict=True) if not gone]
    if len(live) < 2 or len(board) == 5 or None in live:  # no luck was left, or it is unknown
        return won, won
    back = of.expected_payouts(hands, board, bets, folded=folded, hilo=HILO[history.variant])
    return won, (back - bets) / CENTS


def main(paths: list[Path]) -> None:
    totals = defaultdict(lambda: np.zeros(3))
    for path in paths:
        with path.open("rb") as file:
            several = path.suffix == ".phhs"
            histories = list(HandHistory.load_all(file)) if several else [HandHistory.load(file)]
        for number, history in enumerate(histories, start=1):
            try:
                outcome = results(history)
            except ValueError as error:
                print(f"{path}: skipped hand {number}: {error}", file=sys.stderr)
                continue
            for seat, (won, expected) in enumerate(zip(*outcome, strict=True)):
                name = history.players[seat] if history.players else f"seat {seat + 1}"
                totals[name] += 1, won, expected
    print(f"{'player':<16}{'hands':>6}{'won':>12}{'expected':>12}{'luck':>12}")
    for name, (hands, won, expected) in sorted(totals.items()):
        print(f"{name:<16}{hands:>6.0f}{won:>+12.2f}{expected:>+12.2f}{won - expected:>+12.2f}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [SAMPLE])
