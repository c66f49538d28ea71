"""Made hands, the nuts, draws and their words, against plain enumeration."""

from dataclasses import astuple

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of


@st.composite
def deals(draw, board_sizes=(3, 4, 5)):
    """Mostly from a small deck, for paired boards, straights, flushes and blockers."""
    low, ranks = draw(st.integers(-1, 8)), draw(st.sampled_from([3, 5, 7, 13]))
    suits = 4 if ranks < 7 else draw(st.sampled_from([2, 4]))
    deck = [4 * ((low + rank) % 13) + suit for rank in range(ranks) for suit in range(suits)]
    cards, size = draw(st.permutations(deck)), draw(st.integers(4, 6))
    hole, board = cards[:size], cards[size : size + draw(st.sampled_from(board_sizes))]
    return hole, board, draw(st.sampled_from(["standard", "no-wheel"]))


@pytest.mark.parametrize(
    ("hand", "board", "made", "rank", "outs"),
    [
        ("KhQdJc2h", "Ts9d3c", "nothing", 56, (13, 0, 13)),
        ("QhJd8c2h", "Ts9d3c", "nothing", 64, (17, 0, 11)),
        ("QsJs8d7c", "Ts9s4d", "nothing", 64, (20, 9, 12)),
        ("AsKsAd2c", "Ts9s4d", "overpair", 7, (0, 9, 5)),
        ("KhKd7c2c", "Ks7d7h", "full house", 1, (0, 0, 41)),
        ("AhAd5c4c", "Ks7d7h", "overpair", 15, (0, 0, 0)),
        ("9h8h6d5d", "Th7h2d3d", "nothing", 82, (17, 18, 9)),
    ],
)
def test_known_values(hand, board, made, rank, outs):
    found = (
        of.made_hand(hand, board).label,
        of.nut_rank(hand, board),
        astuple(of.draws(hand, board)),
    )
    assert found == (made, rank, outs)


@settings(max_examples=200)
@given(deals())
def test_made_hand(deal):
    hole, board, rules = deal
    assert oracle.CLASSES[of.made_hand(hole, board, rules=rules) - 1] == oracle.made_class(*deal)


@settings(max_examples=40)
@given(deals())
def test_nut_rank(deal):
    hole, board, rules = deal
    better = oracle.better_scores(hole, board, lambda *cards: oracle.high(*cards, rules))
    assert of.nut_rank(hole, board, rules=rules) == 1 + len(better)
    has_low = oracle.low(hole, board) != 255
    low = 1 + len(oracle.better_scores(hole, board, oracle.low)) if has_low else of.NO_LOW
    assert of.nut_rank(hole, board, low=True) == low


@settings(max_examples=50)
@given(deals((3, 4)))
def test_draws(deal):
    hole, board, rules = deal
    ranks = of.nut_rank(hole, [[*board, card] for card in oracle.unseen(hole, board)], rules=rules)
    expected = (
        len(oracle.straight_outs(*deal)),
        len(oracle.flush_outs(hole, board)),
        (ranks == 1).sum(),
    )
    assert astuple(of.draws(hole, board, rules=rules)) == expected


@pytest.mark.parametrize(
    ("board", "hole_cards", "rules"),
    [
        ("Ts9s4d", 4, "standard"),
        ("As5d3s", 4, "no-wheel"),
        pytest.param("Ah4h3d3c", 5, "standard", marks=pytest.mark.slow),
        ("Kh8d7h2d", 4, "standard"),
        ("9s8s7s7d2c", 4, "standard"),
        ("6c6d6h", 4, "standard"),
    ],
)
def test_words_in_ranges(board, hole_cards, rules):
    game, shown = {"hole_cards": hole_cards, "board": board, "rules": rules}, of.parse_cards(board)
    held, random = {word: of.Range(word, **game) for word in oracle.WORDS}, np.random.default_rng(0)
    assert sum(len(held[word]) for word in oracle.CLASSES) == len(of.Range("*", **game))
    for hands in (one.hands for one in held.values() if len(one)):
        for hand in random.choice(hands, 1).tolist():
            found = {word for word in oracle.WORDS if hand in held[word]}
            assert found == oracle.words(hand, shown.tolist(), rules)


