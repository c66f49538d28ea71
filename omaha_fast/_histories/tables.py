"""Make the tables' rows from settled hands."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy
from .actions import STREETS, action_table
from .columns import (
    coded_column,
    dictionary_column,
    integers,
    money_column,
    nullable_column,
    number_column,
    table_of,
    text_column,
    time_column,
)
from .cutting import Skipped
from .ledger import CENTS, UNKNOWN_STACK, Hand, Seat
from .showdowns import all_in_boards

KEY = ["site", "hand"]
Networks = frozenset[tuple[str, str]]  # pairs of a site and the network that it is on


class Part(NamedTuple):
    """Some hands. Their seats and actions are in the same order, with no `site` or `hand` yet."""

    hands: pa.Table
    seats: pa.Table
    skipped: pa.Table
    actions: pa.Table
    seat_counts: NDArray[np.int8]
    action_counts: NDArray[np.int32]
    networks: Networks


def make_part(hands: Sequence[Hand], skipped: Sequence[Skipped]) -> Part:
    actions, action_counts = action_table(hands)
    return Part(
        _hand_table(hands),
        _seat_table(hands),
        _skipped_table(skipped),
        actions,
        np.array([len(hand.seats) for hand in hands], np.int8),
        action_counts,
        frozenset((hand.site, hand.network) for hand in hands if hand.network),
    )


def with_networks(hands: pa.Table, networks: Networks) -> pa.Table:
    """They travel in the schema, so that a later join can still find one hand under two skins."""
    stored = {"networks": json.dumps(sorted(networks))} if networks else None
    return hands.replace_schema_metadata(stored)


def networks_of(hands: pa.Table) -> Networks:
    stored = (hands.schema.metadata or {}).get(b"networks", "[]")
    return frozenset((site, network) for site, network in json.loads(stored))


def _hand_table(hands: Sequence[Hand]) -> pa.Table:
    later_runs = [hand.boards[1:] for hand in hands]
    return table_of(
        site=dictionary_column([hand.site for hand in hands]),
        hand=text_column([hand.id for hand in hands]),
        time=time_column([hand.time for hand in hands]),
        table=dictionary_column([hand.table for hand in hands]),
        tournament=number_column([hand.tournament for hand in hands], np.bool_),
        currency=dictionary_column([hand.currency for hand in hands]),
        big_blind=money_column([hand.big_blind for hand in hands]),
        hole_cards=number_column([hand.hole_cards for hand in hands], np.int8),
        hilo=number_column([hand.variant.hilo for hand in hands], np.bool_),
        button=nullable_column([hand.button for hand in hands], np.int8),
        board=text_column(["".join(hand.boards[0]) for hand in hands]),
        more_boards=pa.ListArray.from_arrays(
            from_numpy(np.cumsum([0, *map(len, later_runs)], dtype=np.int32)),
            text_column(["".join(board) for boards in later_runs for board in boards]),
        ),
        total_pot=money_column([hand.total_pot for hand in hands]),
        rake=money_column([hand.rake for hand in hands]),
        all_in_board=text_column(
            ["".join(all_in_boards(hand)[0]) if hand.adjusted else None for hand in hands]
        ),
        file=dictionary_column([hand.file for hand in hands]),
        line=number_column([hand.line for hand in hands], np.int64),
        limit=dictionary_column([hand.limit for hand in hands], np.int8),
        utc=time_column([hand.utc for hand in hands]),
    )


def _seat_table(hands: Sequence[Hand]) -> pa.Table:
    seats = [seat for hand in hands for seat in hand.seats]
    stack = integers([seat.stack for seat in seats])
    put_in = stack - integers([seat.left for seat in seats])
    bonus = integers([seat.bonus for seat in seats])
    won = integers([seat.collected + seat.cash_out for seat in seats]) + bonus
    net = won - put_in + integers([seat.insurance for seat in seats])
    # Few seats have known cards, and fewer a valued all-in, so only those are visited.
    hand_rows = np.repeat(np.arange(len(hands)), integers([len(hand.seats) for hand in hands]))
    sizes = np.array([hand.hole_cards for hand in hands])[hand_rows]
    known = np.flatnonzero(integers([len(seat.cards) for seat in seats]) == sizes)
    holes = np.full(len(seats), -1, np.int32)
    holes[known] = range(len(known))
    cards = ["".join(seats[row].cards) for row in known.tolist()]
    equity, expected = _valuations(hands, len(seats))
    folded = integers([seat.folded for seat in seats]) > 0
    last_streets, showdown = _endings(seats, folded, hand_rows)
    expected_net = np.where(np.isnan(expected), net, expected + bonus - put_in)
    return table_of(
        seat=number_column([seat.number for seat in seats], np.int8),
        player=dictionary_column([seat.name for seat in seats]),
        hero=number_column([seat.hero for seat in seats], np.bool_),
        position=dictionary_column([seat.position for seat in seats], np.int8),
        stack=from_numpy(stack / CENTS, stack != UNKNOWN_STACK),
        hole=decoded(coded_column(holes, cards)),
        folded=from_numpy(folded),
        put_in=from_numpy(put_in / CENTS),
        won=from_numpy(won / CENTS),
        net=from_numpy(net / CENTS),
        equity=from_numpy(np.nan_to_num(equity), ~np.isnan(equity)),
        expected_net=from_numpy(expected_net / CENTS),
        last_street=coded_column(last_streets, STREETS),
        showdown=from_numpy(showdown),
    )


def _endings(
    seats: list[Seat], folded: NDArray[np.bool_], hand_rows: NDArray[np.intp]
) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Each seat's last street, and whether it reached a showdown."""
    showdown = ~folded & (np.bincount(hand_rows, ~folded)[hand_rows] > 1)
    fold_streets = integers([seat.fold_round for seat in seats]).astype(np.int8)
    last_folds = np.zeros(len(seats), np.int8)
    np.maximum.at(last_folds, hand_rows, fold_streets)
    streets = np.where(folded, fold_streets, last_folds[hand_rows])
    streets[showdown] = STREETS.index("river")
    return streets, showdown


def _valuations(
    hands: Sequence[Hand], seats: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each seat's equity and expected winnings, or NaN."""
    equity, expected = np.full((2, seats), np.nan)
    first_row = 0
    for hand in hands:
        if hand.adjusted:
            for row, seat in enumerate(hand.seats, first_row):
                if seat.equity is not None:
                    equity[row] = seat.equity
                if seat.expected is not None:
                    expected[row] = seat.expected
        first_row += len(hand.seats)
    return equity, expected


def _skipped_table(skipped: Sequence[Skipped]) -> pa.Table:
    return table_of(
        file=dictionary_column([row.file for row in skipped]),
        line=nullable_column([row.line for row in skipped], np.int64),
        hand=text_column([row.hand for row in skipped]),
        cause=dictionary_column([row.cause for row in skipped]),
    )
