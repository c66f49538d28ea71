"""Find the JSON objects whose keys are data, such as players' names, rather than columns.

Arrow gives every key a cell in every row, which for those grows as the square of the input. So
a value stays JSON text if it would take more cells than the input has bytes.
"""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from ..._runtime.errors import FileError

MOST_KEYS = 100_000


def scattered_values(objects: list[dict[str, Any]], size: int) -> set[str]:
    """The keys whose values must stay text, in objects that were `size` bytes long."""
    columns = _members(objects)
    return {key for key, values in columns.items() if _cells(values, len(objects)) > size}


def is_sparse(keys: int, rows: int, size: int) -> bool:
    """Whether a table of these lines would have more cells than they have bytes."""
    return keys * rows > size


def refuse_too_many_keys(keys: int, rows: int, size: int) -> None:
    if keys > MOST_KEYS and is_sparse(keys, rows, size):
        raise FileError(
            f"the lines have over {MOST_KEYS:,} different keys, each in few of them; "
            'put such keys inside one object, as in "stacks": {"ann": 100}'
        )


def width(kind: pa.DataType) -> int:
    """The cells that a row of this type takes, with one item in each list."""
    return 1 + sum(width(kind.field(number).type) for number in range(kind.num_fields))


def _members(values: list[Any]) -> dict[str, list[Any]]:
    members = defaultdict(list)
    for value in values:
        for key, member in value.items() if isinstance(value, dict) else ():
            members[key].append(member)
    return members


def _cells(values: list[Any], rows: int) -> int:
    cells, waiting = 0, [(values, rows)]
    while waiting:  # the nesting may be too deep for recursion
        values, rows = waiting.pop()
        cells += rows
        waiting += [(members, rows) for members in _members(values).values()]
        if items := [item for value in values if isinstance(value, list) for item in value]:
            waiting.append((items, len(items)))
    return cells
