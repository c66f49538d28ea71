"""Put each of a player's decisions beside the cards and chips that they saw."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy, to_numpy
from .actions import ACTIONS, STREETS, count_actions, sums_before
from .columns import as_numbers, text_column
from .ledger import CENTS, DECISIONS, FLOP, FOLD, LAST_SEAT_NUMBER, RIVER, TURN
from .seat_rows import hand_row_of_seats

HANDS_PER_BLOCK = 20_000  # bounds the memory for the work on every seat's actions
BOARD_SIZES = (0, FLOP, TURN, RIVER)  # on each of STREETS


def list_decisions(
    hands: pa.Table, seats: pa.Table, actions: pa.Table, chosen: pa.ChunkedArray
) -> pa.Table:
    """The decisions of the `chosen` seats whose cards are known."""
    is_wanted = as_numbers(pc.and_(chosen, seats["hole"].is_valid()))
    seat_counts = np.bincount(hand_row_of_seats(seats, hands))
    action_counts = count_actions(actions, hands)
    first_seats, first_actions = (np.append(0, np.cumsum(c)) for c in (seat_counts, action_counts))
    blocks = []
    for start, stop in pairwise([*range(0, len(hands), HANDS_PER_BLOCK), len(hands)]):
        its_seats = slice(first_seats[start], first_seats[stop])
        rows = np.arange(stop - start)
        blocks.append(
            _decisions(
                hands[start:stop],
                seats[its_seats],
                actions[first_actions[start] : first_actions[stop]],
                is_wanted[its_seats],
                hand_of_seat=np.repeat(rows, seat_counts[start:stop]),
                hand_of_action=np.repeat(rows, action_counts[start:stop]),
            )
        )
    return pa.concat_tables(blocks)


def _decisions(
    hands: pa.Table,
    seats: pa.Table,
    actions: pa.Table,
    is_wanted: NDArray[np.bool_],
    hand_of_seat: NDArray[np.int64],
    hand_of_action: NDArray[np.int64],
) -> pa.Table:
    seat_at = np.zeros((len(hands), LAST_SEAT_NUMBER + 1), np.int32)
    seat_at[hand_of_seat, as_numbers(seats["seat"])] = np.arange(len(seats))
    seat_of_action = seat_at[hand_of_action, as_numbers(actions["seat"])].astype(np.int64)
    kinds = _places_in(ACTIONS, actions["action"])
    rows = np.flatnonzero(is_wanted[seat_of_action] & (kinds < len(DECISIONS)))
    hand_rows, seat_rows = hand_of_action[rows], seat_of_action[rows]

    amounts = np.rint(as_numbers(actions["amount"]) * CENTS).astype(np.int64)
    put_in = sums_before(amounts, seat_of_action)[rows]
    stack = (np.rint(as_numbers(seats["stack"])[seat_rows] * CENTS) - put_in) / CENTS

    # Those who are still in either stay to the end, or have yet to fold.
    folds = (kinds == ACTIONS.index(FOLD)).astype(np.int64)
    stayers = np.bincount(hand_of_seat, ~as_numbers(seats["folded"]))
    folders = np.bincount(hand_of_action, folds, len(hands))
    still_in = (stayers + folders)[hand_rows] - sums_before(folds, hand_of_action)[rows]

    decisions = actions.take(from_numpy(rows))
    own = seats.select(["player", "position", "hole", "net"]).take(from_numpy(seat_rows))
    added = {
        "player": own["player"],
        "position": own["position"],
        "hole": own["hole"],
        "board": _boards(hands, hand_rows, _places_in(STREETS, decisions["street"])),
        "stack": from_numpy(stack, ~np.isnan(stack)),
        "rivals": from_numpy((still_in - 1).astype(np.int8)),
        "big_blind": hands["big_blind"].take(from_numpy(hand_rows)),
        "net": own["net"],
    }
    for name, column in added.items():
        decisions = decisions.append_column(name, column)
    return decisions


def _boards(hands: pa.Table, rows: NDArray[np.int64], streets: NDArray[np.int32]) -> pa.Array:
    """These hands' boards, each as it stood on its street."""
    whole = decoded(hands["board"])
    by_street = [pc.utf8_slice_codeunits(whole, 0, 2 * cards) for cards in BOARD_SIZES]
    return pa.concat_arrays(by_street).take(from_numpy(streets * len(hands) + rows))


def _places_in(words: tuple[str, ...], column: pa.ChunkedArray) -> NDArray[np.int32]:
    return to_numpy(pc.index_in(decoded(column), text_column(words)))
