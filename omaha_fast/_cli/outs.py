"""Print the next cards as a grid of ranks by suits."""

from typing import Any

from .._cards.deck import RANKS, SUITS
from .output import print_table, printable


def print_outs(by_card: dict[str, Any], now: Any, players: list[str]) -> None:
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
