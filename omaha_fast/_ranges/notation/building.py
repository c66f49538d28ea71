"""Give the parser's tree its meaning, and check what the grammar cannot."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import combinations, islice
from operator import or_
from typing import Any

import numpy as np
from lark import Token
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from ..._cards.deck import DECK_SIZE, RANKS
from ..._cards.spelling import CARD_NAMES, text_of
from ..._inputs.strings import from_strings
from ..._made_hands.words import FINER_WORDS, LOW_WORDS, MASKS
from . import ambiguity
from .hints import percentage_hint
from .numbers import percent_as_weight
from .readings import BARE_SLOT, has_other_letters
from .syntax import (
    CARD_MACROS,
    EVERY_HAND,
    RANK_LETTERS,
    SUIT_VARIABLES,
    Band,
    Fault,
    Hands,
    Item,
    Node,
    Pattern,
    Patterns,
    RangeText,
    Slot,
    Union,
    Word,
    Written,
)

FILTERS = {
    "s": "xx",
    "o": "xy",
    "ds": "xxyy",
    "ss": "xxyz",
    "np": "!RR",
    "nt": "!RRR",
    "op": "RRON",
    "tp": "RROO",
    "0g": "akqj-",
    "1g": "akqt-,akjt-,aqjt-",
    "2g": "akq9-,akt9-,ajt9-",
}


class TreeBuilder(Transformer_NonRecursive[Token, Node]):
    """A method for each rule of grammar.lark."""

    def __init__(self, source: RangeText, parse: Callable[[str], Node]) -> None:
        super().__init__()
        self.source, self.hole_cards, self.parse = source, source.hole_cards, parse
        self.nodes: dict[tuple[Any, ...], Node] = {}
        self.bands: list[tuple[Band, int, int]] = []  # each with its start and end in the text

    def build(self, tree: Any) -> Node:
        try:
            node = self.transform(tree)
        except VisitError as error:
            raise error.orig_exc from None
        ambiguity.check_bands(self.source, self.bands)
        ambiguity.check_decimal_commas(self.source)
        ambiguity.check_columns(self.source)
        ambiguity.check_weights(self.source)
        return node

    def _node(self, make: Callable[..., Node], *fields: Any) -> Node:
        """Equal branches are one node, whose hands need be found only once."""
        if (make, *fields) not in self.nodes:
            self.nodes[make, *fields] = make(*fields)
        return self.nodes[make, *fields]

    def union(self, items: list[Node]) -> Node:
        return items[0] if len(items) == 1 else self._node(Union, tuple(dict.fromkeys(items)))

    def item(self, parts: list[Any]) -> Node:
        leading_not, *middle, weight = parts
        kept: list[Node] = [EVERY_HAND] * bool(leading_not)
        removed: list[Node] = []
        for operator, term in zip([leading_not, *middle[1::2]], middle[::2], strict=True):
            (removed if operator == "!" else kept).append(term)
        return self._item(kept, removed, _weight(weight, weight.start_pos) if weight else 1)

    def _item(self, kept: list[Node], removed: list[Node], weight: float = 1) -> Node:
        if len(kept) == 1 and not removed and weight == 1:
            return kept[0]
        return self._node(Item, tuple(kept), tuple(removed), weight)

    def term(self, parts: list[Any]) -> Node:
        terms = []
        for part in parts:
            if isinstance(part, Written):
                terms += self._word(part) or self._hand_patterns(part)
            elif isinstance(part, Token):
                terms.append(self._filter(_bare(part)[1:], part.start_pos or 0, part.end_pos or 0))
            else:
                terms.append(part)
        return self._item(terms, [])

    def _filter(self, name: str, start: int, end: int) -> Node:
        ambiguity.check_filter(self.source, name, start, end)
        return self._node(self.parse, FILTERS[name])

    def _word(self, written: Written) -> list[Node]:
        word = written.text + written.span
        if word in ("any", "random"):
            return [EVERY_HAND]
        if written.text not in MASKS:
            return []
        if word not in MASKS:
            raise Fault(f"{written.text} takes no {written.span}", written.position)
        if not self.source.words:
            cause = f"{word} needs a board of three to five cards as `board=`, and no other board"
            raise Fault(cause, written.position)
        pieces = self.source.text[written.position : written.end].split()
        if word in FINER_WORDS + LOW_WORDS and min(map(len, pieces)) < len("low"):
            cause = f"letters set apart look like cards: write {word} for the word"
            raise Fault(f"{cause}; {ambiguity.VARIABLES}", written.position)
        return [self._node(Word, MASKS[word])]

    def _hand_patterns(self, written: Written) -> list[Node]:
        patterns, text, source = written.patterns, written.text, self.source
        ambiguity.check_english(source, written)
        if re.fullmatch(f"{BARE_SLOT}{{{self.hole_cards}}}[ds]s", text):  # 9876ds
            ambiguity.check_variables(source, written)
            ambiguity.check_gap(source, written)
            suits = source.text.rindex(text[-2], written.position, written.end - 1)
            bare = tuple(tuple(Slot(slot.rank) for slot in pattern[:-1]) for pattern in patterns)
            return [self._node(Patterns, bare), self._filter(text[-2:], suits, written.end)]
        try:
            self._check(patterns[0], written.position)
        except Fault as fault:
            raise self._with_hints(fault, written) from None
        ambiguity.check_pattern(source, written)
        return [self._node(Patterns, tuple(patterns))]

    def _with_hints(self, fault: Fault, written: Written) -> Fault:
        """Text that is no pattern may be a misspelt word, or in another tool's notation."""
        cause = fault.cause
        if has_other_letters(written.text):
            cause = f"this is no word of the notation; {cause}"
            cause += f"; {ambiguity.THE_WORDS}" * self.source.words
        elif len(written.patterns[0]) > self.hole_cards:
            cause += ambiguity.advice_for_long_pattern(self.source, written)
        typed = _bare(self.source.text[written.position : written.end])
        return Fault(cause + percentage_hint(typed), fault.position)

    def _check(self, pattern: Pattern, position: int) -> None:
        if len(pattern) > self.hole_cards:
            cause = f"this pattern has {len(pattern)} cards, and a hand has {self.hole_cards}"
            raise Fault(cause, position)
        named = [slot.cards for slot in pattern if slot.rank_cards and slot.suit_cards]
        for place, card in enumerate(named):
            if card in named[:place]:
                raise Fault(f"{text_of(card)} is twice in this hand", position)

    def percent(self, parts: list[Token]) -> Node:
        position = parts[0].start_pos or 0
        numbers, _, table = _bare(parts[0]).rpartition("%")
        bounds = [float(number) for number in numbers.replace("%", "").split("-")]
        start, stop = bounds if len(bounds) == 2 else (0, bounds[0])
        if table and self.hole_cards != 4:
            raise Fault(f"{table} ranks four-card hands only", position)
        if max(bounds) > 100:
            raise Fault("a percentage is at most 100", position)
        if start > stop:
            raise Fault("a band runs from the smaller percentage to the larger", position)
        seats = int(table[:-1] or 2)
        self.bands.append((Band(start, stop, seats), position, parts[0].end_pos or 0))
        return self._node(Band, start, stop, seats)

    def patterns(self, parts: list[Any]) -> Written:
        first, direction, *rest = parts
        if direction is None:
            return first
        last = rest[0] if rest else None
        first = first._replace(
            span=str(direction),
            span_end=last.end if last else direction.end_pos,
            other_end=(last,) if last else (),
        )
        pattern, ranks = first.patterns[0], _ranks(first.patterns[0])
        if first.text in MASKS or len(pattern) > self.hole_cards + 1:  # for `term` to judge
            return first
        if not ranks:
            raise Fault("a span needs a rank to shift", direction.start_pos)
        up, down = len(RANKS) - 1 - max(ranks.values()), -min(ranks.values())
        moving, end = _route(pattern, last) if last else (ranks, up if direction == "+" else down)
        steps = range(end + 1) if end > 0 else range(0, end - 1, -1)
        return first._replace(patterns=[_shifted(pattern, moving, step) for step in steps])

    def pattern(self, parts: list[Any]) -> Written:
        pieces = [part if isinstance(part, Written) else self._slot(part) for part in parts]
        slots = tuple(
            slot._replace(group=number) if slot.group else slot
            for number, piece in enumerate(pieces, start=1)
            for slot in piece.patterns[0]
        )
        text = "".join(piece.text for piece in pieces)
        return Written([slots], text, pieces[0].position, pieces[-1].end, span_end=pieces[-1].end)

    def distinct(self, parts: list[Any]) -> Written:
        inside = self.pattern(parts[1:-1])
        slots = tuple(slot._replace(group=1) for slot in inside.patterns[0])
        return Written([slots], f"{{{inside.text}}}", parts[0].start_pos, parts[-1].end_pos)

    def _slot(self, token: Token) -> Written:
        text = _bare(token).replace("10", "t")
        if token.type == "CARD_MACRO":
            slot = Slot(among=sum(Slot(rank).cards for rank in CARD_MACROS[text[1]]))
        elif text[-1] in "cdhs" + SUIT_VARIABLES:
            slot = Slot(text[:-1].strip("*"), text[-1])
        else:
            slot = Slot(text.strip("*"))
        return Written([(slot,)], text, token.start_pos or 0, token.end_pos or 0)

    def choice(self, parts: list[Any]) -> Written:
        opening, *options, closing = parts
        variable = options[0].patterns[0][0].suit_variable
        for patterns, _, position, *_ in options:
            if len(patterns[0]) > 1:
                raise Fault(
                    "brackets stand for one card: separate its choices with commas", position
                )
            if patterns[0][0].rank_variable or patterns[0][0].suit_variable != variable:
                raise Fault("in brackets, a variable must be the suit of every choice", position)
        among = reduce(or_, (slot.cards for option in options for (slot,) in option.patterns))
        start, end = opening.start_pos, closing.end_pos
        text = _bare(self.source.text[start:end])
        return Written([(Slot("", variable, among),)], text, start, end)

    def hand_list(self, parts: list[Token]) -> Node:
        (token,) = parts
        entries = _bare(token).split(",")

        def position(entry: int) -> int:
            starts = (match.start() for match in re.finditer(r"[^\s,][^,]*", token))
            return (token.start_pos or 0) + next(islice(starts, entry, None))

        weights = np.ones(len(entries))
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
            items.append(self._item([self._node(Patterns, (pattern,))], [], weights[number]))
        return self.union(items)


