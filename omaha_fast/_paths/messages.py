"""Name a file in messages."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from .._runtime.errors import FileError
from .formats import STANDARD_STREAM


def shown_name(path: str, stream: str = "stdin") -> str:
    return stream if path == STANDARD_STREAM else path


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a FileError that names it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (FileError, OSError, pa.ArrowException) as error:
        if isinstance(error, FileError) and error.path is not None:
            raise
        cause = getattr(error, "strerror", None) or str(error)
        joint = ", " if cause.startswith(("line ", "row ")) else ": "
        raise FileError(f"{shown_name(path)}{joint}{cause}", path) from None
