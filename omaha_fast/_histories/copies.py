"""Merge the copies of a hand, and give different hands with one id their own.

Hands are compared by 64-bit fingerprints, all at once. Only those that share an id without being
exact repeats are then looked at one by one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .._runtime.arrow import decoded, from_numpy
from .columns import (
    POOL,
    as_codes,
    codes_of,
    in_one_chunk,
    text_column,
    with_column,
    with_whole_dictionaries,
)
from .formats import SITES
from .formats.values import text_hash
from .tables import Networks, Part

Rows = NDArray[np.intp]
Fingerprints = NDArray[np.uint64]

ID_SUFFIX = r"~[0-9a-f]{16}$"
# A hand is compared with this many others that have its id, stacks, board and pot. There are more
# only where a program plays the same spot under one id, and comparing them all takes too long.
MOST_COMPARED = 16
MOST_SLICES = 200
DEAL_OF_HAND, DEAL_OF_SEAT = ["board", "total_pot"], ["seat", "stack"]
VIEW_OF_HAND, VIEW_OF_SEAT = ["time", "utc", "limit"], ["player", "hero", "hole", "put_in"]
FILLED_IN = ["utc", "limit"]
OWN_RESULT = ["player", "hero", "won", "net"]
VALUATION = ["equity", "expected_net"]


class Copy(NamedTuple):
    """One file's account of a hand."""

    row: int
    first_seat: int  # its row in the seats
    deal: int  # a fingerprint of what all copies have in common
    has_actions: bool
    hand: dict[str, Any]
    seats: dict[str, list[Any]]  # by column

    def values(self, of_hand: list[str], of_seats: list[str]) -> list[Any]:
        return [self.hand[name] for name in of_hand] + [self.seats[name] for name in of_seats]


def merge_copies(part: Part) -> Part:
    """The first copy of each hand stays, with what the others add to it."""
    keys = _keys(part)
    rows = _repeated(keys)
    if not len(rows):
        return part
    deals, views = _fingerprints(part, rows, keys[rows])
    keep = np.ones(len(keys), np.bool_)
    firsts = np.sort(np.unique(views, return_index=True)[1])
    keep[rows] = False
    keep[rows[firsts]] = True
    unlike = firsts[_repeated(keys[rows[firsts]])]

    hands = _group_by_hand(_copies(part, rows[unlike], deals[unlike]))
    keep[[copy.row for copies in hands for copy in copies[1:]]] = False
    handed_over = [_with_own_ids(_with_merged_rows(part, hands), [copies[0] for copies in hands])]
    del part  # so that `filtered` can free it
    return without(handed_over.pop(), ~keep)


def _keys(part: Part) -> NDArray[np.int64]:
    """A number for each network and id, without what an earlier join added to the id."""
    ids = in_one_chunk(part.hands["hand"])
    if pc.any(pc.match_substring(ids, "~")).as_py():
        ids = pc.replace_substring_regex(ids, ID_SUFFIX, "")
    sites, names = as_codes(part.hands["site"])
    networks = _network_numbers(names, part.networks)[sites]
    return networks * len(ids) + codes_of(pc.dictionary_encode(ids, memory_pool=POOL))


def _network_numbers(sites: list[str], networks: Networks) -> NDArray[np.int64]:
    """Sites get one number if they are on one network, or one of them has the network's name."""
    linked: dict[str, str] = {}

    def root(name: str) -> str:
        while name in linked:
            name = linked[name]
        return name

    for site, network in networks:
        if root(site.lower()) != root(network.lower()):
            linked[root(site.lower())] = root(network.lower())
    numbers: dict[str, int] = {}
    roots = (root(site.lower()) for site in sites)
    return np.array([numbers.setdefault(name, len(numbers)) for name in roots], np.int64)


def _repeated(keys: NDArray[np.int64]) -> Rows:
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.flatnonzero(counts[kinds] > 1)


def _fingerprints(
    part: Part, rows: Rows, keys: NDArray[np.int64]
) -> tuple[Fingerprints, Fingerprints]:
    """Of each hand's deal, and of all that its file shows of it."""
    deals, views = _mixed(keys.view(np.uint64)), np.zeros(len(rows), np.uint64)
    seat_rows, bounds = _seat_rows(part, rows)
    for prints, of_hand, of_seat in [
        (deals, DEAL_OF_HAND, DEAL_OF_SEAT),
        (views, VIEW_OF_HAND, ["seat", *VIEW_OF_SEAT]),
    ]:
        seats = np.add.reduceat(_row_prints(part.seats, of_seat, seat_rows), bounds[:-1])
        prints[:] = _mixed(prints + seats) + _row_prints(part.hands, of_hand, rows)
    return deals, _mixed(deals) + views + (part.action_counts[rows] > 0)


