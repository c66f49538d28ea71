import re
import runpy
from pathlib import Path

import numpy as np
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


def test_all_in_value(capsys):
    pokerkit = pytest.importorskip("pokerkit")
    example = runpy.run_path(EXAMPLES / "all_in_value.py")
    with example["SAMPLE"].open("rb") as file:
        turn, preflop, no_showdown = map(example["results"], pokerkit.HandHistory.load_all(file))
    assert np.allclose(turn, [[-1, -100, 101], [-1, 201 * 35 / 40 - 100, 201 * 5 / 40 - 100]])
    assert np.allclose(no_showdown, [[-1, -7, 8]] * 2)
    main_pot = 21 * np.array([0.43021057, 0.35315984, 0.21662959])
    side_pot = 87 * of.equity(["AsAhKsKh", "JdTd9c8c"], dead="7s6h5d4c").equity
    assert np.allclose(preflop[1], main_pot + np.append(side_pot, 0) - np.array([50.5, 50.5, 7]))
    example["main"]([example["SAMPLE"]])
    assert re.search(r"North +3 +\+6.00 +-10.45 +\+16.45", capsys.readouterr().out)


def test_all_in_from_the_blind_and_a_history_that_stops(tmp_path, capsys):
    pytest.importorskip("pokerkit")
    hand = """variant = "PO"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 1]
actions = ["d dh p1 AsAhKsKh", "d dh p2 JdTd9c8c", {}]
"""
    ending = '"p1 sm AsAhKsKh", "p2 sm JdTd9c8c", "d db 2c3h4d", "d db 9d", "d db 9h"'
    (tmp_path / "a.phhs").write_text(f"[1]\n{hand.format(ending)}[2]\n{hand.format('')}")
    runpy.run_path(EXAMPLES / "all_in_value.py")["main"]([tmp_path / "a.phhs"])
    printed, noted = capsys.readouterr()
    assert re.search(r"seat 1 +1 +-1.00 +\+0.23", printed) and "skipped hand 2" in noted
