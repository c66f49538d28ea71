"""Equity by sampling: draw the hands of ranges, deal the rest, and tally the scores."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK_SIZE, FULL_BOARD, MOST_CARDS
from ..._cards.sets import Ids, IdsOut, SeatSets, SeatSetsOut, Sets, write_ids
from ..._compile.arguments import Floats, FloatsOut, Ints, array, bundle
from ..._compile.kernels import inlined, kernel, subroutine
from ..._compile.llvm import lowest, popcount, scaled, stack_array
from ..._dealing.streams import INCREMENT, below, new_stream, scramble
from ..._pots.splitting import high_winners, low_winners
from ..tally import Tally, add_outcome, settle

BLOCK = 128  # trials that go through each step together
TOP_SHIFT = 24  # a hand's code is its top card, above the set index of its other cards
FULL_SCALE = 1 << 62


class Pools(NamedTuple):
    """The hands of every range, in groups of equal weight. Codes take half the room of sets."""

    codes: Annotated[NDArray[np.uint32], array(np.uint32)]
    lower_cards: Sets  # by set index
    group_starts: Ints  # in `codes`
    thresholds: Ints  # the chance, of FULL_SCALE, of a range's groups up to this one
    first_groups: Ints  # of each range


SeatIdsOut = Annotated[NDArray[np.uint8], array(np.uint8, 3, writable=True)]
SeatScores = Annotated[NDArray[np.uint16], array(np.uint16, 2)]
PoolsArgument = Annotated[Pools, bundle(Pools)]


@inlined
def decode(pools: Pools, position: int) -> int:
    code = pools.codes[np.uint64(position)]
    return pools.lower_cards[code & ((1 << TOP_SHIFT) - 1)] | (1 << (code >> TOP_SHIFT))


@inlined
def draw_hand(state: Any, pools: Pools, pool: int) -> tuple[Any, int]:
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


@kernel
def seat_together(
    key: int, stream: int, attempts: int, pools: PoolsArgument, out: SeatSetsOut
) -> int:
    """Fill rows of `out` with a hand from each range, in its first columns; return how many.

    A clash redraws the whole row: redrawing only the later hand would favour the earlier ones.
    """
    state, found = new_stream(key, stream), 0
    for _ in range(attempts):
        row, held, clash = out[np.uint64(found)], 0, 0
        for pool in range(len(pools.first_groups) - 1):
            state, hand = draw_hand(state, pools, pool)
            row[pool], clash, held = hand, clash | (held & hand), held | hand
        found += not clash
        if found == len(out):
            break
    return found


@kernel
def seat_next(
    key: int, stream: int, attempts: int, pools: PoolsArgument, pool: int,
    earlier: SeatSets, out: SeatSetsOut,
) -> tuple[int, int]:  # fmt: skip
    """Fill `out` with random rows of `earlier`, each joined by a hand of `pool` that fits it.

    Returns the rows filled and the attempts made.
    """
    state, found = new_stream(key, stream), 0
    for attempt in range(attempts):
        state, parent = below(state, len(earlier))
        state, hand = draw_hand(state, pools, pool)
        held = 0
        for seat in range(pool):
            held |= earlier[parent, seat]
        if not held & hand:
            for seat in range(out.shape[1]):
                out[found, seat] = hand if seat == pool else earlier[parent, seat]
            found += 1
            if found == len(out):
                return found, attempt + 1
    return found, attempts


@kernel
def add_demand(pools: PoolsArgument, pool: int, odds: Floats, demand: FloatsOut) -> None:
    """Add each card's chance of being in a hand of `pool`, if a card scales a hand by its odds."""
    held, total, previous = stack_array(DECK_SIZE, np.float64), 0.0, 0
    held[:] = 0
    for group in range(pools.first_groups[pool], pools.first_groups[pool + 1]):
        start, stop = pools.group_starts[group], pools.group_starts[group + 1]
        each, previous = (
            (pools.thresholds[group] - previous) / (stop - start),
            pools.thresholds[group],
        )
        for position in range(start, stop):
            hand = cards = decode(pools, position)
            weight = each
            while cards:
                weight, cards = weight * odds[lowest(cards)], cards & (cards - 1)
            total += weight
            while hand:
                held[lowest(hand)] += weight
                hand &= hand - 1
    for card in range(DECK_SIZE):
        demand[card] += held[card] / total


@subroutine
def top_up(state: Any, sets: Any, size: int, taken: Any, deck: Any) -> Any:
    """Bring equally long `sets` up to `size` cards from `deck`, avoiding and extending `taken`.

    A card that is taken already is drawn again in a later round, so no branch depends on it.
    """
    short, pending = stack_array(BLOCK, np.uint32), 0
    missing = size - popcount(sets[0])
    for trial in range(len(sets) if missing else 0):
        state += INCREMENT
        fraction, drawn = scramble(state), 0
        for place in range(MOST_CARDS):  # 64 bits serve six cards, to within one part in 10**9
            if place == missing:
                break
            drawn |= deck[np.uint64(scaled(fraction, len(deck)))]
            fraction *= np.uint64(len(deck))
        sets[trial] |= drawn & ~taken[trial]
        taken[trial] |= drawn
        short[np.uint64(pending)] = trial
        pending += popcount(sets[trial]) < size
    while pending:
        waiting, pending = pending, 0
        for trial in short[:waiting]:
            state, place = below(state, len(deck))
            sets[trial] |= deck[np.uint64(place)] & ~taken[trial]
            taken[trial] |= deck[np.uint64(place)]
            short[np.uint64(pending)] = trial
            pending += popcount(sets[trial]) < size
    return state


@kernel
def deal_rest(
    key: int,
    stream: int,
    seated: SeatSets,
    board: int,
    cards: int,
    holes: SeatIdsOut,
    boards: IdsOut,
) -> None:
    """Complete each row's hands and board from `cards`, as ids: holes[seat, row], boards[row]."""
    state, (players, _, hole_cards) = new_stream(key, stream), holes.shape
    deck = stack_array(DECK_SIZE, np.int64)[: popcount(cards)]
    for place in range(len(deck)):
        deck[place], cards = cards & -cards, cards & (cards - 1)
    taken, block_sets = stack_array(BLOCK, np.int64), stack_array(BLOCK, np.int64)

    for start in range(0, len(seated), BLOCK):
        block = seated[start : start + BLOCK]
        sets = block_sets[: len(block)]
        taken[:] = 0
        for seat in range(players):
            for trial in range(len(block)):
                taken[trial] |= block[trial, seat]
        for seat in range(players + 1):  # the board comes last
            for trial in range(len(block)):
                sets[trial] = block[trial, seat] if seat < players else board
            size = hole_cards if seat < players else FULL_BOARD
            state = top_up(state, sets, size, taken, deck)
            ids = holes[seat, start:] if seat < players else boards[start:]
            for trial in range(len(block)):
                write_ids(sets[trial], size, ids[trial])


@kernel
def tally_scores(highs: SeatScores, lows: Ids, weights: Floats, tally: Tally) -> None:
    """Tally the scores [seat, trial]. `lows` is empty unless in hi-lo, `weights` if all are 1."""
    for trial in range(highs.shape[1]):
        high = high_winners(highs[:, trial], len(highs))
        low = low_winners(lows[:, trial], len(lows))
        add_outcome(tally, high, low, weights[trial] if len(weights) else 1.0)
    settle(tally)
