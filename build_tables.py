"""Enumerate every five-card hand into a rank table, and fold the smaller tables from it.

Run `python build_tables.py` to write tables/. Building a wheel runs it too, as a hatchling hook,
where the package cannot be imported: this file needs numpy alone. docs/tables.md has the layouts.
"""

import argparse
import hashlib
import io
import os
import sys
from collections.abc import Iterator
from itertools import combinations
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FOLDER = Path(__file__).resolve().parent / "tables"
MANIFEST = "SHA256SUMS"
RANKS, CARDS, ACE, FIVE = 13, 52, 12, 3
NO_SCORE, NO_LOW = 0xFFFF, 0xFF
STRAIGHT_FLUSH, QUADS, FULL_HOUSE, FLUSH, STRAIGHT, TRIPS, TWO_PAIR, PAIR, HIGH_CARD = range(1, 10)
BINOMIAL = np.array([[comb(n, k) for n in range(CARDS)] for k in range(6)], dtype=np.int32)


def subsets(items: int, size: int) -> Array:
    """Every ascending choice of `size` of `items`, in the order of `subset_index`."""
    rows = np.zeros((1, 0), dtype=np.int8)
    for width in range(size):
        tops = np.arange(items, dtype=np.int8)
        below = BINOMIAL[width, tops]
        lower = np.concatenate([rows[:count] for count in below])
        rows = np.column_stack([lower, tops.repeat(below)])
    return rows


def subset_index(ascending: Array) -> Array:
    """The minimal perfect hash C(a,1) + C(b,2) + ... of ascending, distinct items."""
    return np.sum([BINOMIAL[i + 1, ascending[..., i]] for i in range(ascending.shape[-1])], axis=0)


def multisets(size: int) -> Array:
    """Every ascending choice of `size` ranks, repeats allowed, in table order."""
    return subsets(RANKS + size - 1, size) - np.arange(size, dtype=np.int8)


def strength_keys(hands: Array, wheel: bool) -> Array:
    """A number for each hand, lower if better: six hex digits, the category then ACE - ranks."""
    ranks, suits = hands >> 2, hands & 3
    copies = sum(ranks == ranks[:, [card]] for card in range(5)) + np.int8(0)
    # Ranks that repeat decide first, then high ranks.
    deciding = np.sort((16 * copies + ranks).astype(np.int8), axis=1)[:, ::-1] & 15
    most, distinct = copies.max(axis=1), 1 + np.count_nonzero(np.diff(ranks, axis=1), axis=1)
    flush = (suits == suits[:, :1]).all(axis=1)
    straight = (distinct == 5) & (ranks[:, 4] - ranks[:, 0] == 4)
    if wheel:
        is_wheel = (ranks == [0, 1, 2, FIVE, ACE]).all(axis=1)
        deciding[is_wheel] = [FIVE, 2, 1, 0, ACE]
        straight |= is_wheel
    tests = {
        STRAIGHT_FLUSH: straight & flush,
        QUADS: most == 4,
        FULL_HOUSE: distinct == 2,
        FLUSH: flush,
        STRAIGHT: straight,
        TRIPS: most == 3,
        TWO_PAIR: distinct == 3,
        PAIR: distinct == 4,
    }
    keys = np.select(list(tests.values()), list(tests), HIGH_CARD).astype(np.int32)
    for column in deciding.T:
        keys = 16 * keys + (ACE - column)
    return keys


def rank_hands(hands: Array, wheel: bool) -> tuple[Array, Array]:
    """The score of each hand, and for each score its category and ranks in deciding order."""
    keys = strength_keys(hands, wheel)
    distinct = np.unique(keys)
    digits = (distinct[:, None] >> np.arange(20, -1, -4)) & 15
    digits[:, 1:] = ACE - digits[:, 1:]
    return (np.searchsorted(distinct, keys) + 1).astype("<u2"), digits.astype(np.uint8)


