"""`omaha-fast bench`, `verify` and `warm-up`."""

import sys

import click

import omaha_fast as of

from .._runtime.progress import announce_compiling
from . import flags
from .output import on_terminal, print_json, print_table, warn


@click.command()
@click.option("--deals", type=click.IntRange(min=1000), default=4_000_000, show_default=True)
@flags.as_json
def bench(deals: int, as_json: bool) -> None:
    """Time scoring on this machine, beside whichever peers are installed."""
    from .bench.scoring import race_scoring
    from .bench.timing import vector_bits

    entries = race_scoring(deals, on_terminal())
    if as_json:
        print_json([entry._asdict() | {"vector_bits": vector_bits()} for entry in entries])
        return
    rows = [
        [
            entry.name,
            f"{entry.deals:,}",
            f"{entry.nanoseconds:,.1f}",
            f"{1e9 / entry.nanoseconds:,.0f}",
            f"{entry.nanoseconds / entries[0].nanoseconds:,.2f}x",
        ]
        for entry in entries
    ]
    print_table(
        [f"With {vector_bits()}-bit vectors", "deals", "ns a deal", "deals a second", "time"], rows
    )
    print("Medians of runs taken in turns, on one thread unless it says otherwise.")


@click.command()
@flags.threads
@flags.as_json
def verify(threads: int | None, as_json: bool) -> None:
    """Check the tables, and recount all 463,563,500,400 deals through them."""
    from .._scoring.verify import PUBLISHED, check_tables, recount

    tables = check_tables()
    counted = recount(threads, on_terminal())
    if as_json:
        print_json(
            {
                "ok": counted == PUBLISHED,
                "tables": tables,
                "counted": counted,
                "published": PUBLISHED,
            }
        )
    else:
        print(f"{tables} tables match their checksums.")
        rows = [
            [name, f"{counted[name]:,}", f"{count:,}", "ok" if counted[name] == count else "WRONG"]
            for name, count in PUBLISHED.items()
        ]
        print_table(["best hand", "counted", "published", ""], rows)
    if counted != PUBLISHED:
        warn("Error: the counts differ from the published ones")
        sys.exit(1)


@click.command("warm-up")
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="Processes that compile. The default is one for each core, up to eight.",
)
def warm_up(workers: int | None) -> None:
    """Compile every kernel now, so that no later command or call waits for one."""
    announce_compiling(False)
    of.warm_up(progress=on_terminal(), workers=workers)
    warn("Every kernel is compiled.")
