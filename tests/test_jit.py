"""The `jit` functions equal their batch calls, refuse what is illegal, and are cached safely."""

import math
import pkgutil
import shutil
from itertools import combinations
from pathlib import Path

import numba
import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import omaha_fast as of
from omaha_fast import jit
from omaha_fast._lookup.tables import FOLDER

# A program of its own: numba caches only what is in a file, and its thread pool outlives a call.
PROGRAM = """
import numba
import numpy as np
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast import jit


@numba.njit(parallel=True, cache=True)
def play(hands, boards, bets, folded, pots, buttons, hilo, tables, data, found, paid):
    for row in numba.prange(len(hands)):
        hole, board = hands[row, 0], boards[row]
        found[0, row] = jit.high(hole, board, tables)
        found[1, row] = jit.low(hole, board, tables)
        found[2, row] = jit.made_hand(hole, board, tables)
        found[3, row] = jit.nut_rank(hole, board, tables)
        found[4, row] = jit.hand_index(hole)
        found[5, row] = jit.index(hole, board, data)
        jit.payouts(
            hands[row], board, bets[row], folded[row], pots[row], buttons[row], hilo, tables,
            paid[row],
        )


def check(hole_cards, board_cards, rounds, hilo, rules, rows=3000, seats=6):
    sizes = {"hole_cards": hole_cards, "board_cards": board_cards}
    hands, boards = of.deal(rows, players=seats, seed=1, **sizes)
    generator, indexer = np.random.default_rng(1), of.Indexer(rounds, hole_cards)
    bets = generator.integers(0, 12, (rows, seats), dtype=np.int32)
    folded = generator.random((rows, seats)) < 0.3
    folded[:, 2] = False
    pots, buttons = generator.integers(0, 4, rows), generator.integers(-seats, seats, rows)
    found, paid = np.empty((6, rows), np.int64), np.full((rows, seats), -1)
    tables = jit.load_tables(rules)
    play(hands, boards, bets, folded, pots, buttons, hilo, tables, indexer.data, found, paid)

    hole = hands[:, 0]
    assert_array_equal(found[0], of.evaluate(hole, boards, rules=rules))
    assert_array_equal(found[1], of.evaluate_low(hole, boards))
    assert_array_equal(found[2], of.made_hand(hole, boards, rules=rules))
    assert_array_equal(found[3], of.nut_rank(hole, boards, rules=rules))
    assert_array_equal(found[4], of.hand_index(hole))
    assert_array_equal(found[5], indexer.index(hole, boards[:, : sum(rounds)]))
    stakes = {"folded": folded, "pot": pots, "button": buttons}
    assert_array_equal(paid, of.payouts(hands, boards, bets, hilo=hilo, rules=rules, **stakes))

    hands[1::2, :, 0] = 52
    play(hands, boards, bets, folded, pots, buttons, hilo, tables, indexer.data, found, paid)
    assert (found[:, 1::2] == -1).all() and (paid[1::2] == -1).all()
    assert (found[:, ::2] >= 0).all() and (paid[::2] >= 0).all()


check(4, 5, (3, 1, 1), True, "standard")
check(5, 5, (3,), False, "no-wheel")
check(6, 4, (4,), True, "no-wheel")
check(4, 3, (), False, "standard")
print(len(play.stats.cache_hits))
"""


