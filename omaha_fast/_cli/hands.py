"""`omaha-fast hand`."""

from typing import Any

import click

import omaha_fast as of

from .._cards.deck import FULL_BOARD, HOLE_SIZES
from . import flags
from .output import print_json, print_table, printable
from .players import NO_HAND, check_names, read_amounts

OUTS = "straight_outs", "flush_outs", "nut_outs"
LEFT = {"name", "hand", "best_five", "description", "made_hand", "draws", "low_five"}


@click.command()
@click.argument("hands", nargs=-1, required=True)
@flags.cards("--board", "Three to five cards.", required=True)
@flags.board_2
@flags.bets
@flags.chip
@flags.names
@flags.hilo
@flags.rules
@flags.as_json
def hand(
    hands: tuple[str, ...], board: str, board_2: str | None, bets: str | None, chip: str,
    names: tuple[str, ...], as_json: bool, **game: Any,
) -> None:  # fmt: skip
    """Show what each player has, and their share of the pot as the cards lie.

    Before the river it shows draws and outs too. Write - for a player who folded. With --bets the
    players sit from the left of the button.

    \b
    omaha-fast hand AsKsQd2c 9h9d3c4c --board 5s6sTdJdQc
    """
    import numpy as np

    if all(1 < len(text.strip()) <= 3 for text in hands):  # one hand, typed without quotes
        if len(hands) > HOLE_SIZES[0] and len(of.parse_cards(board)) < FULL_BOARD:
            raise click.UsageError(
                f"{hands[-1]} could be in the hand or the board: "
                "write each without spaces, or in quotes."
            )
        hands = (" ".join(hands),)
    check_names(names, len(hands))
    boards, seats = [board] if board_2 is None else [board, board_2], np.array(hands, dtype=object)
    table = {"folded": [text in NO_HAND for text in hands], "more_boards": boards[1:], **game}
    pot: list[dict[str, Any]] = [
        {"share": share} for share in of.showdown(seats, board, **table).shares.tolist()
    ]
    if bets is not None:
        chips, worth = read_amounts(bets, chip, len(hands))
        paid = of.payouts(seats, board, chips, **table).tolist()
        for player, bet, payout in zip(pot, chips, paid, strict=True):
            player |= {"bet": bet * worth, "payout": payout * worth}
    named = [{"name": name} for name in names] or [{}] * len(hands)
    first, *second = (
        [name | _read(cards, shared, **game) for name, cards in zip(named, hands, strict=True)]
        for shared in boards
    )
    players = [player | won for player, won in zip(first, pot, strict=True)]
    if as_json:
        more = (
            {"board_2": {"board": of.format_cards(board_2), "players": second[0]}} if second else {}
        )
        print_json({"board": of.format_cards(board), "players": players, **more})
    elif not second:
        _print(players)
    else:
        for shared, readings in zip(boards, [first, *second], strict=True):
            print(f"On {of.format_cards(shared)}")
            _print(readings)
            print()
        _print(
            [
                {key: player[key] for key in ("name", "hand", *won) if key in player}
                for player, won in zip(players, pot, strict=True)
            ]
        )


def _read(cards: str, board: str, hilo: bool, rules: str) -> dict[str, Any]:
    if cards in NO_HAND:
        return {"hand": None}
    score = of.evaluate(cards, board, rules=rules)
    player: dict[str, Any] = {
        "hand": of.format_cards(cards),
        "best_five": of.format_cards(of.best_five(cards, board, rules=rules)),
        "description": of.describe(score, rules=rules),
        "score": score,
    }
    if hilo:
        player["low"] = of.describe_low(of.evaluate_low(cards, board))
        player["low_five"] = of.format_cards(of.best_five(cards, board, low=True))
    player["made_hand"] = of.made_hand(cards, board, rules=rules).label
    player["nut_rank"] = of.nut_rank(cards, board, rules=rules)
    if len(of.parse_cards(board)) < FULL_BOARD:
        from .._reading.words import named_draws

        player["draws"] = named_draws(cards, board, rules)
        player |= vars(of.draws(cards, board, rules=rules))
    return player


def _print(players: list[dict[str, Any]]) -> None:
    def cell(key: str, value: Any) -> str:
        if key == "share":
            return f"{value:.1%}"
        text = " ".join(value) if isinstance(value, list) else "" if value is None else str(value)
        return text or ("folded" if key == "hand" else "-")

    keys = [key for key in max(players, key=len) if key not in OUTS]
    rows = [[cell(key, player.get(key)) for key in keys] for player in players]
    left = [number for number, key in enumerate(keys) if key in LEFT]
    print_table([key.replace("_", " ") for key in keys], rows, left)
    for player in players:
        if OUTS[0] in player:
            outs = ", ".join(f"{player[key]} {key.removesuffix('_outs')}" for key in OUTS)
            print(f"{printable(player.get('name', player['hand']))}, outs: {outs}")
