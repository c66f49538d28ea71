"""Read Parquet."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from ..columns.layout import find_layout
from ..options import Options
from .source import ROWS_PER_BLOCK, SAMPLE_ROWS, Block, Source, sample_of


def read_parquet(file: Any, options: Options) -> Source:
    import pyarrow.parquet

    parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    schema = parquet.schema_arrow
    first = next(parquet.iter_batches(SAMPLE_ROWS, use_threads=False), None)
    sample = sample_of(pa.Table.from_batches([] if first is None else [first], schema))

    def blocks() -> Iterator[tuple[Callable[[], Block], float]]:
        done = 0
        for batch in parquet.iter_batches(ROWS_PER_BLOCK, use_threads=False):
            numbers, done = range(done + 1, done + len(batch) + 1), done + len(batch)
            table = pa.Table.from_batches([batch])
            yield partial(Block, table, "row", numbers), done / parquet.metadata.num_rows

    return Source(schema, find_layout(schema.names, sample, options), blocks())
