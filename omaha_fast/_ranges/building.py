"""Give the parser's tree its meaning, and check what the grammar cannot."""

import re
from collections.abc import Callable
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from lark import Token
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from .._cards.deck import DECK_SIZE, RANKS
from .._cards.spelling import CARD_NAMES, text_of
from .._inputs.strings import from_strings
from .syntax import (
    EVERY_HAND,
    FULL_WEIGHT,
    RANK_LETTERS,
    SUIT_VARIABLES,
    Band,
    Fault,
    Hands,
    Item,
    Node,
    Pattern,
    Patterns,
    Slot,
    Union,
)

FILTERS = {
    "s": "xx",
    "o": "xy",
    "ds": "xxyy",
    "ss": "xxyz",
    "np": "!rr",
    "nt": "!rrr",
    "op": "rron",
    "tp": "rroo",
    "0g": "akqj-",
    "1g": "akqt-,akjt-,aqjt-",
}
CARD_MACROS = {
    "b": "akqj",
    "m": "t987",
    "z": "65432",
    "r": "akqjt",
    "f": "kqj",
    "n": "kqjt9",
    "w": "a2345",
    "l": "a2345678",
}


class Written(NamedTuple):
    """Slots as they were written; a span has several patterns."""

    patterns: list[Pattern]
    text: str
    position: int


def _bare(text: str) -> str:
    return "".join(text.split())


def _weight(text: str, position: int) -> int:
    percent = float(_bare(text).strip("@%"))
    if percent > 100:
        raise Fault("a weight is a percentage, at most 100", position)
    return max(round(percent / 100 * FULL_WEIGHT), percent > 0)


def _shifted(pattern: Pattern, steps: int) -> Pattern:
    return tuple(
        slot
        if slot.literal_rank is None
        else slot._replace(rank=RANK_LETTERS[slot.literal_rank + steps])
        for slot in pattern
    )


def _ranks(pattern: Pattern) -> list[int]:
    return [slot.literal_rank for slot in pattern if slot.literal_rank is not None]


