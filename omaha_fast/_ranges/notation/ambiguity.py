"""Refuse text that the notation reads in one way, and that players often mean in another.

Each refusal gives a spelling for each reading, which can stand in place of the text that it quotes.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..._reading.words import WORDS
from .syntax import CARD_MACROS, RANK_LETTERS, Band, Fault, Source, Written

THE_WORDS = f"the words are {', '.join(WORDS)}"
VARIABLES = "rank variables are R, O and N, and one that occurs just once must be a capital"
MONKER = "a file in MonkerSolver's notation needs `notation='monker'`"
LONGEST_QUOTE = 60
ROUNDED_ONE = 1.000001  # what a solver may write for a full weight

_RANK = f"[{RANK_LETTERS}]"
_OTHER_LETTER = "[befgilmpuv]"  # neither a rank, a suit nor a variable
BARE_SLOT = f"[{RANK_LETTERS}ronbefgilmpuv*]"  # a card without a suit
_SLOT = re.compile(rf"\$.|\[.*?]|{BARE_SLOT}?[cdhsw-z]|.", re.IGNORECASE)
_WEIGHT = re.compile(r"@\s*+([0-9.]++(?:e[-+]?[0-9]++)?)(\s*+%)?")
_LABELS = "hand", "hands", "card", "cards", "draw", "str8"  # patterns too, if in capitals
_NUMBERS = {"10": "T", "25": "52", "75": "57"}  # and another spelling of their ranks

# These filters name four cards. With more, players may or may not count what the others add.
_WIDER_FILTERS = {
    "ss": [("xxyz", "double-suited hands too"), ("xxyz!xxyy", "single-suited hands only")],
    "op": [("RRON", "two pairs and trips too"), ("RRON!RROO!RRR", "one pair only")],
}
_SUIT_TERMS = {
    "r": (":wxyz", "rainbow hands"),
    "o": (":wxyz", "rainbow hands"),
    "s": ("$s", "hands with two cards of one suit"),
    "ss": ("$ss", "single-suited hands"),
    "ds": ("$ds", "double-suited hands"),
}


class Reading(NamedTuple):
    spelling: str
    meaning: str
    narrowed: str = ""  # what follows the pattern and its span, such as $ds


def check_pattern(source: Source, written: Written) -> None:
    """Refuse a term's pattern, or span of patterns, if it has another reading."""
    _check_number(source, written)
    _check_parentheses(source, written)
    _check_any_hand(source, written)
    for end in [written, *written.other_end]:
        if _meant(source, end.text, _ends_in_small_letter(source, end)):
            raise _misread(source, written, end)
    check_variables(source, written)
    check_gap(source, written)


def check_variables(source: Source, written: Written) -> None:
    """Few letters are variables, so that a label or a misspelt word is no pattern."""
    for end in [written, *written.other_end]:
        typed = source.typed[end.position : end.end]
        letters = re.sub(r"\$\s*.", "", typed)
        lone = [letter for letter in "ron" if letters.lower().count(letter) == 1]
        is_label = typed.lower() in _LABELS or (source.words and typed.lower() == "sd")
        if is_label or has_other_letters(end.text) or any(letter in letters for letter in lone):
            cause = f"{typed[:LONGEST_QUOTE]!r} is no word of the notation; {VARIABLES}"
            if len(_variables(end.text)) > len("RON"):
                cause += "; cards in braces, as in {****}, have different ranks"
            elif not written.span:
                cause += f"; write {_literal(end.text)} for the cards {_slots(end.text)}"
            raise Fault(cause + f"; {THE_WORDS}" * source.words, end.position)


def check_gap(source: Source, written: Written) -> None:
    """In hold'em KT+ raises the ten alone. In the notation it raises both ranks."""
    if spans := _two_spans(written):
        readings = [Reading("-".join(map(_cased, ends)), meaning) for ends, meaning in spans]
        raise _refusal(source, written.position, written.span_end, readings)


def check_filter(source: Source, name: str, start: int, end: int) -> None:
    """The filter stands between these positions, with its $ or as the end of a whole hand."""
    if source.hole_cards == 4 or name not in _WIDER_FILTERS:
        return
    first = _term_start(source.text, start)
    last = end + len(re.split("[,:!)@]", source.text[end:], maxsplit=1)[0].rstrip())
    rest = "".join((source.typed[first:start] + source.typed[end:last]).split())
    if len(rest) > LONGEST_QUOTE:
        rest = "(...)"
    readings = [
        Reading(f"{rest}:{pattern}" if rest else pattern, meaning)
        for pattern, meaning in _WIDER_FILTERS[name]
    ]
    fault = _refusal(source, first, last, readings)
    raise Fault(f"with {source.hole_cards} cards, {fault.cause}", start)


