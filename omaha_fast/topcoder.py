"""The TopCoder problems Omaha and OmahaLow, with the names and arguments that they prescribe."""

from collections.abc import Sequence as _Sequence

from ._cards import deck as _deck
from ._cards.spelling import text_of as _text_of
from ._inputs import faults as _faults
from ._lookup import tables as _tables
from ._runtime import errors as _errors
from ._scoring import calls as _scoring
from ._scoring import describing as _describing

__all__ = ["Omaha", "OmahaLow"]

_RANKS = "123456789TJQK"


class Omaha:
    def bestHand(self, held: _Sequence[str], communal: _Sequence[str]) -> str:
        """Describe the best hand of four held and five communal cards. The ace is never low.

        >>> Omaha().bestHand(["QS", "QC", "3S", "4D"], ["5D", "5C", "QH", "7C", "8S"])
        'FULL HOUSE Q OVER 5'
        """
        hole = _text_of(_faults.read_set(held, _faults.HAND, [4]))
        board = _text_of(_faults.read_set(communal, _faults.BOARD, [5]))
        return _describing.describe(
            _scoring.evaluate(hole, board, rules="no-wheel"), rules="no-wheel"
        )


class OmahaLow:
    def low(self, sharedCards: str, playersCards: str) -> str:
        """The best low of five shared ranks and a player's four, or "" if there is none.

        >>> OmahaLow().low("1357Q", "345J")
        '75431'
        """
        board = _low_ranks(sharedCards, "sharedCards", 5)
        hole = _low_ranks(playersCards, "playersCards", 4)
        return _describing.describe_low(_tables.folded("standard")["low"][board, hole])


def _low_ranks(ranks: str, name: str, size: int) -> int:
    if not isinstance(ranks, str) or len(ranks) != size or not set(ranks) <= set(_RANKS):
        raise _errors.CardError(
            f"{name} must be {size} characters of {_RANKS}, not {_errors.quoted(ranks)}"
        )
    return sum(1 << bit for bit, rank in enumerate(_deck.LOW_RANKS) if rank in ranks)
