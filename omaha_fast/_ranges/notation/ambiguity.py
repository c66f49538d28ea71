"""Refuse text that the notation reads in one way, and that players often mean in another."""

import re
from collections.abc import Sequence

from ..._cards.spelling import SUIT_SYMBOLS
from ..._made_hands.words import WORDS
from .advice import LONGEST_QUOTE, Reading, advice, in_place, refusal, term_start, why_ambiguous
from .numbers import LARGEST_FRACTION
from .readings import (
    LABELS,
    WIDER_FILTERS,
    card_by_card,
    has_other_letters,
    in_one_suit,
    literal_spelling,
    other_readings,
    two_spans,
    variables_in,
    well_written,
)
from .syntax import RANK_LETTERS, Band, Fault, RangeText, Written

THE_WORDS = f"the words are {', '.join(WORDS)}"
VARIABLES = "rank variables are R, O and N, and one that occurs just once must be a capital"
MONKER = "a file in MonkerSolver's notation needs `notation='monker'`"
_WEIGHT = re.compile(r"@\s*+([0-9.]++(?:e[-+]?[0-9]++)?)(\s*+%)?")
# Two ranks after a weight, as in AA@50,22, are far more often a pattern than decimals.
_COMMA_IN_WEIGHT = re.compile(r"@ *+(?:0,\d++|\d\d?,\d)(?: *+%)?(?= *+(?:[,)\r\n]|\Z))")
_COMMA_IN_PERCENT = re.compile(r"(?<![^\s,:!(])[2-9]{1,2},\d *+%(?! *[-\d])")
_TEXT_AND_NUMBER = re.compile(r"[^\s,@]++(?<![-:!(])[, \t]\s*+\d\d?+(?:[.\d]*+ *%)?")
_ONE_TERM = re.compile(r"[^\s,@()]+")
_ENGLISH = re.compile(r"\S\s+(?:or|and)\s+\S|(?:^|\s)not\s")
# In another case, as in hJ, these are plainly patterns.
_SEATS_AND_BLANKS = "CO", "HJ", "hj", "nan", "NaN"
_NUMBERS = {"10": "T", "25": "52", "75": "57"}  # and another spelling of their ranks


def check_pattern(source: RangeText, written: Written) -> None:
    """Refuse a term's pattern, or span of patterns, if it has another reading."""
    _check_number(source, written)
    _check_parentheses(source, written)
    _check_any_hand(source, written)
    for end in [written, *written.other_end]:
        if source.typed[end.end - 1] in SUIT_SYMBOLS and "$" not in end.text:
            continue  # AK♠ is a spade, never "suited"
        if other_readings(source, end.text, _ends_in_small_letter(source, end)):
            raise _misread(source, written, end)
    check_variables(source, written)
    check_gap(source, written)


def check_variables(source: RangeText, written: Written) -> None:
    """Few letters are variables, so that a label or a misspelt word is no pattern."""
    for end in [written, *written.other_end]:
        typed = source.typed[end.position : end.end]
        letters = re.sub(r"\$\s*.", "", typed)
        lone = [letter for letter in "ron" if letters.lower().count(letter) == 1]
        is_label = typed.lower() in LABELS or (source.words and typed.lower() == "sd")
        is_label |= typed in _SEATS_AND_BLANKS
        if is_label or has_other_letters(end.text) or any(letter in letters for letter in lone):
            cause = f"{typed[:LONGEST_QUOTE]!r} is no word of the notation; {VARIABLES}"
            if len(variables_in(end.text)) > len("RON"):
                cause += "; cards in braces, as in {****}, have different ranks"
            elif not written.span:
                cause += (
                    f"; write {literal_spelling(end.text)} for the cards {card_by_card(end.text)}"
                )
            raise Fault(cause + f"; {THE_WORDS}" * source.words, end.position)


def check_english(source: RangeText, written: Written) -> None:
    """In capitals, the OR of `AA OR KK` would be two rank variables."""
    if _ENGLISH.search(source.text[written.position : written.end]):
        cause = (
            "or, and and not are no words of the notation: write AA,KK for either, AA:KK for "
            "both, or !AA for all other hands; for rank variables, leave out the spaces"
        )
        raise Fault(cause, written.position)


