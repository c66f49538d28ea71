"""Sampled `equity_by_hand`, beside the exact answer and the oracle."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of

MIDDLE_CARDS = "".join(rank + suit for rank in "6789TJ" for suit in "cdhs")


def beside_exact(question, seat, seeds=8, runouts=300, **options):
    """The exact table, and the sampled ones in its order."""
    exact = of.equity_by_hand(*question, method="exact", **options)[seat].to_frame()
    exact = exact.set_index("hand")
    tables = []
    for seed in range(seeds):
        curve = of.equity_by_hand(*question, runouts=runouts, seed=seed, **options)[seat]
        assert not curve.exact and len(curve.hands) == len(exact)
        tables.append(curve.to_frame().set_index("hand").loc[exact.index])
    return exact, tables


def misses_in_errors(exact, tables):
    return np.array([(table.equity - exact.equity) / table.stderr for table in tables])


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize(
    ("hole_cards", "players"),
    [
        (4, ["AK2", "A34,KKQ@30"]),
        (5, ["AsKQ2", "A345,KKQ2@30"]),
        (6, ["AsKsQQ2", "AA345,KKQ22@30"]),
    ],
)
def test_each_game_is_unbiased_with_honest_errors(hole_cards, players, hilo):
    question = players, "5cKd", MIDDLE_CARDS
    exact, tables = beside_exact(question, 0, seeds=12, hole_cards=hole_cards, hilo=hilo)
    misses = misses_in_errors(exact, tables)
    assert 0.7 < np.sqrt(np.mean(misses**2)) < 1.3 and abs(misses.mean()) < 0.7
    assert_allclose(np.mean([table.weight for table in tables], 0), exact.weight, rtol=0.2)


def test_hands_that_block_nearly_every_rival_keep_their_equity_and_weight():
    question = ["AsKK,QQJJ", "As23,4455@0.0001%"], "6c7d"
    exact, tables = beside_exact(question, 0, seeds=4, runouts=1000)
    blocking = exact.index.str.contains("As")
    assert 0 < exact.weight[blocking].sum() < 1e-5
    assert abs(misses_in_errors(exact, tables)).max() < 5
    assert_allclose(np.mean([table.weight for table in tables], 0), exact.weight, rtol=0.1)


def test_hands_that_no_rival_fits_are_left_out():
    hands = of.equity_by_hand(["AA", "AA"], runouts=100, seed=1)[0].hands
    assert len(hands) == 6 * 1128 and ((hands >= 48).sum(axis=1) == 2).all()
    with pytest.raises(of.RangeError, match="cannot be dealt together"):
        of.equity_by_hand(["AAA", "AA"])


@pytest.mark.parametrize("hilo", [False, True])
def test_all_but_one_runout_gives_the_oracles_shares_less_one(hilo):
    hands, board = of.parse_cards("As2s3dKdAh2h4cQc").reshape(2, 4), of.parse_cards("5s8sKc9d")
    rivers = sorted(set(range(52)) - {*hands.ravel(), *board})
    shares = np.array([oracle.shares(hands, [*board, card], hilo, "standard") for card in rivers])
    curves = of.equity_by_hand(hands, board, hilo=hilo, runouts=len(rivers) - 1, seed=1)
    missing = shares.sum(axis=0) - [curve.equity[0] * (len(rivers) - 1) for curve in curves]
    assert np.isclose(shares.astype(float), missing.astype(float)).all(axis=1).any()


def test_a_seed_fixes_the_answer_at_any_thread_count():
    one, three = (
        of.equity_by_hand(["AK", "QQ@50,JJ"], runouts=600, seed=5, threads=threads)
        for threads in (1, 3)
    )
    for first, second in zip(one, three, strict=True):
        for field in ("hands", "equity", "weights", "stderr"):
            assert_array_equal(getattr(first, field), getattr(second, field))


def test_errors_go_by_the_number_of_runouts():
    one, few, many = (
        of.equity_by_hand(["AAKK", "QQ"], runouts=runouts, seed=1)[1].stderr
        for runouts in (1, 100, 1600)
    )
    assert np.isnan(one).all() and few.mean() / many.mean() == pytest.approx(4, rel=0.15)