def triple_scores(five_card: Array, suited: bool) -> Array:
    """[three board ranks][two hole ranks], all of one suit or not; NO_SCORE if impossible."""
    triples, pairs = multisets(3), multisets(2)
    joined = np.hstack([triples.repeat(len(pairs), axis=0), np.tile(pairs, (len(triples), 1))])
    # Dealing suits in rotation keeps equal ranks apart and never makes a flush.
    suits = 0 if suited else np.arange(5) % 4
    hands = np.sort(4 * np.sort(joined, axis=1) + suits, axis=1)
    possible = np.diff(hands, axis=1).all(axis=1)
    scores = np.full(len(hands), NO_SCORE, dtype="<u2")
    scores[possible] = five_card[subset_index(hands[possible])]
    return scores.reshape(len(triples), len(pairs))


def fold(five_card: Array, suited: bool) -> Array:
    """[board ranks][two hole ranks]: the best over the board's triples, for 0 to 5 board cards."""
    by_triple = triple_scores(five_card, suited)
    parts = []
    for size in range(6):
        boards = multisets(size)
        best = np.full((len(boards), by_triple.shape[1]), NO_SCORE, dtype="<u2")
        for triple in combinations(range(size), 3):
            np.minimum(best, by_triple[subset_index(boards[:, triple] + np.arange(3))], out=best)
        parts.append(best)
    return np.concatenate(parts)


def low_table() -> Array:
    """[board's low ranks][hand's low ranks], as masks with the ace in bit 0."""
    masks = np.arange(256)
    table = np.full((256, 256), NO_LOW, dtype=np.uint8)
    # Lows compare from the top card down, which is the order of their masks.
    lows = [mask for mask in range(256) if mask.bit_count() == 5]
    for score, low in enumerate(lows, start=1):
        for pair in range(256):
            if pair.bit_count() == 2 and (pair & low) == pair:
                triple = low ^ pair
                cells = np.ix_((masks & triple) == triple, (masks & pair) == pair)
                table[cells] = np.minimum(table[cells], score)
    return table


def generate() -> Iterator[tuple[str, Array]]:
    hands = subsets(CARDS, 5)
    for rules, wheel in (("standard", True), ("no-wheel", False)):
        five_card, meanings = rank_hands(hands, wheel)
        yield f"five-card.{rules}.npy", five_card
        yield f"meanings.{rules}.npy", meanings
        yield f"unsuited.{rules}.npy", fold(five_card, suited=False)
        yield f"suited.{rules}.npy", fold(five_card, suited=True)
    yield "low.npy", low_table()


def read_manifest() -> dict[str, str]:
    lines = (FOLDER / MANIFEST).read_text(encoding="ascii").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def write_atomically(path: Path, content: bytes) -> None:
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def build(update_manifest: bool = False) -> list[str]:
    """Write the tables, provided that every file matches the manifest; return their names."""
    generated = {}
    for name, table in generate():
        buffer = io.BytesIO()
        np.save(buffer, np.ascontiguousarray(table))
        generated[name] = buffer.getvalue()
    committed = {p.name: p.read_bytes() for p in FOLDER.iterdir() if p.suffix in (".csv", ".u16")}
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in generated.items()}
    digests |= {name: hashlib.sha256(data).hexdigest() for name, data in committed.items()}
    if update_manifest:
        lines = [f"{digest}  {name}\n" for name, digest in sorted(digests.items())]
        write_atomically(FOLDER / MANIFEST, "".join(lines).encode())
    if differing := sorted({name for name, _ in digests.items() ^ read_manifest().items()}):
        sys.exit(
            f"Nothing was written: tables/{MANIFEST} disagrees on {', '.join(differing)}. "
            "Restore tables/ with git or, if the change is meant, pass --update-manifest."
        )
    for name, content in generated.items():
        write_atomically(FOLDER / name, content)
    return list(digests)


def get_build_hook() -> type:
    """Hatchling's entry point: build the tables and carry them inside the wheel."""
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class TablesHook(BuildHookInterface):  # type: ignore[misc]
        def initialize(self, version: str, build_data: dict[str, Any]) -> None:
            names = [*build(), MANIFEST]
            if version != "editable":  # an editable install reads tables/ in place
                carried = {str(FOLDER / name): f"omaha_fast/_data/{name}" for name in names}
                build_data["force_include"].update(carried)

    return TablesHook


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the lookup tables in tables/.")
    parser.add_argument("--update-manifest", action="store_true", help="accept changed tables")
    print(f"{len(build(parser.parse_args().update_manifest))} tables match the manifest")
