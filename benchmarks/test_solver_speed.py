"""What solvers call: terminal nodes, hand strength, hand indexes and conditioned deals."""

import runpy
from functools import partial
from math import comb
from pathlib import Path

import baselines
import numpy as np
import pytest
from yardsticks import DEALS, MILLION, baseline, beside_the_headline, fresh

import omaha_fast as of

SCORING = "the baseline, scoring each hand once"
EVERY_HAND = np.ones(comb(52, 4))


def fresh_board(number, cards=5):
    return fresh(number, 1, board_cards=cards)[1][0]


def weights_for(node, number, *vectors):
    return np.random.default_rng(number).random((*vectors, len(node.rivals)))


def against_one_hand(values, reach, board, call="showdown", hole_cards=4, hilo=False):
    """Whether one hand's value is that of showdowns with each of its rivals."""
    hands = of.all_hands(hole_cards)
    own = int(values.argmax()) // 2
    own += int(np.argmax(values[own:] > 0))
    rivals = np.flatnonzero(~np.isin(hands, [*hands[own], *board]).any(axis=1))
    tables = np.stack(np.broadcast_arrays(hands[own], hands[rivals]), axis=1)
    shares = np.ones(len(rivals))
    if call == "showdown" and len(board) == 5:
        shares = of.showdown(tables, board, hilo=hilo).shares[:, 0]
    elif call == "showdown":
        shares = of.batch_equity(tables, board, hilo=hilo)[:, 0]
    return np.isclose(values[own], shares @ reach[rivals], rtol=1e-9)


def live_deals(board):
    hands = of.all_hands()[of.valid(of.all_hands(), board)]
    return hands, np.tile(board, (len(hands), 1))


