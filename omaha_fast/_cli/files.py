"""`omaha-fast eval` and `omaha-fast deal`."""

import json
import sys
from os.path import exists
from typing import Any

import click

import omaha_fast as of

from .._paths.formats import STANDARD_STREAM
from . import flags
from .output import as_flags, on_terminal, warn


def _shows_progress(output: str) -> bool:
    return on_terminal() and not (output == STANDARD_STREAM and sys.stdout.isatty())


@click.command("eval")
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@flags.output
@flags.hilo
@click.option("--describe", is_flag=True, help="Add each hand in words.")
@click.option("--equity", is_flag=True, help="Add each seat's exact equity; boards may be empty.")
@flags.rules
@click.option(
    "--hole",
    multiple=True,
    metavar="COL",
    help="The hand's column: a name, a number, or several joined by +. Repeat it for a showdown.",
)
@click.option("--board", metavar="COL", help="The board's column, given in the same way.")
@click.option("--board-2", metavar="COL", help="A second board's column; a row may leave it empty.")
@click.option(
    "--bet", multiple=True, metavar="COL", help="Each seat's bet, in the order of --hole."
)
@click.option("--pot", metavar="COL", help="The column of dead money, which nobody has to match.")
@flags.chip
@click.option(
    "--on-error",
    type=click.Choice(["stop", "keep"]),
    default="stop",
    show_default=True,
    help="With keep, a bad row stays, with its cause in an error column.",
)
@click.option("--hole-cards", type=flags.HOLE_CARDS, help="Where a row of a .npy input splits.")
@click.option("--encoding", help="Of text input.  [default: detected]")
@flags.output_format
@flags.for_spreadsheet
@flags.raw
@click.option("--scheduler", metavar="ADDRESS", help="Score on a Dask cluster, into a folder.")
@flags.threads
@click.option("--json", "as_json", is_flag=True, help="Print the summary, on stderr, as JSON.")
def evaluate(
    inputs: tuple[str, ...], output: str, output_format: Any, as_json: bool, **options: Any
) -> None:
    """Add scores to CSV, TSV, JSON Lines, Parquet, Feather or .npy files.

    An INPUT is a file, a folder, a quoted glob pattern, or - for stdin. An OUTPUT that ends in a
    slash is a folder with one file for each input; a rerun does only the missing ones.
    """
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Give an INPUT, or pipe one in.")
    try:
        summary = of.evaluate_file(
            inputs or STANDARD_STREAM,
            output,
            format=output_format,
            progress=_shows_progress(output),
            **options,
        )
    except of.FileError as error:
        if output == STANDARD_STREAM and inputs[1:] == (error.path,) and not exists(inputs[1]):
            raise of.FileError(f"{error}. To write to it, put -o before it", error.path) from None
        raise
    if as_json:
        warn(json.dumps(vars(summary), indent=2))
    else:
        _print_summary(summary)


def _print_summary(summary: "of.FileSummary") -> None:
    for note in summary.notes:
        warn(f"Note: {as_flags(note)}")
    warn(f"{summary.rows:,} row{'s' * (summary.rows != 1)} in {summary.seconds:.2f} s")
    hands = summary.categories.total()
    for label, count in summary.categories.items():
        if count:
            warn(f"  {label:<16}{count:>14,}{count / hands:>9.2%}")
    if summary.bad_rows:
        warn(f"{summary.bad_rows:,} bad row{'s' * (summary.bad_rows != 1)}: see the error column")


@click.command()
@click.argument("rows", type=click.IntRange(min=0))
@flags.output
@flags.seed
@click.option("--hole-cards", type=flags.HOLE_CARDS, default=4, show_default=True)
@click.option("--board-cards", type=flags.BOARD_CARDS, default=5, show_default=True)
@flags.output_format
def deal(
    rows: int,
    output: str,
    seed: int | None,
    hole_cards: int,
    board_cards: int,
    output_format: str | None,
) -> None:
    """Write ROWS random deals, in the columns hole and board."""
    from .._files.dealt import write_deals

    write_deals(rows, output, output_format, hole_cards, board_cards, seed, _shows_progress(output))
