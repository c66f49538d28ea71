"""`omaha-fast equity`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import click

import omaha_fast as of

from .._runtime.errors import quoted
from . import flags
from .output import bar, on_terminal, or_null, print_json, print_table
from .outs import print_outs
from .players import NO_HAND, check_names, range_text, read_amounts

Chips = list[tuple[Decimal, float]]  # each seat's bet and expected payout


@click.command()
@click.argument("players", nargs=-1, required=True)
@flags.cards("--board", "Up to five cards.")
@flags.board_2
@flags.bets
@flags.chip
@flags.names
@flags.cards("--dead", "Cards that are out of the deck.")
@flags.hilo
@flags.rules
@click.option("--hole-cards", type=flags.HOLE_CARDS, help="[default: as the hands given, or 4]")
@click.option("--exact", is_flag=True, help="Count every deal, even if that takes a while.")
@click.option("--trials", type=click.IntRange(min=1), help="Sample this many deals.")
@click.option("--outs", is_flag=True, help="Show how each next card changes the equity.")
@click.option("--plot", metavar="FILE", help="Draw two players' equity curves.")
@flags.notation
@flags.seed
@flags.threads
@flags.as_json
def equity(
    players: tuple[str, ...], exact: bool, trials: int | None, outs: bool, plot: str | None,
    board_2: str | None, bets: str | None, chip: str, names: tuple[str, ...],
    notation: str | None, as_json: bool, **options: Any,
) -> None:  # fmt: skip
    """Compute each player's share of the pot.

    A player is a hand, part of one, '*', a range, or @FILE for a range in a file. The answer is
    exact if that takes about a second, and sampled otherwise. With --bets the players are whole
    hands, or - for one that folded, and each gets their exact expected payout.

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
    if board_2 is not None and (outs or plot is not None):
        raise click.UsageError("--outs and --plot are for one board.")
    if plot is not None and len(players) != 2:
        raise click.UsageError("--plot is for two players.")
    if plot is not None:
        from .plot import check_plot, draw_curves

        check_plot(plot)
    check_names(names, len(players))
    seated = [seat for seat, text in enumerate(players) if bets is None or text not in NO_HAND]
    texts = [range_text(players[seat], notation) for seat in seated]
    options["progress"] = on_terminal()
    unseeded = {name: value for name, value in options.items() if name != "seed"}
    more_boards = [] if board_2 is None else [board_2]

    chips = None if bets is None else _expected(players, bets, chip, more_boards, **unseeded)
    by_card = of.equity_by_card(texts, **unseeded) if outs else None
    method: dict[str, Any] = {"method": "exact" if exact or (outs and not trials) else "auto"}
    if trials:
        method = {"method": "sample", "trials": trials}
    result = of.equity(texts, **method, **options, more_boards=more_boards)
    shown = [text if text.startswith("@") else "" for text in players]
    labels = [
        (names or shown)[seat] or own for seat, own in zip(seated, result.players, strict=True)
    ]
    if plot is not None:
        curves = of.equity_by_hand(texts, **options, names=labels)
        draw_curves(curves, result.combos, options["board"], plot)

    if as_json:
        _print_json(result, seated, names, by_card, chips)
        return
    _print_equities(result, labels)
    if chips is not None:
        rows = zip(names or players, chips, strict=True)
        print()
        print_table(
            ["player", "bet", "expected", "net"],
            [
                [label, f"{bet:,}", f"{value:,.2f}", f"{value - float(bet):+,.2f}"]
                for label, (bet, value) in rows
            ],
        )
    if by_card is not None:
        print_outs(by_card, result.equity, labels)


def _expected(
    players: Sequence[str], bets: str, chip: str, more_boards: list[str], board: str,
    hole_cards: int | None, **options: Any,
) -> Chips:  # fmt: skip
    import numpy as np

    from .._ranges.players import lists_cards

    for player in players:
        if player not in NO_HAND and not lists_cards(player):
            raise click.UsageError(f"--bets needs whole hands, and {quoted(player)} is not one.")
    chips, worth = read_amounts(bets, chip, len(players))
    hands = np.array(["" if text in NO_HAND else text for text in players], dtype=object)
    values = of.expected_payouts(hands, board, chips, more_boards=more_boards, **options)
    return [
        (bet * worth, value * float(worth))
        for bet, value in zip(chips, values.tolist(), strict=True)
    ]


def _print_json(
    result: "of.Equity", seated: list[int], names: Sequence[str], by_card: dict[str, Any] | None,
    chips: Chips | None,
) -> None:  # fmt: skip
    keys = ["equity", "win", "tie", "stderr", "high_win", "high_tie", "low_win", "low_tie"]
    columns = {key: values.tolist() for key in keys if (values := getattr(result, key)) is not None}
    folded = {"player": None, "combos": 0} | dict.fromkeys(columns, 0)
    players: list[dict[str, Any]] = [dict(folded) for _ in chips or seated]
    for number, seat in enumerate(seated):
        players[seat] = {"player": result.players[number], "combos": result.combos[number]}
        players[seat] |= {key: or_null(values[number]) for key, values in columns.items()}
    for player, name in zip(players, names, strict=False):
        player["name"] = name
    for player, (bet, expected) in zip(players, chips or (), strict=False):
        player |= {"bet": bet, "expected": expected}
    found = {"exact": result.exact, "deals": result.deals, "players": players}
    if by_card is not None:
        found["outs"] = {
            card: [row[seated.index(seat)] if seat in seated else 0 for seat in range(len(players))]
            for card, row in by_card.items()
        }
    print_json(found)


def _print_equities(result: "of.Equity", labels: list[str]) -> None:
    from .._equity.result import chance_columns, how_found, short_label

    columns = chance_columns(result)
    rows = [
        [
            short_label(label),
            f"{result.combos[seat]:,}",
            *(f"{values[seat]:.2%}" for values in columns.values()),
            bar(result.equity[seat]),
        ]
        for seat, label in enumerate(labels)
    ]
    print_table(["player", "hands", *columns, ""], rows, left=(0, len(columns) + 2))
    print(how_found(result))
