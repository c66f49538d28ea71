"""Play many hands against a few rival hands on each of many boards, with a bit for each rival.

A hand's score is that of its best pair of cards. So it beats the rivals that any of its pairs
beats, and it cannot meet those that any of its cards blocks. With those bits tabled for each pair
and card, a hand is never scored: it combines a few rows, each for a whole block of boards.
"""

from functools import reduce
from itertools import combinations, product
from operator import add, or_
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._cards.deck import DECK_SIZE, HOLE_SIZES
from ..._cards.sets import Ids, SeatSets, Sets
from ..._compile.arguments import Array, FloatRowsOut, Ints
from ..._compile.helpers import inlined
from ..._compile.kernels import Kernel, kernel, variants
from ..._compile.primitives import lowest, stack_array
from ..._compile.vectors import CACHE_LINE, Lanes, Memory, vectorised
from ..._lookup.one_deal import high_on, low, read_board
from ..._lookup.tables import NO_LOW, TablesHolder

RIVALS = 64  # on each board. They are counted in two halves, whose difference shows their noise
BOARDS = 16  # in a block
HALVES = 2 * BOARDS
EVERY_RIVAL = -1

# A block's rows are those that each card blocks, those that have a low, and then the pairs' rows.
HAVE_A_LOW = DECK_SIZE
FIRST_PAIR_ROW = HAVE_A_LOW + 1
PAIRS = DECK_SIZE * (DECK_SIZE - 1) // 2
BEATEN, BEATEN_OR_TIED, LOW_BEATEN, LOW_BEATEN_OR_TIED = range(4)  # a pair's rows

# The sums over boards, of the quarter pots won and the rivals met. Each of SPREAD and NOISE is
# three: won squared, won times met, and met squared. NOISE is of one half less the other.
SUMS, WON, MET, SPREAD, NOISE = 8, 0, 1, slice(2, 5), slice(5, 8)

Bits = Annotated[NDArray[np.int64], Array(np.int64, 3)]  # [block, row, board]
BitsOut = Annotated[NDArray[np.int64], Array(np.int64, 3, writable=True)]


class Variant(NamedTuple):
    hole_cards: int
    hilo: bool


def new_bits(blocks: int, hilo: bool) -> BitsOut:
    """Room that starts on a cache line, so that no vector straddles two."""
    shape = blocks, FIRST_PAIR_ROW + PAIRS * rows_per_pair(hilo), BOARDS
    room = np.empty(np.prod(shape) + CACHE_LINE, np.int64)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + np.prod(shape)].reshape(shape)


@inlined
def rows_per_pair(hilo: bool) -> int:
    return 4 if hilo else 2


