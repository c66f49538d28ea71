"""Warn that a part of the input was left out."""

import sys
import warnings

from .errors import InputWarning
from .escaping import printable_lines


def warn_user(message: str) -> None:
    """Warn from the line that called the package, since Python shows a warning once a line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("omaha_fast._"):
        frame, level = frame.f_back, level + 1
    warnings.warn(printable_lines(message), InputWarning, stacklevel=level)
