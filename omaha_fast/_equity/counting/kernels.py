"""Exact equity by counting classes of boards instead of visiting the boards.

Flushes aside, a board matters only by its ranks, so each rank multiset is scored once and weighed
by the ways the deck can make it. Then, suit by suit, the boards on which a flush is best are moved
to the player who holds it. Two flushes never tie, and lows depend on ranks alone.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ..._cards.deck import CLUBS, DEUCES, FULL_BOARD, MOST_PLAYERS, RANKS
from ..._cards.sets import SeatSets, Sets
from ..._compile.arguments import FloatRowsOut, Floats, Ints, bundle, record
from ..._compile.kernels import kernel, subroutine
from ..._compile.llvm import highest, lowest, popcount, stack_array
from ..._lookup.one_deal import AHEAD, best_pair, low, prefetch_row, rank_row
from ..._lookup.tables import BOARD_ROWS, NO_SCORE, ScoresOut, Tables
from ..._pots.splitting import low_winners, winners
from ..tally import DEALS, SHARE, Tally, add_outcome, settle

ONE = np.ones(1)
NO_RANK = len(RANKS)  # growing a row by it leaves the row as it is
SUITED_PARTS = 64  # hands of the same six ranks differ in at most this many ways within a suit

# Ways to add cards to a board, by their ranks; those of `size` cards begin at starts[size].
DRAWS = np.dtype(
    [
        ("starts", np.int64, FULL_BOARD + 2),
        ("cards", np.int64, BOARD_ROWS),  # one of the ways
        ("ways", np.int32, BOARD_ROWS),
        ("rows", np.uint16, BOARD_ROWS),  # of the board with these cards
        ("last_two", np.uint8, (BOARD_ROWS, 2)),  # their lowest ranks, or NO_RANK
    ],
    align=True,
)

WORKSPACE = np.dtype(
    [
        ("grown", np.uint16, (BOARD_ROWS, 16)),  # [row, rank]: the row with that rank added
        ("runouts", DRAWS),
        ("suited", DRAWS),
        ("offsuit", DRAWS),
        # By row, flushes aside:
        ("best", np.uint16, BOARD_ROWS),
        ("high_winners", np.uint16, BOARD_ROWS),
        ("low_winners", np.uint16, BOARD_ROWS),
        ("flushed", np.float64, (MOST_PLAYERS, BOARD_ROWS)),  # boards that a seat's flush takes
    ],
    align=True,
)
Workspace = Annotated[Any, record(WORKSPACE)]


class Spot(NamedTuple):
    """What is the same for every deal."""

    board: int
    deck: int  # without the board and the dead cards
    hilo: bool


class Choices(NamedTuple):
    """The hands that each seat may hold. The last seat's are sorted into classes of equal ranks."""

    hands: Sets
    weights: Floats
    seat_starts: Ints
    class_starts: Ints


SpotArgument = Annotated[Spot, bundle(Spot)]


@kernel
def count_tables(
    seated: SeatSets,
    boards: Sets,
    deck: int,
    hilo: bool,
    tables: Tables,
    work: Workspace,
    tally: Tally,
    equities: FloatRowsOut,
) -> None:
    """The equities at legal tables of known hands. An empty seat's is 0."""
    hands = stack_array(MOST_PLAYERS, np.int64)[: tally.players]
    for table in range(len(boards)):
        for seat in range(len(hands)):
            hands[seat] = seated[table, seat]
            tally.totals[seat] = 0
        spot = Spot(boards[table], deck & ~boards[table], hilo)
        count_class(hands, seated[table, -1:], ONE, 1.0, spot, tables, work, tally)
        settle(tally)
        for seat in range(len(hands)):
            totals = tally.totals[seat]
            equities[table, seat] = totals[SHARE] / (totals[DEALS] * tally.pot)


