"""What players may mean by a pattern, and how to spell each meaning.

Patterns arrive in lower case, without spaces.
"""

import re
from itertools import pairwise

from .advice import Reading
from .syntax import CARD_MACROS, RANK, RANK_LETTERS, RangeText, Written

_OTHER_LETTER = "[befgilmpuv]"  # neither a rank, a suit nor a variable
BARE_SLOT = f"[{RANK_LETTERS}ronbefgilmpuv*]"  # a card without a suit
_SLOT = re.compile(rf"\$.|\[.*?]|{BARE_SLOT}?[cdhsw-z]|.", re.IGNORECASE)
LABELS = "hand", "hands", "card", "cards", "draw", "str8"  # patterns too, if in capitals

# These filters name four cards. With more, players may or may not count what the others add.
WIDER_FILTERS = {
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


def other_readings(source: RangeText, text: str, small_letter: bool) -> list[Reading]:
    """What players may mean by a pattern, other than its cards; nothing for a plain pattern."""
    # A hand and then its suits, perhaps with x for any card: Axs, QQxxr, QQr, AAds, AKs.
    if found := re.fullmatch(f"({RANK})xs", text):
        return [Reading(f"{found[1].upper()}yy", "that card with another of its suit")]
    found = re.fullmatch(f"({RANK}*)x+(r|ds|ss|s|o)", text)
    if found and (len(text) > 4 or (found[1] and small_letter)):
        return _with_suits(source, *found.groups())
    if small_letter and (found := re.fullmatch(f"({RANK}{{2,}})(r)", text)):
        return _with_suits(source, *found.groups())
    if small_letter and (found := re.fullmatch(f"({RANK}{{2,}})o", text)):
        if len(found[1]) > 2:
            return _with_suits(source, found[1], "o")
        return [Reading(found[1].upper(), "hands with two cards of different suits", "$o")]
    if re.fullmatch(f"{BARE_SLOT}*ds|{BARE_SLOT}+(?!\\*){BARE_SLOT}ss", text):
        return _with_suits(source, text[:-2], text[-2:])
    if re.fullmatch(f"(?!(.)\\1s){RANK}{{2,}}s", text):
        ranks = text[:-1]
        suited = [in_one_suit(ranks)] if len(set(ranks)) == len(ranks) else []
        return _with_suits(source, ranks, "s") + suited

    # x for any card: AsAhxx, X X X X.
    if found := re.fullmatch(f"((?:{RANK}[cdhs]?)+)(x+)", text):
        known, padding = found.groups()
        cards = len(_SLOT.findall(known)) + len(padding)
        if 4 <= cards <= source.hole_cards and (len(padding) > 1 or re.search("[cdhs]", known)):
            return [Reading(well_written(known), "any other cards")]

    # $ for a filter that the notation lacks, or a suit for a class of cards: AA$r, $rb, $ms, $Bs.
    found = re.fullmatch(rf"({RANK}*)\$r(b?)", text)
    if found and (found[2] or (found[1] and small_letter)):
        return _with_suits(source, found[1], "r")
    if found := re.search(r"\$(.)([cdhsw-z])", text):
        suited_class = re.sub(r"\$(.)([cdhsw-z])", _class_in_suit, text)
        readings = [Reading(well_written(suited_class), "one card of that class and suit")]
        if text.endswith("$ms") and text.count("$") == 1:
            rest = well_written(text[:-3])
            suit = ("x" if source.hole_cards == 4 else "y") * source.hole_cards
            readings.insert(0, Reading(rest, "hands of one suit", f":{suit}" if rest else suit))
        return readings
    return []


def two_spans(written: Written) -> list[tuple[list[str], str]]:
    """The ends and the meaning of each reading of a pattern with +, if it has two.

    It has if a gap parts just two ranks, as in KT+ and KKT+, or an ace holds + still, as in AJT+.
    """
    text = written.text
    ranks = sorted(RANK_LETTERS.index(letter) for letter in re.findall(RANK, text))
    if written.span != "+" or "[" in text:
        return []
    room = len(RANK_LETTERS) - 1 - ranks[-1]
    gaps = [(low, high) for low, high in pairwise(ranks) if high - low > 1]
    if not gaps or (len(set(ranks)) > 2 and room):
        return []
    low, high = gaps[0]
    together = [text, _raised(text, ranks[-1], room)] if room else [text]
    return [
        ([text, _raised(text, low, high - low - 1)], "higher kickers"),
        (together, "ranks that rise together" if room else "just that"),
    ]


def literal_spelling(text: str) -> str:
    """A spelling of a pattern's cards that has no other reading."""
    if re.fullmatch(f"{RANK}{{2,}}s", text):
        text = text[-2:] + text[:-2]
    elif re.fullmatch(f"{BARE_SLOT}*[ds]s", text):
        text = f"{text[:-1]}*s"
    elif re.fullmatch(f"[{RANK_LETTERS}cdhs]*x*(r|ds|ss|s|o)?", text):
        text = text.translate(str.maketrans("xro", "ynr"))
    text = re.sub(r"(\$.)(?=[cdhsw-z])", r"\1*", text)
    if well_written(text).lower() in (*LABELS, "sd"):
        text = f"*{text}"
    return well_written(text)


def well_written(text: str) -> str:
    """A pattern as it is best written: ranks in capitals, and R, O or N for any other variable."""
    used = variables_in(text)
    others = [letter for letter in used if letter not in "ron"]
    names = dict(zip(others, (letter for letter in "ron" if letter not in used), strict=False))
    return re.sub(r"\$.|[^cdhsw-z]", lambda found: names.get(found[0], found[0]).upper(), text)


def card_by_card(text: str) -> str:
    return " ".join(_SLOT.findall(well_written(text)))


def variables_in(text: str) -> list[str]:
    return sorted(set(re.findall(rf"(?<!\$)(?:[ron]|{_OTHER_LETTER})", text)))


def has_other_letters(text: str) -> bool:
    return bool(re.search(rf"(?<!\$){_OTHER_LETTER}", text))


def in_one_suit(ranks: str) -> Reading:
    return Reading("".join(f"{rank.upper()}x" for rank in ranks), "these ranks in one suit")


def _with_suits(source: RangeText, ranks: str, suits: str) -> list[Reading]:
    """The readings of some ranks that are followed by a short name for the hand's suits."""
    shown = well_written(ranks) or "*"
    if suits == "ss" and source.hole_cards > 4:
        return [Reading(shown, meaning, f":{term}") for term, meaning in WIDER_FILTERS[suits]]
    term, meaning = _SUIT_TERMS[suits]
    return [Reading(shown, meaning, term)]


def _class_in_suit(found: re.Match[str]) -> str:
    return f"[{','.join(rank + found[2] for rank in CARD_MACROS[found[1]])}]"


def _raised(text: str, highest: int, steps: int) -> str:
    """The text with its ranks up to `highest` raised."""
    moving = RANK_LETTERS[: highest + 1]
    return text.translate(str.maketrans(moving, RANK_LETTERS[steps:][: len(moving)]))
