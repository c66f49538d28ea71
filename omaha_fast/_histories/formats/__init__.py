"""The formats, and how a file's content tells them apart. A new text format is listed here."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from ..ledger import Hand
from . import ipoker, ohh, phh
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
}
FORMATS: Mapping[str, Format] = {**TEXT_FORMATS, "ipoker": ipoker, "ohh": ohh, "phh": phh}


class Family(NamedTuple):
    """Formats that may share a file."""

    mark: re.Pattern[str]  # is found in such a file
    start: re.Pattern[str]  # is found where a hand begins; its last group names the format


def _family(starts: Mapping[str, str], before: str = "", mark: str | None = None) -> Family:
    choices = "|".join(f"(?:{start})(?P<{name}>)" for name, start in starts.items())
    start = re.compile(f"{before}(?:{choices})")
    return Family(re.compile(mark) if mark else start, start)


FAMILIES = (
    _family({name: text.start for name, text in TEXT_FORMATS.items()}, before="\n *"),
    _family({"ipoker": ipoker.START}, mark=r"<session\s+sessioncode|<game\s+gamecode"),
    _family({"ohh": ohh.START}),
    _family({"phh": phh.START}, before="\n", mark=phh.MARK),
)


def family_of(opening: str) -> Family | None:
    """The family whose mark comes first in a file's opening."""
    first, end = None, len(opening)
    for family in FAMILIES:
        if found := family.mark.search(opening, 0, end):
            first, end = family, found.start()
    return first
