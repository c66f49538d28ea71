from math import comb
from pathlib import Path

import build_starting_hands
import build_table_orders
import numpy as np
import pytest

import omaha_fast as of
from omaha_fast._cards.classes import sets_with, suit_patterns
from omaha_fast._lookup.game import Game
from omaha_fast._ranges.starting import QUARTER_POTS, hand_classes, ranking_of

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("hilo", [False, True])
def test_percentages_take_whole_classes_from_the_top(hilo):
    everything = of.Range("*").hands
    ranked, top = of.starting_hand(everything, hilo=hilo), of.Range("15%", hilo=hilo)
    cut = of.starting_hand(top.hands, hilo=hilo).equity.min()
    assert (ranked.equity > cut).sum() < 0.15 * 270_725 <= (ranked.equity >= cut).sum() == len(top)
    assert ranked.equity.mean() == pytest.approx(0.5, abs=1e-13)
    assert ranked.percentile[ranked.equity.argmax()] == 0


@pytest.mark.parametrize(
    ("hand", "hilo"), [("7c7d4c2h", False), ("Ah3h9h9s", True), ("Kd8c5s2h", True)]
)
def test_the_four_card_tables_equal_a_fresh_count(hand, hilo):
    counted = of.equity([hand, "*"], hilo=hilo, method="exact").equity[0]
    assert of.starting_hand(hand, hilo=hilo).equity == pytest.approx(counted, abs=1e-14)


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize(("size", "error"), [(5, 0.003), (6, 0.006)])
def test_the_sampled_tables_agree_with_sampled_equity(size, error, hilo):
    hands = of.deal(6, hole_cards=size, seed=size)[0]
    options = {"hilo": hilo, "method": "sample", "trials": 200_000, "seed": 1}
    sampled = [of.equity([hand, "*"], **options).equity[0] for hand in hands]
    assert of.starting_hand(hands, hilo=hilo).equity == pytest.approx(sampled, abs=2 * error)
    band = of.Range("10%-12%", hole_cards=size, hilo=hilo)
    assert len(band) / comb(52, size) == pytest.approx(0.02, abs=2e-4)
    percentiles = of.starting_hand(band.hands[::97], hilo=hilo).percentile
    assert 10 <= percentiles.min() < percentiles.max() < 12


@pytest.mark.parametrize(("size", "count"), [(4, 16_432), (5, 134_459), (6, 962_988)])
def test_the_classes_are_the_published_number_and_hold_every_hand(size, count):
    classes = hand_classes(size)
    assert len(classes) == count and (np.diff(classes) > 0).all()
    assert np.array_equal(suit_patterns(classes), classes)
    assert (np.bitwise_count(classes) == size).all()
    assert sets_with(classes).sum() == comb(52, size)


def test_starting_hands_may_differ_in_size():
    hands = ["AsAhKsKh", "AsAhKsKhQs", "AsAhKsKhQsQh"]
    assert of.starting_hand(hands).equity.tolist() == [of.starting_hand(h).equity for h in hands]
    with pytest.raises(of.CardError, match=r"row 1: .* needs 4 to 6"):
        of.starting_hand(["AsAhKsKh", "AsAhKs"])


@pytest.mark.parametrize("table", ["6h", "10h"])
def test_a_table_prefers_hands_that_make_the_nuts(table):
    top = of.Range(f"25%{table}")
    assert len(top) / 270_725 == pytest.approx(0.25, abs=1e-4)
    assert "9s8s7h6h" in top and "9s8s7h6h" not in of.Range("40%")
    assert "AsAhKsKh" in of.Range(f"0.1%{table}") and "7c7d7h2s" not in of.Range(f"99%{table}")
    assert len(of.Range(f"5%{table}") | of.Range(f"5%-25%{table}")) == len(top)
    assert "As2s3h4h" in of.Range(f"5%{table}", hilo=True)
    with pytest.raises(of.RangeError, match="four"):
        of.Range(f"20%{table}", hole_cards=5)


@pytest.mark.slow
@pytest.mark.parametrize("hilo", [False, True])
def test_the_tool_counts_a_class_on_a_board_as_hand_strength_does(hilo):
    """A class is of ranks alone, or also of its spades."""
    count = build_starting_hands.Count(4, hilo)
    hands = ["AcAdKhKd", "As5s6cTc", "8s3sJcJd", "7h7s3c4d"]
    for classes, board in ((count.plain, "2c3d7cQhQd"), (count.spades, "2s4s9sKc7c")):
        sets = np.array([sum(1 << int(id) for id in of.parse_cards(x)) for x in (board, *hands)])
        shared, *held = build_starting_hands.class_of(sets, classes.suit)
        pots = classes.pots(shared)[np.searchsorted(classes.hands, held)] / (4 * comb(43, 4))
        assert pots == pytest.approx(of.hand_strength(hands, board, hilo=hilo), abs=1e-12)


@pytest.mark.slow
def test_the_tool_comes_near_the_committed_table_from_a_few_boards():
    count, hands = build_starting_hands.Count(4, False), hand_classes(4)
    pots = count.quarter_pots(hands, *count.sample(300, np.random.default_rng(1)))
    assert np.abs(pots / QUARTER_POTS - ranking_of(hands, Game(), 2)[0]).mean() < 0.003


@pytest.mark.slow
def test_the_tool_for_table_orders_is_seeded_and_near_the_committed_order():
    table_order = build_table_orders.table_order
    order = table_order(6, False, (1_000_000, 1_000_000))
    assert np.corrcoef(order, ranking_of(hand_classes(4), Game(), 6)[0])[0, 1] > 0.6
    assert np.array_equal(*(table_order(10, True, (20_000, 20_000)) for _ in range(2)))


def test_the_committed_tables_are_small():
    tables = [path for path in (ROOT / "tables").iterdir() if path.suffix != ".npy"]
    assert sum(path.stat().st_size for path in tables) < 6e6
