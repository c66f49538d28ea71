import re
import runpy
from pathlib import Path

import pytest

import omaha_fast as of

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_river_solver_converges(capsys):
    assert len((EXAMPLES / "river_solver.py").read_text().splitlines()) < 100
    runpy.run_path(EXAMPLES / "river_solver.py")["main"](
        "Qs7d2h9sTs", "AA$ds,JJ8", "KK$ds,QQJ", 300
    )
    falling = [float(found) for found in re.findall(r"for (\S+)%", capsys.readouterr().out)]
    assert falling[0] > 5 and falling[3] > falling[6] > falling[-1] and 0 <= falling[-1] < 0.1


def test_the_river_solver_finds_the_textbook_bluffs():
    """The nuts or nothing, against a hand that beats only a bluff."""
    example, board = runpy.run_path(EXAMPLES / "river_solver.py"), "Qs7d2h9sTs"
    ranges = [of.Range("KsJs3c3d,4c4d5c5d"), of.Range("AcAd6c6d")]
    solver = example["Solver"](board, ranges)
    for number in range(1, 1001):
        solver.iterate(number)
    place = of.format_cards(solver.node.hands).tolist().index
    bet, pot = example["BET"], example["POT"]
    bluffs = example["normalised"](solver.played[""])[1, place("5d5c4d4c")]
    calls = example["normalised"](solver.played["b"])[1, place("AdAc6d6c")]
    assert (bluffs, calls) == pytest.approx((bet / (pot + bet), pot / (pot + bet)), abs=0.01)
