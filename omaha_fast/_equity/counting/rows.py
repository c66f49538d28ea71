"""The ways to draw cards, and their scores, by the multiset of their ranks.

Arrays have an entry for each multiset of one size, in table order: those without the highest rank
come first, then those with one copy of it, and so on.
"""

from functools import cache
from math import comb
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DEUCES, FULL_BOARD, MOST_CARDS, RANKS
from ..._compile.arguments import Array
from ..._compile.helpers import inlined, subroutine
from ..._compile.primitives import popcount
from ..._compile.vectors import LANES, Lanes, Memory, lanewise, vectorised
from ..._lookup.one_deal import low_ranks, pair_index
from ..._lookup.tables import (
    BOARD_ROWS,
    FIRST_ROW,
    NO_SCORE,
    PAIRS,
    folded,
    held_tables,
    on_huge_pages,
    row_term,
)

NO_RANK = len(RANKS)
MOST_ROWS = comb(NO_RANK - 1 + MOST_CARDS, MOST_CARDS) + LANES  # a last vector runs past the end
RIVER_ROWS = comb(NO_RANK - 1 + FULL_BOARD, FULL_BOARD) + LANES
# [ranks, size]: how many multisets there are
MULTISETS = np.array(
    [[comb(max(0, n + k - 1), k) if n else k == 0 for k in range(8)] for n in range(NO_RANK + 1)]
)
FIRST = np.array(FIRST_ROW)
START = FIRST + LANES * np.arange(len(FIRST))  # of each size, in an array that holds them all
WAYS_ROOM = int(START[-1])
# [cards of one rank, copies]: the ways to pick them
CHOOSE = np.array([[comb(n, k) for k in range(8)] for n in range(5)])
MOST_SPARE = 2  # a flush leaves room for this many board cards of other suits

ROW_FACTS = np.dtype(
    [
        ("by_pair", np.uint16, (PAIRS, RIVER_ROWS)),  # the unsuited table's rivers, transposed
        ("grown", np.uint16, (BOARD_ROWS, 16)),  # [row, rank]: the row with that rank added
        ("ranks", np.uint8, (BOARD_ROWS, 8)),
        ("lows", np.uint8, FIRST_ROW[-1]),  # `low_ranks` of each row
    ],
    align=True,
)
RowFacts = Annotated[Any, Array(ROW_FACTS)]


@cache
def row_facts(rules: str) -> NDArray[np.void]:
    """One ROW_FACTS record. The rows of each size come from adding a rank to those one smaller."""
    holder = np.zeros(1, dtype=ROW_FACTS)
    facts = holder[0]
    facts["by_pair"][:, :-LANES] = folded(rules)["unsuited"][FIRST_ROW[FULL_BOARD] :, :PAIRS].T
    terms = np.array([[row_term(at, rank) for rank in range(NO_RANK)] for at in range(MOST_CARDS)])
    low_bits = np.array([low_ranks(1 << (4 * rank)) for rank in range(NO_RANK)], dtype=np.uint8)
    for size in range(MOST_CARDS):
        rows = np.arange(FIRST_ROW[size], FIRST_ROW[size + 1])
        for rank in range(NO_RANK):
            ranks = np.column_stack([facts["ranks"][rows, :size], np.full(len(rows), rank)])
            ranks.sort(axis=1)
            facts["grown"][rows, rank] = grown = terms[np.arange(size + 1), ranks].sum(axis=1)
            facts["lows"][grown] = facts["lows"][rows] | low_bits[rank]
            if size < FULL_BOARD:
                facts["ranks"][grown, : size + 1] = ranks
    return holder


@cache
def tables_with_facts(rules: str) -> NDArray[np.void]:
    """One read-only record with the fields of FOLDED and of ROW_FACTS, to pass for either."""
    parts = {
        name: holder[name]
        for holder in (held_tables(rules), row_facts(rules))
        for name in holder.dtype.names or ()
    }
    kind = np.dtype([(name, part.dtype, part.shape[1:]) for name, part in parts.items()], True)
    joined = on_huge_pages(kind.itemsize).view((np.record, kind))
    for name, part in parts.items():
        joined[name] = part
    joined.flags.writeable = False
    return joined


