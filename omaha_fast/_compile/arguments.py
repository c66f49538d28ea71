"""The types that a kernel declares for its arguments. backend.py turns them into numba's."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Array(NamedTuple):
    """A C-contiguous array. A read-only one accepts writable arrays too."""

    dtype: Any
    dimensions: int = 1
    writable: bool = False


# Beside these: int, bool, float, bytes, a named tuple, and Annotated[Any, a record's dtype].
Bytes = Annotated[NDArray[np.uint8], Array(np.uint8)]
BytesOut = Annotated[NDArray[np.uint8], Array(np.uint8, writable=True)]
Ints = Annotated[NDArray[np.int64], Array(np.int64)]
IntsOut = Annotated[NDArray[np.int64], Array(np.int64, writable=True)]
IntRows = Annotated[NDArray[np.int64], Array(np.int64, 2)]
IntRowsOut = Annotated[NDArray[np.int64], Array(np.int64, 2, writable=True)]
Floats = Annotated[NDArray[np.float64], Array(np.float64)]
FloatsOut = Annotated[NDArray[np.float64], Array(np.float64, writable=True)]
FloatRows = Annotated[NDArray[np.float64], Array(np.float64, 2)]
FloatRowsOut = Annotated[NDArray[np.float64], Array(np.float64, 2, writable=True)]
FlagsOut = Annotated[NDArray[np.bool_], Array(np.bool_, writable=True)]
