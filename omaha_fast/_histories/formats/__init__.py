"""The formats. A new text format is listed here."""

from collections.abc import Mapping
from typing import Protocol

from ..ledger import Hand
from . import ipoker, ohh, phh
from .bovada import BOVADA
from .coinpoker import COINPOKER
from .partypoker import OLD_PARTYPOKER, PARTYPOKER
from .poker888 import POKER888
from .pokerstars import GGPOKER, POKERSTARS
from .winamax import WINAMAX
from .wpn import OLD_WPN, WPN


class Format(Protocol):
    def read(self, text: str) -> Hand:
        """Play one hand's text into a ledger, or raise Unreadable."""

    def hand_id(self, text: str) -> str | None:
        """The id of a hand that could not be read, if it can be found."""


TEXT_FORMATS = {
    "pokerstars": POKERSTARS,
    "ggpoker": GGPOKER,
    "winamax": WINAMAX,
    "wpn": WPN,
    "old_wpn": OLD_WPN,
    "partypoker": PARTYPOKER,
    "old_partypoker": OLD_PARTYPOKER,
    "poker888": POKER888,
    "bovada": BOVADA,
    "coinpoker": COINPOKER,
}
FORMATS: Mapping[str, Format] = {**TEXT_FORMATS, "ipoker": ipoker, "ohh": ohh, "phh": phh}
SITES = {ipoker.SITE, *(text_format.site for text_format in TEXT_FORMATS.values())}