@pytest.mark.parametrize("board", ["KsQs5s5d", "Ah4h3d3c3h"])
def test_words_agree_with_the_calls_for_every_hand(board):
    hands = of.Range("*", board=board).hands
    made, ranks = of.made_hand(hands, board), of.nut_rank(hands, board)
    assert_array_equal(of.Range("nuts", board=board).hands, hands[ranks == 1])
    assert_array_equal(
        of.Range("Top Pair+", board=board).hands, hands[made <= of.MadeHand.TOP_PAIR]
    )


def test_words_combine_with_other_terms(tmp_path):
    def on_flop(text):
        return of.Range(text, board="Ts9s4d")

    held = on_flop("15%:(set+,oesd+@50,nfd$ds)!AA")
    draws = on_flop("oesd@50") | on_flop("wrap@50") | (on_flop("nfd") & of.Range("$ds"))
    parts = (of.Range("15%") & (on_flop("set") | draws)) - of.Range("AA")
    assert len(held) and np.array_equal(held.dense(), parts.dense())
    (tmp_path / "range.txt").write_text(held.text)
    assert len(of.Range.from_file(tmp_path / "range.txt", board="Ts9s4d")) == len(held)


def test_equity_gives_its_board_and_rules_to_the_words():
    game = {"board": "As5d3s9c", "rules": "no-wheel"}
    ranges = "15%:(set+,wrap,nfd)", of.Range("15%:(set+,wrap,nfd)", **game)
    by_text, built = (of.equity(["KhKd7c2c", held], **game) for held in ranges)
    assert by_text.deals == built.deals and by_text.equity[0] == built.equity[0]


def test_a_board_blocks_hands_and_words_need_a_flop():
    assert len(of.Range("*", board="Ts9s4d")) == 211_876
    assert len(of.Range("AsAhKsKh@5,AdAcKdKc", board="As")) == 1
    with pytest.raises(of.RangeError, match="needs a board of three to five"):
        of.Range("set", board="Ts9s")
    with pytest.raises(of.CardError, match="twice in the board"):
        of.Range("set", board="TsTs4d")


def test_batches_broadcast_and_equal_single_deals():
    hands, boards = ["AsKsAd2c", "QsJs8d7c6c"], [["Ts9s4d"], ["Th7h2d3d"]]
    for call in (of.made_hand, of.nut_rank, lambda *deal: of.draws(*deal).nut_outs):
        found = call(hands, boards)
        assert found.dtype == np.uint8
        assert found.tolist() == [[call(hand, board) for hand in hands] for (board,) in boards]
        assert call(np.empty((0, 4), np.uint8), "Ts9s4d").shape == (0,)


def test_dask_arrays_stay_lazy():
    import dask.array as da

    hole, board = of.deal(40, seed=1, board_cards=3)
    lazy = of.draws(da.from_array(hole, chunks=(15, 4)), board).straight_outs
    assert_array_equal(lazy.compute(scheduler="sync"), of.draws(hole, board).straight_outs)


@pytest.mark.parametrize("call", [of.made_hand, of.nut_rank, of.draws])
def test_bad_cards_name_their_row(call):
    with pytest.raises(of.CardError, match="row 1: Ts is in both"):
        call(["AsKsAd2c", "TsKsAd2c"], "Ts9s4d")


def test_a_river_has_no_draws():
    with pytest.raises(of.CardError, match=r"row 1: the board has 5 cards .* needs 3 to 4"):
        of.draws("AsKsAd2c", ["Ts9s4d", "Ts9s4d2d3d"])


def test_one_deal_needs_no_compiler(python):
    code = """import sys, omaha_fast as of
deal = "QsJs8d7c", "Ts9s4d"
print(int(of.made_hand(*deal)), of.nut_rank(*deal), of.nut_rank("As3sKdKh", "4c6d8h", low=True))
print(*vars(of.draws(*deal)).values(), "numba" in sys.modules)"""
    assert python(code).split() == ["12", "64", "2", "20", "9", "12", "False"]


@pytest.mark.parametrize("word", oracle.WORDS[-9:])
def test_the_finer_words_take_no_plus(word):
    with pytest.raises(of.RangeError, match=rf"{word} takes no \+"):
        of.Range(f"{word}+", board="Ts9s4d")
