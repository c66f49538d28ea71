"""Equity the slow way: every deal, through `showdown`."""

from itertools import combinations, product
from math import prod

import numpy as np

import omaha_fast as of


def enumerated(seats, board, dead=(), hilo=False, rules="standard", mucked=()):
    """An Equity's fields, by name. `seats` and `mucked` have each one's (hand, weight) pairs."""
    tables, boards, weights = [], [], []
    for seating in product(*seats, *mucked):
        hands = [list(hand) for hand, _ in seating]
        used = [*board, *dead, *(card for hand in hands for card in hand)]
        if len(set(used)) == len(used):
            runouts = [
                [*board, *more] for more in combinations(set(range(52)) - set(used), 5 - len(board))
            ]
            live = hands[: len(seats)]
            tables.append(np.broadcast_to(live, (len(runouts), *np.shape(live))))
            boards += runouts
            weights += [prod(weight for _, weight in seating)] * len(runouts)
    result = of.showdown(np.concatenate(tables), np.array(boards), hilo=hilo, rules=rules)
    found = {
        "equity": result.shares,
        "win": result.shares == 1,
        "tie": (result.shares > 0) & (result.shares < 1),
    }
    if hilo:
        found["quartered"] = (result.shares > 0) & (result.shares <= 0.25)
    for half, scores in (("high", result.high), ("low", result.low)) if hilo else ():
        best = (scores == scores.min(axis=1, keepdims=True)) & (
            (scores != of.NO_LOW) | (half == "high")
        )
        alone = best.sum(axis=1, keepdims=True) == 1
        found |= {f"{half}_win": best & alone, f"{half}_tie": best & ~alone}
    return {name: np.average(values, 0, weights) for name, values in found.items()} | {
        "deals": len(boards)
    }


def assert_counts(result, expected):
    assert result.exact
    for name, values in expected.items():
        np.testing.assert_allclose(getattr(result, name), values, rtol=0, atol=1e-11, err_msg=name)
