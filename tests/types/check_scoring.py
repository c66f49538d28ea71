"""What a type checker sees of the calls that score, describe and number."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import omaha_fast as of
from omaha_fast.topcoder import Omaha, OmahaLow

Bytes = NDArray[np.uint8]
Scores = NDArray[np.uint16]
ids: Bytes = np.zeros((2, 4), np.uint8)
hand, flop = "AsKsQd2c", "Ts9s4d"

assert_type(of.evaluate(hand, flop), int)
assert_type(of.evaluate([0, 1, 2, 3], (4, 5, 6), rules="no-wheel", method="subsets"), int)
assert_type(of.evaluate(ids, flop), Scores)
assert_type(of.evaluate(hand, [[4, 5, 6]]), Scores)
assert_type(of.evaluate([hand, hand], flop), int | Scores)  # it could be single cards
of.evaluate(hand, flop, rules="short-deck")  # type: ignore[call-overload]
assert_type(of.evaluate_low(hand, flop), int)
assert_type(of.evaluate_low(ids, ids), Bytes)
assert_type(of.best_five(hand, flop, low=True), Bytes)
assert_type(of.valid(hand, flop), bool)
assert_type(of.valid(ids, flop), NDArray[np.bool_])

scores = of.evaluate(ids, ids)
assert_type(of.describe(200), str)
assert_type(of.describe(np.uint16(200)), str)
assert_type(of.describe(scores), NDArray[np.str_])
assert_type(of.describe_low(1), str)
assert_type(of.describe_low([1, 2]), NDArray[np.str_])
assert_type(of.category(200).label, str)
assert_type(of.category(scores), Bytes)

assert_type(of.all_hands(5), Bytes)
assert_type(of.hand_index(hand), int)
assert_type(of.hand_index(ids), NDArray[np.int64])
assert_type(of.canonical(hand), tuple[Bytes, None])
assert_type(of.canonical(None, flop), tuple[None, Bytes])
assert_type(of.canonical(ids, flop), tuple[Bytes, Bytes])

assert_type(Omaha().bestHand(["QS", "QC", "3S", "4D"], ["5D", "5C", "QH", "7C", "8S"]), str)
assert_type(OmahaLow().low("1357Q", "345J"), str)
