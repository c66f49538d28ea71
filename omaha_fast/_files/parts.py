"""Score each input into a file of its own in a folder, here or on a Dask cluster.

A receipt beside each finished part records its input and options, so that a rerun redoes exactly
the parts that are missing or out of date.
"""

import hashlib
import json
import logging
import os
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .._paths.finding import refuse_overwriting
from .._paths.formats import ARROW_SUFFIXES, STANDARD_STREAM, split_name
from .._paths.messages import naming
from .._paths.whole_file import whole_file
from .._runtime.errors import FileError, OptionError
from .._runtime.progress import progress_bar
from .formats.formulas import holds_formulas
from .inputs import Input
from .options import Options
from .streaming import score_files
from .summary import FileSummary, add_summary

RECEIPTS = ".omaha-fast"  # readers of Parquet folders skip names that start with a dot
LONGEST_NAME = 255  # bytes
MOST_NAMED = 5  # parts in a note
CONNECT_SECONDS = 10
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class FilePart:
    input: Input
    output: str
    options: Options
    nested: bool  # in the same subfolders as its input

    @property
    def receipt(self) -> Path:
        return _receipt_of(Path(self.output))

    def job(self) -> Any:
        """All that decides the part's contents, as a receipt stores it."""
        options = asdict(self.options)
        game = options.pop("game")  # a receipt has a key for each of evaluate_file's arguments
        options |= {"hilo": game.hilo, "rules": game.rules}
        for key in ("for_spreadsheet", "bet", "chip", "board_2", "pot"):
            if options[key] == getattr(Options, key):  # older receipts, which lack it, still hold
                del options[key]
        if split_name(self.output)[1] not in ("csv", "tsv"):
            del options["raw"]
        if self.input.partitions:
            options["partitions"] = self.input.partitions
        return json.loads(json.dumps([self.input.path, _stamp(self.input.path), options]))

    def finished(self) -> FileSummary | None:
        """What an earlier run counted, if its part is still up to date."""
        try:
            receipt = json.loads(self.receipt.read_bytes())
            counted = FileSummary(
                receipt["rows"], receipt["bad_rows"], 0, Counter(receipt["categories"])
            )
            if receipt["output"] != _stamp(self.output):
                return None
            if receipt["job"] == self.job():
                return counted
            if self._holds_without_raw(receipt["job"]):
                self.write_receipt(self.job(), counted)  # so that the part is searched only once
                return counted
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def write_receipt(self, job: Any, summary: FileSummary) -> None:
        counts = {
            "rows": summary.rows,
            "bad_rows": summary.bad_rows,
            "categories": summary.categories,
        }
        with naming(str(self.receipt)), whole_file(str(self.receipt)) as file:
            file.write(json.dumps({"job": job, "output": _stamp(self.output), **counts}).encode())

    def _holds_without_raw(self, stored: Any) -> bool:
        """Receipts of version 0.1 lack `raw`: their parts are raw, unless `for_spreadsheet`."""
        path, stamp, options = self.job()
        options.pop("raw", None)
        if stored != [path, stamp, options]:
            return False
        if self.options.raw:
            return not self.options.for_spreadsheet
        return not holds_formulas(self.output)


