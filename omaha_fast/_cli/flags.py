"""Options that several commands share."""

from collections.abc import Callable

import click
from click.decorators import FC

from .._cards.deck import BOARD_SIZES, HOLE_SIZES, RULES
from .._files.paths import FORMAT_NAMES, STANDARD_STREAM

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
HOLE_CARDS = click.IntRange(HOLE_SIZES[0], HOLE_SIZES[-1])
BOARD_CARDS = click.IntRange(BOARD_SIZES[0], BOARD_SIZES[-1])


def cards(name: str, text: str, required: bool = False) -> Callable[[FC], FC]:
    """An option for cards. Repeats add up, where click would keep only the last."""
    return click.option(
        name,
        multiple=True,
        required=required,
        help=text,
        callback=lambda _, __, parts: " ".join(parts),
    )
