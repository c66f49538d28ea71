"""Strength tables against a loop of `Terminal` rivers, and estimates against exact equity."""

import pickle
import threading
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of


def rivers_after(board):
    board = of.parse_cards(board).tolist()
    deck = [card for card in range(52) if card not in board]
    return np.array([[*board, *runout] for runout in combinations(deck, 5 - len(board))])


def assert_table(table, strengths, bins):
    """`strengths` is [river, hand], and NaN where the two share a card."""
    runouts, size = np.isfinite(strengths).sum(axis=0), table.hands.shape[1]
    assert_allclose(table.mean * runouts, np.nansum(strengths, axis=0), rtol=1e-12)
    assert_allclose(table.mean_square * runouts, np.nansum(strengths**2, axis=0), rtol=1e-12)
    most = 4 * comb(47 - size, size)
    steps = np.minimum(np.rint(strengths * most) * bins // most, bins - 1)
    assert table.histogram.dtype == np.uint16
    assert_array_equal(table.histogram.T, [(steps == step).sum(axis=0) for step in range(bins)])
    assert not table.mean[runouts == 0].any() and not table.mean_square[runouts == 0].any()


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ("As2s7d7c", {"hilo": True}),
        ("Ah2h3h4h5h", {"rules": "no-wheel"}),
        ("KsKhKd8c2c", {}),
        pytest.param("4s7s2h9sAd", {"hilo": True, "hole_cards": 5}, marks=pytest.mark.slow),
    ],
)
def test_a_table_equals_a_loop_of_terminal_rivers(board, options):
    def strengths_on(river):
        node = of.Terminal(river, **options)
        reach = np.ones(len(node.hands))
        with np.errstate(invalid="ignore"):
            return node.showdown(reach) / node.fold(reach)

    table = of.strength_table(board, bins=3, **options)
    assert_array_equal(table.hands, of.all_hands(options.get("hole_cards", 4)))
    assert_table(table, np.array([strengths_on(river) for river in rivers_after(board)]), 3)


@pytest.mark.parametrize(
    ("board", "size", "count", "hilo"),
    [
        ("Ts9s4d", 4, 35, False),
        ("Ac7d7h", 4, 35, True),
        pytest.param("2d3d5d", 4, 35, False, marks=pytest.mark.slow),
        ("Ts9s4d", 4, 3, True),
        ("AhKh2c3c", 5, 40, True),
        pytest.param("5c6c7d8cQd", 6, 40, True, marks=pytest.mark.slow),
    ],
)
def test_a_table_of_some_hands_has_the_strength_of_each_river(board, size, count, hilo):
    hands = of.deal(count, hole_cards=size, seed=count)[0]
    holes, boards = np.broadcast_arrays(hands[None, :, :, None], rivers_after(board)[:, None, None])
    holes, boards = holes[..., 0], boards[:, :, 0]
    possible, strengths = of.valid(holes, boards), np.full(holes.shape[:2], np.nan)
    strengths[possible] = of.hand_strength(holes[possible], boards[possible], hilo=hilo)
    table = of.strength_table(board, hands, bins=30, hilo=hilo, threads=2)
    assert_array_equal(table.hands, hands)
    assert_table(table, strengths, 30)


def test_a_table_shows_itself_and_pickles():
    table = of.strength_table("Qs7d2h9sTs", ["AsKs2c3c", "Qs2c3c4c"], bins=2)
    frame = pickle.loads(pickle.dumps(table)).to_frame()
    assert frame.to_dict("list") == {
        "hand": ["AsKs2c3c", "Qs2c3c4c"],
        "mean": [of.hand_strength("AsKs2c3c", "Qs7d2h9sTs"), 0],
        "mean_square": pytest.approx([table.mean[0] ** 2, 0]),
        "bin_0": [0, 0],
        "bin_1": [1, 0],
    }
    assert "<td>AsKs2c3c</td>" in table._repr_html_()
    empty = of.strength_table("Qs7d2h9s", [])
    assert empty.histogram is None and empty.to_frame().shape == (0, 3)
    assert len(of.strength_table("Qs7d2h9sTs", of.Range("AAK")).mean) == len(of.Range("AAK"))


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["Qs7d2h"], {"hole_cards": 6, "bins": 50}, "2.36 GB.*at most 16 bins.*`hands` in parts"),
        (["Qs7d2h", ["AcAdKcKd"]], {"bins": 10**30}, "the limit is 1 GB"),
        (["Qs7d2h"], {"bins": -1}, "bins must be at least 0"),
        (["Qs7d"], {}, "2 cards"),
        (["Qs7d2h", ["AcAdKcKd", "AcAcKcKd"]], {}, "row 1: Ac is twice"),
    ],
)
def test_tables_that_are_refused(arguments, options, cause):
    with pytest.raises(ValueError, match=cause):
        of.strength_table(*arguments, **options)


