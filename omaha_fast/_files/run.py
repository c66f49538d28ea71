"""The one call that scores files."""

import os
import time
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Literal

from .._lookup.game import read_game
from .._paths.finding import refuse_overwriting
from .._paths.formats import is_folder, output_format
from .._pots.amounts import read_chip
from .._runtime.checks import check_flag
from .._runtime.errors import OptionError
from .._runtime.escaping import printable
from .._runtime.threads import thread_count
from .._types import FilePath, Rules, SupportsArrowStream
from .inputs import Input, find_inputs
from .options import Options
from .parts import leftover_notes, plan_parts, score_parts
from .streaming import score_files
from .summary import FileSummary


def evaluate_file(
    inputs: FilePath | Iterable[FilePath] | SupportsArrowStream,
    output: FilePath,
    *,
    hole: str | Iterable[str] = (),
    board: str | None = None,
    board_2: str | None = None,
    bet: str | Iterable[str] = (),
    pot: str | None = None,
    chip: str | float | Decimal = 1,
    hilo: bool = False,
    describe: bool = False,
    equity: bool = False,
    rules: Rules = "standard",
    on_error: Literal["stop", "keep"] = "stop",
    hole_cards: int | None = None,
    encoding: str | None = None,
    format: Literal["csv", "tsv", "parquet", "jsonl", "npy"] | None = None,
    for_spreadsheet: bool = False,
    raw: bool = False,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> FileSummary:
    """Copy files of hands to an output with their scores added, as ``omaha-fast eval`` does.

    The files are read a block at a time, so they may be of any size. The output appears whole or
    not at all.

    Parameters
    ----------
    inputs : path, list of paths, or table
        Files, folders or glob patterns, where ``"-"`` is stdin. Or one table that has an Arrow
        stream, such as a DuckDB relation or a dataframe.
    output : path
        The file to write, where ``"-"`` is stdout. A folder, or a name that ends in a slash, gets
        one file for each input.
    hole : str or list of str, optional
        The hand's column: its name, its number from 1, or several joined by ``+``. A list names
        one for each seat of a showdown. By default it is found by its name or its contents.
    board : str, optional
        The board's column, given or found in the same way. With `equity`, ``""`` means no board.
    board_2 : str, optional
        The column of a second board, which any row may leave empty.
    bet : list of str, optional
        For each seat, the column of all that it put in. This adds each seat's payout.
    pot : str, optional
        The column of dead money: chips in the middle that nobody has to match.
    chip : str, float or Decimal, default 1
        The smallest amount, such as 0.01. Every bet and pot must be a multiple of it.
    hilo : bool, default False
        Whether to add each hand's low, and to split pots between high and low.
    describe : bool, default False
        Whether to add each hand in words.
    equity : bool, default False
        Whether to add each seat's exact equity. Boards may then be short or empty.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    on_error : {"stop", "keep"}, default "stop"
        Whether a bad row raises `FileError`, or stays, with its cause in an ``error`` column.
    hole_cards : int, optional
        How many of the ids in a row of a ``.npy`` input are hole cards.
    encoding : str, optional
        The encoding of text inputs. By default it is detected.
    format : {"csv", "tsv", "parquet", "jsonl", "npy"}, optional
        The output's format. By default its extension decides.
    for_spreadsheet : bool, default False
        Whether to begin CSV or TSV with a byte-order mark, which Excel needs to read UTF-8.
    raw : bool, default False
        Whether to write the cells of CSV or TSV exactly. By default, text that a spreadsheet would
        run, such as ``=1+1``, gets an apostrophe before it.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then score the files into a folder.
    threads : int, optional
        The most threads to use. By default, one for each core.
    progress : bool, default False
        Whether to show a progress bar on stderr.

    Returns
    -------
    FileSummary
        The numbers of rows and of each kind of hand, and notes on what was assumed.

    Raises
    ------
    FileError
        If a file cannot be read or written, or has a bad row. It names the file and the line.
    ValueError
        If the options do not fit together.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("hands.csv").write_text("hole,board\\nAsKsQd2c,5s6sTdJdQc\\n")
    >>> of.evaluate_file("hands.csv", "scored.csv", describe=True).rows
    1
    >>> Path("scored.csv").read_text().splitlines()
    ['hole,board,score,description', 'AsKsQd2c,5s6sTdJdQc,1600,A HIGH STRAIGHT']
    """
    progress = check_flag("progress", progress)
    started = time.perf_counter()
    options = Options(
        hole=_column_names(hole),
        board=_column_name(board),
        board_2=_column_name(board_2),
        bet=_column_names(bet),
        pot=_column_name(pot),
        chip=str(read_chip(chip)),
        game=read_game(hilo, rules),
        describe=check_flag("describe", describe),
        equity=check_flag("equity", equity),
        on_error=on_error,
        hole_cards=hole_cards,
        encoding=encoding,
        for_spreadsheet=check_flag("for_spreadsheet", for_spreadsheet),
        raw=check_flag("raw", raw),
    )
    options.check()
    threads, output = thread_count(threads), os.fspath(output)
    if is_folder(output):
        summary = _into_folder(inputs, output, format, options, scheduler, threads, progress)
    elif scheduler is not None:
        raise OptionError("a scheduler needs a folder as the output, such as out/")
    else:
        output_format(output, format, options.for_spreadsheet)
        if _is_table(inputs):
            found = [Input("the table", table=inputs)]
        else:
            found = find_inputs(_paths(inputs), output)
            refuse_overwriting([given.path for given in found], [output])
        summary = score_files(found, output, format, options, threads, progress)
    summary.notes = list(map(printable, summary.notes))
    summary.seconds = time.perf_counter() - started
    return summary


def _into_folder(
    inputs: Any,
    folder: str,
    asked_format: str | None,
    options: Options,
    scheduler: str | None,
    threads: int,
    progress: bool,
) -> FileSummary:
    if _is_table(inputs):
        raise OptionError("a table has no name to take in a folder; write it to a file")
    if options.for_spreadsheet:
        asked_format = asked_format or "csv"
    if asked_format is not None:
        output_format("", asked_format, options.for_spreadsheet)
    names = _paths(inputs)
    nested = any(map(os.path.isdir, names))
    parts = plan_parts(find_inputs(names, folder), folder, asked_format, options, nested)
    summary = score_parts(parts, scheduler, threads, progress)
    summary.notes += leftover_notes(folder, parts)
    return summary


def _is_table(inputs: object) -> bool:
    """A pandas or Polars series has an Arrow stream too, but it is a list of paths."""
    kind = type(inputs)  # a dataframe also has its columns as attributes
    return hasattr(kind, "__arrow_c_stream__") and not hasattr(kind, "dtype")


def _paths(inputs: Any) -> list[str]:
    listed = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return [os.fspath(name) for name in listed]


def _column_name(given: str | None) -> str | None:
    """A column's number may come as an int."""
    return None if given is None else str(given)


def _column_names(given: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str | int) else given))
