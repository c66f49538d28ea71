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
    """The problem Omaha, which asks for the best high hand.

    Examples
    --------
    >>> of.topcoder.Omaha().bestHand(["AS", "2C", "9S", "9D"], ["3D", "4C", "5H", "JC", "KS"])
    'PAIR 9'
    """

    def bestHand(self, held: _Sequence[str], communal: _Sequence[str]) -> str:
        """Describe the best hand of two held and three communal cards. The ace is never low.

        Parameters
        ----------
        held : sequence of str
            The player's four cards, such as `"QS"`.
        communal : sequence of str
            The five cards of the board.

        Returns
        -------
        str
            The hand in the words of `describe`, such as `"FULL HOUSE Q OVER 5"`.

        Raises
        ------
        CardError
            If there are not four and five cards, or a card is there twice.

        Examples
        --------
        >>> Omaha().bestHand(["AS", "KS", "QD", "2C"], ["5S", "6S", "TD", "JD", "QC"])
        'A HIGH STRAIGHT'
        """
        hole = _text_of(_faults.read_set(held, _faults.HAND, [4]))
        board = _text_of(_faults.read_set(communal, _faults.BOARD, [5]))
        return _describing.describe(
            _scoring.evaluate(hole, board, rules="no-wheel"), rules="no-wheel"
        )


class OmahaLow:
    """The problem OmahaLow, which asks for the best eight-or-better low.

    Examples
    --------
    >>> of.topcoder.OmahaLow().low("1357Q", "345J")
    '75431'
    """

    def low(self, sharedCards: str, playersCards: str) -> str:
        """Find the best low of three shared ranks and two of the player's.

        Ranks are characters of `123456789TJQK`, where 1 is the ace. They have no suits, and a rank
        may be there more than four times.

        Parameters
        ----------
        sharedCards : str
            The five ranks of the board.
        playersCards : str
            The player's four ranks.

        Returns
        -------
        str
            The ranks of the low from the top, or `""` if there is none.

        Raises
        ------
        CardError
            If an argument has the wrong length, or a character that is no rank.

        Examples
        --------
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
