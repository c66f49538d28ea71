"""`omaha-fast range`."""

import math
import sys
from typing import Any

import click

import omaha_fast as of

from .._cards.deck import DECK_SIZE
from . import flags
from .equity import method_options
from .output import bar, on_terminal, or_null, print_json, print_table
from .players import check_names, range_text

EXAMPLES = 8
LISTED_AT_ONCE = 1 << 18


@click.command("range")
@click.argument("text", metavar="RANGE")
@click.option("--list", "list_all", is_flag=True, help="Print every hand, one a line.")
@flags.board("Show how the range hits these three to five cards.")
@flags.cards("--dead", "Cards that are out of the deck.")
@click.option(
    "--versus",
    metavar="RANGE",
    multiple=True,
    help="Add each part's equity against this player. Repeat it for more rivals.",
)
@click.option("--exact", is_flag=True, help="Count every deal.  [default: for one rival]")
@click.option("--trials", type=click.IntRange(min=1), help="Sample this many deals.")
@click.option("--plot", metavar="FILE", help="Draw how the range hits the board.")
@flags.names
@click.option("--hole-cards", type=flags.HOLE_CARDS, default=4, show_default=True)
@click.option("--hilo", is_flag=True, help="Play hi-lo, and rank percentages by it.")
@flags.rules
@flags.notation
@flags.seed
@flags.threads
@flags.as_json
def show_range(
    text: str,
    list_all: bool,
    board: str,
    dead: str,
    versus: tuple[str, ...],
    exact: bool,
    trials: int | None,
    seed: int | None,
    plot: str | None,
    names: tuple[str, ...],
    notation: str | None,
    threads: int | None,
    as_json: bool,
    **game: Any,
) -> None:
    """Count the hands in a range, or in the file that @FILE names, and show how it hits a board.

    With a board, words are terms: straightflush, quads, fullhouse, flush, straight, set, trips,
    twopair, overpair, toppair, pair, nothing, wrap, oesd, gutshot, nfd, fd, bdfd, nuts, topset,
    toptwo, nutflush, nutstraight, low, nutlow, lowdraw and nutlowdraw.

    \b
    omaha-fast range 'AA$ds'
    omaha-fast range 15% --board Ts9s4d --versus AA
    """
    from .._ranges.notation.file_text import FileText

    if not board and (dead or versus or plot is not None):
        raise click.UsageError("--dead, --versus and --plot need a --board.")
    if not versus and (exact or trials or seed is not None):
        raise click.UsageError("--exact, --trials and --seed need a --versus.")
    method = method_options(exact, trials)
    check_names(names, 1 + len(versus))
    if plot is not None:
        from .plot import check_plot, save_plot

        check_plot(plot)
    source = range_text(text, notation)
    if notation == "monker" and not text.startswith("@"):
        source = FileText(text, "the range", notation)
    held = of.Range(source, board=board or None, **game)
    if gone := _named(of.parse_cards(dead)[:, None]):
        held -= of.Range(f"[{','.join(gone)}]", **game)
    left = DECK_SIZE - len({*of.parse_cards(board), *of.parse_cards(dead)})
    hits = None
    if board and len(held):
        hits = of.breakdown(
            held,
            board,
            dead,
            versus=_rivals(versus, notation),
            names=names or [text, *versus],
            seed=seed,
            threads=threads,
            progress=on_terminal(),
            **method,
            **game,
        )
    if plot is not None:
        from .._studies.breakdown.result import plot_size

        if hits is None:
            raise ValueError("the range is empty, so there is nothing to draw")
        save_plot(hits.plot, plot_size(hits), plot)
    if list_all and not as_json:
        _print_hands(held)
    else:
        _print_summary(held, math.comb(left, held.hole_cards), hits, list_all, as_json)


def _rivals(versus: tuple[str, ...], notation: str | None) -> Any:
    """Known cards go as ids, since a list of single cards would be one hand."""
    from .._ranges.players import known_cards

    texts = [range_text(text, notation) for text in versus]
    if len(texts) < 2:
        return texts[0] if texts else None
    return [of.parse_cards(text) if known_cards(text) else text for text in texts]


def _named(hands: Any) -> list[str]:
    import numpy as np

    return np.asarray(of.format_cards(hands)).tolist()


def _print_hands(held: "of.Range") -> None:
    hands, weights = held.hands[::-1], held.weights[::-1]
    for start in range(0, len(hands), LISTED_AT_ONCE):
        part = slice(start, start + LISTED_AT_ONCE)
        named = zip(_named(hands[part]), weights[part].tolist(), strict=True)
        sys.stdout.writelines(f"{name}{_weight_text(weight)}\n" for name, weight in named)


def _weight_text(weight: float) -> str:
    """Without its %, a weight of under 1% could be read as a fraction."""
    return "" if weight == 1 else f"@{100 * weight:.15g}{'%' * (weight < 0.01)}"


def _print_summary(
    held: "of.Range", total: int, hits: "of.Breakdown | None", list_all: bool, as_json: bool
) -> None:
    import numpy as np

    hands, weights = held.hands[::-1], held.weights[::-1]
    spread = np.linspace(0, len(hands) - 1, min(EXAMPLES, len(hands))).astype(int)
    examples, weighted = _named(hands[spread]), float(weights.sum()) / total
    if as_json:
        found = {
            "count": len(held),
            "share": len(held) / total,
            "weighted_share": weighted,
            "examples": examples,
        }
        if list_all:
            found |= {"hands": _named(hands), "weights": weights.tolist()}
        if hits is not None:
            found["breakdown"] = _as_json(hits)
        print_json(found)
        return
    count = f"{len(held):,} hand{'s' * (len(held) != 1)}"
    by_weight = f"; {100 * weighted:.4g}% by weight" if weights.min(initial=1) < 1 else ""
    print(f"{count}, {len(held) / total:.2%} of all {total:,}{by_weight}")
    print(" ".join(examples))
    if hits is not None:
        _print_breakdown(hits)


def _print_breakdown(hits: "of.Breakdown") -> None:
    from .._studies.breakdown.result import word_table

    headings, *rows = word_table(hits)
    with_bars = [[*row, bar(hits.share.get(row[0], 0))] for row in rows]
    print()
    print_table([*headings, ""], with_bars, left=(0, len(headings)))


def _as_json(hits: "of.Breakdown") -> dict[str, Any]:
    def without_nan(value: Any) -> Any:
        if isinstance(value, dict):
            return {word: or_null(number) for word, number in value.items()}
        return or_null(value) if isinstance(value, float) else value

    return {name: without_nan(value) for name, value in vars(hits).items()}
