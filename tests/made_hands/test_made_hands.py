"""Made hands, the nuts, draws and their words, against plain enumeration."""

from dataclasses import astuple
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast._lookup.tables import NO_SCORE, folded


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


@pytest.mark.parametrize("rules", ["standard", "no-wheel"])
def test_two_pairs_of_ranks_tie_only_with_a_straight(rules):
    """`nut_rank` counts on this."""
    pairs = [(low, high) for high in range(13) for low in range(high + 1)]
    in_pair = np.eye(13, dtype=np.int8)[pairs].sum(axis=1, dtype=np.int8)
    boards = [
        ranks[::-1]
        for size in range(6)
        for ranks in reversed([*combinations_with_replacement(range(12, -1, -1), size)])
    ]
    on_board = np.array([np.bincount(np.array(ranks, int), minlength=13) for ranks in boards])
    copies = (on_board.astype(np.int8)[:, None] + in_pair).max(axis=2)
    tied = {}
    for table, most in [("unsuited", 4), ("suited", 1)]:
        scores = np.sort(np.where(copies <= most, folded(rules)[table][:, :91], NO_SCORE))
        repeats = scores[:, 1:][(np.diff(scores) == 0) & (scores[:, 1:] != NO_SCORE)]
        tied[table] = set(of.category(repeats, rules=rules).tolist())
    assert tied == {"unsuited": {of.Category.STRAIGHT}, "suited": set()}


@pytest.mark.parametrize("rules", ["standard", "no-wheel"])
@pytest.mark.parametrize(("hole_cards", "board_cards"), [(4, 3), (5, 4), (6, 3), (6, 4)])
def test_batches_full_of_blockers(hole_cards, board_cards, rules):
    """Enough deals to be compiled, against every next card and every unseen pair."""
    decks = [range(16), [*range(16), *range(48, 52)], range(0, 52, 2), range(3, 52, 4)]
    random = np.random.default_rng(0)
    cards = np.vstack([random.permuted([deck] * 500, axis=1)[:, :10] for deck in decks])
    hole, board = cards[:, :hole_cards], cards[:, hole_cards:][:, :board_cards]
    unseen = np.array([oracle.unseen(*deal) for deal in zip(hole, board, strict=True)])
    later = np.dstack([board[:, None].repeat(unseen.shape[1], axis=1), unseen])
    ranks = of.nut_rank(hole[:, None], later, rules=rules)
    assert_array_equal(of.draws(hole, board, rules=rules).nut_outs, (ranks == 1).sum(axis=1))
    score = partial(oracle.high, rules=rules)
    for row in range(0, len(cards), 500):
        better = oracle.better_scores(hole[row].tolist(), later[row, 0].tolist(), score)
        assert ranks[row, 0] == 1 + len(better)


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
