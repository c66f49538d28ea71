"""The comparison: speed, start-up and memory of every evaluator."""

import time

import poker_equity
from test_equity_speed import one_core

import omaha_fast as of
from omaha_fast._cli.bench.scoring import PEERS
from omaha_fast._cli.bench.timing import in_turns

US, EQUITY_PEER = "omaha_fast", "poker-equity"
FIRST_SCORE = {
    US: "import omaha_fast as of; of.evaluate('AsKsQd2c', '5s6sTdJdQc')",
    "phevaluator": """
from phevaluator import evaluate_omaha_cards
evaluate_omaha_cards(*'5s 6s Td Jd Qc As Ks Qd 2c'.split())""",
    EQUITY_PEER: """
import poker_equity
poker_equity.exact_from_text('omaha', ['AsKsQd2c', '9h9d3c4c'], '5s6sTdJdQc')""",
    "treys": """
from treys import Card, PLOEvaluator
cards = [Card.new(name) for name in 'As Ks Qd 2c 5s 6s Td Jd Qc'.split()]
PLOEvaluator().evaluate(cards[:4], cards[4:])""",
    "pokerkit": "import pokerkit; pokerkit.OmahaHoldemHand.from_game('AsKsQd2c', '5s6sTdJdQc')",
}


def nanoseconds_a_hand():
    hole, board = of.deal(4_000_000, seed=1)
    hands = ["AsAhKsKh", "JdTd9c8c"]
    calls = {US: lambda: of.evaluate(hole, board, threads=1)}
    calls |= {name: peer(hole[:most], board[:most]) for name, (peer, most) in PEERS.items()}
    calls[EQUITY_PEER] = lambda: poker_equity.exact_from_text("omaha", hands)
    with one_core():
        timed = in_turns(calls, rounds=7)
    seconds, walked = timed.pop(EQUITY_PEER)
    assert abs(walked["players"][0]["equity"] - of.equity(hands).equity[0]) < 1e-9
    assert all((timed[US].result[: len(scores)] == scores).all() for _, scores in timed.values())
    times = {name: 1e9 * seconds / len(scores) for name, (seconds, scores) in timed.items()}
    return times | {EQUITY_PEER: 1e9 * seconds / (2 * walked["samples"])}


def test_peers(benchmark, record, fresh_python, tmp_path):
    speeds = benchmark.pedantic(nanoseconds_a_hand)
    rows = {name: {"nanoseconds": speed} for name, speed in speeds.items()}
    starts = {name: f"{code}\nprint(status('VmHWM'))" for name, code in FIRST_SCORE.items()}
    timed = in_turns(
        {name: lambda code=code: fresh_python(code) for name, code in starts.items()}, 5
    )
    for name, (seconds, peak) in timed.items():
        started = time.perf_counter()
        fresh_python(starts[name], NUMBA_CACHE_DIR=str(tmp_path / "empty"))
        rows[name] |= {
            "start": seconds,
            "first": time.perf_counter() - started,
            "megabytes": float(peak),
        }
    record("peers", rows=rows)
