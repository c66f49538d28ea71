"""A fast, exact Omaha poker evaluator. Lower scores win.

>>> import omaha_fast as of
>>> of.describe(of.evaluate("AsKsQd2c", "5s6sTdJdQc"))
'A HIGH STRAIGHT'
"""

import importlib as _importlib
import typing as _typing

if _typing.TYPE_CHECKING:
    from . import jit, topcoder
    from ._compile.warming import warm_up
    from ._dealing.deal import deal
    from ._equity.calls import equity, equity_by_card
    from ._equity.counting.strength import hand_strength
    from ._equity.result import Equity
    from ._equity.sweeping.breakdown import Breakdown, breakdown
    from ._equity.sweeping.by_hand import HandEquities, equity_by_hand
    from ._equity.sweeping.terminal import Terminal
    from ._equity.tables import batch_equity, expected_payouts
    from ._files.run import evaluate_file
    from ._files.summary import FileSummary
    from ._inputs.notation import format_cards, parse_cards
    from ._lookup.tables import NO_LOW
    from ._pots.payouts import payouts
    from ._pots.showdown import Showdown, showdown
    from ._ranges.range import Range
    from ._ranges.starting import StartingHand, starting_hand
    from ._reading.calls import Draws, draws, made_hand, nut_rank
    from ._reading.classes import MadeHand
    from ._runtime.errors import CardError, FileError, RangeError, RangeWarning, TableError
    from ._scoring.calls import best_five, evaluate, evaluate_low, valid
    from ._scoring.describing import Category, category, describe, describe_low
    from ._scoring.numbering import all_hands, canonical, hand_index

__all__ = [
    "NO_LOW", "Breakdown", "CardError", "Category", "Draws", "Equity", "FileError", "FileSummary",
    "HandEquities", "MadeHand", "Range", "RangeError", "RangeWarning", "Showdown", "StartingHand",
    "TableError", "Terminal", "all_hands", "batch_equity", "best_five", "breakdown", "canonical",
    "category", "deal", "describe", "describe_low", "draws", "equity", "equity_by_card",
    "equity_by_hand", "evaluate", "evaluate_file", "evaluate_low", "expected_payouts",
    "format_cards", "hand_index", "hand_strength", "jit", "made_hand", "nut_rank", "parse_cards",
    "payouts", "showdown", "starting_hand", "topcoder", "valid", "warm_up",
]  # fmt: skip

# A name's module is imported when the name is first used: numpy and numba take most of a second.
_HOMES = {
    "_compile.warming": ["warm_up"],
    "_equity.sweeping.breakdown": ["Breakdown", "breakdown"],
    "_dealing.deal": ["deal"],
    "_equity.calls": ["equity", "equity_by_card"],
    "_equity.counting.strength": ["hand_strength"],
    "_equity.result": ["Equity"],
    "_equity.sweeping.by_hand": ["HandEquities", "equity_by_hand"],
    "_equity.sweeping.terminal": ["Terminal"],
    "_equity.tables": ["batch_equity", "expected_payouts"],
    "_pots.payouts": ["payouts"],
    "_scoring.numbering": ["all_hands", "canonical", "hand_index"],
    "_scoring.describing": ["Category", "category", "describe", "describe_low"],
    "_runtime.errors": ["CardError", "FileError", "RangeError", "RangeWarning", "TableError"],
    "_files.run": ["evaluate_file"],
    "_files.summary": ["FileSummary"],
    "_ranges.range": ["Range"],
    "_ranges.starting": ["StartingHand", "starting_hand"],
    "_reading.calls": ["Draws", "draws", "made_hand", "nut_rank"],
    "_reading.classes": ["MadeHand"],
    "_inputs.notation": ["format_cards", "parse_cards"],
    "_scoring.calls": ["best_five", "evaluate", "evaluate_low", "valid"],
    "_pots.showdown": ["Showdown", "showdown"],
    "_lookup.tables": ["NO_LOW"],
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not _typing.TYPE_CHECKING:  # type checkers would take any misspelt name for an export

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return _importlib.import_module("importlib.metadata").version("omaha-fast")
        if name in ("jit", "topcoder"):
            return _importlib.import_module(f".{name}", __name__)
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(_importlib.import_module(f".{home}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
