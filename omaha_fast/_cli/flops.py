"""`omaha-fast flops`."""

import re
from itertools import dropwhile
from pathlib import Path
from typing import Any

import click

import omaha_fast as of

from .._paths.formats import STANDARD_STREAM, is_device, output_format, split_name
from .._runtime.errors import CardError, FileError, OptionError
from . import flags
from .equity import method_options
from .output import on_terminal, print_json, print_table
from .players import check_names, range_text

LARGEST_LIST = 1 << 20  # bytes; all 22,100 flops take a sixth of it
BETWEEN_CARDS = re.compile(r"""[\s,;|"'\[\]]+""")
HEADER = re.compile(r"flops?|boards?|(?:(?:flop|board|card|c) ?_?[0-3] ?){3}")
A_WORD = re.compile(r"(?=[a-z]{4})[a-z]*[eiou]")  # no card has these vowels
# Two cards; or three, of which each has its rank or its suit right, as in K72r and Qs7x2h.
LIKE_A_FLOP = re.compile(
    r"(?:(?:10|[2-9tjqka])[cdhs♣♦♥♠] ?){2}"
    r"|\b(?:(?:(?:10|[2-9tjqka])[a-z♣♦♥♠]?|\w[cdhs]) ?){3}(?:r|tt|m|s+)?(?!\w)"
)


@click.command()
@click.argument("players", nargs=-1, required=True)
@click.option("--flops", "listed", metavar="FILE", help="Study only these: a flop on each line.")
@flags.names
@flags.cards("--dead", "Cards that are out of the deck.")
@flags.hilo
@flags.rules
@click.option("--hole-cards", type=flags.HOLE_CARDS, help="[default: as the hands given, or 4]")
@click.option("--exact", is_flag=True, help="Count every deal, even if that takes a while.")
@click.option("--trials", type=click.IntRange(min=1), help="Sample this many deals on each flop.")
@click.option("--plot", metavar="FILE", help="Draw how often each player flops each equity.")
@click.option("-o", "--output", metavar="FILE", help="Write a row for each flop.")
@flags.notation
@flags.seed
@flags.threads
@flags.as_json
def flops(
    players: tuple[str, ...],
    listed: str | None,
    names: tuple[str, ...],
    exact: bool,
    trials: int | None,
    plot: str | None,
    output: str | None,
    notation: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Compute equity on every flop, and sum it up by texture.

    A player is a hand, part of one, '*', a range, or @FILE for a range in a file.

    \b
    omaha-fast flops AA 15% --plot flops.png -o flops.csv
    """
    from .._paths.finding import refuse_overwriting
    from .._studies.flops.result import how_found, texture_table
    from .plot import check_plot, save_plot

    options |= method_options(exact, trials)
    if len(players) < 2:
        raise click.UsageError("Give at least two players.")
    if as_json and output == STANDARD_STREAM:
        raise click.UsageError("--json and -o - would both go to stdout.")
    check_names(names, len(players))
    if plot is not None:
        check_plot(plot)
    if output is not None:
        if not (split_name(output)[1] or is_device(output)):
            raise OptionError(f"{output}: end the name in .csv, .tsv, .jsonl, .parquet or .npy")
        output_format(output)
    inputs = [text[1:] for text in players if text.startswith("@")] + ([listed] if listed else [])
    texts = [range_text(player, notation) for player in players]
    lines = None if listed is None else _read_list(listed)
    refuse_overwriting(inputs, [path for path in (plot, output) if path is not None])

    study = _study(texts, listed, lines, names or players, options)
    if plot is not None:
        save_plot(study.plot, (7, 4.4), plot)
    if output is not None:
        _write_rows(study, output)
    if as_json:
        _print_json(study)
    elif output != STANDARD_STREAM:
        headings, *rows = texture_table(study)
        print_table(headings, rows)
        print(how_found(study))


def _read_list(path: str) -> dict[int, str]:
    """Each flop by its line number. Titles above the first are left out."""
    from .._runtime.encoding import text_of_file

    with Path(path).open("rb") as file:
        content = file.read(LARGEST_LIST + 1)
    if len(content) > LARGEST_LIST:
        raise FileError(f"{path}: a list of flops may have at most 1 MiB", path)
    numbered = enumerate(text_of_file(content).splitlines(), start=1)
    cells = ((number, BETWEEN_CARDS.sub(" ", line).strip()) for number, line in numbered)
    filled = [(number, line) for number, line in cells if line]
    lines = dict(dropwhile(lambda entry: _is_title(entry[1].lower()), filled))
    if not lines:
        raise FileError(f"{path}: found no flop; write one on each line, as Qs7d2h", path)
    return lines


def _is_title(line: str) -> bool:
    """A title has a real word, and nothing that may be a mistyped flop."""
    if line.startswith("#") or HEADER.fullmatch(line):
        return True
    return bool(A_WORD.search(line)) and not LIKE_A_FLOP.search(line)


def _study(
    players: list[str],
    path: str | None,
    lines: dict[int, str] | None,
    names: tuple[str, ...],
    options: dict[str, Any],
) -> "of.FlopEquities":
    listed = None if lines is None else list(lines.values())
    try:
        return of.equity_by_flop(
            players, flops=listed, names=names, progress=on_terminal(), **options
        )
    except CardError as error:
        if lines is None or not isinstance(error.row, int):
            raise
        cause = f"{error.cause}. Each line must hold one flop, and nothing else"
        if error.row == 0:
            cause += "; if this line is a title, begin it with #"
        raise FileError(f"{path}, line {list(lines)[error.row]}: {cause}", path) from None


def _write_rows(study: "of.FlopEquities", path: str) -> None:
    import pyarrow as pa

    from .._files.formats.writing import write_tables
    from .._studies.flops.result import flop_columns

    write_tables([pa.table(flop_columns(study))], path)


def _print_json(study: "of.FlopEquities") -> None:
    from .._studies.flops.result import textures

    by_texture = {
        kind.name: {"chance": kind.chance, "equity": kind.equity.tolist()}
        for kind in textures(study)
    }
    found = {"exact": study.exact, "flops": len(study.flops), "players": study.players}
    print_json({**found, "textures": by_texture})
