"""Recognise arrays that live elsewhere, without importing the libraries that make them."""

from importlib import import_module
from typing import Any


def is_dask_array(value: Any) -> bool:
    return hasattr(value, "__dask_graph__") and hasattr(value, "chunks")


def backend_for(hole: Any, board: Any) -> Any:
    """The module that scores these arrays where they are, or None for cards in memory."""
    if is_dask_array(hole) or is_dask_array(board):
        return import_module(".blocks", __package__)
    return None
