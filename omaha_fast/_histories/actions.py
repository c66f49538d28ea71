"""The table of actions: make its rows from settled hands, and find the hand of each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import TEXT, decoded, from_numpy, literal, to_numpy
from .columns import as_numbers, coded_column, integers, table_of
from .ledger import ANTE, CALL, CENTS, DECISIONS, POST, RETURN, UNKNOWN_STACK, Hand, Seat

STREETS = ("preflop", "flop", "turn", "river")
ACTIONS = (*DECISIONS, ANTE, POST, RETURN)
CODES = {action: code for code, action in enumerate(ACTIONS)}
FIELDS = 5  # of the ledger's Action

Numbers = NDArray[np.int64]


def action_table(hands: Sequence[Hand]) -> tuple[pa.Table, NDArray[np.int32]]:
    """The actions without `site` and `hand`, and how many each hand has."""
    seats = [seat for hand in hands for seat in hand.seats]
    row_of_seat = dict(zip(seats, range(len(seats)), strict=True))
    fields: list[Any] = []
    for hand in hands:
        for action in hand.actions:
            fields += action
    streets = integers(fields[0::FIELDS]).astype(np.int8)
    seat_rows = integers([row_of_seat[seat] for seat in fields[1::FIELDS]])
    codes = integers([CODES[action] for action in fields[2::FIELDS]]).astype(np.int8)
    amounts, owed = integers(fields[3::FIELDS]), integers(fields[4::FIELDS])
    counts = np.array([len(hand.actions) for hand in hands], np.int32)
    firsts = np.repeat(np.cumsum(counts) - counts, counts)  # of each action's hand

    left = _most_to_put_in(hands, seats, seat_rows, amounts)[seat_rows] - sums_before(
        amounts, seat_rows
    )
    # A call may be of more than was bet, if the big blind was all in for less.
    to_call = np.where(codes == CODES[CALL], amounts, np.minimum(owed, left))
    to_call[codes >= len(DECISIONS)] = 0
    running = np.cumsum(amounts) - amounts
    pot = running - running[firsts] + np.repeat(integers([hand.added for hand in hands]), counts)
    table = table_of(
        order=from_numpy((np.arange(len(amounts)) - firsts).astype(np.int16)),
        street=coded_column(streets, STREETS),
        seat=from_numpy(integers([seat.number for seat in seats])[seat_rows].astype(np.int8)),
        action=coded_column(codes, ACTIONS),
        amount=from_numpy(amounts / CENTS),
        all_in=from_numpy((amounts > 0) & (amounts == left)),
        pot=from_numpy(pot / CENTS),
        to_call=from_numpy(to_call / CENTS),
    )
    return table, counts


def _most_to_put_in(
    hands: Sequence[Hand], seats: list[Seat], seat_rows: Numbers, amounts: Numbers
) -> Numbers:
    """Each seat's stack or the table's cap, or what it put in if the site calls that all in."""
    caps = integers([hand.cap or UNKNOWN_STACK for hand in hands])
    caps = np.repeat(caps, integers([len(hand.seats) for hand in hands]))
    most = np.minimum(integers([seat.stack for seat in seats]), caps)
    put_in = np.zeros_like(most)
    np.add.at(put_in, seat_rows, np.maximum(amounts, 0))
    is_all_in = integers([seat.capped and not seat.is_protected for seat in seats])
    return np.where(is_all_in, put_in, most)


def sums_before(values: Numbers, groups: Numbers) -> Numbers:
    """For each value, the sum of the earlier ones in its group."""
    order = np.argsort(groups, kind="stable")
    in_order = values[order]
    running = np.cumsum(in_order) - in_order
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    sums = np.empty_like(values)
    sums[order] = running - np.repeat(running[starts], np.diff(starts, append=len(values)))
    return sums


def count_actions(actions: pa.Table, hands: pa.Table) -> NDArray[np.int32]:
    """The number of each hand's actions. A hand that an earlier release read has none."""
    starts = np.flatnonzero(as_numbers(actions["order"]) == 0)
    firsts = actions.select(["site", "hand"]).take(from_numpy(starts))
    found = pc.index_in(_names(firsts), _names(hands))
    rows, lengths = to_numpy(found), np.diff(starts, append=len(actions))
    if found.null_count or (np.diff(rows) <= 0).any() or lengths.sum() < len(actions):
        raise ValueError("`actions` must have the actions of `hands`, in the same order")
    counts = np.zeros(len(hands), np.int32)
    counts[rows] = lengths
    return counts


def streets_of_last_chips(actions: pa.Table, seats: pa.Table) -> list[str | None]:
    """For each of a few seats, the street on which it last put chips in."""
    key = ["site", "hand", "seat"]
    theirs = actions.filter(pc.is_in(actions["hand"], decoded(seats["hand"])))
    bets = theirs.filter(from_numpy(as_numbers(theirs["amount"]) > 0))
    streets = {row[:-1]: row[-1] for row in _rows(bets.select([*key, "street"]))}
    return [streets.get(row) for row in _rows(seats.select(key))]


def _names(table: pa.Table) -> pa.Array:
    """Each row's site and hand as one text."""
    site, hand = (decoded(table[name]).cast(TEXT) for name in ("site", "hand"))
    return pc.binary_join_element_wise(site, hand, literal("\0"))


def _rows(table: pa.Table) -> list[tuple[str, ...]]:
    return list(zip(*(decoded(column).to_pylist() for column in table.columns), strict=True))
