"""Read JSON Lines. A first pass finds every key and its type, so that none is lost."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ..._compile.arguments import Ints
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
from ..columns.layout import SAMPLE_ROWS, find_layout
from ..columns.names import names_board_cards
from ..options import Options
from .json_keys import is_sparse, refuse_too_many_keys, scattered_values, width
from .records import LONGEST_LINE, NEWLINE
from .source import CELLS_PER_BLOCK, Block, Pending, Source, sample_of
from .text_stream import TextStream, too_long

KeyPath = tuple[str, ...]
MOST_BRACKETS = 200  # a line with more is checked for depth before Arrow recurses into it
MANY_KEYS = 1000
SPARSE_ROWS = 128  # typed at a time, where each line has keys of its own
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def read_json_lines(file: Any, options: Options, into_json: bool) -> Source:
    """With `into_json` the lines pass through as written, so not every key needs a column."""
    notes: list[str] = []
    survey = _Survey()
    for lines, numbers, _ in _lines(file, options, notes):
        survey.add(lines, numbers)
    schema = survey.final_schema()
    sample = conform(survey.first, schema)
    layout = find_layout(schema.names, sample_of(sample), options)

    keys, unread = None, ()
    if into_json and len(schema) > MANY_KEYS and is_sparse(len(schema), survey.rows, survey.size):
        # Read only the cards and amounts. Columns before them stay, empty, to keep the numbering.
        names = schema.names
        streets = tuple(column for column in layout.watched if names_board_cards(names[column]))
        seats, boards, bets, pot = layout.places
        used = list(chain(*seats, *boards, bets, [pot or 0], streets))
        keys, unread = {names[column] for column in used}, tuple(names[max(used) + 1 :])
        schema, layout = pa.schema(list(schema)[: max(used) + 1]), replace(layout, watched=streets)

    def block(lines: pa.Array, numbers: Ints) -> Block:
        parsed = _parse(lines, numbers, survey.as_text, keys)
        parsed.table = conform(parsed.table, schema, len(lines))
        return parsed

    def blocks() -> Iterator[Pending]:
        step = max(1, CELLS_PER_BLOCK // len(schema))
        for lines, numbers, fraction in _lines(file, options, []):
            for rows in _slices(len(lines), step):
                yield Pending(partial(block, lines[rows], numbers[rows]), fraction)

    return Source(schema, layout, blocks(), notes, unread=unread)


class _Survey:
    """What the first pass has learnt of the keys."""

    def __init__(self) -> None:
        self.schema = pa.schema([])
        self.first = pa.Table.from_arrays([], [])  # the first rows that have any key
        self.as_text: set[str] = set()  # keys whose objects are keyed by data
        self.huge_integers: set[KeyPath] = set()
        self.rows = self.size = 0

    def add(self, lines: pa.Array, numbers: Ints) -> None:
        if not self.rows and len(lines) > SAMPLE_ROWS:  # a few lines usually show every key
            self.add(lines[:SAMPLE_ROWS], numbers[:SAMPLE_ROWS])
            lines, numbers = lines[SAMPLE_ROWS:], numbers[SAMPLE_ROWS:]
        schemas = [self.schema]
        for table in self._tables(lines, numbers):
            schemas.append(table.schema)
            self.huge_integers |= _huge(table, pa.types.is_integer)
            if not self.first.num_columns:
                self.first = table[:SAMPLE_ROWS]
        self.schema = merged(schemas)
        self.rows += len(lines)
        self.size += len(text_bytes(lines))

    def final_schema(self) -> pa.Schema:
        if not len(self.schema):
            raise FileError("no line is a JSON object" if self.rows else "the file is empty")
        fields = []
        for field in self.schema:
            if is_sparse(width(field.type), self.rows, self.size):
                self.as_text.add(field.name)
            is_text = field.name in self.as_text or _needs_text(field, self.huge_integers)
            fields.append(field.with_type(TEXT) if is_text else field)
        return pa.schema(fields)

    def _tables(self, lines: pa.Array, numbers: Ints) -> Iterator[pa.Table]:
        """Arrow gives each key a cell in every row, so new keys are counted before it sees them."""
        size = len(text_bytes(lines))
        is_dense = not self.as_text and not is_sparse(
            width(pa.struct(self.schema)), len(lines), size
        )
        if is_dense and _is_shallow(lines) and (table := _by_arrow(lines, self.schema)) is not None:
            yield table
            return
        objects = [_object(text) or {} for text in lines.to_pylist()]
        keys = set().union(*objects)
        all_keys = len(keys.union(self.schema.names))
        refuse_too_many_keys(all_keys, self.rows + len(lines), self.size + size)
        self.as_text |= scattered_values(objects, size)
        step = SPARSE_ROWS if is_sparse(len(keys), len(lines), size) else len(lines)
        for rows in _slices(len(lines), step):
            yield _parse(lines[rows], numbers[rows], self.as_text).table


def _slices(length: int, step: int) -> Iterator[slice]:
    return (slice(start, start + step) for start in range(0, length, step))


def _lines(file: Any, options: Options, notes: list[str]) -> Iterator[tuple[pa.Array, Ints, float]]:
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


def _parse(
    lines: pa.Array, numbers: Ints, as_text: set[str], only: set[str] | None = None
) -> Block:
    """The lines as a table, of all their keys or `only` of some."""
    is_regular = not as_text and only is None and _is_shallow(lines)
    if is_regular and (table := _by_arrow(lines)) is not None:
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
    keys = [key for key in keys if only is None or key in only]
    columns = [_column([value.get(key) for value in objects]) for key in keys]
    names = [key.encode(errors="replace").decode() for key in keys]
    return Block(pa.Table.from_arrays(columns, names), "line", numbers, problems, strings(texts))


def _column(values: list[Any]) -> pa.Array:
    """Values of one type keep it; mixed ones become text."""
    given = [value for value in values if value is not None]  # in a sparse column, very few
    if not given:
        return pa.nulls(len(values))
    texts = list(map(_dumps, given))
    shallow = all(text.count("[") + text.count("{") <= MOST_BRACKETS for text in texts)
    table = _by_arrow(strings(f'{{"v":{text}}}' for text in texts)) if shallow else None
    if table is not None:
        column = decoded(table.column(0))
    else:
        pairs = zip(given, texts, strict=True)
        column = strings(value if isinstance(value, str) else text for value, text in pairs)
    present = np.array([value is not None for value in values])
    return column.take(from_numpy(np.cumsum(present) - 1, present))
