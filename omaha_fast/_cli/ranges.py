"""`omaha-fast range`."""

import math
import sys

import click

import omaha_fast as of

from .._cards.deck import DECK_SIZE
from . import flags
from .output import print_json

EXAMPLES = 8
LISTED_AT_ONCE = 1 << 18


@click.command("range")
@click.argument("text", metavar="RANGE")
@click.option("--list", "list_all", is_flag=True, help="Print every hand, one a line.")
@click.option("--hole-cards", type=flags.HOLE_CARDS, default=4, show_default=True)
@click.option("--hilo", is_flag=True, help="Rank percentages by hi-lo equity.")
@flags.notation
@flags.as_json
def show_range(
    text: str, list_all: bool, hole_cards: int, hilo: bool, notation: str | None, as_json: bool
) -> None:
    """Count the hands in a range, or in the file that @FILE names.

    \b
    omaha-fast range 'AA$ds'
    """
    import numpy as np

    from .._ranges.players import FileText

    if text.startswith("@"):
        held = of.Range.from_file(text[1:], hole_cards=hole_cards, hilo=hilo, notation=notation)
    elif notation == "monker":
        held = of.Range(FileText(text, "the range", notation), hole_cards=hole_cards, hilo=hilo)
    else:
        held = of.Range(text, hole_cards=hole_cards, hilo=hilo)
    hands, weights, total = held.hands[::-1], held.weights[::-1], math.comb(DECK_SIZE, hole_cards)
    if list_all and not as_json:
        for start in range(0, len(hands), LISTED_AT_ONCE):
            part = slice(start, start + LISTED_AT_ONCE)
            named = zip(of.format_cards(hands[part]).tolist(), weights[part].tolist(), strict=True)
            sys.stdout.writelines(
                f"{name}\n" if weight == 1 else f"{name}@{100 * weight:.15g}\n"
                for name, weight in named
            )
        return
    spread = np.linspace(0, len(hands) - 1, min(EXAMPLES, len(hands))).astype(int)
    examples = of.format_cards(hands[spread]).tolist()
    weighted = float(weights.sum()) / total
    if as_json:
        listed = (
            {"hands": of.format_cards(hands).tolist(), "weights": weights.tolist()}
            if list_all
            else {}
        )
        shares = {"share": len(held) / total, "weighted_share": weighted}
        print_json({"count": len(held), **shares, "examples": examples, **listed})
    else:
        count = f"{len(held):,} hand{'s' * (len(held) != 1)}"
        by_weight = f"; {100 * weighted:.4g}% by weight" if weights.min(initial=1) < 1 else ""
        print(f"{count}, {len(held) / total:.2%} of all {total:,}{by_weight}")
        print(" ".join(examples))
