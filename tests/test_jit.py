"""The `jit` functions equal their batch calls, inside `prange` and from a warm cache."""

import shutil
from pathlib import Path

import numpy as np

import omaha_fast as of
from omaha_fast import jit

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


check(4, 5, (3, 1, 1), True, "standard")
check(5, 5, (3,), False, "no-wheel")
check(6, 4, (4,), True, "no-wheel")
check(4, 3, (), False, "standard")
print(len(play.stats.cache_hits))
"""


def test_each_function_equals_its_batch_call_in_prange_and_from_the_cache(python, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    assert [python("import program") for _ in range(2)] == ["0", "1"]


def test_the_last_seat_is_paid_without_a_board_and_lengths_are_checked():
    hands, tables = of.parse_cards(["KsTs3c3d", "QsQh4c4d"]), jit.load_tables()
    bets, folded, out = np.array([5, 10]), np.array([True, False]), np.empty(2, np.int64)
    jit.payouts(hands, of.parse_cards(""), bets, folded, 3, -1, True, tables, out)
    assert out.tolist() == [0, 18]
    jit.payouts(hands, of.parse_cards(""), bets, folded, 3, -1, True, tables, out[:1])
    assert out.tolist() == [-1, 18]


def test_self_play_loses_no_chip(python, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "examples" / "self_play.py", tmp_path)
    printed = python(
        "import numpy, self_play; self_play.main(3000); numpy.save('won', self_play.simulate(3000))"
    )
    won = np.load(tmp_path / "won.npy")
    assert len(printed.splitlines()) == 8 and printed.endswith(": 0")
    assert won.shape == (3000, 6) and not won.sum(axis=1).any()
    assert won.min() >= -200 and (won > 0).any(axis=0).all()
    all_in_losers = np.where(won < -40, won, 0)
    assert any(len(set(row)) > 2 for row in all_in_losers.tolist())  # so there were side pots
