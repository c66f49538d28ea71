"""The one call that scores files."""

import codecs
import os
import time
from collections.abc import Iterable
from decimal import Decimal

from .._cards.deck import MOST_PLAYERS
from .._lookup.game import check_hole_cards, read_game
from .._pots.amounts import read_chip
from .._runtime.checks import check_choice
from .._runtime.errors import OptionError, quoted
from .._runtime.threads import thread_count
from .inputs import find_inputs
from .options import Options
from .parts import leftover_notes, plan_parts, score_parts
from .paths import is_folder, output_format
from .streaming import refuse_overwriting, score_files
from .summary import FileSummary

PathLike = str | os.PathLike[str]


def evaluate_file(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    hole: str | Iterable[str] = (),
    board: str | None = None,
    board_2: str | None = None,
    bet: str | Iterable[str] = (),
    chip: str | float | Decimal = 1,
    hilo: bool = False,
    describe: bool = False,
    equity: bool = False,
    rules: str = "standard",
    on_error: str = "stop",
    hole_cards: int | None = None,
    encoding: str | None = None,
    format: str | None = None,
    for_spreadsheet: bool = False,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> FileSummary:
    """Copy files of hands to `output` with their scores added, as `omaha-fast eval` does.

    `inputs` are files, folders or glob patterns; "-" is stdin or stdout. An `output` that is a
    folder, or ends in a slash, gets one file for each input. `hole` and `board` name columns;
    several `hole` columns make a showdown, and a `bet` column for each adds its payout. A bad row
    raises `FileError` unless `on_error` is "keep". docs/files.md has the rest.
    """
    started = time.perf_counter()
    seats, bets = (tuple(map(str, [x] if isinstance(x, str | int) else x)) for x in (hole, bet))
    board, board_2 = (None if name is None else str(name) for name in (board, board_2))
    game, describe, equity = read_game(hilo, rules), bool(describe), bool(equity)
    options = Options(
        seats, board, game, describe, equity, on_error, hole_cards, encoding, bool(for_spreadsheet),
        bets, str(read_chip(chip)), board_2,
    )  # fmt: skip
    _check(options)
    threads, output = thread_count(threads), os.fspath(output)
    if scheduler is not None and not is_folder(output):
        raise OptionError("a scheduler needs a folder as the output, such as out/")
    if is_folder(output) and for_spreadsheet:
        format = format or "csv"
    if format is not None or not is_folder(output):
        output_format("" if is_folder(output) else output, format, for_spreadsheet)
    given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    names = [os.fspath(name) for name in given]
    found = find_inputs(names, output)
    if is_folder(output):
        parts = plan_parts(found, output, format, options, any(map(os.path.isdir, names)))
        summary = score_parts(parts, scheduler, threads, progress)
        summary.notes += leftover_notes(output, parts)
    else:
        refuse_overwriting(found, [output])
        summary = score_files(found, output, format, options, threads, progress)
    summary.seconds = time.perf_counter() - started
    return summary


def _check(options: Options) -> None:
    check_choice("on_error", options.on_error, ("stop", "keep"))
    for name, wanted in (
        ("equity", options.equity),
        ("`bet=`", options.bet),
        ("`board_2=`", options.board_2),
    ):
        if wanted and len(options.hole) < 2:
            raise OptionError(f"{name} needs a `hole=` column for each of two or more seats")
    if len(options.bet) not in (0, len(options.hole)):
        seats, bets = len(options.hole), len(options.bet)
        raise OptionError(f"give a `bet=` column for each of the {seats} seats, not {bets}")
    if options.board == "" and not options.equity:
        raise OptionError("only equity can do without a board; name its column with `board=`")
    if len(options.hole) > MOST_PLAYERS:
        raise OptionError(f"a table has at most {MOST_PLAYERS} seats, not {len(options.hole)}")
    if options.hole_cards is not None:
        check_hole_cards(options.hole_cards)
    if options.encoding is not None:
        try:
            "".encode(codecs.lookup(options.encoding).name)
        except LookupError:
            raise OptionError(f"{quoted(options.encoding)} is not a text encoding") from None
