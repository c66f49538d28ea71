"""The rows of a seed, beside a shuffle of a real deck; and the fairness of seating in blocks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of
from omaha_fast._dealing.drawing import draw_words
from omaha_fast._dealing.pools import make_pools
from omaha_fast._dealing.seating import seat_ranges

GOLDEN, MODULUS = 0x9E3779B97F4A7C15, 1 << 64


def splitmix(state):
    state %= MODULUS
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 % MODULUS
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB % MODULUS
    return state ^ (state >> 31)


def shuffled(seed, row, dead, count):
    key = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]) >> 1
    start, deck = splitmix(key + row * GOLDEN), [card for card in range(52) if card not in dead]
    for step in range(count):
        other = step + splitmix(start + (step + 1) * GOLDEN) * (len(deck) - step) // MODULUS
        deck[step], deck[other] = deck[other], deck[step]
    return deck[:count]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 2**64),
    rows=st.integers(1, 1100),
    hole_cards=st.integers(4, 6),
    players=st.integers(1, 7),
    dead_cards=st.integers(0, 43),
    each_its_own=st.booleans(),
)
def test_a_row_is_the_top_of_a_shuffle(seed, rows, hole_cards, players, dead_cards, each_its_own):
    count = players * hole_cards + 5
    decks = np.random.default_rng(seed).permuted(np.tile(np.arange(52), (rows, 1)), axis=1)
    dead = decks[: rows if each_its_own else 1, : min(dead_cards, 52 - count)]
    options = {"hole_cards": hole_cards, "players": players, "dead": dead if dead.size else None}
    hands, boards = of.deal(rows, seed=seed, **options)
    for row in {*range(0, rows, 29), rows - 1}:
        expected = shuffled(seed, row, dead[row % len(dead)].tolist(), count)
        assert [*hands[row].ravel(), *boards[row]] == expected


@pytest.mark.parametrize(("seed", "row"), [(441, 426), (560, 1604)])
def test_a_card_that_the_top_bits_of_its_number_would_get_wrong(seed, row):
    hands, boards = of.deal(row + 1, seed=seed)
    assert [*hands[row], *boards[row]] == shuffled(seed, row, [], 9)


def test_five_cards_from_one_random_number_are_fair():
    live = [0, 7, 8, 23, 24, 40, 51]
    taken = np.array([(1 << 52) - 1 - sum(1 << card for card in live)])
    (words,) = draw_words(1, range(252_000), taken, [7], per_number=5)
    assert (np.sort(words.view(np.uint8).reshape(-1, 8)[:, :7]) == live).all()
    counts = np.unique(words, return_counts=True)[1]
    assert len(counts) == 5040 and ((counts - 50) ** 2).sum() / 50 < 5540


def test_two_hands_from_one_random_number_are_independent():
    pools, blocks = make_pools([of.Range("AAAK")]), 4000
    hands = seat_ranges(1, 0, pools, 0, 256 * blocks).hands[0]
    kinds, numbers = np.unique(hands, return_inverse=True)
    first, second = numbers.reshape(blocks, 2, 128).transpose(1, 0, 2)
    counts = np.bincount((first * len(kinds) + second).ravel(), minlength=256)
    assert len(kinds) == 16 and ((counts - counts.mean()) ** 2).sum() / counts.mean() < 370
