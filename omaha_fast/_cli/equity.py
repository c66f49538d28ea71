"""`omaha-fast equity`."""

import math
import re
from typing import Any

import click

import omaha_fast as of

from . import flags
from .output import bar, on_terminal, print_json, print_table


def _range_text(argument: str, notation: str | None) -> str:
    """The argument itself, or the contents of the file that @FILE names."""
    if not argument.startswith("@"):
        return argument
    from .._ranges.notation.files import file_text

    return file_text(argument[1:], notation)


@click.command()
@click.argument("players", nargs=-1, required=True)
@flags.cards("--board", "Up to five cards.")
@flags.cards("--dead", "Cards that are out of the deck.")
@flags.hilo
@flags.rules
@click.option("--hole-cards", type=flags.HOLE_CARDS, help="[default: as the hands given, or 4]")
@click.option("--exact", is_flag=True, help="Count every deal, even if that takes a while.")
@click.option("--trials", type=click.IntRange(min=1), help="Sample this many deals.")
@click.option("--outs", is_flag=True, help="Show who leads after each next card.")
@click.option("--plot", metavar="FILE", help="Draw two players' equity curves.")
@flags.notation
@flags.seed
@flags.threads
@flags.as_json
def equity(
    players: tuple[str, ...], exact: bool, trials: int | None, outs: bool, plot: str | None,
    notation: str | None, as_json: bool, **options: Any,
) -> None:  # fmt: skip
    """Compute each player's share of the pot.

    A player is a hand, part of one, '*', a range, or @FILE for a range in a file. The answer is
    exact if that takes about a second, and sampled otherwise.

    \b
    omaha-fast equity AsAhKsKh 'QQ$ds' --board Qs7d2h
    """
    from .._cards.spelling import CARD_PATTERN

    if exact and trials:
        raise click.UsageError("Give --exact or --trials, not both.")
    if len(players) < 2:
        raise click.UsageError("Give at least two players.")
    for player in players:
        if re.fullmatch(CARD_PATTERN, player):
            raise click.UsageError(
                f"{player} stands alone: write a hand or board without spaces, or in quotes. "
                f"For a player with just this card known, write '{player}*'."
            )
    if plot is not None and len(players) != 2:
        raise click.UsageError("--plot is for two players.")
    if plot is not None:
        from .plot import check_plot, draw_curves

        check_plot(plot)
    texts = [_range_text(player, notation) for player in players]
    by_card = None
    if outs:
        shared = {name: options[name] for name in ("board", "dead", "hilo", "rules")}
        by_card = of.equity_by_card(texts, **shared)
        if options["hole_cards"] not in (None, len(of.parse_cards(texts[0]))):
            raise click.UsageError(f"--outs needs all {options['hole_cards']} cards of each hand.")
    if plot is not None:  # first, as it refuses the widest ranges
        curves = of.equity_by_hand(texts, **options, progress=on_terminal())
    method: dict[str, Any] = (
        {"method": "sample", "trials": trials}
        if trials
        else {"method": "exact" if exact else "auto"}
    )
    result = of.equity(texts, **method, **options, progress=on_terminal())
    if plot is not None:
        draw_curves(curves, options["board"], plot)
    (_print_json if as_json else _print_tables)(result, by_card)


def _print_json(result: "of.Equity", by_card: dict[str, Any] | None) -> None:
    names = ["equity", "win", "tie", "stderr", "high_win", "high_tie", "low_win", "low_tie"]
    columns = {
        name: values.tolist() for name in names if (values := getattr(result, name)) is not None
    }
    players = [
        {"player": player, "combos": result.combos[seat]}
        | {
            name: None if math.isnan(values[seat]) else values[seat]
            for name, values in columns.items()
        }
        for seat, player in enumerate(result.players)
    ]
    outs = (
        {} if by_card is None else {"outs": {card: row.tolist() for card, row in by_card.items()}}
    )
    print_json({"exact": result.exact, "deals": result.deals, "players": players, **outs})


def _print_tables(result: "of.Equity", by_card: dict[str, Any] | None) -> None:
    from .._equity.result import chance_columns, how_found, short_label

    columns, labels = chance_columns(result), list(map(short_label, result.players))
    rows = [
        [
            label,
            f"{result.combos[seat]:,}",
            *(f"{values[seat]:.2%}" for values in columns.values()),
            bar(result.equity[seat]),
        ]
        for seat, label in enumerate(labels)
    ]
    print_table(["player", "hands", *columns, ""], rows, left=(0, len(columns) + 2))
    print(how_found(result))
    if by_card is not None:
        rows = []
        for card, equities in by_card.items():
            leaders = [
                label
                for label, share in zip(labels, equities, strict=True)
                if share == equities.max()
            ]
            rows.append([card, *(f"{share:.1%}" for share in equities), " = ".join(leaders)])
        print()
        print_table(["next card", *labels, "leader"], rows, left=(0, len(labels) + 1))
        for label in labels:
            cards = [row[0] for row in rows if row[-1] == label]
            print(f"{label} leads after {len(cards)} of {len(rows)} cards")
