"""The parser of grammar.lark. It takes longer to build than a small call does, so it is kept.

lark's own cache is a pickle in a folder that all users can write to, and has no checksum. This one
lies beside the bytecode, and zlib's checksum tells if it is damaged or half written.
"""

import hashlib
import sys
import zlib
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path

import lark

GRAMMAR = Path(__file__).with_suffix(".lark")
OPTIONS = {"parser": "lalr", "start": "union"}
FOLDER = GRAMMAR.with_name("__pycache__")


@cache
def range_parser() -> lark.Lark:
    grammar = GRAMMAR.read_text("utf-8")
    made_from = repr((grammar, OPTIONS, lark.__version__, sys.implementation.cache_tag))
    kept = FOLDER / f"grammar.{hashlib.sha256(made_from.encode()).hexdigest()[:16]}.parser"
    with suppress(OSError, zlib.error):
        return lark.Lark.load(BytesIO(zlib.decompress(kept.read_bytes())))
    parser, saved = lark.Lark(grammar, **OPTIONS), BytesIO()
    parser.save(saved)
    with suppress(OSError):  # that only means building it again next time
        kept.write_bytes(zlib.compress(saved.getvalue()))
    return parser
