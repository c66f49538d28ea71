"""`omaha-fast hand`."""

from typing import Any

import click

import omaha_fast as of

from .._cards.deck import FULL_BOARD, HOLE_SIZES
from . import flags
from .output import print_json, print_table


@click.command()
@click.argument("hands", nargs=-1, required=True)
@flags.cards("--board", "Three to five cards.", required=True)
@flags.hilo
@flags.rules
@flags.as_json
def hand(hands: tuple[str, ...], board: str, hilo: bool, rules: str, as_json: bool) -> None:
    """Show each player's best five cards and share of the pot.

    \b
    omaha-fast hand AsKsQd2c 9h9d3c4c --board 5s6sTdJdQc
    """
    import numpy as np

    if all(len(text.strip()) <= 3 for text in hands):  # one hand, typed without quotes
        if len(hands) > HOLE_SIZES[0] and len(of.parse_cards(board)) < FULL_BOARD:
            raise click.UsageError(
                f"{hands[-1]} could be in the hand or the board: "
                "write each without spaces, or in quotes."
            )
        hands = (" ".join(hands),)
    result = of.showdown(np.array(hands, dtype=object), board, hilo=hilo, rules=rules)
    players = []
    for seat, cards in enumerate(hands):
        player: dict[str, Any] = {
            "hand": of.format_cards(cards),
            "best_five": of.format_cards(of.best_five(cards, board, rules=rules)),
            "description": of.describe(result.high[seat], rules=rules),
            "score": int(result.high[seat]),
        }
        if result.low is not None:
            player["low"] = of.describe_low(result.low[seat])
            player["low_five"] = of.format_cards(of.best_five(cards, board, low=True))
        players.append(player | {"share": float(result.shares[seat])})
    if as_json:
        print_json({"board": of.format_cards(board), "players": players})
        return
    rows = [
        [f"{value:.1%}" if key == "share" else str(value or "-") for key, value in player.items()]
        for player in players
    ]
    print_table([key.replace("_", " ") for key in players[0]], rows, left=(0, 1, 2))
