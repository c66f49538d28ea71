"""The index of situations: against published counts, and a plain search over renamings."""

import pickle
from itertools import accumulate, pairwise, permutations
from math import comb

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of

# By Burnside's lemma: the classes of boards, then of deals with four, five and six hole cards.
SIZES = {
    (): (1, 16_432, 134_459, 962_988),
    (3,): (1755, 204_461_673, 1_800_975_787, 13_059_899_710),
    (3, 1): (63_193, 8_964_883_057, 78_124_329_712, 557_105_676_270),
    (3, 1, 1): (2_554_656, 389_802_959_832, 3_337_988_096_872, 23_315_726_533_528),
    (4,): (16_432, 2_249_017_186, 19_569_128_722, 139_432_865_000),
    (5,): (134_459, 19_569_128_722, 167_273_925_676, 1_167_281_576_890),
}
RENAMINGS = list(permutations(range(4)))


def equivalents(hole, board, rounds):
    """Every deal that differs from this one only in the names of the suits."""
    starts = [0, *accumulate(rounds)]
    parts = [hole, *(board[start:end] for start, end in pairwise(starts))]
    return frozenset(
        tuple(frozenset(card // 4 * 4 + names[card % 4] for card in part) for part in parts)
        for names in RENAMINGS
    )


@pytest.fixture(
    scope="module",
    params=[(rounds, hole_cards) for rounds in SIZES for hole_cards in (4, 5, 6)],
    ids=str,
)
def indexer(request):
    return of.Indexer(*request.param)


def test_sizes_are_the_published_ones(indexer):
    boards, *sizes = SIZES[indexer.rounds]
    assert indexer.size == sizes[indexer.hole_cards - 4]
    assert indexer.boards.shape == (boards, sum(indexer.rounds))
    assert indexer.offsets.shape == (boards + 1,) and indexer.offsets[0] == 0


def test_the_deal_of_an_index_has_that_index_and_its_board(indexer):
    generator = np.random.default_rng(1)
    numbers = generator.integers(len(indexer.boards), size=3000)
    firsts, ends = indexer.offsets[numbers], indexer.offsets[numbers + 1]
    indexes = np.stack([firsts, generator.integers(firsts, ends), ends - 1])
    hole, board = indexer.deal(indexes)
    assert_array_equal(indexer.index(hole, board), indexes)
    assert (board == indexer.boards[numbers]).all()


def test_deals_share_an_index_exactly_when_a_renaming_joins_them(indexer):
    generator, size, rounds = np.random.default_rng(2), indexer.hole_cards, indexer.rounds
    # From three ranks, many deals are alike or nearly so, and many suits tie.
    deck = np.array([0, 1, 2, 3, 20, 21, 22, 23, 48, 49, 50, 51])
    crowded = generator.permuted(np.tile(deck, (120, 1)), axis=1)
    spread = generator.permuted(np.tile(np.arange(52), (15, 1)), axis=1)[:, :12]
    renamed = spread // 4 * 4 + np.array(RENAMINGS[9])[spread % 4]
    cards = np.concatenate([crowded, spread, renamed])
    holes, boards = cards[:, :size], cards[:, size : size + sum(rounds)]
    indexes = indexer.index(holes, boards)
    classes = [
        equivalents(*deal, rounds) for deal in zip(holes.tolist(), boards.tolist(), strict=True)
    ]
    pairs = set(zip(indexes.tolist(), classes, strict=True))
    assert len(pairs) == len(set(classes)) == len(set(indexes.tolist())) < len(cards)
    assert indexer.weight(indexes).tolist() == [len(deals) for deals in classes]


@pytest.mark.parametrize("hole_cards", [4, 5])
def test_every_hand_before_the_flop(hole_cards):
    indexer = of.Indexer((), hole_cards)
    counts = np.bincount(indexer.index(of.all_hands(hole_cards)))
    assert_array_equal(indexer.weight(np.arange(indexer.size)), counts)
    assert counts.sum() == comb(52, hole_cards)


@pytest.mark.parametrize(
    ("rounds", "board"),
    [((3,), "AsKs2s"), ((3,), "7s7d7h"), ((3, 1, 1), "7s7d2s2d9c"), ((4,), "5c5d5h5s")],
)
def test_weights_on_a_board_add_up_to_its_deals(rounds, board):
    indexer, ids = of.Indexer(rounds), of.parse_cards(board)
    hands = of.all_hands()
    indexes = indexer.index(hands[~np.isin(hands, ids).any(axis=1)], board)
    number = np.searchsorted(indexer.offsets, indexes[0], "right") - 1
    span = np.arange(*indexer.offsets[number : number + 2])
    boards = len(equivalents([], ids.tolist(), rounds))
    assert indexer.weight(span).sum() == boards * comb(52 - len(ids), 4)
    assert_array_equal(indexer.weight(span), boards * np.bincount(indexes - span[0]))


@given(st.permutations(range(52)), st.sampled_from(RENAMINGS), st.permutations(range(3)))
def test_one_deal(deck, names, order):
    indexer, hole, board = of.Indexer((3, 1)), deck[:4], deck[4:8]
    index = indexer.index(hole, board)
    twin = [card // 4 * 4 + names[card % 4] for card in deck[:8]]
    flop = [twin[4 + place] for place in order]
    assert type(index) is int and indexer.index(twin[3::-1], [*flop, twin[7]]) == index
    dealt = [side.tolist() for side in indexer.deal(index)]
    assert equivalents(*dealt, (3, 1)) == equivalents(hole, board, (3, 1))
    assert indexer.weight(index) == len(equivalents(hole, board, (3, 1)))


def test_forms_of_input():
    indexer = of.Indexer([3, 1])
    hole, board = of.deal(40, board_cards=4, seed=3)
    indexes = indexer.index(hole, board)
    texts = [pl.Series(of.format_cards(side)) for side in (hole, board)]
    assert_array_equal(pickle.loads(pickle.dumps(indexer)).index(*texts), indexes)
    assert len(pickle.dumps(indexer)) < 200
    assert indexer.index(hole[:0], board[:0]).shape == indexer.weight([]).shape == (0,)
    assert [side.shape for side in of.Indexer(()).deal(range(3))] == [(3, 4), (3, 0)]
    for array in (indexer.boards, indexer.offsets):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    da = pytest.importorskip("dask.array")
    assert_array_equal(indexer.index(da.from_array(hole, chunks=15), board).compute(), indexes)


@pytest.mark.parametrize(
    ("rounds", "hole", "board", "cause"),
    [
        ((3,), ["AsKsQd2c", "AsKsQdTs"], "Ts9s4d", "row 1: Ts is in both"),
        ((3,), ["AsKsQd2c", "AsKsQd2c3c"], "Ts9s4d", "row 1: the hand must have 4 cards"),
        ((3,), "AsKsQd2c", "Ts9s4d3h", "the board has 4 cards"),
        ((3,), "AsKsQd2c", None, "needs a board of 3 cards"),
        ((), "AsKsQd2c", "Ts9s4d", "the board has 3 cards"),
        ((3, 1, 1), "AsKsQd2c", ["Ts9s4d3h5h", "Ts9s4d3h"], "row 1: the board has 4 cards"),
        ((3, 1, 1), "AsKsQd2c", "Ts9s4d", "the board has 3 cards"),
        ((3, 1), "AsKsQd2c", "Ts9s4dTs", "Ts is twice"),
        ((3, 1), [0, 1, 2, 3], np.uint8([4, 5, 6, 71]), "71 in the board"),
    ],
)
def test_bad_cards(rounds, hole, board, cause):
    with pytest.raises(of.CardError, match=cause):
        of.Indexer(rounds).index(hole, board)


@pytest.mark.parametrize("method", ["deal", "weight"])
@pytest.mark.parametrize(
    ("index", "error", "cause"),
    [
        ([0, 16_432], of.CardError, "row 1: the index 16432 is not from 0 to 16,431"),
        (-1, of.CardError, "^the index -1"),
        ([[0, 2**70]], of.CardError, r"row \(0, 1\)"),
        (np.ma.array([0, 1], mask=[0, 1]), of.CardError, "row 1: the index is masked"),
        (1.0, TypeError, "must be an integer"),
        ([True], TypeError, "must be an integer"),
    ],
)
def test_bad_indexes(method, index, error, cause):
    with pytest.raises(error, match=cause):
        getattr(of.Indexer(()), method)(index)


@pytest.mark.parametrize("arguments", [(3,), ("3",), ((3, 2),), ((3,), 7)])
def test_bad_sizes(arguments):
    with pytest.raises(ValueError, match="must be"):
        of.Indexer(*arguments)
