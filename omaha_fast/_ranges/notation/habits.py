"""Notice text that the notation reads in one way, and that players often mean in another."""

import re

from ..._reading.words import WORDS
from ..._runtime.errors import quoted
from .syntax import RANK_LETTERS, Fault

_RANK = f"[{RANK_LETTERS}]"
_BARE = r"[^cdhsw-z\[$]"  # a rank, a rank variable or *
_SLOT = re.compile(rf"\$.|{_BARE}?[cdhsw-z]|.")
_WEIGHT = re.compile(r":\s*+([0-9]{1,3}+(?:\.[0-9]{0,20}+)?|\.[0-9]{1,20}+)\s*+(?=[,)]|\Z)")
_LOOKING_BACK = 30  # characters, more than a weight has
_SHORT_WORDS = "tp", "op", "2p", "fh", "gs", "sd", "str8", "draw"
THE_WORDS = f"the words are {', '.join(WORDS)}"
MONKER = "a file in MonkerSolver's notation needs `notation='monker'`"


class Habits:
    """The doubts about one text: the first of each kind, since habits repeat."""

    def __init__(self, text: str, hole_cards: int, words: bool) -> None:
        self.text, self.hole_cards, self.words = text, hole_cards, words
        self.found: dict[str, Fault] = {}
        self.bands: list[tuple[float, float, str, int]] = []

    def doubts(self) -> list[Fault]:
        stops = {(round(stop + 1, 9), table) for _, stop, table, _ in self.bands}
        for start, stop, table, position in self.bands:
            if start == 1 or (start, table) in stops:
                top, gap, band = f"{stop:g}%{table}", f"{start - 1:g}%-", f"{start:g}%"
                cause = (
                    f"{band}-{top} leaves out {gap}{band}; write {gap}{top} to include that, "
                    f"as ProPokerTools does, or {top}!{band}{table} to leave it out"
                )
                self._doubt("band", cause, position)
        return sorted(self.found.values(), key=lambda doubt: doubt.position)

    def see_band(self, start: float, stop: float, table: str, position: int) -> None:
        self.bands.append((start, stop, table, position))

    def see_pattern(self, text: str, position: int, end: int) -> None:
        """`text` is the pattern between these positions, without its spaces."""
        typed = self.text[position:end]
        before, after = self.text[max(0, position - 2) : position], self.text[end : end + 1]
        if self.words and (is_wordlike(typed) or typed in _SHORT_WORDS):
            cause = f"{quoted(typed)} is read as the cards {_slots(text)}; {THE_WORDS}"
            self._doubt("word", cause, position)
        elif is_wordlike(typed):
            cause = (
                f"{quoted(typed)} is no word of the notation, and is read as the cards "
                f"{_slots(text)}; for rank variables write R, O and N, or set the letters apart"
            )
            self._doubt("word", cause, position)
        elif re.fullmatch(f"{_BARE}*ds|{_BARE}+(?!\\*){_BARE}ss", text):
            ranks, suits = _cased(text[:-2]), text[-2:]
            literal = f"{ranks}{suits[0]}*s"
            self._offer(suits, text, f"{ranks}${suits} for a filter", literal, position)
        elif re.fullmatch(f"({_RANK})(?!\\1){_RANK}[so]", text):
            high, low, suited = text[0].upper(), text[1].upper(), text[2] == "s"
            meant = f"{high}{low}${text[2]} for a hand with two cards "
            meant += f"of one suit, {high}x{low}x for these two" if suited else "of different suits"
            literal = f"{low}s{high}" if suited else f"{high}{low}R"
            self._offer(text[2], text, meant, literal, position)
        elif found := re.fullmatch(f"((?:{_RANK}[cdhs]?)+)(x+)", text):
            self._see_padding(found[1], len(found[2]), position)
        elif before.strip().endswith(":") and text in ("25", "75"):
            self._offer("weight", text, f"@{text} without the : for a weight", text[::-1], position)
        elif before.endswith("(") and after == ")" and self._fills_a_suit(text):
            cause = f"({_cased(text)}) is read with any suits; leave out its parentheses if that "
            self._doubt("monker", cause + f"is meant, but {MONKER}", position - 1)

    def _see_padding(self, known: str, count: int, position: int) -> None:
        """Players pad a hand with x for any card, where the notation has a suit variable."""
        cards, shown = len(_SLOT.findall(known)) + count, _cased(known)
        bare = not re.search("[cdhs]", known)
        if bare and count > 1 and cards == self.hole_cards:
            raise Fault(
                f"{shown}{'x' * count} is ambiguous: write {shown} for any other cards, "
                f"or {shown}{'y' * count} for suited ones",
                position,
            )
        if 4 <= cards <= self.hole_cards and (count > 1 or not bare):
            cause = (
                f"in {shown}{'x' * count}, x is read as a suit, and not one that is spelt out; "
                f"write {shown} for any other cards, or {shown}{'y' * count} for what was read"
            )
            self._doubt("padding", cause, position)

    def _fills_a_suit(self, text: str) -> bool:
        return len(text) == len(set(text) & set(RANK_LETTERS)) == self.hole_cards

    def _offer(self, kind: str, text: str, meant: str, literal: str, position: int) -> None:
        cause = f"{_cased(text)} is read as the cards {_slots(text)}; write {meant}, "
        self._doubt(kind, cause + f"or {literal} for what was read", position)

    def _doubt(self, kind: str, cause: str, position: int) -> None:
        self.found.setdefault(kind, Fault(cause, position))


def is_wordlike(typed: str) -> bool:
    """Whether lower-case text has a run of letters that is likelier a word than a pattern."""
    runs = re.findall(r"[a-z]{3,}", re.sub(r"\$\s*+.", " ", typed))
    return any(re.search("[befgilmpuv]|hand|card", run) for run in runs)


def advice_at(text: str, position: int) -> str:
    """What to add to the message for a symbol that the grammar does not expect."""
    colon = text.rfind(":", max(0, position - _LOOKING_BACK), position)
    weight = _WEIGHT.match(text, colon) if colon >= 0 else None
    if weight and position < weight.end() and (number := float(weight[1])) <= 100:
        return f"; a weight is written as a percentage, @{number * (100 if number <= 1 else 1):g}"
    around = text[max(0, position - _LOOKING_BACK) : position + _LOOKING_BACK]
    if re.search(rf"[){RANK_LETTERS}]\({_RANK}+\)|\){_RANK}|,\s*[01][.0-9]*;", around):
        return f"; {MONKER}"
    return ""


def _cased(text: str) -> str:
    return re.sub("[^cdhsw-z]", lambda letter: letter[0].upper(), text)


def _slots(text: str) -> str:
    return _cased(" ".join(_SLOT.findall(text)))
