"""Notice text that the notation reads in one way, and that players often mean in another."""

import re

from ..._reading.words import FINER_WORDS, LOW_WORDS, WORDS
from ..._runtime.errors import quoted
from .syntax import RANK_LETTERS, Fault

THE_WORDS = f"the words are {', '.join(WORDS)}"
MONKER = "a file in MonkerSolver's notation needs `notation='monker'`"
ALSO_PATTERNS = (*FINER_WORDS, *LOW_WORDS)  # words that need a board not to be rank variables

_RANK = f"[{RANK_LETTERS}]"
_BARE = r"[^cdhsw-z\[$]"  # a rank, a rank variable or *
_UNUSUAL_VARIABLE = "[befgilmpuv]"  # rank variables other than R, O and N
_SLOT = re.compile(rf"\$.|{_BARE}?[cdhsw-z]|.")
_MACRO = re.compile(r"\$\s*+.")
_WEIGHT = re.compile(r":\s*+([0-9]{1,3}+(?:\.[0-9]{0,20}+)?|\.[0-9]{1,20}+)\s*+(?=[,)]|\Z)")
_PERCENT = r"[0-9]{1,3}(?:\.[0-9]+)?"
_TOP_PERCENT = re.compile(rf"(?:top|best)?%?({_PERCENT})(?:%?-({_PERCENT}))?(?:%|percent|pct)?")
_LOOKING_BACK = 30  # characters, more than a weight has
_SHORT_WORDS = "sd", "str8", "draw"  # those without an unusual variable
_PERCENT_OR_RANKS = {"10": "T", "25": "52", "75": "57"}

# Other tools write a whole hand with x for any card, and then its suits: QQxxr, AAxxds.
_SUITS_AFTER = re.compile(rf"(?=.{{5}})({_RANK}*)(x+|(?=r))(r|ds|ss|s|o)")
_SUIT_TERMS = {
    "r": ":wxyz for rainbow hands",
    "o": ":wxyz for rainbow hands",
    "s": "$s for suited hands",
    "ss": "$ss for single-suited hands",
    "ds": "$ds for double-suited hands",
}
# Filters that name four cards, and so leave a fifth free: the filter's pattern, the filter for
# the hands that players would leave out, that one's pattern, and what players call those.
_WIDER_FILTERS = {
    "ss": ("xxyz", "ds", "xxyy", "double-suited hands"),
    "op": ("RRON", "tp", "rroo", "hands with two pairs"),
}


class Habits:
    """The doubts about one text: the first of each kind, since habits repeat."""

    def __init__(self, text: str, hole_cards: int, words: bool) -> None:
        self.text, self.hole_cards, self.words = text, hole_cards, words
        self.whole = text.strip()
        self.found: dict[str, Fault] = {}
        self.bands: list[tuple[float, float, str, int]] = []
        self.filters: dict[str, int] = {}  # where each first stands

    def see_band(self, start: float, stop: float, table: str, position: int) -> None:
        self.bands.append((start, stop, table, position))

    def see_filter(self, name: str, position: int) -> None:
        self.filters.setdefault(name, position)

    def see_pattern(self, text: str, position: int, end: int) -> None:
        """`text` is the pattern between these positions, without its spaces."""
        typed = self.text[position:end]
        before, after = self.text[max(0, position - 2) : position], self.text[end : end + 1]
        if self.words and (_may_be_a_word(typed) or text in ALSO_PATTERNS):
            cause = (
                f"{quoted(typed)} is read as the cards {_slots(text)}; "
                f"for rank variables write R, O and N; {THE_WORDS}"
            )
            self._doubt("word", cause, position)
        elif is_wordlike(typed):
            what = "a word only on one board" if text in WORDS else "no word of the notation"
            cause = (
                f"{quoted(typed)} is {what}, and is read as the cards {_slots(text)}; "
                "for rank variables write R, O and N, or set the letters apart"
            )
            self._doubt("word", cause + advice_for(text), position)
        elif meant := _suits_after(text):
            literal = _cased(text.replace("x", "y").replace("r", "n"))
            self._offer("suits", text, meant, literal, position)
        elif re.fullmatch(f"{_BARE}*ds|{_BARE}+(?!\\*){_BARE}ss", text):
            ranks, suits = _cased(text[:-2]), text[-2:]
            literal = f"{ranks}{suits[0]}*s"
            self._offer(suits, text, f"{ranks}${suits} for a filter", literal, position)
        elif re.fullmatch(f"({_RANK})(?!\\1){_RANK}[so]", text):
            self._see_holdem_hand(text, position)
        elif re.fullmatch(f"{_RANK}{{4,}}s", text):
            ranks = _cased(text[:-1])
            self._offer("s", text, ranks + _SUIT_TERMS["s"], f"{ranks[-1]}s{ranks[:-1]}", position)
        elif found := re.fullmatch(f"((?:{_RANK}[cdhs]?)+)(x+)", text):
            self._see_padding(found[1], len(found[2]), position)
        elif re.fullmatch("x{4,}", text) and not before.strip().endswith((":", "!")):
            literal = f"{'y' * len(text)}, of one suit,"
            self._offer("any", text, "* for any hand", literal, position)
        elif before.strip().endswith(":") and text in ("25", "75"):
            self._offer("weight", text, f"@{text} without the : for a weight", text[::-1], position)
        elif typed in _PERCENT_OR_RANKS and typed == self.whole:
            meant = f"{typed}% for the best hands"
            self._offer("percent", text, meant, _PERCENT_OR_RANKS[typed], position)
        elif before.endswith("(") and after == ")" and self._fills_a_suit(text):
            cause = f"({_cased(text)}) is read with any suits; leave out its parentheses if that "
            self._doubt("monker", cause + f"is meant, but {MONKER}", position - 1)

    def doubts(self) -> list[Fault]:
        """All that were found, in the order of the text. Ask once the whole text has been seen."""
        self._doubt_bands()
        self._doubt_filters()
        return sorted(self.found.values(), key=lambda doubt: doubt.position)

    def _doubt_bands(self) -> None:
        stops = {(round(stop + 1, 9), table) for _, stop, table, _ in self.bands}
        for start, stop, table, position in self.bands:
            if start == 1 or (start, table) in stops:
                top, gap, band = f"{stop:g}%{table}", f"{start - 1:g}%-", f"{start:g}%"
                cause = (
                    f"{band}-{top} leaves out {gap}{band}; write {gap}{top} to include that, "
                    f"as ProPokerTools does, or {top}!{band}{table} to leave it out"
                )
                self._doubt("band", cause, position)

    def _doubt_filters(self) -> None:
        for name, (pattern, other, other_pattern, called) in _WIDER_FILTERS.items():
            if self.hole_cards == len(pattern) or name not in self.filters:
                continue
            # What follows the filter in its term, or follows a group that it may be in.
            after = self.text[self.filters[name] :]
            if not re.match(rf"(?:[^,]*|.*\)[^,]*)!\s*+(?:\${other}|{other_pattern})", after):
                cause = (
                    f"with {self.hole_cards} cards, ${name} includes {called}; write "
                    f"${name}!${other} to leave them out, or :{pattern} for what was read"
                )
                self._doubt(f"${name}", cause, self.filters[name])

    def _see_holdem_hand(self, text: str, position: int) -> None:
        high, low = text[0].upper(), text[1].upper()
        if text[2] == "s":
            meant = (
                f"{high}{low}$s for a hand with two cards of one suit, {high}x{low}x for these two"
            )
            self._offer("s", text, meant, f"{low}s{high}", position)
        else:
            meant = f"{high}{low}$o for a hand with two cards of different suits"
            self._offer("o", text, meant, f"{high}{low}R", position)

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