@subroutine
def count_draws(free: int, rationed: int, spare: int, most: int, layers: Any) -> None:
    """layers[j]: the ways to draw up to `most` cards, of which at most j are `rationed`.

    Only the last layer, `spare`, is filled for the largest size. If any cards are rationed, the
    free ones are of one suit.
    """
    for layer in range(spare + 1):
        layers[layer, 0] = 1
    for rank in range(NO_RANK):
        frees = popcount((free >> (4 * rank)) & DEUCES)
        others = popcount((rationed >> (4 * rank)) & DEUCES)
        for size in range(1, most + 1):
            at = START[size] + MULTISETS[rank, size]
            for copies in range(1, size + 1):
                # These multisets are the smaller ones of lower ranks, with the copies added.
                length, source = MULTISETS[rank, size - copies], START[size - copies]
                for layer in range(spare if size == most else 0, spare + 1):
                    # The copies take as many free cards as there are, or one fewer.
                    used = max(0, copies - frees)
                    ways = CHOOSE[frees, copies - used] * CHOOSE[others, used] * (used <= layer)
                    more_ways = CHOOSE[others, used + 1] * (used < min(layer, copies))
                    first = max(0, layer - used) * WAYS_ROOM + source
                    second = max(0, layer - used - 1) * WAYS_ROOM + source
                    target = layer * WAYS_ROOM + at
                    for step in range(0, length, LANES):
                        blend(layers, first + step, ways, second + step, more_ways, target + step)
                at += length
    for step in range(LANES):  # what the last vector left past the end
        layers[spare, np.uint64(START[most] + MULTISETS[NO_RANK, most] + step)] = 0


@vectorised()
def blend(ways: Memory, first: Lanes, times: Lanes, second: Lanes, also: Lanes, to: Lanes) -> None:
    """ways[to] = ways[first] * times + ways[second] * also, for a vector of each."""
    ways.after(to).store(ways.after(first).load() * times + ways.after(second).load() * also)


@subroutine
def score_multisets(entries: Any, most: int, partners: Any, scores: Any) -> None:
    """The best pair, in a folded row, of each multiset of up to `most` hole ranks.

    That is the best without its top rank, or that of the top rank with its best partner.
    """
    scores[START[1] : START[2]] = partners[0] = NO_SCORE
    for top in range(NO_RANK):
        for size in range(1, most):
            for rank in range(top + 1):
                at, entry = START[size] + MULTISETS[rank, size], entries[pair_index(rank, top)]
                at_most(
                    MULTISETS[rank + 1, size - 1], partners[START[size - 1] :], entry, partners[at:]
                )
            at, below = START[size + 1] + MULTISETS[top, size + 1], START[size]
            lesser_of(MULTISETS[top + 1, size], scores[below:], partners[below:], scores[at:])


@lanewise
def at_most(scores: Memory, limit: Lanes, out: Memory) -> None:
    out.store(scores.load().lesser(limit))


@lanewise
def lesser_of(first: Memory, second: Memory, out: Memory) -> None:
    out.store(first.load().lesser(second.load()))


@inlined
def joined_row(row: int, other: int, size: int, facts: Any) -> int:
    """The row of the ranks of `row` and of the multiset `other` among those of `size`."""
    ranks = facts.ranks[np.uint64(FIRST[size] + other)]
    for place in range(size):
        row = facts.grown[np.uint64(row), ranks[place]]
    return row


@subroutine
def add_completions(row: int, size: int, total: int, others: Any, facts: Any, ways: Any) -> None:
    """Add the `others` ways to complete `size` cards, whose ranks have this row, to `total`."""
    rest = total - size
    counts, first = others[START[rest] :], FIRST[total]
    for other in range(MULTISETS[NO_RANK, rest]):
        ways[np.uint64(joined_row(row, other, rest, facts) - first)] += counts[other]
