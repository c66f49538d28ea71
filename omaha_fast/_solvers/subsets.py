"""The subsets of a node's hands, numbered and linked for folds.py.

Only subsets that occur get a number, so a few hands make a few counters. The largest come first,
and the empty set last. A set's links are the numbers of its subsets with one card fewer.
"""

from math import comb
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK_SIZE
from .._cards.indexes import set_index
from .._cards.sets import Sets, SetsOut
from .._compile.arguments import Array, Ints
from .._compile.kernels import kernel

Links = Annotated[NDArray[np.uint32], Array(np.uint32, writable=True)]
NO_TWIN = -1


class Subsets(NamedTuple):
    of_hands: Links  # one hand's after another
    of_rivals: Links
    of_subsets: Links  # each has room for as many as the largest
    starts: Ints  # the first number of each size, from the largest down, and then the end
    twins: Ints  # for each hand, the place of the same cards in `reach`, or NO_TWIN


def find_subsets(hands: Sets, rivals: Sets, twins: Ints, cards: int) -> Subsets:
    """`hands` and `rivals` may be one array, and then share their links."""
    everyone = hands if rivals is hands else np.concatenate([hands, rivals])
    links, subsets = _linked(everyone, cards, room=cards, first=0)
    of_hands, of_rivals = links[: cards * len(hands)], links[len(links) - cards * len(rivals) :]

    of_subsets, starts = [], [0, len(subsets)]
    for size in range(cards - 1, 0, -1):
        links, subsets = _linked(subsets, size, room=cards - 1, first=starts[-1])
        of_subsets.append(links)
        starts.append(starts[-1] + len(subsets))
    return Subsets(of_hands, of_rivals, np.concatenate(of_subsets), np.array(starts), twins)


def _linked(sets: Sets, size: int, room: int, first: int) -> tuple[Links, Sets]:
    """The links of sets of one size, and the subsets that they lead to, numbered from `first`."""
    seen = np.zeros(comb(DECK_SIZE, size - 1), np.uint32)
    links = np.zeros(room * len(sets), np.uint32)
    subsets = np.empty(min(len(seen), size * len(sets)), np.int64)
    count = link_sets(sets, size, room, first, seen, links, subsets)
    return links, subsets[:count]


@kernel
def link_sets(
    sets: Sets, size: int, room: int, first: int, seen: Links, links: Links, subsets: SetsOut
) -> int:
    """Return the number of subsets. By set index, `seen` gets the count when each was found."""
    count = 0
    for number in range(len(sets)):
        left = sets[number]
        for place in range(size):
            subset = sets[number] ^ (left & -left)
            left &= left - 1
            index = set_index(subset, size - 1)
            if not seen[index]:
                subsets[count] = subset
                count += 1
                seen[index] = count
            links[room * number + place] = first + seen[index] - 1
    return count
