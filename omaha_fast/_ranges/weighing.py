"""Turn a range's tree into a table of weights, with an entry for every hand by its set index."""

from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE
from .._cards.indexes import all_sets, indexes_of
from .._lookup.game import Game
from . import matching
from .starting import in_band
from .syntax import FULL_WEIGHT, Band, Hands, Item, Node, Pattern, Patterns, Slot, Union

Table = NDArray[np.uint16]
PIECE = 1 << 18  # entries at a time, which bounds temporary arrays


def weigh(node: Node, game: Game) -> Table:
    """Larger branches go first, so that few tables are alive at once however deep the tree is."""
    if isinstance(node, Item):
        return _weigh_item(node, game)
    table = None
    for item in sorted(
        node.items if isinstance(node, Union) else [node], key=lambda item: -item.leaves
    ):
        weight = FULL_WEIGHT
        if (
            isinstance(item, Item)
            and item.leaves == 1
            and isinstance(item.kept[0], Patterns | Band)
        ):
            weight, item = item.weight, item.kept[0]
        if isinstance(item, Item | Union):
            other = weigh(item, game)
            table = other if table is None else np.maximum(table, other, out=table)
            continue
        if table is None:
            table = np.zeros(comb(DECK_SIZE, game.hole_cards), dtype=np.uint16)
        _mark(item, weight, game, table)
    assert table is not None
    return table


def _weigh_item(item: Item, game: Game) -> Table:
    terms = [(term, True) for term in item.kept] + [(term, False) for term in item.removed]
    table = None
    for term, kept in sorted(terms, key=lambda entry: -entry[0].leaves):
        other = weigh(term, game)
        if not kept:
            other = (other == 0) * np.uint16(FULL_WEIGHT)
        table = other if table is None else np.minimum(table, other, out=table)
    assert table is not None
    if item.weight != FULL_WEIGHT:
        scaled = np.rint(np.arange(FULL_WEIGHT + 1) * item.weight / FULL_WEIGHT).astype(np.uint16)
        scaled[1:] = scaled[1:].clip(min=min(1, item.weight))  # rounding drops no hand
        table = relabelled(table, scaled)
    return table


def relabelled(table: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """`labels[table]`, without the eight bytes an entry that numpy would spend on indexes."""
    found = np.empty(len(table), dtype=labels.dtype)
    for start in range(0, len(table), PIECE):
        found[start : start + PIECE] = labels[table[start : start + PIECE]]
    return found


def _mark(leaf: Patterns | Hands | Band, weight: int, game: Game, table: Table) -> None:
    if isinstance(leaf, Hands):
        np.maximum.at(table, indexes_of(leaf.sets), leaf.weights)
    elif isinstance(leaf, Band):
        inside = in_band(leaf.start, leaf.stop, game)
        np.maximum(table, inside * np.uint16(weight), out=table)
    else:
        for pattern in leaf.patterns:
            _mark_pattern(pattern, weight, game.hole_cards, table)


def _mark_pattern(pattern: Pattern, weight: int, hole_cards: int, table: Table) -> None:
    if set(pattern) <= {Slot()}:
        np.maximum(table, weight, out=table)
        return
    related = [slot for slot in pattern if slot.rank_variable or slot.suit_variable]
    free = sorted(
        (slot for slot in pattern if slot not in related), key=lambda slot: slot.cards.bit_count()
    )
    slots = related + free + [Slot()] * (hole_cards - len(pattern))

    # A variable differs from every literal of its kind.
    ranks = sum({slot.rank_cards for slot in pattern})
    suits = sum({slot.suit_cards for slot in pattern})
    allowed = [
        slot.cards & ~((ranks * bool(slot.rank_variable)) | (suits * bool(slot.suit_variable)))
        for slot in slots
    ]
    seen = np.zeros(matching.SIZE_STARTS[hole_cards], dtype=np.uint8)
    matching.mark_matches(
        np.array(allowed), _relations(related, allowed), len(related), weight, seen, table
    )
    if len(related) < hole_cards:
        shorter = seen[matching.SIZE_STARTS[hole_cards - 1] :]
        matching.mark_extensions(all_sets(hole_cards - 1), shorter, allowed[-1], weight, table)


def _relation(first: Slot, second: Slot) -> int:
    flags = 0
    if first.rank_variable and second.rank_variable:
        flags |= matching.SAME_RANK if first.rank == second.rank else matching.OTHER_RANK
    if first.suit_variable and second.suit_variable:
        flags |= matching.SAME_SUIT if first.suit == second.suit else matching.OTHER_SUIT
    return flags


def _relations(slots: list[Slot], allowed: list[int]) -> NDArray[np.uint8]:
    plain = [[_relation(first, second) for second in slots] for first in slots]
    relations = np.array(plain, dtype=np.uint8).reshape(len(slots), len(slots))
    for earlier, later in combinations(range(len(slots)), 2):
        others = set(range(len(slots))) - {earlier, later}
        alike = all(plain[earlier][other] == plain[later][other] for other in others)
        if alike and allowed[earlier] == allowed[later]:  # one order of the two finds every hand
            relations[later, earlier] |= matching.HIGHER
    return relations