def check_bands(source: Source, bands: Sequence[tuple[Band, int, int]]) -> None:
    """ProPokerTools includes a band's first point, so its bands begin at 1% and at 16%."""
    stops = {(round(band.stop, 9), band.seats) for band, *_ in bands if band.stop > band.start}
    for band, start, end in bands:
        before = round(band.start - 1, 9)
        follows = band.start == 1 or (before, band.seats) in stops
        if follows and (round(band.start, 9), band.seats) not in stops:
            table = f"{band.seats}h" if band.seats > 2 else ""
            top, gap = f"{band.stop:.15g}%{table}", f"{before:.15g}%-{band.start:.15g}%"
            readings = [
                Reading(f"{before:.15g}%-{top}", f"a band with {gap}, as in ProPokerTools"),
                Reading(f"{top}!{band.start:.15g}%{table}", "a band without it"),
            ]
            raise _refusal(source, start, end, readings)


def check_weights(source: Source) -> None:
    """Weights are percentages, but those that all lie from 0 to 1 may well be fractions."""
    first, under_one = None, False
    for weight in _WEIGHT.finditer(source.text):
        number = float(weight[1])
        if number > ROUNDED_ONE:
            return
        if not weight[2]:
            under_one |= number < 1
            first = first or (weight if number else None)
    if first and under_one:
        start = _term_start(source.text, first.start())
        term = source.typed[start : first.start()].strip()
        if len(term) > LONGEST_QUOTE:
            term, start = "", first.start()
        percent = f"{min(100 * float(first[1]), 100):.15g}"
        sign = "%" * (float(percent) <= 1)
        readings = [
            Reading(f"{term}@{percent}{sign}", "a fraction of 1"),
            Reading(f"{term}@{first[1]}%", "a percentage"),
        ]
        cause = _cause(source.typed[start : first.end()], readings)
        raise Fault(f"{cause}; do likewise with any other weights", first.start())


def advice_for_long_pattern(source: Source, written: Written) -> str:
    """What to add to the message about a pattern with too many cards, such as AAxxds."""
    meant = _meant(source, written.text, small_letter=True)
    ranks = re.sub(f"[^{RANK_LETTERS}]", "", written.text)
    if not meant or len(ranks) > source.hole_cards or written.span or "$" in written.text:
        return ""
    return f"; {_advice(_in_place(source, written.position, written.end, meant))}"


def has_other_letters(text: str) -> bool:
    return bool(re.search(rf"(?<!\$){_OTHER_LETTER}", text))


def _check_number(source: Source, written: Written) -> None:
    """10, 25 and 75 are ranks, and also usual percentages."""
    number, text = source.text[written.position : written.span_end], source.text
    if number not in _NUMBERS:
        return
    before = text[max(0, written.position - LONGEST_QUOTE) : written.position].rstrip()
    after = text[written.end : written.end + LONGEST_QUOTE].lstrip()
    readings = [Reading(f"{number}%", "the best hands"), Reading(_NUMBERS[number], "the ranks")]
    if before.endswith(":"):
        colon = text.rindex(":", 0, written.position)
        start = _term_start(text, colon)
        start = start if colon - start <= LONGEST_QUOTE else colon
        term = source.typed[start:colon].strip()
        readings = [Reading(f"{term}:{spelling}", meaning) for spelling, meaning, _ in readings]
        if after[:1] in ",)":
            readings.insert(0, Reading(f"{term}@{number}", "a weight"))
        raise Fault(_cause(source.typed[start : written.end], readings), written.position)
    if not before and not after:
        raise _refusal(source, written.position, written.end, readings)


def _check_parentheses(source: Source, written: Written) -> None:
    """MonkerSolver puts the ranks of one suit in parentheses."""
    start, end, ranks = written.position - 1, written.end + 1, written.text
    if start < 0 or source.text[start] + source.text[end - 1 : end] != "()":
        return
    if len(ranks) == len(set(ranks) & set(RANK_LETTERS)) == source.hole_cards:
        readings = [Reading(ranks.upper(), "any suits"), _one_suit(ranks)]
        raise Fault(f"{_refusal(source, start, end, readings).cause}; {MONKER}", start)


