"""Read JSON Lines. A first pass finds every key and its type, so that none is lost."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ..._frames.cells import Column, joined
from ..._frames.schemas import conform, merged
from ..._runtime.arrow import (
    TEXT,
    decoded,
    from_numpy,
    from_text,
    literal,
    strings,
    text_bytes,
    to_numpy,
)
from ..._runtime.errors import FileError
from ..columns.layout import find_layout
from ..options import Options
from .json_keys import refuse_scattered_lines, scattered_keys, width
from .records import LONGEST_LINE, NEWLINE
from .source import SAMPLE_ROWS, Block, Source, sample_of
from .text_stream import TextStream, too_long

KeyPath = tuple[str, ...]
MOST_BRACKETS = 200  # a line with more is checked for depth before Arrow recurses into it
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def read_json_lines(file: Any, options: Options) -> Source:
    schema, first, huge, rows, size = pa.schema([]), None, set(), 0, 0
    as_text: set[str] = set()
    notes: list[str] = []
    for lines, numbers, _ in _lines(file, options, notes):
        known = schema if rows else _survey(lines[:SAMPLE_ROWS], numbers, schema, set()).schema
        table = _survey(lines, numbers, known, as_text)
        schema = merged([schema, table.schema])
        huge |= _huge(table, pa.types.is_integer)
        first = first if first is not None and first.num_columns else table
        rows, size = rows + len(lines), size + len(text_bytes(lines))
        refuse_scattered_lines(len(schema), rows, size)
    if first is None or not len(schema):
        raise FileError("the file is empty" if first is None else "no line is a JSON object")
    as_text |= {field.name for field in schema if width(field.type) * rows > size}
    schema = pa.schema(
        field.with_type(TEXT) if field.name in as_text or _needs_text(field, huge) else field
        for field in schema
    )
    layout = find_layout(schema.names, sample_of(conform(first[:SAMPLE_ROWS], schema)), options)

    def block(lines: pa.Array, numbers: Any) -> Block:
        parsed = _parse(lines, numbers, as_text)
        parsed.table = conform(parsed.table, schema, len(lines))
        return parsed

    pieces = _lines(file, options, [])
    blocks = ((partial(block, *piece), fraction) for *piece, fraction in pieces)
    return Source(schema, layout, blocks, notes)


def _survey(lines: pa.Array, numbers: Any, known: pa.Schema, as_text: set[str]) -> pa.Table:
    """Arrow is given no new key until they are counted. Scattered ones are added to `as_text`."""
    size = len(text_bytes(lines))
    fits = not as_text and width(pa.struct(known)) * len(lines) <= size and _is_shallow(lines)
    if fits and (table := _by_arrow(lines, known)) is not None:
        return table
    as_text |= scattered_keys([_object(text) or {} for text in lines.to_pylist()], size)
    return _parse(lines, numbers, as_text).table


def _lines(file: Any, options: Options, notes: list[str]) -> Iterator[tuple[pa.Array, Any, float]]:
    """The lines that are not blank, their numbers, and the fraction read; a piece at a time."""
    size = max(1, file.seek(0, os.SEEK_END))
    file.seek(0)
    text = TextStream(file, options.encoding, lambda: file.tell() / size, notes)
    while not text.ended:
        text.read_more()
        whole = 1 + max(text.pending.rfind(b"\n"), text.pending.rfind(b"\r", 0, -1))
        data = text.pending[:whole].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        bounds = np.concatenate([[0], np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE) + 1])
        lengths = np.append(np.diff(bounds), len(text.pending) - whole)
        if lengths.max() > LONGEST_LINE + 1:
            raise too_long(text.line + int(np.argmax(lengths > LONGEST_LINE + 1)))
        lines = pc.ascii_trim_whitespace(from_text(data, bounds))
        filled = np.flatnonzero(to_numpy(pc.binary_length(lines)))
        if len(filled):
            yield lines.take(from_numpy(filled)), text.line + filled, text.fraction()
        text.consume(whole, text.line + len(lines))


def _without_times(kind: pa.DataType) -> pa.DataType:
    """Arrow takes text that looks like a date for one, and would write it back changed."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_times(field.type)) for field in kind])
    if pa.types.is_list(kind):
        return pa.list_(_without_times(kind.value_type))
    return pa.string() if pa.types.is_temporal(kind) else kind