def check_gap(source: RangeText, written: Written) -> None:
    """In hold'em KT+ raises the ten alone. In the notation it raises both ranks."""
    if spans := two_spans(written):
        readings = [Reading("-".join(map(well_written, ends)), meaning) for ends, meaning in spans]
        raise refusal(source, written.position, written.span_end, readings)


def check_filter(source: RangeText, name: str, start: int, end: int) -> None:
    """The filter stands between these positions, with its $ or as the end of a whole hand."""
    if source.hole_cards == 4 or name not in WIDER_FILTERS:
        return
    first = term_start(source.text, start)
    last = end + len(re.split("[,:!)@]", source.text[end:], maxsplit=1)[0].rstrip())
    rest = "".join((source.typed[first:start] + source.typed[end:last]).split())
    if len(rest) > LONGEST_QUOTE:
        rest = "(...)"
    readings = [
        Reading(f"{rest}:{pattern}" if rest else pattern, meaning)
        for pattern, meaning in WIDER_FILTERS[name]
    ]
    fault = refusal(source, first, last, readings)
    raise Fault(f"with {source.hole_cards} cards, {fault.cause}", start)


def check_bands(source: RangeText, bands: Sequence[tuple[Band, int, int]]) -> None:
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
            raise refusal(source, start, end, readings)


def check_weights(source: RangeText) -> None:
    """Weights are percentages, but those that all lie from 0 to about 1 may well be fractions."""
    first, under_one = None, False
    for weight in _WEIGHT.finditer(source.text):
        number = float(weight[1])
        if number > LARGEST_FRACTION:
            return
        if not weight[2]:
            under_one |= number < 1
            first = first or (weight if number else None)
    if first and under_one:
        start = term_start(source.text, first.start())
        term = source.typed[start : first.start()].strip()
        if len(term) > LONGEST_QUOTE:
            term, start = "", first.start()
        percent = f"{min(100 * float(first[1]), 100):.15g}"
        sign = "%" * (float(percent) <= 1)
        readings = [
            Reading(f"{term}@{percent}{sign}", "a fraction of 1"),
            Reading(f"{term}@{first[1]}%", "a percentage"),
        ]
        cause = why_ambiguous(source.typed[start : first.end()], readings)
        raise Fault(f"{cause}; do likewise with any other weights", first.start())


def check_decimal_commas(source: RangeText) -> None:
    """The comma in AA@12,5 and in 2,5% parts two items, or is a decimal mark."""
    found = _COMMA_IN_WEIGHT.search(source.typed)
    if not found and "%" in source.typed:  # saves a slow search of a long list
        found = _COMMA_IN_PERCENT.search(source.typed)
    if not found:
        return
    whole, decimals = found[0].rstrip(" %").split(",")
    readings = [
        Reading(f"{whole}.{decimals}%", "one number"),
        Reading(f"{whole},({found[0].partition(',')[2]})", "two items"),
    ]
    if whole.strip("@ ") == "0" and "%" not in found[0]:
        readings[0] = readings[0]._replace(meaning="a percentage")
        readings.insert(0, Reading(f"@{float(f'0.{decimals}e2'):.15g}", "a fraction of 1"))
    raise Fault(why_ambiguous(found[0], readings), found.start())


def check_columns(source: RangeText) -> None:
    """Lines such as `AA,75` and `KK,25` may be a table of weights."""
    lines = (line[0].rstrip() for line in re.finditer(r"\S[^\r\n]*", source.typed))
    numbered, has_bare_line = [], False
    for line in lines:
        if _TEXT_AND_NUMBER.fullmatch(line):
            numbered.append(line)
        elif _ONE_TERM.fullmatch(line):  # it may be a row that lacks its weight
            has_bare_line = True
        else:
            return
    if has_bare_line and all(line[-1] == line[-2] for line in numbered):
        return  # pairs, as in TT,99
    if len(numbered) > 1:
        cause = (
            "the number that ends each line could be a weight, or part of the range: for a weight, "
            "write @ before it, as in AA@75; if it is none, put each line in parentheses"
        )
        raise Fault(cause, source.typed.index(numbered[0]))


