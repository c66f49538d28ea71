"""A newcomer's usual mistakes get an error that says what to write, and that advice works."""

from pathlib import Path

import pandas as pd
import pytest

import omaha_fast as of


def test_boards_that_lack_an_axis_for_the_seats():
    hands, boards = of.deal(4, players=3, seed=1)
    with pytest.raises(of.CardError, match=r"add an axis with \[:, None\]"):
        of.evaluate(hands, boards)
    assert of.evaluate(hands, boards[:, None])[2, 1] == of.evaluate(hands[2, 1], boards[2])
    with pytest.raises(of.CardError, match=r"of shape \(2,\)$"):
        of.evaluate(hands, boards[:2])


def test_a_bad_row_and_then_its_empty_score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("hole,board\nAsKsQd2c,5s6sTdJdQc\nAsKsQd2c,\n")
    with pytest.raises(of.FileError, match=r"line 3: .*on_error='keep'"):
        of.evaluate_file("in.csv", "out.csv")
    of.evaluate_file("in.csv", "out.csv", on_error="keep")
    column = pd.read_csv("out.csv").score
    with pytest.raises(ValueError, match=r"floats; .* column\.dropna\(\)\.astype\(int\)$"):
        of.describe(column)
    assert of.describe(column.dropna().astype(int)).tolist() == ["A HIGH STRAIGHT"]


def test_a_range_as_the_reach():
    rivals = of.Range("AsAhKsKh@50")
    node = of.Terminal("Qs7d2h9sTs", ["QhQd3c3d"], rivals=rivals)
    with pytest.raises(TypeError, match=r"pass its \.weights"):
        node.fold(rivals)
    assert node.fold(rivals.weights).tolist() == [0.5]
