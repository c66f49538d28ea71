"""Rivals of a node's own, folds and bucket matrices, against plain loops over pairs of hands."""

import pickle
import signal
from itertools import combinations
from math import comb, fsum

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from test_terminal import RIVER, pair_shares, weighed

import omaha_fast as of
from omaha_fast import jit
from omaha_fast._solvers import matrices

HANDS = ["AhAd9c9d", "KsJs8c8d", "KhJh3c3d"]
SEEDS = [*range(3, 18), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(18, 36))]


def small_deck(seed):
    """Hands, of which one is blocked, a board, and dead cards that leave few runouts."""
    random, size, shown = np.random.default_rng(seed), 4 + seed % 3, 3 + seed // 3 % 3
    hilo = seed // 9 % 2 == 1
    cards = random.permutation([range(0, 52, 2), [*range(22), *range(48, 52)]][seed % 2]).tolist()
    board, live = cards[:shown], cards[shown : shown + 2 * size + 3]
    dead = sorted(set(range(52)) - {*board, *live})
    drawn = np.vstack([random.permutation(live)[: 2 * size].reshape(2, size) for _ in range(8)])
    listed = [list(hand) for hand in {tuple(sorted(hand)) for hand in drawn.tolist()}]
    listed.insert(6, [board[0], *live[: size - 1]])
    return listed, board, dead, hilo


def small_spot(seed):
    """A node whose two lists overlap, and the shares of its pairs."""
    (listed, board, dead, hilo), random = small_deck(seed), np.random.default_rng(seed)
    shares = pair_shares(listed, board, dead, hilo, "standard")
    ours, theirs = np.arange(11), random.permutation(np.arange(4, len(listed)))
    hands, rivals = np.array(listed)[ours], np.array(listed)[theirs]
    node = of.Terminal(board, hands, dead=dead, hilo=hilo, rivals=rivals)
    return node, shares[np.ix_(ours, theirs)], random


@pytest.mark.parametrize("seed", SEEDS)
def test_values_and_matrices_equal_a_loop_over_pairs(seed, monkeypatch):
    if seed % 4 == 0:
        monkeypatch.setattr("omaha_fast._solvers.node.PREPARED_BYTES", 0)
    node, shares, random = small_spot(seed)
    (hands, rivals), meets = shares.shape, 1 + 0 * shares
    reach = random.normal(size=(4, rivals))
    reach[1:3] = 10.0 ** random.choice([0, -12, -30], (2, rivals))
    for call, matrix in ((node.showdown, shares), (node.fold, meets)):
        expected = np.array([weighed(matrix, row) for row in reach])
        assert_allclose(call(reach), expected, rtol=1e-9, atol=1e-11)
        assert_allclose(call(reach[1:3]), expected[1:3], rtol=1e-9)
    expected = weighed(7 * shares - 2.5, reach[0])
    assert_allclose(node.values(reach[0], 7, 2.5), expected, rtol=1e-9, atol=1e-10)

    labels, rival_labels = random.integers(-1, 4, hands), random.choice([-1, 0, 7, 16, 40], rivals)
    weights = random.normal(size=hands)
    for ours, theirs, slack in ((weights, reach[0], 1e-12), (abs(weights), reach[1], 0)):
        found = node.matrix(labels, rival_labels, weights=ours, rival_weights=theirs)
        for one, matrix in zip(found, (shares, meets), strict=True):
            by_pair = np.nan_to_num(matrix) * np.outer(ours, theirs)
            expected = [
                [fsum(by_pair[labels == i][:, rival_labels == j].flat) for j in range(41)]
                for i in range(labels.max() + 1)
            ]
            assert_allclose(one, np.array(expected)[:, : rival_labels.max() + 1], 1e-9, slack)


@pytest.mark.parametrize("seed", [6, 9, 13, 17])
def test_buckets_against_themselves_equal_a_loop_over_pairs(seed):
    hands, board, dead, hilo = small_deck(seed)
    shares = pair_shares(hands, board, dead, hilo, "standard")
    labels = np.arange(len(hands)) % 3
    pots, pairs = of.Terminal(board, hands, dead=dead, hilo=hilo).matrix(labels)
    members = 1.0 * (labels == np.arange(3)[:, None])
    assert_array_equal(pairs, members @ np.isfinite(shares) @ members.T)
    assert_allclose(pots, members @ np.nan_to_num(shares) @ members.T, rtol=1e-12)