@pytest.mark.parametrize(
    ("name", "call", "hilo"),
    [
        ("`Terminal.showdown`, all hands on a river", "showdown", False),
        ("`fold`", "fold", False),
        ("hi-lo `showdown`, on rivers with a low", "showdown", True),
    ],
)
def test_a_river(race, name, call, hilo):
    def prepare(number):
        boards = fresh(number, 100)[1]
        low_ranks = [len({card // 4 for card in board} - {*range(7, 12)}) for board in boards]
        board = boards[np.argmax(np.array(low_ranks) >= 3 * hilo)]
        node = of.Terminal(board, hilo=hilo)
        if call == "fold":
            node.fold(EVERY_HAND)  # the first is a part of preparing, and has its own benchmark
        return (getattr(node, call), weights_for(node, number), board), live_deals(board)

    race(
        "solvers",
        name,
        lambda ours, _: (ours[0](ours[1], threads=1), *ours[1:]),
        lambda _, deals: baseline(*deals),
        against=SCORING,
        prepare=prepare,
        agree=lambda ours, _: against_one_hand(*ours, call, hilo=hilo),
        rounds=25,
    )


def test_preparing_a_river(race):
    def agree(ours, _):
        node, board = ours
        return against_one_hand(node.showdown(reach := weights_for(node, 0)), reach, board)

    race(
        "solvers",
        "preparing that river",
        lambda board, _: (of.Terminal(board), board),
        lambda _, deals: baseline(*deals),
        against=SCORING,
        agree=agree,
        rounds=25,
        prepare=lambda number: (board := fresh_board(number), live_deals(board)),
    )


def test_values(race):
    def agree(ours, showdown):
        values, node, reach = ours
        return np.allclose(values, 2.5 * showdown - 0.75 * node.fold(reach))

    race(
        "solvers",
        "`Terminal.values`, all hands on a river",
        lambda node, reach: (node.values(reach, 2.5, 0.75, threads=1), node, reach),
        lambda node, reach: node.showdown(reach, threads=1),
        prepare=lambda number: (node := of.Terminal(fresh_board(number)), weights_for(node, 0)),
        against="`showdown`",
        agree=agree,
        rounds=41,
    )


def two_ranges(board, number, size=20_000):
    """Hands that the board leaves, picked at random, in index order. None is in both."""
    hands = live_deals(board)[0]
    picked = np.random.default_rng(number).choice(len(hands), (2, size), replace=False)
    return hands[np.sort(picked)]


@pytest.mark.parametrize("name", ["all hands", "20,000 hands"])
def test_fold_against_the_release(race, release, name):
    def prepare(number):
        board = fresh_board(number)
        hands = None if name == "all hands" else two_ranges(board, number)[0]
        nodes = of.Terminal(board, hands), release.Terminal(board, hands)
        reach = weights_for(nodes[0], number)
        for node in nodes:
            node.fold(reach)  # a solver's node is called again and again
        return *nodes, reach

    race(
        "solvers",
        f"`Terminal.fold`, {name} on a river",
        lambda node, _, reach: node.fold(reach, threads=1),
        lambda _, node, reach: node.fold(reach, threads=1),
        against="the release",
        prepare=prepare,
        agree=partial(np.allclose, rtol=1e-9),
        rounds=61,
    )


def test_the_first_fold_against_the_release(race, release):
    race(
        "solvers",
        "making a `Terminal` of all hands on a river, and its first `fold`",
        lambda board: of.Terminal(board).fold(EVERY_HAND, threads=1),
        lambda board: release.Terminal(board).fold(EVERY_HAND, threads=1),
        against="the release",
        prepare=lambda number: (fresh_board(number),),
        agree=np.array_equal,
        rounds=25,
    )


def test_two_ranges_against_the_release(race, release):
    def prepare(number):
        hands, rivals = two_ranges(board := fresh_board(number), number)
        node = of.Terminal(board, hands, rivals=rivals)
        union, reach = np.concatenate([hands, rivals]), weights_for(node, number)
        order = np.argsort(of.hand_index(union))  # in which the release is quickest
        spread = np.concatenate([np.zeros(len(hands)), reach])[order]
        old = release.Terminal(board, union[order])
        return (node, reach), (old, spread, np.argsort(order)[: len(hands)])

    race(
        "solvers",
        "`Terminal.values`, 20,000 hands against 20,000 other rivals",
        lambda ours, _: ours[0].values(ours[1], 2.5, 0.75, threads=1),
        lambda _, old: (old[0].values(old[1], 2.5, 0.75, threads=1), old[2]),
        against="the release on their union",
        prepare=prepare,
        agree=lambda ours, old: np.allclose(ours, old[0][old[1]]),
        rounds=61,
    )


@pytest.mark.parametrize("name", ["200 buckets", "200 buckets, against 200 others"])
def test_matrix(race, name):
    def prepare(number):
        node = of.Terminal(fresh_board(number))
        labels, others = np.random.default_rng(number).integers(200, size=(2, len(node.hands)))
        node.showdown(reach := weights_for(node, number))  # a first call would flatter the matrix
        return node, (labels, labels if name == "200 buckets" else others), reach

    def agree(ours, _):
        (pots, pairs), node, (labels, others) = ours
        columns = [np.bincount(labels, call(others == 77)) for call in (node.showdown, node.fold)]
        return np.array_equal([pots[:, 77], pairs[:, 77]], columns)

    race(
        "solvers",
        f"`Terminal.matrix`, all hands on a river in {name}",
        lambda node, labels, _: (node.matrix(*labels, threads=1), node, labels),
        lambda node, _, reach: node.showdown(reach, threads=1),
        against="`showdown`",
        prepare=prepare,
        agree=agree,
    )


def test_memory_of_a_matrix(benchmark, record, fresh_python):
    code = """
import numpy as np
import omaha_fast as of
labels = np.random.default_rng(1).integers(200, size=270_725)
pots, pairs = of.Terminal("Qs7d2h9sTs").matrix(labels, threads=1)
print(status("VmHWM"), int(pairs.sum()))
"""
    fresh_python(code)  # so that the kernels are compiled
    peak, pairs = benchmark.pedantic(fresh_python, (code,), rounds=1).split()
    assert int(pairs) == comb(47, 4) * comb(43, 4)
    name = "`Terminal.matrix` of all hands on a river, 200 buckets"
    record("limits", name=name, megabytes=float(peak))


def test_an_iteration_of_the_example_solver(benchmark, record):
    example = runpy.run_path(Path(__file__).parents[1] / "examples" / "river_solver.py")
    ranges = [of.Range(text, board="Qs7d2h9s") for text in ("5%", "10%")]
    solver, steps = example["Solver"]("Qs7d2h9s", ranges), iter(range(1, 7))
    before = solver.exploitability()
    benchmark.pedantic(lambda: solver.iterate(next(steps)), rounds=5, warmup_rounds=1)
    assert 0 < solver.exploitability() < before
    sizes = " against ".join(f"{len(hands):,}" for hands in solver.hands)
    name = f"an iteration of river_solver.py on a turn, {sizes} hands"
    record("limits", name=name, seconds=benchmark.stats["median"])


def test_sixteen_vectors(race):
    race(
        "solvers",
        "sixteen weight vectors in one call",
        lambda node, reach: node.showdown(reach, threads=1),
        lambda node, reach: [node.showdown(vector, threads=1) for vector in reach],
        prepare=lambda number: (node := of.Terminal(fresh_board(number)), weights_for(node, 0, 16)),
        against="sixteen calls",
        agree=np.allclose,
    )


@pytest.mark.parametrize(
    ("name", "board_cards", "hole_cards"),
    [
        ("a turn, all hands", 4, 4),
        ("a river, all five-card hands", 5, 5),
        ("a river, all six-card hands", 5, 6),
    ],
)
def test_larger_nodes(race, name, board_cards, hole_cards):
    def prepare(number):
        board = fresh_board(number)
        nodes = of.Terminal(board[:board_cards], hole_cards=hole_cards), of.Terminal(board)
        ours, river = ((node, weights_for(node, number)) for node in nodes)
        return (*ours, board[:board_cards]), river

    race(
        "solvers",
        name,
        lambda ours, _: (ours[0].showdown(ours[1], threads=1), *ours[1:]),
        lambda _, river: river[0].showdown(river[1], threads=1),
        against="a four-card river",
        agree=lambda ours, _: against_one_hand(*ours, hole_cards=hole_cards),
        prepare=prepare,
        rounds=2 if hole_cards == 6 else 5,
    )


def test_hand_strength(race):
    race(
        "solvers",
        "`hand_strength` on fresh rivers",
        partial(of.hand_strength, threads=1),
        lambda hole, board: list(map(baselines.against_any_on_river, hole[:20], board[:20])),
        against="the baseline over the rivals",
        prepare=partial(fresh, deals=2000),
        deals=2000,
        agree=lambda ours, theirs: np.allclose(ours[:20], theirs),
        scale=100,
    )


def test_strength_of_all_hands_on_a_river(race):
    def by_terminal(hands, board, reach):
        return of.Terminal(board).showdown(reach, threads=1), hands

    def agree(ours, theirs):
        pots, hands = theirs
        return np.allclose(ours, pots[of.hand_index(hands)] / comb(43, 4))

    race(
        "solvers",
        "`hand_strength` of all hands on a river",
        lambda hands, board, reach: of.hand_strength(hands, board, threads=1),
        by_terminal,
        prepare=lambda number: (live_deals(board := fresh_board(number))[0], board, EVERY_HAND),
        against="making a `Terminal`, and its `showdown`",
        agree=agree,
        rounds=25,
    )


def test_sampled_strength(race):
    options = {"trials": MILLION, "seed": 1, "threads": 1}
    race(
        "solvers",
        "`hand_strength` preflop, a million trials",
        lambda hand: of.hand_strength(hand, "", **options),
        lambda hand: of.equity([hand, "*"], method="sample", **options).equity[0],
        prepare=lambda number: (fresh(number, 1)[0][0],),
        against="sampled `equity`",
        agree=lambda ours, theirs: abs(ours - theirs) < 0.004,
    )


def race_a_strength_table(race, library, against):
    race(
        "solvers",
        "`strength_table` of Ts9s4d, all hands, 30 bins",
        lambda flop: of.strength_table(flop, bins=30, threads=1),
        lambda flop: library.Terminal(flop).showdown(EVERY_HAND, threads=1),
        prepare=lambda number: ("Ts9s4d",),
        against=against,
        agree=lambda table, pots: np.allclose(table.mean, pots / comb(45, 4)),
        rounds=1,
    )


def test_strength_table(race):
    race_a_strength_table(race, of, "that flop's `Terminal.showdown`")


def test_strength_table_against_the_release(race, release):
    race_a_strength_table(race, release, "the release's `Terminal.showdown` on that flop")


@pytest.mark.parametrize("hole_cards", [4, 5])
def test_memory_of_a_strength_table(benchmark, record, fresh_python, hole_cards):
    code = f"""
import omaha_fast as of
table = of.strength_table("Ts9s4d", bins=30, hole_cards={hole_cards}, threads=1)
print(status("VmHWM"), table.histogram.sum(axis=1).max())
"""
    peak, runouts = benchmark.pedantic(fresh_python, (code,), rounds=1).split()
    assert int(runouts) == comb(49 - hole_cards, 2)
    name = f"`strength_table` of a flop, all hands of {hole_cards} cards, 30 bins"
    record("limits", name=name, megabytes=float(peak))


def test_hand_index(race):
    def check(indexes, hole):
        return np.array_equal(of.all_hands()[indexes], np.sort(hole))

    beside_the_headline(
        race,
        "solvers",
        "`hand_index`",
        partial(of.hand_index, threads=1),
        lambda number: fresh(number)[:1],
        check,
    )


def test_canonical(race):
    def check(renamed, hole, board):
        same_scores = np.array_equal(of.evaluate(*renamed), of.evaluate(hole, board))
        return same_scores and np.array_equal(renamed[0], of.canonical(hole ^ 1, board ^ 1)[0])

    call = partial(of.canonical, threads=1)
    beside_the_headline(race, "solvers", "`canonical`", call, fresh, check, rounds=5)


def test_dead_cards(race):
    dead = of.parse_cards("AsKd7c2h")

    def agree(ours, plain):
        return (
            of.valid(*ours).all()
            and np.isin(dead, plain[0]).all()
            and not np.isin(dead, np.hstack(ours)).any()
        )

    race(
        "solvers",
        "`deal` with four dead cards",
        partial(fresh, dead=dead, threads=1),
        partial(fresh, threads=1),
        against="plain `deal`",
        prepare=lambda number: (number,),
        agree=agree,
        deals=DEALS,
    )
