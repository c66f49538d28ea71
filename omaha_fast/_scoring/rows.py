"""Kernels that take card sets one deal at a time, so that deals of any sizes may mix.

Those that check return their first illegal row, or ALL_LEGAL.
"""

from typing import Annotated, Any

import numpy as np

from .._cards.deck import BAD_SET, DECK_SIZE, NOT_A_CARD, PADDING
from .._compile.kernels import (
    ALL_LEGAL,
    BytesOut,
    Ids,
    IdsOut,
    ScoresOut,
    SeatFloatsOut,
    SeatSets,
    Sets,
    SetsOut,
    Tables,
    array,
    inlined,
    kernel,
)
from .._compile.llvm import count, stack_array
from .._lookup.one_deal import (
    high,
    high_on,
    is_deal,
    is_table,
    low,
    rank_row,
    read_board,
    write_ids,
)
from .._lookup.tables import NO_LOW, NO_SCORE
from .._pots.splitting import high_winners, low_winners, share

SeatScoresOut = Annotated[Any, array(np.uint16, 2, writable=True)]
FlagsOut = Annotated[Any, array(np.bool_, writable=True)]
SUBSET_ROOM = 16  # six cards make 15 pairs, and `list_subsets` writes one past the last


@kernel
def to_sets(ids: Ids, padded: bool, sets: SetsOut) -> None:
    """Each row as a card set, or BAD_SET if an id repeats or is no card."""
    for row in range(len(ids)):
        cards, size, legal = 0, 0, True
        for card in ids[row]:
            present = not (padded and card == PADDING)
            cards |= np.int64(present) << (card & 63)
            size += present
            legal &= card < DECK_SIZE or not present
        sets[row] = cards if legal and count(cards) == size else BAD_SET


@kernel
def to_ids(sets: Sets, ids: IdsOut) -> None:
    for row in range(len(sets)):
        write_ids(sets[row], ids.shape[1], ids[row])


@kernel
def mark_deals(holes: Sets, boards: Sets, legal: FlagsOut) -> int:
    for row in range(len(legal)):
        legal[row] = is_deal(holes[row], boards[row])
    return ALL_LEGAL


@kernel
def mark_tables(hands: SeatSets, boards: Sets, fewest_board: int, legal: FlagsOut) -> None:
    for row in range(len(legal)):
        legal[row] = is_table(hands[row], boards[row], fewest_board)


@kernel
def score_highs(holes: Sets, boards: Sets, tables: Tables, out: ScoresOut) -> int:
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        out[row] = high(holes[row], boards[row], tables)
    return ALL_LEGAL


@kernel
def score_lows(holes: Sets, boards: Sets, tables: Tables, out: BytesOut) -> int:
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        out[row] = low(holes[row], boards[row], tables)
    return ALL_LEGAL


@inlined
def list_subsets(cards: int, size: int, subsets: Any) -> int:
    """List the subsets that have `size` cards, those of the highest cards first."""
    listed, subset = 0, cards
    while subset:
        subsets[listed] = subset
        listed += count(subset) == size
        subset = (subset - 1) & cards
    return listed


@kernel
def pick_five(holes: Sets, boards: Sets, want_low: bool, tables: Tables, out: IdsOut) -> int:
    """The two hole cards and three board cards that play; NOT_A_CARD where there is no low."""
    pairs, triples = stack_array(SUBSET_ROOM, np.int64), stack_array(SUBSET_ROOM, np.int64)
    for row in range(len(out)):
        if not is_deal(holes[row], boards[row]):
            return row
        out[row] = NOT_A_CARD
        best = NO_LOW if want_low else NO_SCORE
        triple_count = list_subsets(boards[row], 3, triples)
        for pair in pairs[: list_subsets(holes[row], 2, pairs)]:
            for triple in triples[:triple_count]:
                score = low(pair, triple, tables) if want_low else high(pair, triple, tables)
                if score < best:
                    best = score
                    write_ids(pair, 2, out[row])
                    write_ids(triple, 3, out[row, 2:])
    return ALL_LEGAL


@kernel
def show_down(
    hands: SeatSets,
    boards: Sets,
    hilo: bool,
    tables: Tables,
    highs: SeatScoresOut,
    lows: IdsOut,
    shares: SeatFloatsOut,
) -> None:
    """Scores and shares at legal tables. An empty seat gets NO_SCORE, NO_LOW and nothing."""
    players = hands.shape[1]
    for table in range(len(boards)):
        board = boards[table]
        row, suit = read_board(board, tables)
        for seat in range(players):
            highs[table, seat] = high_on(hands[table, seat], board, row, suit, tables)
            lows[table, seat] = low(hands[table, seat], board, tables) if hilo else NO_LOW
        best_high, best_low = high_winners(highs[table], players), low_winners(lows[table], players)
        for seat in range(players):
            shares[table, seat] = share(seat, best_high, best_low, 1.0)


@kernel
def rank_rows(sets: Sets, tables: Tables, rows: ScoresOut) -> None:
    for index in range(len(sets)):
        rows[index] = rank_row(sets[index], tables)
