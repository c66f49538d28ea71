"""Stream input files through the scoring into one output."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from .._frames.card_columns import group_name
from .._frames.ids import with_ids_spelt
from .._frames.schemas import conform, merged
from .._frames.scoring import Scored, result_fields, score_frame
from .._runtime.errors import FileError
from .._runtime.progress import progress_bar
from .._runtime.threads import run_tasks, thread_count
from .._scoring.describing import Category
from .formats.opening import open_source
from .formats.source import Block, Source
from .formats.writing import Rows, Writer, open_writer
from .inputs import Input
from .late_cards import refuse_late_cards
from .naming import naming, shown_name
from .options import Options
from .paths import STANDARD_STREAM
from .summary import FileSummary

MOST_THREADS = 4  # each holds a block in memory, and one thread reads for all
BLOCKS_PER_THREAD = 2
LONGEST_CAUSE = 600  # characters in a message; the error column has the whole cause
EQUITY_ROWS = 1024  # at a time, so that the progress bar moves


def refuse_overwriting(inputs: Sequence[Input], outputs: Sequence[str]) -> None:
    def identity(path: str, stream: int) -> tuple[int, int] | None:
        try:
            status = os.stat(stream if path == STANDARD_STREAM else path)
        except OSError:
            return None
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None

    read = {identity(given.path, 0) for given in inputs} - {None}
    for path in outputs:
        if identity(path, 1) in read:
            name = shown_name(path, "stdout")
            raise FileError(f"{name}: refusing to write over an input; choose another output", path)


def score_files(
    inputs: Sequence[Input], output: str, output_format: str | None, options: Options,
    threads: int | None, progress: bool = False, in_partition: bool = False,
) -> FileSummary:  # fmt: skip
    """An output that is `in_partition` leaves the partition columns to its folders' names."""
    summary = FileSummary()
    with ExitStack() as stack:
        sources: list[Source] = []
        kept: list[AbstractContextManager[Source]] = []
        for given in inputs:
            if len(inputs) > 1 and os.path.isfile(given.path):  # opened again later, to save memory
                with open_source(given, options) as source:
                    sources.append(Source(source.schema, source.layout, iter(())))
                kept.append(open_source(given, options))
            else:
                sources.append(stack.enter_context(open_source(given, options)))
                kept.append(nullcontext(sources[-1]))

        passed = merged([source.schema for source in sources])
        seat_names = [group_name(seat, sources[0].schema.names) for seat in sources[0].layout.seats]
        added = result_fields(seat_names, passed.names, options.wanted)
        for field, usual in zip(added, result_fields(seat_names, [], options.wanted), strict=True):
            if field.name != usual.name:
                summary.notes.append(
                    f"the input has a column {usual.name}, so ours is {field.name}"
                )
        for name in sources[0].partitions * in_partition:
            passed = passed.remove(passed.get_field_index(name))
        schema = pa.schema([*passed, *added], passed.metadata)

        writer = stack.enter_context(
            open_writer(output, output_format, schema, options.for_spreadsheet)
        )
        advance = stack.enter_context(progress_bar("Scoring", len(inputs), progress))
        for (path, *_), opened in zip(inputs, kept, strict=True):
            with opened as source:
                stream = _Stream(path, source, passed, schema, options, writer, summary)
                stream.run(threads, advance)
            notes = [*source.notes, *source.layout.guesses, *source.layout.notes]
            summary.notes += [f"{shown_name(path)}: {note}" for note in notes]
    return summary


@dataclass
class _Stream:
    path: str
    source: Source
    passed: pa.Schema
    schema: pa.Schema
    options: Options
    writer: Writer
    summary: FileSummary

    def run(self, threads: int | None, advance: Callable[[float], None]) -> None:
        # Equity is slow enough to spread each block over the threads instead.
        width = 1 if self.options.equity else min(thread_count(threads), MOST_THREADS)
        blocks, done = self._blocks(), 0.0
        waiting: list[tuple[Callable[[], Block], float]] = []
        failures: list[FileError] = []

        def read_ahead() -> None:
            try:
                waiting.extend(islice(blocks, BLOCKS_PER_THREAD * width))
            except FileError as error:  # the blocks before it may hold an earlier fault
                failures.append(error)

        read_ahead()
        while waiting:
            scoring, waiting = waiting, []
            # Reading goes first, on this thread, where Ctrl-C can interrupt a wait for input.
            tasks: list[Callable[[], Any]] = [
                read_ahead,
                *(partial(self._score, read, threads) for read, _ in scoring),
            ]
            run_tasks(lambda task: task(), tasks, width, self._collect)
            advance(scoring[-1][1] - done)
            done = scoring[-1][1]
        if failures:
            raise failures[0]

    def _blocks(self) -> Iterator[tuple[Callable[[], Block], float]]:
        done = 0.0
        with naming(self.path):
            for read, fraction in self.source.blocks:
                if not self.options.equity:
                    yield read, fraction
                    continue
                block = read()
                for start in range(0, len(block.table), EQUITY_ROWS):
                    reached = done + (fraction - done) * start / len(block.table)
                    yield partial(block.cut, start, start + EQUITY_ROWS), reached
                done = fraction

    def _score(self, read: Callable[[], Block], threads: int | None) -> tuple[Scored, Any]:
        with naming(self.path):
            block = read()
            layout, wanted = self.source.layout, self.options.wanted
            refuse_late_cards(block, layout)
            problems = dict(block.problems)
            cards = with_ids_spelt(block.table, layout.ids, problems)
            scored = score_frame(cards, layout.places, wanted, problems, threads)
            for row, cause in () if wanted.errors else scored.causes.items():
                ellipsis = "..." * (len(cause) > LONGEST_CAUSE)
                raise FileError(block.place(row) + cause[:LONGEST_CAUSE] + ellipsis)
            columns = conform(block.table, self.passed).columns + scored.columns
            table = pa.Table.from_arrays(columns, schema=self.schema)
            added = [
                number for number, name in enumerate(self.schema.names)
                if number >= len(self.passed) or name in self.source.partitions
            ]  # fmt: skip
            return scored, self.writer.render(Rows(table, block.json_lines, added))

    def _collect(self, result: tuple[Scored, Any] | None) -> None:
        if result is None:  # from reading ahead
            return
        scored, rendered = result
        self.writer.write(rendered)
        self.summary.rows += len(scored.columns[0])
        self.summary.bad_rows += len(scored.causes)
        self.summary.categories.update(
            {kind.label: int(scored.categories[kind]) for kind in Category}
        )