@pytest.mark.slow
def test_each_function_equals_its_batch_call_in_prange_and_from_the_cache(python, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    assert [python("import program") for _ in range(2)] == ["0", "1"]


BEFORE_THE_RIVER = """
import numba
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of
from omaha_fast import jit


@numba.njit(parallel=True, cache=True)
def play(hands, boards, bets, folded, hilo, tables, outs, strengths, values):
    for row in numba.prange(len(hands)):
        hole, board = hands[row, 0], boards[row]
        outs[0, row], outs[1, row], outs[2, row] = jit.draws(hole, board, tables)
        strengths[row] = jit.strength(hole, board, 2, 1100, row, hilo, tables)
        jit.expected_payouts(
            hands[row], board, bets[row], folded[row], 3, hilo, tables, values[row]
        )


def check(hole_cards, board_cards, hilo, rules, rows=300, seats=5):
    sizes = {"hole_cards": hole_cards, "board_cards": board_cards}
    hands, boards = of.deal(rows, players=seats, seed=1, **sizes)
    generator, game = np.random.default_rng(1), {"hilo": hilo, "rules": rules}
    bets, folded = generator.integers(0, 12, (rows, seats)), generator.random((rows, seats)) < 0.4
    folded[:, 2] = False

    def results(threads):
        numba.set_num_threads(threads)
        found = np.empty((3, rows), np.int64), np.empty(rows), np.empty((rows, seats))
        play(hands, boards, bets, folded, hilo, jit.load_tables(rules), *found)
        return found

    outs, strengths, values = results(numba.config.NUMBA_NUM_THREADS)
    assert_array_equal(results(1)[1], strengths)
    assert_allclose(values, of.expected_payouts(hands, boards, bets, folded=folded, pot=3, **game))
    misses = of.hand_strength(hands[:, 0], boards, rivals=2, trials=9000, seed=1, **game)
    misses -= strengths
    assert abs(misses).max() < 0.07 and abs(misses.mean()) < 0.004
    if board_cards in (3, 4):
        drawn = of.draws(hands[:, 0], boards, rules=rules)
        assert_array_equal(outs, [drawn.straight_outs, drawn.flush_outs, drawn.nut_outs])
    else:
        assert (outs == -1).all()

    hands[1::2, :, 0] = 52
    outs, strengths, values = results(numba.config.NUMBA_NUM_THREADS)
    assert (outs[:, 1::2] == -1).all() and np.isnan(strengths[1::2]).all()
    assert np.isnan(values[1::2]).all() and np.isfinite(values[::2]).all()


for board_cards in range(6):
    check(4 + board_cards % 3, board_cards, board_cards % 2 == 0, "standard")
check(4, 4, False, "no-wheel")
check(6, 3, True, "no-wheel")
print(len(play.stats.cache_hits))
"""


@pytest.mark.slow
def test_the_cards_to_come_in_prange_and_from_the_cache(python, tmp_path):
    (tmp_path / "program.py").write_text(BEFORE_THE_RIVER)
    assert [python("import program") for _ in range(2)] == ["0", "1"]


@st.composite
def rows_of_ids(draw, *lengths):
    """Rows of these lengths: different cards, and often one id that repeats or is no card."""
    ids = list(draw(st.permutations(range(52))) * 3)[: sum(lengths)]
    if ids and draw(st.booleans()):
        place = draw(st.integers(0, len(ids) - 1))
        aliases = [ids[place] + step for step in (64, -64, 256, -256, 2**32, -(2**63))]
        ids[place] = draw(st.sampled_from(ids) | st.sampled_from([-1, 52, 63, 255, *aliases]))
    return np.split(np.array(ids, np.int64), np.cumsum(lengths)[:-1])


def are_cards(*rows):
    ids = np.concatenate(rows).tolist()
    return len(set(ids) & set(range(52))) == len(ids)


HOLE_SIZES = st.integers(4, 6) | st.integers(0, 9)
BOARD_SIZES = st.integers(3, 5) | st.integers(0, 9)


@given(st.tuples(HOLE_SIZES, BOARD_SIZES).flatmap(lambda sizes: rows_of_ids(*sizes)))
def test_a_deal_gives_minus_one_exactly_if_it_is_illegal(deal):
    hole, board = deal
    is_hand = 4 <= len(hole) <= 6 and are_cards(hole)
    is_deal = is_hand and 3 <= len(board) <= 5 and are_cards(hole, board)
    for function, call in [
        (jit.high, of.evaluate),
        (jit.low, of.evaluate_low),
        (jit.made_hand, of.made_hand),
        (jit.nut_rank, of.nut_rank),
    ]:
        found = function(hole, board, jit.load_tables())
        assert type(found) is int and found == (call(hole, board) if is_deal else -1)
        assert function(hole, board, jit.load_tables()[:0]) == -1
    assert jit.hand_index(hole) == (of.hand_index(hole) if is_hand else -1)

    for indexer in of.Indexer(()), of.Indexer((3, 1), 5):
        dealt = board[: sum(indexer.rounds)]
        sized = (len(hole), len(dealt)) == (indexer.hole_cards, sum(indexer.rounds))
        expected = indexer.index(hole, dealt) if sized and are_cards(hole, dealt) else -1
        assert jit.index(hole, board, indexer.data) == expected


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u4", "u8"])
def test_no_integer_of_any_type_passes_for_a_card(dtype):
    limits = np.iinfo(dtype)
    ids = {*range(-300, 300), limits.min, limits.max, limits.max // 2 + 4, 2**16 + 3, 2**32 + 3}
    for card in filter(lambda card: limits.min <= card <= limits.max, ids):
        found = jit.hand_index(np.array([0, 1, 2, card], dtype))
        assert found == (math.comb(card, 4) if 3 <= card < 52 else -1)


@pytest.mark.parametrize("hole", [np.array([0, 1, 2, 3.5]), np.arange(16).reshape(4, 4)])
def test_what_is_no_row_of_integers_does_not_compile(hole):
    with pytest.raises(numba.TypingError):
        jit.hand_index(hole)


def pay(hands, board, bets, folded, pot=0, button=-1, out=None):
    out = np.zeros(len(hands), np.int64) if out is None else out
    stakes = np.array(bets), np.array(folded, bool), pot, button
    jit.payouts(np.int64(hands), np.int64(board), *stakes, True, jit.load_tables(), out)
    return out.tolist()


@given(st.data(), st.integers(2, 4) | st.integers(2, 14), HOLE_SIZES, BOARD_SIZES)
def test_a_table_is_paid_exactly_if_its_cards_are_legal(data, seats, hole_cards, board_cards):
    board, *hands = data.draw(rows_of_ids(board_cards, *[hole_cards] * seats))
    folded = data.draw(st.lists(st.booleans(), min_size=seats, max_size=seats))
    left = [hand for hand, gone in zip(hands, folded, strict=True) if not gone]
    sized = seats <= 12 and 4 <= hole_cards <= 6 and (3 if len(left) > 1 else 0) <= board_cards <= 5
    paid = pay(hands, board, [7] * seats, folded)
    if left and sized and are_cards(board, *left):
        assert min(paid) >= 0 and sum(paid) == 7 * seats
    else:
        assert paid == [-1] * seats


TABLE = {
    "hands": of.parse_cards(["KsTs3c3d", "QsQh4c4d"]),
    "board": of.parse_cards("2c7d9hJsQd"),
    "bets": [100, 500],
    "folded": [False, False],
}


@pytest.mark.parametrize(
    ("change", "paid"),
    [
        ({}, [200, 400]),
        ({"board": [], "folded": [True, False], "pot": 3}, [0, 603]),
        ({"bets": [2**62, 2**62 - 1], "button": -2}, [2**63 - 1, 0]),
        ({"bets": [2**62, 2**62 - 1], "pot": 1}, [-1, -1]),
        ({"bets": [100, -1]}, [-1, -1]),
        ({"bets": [100]}, [-1, -1]),
        ({"folded": [False] * 3}, [-1, -1]),
        ({"pot": -1}, [-1, -1]),
        ({"button": 2}, [-1, -1]),
        ({"button": -3}, [-1, -1]),
        ({"out": np.zeros(1, np.int64)}, [-1]),
        ({"hands": np.zeros((0, 4)), "out": np.zeros(2, np.int64)}, [-1, -1]),
        ({"bets": [10.0, 50.0], "out": np.zeros(2, np.int8)}, [20, 40]),
        ({"bets": [10.0, 50.5], "out": np.zeros(2, np.int8)}, [-1, -1]),
        ({"bets": [10.0, np.nan], "out": np.zeros(2, np.int8)}, [-1, -1]),
        ({"bets": [10.0, 500.0], "out": np.zeros(2, np.int8)}, [-1, -1]),
    ],
)
def test_chips_the_button_and_lengths_are_checked(change, paid):
    assert pay(**TABLE | change) == paid


@given(st.tuples(HOLE_SIZES, BOARD_SIZES).flatmap(lambda sizes: rows_of_ids(*sizes)))
def test_outs_are_the_oracles_or_minus_one(deal):
    hole, board = (tuple(side.tolist()) for side in deal)
    outs = jit.draws(*deal, jit.load_tables())
    if 4 <= len(hole) <= 6 and 3 <= len(board) <= 4 and are_cards(*deal):
        straight, flush = (
            oracle.straight_outs(hole, board, "standard"),
            oracle.flush_outs(hole, board),
        )
        assert outs == (len(straight), len(flush), of.draws(hole, board).nut_outs)
    else:
        assert outs == (-1, -1, -1)
    assert jit.draws(*deal, jit.load_tables()[:0]) == (-1, -1, -1)


@pytest.mark.slow
class TestStrength:
    """Slow for compiling."""

    @given(
        st.tuples(HOLE_SIZES, st.integers(0, 7)).flatmap(lambda sizes: rows_of_ids(*sizes)),
        st.integers(-1, 12) | st.just(2**62),
        st.integers(-1, 70) | st.just(10**11 + 1),
        st.integers(-(2**63), 2**63 - 1),
    )
    def test_it_is_nan_exactly_if_illegal(self, deal, rivals, trials, seed):
        hole, board = deal
        found = jit.strength(hole, board, rivals, trials, seed, True, jit.load_tables())
        sized = 4 <= len(hole) <= 6 and len(board) <= 5 and (1 + rivals) * len(hole) <= 47
        legal = sized and are_cards(hole, board) and rivals >= 1 and 1 <= trials <= 70
        assert 0 <= found <= 1 if legal else np.isnan(found)
        assert np.isnan(jit.strength(hole, board, 1, 1, 1, True, jit.load_tables()[:0]))

    @pytest.mark.parametrize(("size", "hilo"), [(4, False), (4, True), (5, True), (6, False)])
    def test_it_is_unbiased_with_neighbouring_seeds(self, size, hilo):
        hole, board = np.int64(of.parse_cards("As2s7h8hKdKc"))[:size], np.array([12, 21, 31])
        tables, exact = jit.load_tables(), of.hand_strength(hole, board, hilo=hilo)
        singles = [jit.strength(hole, board, 1, 1, seed, hilo, tables) for seed in range(10_000)]
        assert np.mean(singles) == pytest.approx(exact, abs=0.02)
        assert abs(np.corrcoef(singles[1:], singles[:-1])[0, 1]) < 0.04
        assert jit.strength(hole, board, 1, 10**6, 1, hilo, tables) == pytest.approx(
            exact, abs=2e-3
        )


def value(hands, board, bets, folded, pot=0, hilo=True, out=None):
    out = np.zeros(len(hands)) if out is None else out
    stakes = np.int64(bets), np.array(folded, bool), pot
    jit.expected_payouts(np.int64(hands), np.int64(board), *stakes, hilo, jit.load_tables(), out)
    return out


def enumerated_value(hands, board, bets, folded, pot, hilo):
    """Each chip is played for by the live seats that matched it, on every runout."""
    live = [seat for seat, gone in enumerate(folded) if not gone]
    deck = set(range(52)) - {*board, *(card for hand in hands for card in hand)}
    boards = [(*board, *runout) for runout in combinations(deck, 5 - len(board))]
    values = np.zeros(len(hands))
    for level in range(max(bets) + 1):
        chips = sum(bet >= level for bet in bets) if level else pot
        seats = [seat for seat in live if bets[seat] >= level]
        shares = [oracle.shares([tuple(hands[s]) for s in seats], full, hilo) for full in boards]
        values[seats] += chips * np.mean(np.array(shares, float), axis=0)
    return values


@pytest.mark.slow
class TestExpectedPayouts:
    """Slow for compiling."""

    @pytest.mark.parametrize(
        ("size", "shown", "hilo"),
        [(4, 3, True), (4, 4, False), (5, 4, True), (6, 4, True), (6, 5, False)],
    )
    def test_side_pots_and_folded_cards_agree_with_enumeration(self, size, shown, hilo):
        dealt = of.deal(1, players=6, hole_cards=size, board_cards=shown, seed=size + shown)
        hands, board = (side[0].tolist() for side in dealt)
        hands[1], hands[3][2:] = [255] * size, [255] * (size - 2)
        table = hands, board, [1, 1, 2, 0, 3, 2], [0, 1, 0, 1, 0, 1], 5, hilo
        assert_allclose(value(*table), enumerated_value(*table))

    @given(st.data(), st.integers(2, 4) | st.integers(2, 14), HOLE_SIZES, st.integers(0, 7))
    def test_it_is_the_batch_call_or_nan(self, data, seats, hole_cards, board_cards):
        board, *hands = data.draw(rows_of_ids(board_cards, *[hole_cards] * seats))
        folded = data.draw(st.lists(st.booleans(), min_size=seats, max_size=seats))
        bets = data.draw(st.lists(st.integers(0, 4), min_size=seats, max_size=seats))
        if any(gone and 255 in hand[-1:] for hand, gone in zip(hands, folded, strict=True)):
            return  # an unknown card, which the batch call does not take
        found = value(hands, board, bets, folded)
        sized = 4 <= hole_cards <= 6 and board_cards <= 5 and seats * hole_cards <= 47
        if sized and not all(folded) and are_cards(board, *hands):
            expected = of.expected_payouts(np.array(hands), board, bets, folded=folded, hilo=True)
            assert_allclose(found, expected)
        else:
            assert np.isnan(found).all()

    @pytest.mark.parametrize(
        "change",
        [
            {"bets": [100, -1]},
            {"bets": [100]},
            {"bets": [2**62, 2**62]},
            {"folded": [False] * 3},
            {"pot": -1},
            {"out": np.zeros(3)},
            {"hands": np.zeros((0, 4)), "out": np.zeros(2)},
            {"hands": [[1, 2, 3, 4], [255] * 4]},
            {"hands": [[1, 2, 3, 4], [255, 5, 6, 7]], "folded": [False, True]},
            {"hands": [[1, 2, 3, 4], [1, 255, 255, 255]], "folded": [False, True]},
            {"board": [0, 21, 30, 255, 255]},
        ],
    )
    def test_what_breaks_a_rule_gives_nan(self, change):
        assert value(**TABLE).tolist() == [200, 400]
        assert np.isnan(value(**TABLE | change)).all()

    def test_twelve_seats_fit_if_some_cards_are_unknown(self):
        hands = np.arange(48).reshape(12, 4)
        assert np.isnan(value(hands, [48, 49, 50], [1] * 12, [0] * 11 + [1])).all()
        hands[-1] = 255
        found = value(hands, [48, 49, 50], [1] * 12, [0] * 11 + [1])
        assert_allclose(found[:-1], 12 * of.batch_equity(hands[:-1], [48, 49, 50], hilo=True))

    def test_an_out_that_cannot_hold_nan_does_not_compile(self):
        with pytest.raises(numba.TypingError, match="out must be"):
            value(**TABLE, out=np.zeros(2, np.int64))


CACHED = """
import numba
import numpy as np

import omaha_fast as of
from omaha_fast import jit


@numba.njit(cache=True)
def with_tables(hole, board, tables):
    return jit.low(hole, board, tables)


@numba.njit(cache=True)
def with_neither(hole):
    return jit.hand_index(hole)


@numba.njit(cache=True)
def through_another(hole):
    return with_neither(hole)


def show(*functions):
    hole, board = np.array([51, 0, 44, 45]), np.array([4, 8, 12])
    for function in functions:
        arguments = (hole, board, jit.load_tables()) if function is with_tables else (hole,)
        print(function(*arguments), "loaded" if function.stats.cache_hits else "compiled")
"""


@pytest.mark.slow
def test_users_cached_code_compiles_again_when_ours_has_changed(python, tmp_path):
    package = tmp_path / "omaha_fast"  # in the working folder, so it is the one that is imported
    shutil.copytree(Path(of.__file__).parent, package, ignore=shutil.ignore_patterns("__py*"))
    shutil.copytree(FOLDER, package / "_data", dirs_exist_ok=True)
    (tmp_path / "cached.py").write_text(CACHED)
    every = "from cached import *; show(with_tables, with_neither, through_another)"
    row = of.hand_index([51, 0, 44, 45])

    first = python("from cached import *; show(with_tables, with_neither)")
    assert first.splitlines() == ["1 compiled", f"{row} compiled"]
    assert python(every).splitlines() == ["1 loaded", f"{row} loaded", f"{row} compiled"]

    callee = package / "_cards" / "any_ids.py"  # in its next version, the As is no card
    callee.write_text(callee.read_text().replace("card < DECK_SIZE", "card < 51"))
    assert python(every).splitlines() == ["-1 compiled"] * 3
    assert python(every).splitlines() == ["-1 loaded"] * 3


def test_the_type_of_all_our_data_names_our_source(monkeypatch):
    indexer, node = of.Indexer(()), of.Terminal("Qs7d2h9sTs", ["AhAd9c9d"])

    def types():
        return {numba.typeof(data) for data in (jit.load_tables(), indexer.data, node.data)}

    before = types()
    assert types() == before
    monkeypatch.setattr("omaha_fast._compile.sources.stamp", lambda: "another")
    assert not types() & before


@pytest.mark.parametrize(
    "name",
    [
        "omaha_fast._compile.sealing.Seal",
        "omaha_fast._indexing.tables.IndexTables",
        *(
            f"omaha_fast.{room}.node_data.{size}CardNode"
            for room in ("_solvers", "_equity.sweeping")
            for size in ("Four", "Five", "Six")
        ),
    ],
)
def test_a_class_that_users_caches_name_is_where_it_was(name):
    """numba fails on a cache that names a class which it cannot import."""
    assert isinstance(pkgutil.resolve_name(name), type)


@pytest.mark.slow
def test_self_play_loses_no_chip(python, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "examples" / "self_play.py", tmp_path)
    printed = python(
        "import numpy, self_play; self_play.main(3000); numpy.save('won', self_play.simulate(3000))"
    )
    won = np.load(tmp_path / "won.npy")
    assert len(printed.splitlines()) == 8 and printed.endswith(": 0.000000")
    assert won.shape == (3000, 6) and abs(won.sum(axis=1)).max() < 1e-9
    assert won.min() >= -200 and (won > 0).any(axis=0).all()
    is_whole = (won == won.round()).all(axis=1)
    assert 0 < is_whole.mean() < 1  # so some hands were paid their expectation
    all_in_losers = np.where(won < -40, won, 0)
    assert any(len(set(row)) > 2 for row in all_in_losers.tolist())  # so there were side pots


def test_payouts_refuses_an_out_that_cannot_hold_minus_one():
    hands, board = of.parse_cards(["KsTs3c3d", "QsQh4c4d"]), of.parse_cards("2c7d9hJsQd")
    table = hands, board, np.array([5, 5]), np.zeros(2, bool), 0, -1, False, jit.load_tables()
    with pytest.raises(numba.TypingError, match="able to hold -1"):
        jit.payouts(*table, np.zeros(2, np.uint32))
