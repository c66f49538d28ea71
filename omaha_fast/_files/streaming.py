"""Stream input files through the scoring into one output."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from .._frames.card_columns import group_name
from .._frames.ids import with_ids_spelt
from .._frames.results import result_fields
from .._frames.schemas import conform, merged
from .._frames.scoring import Scored, score_frame
from .._paths.formats import output_format
from .._paths.messages import naming, shown_name
from .._runtime.errors import FileError
from .._runtime.progress import progress_bar
from .._runtime.threads import run_tasks, thread_count
from .._scoring.describing import Category
from .columns.layout import refuse_late_cards
from .formats.opening import open_source
from .formats.source import Pending, Source
from .formats.writing import OutputRows, Writer, open_writer
from .inputs import Input
from .options import Options
from .summary import FileSummary

MOST_THREADS = 4  # each holds a block in memory, and one thread reads for all
BLOCKS_PER_THREAD = 2
LONGEST_CAUSE = 600  # characters in a message; the error column has the whole cause
EQUITY_ROWS = 1024  # at a time, so that the progress bar moves


def score_files(
    inputs: Sequence[Input],
    output: str,
    asked_format: str | None,
    options: Options,
    threads: int | None,
    progress: bool = False,
    in_partition: bool = False,
) -> FileSummary:
    """An output that is `in_partition` leaves the partition columns to its folders' names."""
    summary = FileSummary()
    into_json = output_format(output, asked_format)[0] == "jsonl"
    with ExitStack() as stack:
        # The output needs the columns of all the inputs before its first row.
        sources: list[Source] = []
        openers: list[AbstractContextManager[Source]] = []
        for given in inputs:
            if len(inputs) > 1 and os.path.isfile(given.path):  # opened again later, to save memory
                with open_source(given, options, into_json) as source:
                    sources.append(replace(source, blocks=iter(())))
                openers.append(open_source(given, options, into_json))
            else:
                sources.append(stack.enter_context(open_source(given, options, into_json)))
                openers.append(nullcontext(sources[-1]))

        copied = merged([source.schema for source in sources])
        added = _added_fields(sources, copied, options, summary.notes)
        for name in sources[0].partitions if in_partition else ():
            copied = copied.remove(copied.get_field_index(name))
        schema = pa.schema([*copied, *added], copied.metadata)

        writer = stack.enter_context(
            open_writer(
                output, asked_format, schema, options.for_spreadsheet, options.raw, len(added)
            )
        )
        advance = stack.enter_context(progress_bar("Scoring", len(inputs), progress))
        for given, opener in zip(inputs, openers, strict=True):
            rows_before = summary.rows
            with opener as source:
                stream = _Stream(given.path, source, copied, schema, options, writer, summary)
                stream.run(threads, advance)
            notes = [*source.notes, *source.layout.guesses, *source.layout.notes]
            if summary.rows == rows_before:
                notes.append("it has no hands")
            summary.notes += [f"{shown_name(given.path)}: {note}" for note in notes]
    return summary


def _added_fields(
    sources: list[Source], copied: pa.Schema, options: Options, notes: list[str]
) -> list[pa.Field]:
    """The columns of results. A note tells of each whose usual name an input has taken."""
    first = sources[0]
    seat_names = [group_name(seat, first.schema.names) for seat in first.layout.places.seats]
    taken = copied.names + [key for source in sources for key in source.unread]
    added = result_fields(seat_names, taken, options.wanted)
    for field, usual in zip(added, result_fields(seat_names, [], options.wanted), strict=True):
        if field.name != usual.name:
            notes.append(f"the input has a column {usual.name}, so ours is {field.name}")
    return added


class _Finished(NamedTuple):
    """A block that is ready to be written."""

    scored: Scored
    rendered: Any


@dataclass
class _Stream:
    """One input on its way to the output."""

    path: str
    source: Source
    copied: pa.Schema  # the output's columns that come from the inputs
    schema: pa.Schema  # those, and then the results
    options: Options
    writer: Writer
    summary: FileSummary

    def run(self, threads: int | None, advance: Callable[[float], None]) -> None:
        """Score a few blocks at once, while the next few are read."""
        # Equity is slow enough to spread each block over the threads instead.
        width = 1 if self.options.equity else min(thread_count(threads), MOST_THREADS)
        blocks, done = self._blocks(), 0.0
        waiting: list[Pending] = []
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
            tasks: list[Callable[[], _Finished | None]] = [read_ahead]
            tasks += [partial(self._score, pending, threads) for pending in scoring]
            run_tasks(lambda task: task(), tasks, width, self._write)
            advance(scoring[-1].fraction - done)
            done = scoring[-1].fraction
        if failures:
            raise failures[0]

    def _blocks(self) -> Iterator[Pending]:
        with naming(self.path):
            if not self.options.equity:
                yield from self.source.blocks
                return
            done = 0.0
            for read, fraction in self.source.blocks:
                block = read()
                for start in range(0, len(block.table), EQUITY_ROWS):
                    reached = done + (fraction - done) * start / len(block.table)
                    yield Pending(partial(block.cut, start, start + EQUITY_ROWS), reached)
                done = fraction

    def _score(self, pending: Pending, threads: int | None) -> _Finished:
        with naming(self.path):
            block = pending.read()
            layout, wanted = self.source.layout, self.options.wanted
            refuse_late_cards(block.table, layout, block.place)
            problems = dict(block.problems)
            cards = with_ids_spelt(block.table, layout.ids, problems)
            scored = score_frame(cards, layout.places, wanted, problems, threads)
            if scored.causes and not wanted.errors:
                row, cause = min(scored.causes.items())
                ellipsis = "..." if len(cause) > LONGEST_CAUSE else ""
                hint = "; `on_error='keep'` goes on past bad rows"
                raise FileError(block.place(row) + cause[:LONGEST_CAUSE] + ellipsis + hint)

            columns = conform(block.table, self.copied).columns + scored.columns
            table = pa.Table.from_arrays(columns, schema=self.schema)
            added = [
                number
                for number, name in enumerate(self.schema.names)
                if number >= len(self.copied) or name in self.source.partitions
            ]
            return _Finished(scored, self.writer.render(OutputRows(table, block.json_lines, added)))

    def _write(self, finished: _Finished | None) -> None:
        if finished is None:  # from reading ahead
            return
        self.writer.write(finished.rendered)
        scored, summary = finished.scored, self.summary
        summary.rows += len(scored.columns[0])
        summary.bad_rows += len(scored.causes)
        summary.categories.update({kind.label: int(scored.categories[kind]) for kind in Category})
