"""A fast, exact Omaha poker evaluator. Lower scores win.

>>> import omaha_fast as of
>>> of.describe(of.evaluate("AsKsQd2c", "5s6sTdJdQc"))
'A HIGH STRAIGHT'
"""

import lazy_loader as _lazy_loader

from ._runtime import forks as _forks  # noqa: F401 (makes a fork wait for our imports)

# A name's module is imported when the name is first used: numpy and numba take most of a second.
_load, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version("omaha-fast")
    globals()[name] = _load(name)  # later uses then cost no more than a plain attribute
    return globals()[name]
