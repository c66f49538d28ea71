"""The table of actions: make its rows from settled hands, and find the hand of each."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import TEXT, decoded, from_numpy, literal, to_numpy
from .columns import as_numbers, coded_column, table_of
from .ledger import ANTE, CALL, CENTS, DECISIONS, POST, RETURN, UNKNOWN_STACK, Hand

STREETS = ("preflop", "flop", "turn", "river")
ACTIONS = (*DECISIONS, ANTE, POST, RETURN)
CODES = {action: code for code, action in enumerate(ACTIONS)}
FIELDS = 5  # of the ledger's Action

Numbers = NDArray[np.int64]


def action_table(hands: Sequence[Hand]) -> tuple[pa.Table, NDArray[np.int32]]:
    """The actions without `site` and `hand`, and how many each hand has."""
    seats = [seat for hand in hands for seat in hand.seats]
    row_of_seat = dict(zip(seats, range(len(seats)), strict=True))
    fields = list(chain.from_iterable(chain.from_iterable(hand.actions for hand in hands)))
    streets = np.array(fields[0::FIELDS], np.int8)
    seat_rows = np.fromiter(map(row_of_seat.__getitem__, fields[1::FIELDS]), np.int64)
    codes = np.fromiter(map(CODES.__getitem__, fields[2::FIELDS]), np.int8)
    amounts, owed = (np.array(fields[at::FIELDS], np.int64) for at in (3, 4))
    counts = np.array([len(hand.actions) for hand in hands], np.int32)
    hand_rows = np.repeat(np.arange(len(hands)), counts)

    left = _most_to_put_in(hands, seat_rows, amounts)[seat_rows] - sums_before(amounts, seat_rows)
    # A call may be of more than was bet, if the big blind was all in for less.
    to_call = np.where(codes == CODES[CALL], amounts, np.minimum(owed, left))
    to_call[codes >= len(DECISIONS)] = 0
    from_site = np.array([hand.added for hand in hands], np.int64)
    pot = from_site[hand_rows] + sums_before(amounts, hand_rows)
    table = table_of(
        order=from_numpy(sums_before(np.ones_like(amounts), hand_rows).astype(np.int16)),
        street=coded_column(streets, STREETS),
        seat=from_numpy(np.array([seat.number for seat in seats], np.int8)[seat_rows]),
        action=coded_column(codes, ACTIONS),
        amount=from_numpy(amounts / CENTS),
        all_in=from_numpy((amounts > 0) & (amounts == left)),
        pot=from_numpy(pot / CENTS),
        to_call=from_numpy(to_call / CENTS),
    )
    return table, counts


def _most_to_put_in(hands: Sequence[Hand], seat_rows: Numbers, amounts: Numbers) -> Numbers:
    """Each seat's stack or the table's cap, or what it put in if the site calls that all in."""
    seats = [seat for hand in hands for seat in hand.seats]
    caps = np.array([hand.cap or UNKNOWN_STACK for hand in hands], np.int64)
    caps = np.repeat(caps, np.array([len(hand.seats) for hand in hands], np.intp))
    most = np.minimum(np.array([seat.stack for seat in seats], np.int64), caps)
    put_in = np.zeros_like(most)
    np.add.at(put_in, seat_rows, np.maximum(amounts, 0))
    return np.where([seat.capped for seat in seats], put_in, most)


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
