"""The tables that number the hands on each class of boards.

A hand is a set of ranks in each suit, from those that the board leaves. Each set is numbered among
those of its size. Hands run by their four sizes first. Then the sets' numbers are the digits of one
number, but alike suits of one size make a single digit: the number of their multiset.
"""

from functools import lru_cache
from itertools import groupby, product
from math import comb
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK_SIZE, MOST_CARDS, RANKS
from .._compile.arguments import Array, Ints
from .boards import SUIT_COUNT, BoardClasses, board_classes

SIZE_RADIX = MOST_CARDS + 1
SIZE_CODES = SIZE_RADIX**3  # the sizes of three suits settle that of the fourth

# How the hands with given sizes are numbered. The hand's place on its board is `start` plus, for
# each suit, `scale * MULTISET_TERM[order, the number of its set]`.
LAYOUT = np.dtype(
    [
        ("start", np.int32),
        ("scale", np.int32, SUIT_COUNT),
        ("order", np.int8, SUIT_COUNT),  # among the alike suits of its size, from 0
        ("leader", np.int8, SUIT_COUNT),  # the first of the suits that are like this one
    ],
    align=True,
)


class IndexTables(NamedTuple):
    """What `Indexer.data` holds. A shape is what the numbering needs to know of a board.

    Users' caches name this class, and do not open without it: never move or rename it.
    """

    hole_cards: int
    board_cards: int
    first_cards: int  # in the first round
    first_steps: Annotated[NDArray[np.int32], Array(np.int32)]
    turn_steps: Annotated[NDArray[np.int32], Array(np.int32, 2)]
    river_steps: Annotated[NDArray[np.int32], Array(np.int32, 2)]
    offsets: Ints  # [class]
    shapes: Annotated[NDArray[np.uint8], Array(np.uint8)]  # [class]
    layouts: Annotated[Any, Array(LAYOUT, 2)]  # [shape, code of the sizes]


@lru_cache(maxsize=4)  # a bot has an index for each street
def index_tables(rounds: tuple[int, ...], hole_cards: int) -> tuple[IndexTables, NDArray[np.uint8]]:
    """The tables, and one board of each class."""
    classes = board_classes(rounds)
    shapes, examples = _shapes(classes)
    layouts = np.zeros((len(examples), SIZE_CODES), dtype=LAYOUT)
    hands = np.zeros(len(examples), dtype=np.int64)
    for shape, example in enumerate(examples):
        board, leaders = int(classes.sets[example]), classes.leaders[example].tolist()
        hands[shape] = _fill_layouts(board, leaders, hole_cards, layouts[shape])
    offsets = np.zeros(len(shapes) + 1, dtype=np.int64)
    np.cumsum(hands[shapes], out=offsets[1:])
    unused = np.zeros((0, DECK_SIZE), dtype=np.int32)
    turn_steps, river_steps, *_ = (*classes.later_steps, unused, unused)
    steps = classes.first_steps, turn_steps, river_steps
    tables = IndexTables(hole_cards, sum(rounds), sum(rounds[:1]), *steps, offsets, shapes, layouts)
    return tables, classes.boards


def _shapes(classes: BoardClasses) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """Each class's shape, and a class of each. It is the suits' lengths, and which are alike."""
    codes = np.zeros(len(classes.sets), dtype=np.uint16)
    for suit in range(SUIT_COUNT):
        codes = SIZE_RADIX * codes + np.bitwise_count(classes.sets & (CLUBS << suit))
        codes = 2 * codes + (classes.leaders[:, suit] == suit)
    example_of = np.full(int(codes.max()) + 1, -1)
    example_of[codes] = np.arange(len(codes), dtype=np.int32)
    is_used = example_of >= 0
    return (np.cumsum(is_used) - 1).astype(np.uint8)[codes], example_of[is_used]


def _fill_layouts(board: int, leaders: list[int], hole_cards: int, layouts: NDArray[Any]) -> int:
    """Lay out the hands on one board, and return how many classes of them there are."""
    free_ranks = [len(RANKS) - (board & (CLUBS << suit)).bit_count() for suit in range(SUIT_COUNT)]
    hands = np.zeros(SIZE_CODES, dtype=np.int64)
    for code, three_sizes in enumerate(product(range(SIZE_RADIX), repeat=3)):
        sizes = [*three_sizes, hole_cards - sum(three_sizes)]
        kinds = list(zip(leaders, sizes, strict=True))
        if sizes[-1] < 0 or kinds != sorted(kinds):  # alike suits are put in order of size
            continue
        scale = 1
        for (leader, size), run in groupby(range(SUIT_COUNT), key=kinds.__getitem__):
            suits = list(run)
            layouts["scale"][code, suits] = scale
            layouts["order"][code, suits] = range(len(suits))
            scale *= comb(comb(free_ranks[leader], size) + len(suits) - 1, len(suits))
        hands[code] = scale
    layouts["leader"] = leaders
    layouts["start"] = np.cumsum(hands) - hands
    return int(hands.sum())
