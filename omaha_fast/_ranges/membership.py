"""Look up each deal's weight in a range, whose words go by that deal's own board."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import or_
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import ALL_LEGAL, ANY_BOARD, BOARD_SIZES, HOLE_SIZES
from .._cards.indexes import indexes_of
from .._cards.sets import Sets
from .._inputs.batch import CHUNK, Chunk, Deals
from .._inputs.faults import BOARD, HAND, refuse_sizes
from .._inputs.routing import Operand, route
from .._lookup.game import Game, read_game
from .._made_hands.words import Masks, deal_word_masks
from .._runtime.checks import check_flag
from .._runtime.errors import quoted
from .._scoring.batches import score_chunk
from .._types import CardBatch, Cards, FloatArray, OneSet, Rules
from .notation.syntax import Item, Node, Union, Word
from .range import Range, check_ordering, read_text, weights_at
from .weighing import largest_first, weigh, weigh_hand


@overload
def in_range(
    range: str | Range,
    hole: OneSet,
    board: OneSet | None = ...,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> float: ...
@overload
def in_range(
    range: str | Range,
    hole: CardBatch,
    board: Cards | None = ...,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> FloatArray: ...
@overload
def in_range(
    range: str | Range,
    hole: Cards,
    board: CardBatch,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> FloatArray: ...
@overload
def in_range(
    range: str | Range,
    hole: Cards,
    board: Cards | None = ...,
    *,
    hilo: bool = ...,
    rules: Rules = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> float | FloatArray: ...
def in_range(
    range: str | Range,
    hole: Cards,
    board: Cards | None = None,
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    threads: int | None = None,
    progress: bool = False,
) -> float | FloatArray:
    """Give each hand's weight in a range, or 0 if the hand is outside it.

    Parameters
    ----------
    range : str or Range
        The range. Text may use words such as `set+` and `wrap`, which go by each row's own board.
    hole : cards
        One hand or a batch, in any form that `evaluate` takes. With range text, a batch may mix
        hands of four, five and six cards.
    board : cards, optional
        One board or a batch, which broadcasts against `hole`. Words need three to five cards.
    hilo : bool, default False
        Whether percentages in the text order hands by their hi-lo equity.
    rules : {"standard", "no-wheel"}, default "standard"
        Whether A-2-3-4-5 is a straight, for the words.
    threads : int, optional
        The most threads to use. By default, one for each processor.
    progress : bool, default False
        Whether to show a progress bar.

    Returns
    -------
    float or numpy.ndarray
        A weight from 0 to 1 for one deal, or a `float64` array with the shape of the batch.

    Raises
    ------
    CardError
        If a row is not a legal deal, its hand is not of the size of a `Range`, or its board is
        too short for the words. The error names the row.
    RangeError
        If the text cannot be read.

    Examples
    --------
    >>> of.in_range("AA, KK@50", ["AsAh7c2d", "KsKh7c2d", "QsQh7c2d"])
    array([1. , 0.5, 0. ])
    >>> of.in_range("set+, wrap", "JdTd9c8c", ["Qs7d2h", "Qs9d2h"])
    array([0., 1.])
    """
    game = read_game(hilo, rules)
    if isinstance(range, Range):
        check_ordering(range, game)
    elif not isinstance(range, str):
        raise TypeError(f"a range is text or a Range, not {quoted(range)}")
    call = partial(_weights, range, game, check_flag("progress", progress))
    return route(call, [Operand(hole, HAND), Operand(board, BOARD)], [np.float64], threads)[0]


class DealFacts(NamedTuple):
    """All that a range can ask about each deal."""

    sizes: NDArray[np.uint8]  # of the hands
    indexes: NDArray[np.int32]
    words: Masks  # filled in only if the range has words
    only_hand: Sets  # filled in only if there is one deal


def _weights(
    held: str | Range, game: Game, progress: bool, hole: Any, board: Any, threads: int | None
) -> list[Any]:
    deals = Deals(hole, "" if board is None else board, ANY_BOARD)
    label = "Reading hands" if progress else None
    if isinstance(held, Range):
        if deals.hole.padded or deals.hole.ids.shape[-1] != held.hole_cards:
            refuse_sizes(deals.hole, deals.hole.sets(), HAND, [held.hole_cards])
        weights = weights_at(held, _read_rows(deals, 0, game, threads, label).indexes)
    else:
        sizes = _hand_sizes(deals)
        trees = {size: read_text(held, size, words=board is not None) for size in sizes}
        wanted = reduce(or_, (tree.words for tree in trees.values()), 0)
        if wanted:
            deals.board_sizes = BOARD_SIZES
        rows, weights = _read_rows(deals, wanted, game, threads, label), np.empty(deals.size)
        for size, tree in trees.items():
            these = rows.sizes == size if len(sizes) > 1 else slice(None)
            part = DealFacts(
                rows.sizes[these], rows.indexes[these], rows.words[these], rows.only_hand
            )
            weights[these] = _weights_in(tree, 1, part, game._replace(hole_cards=size))
    return [weights.reshape(deals.shape) if deals.shape else weights.item()]


def _hand_sizes(deals: Deals) -> list[int]:
    """The legal sizes of hand that occur."""
    found: Sequence[int] = deals.hole.ids.shape[-1:]
    if deals.hole.padded:
        found = np.unique(np.bitwise_count(deals.hole.sets())).tolist()
    return [size for size in found if size in HOLE_SIZES]


def _read_rows(
    deals: Deals, wanted: int, game: Game, threads: int | None, label: str | None
) -> DealFacts:
    """Check the deals, and work out the `wanted` words for each."""
    count = deals.size
    columns = np.empty(count, np.uint8), np.empty(count, np.int32), np.empty(count, np.uint32)
    rows = DealFacts(*columns, only_hand=np.zeros(1, np.int64))

    def work(chunk: Chunk) -> int:
        holes, boards = deals.sets(chunk)
        held, shown = np.bitwise_count(holes), np.bitwise_count(boards)
        legal = (held >= HOLE_SIZES[0]) & (held <= HOLE_SIZES[-1]) & ((holes & boards) == 0)
        legal &= (shown >= deals.board_sizes[0]) & (shown <= deals.board_sizes[-1])
        if not legal.all():  # a bad row's set has every bit, so it overlaps the other side
            return int(legal.argmin())
        rows.sizes[chunk.rows], rows.indexes[chunk.rows] = held, indexes_of(holes)
        if count == 1:
            rows.only_hand[:] = holes
        if not wanted:
            return ALL_LEGAL
        scores = np.empty(chunk.size, dtype=np.uint16)
        bad = score_chunk(deals, chunk, game, False, scores)
        rows.words[chunk.rows] = deal_word_masks(holes, boards, scores, wanted, game)
        return bad

    deals.run(work, threads, size=CHUNK, label=label)
    return rows


def _weights_in(node: Node, scale: float, rows: DealFacts, game: Game) -> NDArray[Any]:
    """Each row's weight in a branch, times `scale`. Weights of only 0 and 1 come as booleans."""
    if isinstance(node, Word):
        found = (rows.words & node.mask) != 0
        return found if scale == 1 else found * scale
    if isinstance(node, Union) and node.words:
        first, *others = _joining_plain(node.items, Union)
        found = _weights_in(first, scale, rows, game)
        for item in others:
            found = np.maximum(found, _weights_in(item, scale, rows, game))
        return found
    if isinstance(node, Item) and node.words:
        first, *others = _joining_plain(node.kept, lambda terms: Item(terms, (), 1))
        found = _weights_in(first, scale * node.weight, rows, game)
        for term in others:
            found = np.minimum(found, _weights_in(term, scale * node.weight, rows, game))
        if node.removed:
            found[_weights_in(Union(node.removed), 1, rows, game) != 0] = 0
        return found

    branch = node if scale == 1 else Item((node,), (), scale)
    if hand := rows.only_hand.item():
        return np.array([weigh_hand(branch, game, hand)])
    # A branch without words is the same on every board, so one table of all hands serves.
    levels, palette = weigh(branch, game, 0)
    found = levels[rows.indexes]
    return palette[found] if palette is not None and len(palette) > 2 else found != 0


def _joining_plain(nodes: Sequence[Node], join: Callable[[tuple[Node, ...]], Node]) -> list[Node]:
    """The nodes, with all that have no words joined into one, which needs only one table."""
    plain = tuple(node for node in nodes if not node.words)
    with_words = largest_first(node for node in nodes if node.words)
    return [*with_words, join(plain)] if plain else with_words
