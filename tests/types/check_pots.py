"""What a type checker sees of showdowns, chips, the index and `jit`."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import omaha_fast as of
from omaha_fast import jit

hands, board = ["KsTs3c3d", None], "2c7d9hJsQd"
assert_type(of.payouts(hands, board, [5, 1], folded=[False, True], pot=2), NDArray[np.int64])
assert_type(of.expected_payouts(hands, "", [[5, None]], pot=[2], by_pot=True), NDArray[np.float64])
assert_type(of.batch_equity([["KsTs3c3d", "QsQh4c4d"]], [board]), NDArray[np.float64])
assert_type(of.showdown(hands, board).shares, NDArray[np.float64])
of.payouts(hands, board, [5, 1], rules="wheel")  # type: ignore[arg-type]

indexer, ids = of.Indexer((3,)), np.zeros((9, 4), dtype=np.uint8)
assert_type(indexer.size, int)
assert_type(indexer.index("KsTs3c3d", "2c7d9h"), int)
assert_type(indexer.index(ids, "2c7d9h"), NDArray[np.int64])
assert_type(indexer.index(["KsTs3c3d"], "2c7d9h"), int | NDArray[np.int64])
assert_type(indexer.deal(0), tuple[NDArray[np.uint8], NDArray[np.uint8]])
assert_type(indexer.weight(0), int)
assert_type(indexer.weight(indexer.offsets[:3]), NDArray[np.int64])

assert_type(jit.high(ids, ids, jit.load_tables()), int)
assert_type(jit.index(ids, ids, indexer.data), int)
