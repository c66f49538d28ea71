"""The types of terminal nodes and strength. mypy reads this; nothing in it is run."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import omaha_fast as of

node = of.Terminal("Qs7d2h9sTs", of.Range("AA"))
reach = np.ones(len(node.hands))
narrow = np.empty(len(node.hands), np.float32)
assert_type(node.hands, NDArray[np.uint8])
assert_type(node.fold(reach), NDArray[np.float64])
assert_type(node.showdown(reach, out=narrow), NDArray[np.float32])
assert_type(node.values([1.0, 0.5], 3, 1.5), NDArray[np.float64])
assert_type(node.values(reach, 3, 1.5, out=narrow), NDArray[np.float32])
assert_type(of.Terminal("Qs7d2h", rivals=of.Range("KK")).rivals, NDArray[np.uint8])
assert_type(node.matrix([0, 1], weights=reach), tuple[NDArray[np.float64], NDArray[np.float64]])
of.Terminal("Qs7d2h", rules="short deck")  # type: ignore[arg-type]

assert_type(of.hand_strength("AsAhKsKh", "Qs7d2h"), float)
assert_type(of.hand_strength("AsAhKsKh", "", versus=["15%", of.Range("AA")], trials=10), float)
assert_type(of.hand_strength(node.hands, "", rivals=[1, 2], trials=10), NDArray[np.float64])
assert_type(of.hand_strength(node.hands, "Qs7d2h", rivals=2, trials=10), NDArray[np.float64])
assert_type(of.hand_strength("AsAhKsKh", node.hands[:, :3]), NDArray[np.float64])

table = of.strength_table("Qs7d2h", bins=30)
assert_type(table, of.StrengthTable)
assert_type(table.mean, NDArray[np.float64])
assert_type(table.histogram, NDArray[np.uint16] | None)
