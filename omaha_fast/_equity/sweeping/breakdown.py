"""The names of `_equity/breakdown`, for modules that import them from here."""

from ..breakdown.calls import breakdown
from ..breakdown.result import Breakdown

__all__ = ["Breakdown", "breakdown"]