def _row_prints(table: pa.Table, names: list[str], rows: Rows) -> Fingerprints:
    prints = np.zeros(len(rows), np.uint64)
    for name in names:
        column = in_one_chunk(pc.take(table[name], from_numpy(rows), memory_pool=POOL))
        if not pa.types.is_dictionary(column.type):
            column = pc.dictionary_encode(column, memory_pool=POOL)
        prints += codes_of(column).astype(np.uint64)
        _mixed(prints)
    return prints


def _mixed(values: Fingerprints) -> Fingerprints:
    """Scramble the bits in place, as the last step of the SplitMix64 generator does."""
    values += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
        values ^= values >> np.uint64(shift)
        values *= np.uint64(factor)
    return values


def _seat_rows(part: Part, rows: Rows) -> tuple[Rows, Rows]:
    """The rows of these hands' seats, and the bounds of each hand among them."""
    is_chosen = np.zeros(len(part.hands), np.bool_)
    is_chosen[rows] = True
    bounds = np.append(0, np.cumsum(part.seat_counts[rows], dtype=np.intp))
    return np.flatnonzero(np.repeat(is_chosen, part.seat_counts)), bounds


def _copies(part: Part, rows: Rows, deals: Fingerprints) -> Iterator[Copy]:
    seat_rows, bounds = _seat_rows(part, rows)
    of_hand = ["site", "hand", "all_in_board", *DEAL_OF_HAND, *VIEW_OF_HAND]
    hands = _listed(part.hands, of_hand, rows)
    seats = _listed(part.seats, [*DEAL_OF_SEAT, *VIEW_OF_SEAT, "equity"], seat_rows)
    for at, (row, deal) in enumerate(zip(rows.tolist(), deals.tolist(), strict=True)):
        start, stop = bounds[at : at + 2].tolist()
        hand = {name: values[at] for name, values in hands.items()}
        own_seats = {name: values[start:stop] for name, values in seats.items()}
        yield Copy(row, int(seat_rows[start]), deal, bool(part.action_counts[row]), hand, own_seats)


def _listed(table: pa.Table, names: list[str], rows: Rows) -> dict[str, list[Any]]:
    chosen = table.select(names).take(from_numpy(rows))
    return {name: decoded(chosen[name]).to_pylist() for name in names}


def _group_by_hand(copies: Iterator[Copy]) -> list[list[Copy]]:
    hands: list[list[Copy]] = []
    by_deal: defaultdict[object, list[list[Copy]]] = defaultdict(list)
    for copy in copies:
        at_its_time, at_any_time = by_deal[copy.deal, copy.hand["utc"]], by_deal[copy.deal]
        for hand in at_its_time[:MOST_COMPARED] + at_any_time[:MOST_COMPARED]:
            if all(_is_same_hand(copy, other) for other in hand[:MOST_COMPARED]):
                hand.append(copy)
                break
        else:
            hands.append([copy])
            at_its_time.append(hands[-1])
            at_any_time.append(hands[-1])
    # A copy without actions is from 0.1.0, which misread some hands, so any other comes first.
    return [sorted(hand, key=lambda copy: not copy.has_actions) for hand in hands]


def _is_same_hand(one: Copy, other: Copy) -> bool:
    """Whether two copies with the same deal agree in all that both know."""
    utcs = one.hand["utc"], other.hand["utc"]
    if all(utcs) and utcs[0] != utcs[1]:
        return False
    if one.has_actions == other.has_actions and one.seats["put_in"] != other.seats["put_in"]:
        return False
    for hole, other_hole in zip(one.seats["hole"], other.seats["hole"], strict=True):
        if hole != other_hole and hole and other_hole and _cards(hole) != _cards(other_hole):
            return False
    if any(one.seats["hero"]) or any(other.seats["hero"]):
        return True  # a player's own file may hide names, and is in their own time zone
    if one.hand["site"] in SITES:
        return True  # its ids are unique, unlike those of files that each count from 1
    times = one.hand["time"], other.hand["time"]
    is_at_another_time = not any(utcs) and all(times) and times[0] != times[1]
    return one.seats["player"] == other.seats["player"] and not is_at_another_time


def _cards(hole: str) -> set[str]:
    return {hole[at : at + 2] for at in range(0, len(hole), 2)}


