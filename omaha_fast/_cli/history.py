"""`omaha-fast history`."""

import sys
from collections import Counter
from contextlib import redirect_stdout
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from .._paths.formats import STANDARD_STREAM, is_device, output_format, split_name
from .._runtime.errors import FileError, OptionError
from . import flags
from .output import as_flags, on_terminal, print_json, print_table, warn

if TYPE_CHECKING:
    from .._histories.report import Report
    from .._histories.result import Histories

HANDS_PER_BLOCK = 5000
PLOT_SIZE = (8, 4.6)
ALL_IN_COLUMNS = [
    "site",
    "hand",
    "time",
    "hole",
    "all_in_board",
    "board",
    "equity",
    "tournament",
    "currency",
    "put_in",
    "net",
    "expected_net",
]


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--player", metavar="NAME", help="Whose results to show.  [default: the hero]")
@click.option("--all-ins", is_flag=True, help="List the player's all-ins, lowest equity first.")
@click.option("--plot", metavar="FILE", help="Draw winnings and all-in expected winnings.")
@click.option(
    "-o", "--output", metavar="SEATS_FILE", help="Write a row for each seat of each hand."
)
@flags.for_spreadsheet
@flags.raw
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="The number of processes that read hands.",
)
@flags.as_json
def history(
    paths: tuple[str, ...],
    player: str | None,
    all_ins: bool,
    plot: str | None,
    output: str | None,
    for_spreadsheet: bool,
    raw: bool,
    workers: int,
    as_json: bool,
) -> None:
    """Show a player's winnings and all-in luck, from poker sites' hand histories.

    A PATH is a file, a folder, a zip or a quoted glob pattern.
    """
    from .._files.formats.writing import write_tables
    from .._histories.reading import read_histories
    from .._histories.seat_rows import blocks_with_hands
    from .plot import save_plot

    if output is None and (for_spreadsheet or raw):
        raise OptionError(f"{'--raw' if raw else '--for-spreadsheet'} needs -o FILE")
    _check_outputs(paths, plot, output, for_spreadsheet)
    found = read_histories(paths, workers=workers, progress=on_terminal())
    if not len(found.hands):
        with redirect_stdout(sys.stderr):
            _print_skipped(found)
        raise FileError("found no Omaha hand that could be read")

    report = _report(found, player, needed=bool(player or all_ins or plot))
    listed = _all_ins(found, player) if all_ins else None
    if plot:
        save_plot(partial(found.plot, player), PLOT_SIZE, plot)
    if output:
        blocks = blocks_with_hands(found.seats, found.hands, HANDS_PER_BLOCK)
        write_tables(blocks, output, for_spreadsheet, raw)
    with redirect_stdout(sys.stderr if output == STANDARD_STREAM else sys.stdout):
        if as_json:
            _print_as_json(found, report, listed)
        else:
            _print_as_text(found, player, report, listed)


def _check_outputs(
    paths: tuple[str, ...], plot: str | None, output: str | None, for_spreadsheet: bool
) -> None:
    """Fail before the long work rather than after it."""
    from .._histories.reading import history_files
    from .._paths.finding import refuse_overwriting
    from .plot import check_plot

    if plot:
        check_plot(plot)
    if output is not None:
        named = split_name(output)[1]
        if named == "npy" or not (named or is_device(output)):
            raise OptionError(f"{output}: end the name in .csv, .tsv, .jsonl or .parquet")
        output_format(output, None, for_spreadsheet)
        refuse_overwriting(history_files(paths), [output])


def _report(found: "Histories", player: str | None, needed: bool) -> "Report | None":
    """Hands that were only watched have no hero, and can still be counted and written."""
    try:
        return found.report(player)
    except ValueError as error:
        if needed:
            raise
        warn(f"Note: {as_flags(str(error))}")
        return None


def _all_ins(found: "Histories", player: str | None) -> list[dict[str, Any]]:
    from .._histories.actions import streets_of_last_chips

    seats = found.all_ins(player)
    rows = seats.select(ALL_IN_COLUMNS).to_pylist()
    streets = streets_of_last_chips(found.actions, seats)
    return [row | {"all_in_street": street} for row, street in zip(rows, streets, strict=True)]


def _print_as_text(
    found: "Histories",
    player: str | None,
    report: "Report | None",
    all_ins: list[dict[str, Any]] | None,
) -> None:
    from .._histories.result import count_hands_without

    if report is not None:
        print(report, end="\n\n")
        if others := count_hands_without(found, player):
            print(f"The report leaves out {others:,} of the hands, which this player was not in.")
    if all_ins:
        headings = [
            "hand",
            "time",
            "hole",
            "all in on",
            "valued on",
            "equity",
            "won",
            "expected",
            "",
        ]
        print_table(headings, map(_all_in_cells, all_ins), left=(0, 1, 2, 3, 4, 8))
        print()
    elif all_ins is not None:
        print("The player has no all-in with known hands before the river.\n")
    _print_skipped(found)


def _all_in_cells(row: dict[str, Any]) -> list[str]:
    return [
        row["hand"],
        f"{row['time']:%Y-%m-%d %H:%M}" if row["time"] else "",
        row["hole"],
        row["all_in_street"] or "",
        row["all_in_board"] or "preflop",
        f"{row['equity']:.1%}",
        f"{row['net']:+z,.2f}",
        f"{row['expected_net']:+z,.2f}",
        row["currency"],
    ]


def _print_skipped(found: "Histories") -> None:
    hands = len(found.hands)
    print(f"{hands:,} hand{'s' * (hands != 1)} read, {len(found.skipped):,} skipped")
    rows = [
        [f"{cause['count']:,}", cause["cause"], _place(cause["first"])] for cause in _causes(found)
    ]
    if rows:
        print_table(["skipped", "cause", "first at"], rows, left=(1, 2))


def _place(row: dict[str, Any]) -> str:
    return row["file"] if row["line"] is None else f"{row['file']}, line {row['line']}"


def _causes(found: "Histories") -> list[dict[str, Any]]:
    """Each cause without its details, how often it occurs, and its first row in `skipped`."""
    kinds = [cause.partition(": ")[0] for cause in found.skipped["cause"].to_pylist()]
    return [
        {
            "cause": kind,
            "count": count,
            "first": found.skipped.slice(kinds.index(kind), 1).to_pylist()[0],
        }
        for kind, count in Counter(kinds).most_common()
    ]


def _print_as_json(
    found: "Histories", report: "Report | None", all_ins: list[dict[str, Any]] | None
) -> None:
    result: dict[str, Any] = {
        "hands": len(found.hands),
        "player": report and report.player,
        "report": [row._asdict() for row in report.rows] if report else [],
        "skipped": _causes(found),
    }
    if all_ins is not None:
        result["all_ins"] = [{**row, "time": row["time"] and str(row["time"])} for row in all_ins]
    print_json(result)