def plan_parts(
    inputs: Sequence[Input], folder: str, asked_format: str | None, options: Options, nested: bool
) -> list[FilePart]:
    """Parts keep their subfolders if asked to, or if nothing else tells them apart."""
    if any(given.path == STANDARD_STREAM for given in inputs):
        raise OptionError("stdin has no name to take in a folder; write it to a file")
    with naming(folder):
        Path(folder, RECEIPTS).mkdir(parents=True, exist_ok=True)
    ignores_case = Path(folder, RECEIPTS.upper()).exists()

    def key(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold() if ignores_case else name

    names = [_part_name(given.path, asked_format) for given in inputs]
    if len(set(map(key, names))) < len(names):  # but an earlier run's parts must not come twice
        nested = nested or not any(Path(folder, name).exists() for name in names)
    parts: dict[str, FilePart] = {}
    for given, name in zip(inputs, names, strict=True):
        output = os.path.abspath(Path(folder, *(given.folders if nested else ()), name))
        if clash := parts.get(key(output)):
            both = f"{clash.input.path} and {given.path}"
            raise FileError(f"{both} would both be written to {clash.output}", given.path)
        given = given._replace(path=os.path.abspath(given.path))
        parts[key(output)] = FilePart(given, output, options, nested)
    refuse_overwriting([given.path for given in inputs], [part.output for part in parts.values()])
    _refuse_second_copies(folder, list(parts.values()))
    return list(parts.values())


def score_parts(
    parts: list[FilePart], scheduler: str | None, threads: int | None, progress: bool
) -> FileSummary:
    total = FileSummary()
    missing = []
    for part in parts:
        if (finished := part.finished()) is None:
            missing.append(part)
        else:
            add_summary(total, finished)
    if len(missing) < len(parts):
        total.notes.append(f"{len(parts) - len(missing)} of {len(parts)} parts were done already")
    summaries = (
        _on_cluster(missing, scheduler)
        if scheduler and missing
        else (score_part(part, threads) for part in missing)
    )
    with progress_bar("Scoring", len(missing), progress) as advance:
        for summary in summaries:
            add_summary(total, summary)
            advance(1)
    return total


def score_part(part: FilePart, threads: int | None) -> FileSummary:
    """A plain function: a pickled kernel would lose its disk cache on the workers."""
    with naming(part.input.path):
        job = part.job()
    with naming(part.output):
        part.receipt.parent.mkdir(parents=True, exist_ok=True)
    summary = score_files(
        [part.input], part.output, None, part.options, threads, in_partition=part.nested
    )
    part.write_receipt(job, summary)
    return summary


def leftover_notes(folder: str, parts: list[FilePart]) -> list[str]:
    """Name the parts that an earlier run wrote to `folder`, and this one did not."""
    leftovers = _leftovers(folder, parts)
    if not leftovers:
        return []
    more = len(leftovers) - MOST_NAMED
    names = ", ".join(leftovers[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
    return [f"the output still holds parts from an earlier run, which are not counted: {names}"]


def _refuse_second_copies(folder: str, parts: list[FilePart]) -> None:
    """Whoever read the folder as one table would get those rows twice."""
    planned = {(part.input.path, Path(part.output).name): part.output for part in parts}
    for leftover in map(Path, _leftovers(folder, parts)):
        try:
            source = json.loads(_receipt_of(leftover).read_bytes())["job"][0]
            output = planned[source, leftover.name]
        except (OSError, ValueError, LookupError, TypeError):
            continue
        raise FileError(
            f"{leftover} already has the rows of {source}, and {output} would have them again; "
            "delete the first, or write to another folder",
            str(leftover),
        )


def _leftovers(folder: str, parts: list[FilePart]) -> list[str]:
    current = {part.output for part in parts}
    return sorted(
        str(file)
        for receipts in Path(folder).rglob(RECEIPTS)
        for file in receipts.parent.iterdir()
        if os.path.abspath(file) not in current and _receipt_of(file).exists()
    )


def _stamp(path: str) -> list[int]:
    status = os.stat(path)
    return [status.st_size, status.st_mtime_ns]


def _receipt_of(part: Path) -> Path:
    name = os.fsencode(f"{part.name}.json")
    if len(name) > LONGEST_NAME:
        name = f"{hashlib.sha256(name).hexdigest()}.json".encode()
    return part.parent / RECEIPTS / os.fsdecode(name)


def _part_name(path: str, asked_format: str | None) -> str:
    stem, named, _ = split_name(path)
    if named and not asked_format:
        return Path(path).name
    usual = "parquet" if path.lower().endswith(ARROW_SUFFIXES) else "csv"
    return f"{stem}.{asked_format or usual}"


def _on_cluster(parts: list[FilePart], scheduler: str) -> Iterator[FileSummary]:
    """Every part is tried before the first failure is raised, which leaves least for the rerun."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise ImportError(
            "`scheduler=` needs Dask: install omaha-fast with its dask extra"
        ) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        futures = {client.submit(score_part, part, 1, pure=False): part for part in parts}
        done, had_workers = as_completed(futures, loop=client.loop), True
        while not done.is_empty():
            if not done.has_ready():
                with suppress(OSError):  # a lost scheduler shows in the futures
                    had_workers, expected = bool(client.nthreads()), had_workers
                    if expected and not had_workers:  # some clusters start them on demand
                        waiting = f"The scheduler at {scheduler} has no workers; waiting for one."
                        logging.getLogger("omaha_fast").warning(waiting)
                time.sleep(POLL_SECONDS)
            elif (future := next(done)).status == "finished":
                yield future.result()
        for future, part in futures.items():
            try:
                future.result()
            except (KilledWorker, CancelledError) as error:
                path = part.input.path
                lost = f"{path}: the cluster lost this part; run again ({error})"
                raise FileError(lost, path) from None
