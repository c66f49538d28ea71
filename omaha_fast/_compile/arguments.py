"""The types that a kernel declares for its arguments."""

from typing import Annotated, Any

import numba
import numpy as np
from numpy.typing import NDArray

_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64}


def array(dtype: Any, dimensions: int = 1, *, writable: bool = False) -> Any:
    """The numba type of a C-contiguous array. A read-only one accepts writable arrays too."""
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writable)


def record(dtype: np.dtype[np.void]) -> Any:
    return numba.from_dtype(dtype)


def bundle(fields: Any) -> Any:
    """The numba type of a named tuple whose fields are annotated with the types below."""
    members = [declared_type(hint) for hint in fields.__annotations__.values()]
    # numba converts no member of a named tuple, and ours are always writable arrays.
    members = [kind.copy(readonly=False) if hasattr(kind, "ndim") else kind for kind in members]
    return numba.types.BaseTuple.from_types(members, fields)


def declared_type(hint: Any) -> Any:
    return _SCALARS[hint] if isinstance(hint, type) else hint.__metadata__[0]


Text = Annotated[bytes, numba.typeof(b"")]
Bytes = Annotated[NDArray[np.uint8], array(np.uint8)]
BytesOut = Annotated[NDArray[np.uint8], array(np.uint8, writable=True)]
Ints = Annotated[NDArray[np.int64], array(np.int64)]
IntsOut = Annotated[NDArray[np.int64], array(np.int64, writable=True)]
Floats = Annotated[NDArray[np.float64], array(np.float64)]
FloatsOut = Annotated[NDArray[np.float64], array(np.float64, writable=True)]
FloatRowsOut = Annotated[NDArray[np.float64], array(np.float64, 2, writable=True)]
FlagsOut = Annotated[NDArray[np.bool_], array(np.bool_, writable=True)]
