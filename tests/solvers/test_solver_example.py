"""examples/river_solver.py against the textbook, and against a game played out pair by pair."""

import re
import runpy
from pathlib import Path

import numpy as np
import oracle
import pytest

import omaha_fast as of

EXAMPLE = runpy.run_path(Path(__file__).parents[2] / "examples" / "river_solver.py")
Solver, Spot, BET, POT = (EXAMPLE[name] for name in ("Solver", "Spot", "BET", "POT"))
TURN, RIVER = "Qs7d2h9s", "Qs7d2h9sTs"


@pytest.mark.parametrize(
    ("board", "steps", "at_last"),
    [(RIVER, 300, 0.1), pytest.param(TURN, 32, 2, marks=pytest.mark.slow)],
)
def test_exploitability_falls(board, steps, at_last, capsys):
    EXAMPLE["main"](board, "AAK$ds,JJ8$ds", "KKA$ds,QQJ", steps)
    falling = [float(found) for found in re.findall(r"for (\S+)%", capsys.readouterr().out)]
    assert falling[0] > 5 and falling[0] > falling[2] > falling[4] > falling[-1]
    assert 0 <= falling[-1] < at_last


def test_it_finds_the_textbook_bluffs():
    """The nuts or nothing, against a hand that beats only a bluff."""
    solver = Solver(RIVER, [of.Range("KsJs3c3d,4c4d5c5d"), of.Range("AcAd6c6d")])
    for step in range(1, 1001):
        solver.iterate(step)
    nothing = of.format_cards(solver.hands[0]).tolist().index("5d5c4d4c")
    bluffs = EXAMPLE["normalised"](solver.played[Spot()])[1, nothing]
    calls = EXAMPLE["normalised"](solver.played[Spot(history="b")])[1, 0]
    assert (bluffs, calls) == pytest.approx((BET / (POT + BET), POT / (POT + BET)), abs=0.01)


@pytest.mark.slow
def test_a_draw_with_open_cards_gets_its_equity_of_a_called_turn_bet():
    """With one hand each nothing is hidden, so nobody pays off a river bet."""
    ranges, board = [of.Range("AcAd6c6d"), of.Range("KsJs8c8d")], of.parse_cards(TURN).tolist()
    hands = [held.hands[0].tolist() for held in ranges]
    rivers = set(range(52)) - {*board, *hands[0], *hands[1]}
    equity = np.mean([oracle.shares(hands, [*board, river], False)[1] for river in rivers])
    called = equity * (POT + 2 * BET) - BET
    solver = Solver(TURN, ranges)
    for step in range(1, 21):
        solver.iterate(step)
    assert 0 < called < equity < 0.5  # so the aces bet, and the draw calls
    assert solver.values(Spot(), 1, np.ones(1))[0] == pytest.approx(called, abs=0.02)
    assert 0 <= solver.exploitability() < 0.02
