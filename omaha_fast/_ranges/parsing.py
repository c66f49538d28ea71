"""Parse range text into a tree, or point at what is wrong with it."""

import re
from functools import cache
from string import ascii_lowercase, ascii_uppercase

from lark import Lark, Token, UnexpectedInput

from .._cards.spelling import SUIT_SYMBOLS
from .._runtime.errors import RangeError
from .building import TreeBuilder
from .syntax import Fault, Node

LONGEST_TEXT = 16 << 20
DEEPEST = 100
MOST_TOKENS = 1_000_000  # a run of explicit hands is one token
CONTEXT = 30  # characters shown on each side of a fault

# One character for one, so that positions hold.
_PLAIN = str.maketrans(
    ascii_uppercase + "\ufe0e\ufe0f\ufeff–", ascii_lowercase + "   -"
) | str.maketrans(SUIT_SYMBOLS)
_BREAK_BETWEEN_ITEMS = re.compile(r"(?<=[^\s,:!(\[@])([^\S\r\n]*+)[\r\n](?=\s*+[^\s,:!)\]@])")


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", start="union")


def parse(text: str, hole_cards: int) -> Node:
    if len(text) > LONGEST_TEXT:
        raise RangeError(f"the range is longer than {LONGEST_TEXT >> 20} MiB", LONGEST_TEXT)
    try:
        return _parse(_BREAK_BETWEEN_ITEMS.sub(r"\1,", text.translate(_PLAIN)), hole_cards)
    except Fault as fault:
        raise RangeError(_pointing_at(text, fault), fault.position) from None


def _parse(text: str, hole_cards: int) -> Node:
    if not text.strip():
        raise Fault("the range is blank; write * for any hand", 0)
    parser, depth, token = _parser().parse_interactive(text), 0, None
    try:
        for number, token in enumerate(parser.iter_parse()):
            depth += (token in ("(", "[")) - (token in (")", "]"))
            if depth > DEEPEST:
                raise Fault(f"brackets are nested deeper than {DEEPEST}", token.start_pos or 0)
            if number > MOST_TOKENS:
                raise Fault("the range has too many parts", token.start_pos or 0)
        tree = parser.feed_eof(token)
    except UnexpectedInput as error:
        found: Token | None = getattr(error, "token", None)
        if found is not None and found.type == "$END":
            raise Fault("the range ends too soon", len(text.rstrip())) from None
        position = error.pos_in_stream or 0
        shown = found if found is not None and found.startswith("$") else text[position]
        raise Fault(f"unexpected {str(shown)[:8]!r}", position) from None
    return TreeBuilder(hole_cards, lambda macro: _parse(macro, hole_cards)).build(tree)


def _pointing_at(text: str, fault: Fault) -> str:
    line_start = text.rfind("\n", 0, fault.position) + 1
    start = max(line_start, fault.position - CONTEXT)
    excerpt = text[start : fault.position + CONTEXT].split("\n")[0].rstrip()
    excerpt = "".join(character if character.isprintable() else " " for character in excerpt)
    place = f"column {fault.position - line_start + 1}"
    if "\n" in text.rstrip():
        place = f"line {text.count(chr(10), 0, fault.position) + 1}, {place}"
    return f"{fault.cause} ({place})\n  {excerpt}\n  {' ' * (fault.position - start)}^"
