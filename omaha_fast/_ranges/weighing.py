"""Turn a range's tree into a weight for every hand, by its set index.

A branch without weights is a bit array, as in matching.py: 2.5 MB for all six-card hands. Only
weights need a table, which holds each hand's place in the sorted list of those that can occur.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import DECK, DECK_SIZE, ids_of
from .._cards.indexes import all_sets, indexes_of
from .._lookup.game import Game
from .._made_hands.words import Masks, word_masks
from .matching import WORD_COUNTS, mark_pattern, matches
from .notation.syntax import Band, Hands, Item, Node, Patterns, Union, Word
from .starting import in_band, ranking_of

Bits = NDArray[np.int64]
PIECE = 1 << 18  # entries at a time, which bounds temporary arrays
REMEMBERED = 16  # bit arrays, so that a filter that follows many terms is worked out once


class Weights(NamedTuple):
    """A range has few distinct weights as a rule, and then a byte a hand is enough."""

    levels: NDArray[Any]  # by set index: 0, or a place in the palette, or without one the weight
    palette: NDArray[np.float64] | None


def pack_weights(weights_in: Callable[[slice], NDArray[np.float64]], hole_cards: int) -> Weights:
    """Weights from a function that gives those of a stretch of set indexes."""
    pieces = [slice(start, start + PIECE) for start in range(0, comb(DECK_SIZE, hole_cards), PIECE)]
    palette = np.zeros(1)
    for piece in pieces:
        palette = np.union1d(palette, weights_in(piece))
        if len(palette) > 256:
            return Weights(np.concatenate([weights_in(piece) for piece in pieces]), None)
    levels = [np.searchsorted(palette, weights_in(piece)).astype(np.uint8) for piece in pieces]
    return Weights(np.concatenate(levels), palette)


def weigh(node: Node, game: Game, board: int) -> Weights:
    weigher = _Weigher(node, game, board)
    return Weights(weigher.levels()[: comb(DECK_SIZE, game.hole_cards)], weigher.palette)


def weigh_hand(node: Node, game: Game, hand: int) -> float:
    """One hand's weight in a tree without words. No other hand is looked at."""
    weigher = _OneHandWeigher(node, game, hand)
    return float(weigher.palette[weigher.levels()[0]])


def _possible_weights(node: Node, scale: float) -> Iterator[Any]:
    if isinstance(node, Hands):
        yield node.weights * scale
    elif isinstance(node, Item | Union):
        if isinstance(node, Item):
            yield (scale := scale * node.weight)
        for branch in node.kept if isinstance(node, Item) else node.items:
            if branch.weighted:
                yield from _possible_weights(branch, scale)


def largest_first(nodes: Iterable[Node]) -> list[Node]:
    """In this order few arrays are in use at once, however deep the tree is."""
    return sorted(nodes, key=lambda node: -node.leaves)


def _mark_flags(flags: NDArray[np.bool_], bits: Bits) -> None:
    eights = np.packbits(flags, bitorder="little")
    bits.view(np.uint8)[: len(eights)] |= eights


