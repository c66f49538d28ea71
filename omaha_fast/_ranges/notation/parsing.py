"""Parse range text into a tree, or point at what is wrong with it."""

import re
from string import ascii_lowercase, ascii_uppercase

from lark import Token, UnexpectedInput

from ..._cards.spelling import SUIT_SYMBOLS
from ..._runtime.errors import RangeError
from .building import TreeBuilder
from .grammar import range_parser
from .hints import hint_at
from .syntax import Fault, Node, RangeText

LONGEST_TEXT = 16 << 20
DEEPEST = 100
MOST_TOKENS = 1_000_000  # a run of explicit hands is one token
TOKENS_AT_ONCE = 1000
CONTEXT = 30  # characters shown on each side of a fault

# One character for one, so that positions hold.
PLAIN = str.maketrans(
    ascii_uppercase + "\ufe0e\ufe0f\ufeff–", ascii_lowercase + "   -"
) | str.maketrans(SUIT_SYMBOLS)
_BREAK_BETWEEN_ITEMS = re.compile(r"(?<=[^\s,:!(\[{@])([^\S\r\n]*+)[\r\n](?=\s*+[^\s,:!)\]}@])")
# At least one of the grammar's tokens: punctuation, a line break for a comma, hands, or a symbol.
_TOKEN = (
    r"\s*+[,:!()]\s*+|[^\S\r\n]*+[\r\n]\s*+|\s*+(?:"
    r"(?:(?:[0-9tjqka]0?\s*+[cdhs] *+){4,6}(?:@[0-9.e% +-]*+)?(?:[,\r\n]\s*+|\Z))+"
    r"|@[0-9.e% +-]*+|[0-9. -]{0,50}+%[0-9. %h-]*+|\$\s*+\w\w?|\S *+[cdhsw-z]?)"
)
_TOO_MANY = f"the range has more than {MOST_TOKENS:,} symbols outside runs of explicit hands"


def parse(text: str, hole_cards: int, words: bool) -> Node:
    """The meaning of range text, in which `words` may describe the board; or else a Fault."""
    if len(text) > LONGEST_TEXT:
        raise RangeError(f"the range is longer than {LONGEST_TEXT >> 20} MiB", LONGEST_TEXT)
    plain = text.translate(PLAIN)
    if len(plain) > MOST_TOKENS:
        _check_tokens(plain)
    if "\n" in plain or "\r" in plain:
        plain = _BREAK_BETWEEN_ITEMS.sub(r"\1,", plain)
    return _parse(RangeText(text, plain, hole_cards, words))


def _check_tokens(text: str) -> None:
    """Refuse far too many tokens at once: the parser takes many seconds to count them."""
    some, position = re.compile(f"(?>{_TOKEN}){{{TOKENS_AT_ONCE}}}"), 0
    for _ in range(MOST_TOKENS // TOKENS_AT_ONCE + 1):
        if not (found := some.match(text, position)):
            return
        position = found.end()
    raise Fault(_TOO_MANY, position)


def _parse(source: RangeText) -> Node:
    text = source.text
    if not text.strip():
        raise Fault("the range is blank; write * for any hand", 0)
    parser, depth, token = range_parser().parse_interactive(text), 0, None
    try:
        for number, token in enumerate(parser.iter_parse()):
            depth += (token in ("(", "[")) - (token in (")", "]"))
            if depth > DEEPEST:
                raise Fault(f"brackets are nested deeper than {DEEPEST}", token.start_pos or 0)
            if number > MOST_TOKENS:
                raise Fault(_TOO_MANY, token.start_pos or 0)
        tree = parser.feed_eof(token)
    except UnexpectedInput as error:
        found: Token | None = getattr(error, "token", None)
        if found is not None and found.type == "$END":
            raise Fault("the range ends too soon", len(text.rstrip())) from None
        position = error.pos_in_stream or 0
        shown = found if found is not None and found.startswith("$") else text[position]
        raise Fault(f"unexpected {str(shown)[:8]!r}{hint_at(text, position)}", position) from None
    builder = TreeBuilder(source, lambda macro: parse(macro, source.hole_cards, words=False))
    return builder.build(tree)


def pointing_at(text: str, fault: Fault) -> str:
    line_start = text.rfind("\n", 0, fault.position) + 1
    start = max(line_start, fault.position - CONTEXT)
    excerpt = text[start : fault.position + CONTEXT].split("\n")[0].rstrip()
    excerpt = "".join(character if character.isprintable() else " " for character in excerpt)
    place = f"column {fault.position - line_start + 1}"
    if "\n" in text.rstrip():
        place = f"line {text.count(chr(10), 0, fault.position) + 1}, {place}"
    return f"{fault.cause} ({place})\n  {excerpt}\n  {' ' * (fault.position - start)}^"