def advice_for_long_pattern(source: RangeText, written: Written) -> str:
    """What to add to the message about a pattern with too many cards, such as AAxxds."""
    meant = other_readings(source, written.text, small_letter=True)
    ranks = re.sub(f"[^{RANK_LETTERS}]", "", written.text)
    if not meant or len(ranks) > source.hole_cards or written.span or "$" in written.text:
        return ""
    return f"; {advice(in_place(source, written.position, written.end, meant))}"


def _check_number(source: RangeText, written: Written) -> None:
    """10, 25 and 75 are ranks, and also usual percentages."""
    number, text = source.text[written.position : written.span_end], source.text
    if number not in _NUMBERS:
        return
    before, after = map(str.strip, _around(source, written))
    readings = [Reading(f"{number}%", "the best hands"), Reading(_NUMBERS[number], "the ranks")]
    if before.endswith(":"):
        colon = text.rindex(":", 0, written.position)
        start = term_start(text, colon)
        start = start if colon - start <= LONGEST_QUOTE else colon
        term = source.typed[start:colon].strip()
        readings = [Reading(f"{term}:{spelling}", meaning) for spelling, meaning, _ in readings]
        if after[:1] in ",)":
            readings.insert(0, Reading(f"{term}@{number}", "a weight"))
        raise Fault(why_ambiguous(source.typed[start : written.end], readings), written.position)
    if not before and not after:
        raise refusal(source, written.position, written.end, readings)


def _check_parentheses(source: RangeText, written: Written) -> None:
    """MonkerSolver puts the ranks of one suit in parentheses."""
    before, after = _around(source, written)
    if not (before.rstrip().endswith("(") and after.lstrip().startswith(")")):
        return
    start, end = source.text.rindex("(", 0, written.position), written.end + after.index(")") + 1
    ranks = written.text
    if len(ranks) == len(set(ranks) & set(RANK_LETTERS)) == source.hole_cards:
        readings = [Reading(ranks.upper(), "any suits"), in_one_suit(ranks)]
        raise Fault(f"{refusal(source, start, end, readings).cause}; {MONKER}", start)


def _check_any_hand(source: RangeText, written: Written) -> None:
    """Other tools write X X X X for any hand. After : or !, it can only be about suits."""
    typed = source.typed[written.position : written.end]
    before = _around(source, written)[0].rstrip()
    if re.fullmatch("x{4,}", written.text) and typed != "xxxx" and not before.endswith((":", "!")):
        readings = [Reading("*", "any hand"), Reading("y" * len(written.text), "cards of one suit")]
        raise refusal(source, written.position, written.end, readings)


def _misread(source: RangeText, written: Written, odd: Written) -> Fault:
    """The refusal of a pattern with other readings. If it is an end of a span, of that span."""
    small_letter = _ends_in_small_letter(source, odd)
    ends = [end.text for end in (written, *written.other_end)]
    spans = two_spans(written)
    meant_ends, literal_ends = (spans[0][0], spans[1][0]) if spans else (ends, ends)
    sign = "" if spans or written.other_end else written.span

    readings = []
    for alike in zip(
        *(other_readings(source, end, small_letter) for end in meant_ends), strict=False
    ):
        spelling = "-".join(reading.spelling for reading in alike) + sign
        readings.append(alike[0]._replace(spelling=spelling))
    literal = "-".join(map(literal_spelling, literal_ends)) + sign
    readings.append(Reading(literal, f"the cards {card_by_card(written.text)}"))
    return refusal(source, written.position, written.span_end, readings)


def _around(source: RangeText, written: Written) -> tuple[str, str]:
    """Some text before a pattern, and some after it."""
    before = source.text[max(0, written.position - LONGEST_QUOTE) : written.position]
    after = source.text[written.end : written.end + LONGEST_QUOTE]
    return before, after


def _ends_in_small_letter(source: RangeText, written: Written) -> bool:
    return source.typed[written.end - 1].islower()
