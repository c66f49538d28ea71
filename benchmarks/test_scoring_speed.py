"""Large batches of ids."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
import pytest
from yardsticks import (
    DEALS,
    MILLION,
    REPEATED,
    at_any_street,
    baseline,
    beside_the_headline,
    best_case,
    by_subsets,
    evaluate,
    fresh,
)

import omaha_fast as of
from omaha_fast import jit
from omaha_fast._cli.bench.timing import vector_bits
from omaha_fast._scoring.batches import score_ids

SAME = {"agree": np.array_equal, "prepare": fresh, "deals": DEALS}
SEATED = 3_600_000  # hands
SEATS = pytest.mark.parametrize("seats", [2, 6])
ONE_AGAINST_MANY = pytest.mark.parametrize(
    ("name", "side", "cards"),
    [
        ("one random board, a million hands", 1, None),
        ("one board with three spades, a million hands", 1, "Qs7s2s9hKd"),
        ("one random hand, a million boards", 0, None),
    ],
    ids=["board", "flush board", "hand"],
)


def test_evaluate(race):
    name = "`evaluate`, four hole cards"
    race("scoring", name, evaluate, baseline, against="the baseline", rounds=9, **SAME)


def test_against_the_best_case(race):
    race(
        "scoring",
        "`evaluate`",
        evaluate,
        best_case,
        against="the baseline's best case",
        agree=lambda ours, theirs: np.array_equal(ours[:REPEATED], theirs),
        prepare=fresh,
        deals=DEALS,
        scale=DEALS / MILLION,
        rounds=31,
    )


@numba.njit
def mix(hands, board_words, board_bytes, out):
    for row in range(len(out)):
        word = hands[row] ^ board_words[row]
        out[row] = word ^ (word >> 16) ^ board_bytes[row]
    return out


def only_read_and_write(hole, board):
    """The floor: every byte of the cards goes into a new array, as large as that of the scores."""
    words, rest = np.split(board.reshape(-1), [4 * len(board)])
    hands, out = hole.reshape(-1).view(np.uint32), np.empty(len(hole), np.uint16)
    return mix(hands, words.view(np.uint32), rest, out)


def test_against_the_floor(race):
    def agree(ours, floor):
        scores, hole, board = ours
        return by_subsets(scores, hole, board) and np.array_equal(
            floor, mixed_by_numpy(hole, board)
        )

    race(
        "scoring",
        "`evaluate`, beside the floor",
        lambda *dealt: (evaluate(*dealt), *dealt),
        only_read_and_write,
        against="only reading the cards and writing as many bytes",
        agree=agree,
        prepare=fresh,
        deals=DEALS,
        rounds=21,
    )


def mixed_by_numpy(hole, board):
    words, rest = np.split(board.reshape(-1), [4 * len(board)])
    halves = (hole.reshape(-1) ^ words).view(np.uint16)
    return halves[::2] ^ halves[1::2] ^ rest


def test_two_threads(race):
    # A virtual machine's second core can be slow for seconds at a time.
    two = partial(of.evaluate, threads=2)
    race("scoring", "two threads", two, evaluate, against="one thread", rounds=101, **SAME)


def test_two_threads_against_the_bare_kernel(race):
    """What is ours in the last figure: the control has its threads and its output ready."""
    out, halves = np.zeros(DEALS, np.uint16), (slice(DEALS // 2), slice(DEALS // 2, None))

    def bare(hole, board):
        def score(rows):
            return score_ids(hole[rows], board[rows], False, "standard", DEALS, out[rows])

        list(pool.map(score, halves))
        return out

    two, against = partial(of.evaluate, threads=2), "the bare kernel, on two waiting threads"
    with ThreadPoolExecutor(2) as pool:
        race("scoring", "two threads", two, bare, against=against, rounds=101, **SAME)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("five hole cards", {"hole_cards": 5}),
        ("six hole cards", {"hole_cards": 6}),
        ("flops", {"board_cards": 3}),
    ],
    ids=["five", "six", "flops"],
)
def test_other_sizes(race, name, sizes):
    beside_the_headline(race, "scoring", name, evaluate, partial(fresh, **sizes), by_subsets)


def test_low(race):
    def one_by_one(lows, hole, board):
        return lows[:5000].tolist() == list(map(of.evaluate_low, hole[:5000], board[:5000]))

    call = partial(of.evaluate_low, threads=1)
    beside_the_headline(race, "scoring", "`evaluate_low`", call, fresh, one_by_one)


def seated(seats, number):
    hands, board = fresh(number, SEATED // seats, players=seats)
    return hands, board[:, None]


@SEATS
def test_seats_on_one_board(race, seats):
    name = f"{seats} seats on each board, for each hand"
    make = partial(seated, seats)
    beside_the_headline(race, "scoring", name, evaluate, make, by_subsets, SEATED, rounds=21)


def filled_by_subsets(scores, *deals):
    last = (side[-5000:] for side in deals)
    return np.array_equal(scores[-5000:], of.evaluate(*last, method="subsets", fill=0))


def test_padded(race):
    name, call = "flops, turns, rivers and empty seats, mixed", partial(evaluate, fill=0)
    beside_the_headline(race, "scoring", name, call, at_any_street, filled_by_subsets)


def padded_tables(number):
    hands, board = at_any_street(number, SEATED // 6, players=6)
    return hands, board[:, None]


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("`evaluate`", partial(evaluate, fill=0)),
        ("`showdown`", lambda hands, board: of.showdown(hands, board[:, 0], threads=1).high),
    ],
    ids=["evaluate", "showdown"],
)
def test_padded_tables(race, name, call):
    def check(scores, *deals):
        return filled_by_subsets(scores[-5000:] % 65535, *deals)

    name += ", 6 seats with streets and empty seats mixed, for each seat"
    beside_the_headline(race, "scoring", name, call, padded_tables, check, SEATED)


def test_forty_million(race):
    deals = 10 * DEALS
    make = partial(fresh, deals=deals)
    name = "40 million deals"
    beside_the_headline(race, "scoring", name, evaluate, make, by_subsets, deals, rounds=5)


def one_against_many(side, cards, number):
    dealt = list(fresh(number, 2 * MILLION))
    dealt[side] = dealt[side][0] if cards is None else of.parse_cards(cards)
    dealt[1 - side] = dealt[1 - side][of.valid(*dealt)][:MILLION]
    return dealt


@ONE_AGAINST_MANY
def test_one_against_many(race, name, side, cards):
    make = partial(one_against_many, side, cards)
    beside_the_headline(race, "scoring", name, evaluate, make, by_subsets, MILLION, rounds=21)


def test_repeated_deals(race):
    race(
        "scoring",
        "1,000 deals, called 1,000 times",
        lambda *dealt: [evaluate(*dealt) for _ in range(MILLION // REPEATED)][-1],
        best_case,
        against="the baseline",
        agree=np.array_equal,
        prepare=partial(fresh, deals=REPEATED),
        deals=MILLION,
    )


def users_loop(library):
    high, tables = library.high, library.load_tables()

    @numba.njit
    def loop(hole, board, tables):
        scores = np.empty(len(hole), np.uint16)
        for row in range(len(hole)):
            scores[row] = high(hole[row], board[row], tables)
        return scores

    return partial(loop, tables=tables)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("`jit.high` in a user's loop", lambda: users_loop(jit)),
        ('`method="subsets"`', lambda: partial(evaluate, method="subsets")),
    ],
    ids=["jit", "subsets"],
)
def test_deal_by_deal(race, name, make):
    race("scoring", name, make(), baseline, against="the baseline", rounds=3, **SAME)


def against_the_release(race, release, name, prepare, call="evaluate", deals=DEALS, **options):
    if numba.config.CPU_NAME == "generic":
        name += f", for a generic processor with {vector_bits()}-bit vectors"
    ours, theirs = (partial(getattr(side, call), threads=1, **options) for side in (of, release))
    same = {"agree": np.array_equal, "prepare": prepare, "deals": deals}
    race("scoring", name, ours, theirs, against="the release", rounds=21, **same)


@pytest.mark.parametrize(
    "sizes", [(4, 5), (5, 5), (6, 5), (4, 4), (4, 3)], ids="{0[0]}+{0[1]}".format
)
def test_evaluate_against_the_release(race, release, sizes):
    prepare = partial(fresh, hole_cards=sizes[0], board_cards=sizes[1])
    name = f"`evaluate`, {sizes[0]} hole cards and {sizes[1]} on the board"
    against_the_release(race, release, name, prepare)


@ONE_AGAINST_MANY
def test_one_side_against_the_release(race, release, name, side, cards):
    against_the_release(race, release, name, partial(one_against_many, side, cards), deals=MILLION)


@SEATS
@pytest.mark.parametrize("call", ["evaluate", "evaluate_low"])
def test_seats_against_the_release(race, release, call, seats):
    name = f"`{call}`, {seats} seats on each board, for each hand"
    against_the_release(race, release, name, partial(seated, seats), call, SEATED)


@SEATS
@pytest.mark.parametrize("hilo", [False, True], ids=["high", "hi-lo"])
def test_showdown_against_the_release(race, release, hilo, seats):
    def agree(ours, theirs):
        fields = ("high", "low", "shares")
        return all(np.array_equal(getattr(ours, name), getattr(theirs, name)) for name in fields)

    race(
        "scoring",
        f"`showdown`{', hi-lo' * hilo}, {seats} seats, for each hand",
        *(partial(side.showdown, hilo=hilo, threads=1) for side in (of, release)),
        against="the release",
        agree=agree,
        prepare=partial(fresh, deals=SEATED // seats, players=seats),
        deals=SEATED,
        rounds=21,
    )


def test_low_against_the_release(race, release):
    against_the_release(race, release, "`evaluate_low`", fresh, "evaluate_low")


def test_subsets_against_the_release(race, release):
    deals, name = 250_000, '`method="subsets"`'
    prepare = partial(fresh, deals=deals)
    against_the_release(race, release, name, prepare, deals=deals, method="subsets")


def test_jit_against_the_release(race, release):
    loops = users_loop(jit), users_loop(release.jit)
    race("scoring", "`jit.high` in a user's loop", *loops, against="the release", **SAME)


def test_a_generic_processor(benchmark, record, release, tmp_path):
    """numba fixes its processor on starting, so the four-card race gets a process of its own."""
    results = tmp_path / "generic.json"
    race = f"{__file__}::test_evaluate_against_the_release[4+5]"
    command = [sys.executable, "-m", "pytest", race, "--compare", f"--benchmark-json={results}"]
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    benchmark.pedantic(partial(subprocess.run, command, env=generic, check=True))
    (result,) = json.loads(results.read_text())["benchmarks"]
    record(**result["extra_info"])