@kernel
def table_rivals(
    boards: Sets, rivals: SeatSets, ours: int, hilo: bool, holder: TablesHolder, bits: BitsOut
) -> None:
    """Fill `bits` for hands of the cards `ours`, given the rivals [board, RIVALS]."""
    tables = holder[0]
    highs, lows = stack_array(RIVALS, np.uint16), stack_array(RIVALS, np.uint16)
    bits[:, :DECK_SIZE] = EVERY_RIVAL  # which stays so for the boards that the last block lacks
    for number in range(len(boards)):
        board, column = boards[number], bits[number // BOARDS, :, number % BOARDS]
        row, suit = read_board(board, tables)
        _table_blockers(board, rivals[number], column)
        for at in range(RIVALS):
            rival = rivals[number, at]
            highs[at], lows[at] = high_on(rival, board, row, suit, tables), NO_LOW
            if hilo:
                lows[at] = low(rival, board, tables)
        column[HAVE_A_LOW] = ~no_better(lows, NO_LOW)

        lower_cards = ours & ~board
        while lower_cards:
            lower, lower_cards = lowest(lower_cards), lower_cards & (lower_cards - 1)
            higher_cards = lower_cards
            while higher_cards:
                higher, higher_cards = lowest(higher_cards), higher_cards & (higher_cards - 1)
                pair = (1 << lower) | (1 << higher)
                first = FIRST_PAIR_ROW + _pair_number(lower, higher) * rows_per_pair(hilo)
                score = high_on(pair, board, row, suit, tables)
                column[first + BEATEN] = no_better(highs, score + 1)
                column[first + BEATEN_OR_TIED] = no_better(highs, score)
                if hilo:
                    score = low(pair, board, tables)
                    counts = EVERY_RIVAL if score != NO_LOW else 0
                    column[first + LOW_BEATEN] = no_better(lows, score + 1) & counts
                    column[first + LOW_BEATEN_OR_TIED] = no_better(lows, score) & counts


@inlined
def _table_blockers(board: int, rivals: Sets, column: Ints) -> None:
    """A card of the board blocks every rival, and every card blocks a rival that holds one."""
    impossible = 0
    for at in range(RIVALS):
        impossible |= ((rivals[at] & board) != 0) << at
    for card in range(DECK_SIZE):
        column[card] = EVERY_RIVAL if (board >> card) & 1 else impossible
    for at in range(RIVALS):
        cards = rivals[at]
        while cards:
            column[lowest(cards)] |= 1 << at
            cards &= cards - 1


@inlined
def _pair_number(lower: Any, higher: Any) -> Any:
    """For numbers and for `Lanes`."""
    return ((higher * (higher - 1)) >> 1) + lower


@vectorised()
def no_better(scores: Memory, score: Lanes) -> Lanes:
    return scores.load(RIVALS) >= score


@variants(Variant(*key) for key in product(HOLE_SIZES, (False, True)))
def meeting_kernel(variant: Variant) -> Kernel[..., None]:
    hole_cards, hilo = variant

    def meet_rivals(hands: Ids, starts: Ints, bits: Bits, sums: FloatRowsOut) -> None:
        """Add to the sums [class, SUMS]. A class is the hands from its start up to the next."""
        won, met = stack_array(HALVES, np.uint32), stack_array(HALVES, np.uint32)
        for block in range(len(bits)):
            for number in range(len(sums)):
                for half in range(HALVES):
                    won[half] = met[half] = 0
                for hand in range(np.uint64(starts[number]), np.uint64(starts[number + 1])):
                    add_hand(hole_cards, hilo, hands[hand], bits[block], won, met)
                add_boards(won, met, sums[number])

    return kernel(meet_rivals, variant=f"{hole_cards}{int(hilo)}")


@vectorised(Variant)
def add_hand(variant: Variant, hand: Memory, block: Memory, won: Memory, met: Memory) -> None:
    """For a hand whose ids descend."""
    cards = [hand[place].resized(64) for place in range(variant.hole_cards)]
    pairs = [
        _pair_number(lower, higher) * rows_per_pair(variant.hilo) + FIRST_PAIR_ROW
        for higher, lower in combinations(cards, 2)
    ]

    def in_any(rows: list[Lanes], kind: int = 0) -> Lanes:
        return reduce(or_, (block.after((row + kind) * BOARDS).load(HALVES, 32) for row in rows))

    free = ~in_any(cards)
    quarters = [in_any(pairs, BEATEN), in_any(pairs, BEATEN_OR_TIED)]  # a tie takes one of the two
    if variant.hilo:
        lows = [in_any(pairs, LOW_BEATEN), in_any(pairs, LOW_BEATEN_OR_TIED)]
        no_low = ~(lows[0] | block.after(HAVE_A_LOW * BOARDS).load(HALVES, 32))
        quarters += [
            by_low | (by_high & no_low) for by_low, by_high in zip(lows, quarters, strict=True)
        ]
    taken = reduce(add, ((quarter & free).popcount() for quarter in quarters))
    won.store(won.load(HALVES) + taken * (4 // len(quarters)))
    met.store(met.load(HALVES) + free.popcount())


@vectorised()
def add_boards(won: Memory, met: Memory, sums: Memory) -> None:
    """A class has at most 24 hands, so the products of a block fit in 31 bits."""
    (won_first, won_second), (met_first, met_second) = (
        [counts.load(HALVES).picked(range(half, HALVES, 2)) for half in range(2)]
        for counts in (won, met)
    )
    whole = won_first + won_second, met_first + met_second
    gaps = won_first - won_second, met_first - met_second
    terms = list(whole)
    for pots, rivals in (whole, gaps):
        terms += [pots * pots, pots * rivals, rivals * rivals]
    sums.add_floats(Lanes.beside(*(term.reduced("add") for term in terms)).as_floats())