def advice_at(text: str, position: int) -> str:
    """What to add to the message for a symbol that the grammar does not expect."""
    start = max(0, position - _LOOKING_BACK)
    colon = text.rfind(":", start, position)
    weight = _WEIGHT.match(text, colon) if colon >= 0 else None
    if weight and position < weight.end() and (number := float(weight[1])) <= 100:
        return f"; a weight is written as a percentage, @{number * (100 if number <= 1 else 1):g}"
    before, after = text[start:position], text[position : position + _LOOKING_BACK]
    if re.search(rf"[){RANK_LETTERS}]\({_RANK}+\)|\){_RANK}|,\s*[01][.0-9]*;", before + after):
        return f"; {MONKER}"
    term = re.split("[,:!(]", before)[-1] + re.split("[,:!)@$]", after)[0]
    return advice_for("".join(term.split()))


def advice_for(term: str) -> str:
    """What to add to the message about a term, without its spaces, in another tool's notation."""
    if meant := _suits_after(term):
        return f"; write {meant}"
    found = _TOP_PERCENT.fullmatch(term)
    if not found or float(found[2] or found[1]) > 100:
        return ""
    if found[2]:
        return f"; for a band of the best hands write {found[1]}%-{found[2]}%"
    if term == found[1] and float(term) <= 1:  # more likely a weight that has gone astray
        return ""
    return f"; for the best {found[1]} percent of hands write {found[1]}%"


def is_wordlike(typed: str) -> bool:
    """Whether lower-case text has a run of letters that is likelier a word than a pattern."""
    runs = re.findall(r"[a-z]{3,}", _MACRO.sub(" ", typed))
    return any(re.search(f"{_UNUSUAL_VARIABLE}|hand|card", run) for run in runs)


def _may_be_a_word(typed: str) -> bool:
    """On a board, players abbreviate freely: `tp`, `ld`, `2p`. Letters set apart are variables."""
    if is_wordlike(typed) or typed in _SHORT_WORDS:
        return True
    return " " not in typed and bool(re.search(_UNUSUAL_VARIABLE, _MACRO.sub("", typed)))


def _suits_after(text: str) -> str:
    """What to write for a hand that is followed by its suits, as in QQxxr; or "" if it is not."""
    found = _SUITS_AFTER.fullmatch(text)
    if not found:
        return ""
    ranks, _, suits = found.groups()
    return (_cased(ranks) or "*") + _SUIT_TERMS[suits]


def _cased(text: str) -> str:
    return re.sub("[^cdhsw-z]", lambda letter: letter[0].upper(), text)


def _slots(text: str) -> str:
    return _cased(" ".join(_SLOT.findall(text)))