def in_index_order(cards, size):
    return np.array(sorted(combinations(cards, size), key=lambda hand: hand[::-1]))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(4, 6), st.integers(0, 2**32), st.sampled_from([1, 0.9, 0.3]), st.booleans())
def test_folds_of_long_lists_equal_a_loop_over_pairs(size, seed, kept, has_rivals):
    """Lists in index order have runs of neighbours, and the board leaves gaps in them."""
    random = np.random.default_rng(seed)
    cards = np.arange(14) + random.integers(30)
    board, listed = [*random.choice(cards, 2, replace=False), 50, 51], in_index_order(cards, size)
    hands, rivals = (
        listed[random.random(len(listed)) < kept][random.integers(40) : random.integers(200, 1500)]
        for _ in range(2)
    )
    node = of.Terminal(board, hands, rivals=rivals if has_rivals else None)
    ours, theirs, shown = (np.sum(1 << np.int64(ids), -1) for ids in (hands, node.rivals, board))
    meets = ((ours[:, None] & theirs) | ((ours[:, None] | theirs) & shown)) == 0
    counts = random.integers(-9, 10, len(theirs))
    assert_array_equal(node.fold(counts), meets @ counts)
    reach = random.random(len(theirs)) * 10.0 ** random.choice([0, -9, -40], len(theirs))
    reach[(theirs & (1 << cards[5])) == 0] *= 1e-15  # so that one card blocks all the heavy hands
    assert_allclose(node.fold(reach), meets @ reach, rtol=1e-9)


def test_all_hands_against_a_range_equal_those_of_one_node():
    held, everyone = of.Range("AA,KQJ"), of.Terminal(RIVER, hilo=True)
    node = of.Terminal(RIVER, rivals=held, hilo=True)
    assert everyone.rivals is everyone.hands and np.array_equal(node.rivals, held.hands)
    assert_array_equal(node.values(held.weights, 3, 1), everyone.values(held.dense(), 3, 1))
    assert_array_equal(node.fold(held.weights), everyone.fold(held.dense()))
    assert set(everyone.fold(np.ones(len(node.hands)))) == {0, comb(43, 4)}
    turned = of.Terminal(RIVER, held, rivals=node.hands).fold(np.ones(len(node.hands)))
    assert_array_equal(turned, comb(43, 4) * of.valid(held.hands, RIVER))


@pytest.mark.slow
@pytest.mark.parametrize("board", [RIVER, "4s7s2h9sAd"])
def test_jit_values_follow_the_rivals(board):
    node = of.Terminal(board, of.Range("A3$ds"), rivals=of.Range("AA"), hilo=True)
    reach, out = np.random.default_rng(1).random(len(node.rivals)) ** 40, np.empty(len(node.hands))
    for pot, stake in ((7.0, 2.5), (0.0, -3.0), (1.0, 0.0)):
        jit.values(node.data, reach, pot, stake, out)
        assert_array_equal(out, node.values(reach, pot, stake))
    for wrong, pot in ((np.ones(len(out)), 1.0), (reach * np.nan, 1.0), (reach * np.nan, 0.0)):
        out[:] = 0
        jit.values(node.data, wrong, pot, 1.0, out)
        assert np.isnan(out).all()


def test_a_pickle_keeps_the_rivals_and_out_follows_the_hands():
    node = pickle.loads(pickle.dumps(of.Terminal(RIVER, HANDS[2:], rivals=HANDS[:2])))
    out = np.empty((2, 1), np.float32)
    assert node.showdown([[0.5, 1], [2, 1]], out=out).tolist() == [[0.5], [2]]
    assert repr(node).endswith("1 hands against 2>")
    plain = pickle.loads(pickle.dumps(of.Terminal(RIVER, HANDS)))
    assert plain.rivals is plain.hands


def test_either_list_may_be_empty():
    nobody, no_rivals = of.Terminal(RIVER, [], rivals=HANDS), of.Terminal(RIVER, HANDS, rivals=[])
    for pot in (0, 1):
        assert nobody.values([1, 1, 1], pot, 1).shape == (0,)
        assert no_rivals.values([], pot, 1).tolist() == [0, 0, 0]
    assert nobody.matrix([], [0, 1, 1])[0].shape == (0, 2)
    assert no_rivals.matrix([0, -1, 2], [])[1].shape == (3, 0)


