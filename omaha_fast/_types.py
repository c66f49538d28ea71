"""The types of the arguments that many public calls share.

Import them under `TYPE_CHECKING` where a module must not load numpy.
"""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray


class SupportsArray(Protocol):
    """An array or a column: numpy's, pandas', Polars', Arrow's, Dask's, torch's or JAX's."""

    def __array__(self) -> Any: ...


class SupportsArrowStream(Protocol):
    """A table that hands its data over through Arrow, such as a DuckDB relation."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


# One hand or board: "AsKsQd2c", or its card ids.
OneSet: TypeAlias = str | Sequence[int]
# Many hands or boards. A list of text is in neither alias: ["As", "Ks"] is one set of cards.
CardBatch: TypeAlias = SupportsArray | SupportsArrowStream | Sequence[Sequence[int]]
# Cards in any form that the package reads. None stands for an empty seat.
Cards: TypeAlias = OneSet | CardBatch | Sequence["Cards | None"]

Rules: TypeAlias = Literal["standard", "no-wheel"]
Method: TypeAlias = Literal["auto", "exact", "sample"]
Seed: TypeAlias = int | np.integer[Any] | np.random.Generator | np.random.SeedSequence | None
FilePath: TypeAlias = str | PathLike[str]

CardIds: TypeAlias = NDArray[np.uint8]
ScoreArray: TypeAlias = NDArray[np.uint16]
FloatArray: TypeAlias = NDArray[np.float64]