def _with_merged_rows(part: Part, hands: list[list[Copy]]) -> Part:
    """Each first copy takes every value from the copy that knows it best."""
    of_hands: defaultdict[str, dict[int, int]] = defaultdict(dict)
    of_seats: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for copies in (copies for copies in hands if len(copies) > 1):
        first, valued = copies[0], max(copies, key=_claim_to_valuation)
        of_hands["all_in_board"][first.row] = valued.row
        for name in FILLED_IN:
            of_hands[name][first.row] = next((c for c in copies if c.hand[name]), first).row
        for at in range(len(first.seats["seat"])):
            own = next((copy for copy in copies if copy.seats["hero"][at]), first)
            shown = next((copy for copy in copies if copy.seats["hole"][at]), first)
            has_equity = valued.seats["equity"][at] is not None
            sources = [
                (OWN_RESULT, own),
                (["hole"], shown),
                (VALUATION, valued if has_equity else own),
            ]
            for names, source in sources:
                for name in names if source is not first else ():
                    of_seats[name][first.first_seat + at] = source.first_seat + at
    return part._replace(hands=_moved(part.hands, of_hands), seats=_moved(part.seats, of_seats))


def _claim_to_valuation(copy: Copy) -> tuple[bool, bool]:
    """Copies may see other dead cards. One values the all-in for all, and a hero in it decides."""
    seats = zip(copy.seats["hero"], copy.seats["equity"], strict=True)
    has_hero_in_it = any(hero and equity is not None for hero, equity in seats)
    return has_hero_in_it, copy.hand["all_in_board"] is not None


def _moved(table: pa.Table, moves: dict[str, dict[int, int]]) -> pa.Table:
    """For each column, `moves` has the rows that take another row's value."""
    for name, sources in moves.items():
        rows = np.arange(len(table))
        rows[list(sources)] = list(sources.values())
        table = with_column(table, name, pc.take(table[name], from_numpy(rows), memory_pool=POOL))
    return table


def _with_own_ids(part: Part, hands: list[Copy]) -> Part:
    """The hash is of the deal where that is enough, so that it is the same from any hero's file."""
    taken, renamed = set(), {}
    for copy in hands:
        site, name = copy.hand["site"], copy.hand["hand"]
        content = copy.values(DEAL_OF_HAND, [*DEAL_OF_SEAT, "put_in"])
        while (site, name) in taken:
            name = renamed[copy.row] = f"{re.sub(ID_SUFFIX, '', name)}~{text_hash(content)}"
            content = [name, *copy.values(VIEW_OF_HAND, VIEW_OF_SEAT)]
        taken.add((site, name))
    if not renamed:
        return part
    ids = part.hands["hand"].to_pylist()
    for row, name in renamed.items():
        ids[row] = name
    return part._replace(hands=with_column(part.hands, "hand", text_column(ids)))


def filtered(part: Part, keep: NDArray[np.bool_]) -> Part:
    """A copy of the chosen hands, which holds on to nothing of the others.

    Each column is freed once it is copied, if the caller has let go of `part`.
    """
    if keep.all():
        return part
    ones = np.ones(len(keep), np.int8)
    rows: dict[str, NDArray[np.integer]] = {
        "hands": ones,
        "seats": part.seat_counts,
        "actions": part.action_counts,
    }
    for name, counts in rows.items():
        schema, columns = getattr(part, name).schema, getattr(part, name).columns
        part = part._replace(**{name: pa.Table.from_batches([], schema)})
        mask = from_numpy(np.repeat(keep, counts))
        for at in range(len(columns)):
            columns[at] = pc.filter(columns[at], mask, memory_pool=POOL)
            POOL.release_unused()
        part = part._replace(**{name: pa.Table.from_arrays(columns, schema=schema)})
    return part._replace(seat_counts=part.seat_counts[keep], action_counts=part.action_counts[keep])


def without(part: Part, dropped: NDArray[np.bool_]) -> Part:
    """Where few hands go, the rest are slices: a copy would double the memory."""
    keep = ~dropped
    runs = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
    if not 0 < dropped.sum() < len(keep) / 4 or len(runs) > MOST_SLICES:
        handed_over = [part]
        del part
        return filtered(handed_over.pop(), keep)

    def sliced(table: pa.Table, counts: NDArray[np.integer]) -> pa.Table:
        bounds = np.append(0, np.cumsum(counts))[runs].tolist()
        return with_whole_dictionaries(pa.concat_tables(table[a:b] for a, b in bounds))

    return part._replace(
        hands=sliced(part.hands, np.ones(len(keep), np.int8)),
        seats=sliced(part.seats, part.seat_counts),
        actions=sliced(part.actions, part.action_counts),
        seat_counts=part.seat_counts[keep],
        action_counts=part.action_counts[keep],
    )
