"""The batch kernel picks the five cards that play. Here it meets every choice that there is."""

from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast._lookup.tables import folded

RULES = ("standard", "no-wheel")
BOARDS_AT_ONCE = 32


@cache
def multisets(size):
    """Every choice of ranks that a deck can deal, with its place in the list."""
    choices = combinations_with_replacement(range(13), size)
    return {ranks: place for place, ranks in enumerate(filter(fits, choices))}


def fits(ranks):
    return all(first != fifth for first, fifth in zip(ranks, ranks[4:], strict=False))


def dressed(size, suits):
    """Cards for each multiset, whose equal ranks take these suits in turn; and their card sets."""
    ids = [
        [4 * rank + suits[ranks[:place].count(rank)] for place, rank in enumerate(ranks)]
        for ranks in multisets(size)
    ]
    return np.uint8(ids), (1 << np.int64(ids)).sum(axis=1)


def table_row(ranks):
    return comb(12 + len(ranks), 13) + sum(comb(r + n, n + 1) for n, r in enumerate(ranks))


@cache
def without_one(size):
    """Each hand less its first, second or third card. Any pair of its cards is in one of those."""
    smaller = multisets(size - 1)
    return np.array([[smaller[r[:n] + r[n + 1 :]] for r in multisets(size)] for n in range(3)])


def best_entries(rows, size):
    """[hand, board]: the least entry of any of the hand's pairs in the board's row."""
    if size == 2:
        return rows.T[[comb(high + 1, 2) + low for low, high in multisets(2)]]
    return best_entries(rows, size - 1).take(without_one(size), axis=0).min(axis=0)


@pytest.mark.parametrize(
    "hole_cards",
    [4, pytest.param(5, marks=pytest.mark.slow), pytest.param(6, marks=pytest.mark.slow)],
)
@pytest.mark.parametrize("board_cards", [3, 4, 5])
def test_every_board_of_ranks_with_every_hand_of_ranks(hole_cards, board_cards):
    # From opposite ends of the suits, they make no flush, and clash only on five of a rank.
    holes, hole_sets = dressed(hole_cards, [3, 2, 1, 0])
    boards, board_sets = dressed(board_cards, [0, 1, 2, 3])
    rows = np.array([table_row(ranks) for ranks in multisets(board_cards)])
    for start in range(0, len(boards), BOARDS_AT_ONCE):
        part = slice(start, start + BOARDS_AT_ONCE)
        legal = (hole_sets[:, None] & board_sets[part]) == 0
        hand, board = legal.nonzero()
        dealt = holes.take(hand, axis=0), boards[part].take(board, axis=0)
        for rules in RULES:
            expected = best_entries(folded(rules)["unsuited"][rows[part]], hole_cards)[legal]
            assert np.array_equal(of.evaluate(*dealt, rules=rules, threads=1), expected)


@pytest.mark.parametrize("hole_cards", [4, 5, 6])
@pytest.mark.parametrize("board_cards", [3, 4, 5])
def test_every_way_to_hold_a_flush(hole_cards, board_cards):
    """Every set of suited ranks on each side. The other cards are random, and often pair those."""
    random = np.random.default_rng(0)
    for held in range(2, hole_cards + 1):
        for shared in range(3, board_cards + 1):
            hands, boards = (np.array(list(combinations(range(13), n))) for n in (held, shared))
            hand, board = (((1 << hands).sum(1)[:, None] & (1 << boards).sum(1)) == 0).nonzero()
            suited = 4 * np.hstack([hands[hand], boards[board]])
            # Three other cards of one suited rank, and of the next, in a random order.
            start = random.integers(held + shared - 1, size=(len(suited), 1))
            others = np.take_along_axis(suited, start + np.arange(6) // 3, 1) + [1, 2, 3] * 2
            others = random.permuted(others, axis=1)
            hole = np.hstack([suited[:, :held], others[:, : hole_cards - held]])
            board = np.hstack([suited[:, held:], others[:, 6 - (board_cards - shared) :]])
            suit = random.integers(4, size=(len(suited), 1))
            hole, board = np.uint8(hole ^ suit), np.uint8(board ^ suit)
            for rules in RULES if hole_cards == 4 else RULES[:1]:  # the subsets are slow
                expected = of.evaluate(hole, board, rules=rules, method="subsets")
                assert_array_equal(of.evaluate(hole, board, rules=rules), expected)
