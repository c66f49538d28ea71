"""Pickle our objects by their public names, so that a class may move between private modules.

Users' pickles name this module, `restore` and `restore_blank`: they must never move.
"""

import copyreg
from enum import Enum
from importlib import import_module
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def public(kind: Class) -> Class:
    """Mark a class that the package exports."""
    copyreg.pickle(kind, _reduce)
    return kind


def restore(name: str, *arguments: object) -> object:
    return _exported(name)(*arguments)


def restore_blank(name: str) -> object:
    return object.__new__(_exported(name))


def _exported(name: str) -> Any:
    return getattr(import_module(__package__), name)


def _reduce(value: Any) -> tuple[Any, ...]:
    name = type(value).__name__
    if isinstance(value, Enum):
        return restore, (name, value.value)
    if isinstance(value, Exception):
        return restore, (name, *value.args), vars(value)
    return restore_blank, (name,), value.__getstate__()
