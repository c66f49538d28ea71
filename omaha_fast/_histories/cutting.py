"""How a file's content tells the formats apart."""

import re
from collections.abc import Mapping

from .formats import TEXT_FORMATS, ipoker, ohh, phh


class Family:
    """Formats that may share a file."""

    def __init__(self, starts: Mapping[str, str], before: str = "", mark: str = "") -> None:
        self._starts = {name: re.compile(start) for name, start in starts.items()}
        self.start = re.compile(f"{before}({'|'.join(starts.values())})")  # of any hand
        self.mark = re.compile(mark) if mark else self.start  # is found in such a file

    def format_of(self, start: str) -> str:
        return next(name for name, pattern in self._starts.items() if pattern.match(start))


FAMILIES = (
    Family({name: text.start for name, text in TEXT_FORMATS.items()}, before="\n[ \t]*+"),
    Family({"ipoker": ipoker.START}, mark=r"<session\s+sessioncode|<game\s+gamecode"),
    Family({"ohh": ohh.START}),
    Family({"phh": phh.START}, before="\n[ \t]*+", mark=phh.MARK),
)


def family_of(opening: str) -> Family | None:
    """The family whose mark comes first in a file's opening."""
    first, end = None, len(opening)
    for family in FAMILIES:
        if found := family.mark.search(opening, 0, end):
            first, end = family, found.start()
    return first
