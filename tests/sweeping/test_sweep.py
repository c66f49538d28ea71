"""The sweep over every hand, and its fixed point with weights of very different sizes."""

from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose

import omaha_fast as of
from omaha_fast._sweeping.fixed_point import Side, rounded_off

RIVER = "Qs7d2h9sTs"


def test_light_rivals_count_where_a_hand_blocks_the_heavy_ones():
    node, ours = of.Terminal(RIVER), of.hand_index("AsAhKd3c")
    heavy = (node.hands == of.parse_cards("As")[0]).any(axis=1)
    reach = np.where(heavy, np.random.default_rng(1).random(len(heavy)), 1e-12)
    assert node.fold(reach)[ours] == pytest.approx(1e-12 * comb(43, 4), rel=1e-9)
    equity = node.showdown(reach)[ours] / node.fold(reach)[ours]
    assert equity == pytest.approx(of.hand_strength("AsAhKd3c", RIVER), rel=1e-9)


def floored(floor, heavy):
    reach = np.full(270_725, floor)
    reach[of.hand_index(list(heavy))] = list(heavy.values())
    return reach


QUADS = dict.fromkeys(["AsAhAdAc", "KsKhKdKc", "JsJhJdJc", "8s8h8d8c"], 1)


def test_what_many_light_rivals_lose_to_rounding_does_not_add_up():
    found = of.Terminal("Qs7d2h9d3c").fold(floored(1e-13, QUADS | {"6s6h6d6c": 3e-4}))
    expected = 3e-4 + 1e-13 * (comb(43, 4) - 1)
    assert found[of.hand_index("AsKsJs8s")] == pytest.approx(expected, rel=1e-9)


def test_the_runout_may_block_the_last_heavy_rival():
    rival = of.Range.from_weights(floored(1e-13, QUADS | {"6s6h6d6c": 1, "QhQd4c4d": 1e-12}))
    found = of.equity_by_card([of.Range("AsKsJs8s"), rival], "Qs7d2h9d")["6s"][0]
    assert found == pytest.approx(of.hand_strength("AsKsJs8s", "Qs7d2h9d6s"), rel=1e-3)


@pytest.mark.parametrize(
    ("board", "hole_cards", "hilo"), [("4s7s2h9s", 4, True), ("As2s3s7d7h", 5, True)]
)
def test_all_hands_against_all_equal_hand_strength(board, hole_cards, hilo):
    node = of.Terminal(board, hole_cards=hole_cards, hilo=hilo)
    reach, hands = (
        np.ones(len(node.hands), np.float32),
        of.deal(40, hole_cards=hole_cards, dead=board, seed=1)[0],
    )
    values, rows = node.showdown(reach, threads=2), of.hand_index(hands)
    assert_allclose(
        values[rows] / node.fold(reach)[rows], of.hand_strength(hands, board, hilo=hilo), 1e-12
    )


@pytest.mark.filterwarnings("error")
def test_weights_that_outgrow_their_unit_give_no_warning():
    """As when another thread refills them between a rounding and what it left."""
    side = Side(np.arange(1), np.array([0b1111]), np.arange(1))
    left = rounded_off(np.array([1e300]), unit=1e-300, lost=1.0, side=side, blockers=4)
    assert not np.isfinite(left).any()
