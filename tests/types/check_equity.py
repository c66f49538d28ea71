"""What a user's type checker sees of `equity`, `breakdown` and `deal`."""

from typing import assert_type

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

import omaha_fast as of

result = of.equity(
    ["AsAh", of.Range("KK"), [0, 1, 2, 3]], mucked=["A"], seed=np.random.default_rng()
)
assert_type(result, of.Equity)
assert_type(result.equity, NDArray[np.float64])
assert_type(result.quartered, NDArray[np.float64] | None)
assert_type(of.equity_by_card(["AA", "KK"], "Qs7d2h"), dict[str, NDArray[np.float64]])
of.equity(["AA", "KK"], method="guess")  # type: ignore[arg-type]

hits = of.breakdown("15%", "Ts9s4d", versus=["AA", of.Range("KK")], method="sample")
assert_type(hits.share, dict[str, float])
assert_type(hits.share_versus, dict[str, float] | None)
assert_type(hits.plot(), Axes)

dealt = of.deal(10, ranges=["AA", of.Range("KK")], seed=np.random.SeedSequence(1))
assert_type(dealt, tuple[NDArray[np.uint8], NDArray[np.uint8]])
