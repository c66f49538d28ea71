"""Options that several commands share."""

from collections.abc import Callable

import click
from click.decorators import FC

from .._cards.deck import BOARD_SIZES, FEWEST_BOARD, HOLE_SIZES, RULES
from .._paths.formats import FORMAT_NAMES, STANDARD_STREAM

hilo = click.option("--hilo", is_flag=True, help="Play high and eight-or-better low.")
rules = click.option(
    "--rules",
    type=click.Choice(RULES),
    default="standard",
    show_default=True,
    help="With no-wheel, A-2-3-4-5 is not a straight.",
)
notation = click.option(
    "--notation",
    type=click.Choice(["generic", "monker"]),
    help="How @FILE is written.  [default: monker for a .rng file, else generic]",
)
board_2 = click.option("--board-2", help="A second board, which plays for half of each pot.")
bets = click.option("--bets", metavar="A,B,...", help="What each player put in, in order.")
pot = click.option("--pot", metavar="AMOUNT", help="Chips in the middle that nobody has to match.")
chip = click.option(
    "--chip", default="1", metavar="AMOUNT", show_default=True, help="The smallest amount."
)
names = click.option("--name", "names", multiple=True, help="Repeat it to name each player.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
seed = click.option("--seed", type=click.IntRange(min=0), help="Make the result repeatable.")
threads = click.option("--threads", type=click.IntRange(min=1), help="[default: all cores]")
output = click.option(
    "-o", "--output", default=STANDARD_STREAM, metavar="OUTPUT", help="[default: stdout]"
)
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMAT_NAMES),
    help="The output's format.  [default: by its extension, or csv]",
)
for_spreadsheet = click.option(
    "--for-spreadsheet", is_flag=True, help="Begin CSV with the byte-order mark that Excel needs."
)
raw = click.option("--raw", is_flag=True, help="Put no apostrophe before CSV cells such as =1+1.")
HOLE_CARDS = click.IntRange(HOLE_SIZES[0], HOLE_SIZES[-1])
BOARD_CARDS = click.IntRange(BOARD_SIZES[0], BOARD_SIZES[-1])


def board(text: str, required: bool = False) -> Callable[[FC], FC]:
    """--board, and --flop for its first three cards. The command gets both as `board`."""

    def keep_flop(context: click.Context, _: click.Parameter, parts: tuple[str, ...]) -> None:
        context.meta["flop"] = parts

    def join(context: click.Context, option: click.Parameter, parts: tuple[str, ...]) -> str:
        flop = context.meta["flop"]
        if required and not (flop or parts):
            raise click.MissingParameter(ctx=context, param=option)
        if flop:
            _check_flop(" ".join(flop))
        return " ".join([*flop, *parts])

    board_option = click.option("--board", multiple=True, help=text, callback=join)
    flop_option = click.option(
        "--flop",
        multiple=True,
        is_eager=True,
        expose_value=False,
        callback=keep_flop,
        help="The same as --board, for three cards.",
    )
    return lambda command: board_option(flop_option(command))


def _check_flop(flop: str) -> None:
    from .._inputs.faults import read_ids

    count = len(read_ids(flop, "the flop"))
    if count != FEWEST_BOARD:
        raise click.UsageError(f"--flop takes three cards, not {count}. Use --board for those.")


def cards(name: str, text: str, required: bool = False) -> Callable[[FC], FC]:
    """An option for cards. Repeats add up, where click would keep only the last."""
    return click.option(
        name,
        multiple=True,
        required=required,
        help=text,
        callback=lambda _, __, parts: " ".join(parts),
    )
