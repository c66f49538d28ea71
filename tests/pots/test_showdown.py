"""Who wins a showdown, and what share of the pot."""

import json

import numpy as np
import oracle
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize(
    ("players", "hole_cards", "board_cards"), [(1, 4, 5), (2, 6, 4), (6, 5, 5), (12, 4, 3)]
)
def test_showdown_equals_the_oracles(hilo, players, hole_cards, board_cards):
    hands, board = of.deal(
        60, players=players, hole_cards=hole_cards, board_cards=board_cards, seed=5
    )
    result = of.showdown(hands, board, hilo=hilo)
    expected = [
        oracle.shares(*table, hilo) for table in zip(hands.tolist(), board.tolist(), strict=True)
    ]
    np.testing.assert_allclose(result.shares, np.array(expected, dtype=float), atol=1e-15)
    assert_array_equal(result.high, of.evaluate(hands, board[:, None]), strict=True)
    assert_array_equal(result.low, of.evaluate_low(hands, board[:, None]) if hilo else None)


def test_showdown_shapes_and_faults():
    table = ["As2sKdKh", "Ad2d9c9h"]
    assert of.showdown(table, "3c4h8sKsQc", hilo=True).shares.tolist() == [0.75, 0.25]
    assert of.showdown(table, ["3c4h8s", "9s9dQc"]).shares.tolist() == [[1, 0], [0, 1]]
    assert of.showdown(np.zeros((0, 2, 4), int), "3c4h8s").shares.shape == (0, 2)
    for hands, cause in [
        ([table, ["As2sKdKh", "As2d9c9h"]], "row 1: As is in both player 1's hand and player 2's"),
        (["As2sKdKh", "Ad2d9c9hTh"], "one size"),
        (["As2sKdKh", "Ad"], "player 2's hand has 1 card"),
        ("As2sKdKh", "list of hands"),
        ([], "hand"),
    ]:
        with pytest.raises(of.CardError, match=cause):
            of.showdown(hands, "3c4h8s")


def test_real_showdowns_pay_the_same_players(samples):
    records = [json.loads(line) for line in (samples / "showdowns.jsonl").read_text().splitlines()]
    assert records
    for record in records:
        result = of.showdown(record["hands"], record["board"], hilo=record["game"] != "high")
        halves = [seats for seats in (record["high_winners"], record["low_winners"]) if seats]
        paid = [
            sum((seat in half) / len(half) for half in halves) / len(halves)
            for seat in range(len(record["hands"]))
        ]
        assert result.shares.tolist() == pytest.approx(paid)
