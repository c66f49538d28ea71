"""Give tables whose columns differ one schema, losing no column and no value."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

import pyarrow as pa

from .._runtime.arrow import TEXT
from .._runtime.errors import FileError, quoted
from .cells import Column, cell_text


def _keys(schema: pa.Schema) -> list[tuple[str, int]]:
    """Each column's name, and how many earlier columns have that name too."""
    seen: Counter[str] = Counter()
    keys = []
    for name in schema.names:
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def _common_type(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second or pa.types.is_null(second):
        return first
    if pa.types.is_null(first):
        return second
    try:
        schemas = [pa.schema([("", first)]), pa.schema([("", second)])]
        common = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        for kind in (first, second):
            pa.nulls(0, kind).cast(common)
    except pa.ArrowException:
        return TEXT
    return common


def merged(schemas: Sequence[pa.Schema]) -> pa.Schema:
    """Every column of any schema, in order of appearance."""
    if all(schema == schemas[0] for schema in schemas):
        return schemas[0] if len(schemas) == 1 else schemas[0].remove_metadata()
    types: dict[tuple[str, int], pa.DataType] = {}
    for schema in schemas:
        for key, kind in zip(_keys(schema), schema.types, strict=True):
            types[key] = _common_type(types.get(key, kind), kind)
    return pa.schema([(name, kind) for (name, _), kind in types.items()])


def conform(table: pa.Table, schema: pa.Schema, rows: int | None = None) -> pa.Table:
    """`table` under a schema that was merged from its own. Columns that it lacks are null."""
    if table.schema == schema:
        return table
    own = dict(zip(_keys(table.schema), table.columns, strict=True))
    nulls = cache(partial(pa.nulls, len(table) if rows is None else rows))  # columns can share them
    columns = []
    for key, kind in zip(_keys(schema), schema.types, strict=True):
        if key not in own:
            columns.append(nulls(kind))
        else:
            columns.append(_converted(own[key], kind, key[0]))
    return pa.Table.from_arrays(columns, schema=schema)


def _converted(column: Column, kind: pa.DataType, name: str) -> Column:
    try:
        return cell_text(column) if kind == TEXT else column.cast(kind)
    except pa.ArrowInvalid as error:
        raise FileError(
            f"the column {quoted(name)} must become {kind} to join the other inputs, and cannot "
            f"({error}); give a folder as the output, for a file each"
        ) from None
