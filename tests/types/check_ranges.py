"""What a type checker sees of ranges, and of the calls that read a board."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import omaha_fast as of

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
ids: Bytes = np.zeros((2, 4), np.uint8)
hand, flop = "AsKsQd2c", "Ts9s4d"

assert_type(of.made_hand(hand, flop), of.MadeHand)
assert_type(of.made_hand(ids, flop), Bytes)
assert_type(of.nut_rank(hand, flop, low=True), int)
assert_type(of.nut_rank(hand, ids), Bytes)
assert_type(of.draws(hand, flop).nut_outs, int)
assert_type(of.draws(ids, ids).nut_outs, Bytes)
assert_type(of.starting_hand(hand).equity, float)
assert_type(of.starting_hand(ids).percentile, Floats)
assert_type(of.in_range("AA", hand), float)
assert_type(of.in_range("set", hand, ids), Floats)
assert_type(of.in_range(of.Range("AA"), ids), Floats)

held = of.Range.from_file("range.txt") & of.Range.from_weights([1.0], [hand])
assert_type(held.hands, Bytes)
assert_type(held.dense(), Floats)