def _leaves(column: Column, path: KeyPath) -> Iterator[tuple[KeyPath, pa.Array]]:
    """The values inside lists and objects, at any depth, with the keys that lead to them."""
    array = decoded(column)
    if pa.types.is_list(array.type):
        yield from _leaves(array.flatten(), path)
    elif pa.types.is_struct(array.type) and array.type.num_fields:
        for field, member in zip(array.type, array.flatten(), strict=True):
            yield from _leaves(member, (*path, field.name))
    else:
        yield path, array


def _huge(table: pa.Table, is_wanted: Callable[[pa.DataType], bool]) -> set[KeyPath]:
    """Where numbers of this kind reach the sizes at which floats skip whole numbers."""
    return {
        path
        for name, column in zip(table.schema.names, table.columns, strict=True)
        for path, leaf in _leaves(column, (name,))
        if is_wanted(leaf.type)
        and any(abs(bound or 0) >= 2**53 for bound in pc.min_max(leaf).as_py().values())
    }


def _needs_text(field: pa.Field, huge_integers: set[KeyPath]) -> bool:
    """Floats would round huge integers, and Parquet has no object without keys."""
    return any(
        pa.types.is_struct(leaf.type) or (pa.types.is_floating(leaf.type) and path in huge_integers)
        for path, leaf in _leaves(pa.nulls(0, field.type), (field.name,))
    )


def _by_arrow(lines: pa.Array, known: pa.Schema | None = None) -> pa.Table | None:
    """The lines as a table, or None unless each is one object and each key has one type.

    With `known`, the keys and types must be among those.
    """
    objects = pc.and_(pc.starts_with(lines, "{"), pc.ends_with(lines, "}"))
    if not pc.all(objects).as_py():
        return None
    data = pa.py_buffer(text_bytes(joined([lines, literal("\n")])))
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=data.size + 1)
    try:
        new_keys = "infer" if known is None else "error"
        parsing = pyarrow.json.ParseOptions(known, unexpected_field_behavior=new_keys)
        table = pyarrow.json.read_json(pa.BufferReader(data), reading, parsing)
        schema = pa.schema(_without_times(pa.struct(table.schema)))
        if schema != table.schema:
            parsing = pyarrow.json.ParseOptions(explicit_schema=schema)
            table = pyarrow.json.read_json(pa.BufferReader(data), reading, parsing)
        table.validate(full=True)
    except pa.ArrowException:
        return None
    rounded = _huge(table, pa.types.is_floating)
    return table if len(table) == len(lines) and not rounded else None


def _is_shallow(lines: pa.Array) -> bool:
    brackets = to_numpy(pc.add(pc.count_substring(lines, "["), pc.count_substring(lines, "{")))
    return brackets.max() <= MOST_BRACKETS


def _object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _parse(lines: pa.Array, numbers: Any, as_text: set[str]) -> Block:
    table = _by_arrow(lines) if not as_text and _is_shallow(lines) else None
    if table is not None:
        return Block(table, "line", numbers, json_lines=lines)

    # Only an irregular piece is read line by line, to tell its good lines from its bad ones.
    texts, objects, problems = lines.to_pylist(), [], {}
    for row, text in enumerate(texts):
        if (value := _object(text)) is None:
            problems[row], texts[row], value = f"the line is not a JSON object: {text!r}", "{}", {}
        for key in value.keys() & as_text:
            value[key] = value[key] if isinstance(value[key], str | None) else _dumps(value[key])
        objects.append(value)
    keys = list(dict.fromkeys(key for value in objects for key in value))
    columns = [_column([value.get(key) for value in objects]) for key in keys]
    names = [key.encode(errors="replace").decode() for key in keys]
    return Block(pa.Table.from_arrays(columns, names), "line", numbers, problems, strings(texts))


def _column(values: list[Any]) -> pa.Array:
    """Values of one type keep it; mixed ones become text."""
    texts = ["null" if value is None else _dumps(value) for value in values]
    shallow = all(text.count("[") + text.count("{") <= MOST_BRACKETS for text in texts)
    table = _by_arrow(strings(f'{{"v":{text}}}' for text in texts)) if shallow else None
    if table is not None:
        return decoded(table.column(0))
    pairs = zip(values, texts, strict=True)
    return strings(value if isinstance(value, str | None) else text for value, text in pairs)