class TreeBuilder(Transformer_NonRecursive[Token, Node]):
    """A method for each rule of grammar.lark."""

    def __init__(self, hole_cards: int, parse: Callable[[str], Node]) -> None:
        super().__init__()
        self.hole_cards, self.parse = hole_cards, parse
        self.filters: dict[str, Node] = {}

    def build(self, tree: Any) -> Node:
        try:
            return self.transform(tree)
        except VisitError as error:
            raise error.orig_exc from None

    def union(self, items: list[Node]) -> Node:
        return items[0] if len(items) == 1 else Union(items, sum(item.leaves for item in items))

    def item(self, parts: list[Any]) -> Node:
        leading_not, *middle, weight = parts
        kept: list[Node] = [EVERY_HAND] * bool(leading_not)
        removed: list[Node] = []
        for operator, term in zip([leading_not, *middle[1::2]], middle[::2], strict=True):
            (removed if operator == "!" else kept).append(term)
        return self._item(
            kept, removed, _weight(weight, weight.start_pos) if weight else FULL_WEIGHT
        )

    def _item(self, kept: list[Any], removed: list[Node], weight: int = FULL_WEIGHT) -> Node:
        if len(kept) == 1 and not removed and weight == FULL_WEIGHT:
            return kept[0]
        return Item(kept, removed, weight, sum(term.leaves for term in kept + removed))

    def term(self, parts: list[Any]) -> Node:
        terms = []
        for part in parts:
            if isinstance(part, Written):
                terms += self._hand_patterns(part)
            else:
                terms.append(self._filter(_bare(part)[1:]) if isinstance(part, Token) else part)
        return self._item(terms, [])

    def _filter(self, name: str) -> Node:
        if name not in self.filters:
            self.filters[name] = self.parse(FILTERS[name])
        return self.filters[name]

    def _hand_patterns(self, written: Written) -> list[Node]:
        patterns, text, position = written
        padded = re.fullmatch(f"([{RANK_LETTERS}]+)(xx+)", text)
        if padded and len(text) == self.hole_cards:
            ranks = padded[1].upper()
            raise Fault(
                f"{ranks}{padded[2]} is ambiguous: write {ranks} for any other cards, "
                f"or {ranks}{'y' * len(padded[2])} for suited ones",
                position,
            )
        if re.fullmatch(f"[^cdhs{SUIT_VARIABLES}\\[$]{{{self.hole_cards}}}[ds]s", text):
            bare = [tuple(Slot(slot.rank) for slot in pattern[:-1]) for pattern in patterns]
            return [Patterns(bare), self._filter(text[-2:])]
        self._check(patterns[0], position)
        return [Patterns(patterns)]

    def _check(self, pattern: Pattern, position: int) -> None:
        if len(pattern) > self.hole_cards:
            cause = f"this pattern has {len(pattern)} cards, and a hand has {self.hole_cards}"
            raise Fault(cause, position)
        named = [slot.cards for slot in pattern if slot.rank_cards and slot.suit_cards]
        for place, card in enumerate(named):
            if card in named[:place]:
                raise Fault(f"{text_of(card)} is twice in this hand", position)

    def percent(self, parts: list[Token]) -> Band:
        position = parts[0].start_pos or 0
        bounds = [float(number) for number in _bare(parts[0]).replace("%", "").split("-")]
        start, stop = bounds if len(bounds) == 2 else (0, bounds[0])
        if self.hole_cards != 4:
            raise Fault("percentages rank four-card hands only", position)
        if max(bounds) > 100:
            raise Fault("a percentage is at most 100", position)
        if start > stop:
            raise Fault("a band runs from the smaller percentage to the larger", position)
        return Band(start, stop)

    def patterns(self, parts: list[Any]) -> Written:
        first, direction, *rest = parts
        last = rest[0] if rest else None
        if direction is None:
            return first
        pattern, ranks = first.patterns[0], _ranks(first.patterns[0])
        if not ranks:
            raise Fault("a span needs a rank to shift", direction.start_pos)
        possible = range(-min(ranks), len(RANKS) - max(ranks))
        if last is None:
            end = possible[-1] if direction == "+" else possible[0]
        else:
            ends = [steps for steps in possible if _shifted(pattern, steps) == last.patterns[0]]
            if not ends:
                raise Fault("both ends of a span need the same gaps and suits", last.position)
            end = ends[0]
        steps = range(min(0, end), max(0, end) + 1)
        return first._replace(patterns=[_shifted(pattern, step) for step in steps])

    def pattern(self, parts: list[Any]) -> Written:
        slots = [part if isinstance(part, Written) else self._slot(part) for part in parts]
        text = "".join(slot.text for slot in slots)
        return Written([tuple(slot.patterns[0][0] for slot in slots)], text, slots[0].position)

    def _slot(self, token: Token) -> Written:
        text = _bare(token).replace("10", "t")
        if token.type == "CARD_MACRO":
            slot = Slot(among=sum(Slot(rank).cards for rank in CARD_MACROS[text[1]]))
        elif text[-1] in "cdhs" + SUIT_VARIABLES:
            slot = Slot(text[:-1].strip("*"), text[-1])
        else:
            slot = Slot(text.strip("*"))
        return Written([(slot,)], text, token.start_pos or 0)

    def choice(self, parts: list[Any]) -> Written:
        opening, *options = parts
        variable = options[0].patterns[0][0].suit_variable
        for patterns, _, position in options:
            if len(patterns[0]) > 1:
                raise Fault(
                    "brackets stand for one card: separate its choices with commas", position
                )
            if patterns[0][0].rank_variable or patterns[0][0].suit_variable != variable:
                raise Fault("in brackets, a variable must be the suit of every choice", position)
        among = reduce(or_, (slot.cards for option in options for (slot,) in option.patterns))
        return Written([(Slot("", variable, among),)], "[", opening.start_pos)

    def hand_list(self, parts: list[Token]) -> Node:
        (token,) = parts
        entries = _bare(token).split(",")

        def position(entry: int) -> int:
            starts = (match.start() for match in re.finditer(r"[^\s,][^,]*", token))
            return (token.start_pos or 0) + next(islice(starts, entry, None))

        weights = np.full(len(entries), FULL_WEIGHT, dtype=np.uint16)
        for number, entry in enumerate(entries if "@" in token else []):
            entries[number], _, weight = entry.partition("@")
            try:
                weights[number] = _weight(weight or "100", 0)
            except Fault as fault:
                raise Fault(fault.cause, position(number)) from None
        cards = from_strings(entries)
        sets = cards.sets()
        whole = np.bitwise_count(sets) == self.hole_cards
        items: list[Node] = [Hands(sets[whole], weights[whole])]
        for number in np.flatnonzero(~whole).tolist():  # a part of a larger hand, or a mistake
            names = [CARD_NAMES[card].lower() for card in cards.ids[number] if card < DECK_SIZE]
            pattern = tuple(Slot(name[0], name[1]) for name in names)
            try:
                self._check(pattern, 0)
            except Fault as fault:
                raise Fault(fault.cause, position(number)) from None
            items.append(self._item([Patterns([pattern])], [], int(weights[number])))
        return self.union(items)
