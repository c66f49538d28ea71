"""`omaha-fast equity`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import click

import omaha_fast as of

from .._cards.deck import BAD_SET, FEWEST_HOLE, RANKS, SUITS, ids_of
from .._runtime.errors import quoted
from .._runtime.escaping import printable
from . import flags
from .output import bar, on_terminal, or_null, print_json, print_table
from .players import NO_HAND, TableStakes, check_names, range_text, read_stake_flags

Chips = list[tuple[Decimal, float]]  # each seat's bet and expected payout


@click.command()
@click.argument("players", nargs=-1, required=True)
@flags.board("Up to five cards.")
@flags.board_2
@flags.bets
@flags.pot
@flags.chip
@flags.names
@flags.cards("--dead", "Cards that are out of the deck.")
@click.option(
    "--mucked", metavar="RANGE", multiple=True, help="Repeat it for each player who folded."
)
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
    players: tuple[str, ...],
    mucked: tuple[str, ...],
    exact: bool,
    trials: int | None,
    seed: int | None,
    outs: bool,
    plot: str | None,
    board_2: str | None,
    bets: str | None,
    pot: str | None,
    chip: str,
    names: tuple[str, ...],
    notation: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Compute each player's share of the pot.

    A player is a hand, part of one, '*', a range, or @FILE for a range in a file. The answer is
    exact if that takes about a second, and sampled otherwise. With --bets or --pot the players are
    whole hands, or - for one that folded, and each gets their exact expected payout.

    \b
    omaha-fast equity AsAhKsKh 'QQ$ds' --board Qs7d2h
    """
    method = method_options(exact or (outs and not trials), trials)
    _check_players(players)
    if board_2 is not None and (outs or plot is not None):
        raise click.UsageError("--outs and --plot are for one board.")
    if plot is not None and len(players) != 2:
        raise click.UsageError("--plot is for two players.")
    if plot is not None:
        from .plot import check_plot, draw_curves

        check_plot(plot)
    check_names(names, len(players))
    stakes = read_stake_flags(bets, pot, chip, players)
    seated = [seat for seat, text in enumerate(players) if stakes is None or text not in NO_HAND]
    texts = [range_text(players[seat], notation) for seat in seated]
    folded = [range_text(text, notation) for text in mucked]
    more_boards = [] if board_2 is None else [board_2]
    options["progress"] = on_terminal()
    with_mucked_dead = options
    if folded and (stakes is not None or outs or plot is not None):
        with_mucked_dead = options | {"dead": _dead_cards(options["dead"], folded)}

    chips = None if stakes is None else _expected(players, stakes, more_boards, **with_mucked_dead)
    held = _read_once(texts, folded, **options) if outs or plot is not None else texts
    by_card = of.equity_by_card(held, **with_mucked_dead) if outs else None
    result = of.equity(held, **method, **options, seed=seed, more_boards=more_boards, mucked=folded)
    shown = [text if text.startswith("@") else "" for text in players]
    labels = [
        (names or shown)[seat] or own for seat, own in zip(seated, result.players, strict=True)
    ]
    if plot is not None:
        curves = of.equity_by_hand(held, **with_mucked_dead, seed=seed, names=labels)
        draw_curves(curves, options["board"], plot)

    if as_json:
        _print_json(result, seated, names, by_card, chips)
        return
    _print_equities(result, labels)
    if chips is not None:
        _print_chips(chips, names or players)
    if by_card is not None:
        _print_outs(by_card, result.equity, labels)


def method_options(exact: bool, trials: int | None) -> dict[str, Any]:
    """--exact and --trials as the arguments of a call."""
    if exact and trials:
        raise click.UsageError("Give --exact or --trials, not both.")
    if trials:
        return {"method": "sample", "trials": trials}
    return {"method": "exact" if exact else "auto"}


def _check_players(players: Sequence[str]) -> None:
    from .._cards.spelling import CARD_PATTERN

    if len(players) < 2:
        raise click.UsageError("Give at least two players.")
    for player in players:
        if re.fullmatch(CARD_PATTERN, player):
            raise click.UsageError(
                f"{player} stands alone: write a hand or board without spaces, or in quotes. "
                f"For a player with just this card known, write '{player}*'."
            )


