"""Cut a file's text into that of single hands. The formats may follow each other in any order."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from .decoding import GARBLED
from .formats import TEXT_FORMATS, ipoker, ohh, phh

LONGEST_HAND = 100_000  # characters, as are the next three
LONGEST_OPENING = 1000  # of the lines that are known to begin a hand
LONGEST_LEAD = 100  # of those that some sites write above a hand's title
LONGEST_TITLE = 250  # of what may stand above a file's first hand without being listed
NO_FORMAT = ""
NOT_A_HISTORY = "not a hand history in a known format"
STRAY_HAND = "part of a hand without its first line"
STRAY_TEXT = "text that is no hand in a known format"
LINE_BEGINS = "\n[ \t]*+"
SEAT_LINE = re.compile(r"^ *Seat \d+: ", re.MULTILINE)
EMPTY_LINE = re.compile(r"\n\s*\n")
PARAGRAPH = re.compile(r"\S.*+(?:\n[ \t]*+\S.*+)*+")
PHH_VARIANT = re.compile(phh.VARIANT_LINE)
PHH_KEY = re.compile(r"""^[ \t]*([a-z_]+)[ \t]*=[ \t]*(?:["'\[\d]|true|false)""", re.MULTILINE)


class HandText(NamedTuple):
    file: str
    line: int
    format: str
    text: str

    def piece(self, start: int, stop: int | None, format_name: str) -> "HandText":
        line = self.line + self.text.count("\n", 0, start)
        return HandText(self.file, line, format_name, self.text[start:stop])


class Skipped(NamedTuple):
    file: str
    line: int | None
    hand: str | None
    cause: str


class Start(NamedTuple):
    """Where the words that begin a hand stand."""

    begins: int
    ends: int
    format: str


class Family:
    """Formats whose hands are searched for in one pass, in any text that has their `mark`."""

    def __init__(self, starts: Mapping[str, str], before: str = "", mark: str = "") -> None:
        self.starts = {name: re.compile(start) for name, start in starts.items()}
        self.any_start = re.compile(f"{before}({'|'.join(starts.values())})")
        self.mark = re.compile(mark)
        self.format_of = lru_cache(maxsize=64)(self._format_of)

    def _format_of(self, words: str) -> str:
        return next(name for name, start in self.starts.items() if start.match(words))


TEXT_STARTS = {name: site.start for name, site in TEXT_FORMATS.items()}
FAMILIES = (
    Family(TEXT_STARTS, before=LINE_BEGINS),
    Family({"ipoker": rf"{ipoker.START}|<\?xml\s"}, mark=r"<(?:session\s+session|game\s+game)code"),
    Family({"ohh": ohh.START}, mark='"ohh"'),
    Family({"phh": f"{phh.HEADING}|{phh.VARIANT_LINE}"}, LINE_BEGINS, mark=phh.VARIANT_LINE),
    Family({GARBLED: GARBLED}, mark=GARBLED),
)
# A file that lacks its last line break leaves the next one's first hand in the middle of a line.
SEAMS = Family({**TEXT_STARTS, "phh": rf"(?:{phh.HEADING}\s+)?(?<!_){phh.VARIANT_LINE}"})
SEAM_WORDS = ("Hand", "Game #", "Game started", "variant")  # one is in each of those starts
LEADS = {name: SEAMS.starts[name] for name, start in TEXT_STARTS.items() if r"\s" in start}


def cut_into_hands(file: str, blocks: Iterator[str]) -> Iterator[HandText | Skipped]:
    """Text that belongs to no hand comes too, with NO_FORMAT."""
    opening = "\n" + next(blocks, "")  # so that the first line begins as the others do
    if not _has_hands(opening):
        yield Skipped(file, None, None, NOT_A_HISTORY if opening.strip() else "the file is empty")
        return
    session, games = None, 0
    for part in _parts(file, opening, blocks):
        if len(part.text) > LONGEST_HAND:
            part = part._replace(text=part.text.rstrip())
        if part.format == NO_FORMAT:
            if len(part.text.strip()) > LONGEST_TITLE or SEAT_LINE.search(part.text):
                yield part._replace(text=part.text.removeprefix("\n"))
        elif part.format == GARBLED:
            yield Skipped(file, part.line, None, "the text goes on in another encoding")
        elif len(part.text) > LONGEST_HAND:
            cause = f"the hand is longer than {LONGEST_HAND:,} characters"
            yield Skipped(file, part.line, None, cause)
        elif part.format != "ipoker":
            yield part
        elif part.text.startswith("<game"):
            game, end, _ = part.text.partition("</game>")
            yield part._replace(text=(session.text if session else "") + game + end)
            yield from _after_xml(part, len(game + end))
            games += 1
        else:
            session = part  # it has the game and the stakes of the hands that follow
            if "</game>" in part.text:
                yield Skipped(file, part.line, None, STRAY_HAND)
            yield from _after_xml(part, len(part.text.partition("</session>")[0]))
    if session and not games:
        yield Skipped(file, session.line, None, "the session has no hands")


def cut_at_seams(part: HandText) -> list[HandText]:
    """The hands that begin within its lines, after what precedes them.

    This search is too slow for every hand. One that has run into the next cannot be read whole.
    """
    own_start = SEAMS.starts.get(part.format)
    opening = own_start and own_start.match(part.text)
    seams = list(_seams(part.text, opening.end() if opening else 0, len(part.text)))
    if not seams:
        return [part]
    starts = [Start(0, 0, part.format), *seams]
    stops = [start.begins for start in starts[1:]]
    return [
        part.piece(start.begins, stop, start.format)
        for start, stop in zip(starts, [*stops, None], strict=True)
    ]


def cut_off_tail(part: HandText) -> tuple[HandText, HandText] | None:
    """The text up to where its hand seems to end, and what follows, if anything does."""
    if part.format == "ohh":
        end = ohh.start_of_tail(part.text)
    else:
        text = part.text.rstrip()
        seat = EMPTY_LINE.search(text) and SEAT_LINE.search(text)
        gap = seat and EMPTY_LINE.search(text, seat.end())
        end = gap and gap.end()
    return (part.piece(0, end, part.format), part.piece(end, None, NO_FORMAT)) if end else None


def stray_rows(part: HandText) -> list[Skipped]:
    """A row for each paragraph that lists seats, or else one for all of the text."""
    file, line, _, text = part
    if not (first_word := re.search(r"\w\w", text)):
        return []
    cause = STRAY_HAND if SEAT_LINE.search(text) else STRAY_TEXT
    hands = [found for found in PARAGRAPH.finditer(text) if len(SEAT_LINE.findall(found[0])) > 1]
    rows, counted = [], 0
    for found in hands or [first_word]:
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        rows.append(Skipped(file, line, None, cause))
    return rows


def _has_hands(opening: str) -> bool:
    families = [family for family in FAMILIES if GARBLED not in family.starts]
    return any(f.mark.search(opening) and f.any_start.search(opening) for f in families) or any(
        _seams(opening, 0, LONGEST_HAND)
    )


def _parts(file: str, text: str, blocks: Iterator[str]) -> Iterator[HandText]:
    """The text from each start to the next. What precedes the first has no format."""
    line, format_name, head = 0, NO_FORMAT, ""  # `head` is what is kept of a part that is too long
    part_line, searched = 1, 0
    while True:
        block, at = next(blocks, None), 0
        # The end of a block may hold only some of a hand's first lines, so it waits for the next.
        end = len(text) if block is None else len(text) - LONGEST_OPENING
        for begins, ends, next_format in _starts(text, searched, format_name):
            if begins > end:
                break
            searched = ends
            if next_format == "phh" and _is_first_variant(text, at, begins, format_name):
                format_name = next_format
            elif not next_format == format_name == GARBLED:
                if next_format == "phh" and PHH_VARIANT.match(text, begins):
                    begins = _first_phh_key(text, at, begins, format_name)
                yield HandText(file, part_line, format_name, head or text[at:begins])
                line += text.count("\n", at, begins)
                part_line, format_name, head, at = line, next_format, "", begins
        if block is None:
            yield HandText(file, part_line, format_name, head or text[at:])
            return
        if end - at > LONGEST_HAND:
            head = head or text[at:end]
            line += text.count("\n", at, end)
            at = end
        text, searched = text[at:] + block, max(0, searched - at)


def _starts(text: str, searched: int, format_name: str) -> list[Start]:
    starts = []
    for family in FAMILIES:
        if format_name in family.starts or family.mark.search(text):
            starts += [_start(family, found) for found in family.any_start.finditer(text, searched)]
    starts.sort()
    # Many files that were joined without line breaks would otherwise be one hand that is too long.
    bounds = [Start(0, searched, format_name), *starts, Start(len(text), 0, NO_FORMAT)]
    for one, following in pairwise(bounds):
        if following.begins - one.ends > LONGEST_HAND // 2:
            starts += _seams(text, one.ends, following.begins)
    return sorted(starts)


def _start(family: Family, found: re.Match[str]) -> Start:
    format_name = family.format_of(found[1])
    begins, ends = found.span(1)
    if format_name in LEADS:  # the line above the title may begin at a seam
        led = LEADS[format_name].search(found.string, max(0, begins - LONGEST_LEAD), ends)
        begins = led.start() if led and led.end() == ends else begins
    return Start(begins, ends, format_name)


def _seams(text: str, start: int, stop: int) -> Iterator[Start]:
    """Chat may quote a hand's first words, but it cannot go on with the lines that follow them."""
    if not any(map(text[start:stop].__contains__, SEAM_WORDS)):  # far quicker than the pattern
        return
    for found in SEAMS.any_start.finditer(text, start, stop):
        begins, format_name = found.start(), SEAMS.format_of(found[0])
        if _begins_line(text, begins):
            continue
        if format_name == "phh" or _header(format_name).match(
            text, begins, found.end() + LONGEST_OPENING
        ):
            yield Start(begins, found.end(), format_name)


def _begins_line(text: str, at: int) -> bool:
    return text[max(0, at - LONGEST_LEAD) : at].rstrip(" \t").endswith("\n")


@cache
def _header(format_name: str) -> re.Pattern[str]:
    return re.compile(TEXT_FORMATS[format_name].header)


def _is_first_variant(text: str, at: int, begins: int, format_name: str) -> bool:
    """A PHH hand needs no heading, so its `variant` line begins it, unless something else has."""
    is_open = format_name in (NO_FORMAT, "phh") and not PHH_VARIANT.search(text, at, begins)
    return is_open and bool(PHH_VARIANT.match(text, begins))


def _first_phh_key(text: str, at: int, variant: int, format_name: str) -> int:
    """Keys may stand above `variant`. A PHH hand before them keeps those that it still lacks."""
    seen = set()
    for key in PHH_KEY.finditer(text, at, variant):
        if format_name != "phh" or key[1] in seen:
            return key.start(1)
        seen.add(key[1])
    return variant


def _after_xml(part: HandText, end: int) -> Iterator[HandText]:
    tail = part.text[end:]
    if re.search(r"\w|</game>", re.sub(r"<(?!/game>)[^<>]*>", "", tail)):
        closing_tags = re.match(r"(?:\s*</\w+>)*", tail)
        yield part.piece(end + (closing_tags.end() if closing_tags else 0), None, NO_FORMAT)
