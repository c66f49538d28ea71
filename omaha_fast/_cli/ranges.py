"""`omaha-fast range`."""

import math
import sys
from typing import Any

import click

import omaha_fast as of

from .._cards.deck import DECK_SIZE
from . import flags
from .output import bar, on_terminal, or_null, print_json, print_table
from .players import check_names, range_text

EXAMPLES = 8
LISTED_AT_ONCE = 1 << 18


@click.command("range")
@click.argument("text", metavar="RANGE")
@click.option("--list", "list_all", is_flag=True, help="Print every hand, one a line.")
@flags.cards("--board", "Show how the range hits these three to five cards.")
@flags.cards("--dead", "Cards that are out of the deck.")
@click.option("--versus", metavar="RANGE", help="Add each part's exact equity against this player.")
@click.option("--plot", metavar="FILE", help="Draw how the range hits the board.")
@flags.names
@click.option("--hole-cards", type=flags.HOLE_CARDS, default=4, show_default=True)
@click.option("--hilo", is_flag=True, help="Play hi-lo, and rank percentages by it.")
@flags.rules
@flags.notation
@flags.threads
@flags.as_json
def show_range(
    text: str, list_all: bool, board: str, dead: str, versus: str | None, plot: str | None,
    names: tuple[str, ...], notation: str | None, threads: int | None, as_json: bool, **game: Any,
) -> None:  # fmt: skip
    """Count the hands in a range, or in the file that @FILE names, and show how it hits a board.

    With a board, words are terms: straightflush, quads, fullhouse, flush, straight, set, trips,
    twopair, overpair, toppair, pair, nothing, wrap, oesd, gutshot, nfd, fd and nuts.

    \b
    omaha-fast range 'AA$ds'
    omaha-fast range 15% --board Ts9s4d --versus AA
    """
    from .._ranges.players import FileText

    if not board and (dead or versus is not None or plot is not None):
        raise click.UsageError("--dead, --versus and --plot need a --board.")
    check_names(names, 1 + (versus is not None))
    if plot is not None:
        from .plot import check_plot, draw_breakdown

        check_plot(plot)
    source = range_text(text, notation)
    if notation == "monker" and not text.startswith("@"):
        source = FileText(text, "the range", notation)
    held = of.Range(source, board=board or None, **game)
    if gone := of.format_cards(of.parse_cards(dead)[:, None]).tolist():
        held -= of.Range(f"[{','.join(gone)}]", **game)
    left = DECK_SIZE - len({*of.parse_cards(board), *of.parse_cards(dead)})
    hits = None
    if board and len(held):
        rival = None if versus is None else range_text(versus, notation)
        hits = of.breakdown(
            held, board, dead, versus=rival, threads=threads, progress=on_terminal(), **game
        )
    if plot is not None:
        if hits is None:
            raise ValueError("the range is empty, so there is nothing to draw")
        draw_breakdown(hits, names or [text, *filter(None, [versus])], board, plot)
    if list_all and not as_json:
        _print_hands(held)
    else:
        _print_summary(held, math.comb(left, held.hole_cards), hits, list_all, as_json)


def _print_hands(held: "of.Range") -> None:
    hands, weights = held.hands[::-1], held.weights[::-1]
    for start in range(0, len(hands), LISTED_AT_ONCE):
        part = slice(start, start + LISTED_AT_ONCE)
        named = zip(of.format_cards(hands[part]).tolist(), weights[part].tolist(), strict=True)
        sys.stdout.writelines(
            f"{name}\n" if weight == 1 else f"{name}@{100 * weight:.15g}\n"
            for name, weight in named
        )


def _print_summary(
    held: "of.Range", total: int, hits: "of.Breakdown | None", list_all: bool, as_json: bool
) -> None:
    import numpy as np

    hands, weights = held.hands[::-1], held.weights[::-1]
    spread = np.linspace(0, len(hands) - 1, min(EXAMPLES, len(hands))).astype(int)
    examples, weighted = of.format_cards(hands[spread]).tolist(), float(weights.sum()) / total
    if as_json:
        found = {
            "count": len(held),
            "share": len(held) / total,
            "weighted_share": weighted,
            "examples": examples,
        }
        if list_all:
            found |= {"hands": of.format_cards(hands).tolist(), "weights": weights.tolist()}
        if hits is not None:
            equities: Any = hits.equity and {
                word: or_null(value) for word, value in hits.equity.items()
            }
            found["breakdown"] = vars(hits) | {"equity": equities}
        print_json(found)
        return
    count = f"{len(held):,} hand{'s' * (len(held) != 1)}"
    by_weight = f"; {100 * weighted:.4g}% by weight" if weights.min(initial=1) < 1 else ""
    print(f"{count}, {len(held) / total:.2%} of all {total:,}{by_weight}")
    print(" ".join(examples))
    if hits is not None:
        from .._equity.sweeping.breakdown import word_rows

        rows = [[*row, bar(hits.share.get(row[0], 0))] for row in word_rows(hits)]
        headings = ["", "share", *["equity"] * (hits.equity is not None), ""]
        print()
        print_table(headings, rows, left=(0, len(headings) - 1))