@kernel
def count_choices(
    first: int,
    last: int,
    choices: Annotated[Choices, bundle(Choices)],
    spot: SpotArgument,
    tables: Tables,
    work: Workspace,
    tally: Tally,
) -> int:
    """Tally units `first` to `last`, and return the number of ways they seat the players.

    A unit is one hand for each seat but the last, and one class of the last seat's hands.
    """
    hands = stack_array(MOST_PLAYERS, np.int64)[: tally.players]
    seatings = 0
    for unit in range(first, last):
        rest, group = divmod(unit, len(choices.class_starts) - 1)
        held, scale, clash = 0, 1.0, 0
        for seat in range(len(hands) - 1):
            start = choices.seat_starts[seat]
            rest, offset = divmod(rest, choices.seat_starts[seat + 1] - start)
            hands[seat] = choices.hands[start + offset]
            clash |= held & hands[seat]
            held, scale = held | hands[seat], scale * choices.weights[start + offset]
        if not clash:
            span = slice(choices.class_starts[group], choices.class_starts[group + 1])
            options, weights = choices.hands[span], choices.weights[span]
            seatings += count_class(hands, options, weights, scale, spot, tables, work, tally)
    settle(tally)
    return seatings


@subroutine
def count_class(
    hands: Any, options: Sets, weights: Floats, scale: float,
    spot: Spot, tables: Tables, work: Workspace, tally: Tally,
) -> int:  # fmt: skip
    """Tally every runout, with each of `options` in the last seat; return how many fitted.

    The options have the same ranks, so they share one pass over ranks, and those that agree in a
    suit share its pass over flushes.
    """
    last, deck = len(hands) - 1, spot.deck
    for hand in hands[:last]:
        deck &= ~hand
    fitted, total = 0, 0.0
    for option in range(len(options)):
        if not options[option] & ~deck:
            hands[last] = options[option]
            fitted, total = fitted + 1, total + weights[option] * scale
    if not fitted:
        return 0
    score_ranks(hands, deck & ~hands[last], spot, tables, work)

    to_come = FULL_BOARD - popcount(spot.board)
    examples, sums = stack_array(SUITED_PARTS, np.int64), stack_array(SUITED_PARTS, np.float64)
    for suit in (CLUBS, CLUBS << 1, CLUBS << 2, CLUBS << 3):
        if popcount(spot.board & suit) + to_come < 3:
            continue
        parts = 0
        for option in range(len(options)):
            if not options[option] & ~deck:
                part = 0
                while part < parts and (examples[part] ^ options[option]) & suit:
                    part += 1
                if part == parts:
                    examples[part], sums[part], parts = options[option], 0.0, parts + 1
                sums[part] += weights[option] * scale
        for part in range(parts):
            hands[last] = examples[part]
            count_flushes(hands, deck & ~hands[last], suit, sums[part], spot.board, tables, work)

    runouts, flushes = work.runouts, stack_array(MOST_PLAYERS, np.float64)
    flushes[:] = 0
    for runout in range(runouts.starts[to_come], runouts.starts[to_come + 1]):
        row = runouts.rows[runout]
        unflushed = total * runouts.ways[runout]
        for seat in range(len(hands)):
            unflushed -= work.flushed[seat, row]
            if spot.hilo:
                add_outcome(tally, 1 << seat, work.low_winners[row], work.flushed[seat, row])
            else:  # one outcome for all the rows
                flushes[seat] += work.flushed[seat, row]
        add_outcome(tally, work.high_winners[row], work.low_winners[row], unflushed)
    for seat in range(len(hands)):
        add_outcome(tally, 1 << seat, 0, flushes[seat])
    return fitted