@pytest.mark.parametrize(
    ("rivals", "reach", "cause"),
    [
        (HANDS[:2], [1, 1, 1], "the node's 2 rivals"),
        (HANDS[:2], [1, np.inf], r"reach\[1\] is inf"),
        ([HANDS[0], HANDS[0]], [], r"row 1: .* is twice .*\(in rivals\)"),
        (["2c3c4c5c6c"], [], r"row 0: the hand has 5 cards.*\(in rivals\)"),
        ("AA", [], r"or a Range, not the text 'AA': .* Range\(\.\.\.\) \(in rivals\)"),
    ],
)
def test_errors_name_the_rivals(rivals, reach, cause):
    with pytest.raises(ValueError, match=cause):
        of.Terminal(RIVER, HANDS, rivals=rivals).fold(reach)


def test_the_matrix_of_all_hands_equals_a_showdown_for_each_bucket():
    node, random = of.Terminal("4s7s2h9sAd", hilo=True), np.random.default_rng(4)
    labels, weights = random.integers(0, 20, len(node.hands)), random.random(len(node.hands))
    pots, pairs = node.matrix(labels, weights=weights)
    for column in (0, 19):
        reach = weights * (labels == column)
        assert_allclose(pots[:, column], np.bincount(labels, weights * node.showdown(reach)), 1e-9)
        assert_allclose(pairs[:, column], np.bincount(labels, weights * node.fold(reach)), 1e-9)


def test_what_the_rivals_labels_and_weights_default_to():
    weights = [1, 2, 4]
    shared, apart = of.Terminal(RIVER, HANDS), of.Terminal(RIVER, HANDS, rivals=HANDS)
    assert shared.matrix([0, 1, -1], weights=weights)[1].tolist() == [[0, 2], [2, 0]]
    assert shared.matrix([0, 1, -1], [0, 0, 0], weights=weights)[1].tolist() == [[6], [10]]
    assert shared.matrix([0, 1, -1], rival_weights=weights)[1].tolist() == [[0, 2], [1, 0]]
    assert apart.matrix([0, 1, -1], [0, 0, 0], weights=weights)[1].tolist() == [[2], [4]]
    assert shared.matrix(np.uint16([0, 1999, 1]))[1].shape == (2000, 2000)
    with pytest.raises(TypeError, match="needs rival_labels"):
        apart.matrix([0, 1, 1])


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"labels": [0, 2000, 1]}, ValueError, r"labels\[1\] is 2000.* at most 2,000 buckets"),
        ({"labels": np.uint64([0, 1, 2**64 - 1])}, ValueError, "at most 2,000 buckets"),
        ({"rival_labels": [0, 1, -2]}, ValueError, r"rival_labels\[2\] is -2"),
        ({"labels": [0, 1]}, ValueError, "labels must have one entry for each of the node's 3"),
        ({"labels": [0, 1, 0.5]}, TypeError, "labels must be an array of integers"),
        ({"labels": [True, False, True]}, TypeError, "labels must be an array of integers"),
        ({"weights": [[1, 1, 1]]}, ValueError, "weights must have one entry"),
        ({"weights": "111"}, TypeError, "weights must be an array of numbers"),
        ({"rival_weights": [1, np.nan, 1]}, ValueError, r"rival_weights\[1\] is nan"),
    ],
)
def test_buckets_that_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        of.Terminal(RIVER, HANDS).matrix(**{"labels": [0, 1, 1]} | options)


def test_a_turns_matrix_shows_progress_and_is_the_same_on_any_threads(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    node = of.Terminal("Qs7d2h9s", of.Range("AAK"), rivals=of.Range("KKQ"))
    random = np.random.default_rng(5)
    labels = [random.integers(0, 40, len(side)) for side in (node.hands, node.rivals)]
    weights = random.random(len(node.hands))
    alone = node.matrix(*labels, weights=weights, threads=1)
    assert not capsys.readouterr().err
    assert_array_equal(node.matrix(*labels, weights=weights, threads=3, progress=True), alone)
    assert "Sweeping" in capsys.readouterr().err


def test_ctrl_c_stops_a_flops_matrix(monkeypatch):
    node, begun, rankings = of.Terminal("Qs7d2h"), [], matrices._rankings

    def interrupted(node, runouts):
        begun.extend(runouts or ())
        if runouts:
            signal.raise_signal(signal.SIGINT)
        return rankings(node, runouts)

    monkeypatch.setattr(matrices, "_rankings", interrupted)
    with pytest.raises(KeyboardInterrupt):
        node.matrix(np.arange(len(node.hands)) % 50, threads=2)
    assert 0 < len(begun) < comb(49, 2) / 10