def test_many_hands_on_a_board_get_what_each_gets_alone():
    boards = np.array(["As2s3s7d7h"] * 2400 + ["Kc8d4h2s"] * 1100 + ["Qs7d2h9sTc"] * 20)
    holes = of.format_cards(of.deal(len(boards), board_cards=5, dead=boards, seed=1)[0]).tolist()
    holes[:1200] = of.format_cards(of.deal(1200, hole_cards=5, dead=boards[0], seed=2)[0]).tolist()
    order = np.random.default_rng(3).permutation(len(boards))
    holes, boards = np.array(holes)[order], boards[order]
    found = of.hand_strength(holes, boards, hilo=True)
    assert_array_equal(found[::10], of.hand_strength(holes[::10], boards[::10], hilo=True))


@settings(max_examples=30)
@given(st.permutations(range(52)), st.integers(4, 6), st.integers(3, 5), st.booleans())
def test_an_estimate_is_near_the_exact_strength(cards, size, shown, hilo):
    hole, board = cards[:size], cards[-shown:]
    found = of.hand_strength(hole, board, hilo=hilo, trials=40_000, seed=1)
    assert found == pytest.approx(of.hand_strength(hole, board, hilo=hilo), abs=0.01)


@pytest.mark.parametrize(
    ("hole", "board", "rivals", "hilo"),
    [
        ("As2s3h4h", "", 3, True),
        ("KsKh9d8d7c", "Kd", 8, False),
        ("As2s9h9d", "3c4d5h", 10, True),
        ("AsKh9d8d7c2c", "QsJd", 6, True),
    ],
)
def test_an_estimate_against_several_rivals_agrees_with_showdowns(hole, board, rivals, hilo):
    ours, rows = of.parse_cards(hole), 40_000
    theirs, boards = of.deal(
        rows, hole_cards=len(ours), players=rivals, board=board, dead=hole, seed=1
    )
    tables = np.concatenate([np.tile(ours, (rows, 1, 1)), theirs], axis=1)
    shares = of.showdown(tables, boards, hilo=hilo).shares[:, 0]
    found = of.hand_strength(hole, board, hilo=hilo, rivals=rivals, trials=rows, seed=2)
    assert found == pytest.approx(shares.mean(), abs=6 * shares.std() / rows**0.5)


def test_an_estimate_before_the_flop_is_near_the_known_equity():
    found = of.hand_strength("AsAhKsKh", "", trials=10**6, seed=np.random.SeedSequence(1))
    assert found == pytest.approx(0.7067807483, abs=0.002)
    for nothing in ([], None, np.empty(0, np.uint8)):
        assert of.hand_strength("AsAhKsKh", nothing, trials=99, seed=1) == of.hand_strength(
            "AsAhKsKh", "", trials=99, seed=1
        )


def test_a_seed_fixes_each_row_and_rows_are_independent():
    da = pytest.importorskip("dask.array")
    holes = np.tile(of.parse_cards("JsTs9d8d"), (20, 10, 1))
    options = {"trials": 2500, "seed": 5}
    found = of.hand_strength(holes, "", threads=1, **options)
    assert_array_equal(of.hand_strength(holes, "", threads=3, **options), found)
    lazy = of.hand_strength(da.from_array(holes, chunks=(7, 4, 4)), "", **options)
    assert_array_equal(lazy.compute(), found)
    assert found.std() == pytest.approx(0.5 / 2500**0.5, rel=0.2)
    assert (of.hand_strength(holes, "", trials=2500, seed=6) != found).any()


@pytest.mark.parametrize(
    ("hole", "board", "options", "cause"),
    [
        ("AsAhKsKh", "Qs7d2h", {"rivals": 2}, "give trials"),
        ("AsAhKsKh", "", {}, "no cards but needs 3 to 5"),
        ("AsAhKsKh", "", {"trials": 0}, "trials must be at least 1"),
        ("AsAhKsKh", "", {"trials": 10**20}, "trials must be at most"),
        ("AsAhKsKh", "", {"trials": 1, "rivals": 11}, "^too few cards: 12 hands of 4"),
        (["AsAhKsKh", "AsAhKsKh2c"], "", {"trials": 1, "rivals": 9}, "row 1: too few cards"),
        ("AsAhKsKh", ["2c3c", "As3c"], {"trials": 1}, "row 1: As is in both"),
    ],
)
def test_strengths_that_are_refused(hole, board, options, cause):
    with pytest.raises(ValueError, match=cause):
        of.hand_strength(hole, board, **options)


