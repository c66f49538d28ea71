"""One range against another on a full board, with no loop over pairs of hands.

Both sides are sorted by score. As the rival's hands go by, each adds its weight to a counter for
every subset of its cards; inclusion-exclusion over a hand's own subsets then gives the weight of
the rival hands so far that share no card with it.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.sets import Sets
from ..._compile.arguments import Floats, FloatsOut, array, bundle
from ..._compile.kernels import inlined, kernel, subroutine
from ..._compile.llvm import stack_array
from ..._lookup.one_deal import high_on, low, read_board
from ..._lookup.tables import NO_LOW, WORST_SCORE, ScoresOut, Tables
from ..._pots.splitting import share
from ..tally import Tally, add_outcome, settle

BLOCKED = 0  # the high score of a hand that cannot be held with this board
BUCKETS = WORST_SCORE + 2
OURS, THEIRS, BOTH = 1, 2, 3  # winners
Order = Annotated[NDArray[np.uint32], array(np.uint32, writable=True)]


class Side(NamedTuple):
    """One player's hands, and the room to score and sort them."""

    subsets: Annotated[NDArray[np.uint32], array(np.uint32, 2)]  # each hand's counters
    weights: Floats
    highs: ScoresOut
    lows: ScoresOut
    order: Order
    spare_order: Order


class Sums(NamedTuple):
    """For each of our hands, over the rival hands that fit it: their weight, and our pots."""

    met: FloatsOut
    won: FloatsOut
    beaten: FloatsOut  # scratch: by better high hands
    matched: FloatsOut  # scratch: by better or equal ones


SideArgument = Annotated[Side, bundle(Side)]


@kernel
def sweep(
    ours: SideArgument,
    rival: SideArgument,
    factors: Floats,
    counters: FloatsOut,
    sums: Annotated[Sums, bundle(Sums)],
    tally: Tally,
) -> None:
    """Add up one board, on which both sides are scored. `factors` are the counters' signs."""
    mine = ours.order[: sort_live(ours)]
    live = sort_live(rival)
    theirs = rival.spare_order[:live]
    sort_by(rival.lows, NO_LOW, rival.order[:live], theirs)
    start = 0
    for stop in range(1, live + 1):
        if stop == live or rival.lows[theirs[stop]] != rival.lows[theirs[start]]:
            meet(ours, mine, rival, theirs[start:stop], factors, counters, sums, tally)
            start = stop
    settle(tally)


@kernel
def score_side(
    hands: Sets,
    board: int,
    barred: int,
    flushes: bool,
    hilo: bool,
    tables: Tables,
    side: SideArgument,
) -> None:
    """Score each hand that has weight and none of the `barred` cards."""
    row, suit = read_board(board, tables)
    for index in range(len(hands)):
        hand = hands[index]
        live = not hand & barred and side.weights[index] > 0
        side.highs[index] = high_on(hand, board, row, suit * flushes, tables) if live else BLOCKED
        side.lows[index] = low(hand, board, tables) if hilo else NO_LOW


@subroutine
def sort_by(keys: Any, largest: int, items: Any, out: Any) -> None:
    """A stable counting sort of `items` by their keys."""
    starts = stack_array(BUCKETS, np.uint32)
    starts[: largest + 2] = 0
    for item in items:
        starts[keys[item] + 1] += 1
    for key in range(largest):
        starts[key + 1] += starts[key]
    for item in items:
        out[starts[keys[item]]] = item
        starts[keys[item]] += 1


@subroutine
def sort_live(side: Side) -> int:
    """Put the hands that are not blocked in `side.order`, best first; return their number."""
    live = 0
    for index in range(len(side.highs)):
        side.spare_order[np.uint64(live)] = index
        live += side.highs[index] != BLOCKED
    sort_by(side.highs, WORST_SCORE, side.spare_order[:live], side.order)
    return live


@inlined
def weight_apart(subsets: Any, factors: Floats, counters: Any) -> float:
    even = odd = 0.0  # two sums, so that the additions overlap
    for place in range(0, len(subsets), 2):
        first, second = subsets[np.uint64(place)], subsets[np.uint64(place + 1)]
        even += factors[first] * counters[first]
        odd += factors[second] * counters[second]
    return even + odd


@inlined
def admit(rival: Side, hands: Any, admitted: int, up_to: int, counters: Any) -> int:
    """Count the next of `hands` whose scores are at most `up_to`; return the new position."""
    while admitted < len(hands) and rival.highs[hands[admitted]] <= up_to:
        weight = rival.weights[hands[admitted]]
        for subset in rival.subsets[hands[admitted]]:
            counters[subset] += weight
        admitted += 1
    return admitted


@subroutine
def meet(
    ours: Side, mine: Any, rival: Side, theirs: Any,
    factors: Floats, counters: Any, sums: Sums, tally: Tally,
) -> None:  # fmt: skip
    """Meet sorted hands `mine` with sorted hands `theirs`, which all have the same low."""
    counters[:] = 0
    admitted = start = 0
    while start < len(mine):
        score, stop = ours.highs[mine[start]], start
        better = admit(rival, theirs, admitted, score - 1, counters)
        while stop < len(mine) and ours.highs[mine[stop]] == score:
            sums.beaten[stop] = (
                weight_apart(ours.subsets[mine[stop]], factors, counters) if better else 0
            )
            stop += 1
        admitted = admit(rival, theirs, better, score, counters)
        for place in range(start, stop):
            sums.matched[place] = sums.beaten[place]
            if admitted > better:
                sums.matched[place] = weight_apart(ours.subsets[mine[place]], factors, counters)
        start = stop
    admit(rival, theirs, admitted, WORST_SCORE, counters)

    their_low, pots = rival.lows[theirs[0]], stack_array(16, np.float64)
    for outcome in range(4, 16):
        pots[outcome] = share(0, outcome >> 2, outcome & 3, tally.pot)
    for place in range(len(mine)):
        hand = mine[place]
        met, our_low = weight_apart(ours.subsets[hand], factors, counters), ours.lows[hand]
        lows = ((OURS * (our_low <= their_low)) | (THEIRS * (their_low <= our_low))) * (
            min(our_low, their_low) != NO_LOW
        )
        lost, not_won = sums.beaten[place], sums.matched[place]
        sums.met[hand] += met
        for highs, weight in ((THEIRS, lost), (BOTH, not_won - lost), (OURS, met - not_won)):
            sums.won[hand] += weight * pots[(highs << 2) | lows]
            add_outcome(tally, highs, lows, weight * ours.weights[hand])