def _check_any_hand(source: Source, written: Written) -> None:
    """Other tools write X X X X for any hand. After : or !, it can only be about suits."""
    typed = source.typed[written.position : written.end]
    before = source.text[max(0, written.position - LONGEST_QUOTE) : written.position].rstrip()
    if re.fullmatch("x{4,}", written.text) and typed != "xxxx" and not before.endswith((":", "!")):
        readings = [Reading("*", "any hand"), Reading("y" * len(written.text), "cards of one suit")]
        raise _refusal(source, written.position, written.end, readings)


def _meant(source: Source, text: str, small_letter: bool) -> list[Reading]:
    """What players may mean by a pattern, other than its cards; nothing for a plain pattern."""
    # A hand and then its suits, perhaps with x for any card: QQxxr, QQr, AAds, AKs.
    if found := re.fullmatch(f"(?=.{{5}})({_RANK}*)x+(r|ds|ss|s|o)", text):
        return _with_suits(source, *found.groups())
    if small_letter and (found := re.fullmatch(f"({_RANK}{{2,}})(r)", text)):
        return _with_suits(source, *found.groups())
    if small_letter and (found := re.fullmatch(f"({_RANK}{{2,}})o", text)):
        if len(found[1]) > 2:
            return _with_suits(source, found[1], "o")
        return [Reading(found[1].upper(), "hands with two cards of different suits", "$o")]
    if re.fullmatch(f"{BARE_SLOT}*ds|{BARE_SLOT}+(?!\\*){BARE_SLOT}ss", text):
        return _with_suits(source, text[:-2], text[-2:])
    if re.fullmatch(f"(?!(.)\\1s){_RANK}{{2,}}s", text):
        ranks = text[:-1]
        suited = [_one_suit(ranks)] if len(set(ranks)) == len(ranks) else []
        return _with_suits(source, ranks, "s") + suited

    # x for any card: AsAhxx, X X X X.
    if found := re.fullmatch(f"((?:{_RANK}[cdhs]?)+)(x+)", text):
        known, padding = found.groups()
        cards = len(_SLOT.findall(known)) + len(padding)
        if 4 <= cards <= source.hole_cards and (len(padding) > 1 or re.search("[cdhs]", known)):
            return [Reading(_cased(known), "any other cards")]

    # $ for a filter that the notation lacks, or a suit for a class of cards: $rb, $ms, $Bs.
    if found := re.fullmatch(rf"({_RANK}*)\$rb", text):
        return _with_suits(source, found[1], "r")
    if found := re.search(r"\$(.)([cdhsw-z])", text):
        suited_class = re.sub(r"\$(.)([cdhsw-z])", _class_in_suit, text)
        readings = [Reading(_cased(suited_class), "one card of that class and suit")]
        if text.endswith("$ms") and text.count("$") == 1:
            rest = _cased(text[:-3])
            suit = ("x" if source.hole_cards == 4 else "y") * source.hole_cards
            readings.insert(0, Reading(rest, "hands of one suit", f":{suit}" if rest else suit))
        return readings
    return []


def _with_suits(source: Source, ranks: str, suits: str) -> list[Reading]:
    """The readings of some ranks that are followed by a short name for the hand's suits."""
    shown = _cased(ranks) or "*"
    if suits == "ss" and source.hole_cards > 4:
        return [Reading(shown, meaning, f":{term}") for term, meaning in _WIDER_FILTERS[suits]]
    term, meaning = _SUIT_TERMS[suits]
    return [Reading(shown, meaning, term)]


def _one_suit(ranks: str) -> Reading:
    return Reading("".join(f"{rank.upper()}x" for rank in ranks), "these ranks in one suit")


def _class_in_suit(found: re.Match[str]) -> str:
    return f"[{','.join(rank + found[2] for rank in CARD_MACROS[found[1]])}]"


def _misread(source: Source, written: Written, odd: Written) -> Fault:
    """The refusal of a pattern with other readings. If it is an end of a span, of that span."""
    small_letter = _ends_in_small_letter(source, odd)
    ends = [end.text for end in (written, *written.other_end)]
    spans = _two_spans(written)
    meant_ends, literal_ends = (spans[0][0], spans[1][0]) if spans else (ends, ends)
    sign = "" if spans or written.other_end else written.span

    readings = []
    for alike in zip(*(_meant(source, end, small_letter) for end in meant_ends), strict=False):
        spelling = "-".join(reading.spelling for reading in alike) + sign
        readings.append(alike[0]._replace(spelling=spelling))
    literal = "-".join(map(_literal, literal_ends)) + sign
    readings.append(Reading(literal, f"the cards {_slots(written.text)}"))
    return _refusal(source, written.position, written.span_end, readings)


