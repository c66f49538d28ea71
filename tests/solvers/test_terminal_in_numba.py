"""`jit.values` against `Terminal.values`, inside `prange` and from a warm cache."""

import numba
import numpy as np
import pytest

import omaha_fast as of
from omaha_fast import jit

SOLVER = """
import numba
import numpy as np
from omaha_fast import jit


@numba.njit(parallel=True, cache=True)
def all_values(data, reaches, pot, stake, out):
    for number in numba.prange(len(reaches)):
        jit.values(data, reaches[number], pot, stake, out[number])


@numba.njit(parallel=True, cache=True)
def showdowns(nodes, reach, out):
    for river in numba.prange(len(nodes)):
        jit.values(nodes[np.int64(river)], reach, 1.0, 0.0, out[river])
"""

CHECKS = """
import numba
import numpy as np
import omaha_fast as of
from solver import all_values, showdowns

hands = np.unique(np.sort(of.deal(3000, hole_cards=5, seed=1)[0]), axis=0)[::-1]
reaches = np.random.default_rng(2).normal(size=(6, len(hands)))
reaches[0], reaches[1] = 0, np.where((hands == 51).any(axis=1), reaches[1], 1e-20)
for board, hilo, pot, stake in [
    ("Qs7d2h9sTs", False, 7.0, 2.5),
    ("4s7s2h9sAd", True, 7.0, 2.5),
    ("4s7s2h9sAd", True, 3.0, 0.0),
    ("4s7s2h9sAd", True, 0.0, 0.0),
    ("Qs7d2h9s", False, 0.0, -4.0),
]:
    node, out = of.Terminal(board, hands, hilo=hilo, dead="3c"), reaches.copy()
    all_values(node.data, out, pot, stake, out)
    assert np.array_equal(out, node.values(reaches, pot, stake)), board

for wrong, pot, stake, width in [
    (reaches[:, 1:].copy(), 0.0, 1.0, len(hands)),
    (reaches, 0.0, 1.0, len(hands) + 1),
    (reaches, 0.0, 1.0, len(hands) - 1),
    (reaches, 1.0, 1.0, len(hands)),
    (reaches, 0.0, np.inf, len(hands)),
    (np.full(reaches.shape, np.inf), 0.0, 1.0, len(hands)),
]:
    out = np.zeros((len(wrong), width))
    all_values(node.data, wrong, pot, stake, out)
    assert np.isnan(out).all()

rivers = [of.Terminal("Qs7d2h9s" + card, hands, hilo=True) for card in ("3c", "Kc")]  # a low, none
out = np.zeros((2, len(hands)))
showdowns(numba.typed.List([node.data for node in rivers]), reaches[2], out)
assert np.array_equal(out, [node.values(reaches[2], 1, 0) for node in rivers])
print(sum(all_values.stats.cache_hits.values()))
"""


@pytest.mark.slow
def test_values_in_a_parallel_loop_equal_those_of_the_node(python, tmp_path):
    (tmp_path / "solver.py").write_text(SOLVER)
    assert [python(CHECKS), python(CHECKS)] == ["0", "1"]


def test_values_equal_those_of_the_node_and_need_a_number_for_each_hand():
    node = of.Terminal("4s7s2h9sAd", of.Range("A3$ds"), hilo=True)
    hands = len(node.hands)
    reach, out = np.random.default_rng(1).random(hands), np.empty(hands)
    jit.values(node.data, reach, 7.0, 2.5, out)
    assert np.array_equal(out, node.values(reach, 7.0, 2.5))
    for weights, width in [(reach[1:], hands), (reach, hands - 1), (reach, hands + 1)]:
        out = np.zeros(width)
        jit.values(node.data, weights, 7.0, 2.5, out)
        assert np.isnan(out).all()


@pytest.mark.parametrize("out", [np.zeros(1, np.int64), np.zeros((1, 1))])
def test_an_out_that_cannot_hold_the_values_does_not_compile(out):
    node = of.Terminal("Qs7d2h9sTs", ["AhAd9c9d"])
    with pytest.raises(numba.TypingError, match="out must be a 1-D array of float32 or float64"):
        jit.values(node.data, np.ones(1), 1.0, 1.0, out)
