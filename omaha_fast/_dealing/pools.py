"""Ranges, laid out for drawing hands from them."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Annotated, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK
from .._cards.indexes import all_sets
from .._cards.sets import Sets, SetsOut
from .._compile.arguments import Array, Floats, Ints
from .._compile.helpers import inlined
from .._compile.vectors import Lanes, Memory, lanewise
from .._ranges.listing import WORTH_KEEPING, count_within
from .._ranges.range import Range, members
from .streams import INCREMENT, below, scaled_lanes, scramble

TOP_SHIFT = 24  # a hand's code is its top card, above the set index of its other cards
FULL_SCALE = 1 << 62
BLOCK = 256  # draws from a range at a time
STEPS = np.arange(1, BLOCK // 2 + 1, dtype=np.uint64) * INCREMENT  # to a stream's next states


class HandPools(NamedTuple):
    """The hands of every range, in groups of equal weight. Codes take half the room of sets."""

    codes: Annotated[NDArray[np.uint32], Array(np.uint32)]
    lower_cards: Sets  # by set index
    group_starts: Ints  # in `codes`
    thresholds: Ints  # the chance, of FULL_SCALE, of a range's groups up to this one
    first_groups: Ints  # of each range

    @property
    def ranges(self) -> int:
        return len(self.first_groups) - 1


Odds = Callable[[Sets], Floats]
Pool = tuple[NDArray[np.uint32], Ints, Ints]  # one range's codes, group sizes and thresholds
_whole_pools: WeakKeyDictionary[Range, Pool] = WeakKeyDictionary()


def make_pools(ranges: Sequence[Range], deck: int = DECK, odds: Odds | None = None) -> HandPools:
    """The hands that the ranges have within `deck`, of which each must have some.

    `odds` scales the chances of hands.
    """
    codes = np.empty(sum(count_within(held, deck) for held in ranges), dtype=np.uint32)
    sizes, thresholds, filled = [np.zeros(1, dtype=np.int64)], [], 0
    for held in ranges:
        if deck != DECK or odds is not None or len(held) > WORTH_KEEPING:
            pool = _pool(held, deck, odds, codes[filled:])
        else:
            if held not in _whole_pools:
                _whole_pools[held] = _pool(held, DECK, None, np.empty(len(held), np.uint32))
            pool = _whole_pools[held]
            codes[filled : filled + len(held)] = pool[0]
        filled += len(pool[0])
        sizes.append(pool[1])
        thresholds.append(pool[2])
    first_groups = np.array([0, *accumulate(map(len, thresholds))])
    lower_cards = all_sets(ranges[0].hole_cards - 1)
    starts = np.concatenate(sizes).cumsum()
    return HandPools(codes, lower_cards, starts, np.concatenate(thresholds), first_groups)


def _pool(held: Range, deck: int, odds: Odds | None, codes: NDArray[np.uint32]) -> Pool:
    run_chances, run_sizes, filled = [], [], 0
    for part in members(held, deck):
        chances = part.weights if odds is None else part.weights * odds(part.sets)
        places, sizes = part.places, np.array([len(chances)])
        if (chances == chances[0]).all():  # as is usual, and then nothing needs sorting
            chances = chances[:1]
        else:
            order = np.argsort(chances, kind="stable")
            places = places[order]
            chances, sizes = _runs(chances[order], np.ones(len(order), dtype=np.int64))
        codes[filled : filled + len(places)] = places | (part.top << TOP_SHIFT)
        filled += len(places)
        run_chances.append(chances)
        run_sizes.append(sizes)
    chances, sizes = _runs(np.concatenate(run_chances), np.concatenate(run_sizes))
    totals = np.cumsum(chances * sizes)
    return codes[:filled], sizes, (totals / totals[-1] * FULL_SCALE).astype(np.int64)


def _runs(chances: Floats, sizes: Ints) -> tuple[Floats, Ints]:
    """Merge neighbouring groups of equal chances."""
    starts = np.flatnonzero(np.concatenate([[True], chances[1:] != chances[:-1]]))
    return chances[starts], np.add.reduceat(sizes, starts)


@inlined
def decode(pools: HandPools, position: int) -> int:
    code = pools.codes[np.uint64(position)]
    return pools.lower_cards[code & ((1 << TOP_SHIFT) - 1)] | (1 << (code >> TOP_SHIFT))


@inlined
def draw_hands(state: Any, pools: HandPools, pool: int, hands: SetsOut) -> Any:
    """Fill `hands` with a BLOCK of draws. Return the stream's next state."""
    group = pools.first_groups[pool]
    if group + 1 < pools.first_groups[pool + 1]:
        for place in range(BLOCK):
            state, hands[place] = draw_hand(state, pools, pool)
        return state

    start, stop = pools.group_starts[group], pools.group_starts[group + 1]
    half = BLOCK // 2
    draw_places(half, STEPS, state, stop - start, hands, hands[half:])
    for place in range(BLOCK):
        hands[place] = decode(pools, start + hands[place])
    return state + STEPS[-1]


@lanewise
def draw_places(steps: Memory, state: Lanes, count: Lanes, first: Memory, second: Memory) -> None:
    """Two places from each random number: a range's size uses up at most 25 of its 64 bits."""
    fraction = scramble(steps.load() + state)
    for places in (first, second):
        place, fraction = scaled_lanes(fraction, fraction.like(count))
        places.store(place)


@inlined
def draw_hand(state: Any, pools: HandPools, pool: int) -> tuple[Any, int]:
    group, last = np.uint64(pools.first_groups[pool]), np.uint64(pools.first_groups[pool + 1] - 1)
    if group < last:
        state, chance = below(state, FULL_SCALE)
        while group < last:
            middle = (group + last) >> np.uint64(1)
            if chance < pools.thresholds[middle]:
                last = middle
            else:
                group = middle + np.uint64(1)
    start = pools.group_starts[group]
    state, offset = below(state, pools.group_starts[group + np.uint64(1)] - start)
    return state, decode(pools, start + offset)
