"""A `Terminal` in a form that numba can pass, also into a `prange` loop."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._compile.sources import stamped
from .._sweeping.bundles import Bundles
from .._sweeping.counters import counter_count
from .._sweeping.field import Ranking
from .._sweeping.sweep import NOBODY
from .node import TerminalNode
from .subsets import Rows


class NodeData(NamedTuple):
    """What `jit.values` needs of a `Terminal`. Its fields are private.

    Users' caches name its subclasses, and do not open without them: never move or rename those.
    """

    hole_cards: int
    hand_count: int
    rival_count: int
    counter_count: int
    slot_count: int
    hand_slot_count: int
    is_river: bool
    hand_places: Ints  # these three, and the next three, are a `Side`
    hand_sets: Sets
    hand_slots: Ints
    rival_places: Ints
    rival_sets: Sets
    rival_slots: Ints
    hand_runs: Rows  # these six are `Subsets`, since `prange` takes no tuple inside a tuple
    lone_hands: Rows
    rival_runs: Rows
    lone_rivals: Rows
    links: Rows
    starts: Ints
    paying: Bundles
    by_high: Bundles  # these four are empty before the river
    high_ends: Ints
    by_low: Bundles  # and these two where there is no low half
    low_ends: Ints
    stamp: NDArray[np.void]  # empty, but its type names our source


# A type for each size of hand, so that users' code compiles only the sweep that it needs.
class FourCardNode(NodeData):
    pass


class FiveCardNode(NodeData):
    pass


class SixCardNode(NodeData):
    pass


NODE_TYPES = {4: FourCardNode, 5: FiveCardNode, 6: SixCardNode}


def node_data(node: TerminalNode, hand_count: int, rival_count: int) -> NodeData:
    no_ranking = Ranking(NOBODY, NOBODY)
    rankings = node.rankings(runout=0) if node.is_river else [no_ranking]
    by_high, by_low = [*rankings, no_ranking][:2]
    subsets = node.subsets()
    return NODE_TYPES[node.game.hole_cards](
        node.game.hole_cards,
        hand_count,
        rival_count,
        counter_count(node.game.hole_cards),
        node.field.size,
        node.hand_slot_count,
        node.is_river,
        *node.hands,
        *node.rivals,
        subsets.hand_runs,
        subsets.lone_hands,
        subsets.rival_runs,
        subsets.lone_rivals,
        subsets.links,
        subsets.starts,
        node.hand_bundles,
        *by_high,
        *by_low,
        stamped(np.empty(0, [("unused", np.uint8)])),
    )
