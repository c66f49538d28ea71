"""Each deal's weight in a range."""

import threading
from contextlib import suppress

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of


def deals_from_a_small_deck(count, seed):
    """Few ranks or suits make for paired boards, straights, flushes and lows."""
    random, deals = np.random.default_rng(seed), []
    for _ in range(count):
        first, ranks = random.choice([-1, -1, 2, 6]), random.choice([5, 7, 9, 13])
        suits = 4 if ranks == 5 else random.choice([2, 4])
        deck = [4 * ((first + rank) % 13) + suit for rank in range(ranks) for suit in range(suits)]
        cards = random.permutation(deck).tolist()
        deals.append((cards[: random.integers(4, 7)], cards[-random.integers(3, 6) :]))
    return deals


@pytest.mark.parametrize("rules", ["standard", "no-wheel"])
def test_each_word_equals_its_plain_definition(rules):
    deals = deals_from_a_small_deck(80, seed=len(rules))
    expected = [oracle.words(hole, board, rules) for hole, board in deals]
    holes, boards = zip(*deals, strict=True)
    for word in oracle.WORDS:
        found = of.in_range(word, holes, boards, rules=rules)
        assert found.tolist() == [word in words for words in expected], word
    assert set().union(*expected) >= set(oracle.WORDS[2:])


TEXTS = st.recursive(
    st.sampled_from(["pair+", "fd", "lowdraw", "oesd+", "A", "xxyy", "30%", "(K@25,Q)"]),
    lambda part: st.one_of(
        st.builds("({})@{}".format, part, st.sampled_from([0, 7, 50])),
        st.builds("({}){}({})".format, part, st.sampled_from(",:!"), part),
    ),
    max_leaves=5,
)


@settings(max_examples=25)
@given(TEXTS)
def test_text_has_the_weights_of_a_range_on_that_board(text):
    hands, board = of.deal(300, seed=1, board="7s6s2d", board_cards=3)
    held = of.Range(text, board="7s6s2d")
    expected = held.dense()[of.hand_index(hands)]
    assert_array_equal(of.in_range(text, hands, board), expected)
    assert_array_equal(of.in_range(held, hands), expected)
    for row in np.unique(expected, return_index=True)[1]:  # a hand of each weight, by itself
        assert of.in_range(text, hands[row], board[row]) == expected[row]


@pytest.mark.parametrize("size", [4, 5, 6])
def test_one_hand_weighs_what_it_does_in_a_batch(size):
    hands = np.array([hole for hole, _ in deals_from_a_small_deck(90, size) if len(hole) == size])
    hands[-1] = of.parse_cards("9s8s7h6h5d4d")[:size]
    first, second, third = of.format_cards(hands[:3])
    listed = f"{first}@30,{second},{third}@0,{first}@60"
    texts = ["RROO,$ds@50", "RxOx!$np", "{$L$L$L}", "TT+,[2-5]sxx@7", "$0g,$1g@20", "10%-60%", "*"]
    for text in [*texts, listed, f"({listed}):(2,A@50)", f"*!({listed})"]:
        expected = of.in_range(text, hands, hilo=True).tolist()
        assert any(expected), text
        assert [of.in_range(text, hand, hilo=True) for hand in hands] == expected, text


def test_words_inside_the_deepest_brackets():
    hands, text = of.deal(50, seed=1, board="7s6s2d")[0], "(22,*!" * 99 + "(pair)$s" + ")$s" * 99
    expected = of.in_range("(22,*!(pair)$s)$s", hands, "7s6s2d")
    assert expected.any() and np.array_equal(of.in_range(text, hands, "7s6s2d"), expected)


def test_one_deal_gives_a_float_and_batches_broadcast():
    assert repr(of.in_range("AA@40", "AsAh7c2d")) == "0.4"
    found = of.in_range("set", ["AsAh7c2d", "KsKh7c2d"], [["Ad9d4c"], ["Kd9d4c"]])
    assert found.dtype == np.float64 and found.tolist() == [[1, 0], [0, 1]]
    assert of.in_range("AA", ["AsAh7c2d", "KsKh7c2d3d"], ["", "Qs"]).tolist() == [1, 0]
    assert of.in_range("set", np.empty((0, 4), np.uint8), "Ad9d4c").shape == (0,)


