"""Other evaluators, each as a function from arrays of ids to a call that scores them.

Converting the cards is left out of the call, in the peer's favour.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numba
import numpy as np

from ..._cards.spelling import CARD_NAMES

Scorer = Callable[[], Any]


@cache
def c_function() -> Any:
    """PH Evaluator's C function, which numba can call: five board ids, then four hole ids."""
    function = ctypes.CDLL(import_module("phevaluator._pheval").__file__).evaluate_plo4_cards
    function.argtypes, function.restype = [ctypes.c_int] * 9, ctypes.c_int
    return function


@cache
def baseline_loop() -> Any:
    plo4 = c_function()

    def loop(hole: Any, board: Any) -> Any:
        scores = np.empty(len(hole), dtype=np.uint16)
        for row in range(len(hole)):
            h, b = hole[row], board[row]
            scores[row] = plo4(b[0], b[1], b[2], b[3], b[4], h[0], h[1], h[2], h[3])
        return scores

    return numba.njit(nogil=True)(loop)


def baseline(hole: Any, board: Any) -> Scorer:
    """PH Evaluator's C code in a numba loop, with no Python in between."""
    loop = baseline_loop()
    return lambda: loop(hole, board)


def phevaluator(hole: Any, board: Any) -> Scorer:
    from phevaluator import evaluate_omaha_cards

    deals = np.hstack([board, hole]).tolist()
    return lambda: [evaluate_omaha_cards(*cards) for cards in deals]


def treys(hole: Any, board: Any) -> Scorer:
    from treys import Card, PLOEvaluator

    cards, evaluate = np.array([Card.new(name) for name in CARD_NAMES]), PLOEvaluator().evaluate
    deals = list(zip(cards[hole].tolist(), cards[board].tolist(), strict=True))
    return lambda: [evaluate(*deal) for deal in deals]


def pokerkit(hole: Any, board: Any) -> Scorer:
    from pokerkit import Card, OmahaHoldemHand

    cards = np.array([next(Card.parse(name)) for name in CARD_NAMES], dtype=object)
    deals = list(zip(map(tuple, cards[hole]), map(tuple, cards[board]), strict=True))
    best_hand = OmahaHoldemHand.from_game
    # It numbers hands upward, from 0 for the worst.
    return lambda: [7462 - best_hand(*deal).entry.index for deal in deals]