class Tensor:
    """Like torch's: an array only through `__array__`."""

    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, dtype=None, copy=None):
        return self.values


def test_arrays_of_other_libraries():
    holes, board = of.deal(5, dead="Qs7d2h9sTs", seed=1)[0], of.parse_cards("Qs7d2h9sTs")
    expected, reach = of.hand_strength(holes, board), np.arange(5.0)
    assert_array_equal(of.hand_strength(Tensor(holes), Tensor(board)), expected)
    assert_array_equal(of.strength_table(Tensor(board), Tensor(holes)).mean, expected)
    node = of.Terminal(Tensor(board), Tensor(holes), dead=Tensor([0]))
    assert_array_equal(
        node.values(Tensor(reach), Tensor(3), Tensor(1.5)),
        of.Terminal(board, holes, dead=[0]).values(reach, 3, 1.5),
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda holes, board: of.hand_strength(holes[:100], board),
        lambda holes, board: of.hand_strength(holes, board),
        lambda holes, board: of.hand_strength(holes, board, trials=10, seed=1),
        lambda holes, board: of.strength_table(board, holes).mean,
        lambda holes, board: of.Terminal(board, holes).showdown(np.ones(len(holes))),
    ],
)
def test_cards_that_another_thread_refills_give_the_answer_or_an_error(call):
    board = of.parse_cards("Qs7d2h9sTs")
    legal = of.all_hands()[of.valid(of.all_hands(), board)][::150]
    holes, expected, done = legal.copy(), call(legal, board), threading.Event()

    def refill():
        while not done.wait(1e-4):
            holes[:] = 255 if holes[0, 0] < 52 else legal

    filler = threading.Thread(target=refill)
    filler.start()
    try:
        for _ in range(40):
            try:
                found = call(holes, board)
            except of.CardError:
                continue
            assert_array_equal(found, expected)
    finally:
        done.set()
        filler.join()


@pytest.mark.parametrize(("hole_cards", "hilo"), [(4, False), (4, True), (5, True)])
def test_hand_strength_equals_a_comparison_with_every_rival(hole_cards, hilo):
    holes, boards = of.deal(6, hole_cards=hole_cards, seed=3, board=["", "As2s3s"] * 3)
    rivals, found = of.all_hands(hole_cards), of.hand_strength(holes, boards, hilo=hilo)
    for hole, board, value in zip(holes[: 14 - 2 * hole_cards], boards, found, strict=False):
        apart = rivals[~np.isin(rivals, [*hole, *board]).any(axis=1)]
        tables = np.stack(np.broadcast_arrays(hole, apart), axis=1)
        assert value == pytest.approx(
            of.showdown(tables, board, hilo=hilo).shares[:, 0].mean(), 1e-12
        )
    assert of.hand_strength("AsAhKsKh", "Qs7d2h") == pytest.approx(0.69710280, abs=6e-9)
    with pytest.raises(of.CardError, match="row 1: As is in both"):
        of.hand_strength("AsAhKsKh", ["Qs7d2h", "As7d2h"])


@pytest.mark.parametrize("trials", [1, 10, 300, 600])
def test_an_estimate_does_not_depend_on_the_rows_played_with_it(trials):
    holes, boards = of.deal(200, hole_cards=5, seed=1)
    rivals = np.ones(200, dtype=int)
    options = {"trials": trials, "seed": 2, "hilo": True}
    among_alike = of.hand_strength(holes, boards, rivals=rivals, **options)
    holes[1::4, 4:], boards[2::4, 3:], rivals[3::4] = of.NO_CARD, of.NO_CARD, 3
    among_others = of.hand_strength(holes, boards, rivals=rivals, **options)
    assert np.array_equal(among_others[::4], among_alike[::4])
    for changed in (slice(1, None, 4), slice(2, None, 4), slice(3, None, 4)):
        alone = np.full_like(holes, of.NO_CARD)
        alone[changed] = holes[changed]
        found = of.hand_strength(alone, boards, rivals=rivals, fill=np.nan, **options)
        assert np.array_equal(among_others[changed], found[changed])