def test_hilo_picks_the_order_of_percentages():
    hands = of.deal(500, seed=2)[0]
    for hilo in (False, True):
        expected = of.starting_hand(hands, hilo=hilo).percentile < 20
        assert_array_equal(of.in_range("20%", hands, hilo=hilo), expected)


def test_a_batch_of_several_chunks():
    hole, board = of.deal(70_000, seed=3, board_cards=3)
    found = of.in_range("A:pair+", hole, board, threads=2)
    assert_array_equal(found[::100], of.in_range("A:pair+", hole[::100], board[::100]))


def test_dask_arrays_stay_lazy():
    import dask.array as da

    hole, board = of.deal(40, seed=1, board_cards=3)
    for text, shown in [("pair+@50", board), ("A", None)]:
        lazy = of.in_range(text, da.from_array(hole, chunks=(15, 4)), shown)
        assert_array_equal(lazy.compute(scheduler="sync"), of.in_range(text, hole, shown))


@pytest.mark.parametrize(
    ("text", "hand", "board", "cause"),
    [
        ("AA", "AsAsQd2c", "", "As is twice"),
        ("AA", "AsKs", "", "2 cards"),
        ("AA", "AsKsQd2c", "As", "As is in both"),
        ("AA", "AsKsQd2c", "9h9h", "9h is twice"),
        ("set", "AsKsQd2c", "9h8h", "needs 3 to 5"),
    ],
)
def test_bad_cards_name_their_row(text, hand, board, cause):
    with pytest.raises(of.CardError, match=f"row 1: .*{cause}"):
        of.in_range(text, ["7s7h6s6h", hand], ["2d3d4d", board])


def test_other_faults():
    with pytest.raises(of.CardError, match=r"row 1: .*5 cards.* needs 4"):
        of.in_range(of.Range("AA"), ["AsAhKsKh", "AsAhKsKh2c"])
    with pytest.raises(of.RangeError, match="needs a board"):
        of.in_range("set", "AsAhKsKh")
    with pytest.raises(TypeError, match="text or a Range"):
        of.in_range(["AA"], "AsAhKsKh")


class Tensor:
    """As torch and JAX offer their arrays."""

    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, dtype=None, copy=None):
        return self.values.copy() if copy else self.values


BATCH_CALLS = [
    of.made_hand,
    of.nut_rank,
    lambda hole, board: of.draws(hole, board).nut_outs,
    lambda hole, board: of.in_range("A:pair+", hole, board),
    lambda hole, _: of.starting_hand(hole).equity,
    lambda hole, _: of.Range.from_weights(Tensor(0.5), hole).dense(),
]


@pytest.mark.parametrize("call", BATCH_CALLS)
def test_arrays_of_other_libraries(call):
    hole, board = of.deal(5, seed=4, board_cards=3)
    assert_array_equal(call(Tensor(hole), Tensor(board)), call(hole, board))


def test_one_hand_or_board_from_another_library():
    held = of.Range("*", board=Tensor([10, 11, 12]))
    assert Tensor([0, 1, 2, 3]) in held and Tensor([0, 1, 2, 10]) not in held


@pytest.mark.parametrize("call", BATCH_CALLS)
def test_cards_that_are_refilled_during_a_call_give_a_result_or_a_card_error(call):
    legal, board = of.deal(100, seed=4, board_cards=3)
    hole, stop, expected = legal.copy(), threading.Event(), call(legal, board)

    def refill():
        while not stop.wait(1e-5):
            hole[:] = 255 if hole[0, 0] != 255 else legal

    thread = threading.Thread(target=refill)
    thread.start()
    try:
        for _ in range(20):
            with suppress(of.CardError):
                assert call(hole, board).shape == expected.shape
    finally:
        stop.set()
        thread.join()
    assert_array_equal(call(legal, board), expected)