class _Weigher:
    def __init__(self, tree: Node, game: Game, board: int) -> None:
        self.tree, self.game, self.board = tree, game, board
        weights = np.sort(np.hstack([0.0, 1.0, *_possible_weights(tree, 1)]))
        self.palette = weights[np.diff(weights, prepend=-1) > 0]  # `np.unique` is slow to load
        self.dtype = np.min_scalar_type(len(self.palette) - 1)
        self.recent: dict[Node, Bits] = {}
        self.masks: Masks | None = None

    def levels(self) -> NDArray[Any]:
        return self.table(self.tree, 1, ~self.no_hands()).reshape(-1)

    def listed(self, node: Hands) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The places of a list's hands in a bit array, and their weights."""
        return indexes_of(node.sets), node.weights

    def no_hands(self) -> Bits:
        return np.zeros(WORD_COUNTS[self.game.hole_cards], dtype=np.int64)

    def table(self, node: Node, scale: float, within: Bits) -> NDArray[Any]:
        """The levels of all hands, in a row for each word of a bit array."""
        table = np.zeros((len(within), 64), dtype=self.dtype)
        self.paint(node, scale, within, table)
        return table

    def paint(self, node: Node, scale: float, within: Bits, table: NDArray[Any]) -> None:
        """Raise the node's hands that are `within` to their weights, times `scale`."""
        plain = defaultdict(list)  # the items whose hands all weigh the same, by that weight
        for item in largest_first(node.items if isinstance(node, Union) else [node]):
            if not item.weighted:
                plain[scale].append(item)
            elif isinstance(item, Hands):
                indexes, weights = self.listed(item)
                inside = (within[indexes >> 6] >> (indexes & 63)) & 1
                np.maximum.at(table.reshape(-1), indexes, self.level(weights * scale * inside))
            elif not isinstance(item, Item):
                self.paint(item, scale, within, table)
            elif weighted := largest_first(term for term in item.kept if term.weighted):
                weight, inside = scale * item.weight, within & self.bits(item)
                if len(weighted) == 1:
                    self.paint(weighted[0], weight, inside, table)
                    continue
                least = self.table(weighted[0], weight, inside)
                for term in weighted[1:]:
                    np.minimum(least, self.table(term, weight, inside), out=least)
                np.maximum(table, least, out=table)
            else:
                plain[scale * item.weight].append(item)
        for weight, items in plain.items():
            bits = self.bits(Union(tuple(items))) & within
            words = np.flatnonzero(bits != 0)
            for start in range(0, len(words), PIECE // 64):
                rows = words[start : start + PIECE // 64]
                marks = np.unpackbits(bits[rows].view(np.uint8), bitorder="little").reshape(-1, 64)
                table[rows] = np.maximum(table[rows], marks * self.level(weight))

    def level(self, weights: Any) -> Any:
        return np.searchsorted(self.palette, weights).astype(self.dtype)

    def bits(self, node: Node) -> Bits:
        """The hands that have any weight in the node. The caller must not write to the result."""
        bits = self.recent.pop(node, None)
        if bits is None:
            self.mark(node, bits := self.no_hands())
        self.recent[node] = bits
        if len(self.recent) > REMEMBERED:
            del self.recent[next(iter(self.recent))]
        return bits

    def words(self) -> Masks:
        """By set index, the words that hold on the board. They are worked out once."""
        if self.masks is None:
            size, game = self.game.hole_cards, self.game._replace(hilo=True)  # for the low words
            self.masks = np.zeros(comb(DECK_SIZE, size), dtype=np.uint32)
            for top in ids_of(DECK & ~self.board):
                hands = all_sets(size - 1)[: comb(top, size - 1)] | (1 << top)
                self.masks[comb(top, size) :][: len(hands)] = word_masks(hands, self.board, game)
        return self.masks

    def mark(self, node: Node, bits: Bits) -> None:
        if isinstance(node, Patterns):
            for pattern in node.patterns:
                mark_pattern(pattern, self.game.hole_cards, bits)
        elif isinstance(node, Hands):
            indexes, weights = self.listed(node)
            indexes = indexes[weights > 0]
            np.bitwise_or.at(bits, indexes >> 6, 1 << (indexes & 63))
        elif isinstance(node, Band):
            _mark_flags(in_band(node.start, node.stop, self.game, node.seats), bits)
        elif isinstance(node, Word):
            _mark_flags((self.words() & node.mask) != 0, bits)
        elif isinstance(node, Union):
            for item in largest_first(node.items):
                self.mark(item, bits)
        elif isinstance(node, Item) and node.weight:
            common: Any = -1
            kept, removed = set(node.kept), set(node.removed)
            for term in largest_first(kept | removed):
                found = self.bits(term)
                common = common & found if term in kept else common
                common = common & ~found if term in removed else common
            bits |= common


class _OneHandWeigher(_Weigher):
    """Its bit arrays are one word, whose first bit stands for the hand."""

    def __init__(self, tree: Node, game: Game, hand: int) -> None:
        super().__init__(tree, game, board=0)
        self.hand = hand

    def listed(self, node: Hands) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        weights = node.weights[node.sets == self.hand]
        return np.zeros(len(weights), dtype=np.int64), weights

    def no_hands(self) -> Bits:
        return np.zeros(1, dtype=np.int64)

    def mark(self, node: Node, bits: Bits) -> None:
        if isinstance(node, Patterns):
            bits |= any(matches(pattern, self.hand) for pattern in node.patterns)
        elif isinstance(node, Band):
            _, percentile = ranking_of(np.array([self.hand]), self.game, node.seats)
            bits |= (node.start <= percentile) & (percentile < node.stop)
        else:
            super().mark(node, bits)