def _read_once(
    texts: list[str],
    mucked: list[str],
    board: str,
    dead: str,
    hilo: bool,
    rules: str,
    hole_cards: int | None,
    **_: Any,
) -> list[Any]:
    """The players as ids and ranges, for several calls: a range's text may take seconds to read."""
    from .._equity.reading import read_matchup
    from .._lookup.game import read_game

    matchup = read_matchup(texts, board, dead, read_game(hilo, rules), hole_cards, mucked=mucked)
    return [seat.range or ids_of(seat.known) or "*" for seat in matchup.seats]


def _dead_cards(dead: str, mucked: Sequence[str]) -> str:
    """For the calls that take no mucked players: known cards of theirs are simply dead."""
    from .._ranges.players import known_cards

    known = [text for text in mucked if text.strip() != "*"]
    for text in known:
        if not known_cards(text):
            raise click.UsageError(
                f"With --bets, --pot, --outs or --plot, --mucked takes cards, not {quoted(text)}."
            )
    return " ".join([dead, *known])


def _expected(
    players: Sequence[str],
    stakes: TableStakes,
    more_boards: list[str],
    board: str,
    hole_cards: int | None,
    **options: Any,
) -> Chips:
    import numpy as np

    from .._ranges.players import known_cards

    for player in players:
        if player in NO_HAND:
            continue
        cards = known_cards(player) or 0  # the call below names a card that is there twice
        if cards != BAD_SET and cards.bit_count() < (hole_cards or FEWEST_HOLE):
            raise click.UsageError(
                f"--bets and --pot need whole hands, and {quoted(player)} is not one."
            )
    hands = np.array(["" if text in NO_HAND else text for text in players], dtype=object)
    values = of.expected_payouts(
        hands, board, stakes.bets, pot=stakes.pot, more_boards=more_boards, **options
    )
    return [
        (bet * stakes.chip, value * float(stakes.chip))
        for bet, value in zip(stakes.bets, values.tolist(), strict=True)
    ]


def _print_json(
    result: "of.Equity",
    seated: list[int],
    names: Sequence[str],
    by_card: dict[str, Any] | None,
    chips: Chips | None,
) -> None:
    from .._equity.result import chances_by_field

    columns = {key: values.tolist() for key, values in chances_by_field(result).items()}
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


def _print_chips(chips: Chips, labels: Sequence[str]) -> None:
    rows = [
        [label, f"{bet:,}", f"{value:,.2f}", f"{value - float(bet):+,.2f}"]
        for label, (bet, value) in zip(labels, chips, strict=True)
    ]
    print()
    print_table(["player", "bet", "expected", "net"], rows)


def _print_outs(by_card: dict[str, Any], now: Any, players: list[str]) -> None:
    """The next cards, as a grid of ranks by suits."""
    from .._equity.result import short_label

    labels, ranks = list(map(short_label, players)), RANKS[::-1]
    for seat, label in enumerate(labels if labels[2:] else labels[:1]):  # two mirror each other
        changes = {card: 100 * (equities[seat] - now[seat]) for card, equities in by_card.items()}
        rows = [
            [suit, *(_points(changes.get(rank + suit)) for rank in ranks)] for suit in SUITS[::-1]
        ]
        print(
            f"\nPoints of equity that the next card gives {printable(label)}, from {now[seat]:.1%}"
        )
        print_table(["", *ranks], rows)
        better, worse = (
            sum(sign * change > 1e-9 for change in changes.values()) for sign in (1, -1)
        )
        print(f"Total: {better} cards help, {worse} hurt")
    for seat, label in enumerate(labels):
        leads = sum((shares[seat] > shares).sum() == len(labels) - 1 for shares in by_card.values())
        print(f"{printable(label)} leads after {leads} of {len(by_card)} cards")


def _points(change: float | None) -> str:
    return "." if change is None else f"{round(change):+d}" if round(change) else "0"