def _two_spans(written: Written) -> list[tuple[list[str], str]]:
    """The ends and the meaning of each reading of a pattern with +, if it has two.

    It has if a gap parts just two ranks, as in KT+, or an ace leaves + nothing to do, as in AAT+.
    """
    text = written.text
    ranks = sorted(RANK_LETTERS.index(letter) for letter in re.findall(_RANK, text))
    if written.span != "+" or "[" in text:
        return []
    room = len(RANK_LETTERS) - 1 - ranks[-1]
    gaps = [(low, high) for low, high in pairwise(ranks) if high - low > 1]
    if not gaps or (len(ranks) > 2 and room):
        return []
    low, high = gaps[0]
    together = [text, _raised(text, ranks[-1], room)] if room else [text]
    return [
        ([text, _raised(text, low, high - low - 1)], "higher kickers"),
        (together, "ranks that rise together" if room else "just that"),
    ]


def _raised(text: str, highest: int, steps: int) -> str:
    """The text with its ranks up to `highest` raised."""
    moving = RANK_LETTERS[: highest + 1]
    return text.translate(str.maketrans(moving, RANK_LETTERS[steps:][: len(moving)]))


def _literal(text: str) -> str:
    """A spelling of a pattern's cards that has no other reading."""
    if re.fullmatch(f"{_RANK}{{2,}}s", text):
        text = text[-2:] + text[:-2]
    elif re.fullmatch(f"{BARE_SLOT}*[ds]s", text):
        text = f"{text[:-1]}*s"
    elif re.fullmatch(f"[{RANK_LETTERS}cdhs]*x*(r|ds|ss|s|o)?", text):
        text = text.translate(str.maketrans("xro", "ynr"))
    text = re.sub(r"(\$.)(?=[cdhsw-z])", r"\1*", text)
    if text in (*_LABELS, "sd") or _cased(text).lower() in _LABELS:
        text = f"*{text}"
    return _cased(text)


def _variables(text: str) -> list[str]:
    return sorted(set(re.findall(rf"(?<!\$)(?:[ron]|{_OTHER_LETTER})", text)))


def _cased(text: str) -> str:
    """A pattern as it is best written: ranks in capitals, and R, O or N for any other variable."""
    used = _variables(text)
    others = [letter for letter in used if letter not in "ron"]
    names = dict(zip(others, (letter for letter in "ron" if letter not in used), strict=False))
    return re.sub(r"\$.|[^cdhsw-z]", lambda found: names.get(found[0], found[0]).upper(), text)


def _slots(text: str) -> str:
    return " ".join(_SLOT.findall(_cased(text)))


def _ends_in_small_letter(source: Source, written: Written) -> bool:
    return source.typed[written.end - 1].islower()


def _term_start(text: str, position: int) -> int:
    """Where the term begins that goes on at `position`."""
    depth = 0
    while position and (depth or text[position - 1] not in ",:!("):
        position -= 1
        depth += (text[position] in ")]") - (text[position] in "([")
    while text[position].isspace():
        position += 1
    return position


def _refusal(source: Source, start: int, end: int, readings: Sequence[Reading]) -> Fault:
    return Fault(_cause(source.typed[start:end], _in_place(source, start, end, readings)), start)


def _in_place(source: Source, start: int, end: int, readings: Sequence[Reading]) -> list[Reading]:
    """Whole spellings, in parentheses where the neighbours of that place would pull one apart."""
    tight = source.text[:start].rstrip().endswith("!") or source.text[end:].lstrip().startswith("$")
    placed = []
    for spelling, meaning, narrowed in readings:
        whole = spelling + narrowed
        grouped = tight and re.search("[:!]", whole)
        placed.append(Reading(f"({whole})" if grouped else whole, meaning))
    return placed


def _cause(typed: str, readings: Sequence[Reading]) -> str:
    shown = " ".join(typed.split())
    if len(shown) > 2 * LONGEST_QUOTE:
        shown = f"...{shown[-LONGEST_QUOTE:]}"
    return f"{shown} is ambiguous: {_advice(readings)}"


def _advice(readings: Sequence[Reading]) -> str:
    return "write " + ", or ".join(f"{spelling} for {meaning}" for spelling, meaning, _ in readings)