@subroutine
def list_draws(deck: int, most: int, row: int, grown: Any, draws: Any) -> None:
    """List the rank multisets of up to `most` cards of `deck`, each grown from a shorter one.

    Going from the highest rank down walks the tables in order.
    """
    draws.cards[0], draws.ways[0], draws.rows[0] = 0, 1, row
    draws.last_two[0, 0] = draws.last_two[0, 1] = NO_RANK
    draws.starts[0] = 0
    draws.starts[1] = listed = 1
    for size in range(most):
        for shorter in range(draws.starts[size], draws.starts[size + 1]):
            cards, ways, last = (
                draws.cards[shorter],
                draws.ways[shorter],
                draws.last_two[shorter, 1],
            )
            following = grown[draws.rows[shorter]]
            left = deck & ~cards & ((16 << (4 * last)) - 1)
            while left:
                card = highest(left)
                rank = card >> 2
                alike = DEUCES << (4 * rank)
                more = ways * popcount(left & alike)
                at = np.uint64(listed)
                draws.ways[at] = more // (popcount(cards & alike) + 1) if rank == last else more
                draws.cards[at], draws.rows[at] = cards | (1 << card), following[rank]
                draws.last_two[at, 0], draws.last_two[at, 1] = last, rank
                listed += 1
                left &= ~alike
        draws.starts[size + 2] = listed


@subroutine
def score_ranks(hands: Any, deck: int, spot: Spot, tables: Tables, work: Workspace) -> None:
    """List the runouts by rank, and find each one's winners as if there were no flushes."""
    to_come, runouts = FULL_BOARD - popcount(spot.board), work.runouts
    list_draws(deck, to_come, rank_row(spot.board, tables), work.grown, runouts)
    scores = stack_array(MOST_PLAYERS, np.uint32)
    for runout in range(runouts.starts[to_come], runouts.starts[to_come + 1]):
        row = runouts.rows[runout]
        prefetch_row(tables.unsuited, runouts.rows[min(runout + AHEAD, BOARD_ROWS - 1)])
        for seat in range(len(hands)):
            scores[seat] = best_pair(tables.unsuited[row], hands[seat])
            work.flushed[seat, row] = 0
        work.high_winners[row], work.best[row] = winners(scores, len(hands), NO_SCORE)
        work.low_winners[row] = 0
        if spot.hilo:
            for seat in range(len(hands)):
                scores[seat] = low(hands[seat], spot.board | runouts.cards[runout], tables)
            work.low_winners[row] = low_winners(scores, len(hands))


@subroutine
def count_flushes(
    hands: Any, deck: int, suit: int, weight: float, board: int, tables: Tables, work: Workspace
) -> None:
    """Add to `work.flushed` the runouts on which a flush in `suit` beats all else."""
    contenders = 0
    for seat in range(len(hands)):
        contenders |= (popcount(hands[seat] & suit) >= 2) << seat
    if not contenders:
        return
    to_come, fewest = FULL_BOARD - popcount(board), max(0, 3 - popcount(board & suit))
    suited, offsuit, grown = work.suited, work.offsuit, work.grown
    list_draws(deck & suit, to_come, rank_row(board, tables), grown, suited)
    list_draws(deck & ~suit, to_come - fewest, 0, grown, offsuit)
    for size in range(fewest, to_come + 1):
        first, last = offsuit.starts[to_come - size], offsuit.starts[to_come - size + 1]
        for draw in range(suited.starts[size], suited.starts[size + 1]):
            flushes = tables.suited[rank_row((board & suit) | suited.cards[draw], tables)]
            best, seats = NO_SCORE << 4, contenders
            while seats:  # the seat rides in the low bits of its score
                seat = lowest(seats)
                best = min(best, (best_pair(flushes, hands[seat] & suit) << 4) | seat)
                seats &= seats - 1
            flushed, following = work.flushed[best & 15], grown[suited.rows[draw]]
            for rest in range(np.uint64(first), np.uint64(last)):
                row = grown[following[offsuit.last_two[rest, 0]], offsuit.last_two[rest, 1]]
                wins = ((best >> 4) - work.best[row]) >> 63  # all ones or none, with no branch
                flushed[row] += weight * (offsuit.ways[rest] & wins)


@kernel
def rank_rows(sets: Sets, tables: Tables, rows: ScoresOut) -> None:
    for index in range(len(sets)):
        rows[index] = rank_row(sets[index], tables)
