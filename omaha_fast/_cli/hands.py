"""`omaha-fast hand`."""

from typing import TYPE_CHECKING, Any

import click

import omaha_fast as of

from .._cards.deck import FULL_BOARD, HOLE_SIZES
from .._runtime.escaping import printable
from . import flags
from .output import print_json, print_table
from .players import NO_HAND, TableStakes, check_names, read_stake_flags

if TYPE_CHECKING:
    from .._types import Rules

OUTS = "straight_outs", "flush_outs", "nut_outs"
LEFT = {"name", "hand", "best_five", "description", "made_hand", "draws", "low_five"}


@click.command()
@click.argument("hands", nargs=-1, required=True)
@flags.board("Three to five cards.", required=True)
@flags.board_2
@flags.bets
@flags.pot
@flags.chip
@flags.names
@flags.hilo
@flags.rules
@flags.as_json
def hand(
    hands: tuple[str, ...],
    board: str,
    board_2: str | None,
    bets: str | None,
    pot: str | None,
    chip: str,
    names: tuple[str, ...],
    as_json: bool,
    **game: Any,
) -> None:
    """Show what each player has, and their share of the pot as the cards lie.

    Before the river it shows draws and outs too. Write - for a player who folded. With --bets the
    players sit from the left of the button.

    \b
    omaha-fast hand AsKsQd2c 9h9d3c4c --board 5s6sTdJdQc
    """
    hands = _joined_if_single_cards(hands, board)
    check_names(names, len(hands))
    boards = [board] if board_2 is None else [board, board_2]
    winnings = _winnings(hands, boards, read_stake_flags(bets, pot, chip, hands), **game)
    named = [{"name": name} for name in names] or [{}] * len(hands)
    readings = [
        [name | _read(cards, shared, **game) for name, cards in zip(named, hands, strict=True)]
        for shared in boards
    ]
    players = [reading | won for reading, won in zip(readings[0], winnings, strict=True)]

    if as_json:
        found: dict[str, Any] = {"board": of.format_cards(board), "players": players}
        if board_2 is not None:
            found["board_2"] = {"board": of.format_cards(board_2), "players": readings[1]}
        print_json(found)
    elif board_2 is None:
        _print(players)
    else:
        for shared, on_board in zip(boards, readings, strict=True):
            print(f"On {of.format_cards(shared)}")
            _print(on_board)
            print()
        summary = ["name", "hand", *winnings[0]]
        _print([{key: player[key] for key in summary if key in player} for player in players])


def _joined_if_single_cards(hands: tuple[str, ...], board: str) -> tuple[str, ...]:
    """One hand that was typed with spaces and no quotes arrives as its cards."""
    if not all(1 < len(text.strip()) <= 3 for text in hands):
        return hands
    if len(hands) > HOLE_SIZES[0] and len(of.parse_cards(board)) < FULL_BOARD:
        raise click.UsageError(
            f"{hands[-1]} could be in the hand or the board: "
            "write each without spaces, or in quotes."
        )
    return (" ".join(hands),)


def _winnings(
    hands: tuple[str, ...], boards: list[str], stakes: TableStakes | None, **game: Any
) -> list[dict[str, Any]]:
    """Each seat's share of the pot and, with stakes, its bet and payout."""
    import numpy as np

    seats = np.array(["" if text in NO_HAND else text for text in hands], dtype=object)
    table = {"folded": [text in NO_HAND for text in hands], "more_boards": boards[1:], **game}
    shares = of.showdown(seats, boards[0], **table).shares.tolist()
    if stakes is None:
        return [{"share": share} for share in shares]
    paid = of.payouts(seats, boards[0], stakes.bets, pot=stakes.pot, **table).tolist()
    return [
        {"share": share, "bet": bet * stakes.chip, "payout": payout * stakes.chip}
        for share, bet, payout in zip(shares, stakes.bets, paid, strict=True)
    ]


def _read(cards: str, board: str, hilo: bool, rules: "Rules") -> dict[str, Any]:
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
        from .._made_hands.words import named_draws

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
