"""A `Terminal` in a form that numba can pass, also into a `prange` loop."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.sets import Sets
from .._compile.arguments import Ints
from .._compile.sources import stamped
from .._sweeping.bundles import Bundles


class NodeData(NamedTuple):
    """What `jit.values` needs of a `Terminal`. Its fields are private.

    Users' caches name its subclasses, and do not open without them: never move or rename those.
    """

    hole_cards: int
    hand_count: int
    counter_count: int
    is_river: bool
    places: Ints
    slots: Ints
    sets: Sets
    everyone: Bundles
    all_tied: Ints  # the end of their one group
    by_high: Bundles  # these four are empty before the river
    high_ends: Ints
    by_low: Bundles  # and these two where there is no low half
    low_ends: Ints
    stamp: NDArray[np.void]  # from `node_stamp`


# A type for each size of hand, so that users' code compiles only the sweep that it needs.
class FourCardNode(NodeData):
    pass


class FiveCardNode(NodeData):
    pass


class SixCardNode(NodeData):
    pass


NODE_TYPES = {4: FourCardNode, 5: FiveCardNode, 6: SixCardNode}


def node_stamp() -> NDArray[np.void]:
    """An empty array, whose type names our source."""
    return stamped(np.empty(0, [("unused", np.uint8)]))