def _bare(text: str) -> str:
    return "".join(text.split())


def _weight(text: str, position: int) -> float:
    weight = percent_as_weight(_bare(text).strip("@%"))
    if weight > 1:
        raise Fault("a weight is a percentage, at most 100", position)
    return weight


def _shifted(pattern: Pattern, moving: Iterable[int], steps: int) -> Pattern:
    slots = list(pattern)
    for place in moving:
        rank = RANK_LETTERS.index(slots[place].rank) + steps
        slots[place] = slots[place]._replace(rank=RANK_LETTERS[rank])
    return tuple(slots)


def _ranks(pattern: Pattern) -> dict[int, int]:
    """The literal ranks, by their places."""
    ranks = enumerate(slot.literal_rank for slot in pattern)
    return {place: rank for place, rank in ranks if rank is not None}


def _route(first: Pattern, last: Written) -> tuple[Iterable[int], int]:
    """The places whose ranks move from one end of a span to the other, and by how many steps."""
    ranks, goal = _ranks(first), last.patterns[0]
    distance = sum(_ranks(goal).values()) - sum(ranks.values())
    for count in range(len(ranks), 0, -1):  # as many as can
        steps = distance // count
        for moving in combinations(ranks, count):
            within = all(0 <= ranks[place] + steps < len(RANKS) for place in moving)
            if within and Counter(_shifted(first, moving, steps)) == Counter(goal):
                return moving, steps
    raise Fault("both ends of a span need the same gaps and suits", last.position)
