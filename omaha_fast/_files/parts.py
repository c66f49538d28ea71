"""Score each input into a file of its own in a folder, here or on a Dask cluster.

A receipt beside each finished part records its input and options, so that a rerun redoes exactly
the parts that are missing or out of date.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .._runtime.errors import FileError, OptionError
from .._runtime.progress import progress_bar
from .formats.writing import whole_file
from .naming import naming
from .options import Options
from .paths import STANDARD_STREAM, split_name
from .streaming import refuse_overwriting, score_files
from .summary import FileSummary, add_summary

RECEIPTS = ".omaha-fast"  # readers of Parquet folders skip names that start with a dot
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Part:
    input: str
    output: str
    options: Options

    @property
    def receipt(self) -> Path:
        return Path(self.output).parent / RECEIPTS / f"{Path(self.output).name}.json"

    def stamp(self, path: str) -> list[int]:
        status = os.stat(path)
        return [status.st_size, status.st_mtime_ns]

    def job(self) -> Any:
        options = asdict(self.options)
        game = options.pop("game")  # a receipt has a key for each of evaluate_file's arguments
        options |= {"hilo": game.hilo, "rules": game.rules}
        return json.loads(json.dumps([self.input, self.stamp(self.input), options]))

    def finished(self) -> FileSummary | None:
        try:
            receipt = json.loads(self.receipt.read_bytes())
            if receipt["job"] == self.job() and receipt["output"] == self.stamp(self.output):
                return FileSummary(
                    receipt["rows"], receipt["bad_rows"], 0, Counter(receipt["categories"])
                )
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None


def score_part(part: Part, threads: int | None) -> FileSummary:
    """A plain function: a pickled kernel would lose its disk cache on the workers."""
    with naming(part.input):
        job = part.job()
    summary = score_files([part.input], part.output, None, part.options, threads)
    with naming(str(part.receipt)), whole_file(str(part.receipt)) as file:
        counts = {
            "rows": summary.rows,
            "bad_rows": summary.bad_rows,
            "categories": summary.categories,
        }
        file.write(json.dumps({"job": job, "output": part.stamp(part.output), **counts}).encode())
    return summary


def _plan(
    inputs: Sequence[str], folder: str, output_format: str | None, options: Options
) -> list[Part]:
    parts: dict[str, Part] = {}
    for path in inputs:
        if path == STANDARD_STREAM:
            raise OptionError("stdin has no name to take in a folder; write it to a file")
        stem, named, _ = split_name(path)
        name = (
            Path(path).name if named and not output_format else f"{stem}.{output_format or 'csv'}"
        )
        if name in parts:
            raise FileError(f"{parts[name].input} and {path} would both be written to {name}", path)
        parts[name] = Part(os.path.abspath(path), os.path.abspath(Path(folder, name)), options)
    refuse_overwriting(inputs, [part.output for part in parts.values()])
    return list(parts.values())


def score_parts(
    inputs: Sequence[str], folder: str, output_format: str | None, options: Options,
    scheduler: str | None, threads: int | None, progress: bool,
) -> FileSummary:  # fmt: skip
    parts, total = _plan(inputs, folder, output_format, options), FileSummary()
    with naming(folder):
        Path(folder, RECEIPTS).mkdir(parents=True, exist_ok=True)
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


def _on_cluster(parts: list[Part], scheduler: str) -> Iterator[FileSummary]:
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
        for future in as_completed(futures, loop=client.loop):
            if future.status == "finished":
                yield future.result()
        for future, part in futures.items():
            try:
                future.result()
            except (KilledWorker, CancelledError) as error:
                raise FileError(
                    f"{part.input}: the cluster lost this part; run again ({error})", part.input
                ) from None
