"""`omaha-fast history`."""

import os
import sys
from collections import Counter
from contextlib import redirect_stdout, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from .._paths.formats import STANDARD_STREAM, is_device, output_format, split_name
from .._runtime.errors import FileError, OptionError
from . import flags
from .output import as_flags, on_terminal, print_json, print_table, warn

if TYPE_CHECKING:
    from .._histories.report import Report
    from .._histories.result import Histories, Players

HANDS_PER_BLOCK = 5000
DAY = click.DateTime(["%Y-%m-%d"])
PLOT_SIZE = (8, 4.6)
ALL_IN_COLUMNS = [
    "site",
    "hand",
    "time",
    "player",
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
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--keep", metavar="FOLDER", help="Save the hands there, and read only what is new.")
@click.option("--since", type=DAY, metavar="DATE", help="The first day to show, as 2025-03-01.")
@click.option("--until", type=DAY, metavar="DATE", help="The last day to show.")
@click.option(
    "--player",
    "players",
    metavar="NAME",
    multiple=True,
    help="Whose results to show. Repeat it to sum several names.  [default: the hero]",
)
@click.option(
    "--by",
    type=click.Choice(["month", "site", "player"]),
    help="What to group by.  [default: stake and position]",
)
@click.option("--all-ins", is_flag=True, help="List the player's all-ins, lowest equity first.")
@click.option("--plot", metavar="FILE", help="Draw winnings and all-in expected winnings.")
@click.option(
    "--unit", type=click.Choice(["money", "bb"]), help="The plot's unit.  [default: money]"
)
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
    keep: str | None,
    since: datetime | None,
    until: datetime | None,
    players: tuple[str, ...],
    by: Literal["month", "site", "player"] | None,
    all_ins: bool,
    plot: str | None,
    unit: Literal["money", "bb"] | None,
    output: str | None,
    for_spreadsheet: bool,
    raw: bool,
    workers: int,
    as_json: bool,
) -> None:
    """Show a player's winnings and all-in luck, from poker sites' hand histories.

    A PATH is a file, a folder, a zip or a quoted glob pattern. With --keep and no PATH, it shows
    the saved hands.
    """
    if keep is not None:
        # Parquet takes no allocator of ours, and Arrow's own adds 180 MB to a million hands.
        # Arrow reads this when it is imported, so it comes first.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    from .plot import save_plot

    if output is None and (for_spreadsheet or raw):
        raise OptionError(f"{'--raw' if raw else '--for-spreadsheet'} needs -o FILE")
    if unit and not plot:
        raise OptionError("--unit needs --plot FILE; the report has both units")
    if since and until and since > until:
        raise OptionError("--since is later than --until")
    if not paths and keep is None:
        raise click.UsageError("Give a PATH, or --keep FOLDER.")
    _check_outputs(paths, keep, plot, output, for_spreadsheet)
    found = _read(paths, keep, workers)
    if since or until:
        found = _between(found, since, until)

    player = players or None
    report = _report(found, player, by, needed=bool(player or by or all_ins or plot))
    listed = _all_ins(found, player) if all_ins else None
    if plot:
        save_plot(partial(found.plot, player, unit=unit or "money"), PLOT_SIZE, plot)
    if output:
        _write_seats(found, output, for_spreadsheet, raw)
    with redirect_stdout(sys.stderr if output == STANDARD_STREAM else sys.stdout):
        if as_json:
            _print_as_json(found, report, listed)
        else:
            _print_as_text(found, player, report, listed)


