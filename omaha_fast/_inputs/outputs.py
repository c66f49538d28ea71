"""Check the array that a caller gives for the results."""

from typing import Any

import numpy as np

from .cards import Index


def writes_directly(out: Any, shape: Index, dtype: type[np.generic], inputs: list[Any]) -> bool:
    """Whether a kernel may write to `out` while it reads the inputs."""
    if not (isinstance(out, np.ndarray) and out.dtype == dtype and out.shape == shape):
        found = f"{out.dtype} of shape {out.shape}" if isinstance(out, np.ndarray) else type(out)
        raise ValueError(f"out must be a {dtype.__name__} array of shape {shape}, not {found}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    overlaps = any(np.may_share_memory(out, array) for array in inputs)
    return out.flags.c_contiguous and out.flags.aligned and not overlaps
