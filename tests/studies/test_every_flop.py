import io
import json
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import omaha_fast as of

# With most ranks dead, every board can be swept in a moment.
SHORT_DECK = "".join(rank + suit for rank in "56789TJQ" for suit in "cdhs")
WIDE = ["AA,KK@30", "A2,234@70"]
HANDS = ["AsAhKsKh", "JdTd9c8c"]


@pytest.mark.parametrize(
    ("players", "dead", "hilo"),
    [
        (HANDS, "", False),
        ([*HANDS, "2c3c4d5d"], "Ad", True),
        (WIDE, SHORT_DECK, False),
        (["AA$ds,KK22", "A23"], SHORT_DECK, True),
        (["AsAhKs", "KK22@20,3344"], SHORT_DECK, False),
        (["AsAhKsKh", "2c2d3c3d@10,4c4d3h3s"], SHORT_DECK, False),
        (["AsAhKsKh", "*"], SHORT_DECK + "4c", True),
    ],
)
def test_exact_rows_add_up_to_preflop_equity_and_equal_single_flops(players, dead, hilo):
    study = of.equity_by_flop(players, dead, hilo=hilo, method="exact")
    assert study.exact and not study.stderr.any() and study.weights.sum() == pytest.approx(1)
    preflop = of.equity(players, "", dead, hilo=hilo, method="exact")
    assert_allclose(study.weights @ study.equity, preflop.equity, atol=1e-9)
    for row in range(0, len(study.flops), len(study.flops) // 5):
        single = of.equity(players, study.flops[row], dead, hilo=hilo, method="exact")
        assert_allclose(study.equity[row], single.equity, atol=1e-9)


def test_exact_preflop_equity_equals_a_terminal_on_every_flop():
    """One card on the board leaves the spades apart from the other suits."""
    dead = SHORT_DECK
    ours, theirs = (of.Range(text).dense() for text in WIDE)
    deck = sorted({*range(52)} - {*of.parse_cards(dead).tolist(), 51})
    hands = np.array(list(combinations(deck, 4)))
    ours, theirs = ours[of.hand_index(hands)], theirs[of.hand_index(hands)]
    won = met = 0
    for others in combinations(deck, 2):
        node = of.Terminal([51, *others], hands, dead=dead)
        won, met = won + ours @ node.showdown(theirs), met + ours @ node.fold(theirs)
    assert of.equity(WIDE, "As", dead, method="exact").equity[0] == pytest.approx(won / met)


@pytest.mark.parametrize(
    ("players", "rows"),
    [
        (["*", "*"], 1755),
        (["AA", "15%"], 1755 - 1),
        pytest.param(["AA", "AA"], 1755 - 379, marks=pytest.mark.slow),
    ],
)
def test_ranges_that_name_no_suit_share_the_published_classes(players, rows):
    study = of.equity_by_flop(players, trials=2, method="sample", seed=1)
    assert len(study.flops) == rows == len(np.unique(of.canonical(None, study.flops)[1], axis=0))


@settings(max_examples=8)
@given(st.permutations(range(28, 52)), st.sampled_from([4, 5]))
def test_flops_share_a_row_as_a_search_over_renamings_says(cards, size):
    hands = [frozenset(cards[:size]), frozenset(cards[-size:])]
    dead, deck = list(range(24)), {*range(24, 52)} - hands[0] - hands[1]

    def renamed(cards, suits):
        return frozenset(card - card % 4 + suits[card % 4] for card in cards)

    same = [to for to in permutations(range(4)) if [renamed(hand, to) for hand in hands] == hands]
    classes = {frozenset(renamed(flop, to) for to in same) for flop in combinations(deck, 3)}
    size_of = {flop: len(members) for members in classes for flop in members}
    study = of.equity_by_flop([sorted(hand) for hand in hands], dead)
    assert len(study.flops) == len(classes)
    assert_allclose(study.weights, [size_of[frozenset(f)] / len(size_of) for f in study.flops])


def test_listed_flops_keep_their_order_and_their_own_chances():
    flops = ["2c3d4h", "Ac2c3c", "2d3c4s", "2c3d4h"]
    players = ["AsAhKsKh,AcAdKcKd@50", "5c5d5h5s"]
    study = of.equity_by_flop(players, flops=flops, method="exact")
    assert of.format_cards(study.flops).tolist() == ["4h3d2c", "Ac3c2c", "4s3c2d", "4h3d2c"]
    assert_allclose(study.weights, np.array([1.5, 1, 1.5, 1.5]) / 5.5)
    assert_allclose(study.equity, [of.equity(players, flop).equity for flop in flops])


def test_sampled_rows_and_weights_lie_within_their_errors():
    exact = of.equity_by_flop(WIDE, SHORT_DECK, method="exact")
    sampled = of.equity_by_flop(WIDE, SHORT_DECK, method="sample", trials=4000, seed=1)
    assert not sampled.exact and np.array_equal(sampled.flops, exact.flops)
    unsure = sampled.stderr[:, 0] > 0
    misses = (sampled.equity - exact.equity)[unsure, 0] / sampled.stderr[unsure, 0]
    assert 0.8 < misses.std() < 1.2 and abs(misses).max() < 4.5
    assert_allclose(sampled.weights, exact.weights, rtol=0.08)


def test_a_flop_that_only_a_light_hand_allows_keeps_its_small_weight():
    players, flops = ["AsAhKsKh,QsQhJsJh@0.01%", "2c2d3c3d", "*"], ["9c8d7h", "As8d7h"]
    study = of.equity_by_flop(players, flops=flops, seed=1)
    assert study.weights[1] == pytest.approx(1e-4, rel=0.01)


def test_threads_change_no_sampled_answer():
    first, second = (
        of.equity_by_flop(["AA", "KK", "*"], SHORT_DECK, trials=50, seed=3, threads=threads)
        for threads in (1, 3)
    )
    assert np.array_equal(first.equity, second.equity)


@pytest.mark.parametrize(
    ("players", "options", "error", "message"),
    [
        (["AA", "set+"], {}, of.RangeError, "player 2: 'set\\+' has a word about the board"),
        (["low", "AA"], {}, of.RangeError, "player 1: 'low' has a word about the board"),
        (["AA", "KK", "QQ"], {"method": "exact"}, ValueError, "whole hands or for two players"),
        (["*", "*"], {"method": "exact", "hole_cards": 6}, ValueError, "sample instead"),
        (["*", "*"], {"trials": 10**9}, ValueError, "over two hours"),
        (["AAA", "AA"], {}, of.RangeError, "cannot be dealt together"),
        (HANDS, {"flops": ["2c3c4c", "As3c4c"]}, of.CardError, "row 1: As is in both"),
        (HANDS, {"flops": ["2c3c4c", "2c3c4c5c"]}, of.CardError, "row 1: the flop has 4 cards"),
        (HANDS, {"flops": []}, of.CardError, "no flops"),
        (["AA", "AA"], {"flops": ["2c3c4c", "As3c4c"]}, of.CardError, "row 1: .* cannot come"),
        (["AA", "*"], {"flops": ["AsAhAd"], "method": "sample"}, of.CardError, "cannot come"),
    ],
)
def test_refusals(players, options, error, message):
    with pytest.raises(error, match=message):
        of.equity_by_flop(players, **options)


@pytest.mark.parametrize("rules", ["standard", "no-wheel"])
def test_textures_equal_plain_definitions(rules):
    table = of.equity_by_flop(["*", "*"], trials=1, method="sample", rules=rules).to_frame()
    order = "A23456789TJQKA"[rules == "no-wheel" :]
    straights = [set(order[start : start + 5]) for start in range(len(order) - 4)]
    for row in table.itertuples():
        ranks, suits = set(row.flop[::2]), set(row.flop[1::2])
        assert (row.top_rank, row.paired, row.suits) == (row.flop[0], len(ranks) < 3, len(suits))
        assert row.straight_possible == (len(ranks) == 3 and any(ranks < s for s in straights))
    assert table.weight[table.suits == 1].sum() == pytest.approx(4 * 286 / 22100)


def test_labels_stay_text():
    from matplotlib.figure import Figure

    names = ["_<b>$\\oops$", "Ann"]
    study = of.equity_by_flop(HANDS, flops=["Qs7d2h"], names=names)
    by_hand = of.equity_by_hand(HANDS, "Qs7d2h9s", names=names)[0]
    for result in (study, by_hand):
        assert "<b>" not in result._repr_html_() and "&lt;b&gt;" in result._repr_html_()
        axes = result.plot(Figure().subplots())
        axes.figure.savefig(io.BytesIO())
        assert axes.get_legend().get_texts()[0].get_text().startswith(names[0])


def test_each_hand_is_exact_before_the_flop():
    for seat, curve in enumerate(of.equity_by_hand(WIDE, "", SHORT_DECK, method="exact")):
        assert curve.exact and not curve.stderr.any()
        overall = of.equity(WIDE, "", SHORT_DECK, method="exact").equity[seat]
        assert curve.equity @ curve.weights == pytest.approx(overall)
        for row in range(0, len(curve.hands), len(curve.hands) // 3):
            single = of.equity([curve.hands[row], WIDE[1 - seat]], "", SHORT_DECK, method="exact")
            assert curve.equity[row] == pytest.approx(single.equity[0])


def test_sampled_hands_are_pooled_and_lie_within_their_errors():
    exact = of.equity_by_hand(WIDE, "", SHORT_DECK, method="exact")[0].to_frame()
    misses = []
    for seed in range(5):
        curve = of.equity_by_hand(WIDE, "", SHORT_DECK, runouts=200, seed=seed)[0]
        table = curve.to_frame().assign(kind=of.format_cards(of.canonical(curve.hands)[0]))
        assert not curve.exact and (table.groupby("kind").equity.nunique() == 1).all()
        both = table.merge(exact, on="hand")
        misses += list((both.equity_x - both.equity_y) / both.stderr_x)
    assert 0.7 < np.sqrt(np.mean(np.square(misses))) < 1.3


@pytest.mark.parametrize(
    "text", ["Qs7d2h\n9h8d3c\n", "My flops\r\n\r\nflop\r\nqs,7d,2h\r\n,,\r\n9H;8D;3C"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_command_reads_a_list_and_writes_rows(cli, text, encoding):
    Path("list.txt").write_text(text, encoding=encoding, newline="")
    done = cli("flops", *HANDS, "--flops", "list.txt", "-o", "rows.csv", "--json")
    equities = [of.equity(HANDS, flop).equity for flop in ("Qs7d2h", "9h8d3c")]
    assert_allclose(
        json.loads(done.stdout)["textures"]["all flops"]["equity"], np.mean(equities, 0)
    )
    assert Path("rows.csv").read_text().splitlines()[1].startswith("Qs7d2h,0.5,Q,false,3,false,0.")


def test_the_command_names_a_bad_line_and_spares_its_input(cli):
    Path("list.csv").write_text("flop\nQs7d2h\n\nQs7d\n")
    assert "list.csv, line 4" in cli("flops", *HANDS, "--flops", "list.csv", status=1).stderr
    done = cli("flops", *HANDS, "--flops", "list.csv", "-o", "list.csv", status=1)
    assert "input" in done.stderr and Path("list.csv").read_text().startswith("flop\n")


def test_a_flop_without_suits_is_no_title(cli):
    Path("list.txt").write_text("K72\nQs7d2h\n")
    assert "list.txt, line 1" in cli("flops", *HANDS, "--flops", "list.txt", status=1).stderr


def test_too_much_work_on_one_rare_flop_is_refused():
    players = ["AsAhKsKh,2c2d3c3d", "AsAdQsQh,4c4d5c5d@0.03%"]
    with pytest.raises(ValueError, match="over two hours"):
        of.equity_by_flop(players, flops=["2c7d8h"], method="sample", trials=10**9)


@pytest.mark.slow
def test_errors_shrink_when_nearly_every_runout_is_sampled():
    question = ["AAKK", "QQJJ"], "Ts9d2h"
    exact = of.equity_by_hand(*question)[0].to_frame()
    tables = [of.equity_by_hand(*question, runouts=1100, seed=s)[0].to_frame() for s in range(12)]
    pairs = [table.merge(exact, on="hand") for table in tables]
    misses = [(both.equity_x - both.equity_y) / both.stderr_x for both in pairs]
    assert 0.6 < np.sqrt(np.mean(np.square(misses))) < 1.4


def test_flops_that_share_a_task_keep_their_own_cards():
    players, flops = ["AsAhKs", "2c2d3c3d@50,2c2d3c3h"], ["QsJsTs", "2h2s3s", "7c8d9h"]
    study = of.equity_by_flop(players, flops=flops, method="sample", trials=3000, seed=1)
    exact = of.equity_by_flop(players, flops=flops, method="exact")
    assert (abs(study.equity - exact.equity) <= 4 * study.stderr + 1e-3).all()
    assert_allclose(study.weights, exact.weights, rtol=0.05)