def _check_outputs(
    paths: tuple[str, ...],
    keep: str | None,
    plot: str | None,
    output: str | None,
    for_spreadsheet: bool,
) -> None:
    """Fail before the long work rather than after it."""
    from .._histories.reading import history_files
    from .._histories.saving import SAVED_FILES, has_save
    from .._paths.finding import refuse_overwriting
    from .plot import check_plot

    if plot:
        check_plot(plot)
    if output is not None:
        named = split_name(output)[1]
        if named == "npy" or not (named or is_device(output)):
            raise OptionError(f"{output}: end the name in .csv, .tsv, .jsonl or .parquet")
        output_format(output, None, for_spreadsheet)
        for path in paths:
            inputs = []
            with suppress(FileError):  # reading refuses it, unless --keep has its hands
                inputs = history_files(path, None)
            refuse_overwriting(inputs, [output])
        target = Path(output).resolve()
        is_kept = keep is not None and Path(os.path.expanduser(keep)).resolve() == target.parent
        if target.name in SAVED_FILES and (is_kept or has_save(target.parent)):
            raise OptionError(f"{output}: the saved hands use this file; choose another output")


def _read(paths: tuple[str, ...], keep: str | None, workers: int) -> "Histories":
    from .._histories.keeping import read_and_keep
    from .._histories.reading import read_histories

    if keep is None:
        found = read_histories(paths, workers=workers, progress=on_terminal())
    else:
        found = read_and_keep(paths, keep, workers, on_terminal())
    if not len(found.hands):
        with redirect_stdout(sys.stderr):
            _print_skipped(found)
        raise FileError("found no Omaha hand that could be read")
    return found


def _between(found: "Histories", since: datetime | None, until: datetime | None) -> "Histories":
    import numpy as np

    from .._histories.choosing import days_played

    days = days_played(found.hands)
    first, last = np.array([since or datetime.min, until or datetime.max], "datetime64[D]")
    dated = days[~np.isnat(days)]
    if undated := len(days) - len(dated):
        warn(f"Note: the dates leave out {undated:,} of the hands, which have no time")
    chosen = found.filter((first <= days) & (days <= last))
    if not len(chosen.hands):
        span = f"; they run from {dated.min()} to {dated.max()}" if len(dated) else ""
        raise FileError(f"none of the hands is from those days{span}")
    return chosen


def _write_seats(found: "Histories", output: str, for_spreadsheet: bool, raw: bool) -> None:
    from .._files.formats.writing import write_tables
    from .._histories.seat_rows import blocks_with_hands, with_preflop_named

    blocks = blocks_with_hands(found.seats, found.hands, HANDS_PER_BLOCK)
    if output_format(output, None, for_spreadsheet)[0] in ("csv", "tsv"):
        blocks = map(with_preflop_named, blocks)
    write_tables(blocks, output, for_spreadsheet, raw)


def _report(
    found: "Histories",
    player: "Players",
    by: Literal["month", "site", "player"] | None,
    needed: bool,
) -> "Report | None":
    """Hands that were only watched have no hero, and can still be counted and written."""
    try:
        return found.report(player, by)
    except ValueError as error:
        if needed:
            raise
        warn(f"Note: {as_flags(str(error))}")
        return None


def _all_ins(found: "Histories", player: "Players") -> list[dict[str, Any]]:
    from .._histories.actions import streets_of_last_chips

    seats = found.all_ins(player)
    rows = seats.select(ALL_IN_COLUMNS).to_pylist()
    streets = streets_of_last_chips(found.actions, seats)
    return [row | {"all_in_street": street} for row, street in zip(rows, streets, strict=True)]


def _print_as_text(
    found: "Histories",
    player: "Players",
    report: "Report | None",
    all_ins: list[dict[str, Any]] | None,
) -> None:
    from .._histories.result import count_hands_without

    if report is not None:
        print(report, end="\n\n")
        if others := count_hands_without(found, player):
            who = "this player was" if len(player or ()) < 2 else "these players were"
            print(f"The report leaves out {others:,} of the hands, which {who} not in.")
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
        rows = list(map(_all_in_cells, all_ins))
        if len({row["player"] for row in all_ins}) > 1:
            headings.append("player")
            rows = [[*cells, row["player"]] for cells, row in zip(rows, all_ins, strict=True)]
        print_table(headings, rows, left=(0, 1, 2, 3, 4, 8, 9))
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
