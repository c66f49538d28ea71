"""Vector loads escape numba's bounds checks, so these calls run beside memory that is forbidden."""

import ctypes
import mmap
import sys

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs mprotect")
SIZES = [1, 63, 64, 65, 1023, 1089, 4097, 70_001]


@pytest.fixture(params=["before", "after"])
def guarded(request):
    """Copy an array so that touching the byte before it, or the byte after it, is a crash."""

    def copy(array):
        page, pages = mmap.PAGESIZE, array.nbytes // mmap.PAGESIZE + 1
        memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * page), np.uint8)
        for guard in (memory[:page], memory[-page:]):
            address = ctypes.c_void_p(guard.ctypes.data)
            assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
        start = page if request.param == "before" else len(memory) - page - array.nbytes
        placed = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
        placed[...] = array
        return placed

    return copy


@pytest.mark.parametrize("hole_cards", [4, 5, 6])
@pytest.mark.parametrize("board_cards", [3, 4, 5])
def test_rows_of_ids(guarded, hole_cards, board_cards):
    for size in SIZES:
        dealt = of.deal(size, hole_cards=hole_cards, board_cards=board_cards, seed=size)
        hole, board = map(guarded, dealt)
        assert of.valid(hole, board).all()
        for call in (of.evaluate, of.evaluate_low):
            expected = call(*dealt)
            assert_array_equal(call(hole, board, out=guarded(0 * expected)), expected)


@pytest.mark.parametrize(("hole_cards", "board_cards"), [(4, 3), (5, 4), (6, 5)])
@pytest.mark.parametrize("players", [2, 7])
def test_seats_that_share_a_board(guarded, hole_cards, board_cards, players):
    for size in SIZES[:-1]:
        sizes = {"hole_cards": hole_cards, "board_cards": board_cards}
        hands, board = of.deal(size, players=players, seed=size, **sizes)
        for call in (of.evaluate, of.evaluate_low):
            expected = call(hands, board[:, None].repeat(players, axis=1))
            scores = call(guarded(hands), guarded(board)[:, None], out=guarded(0 * expected))
            assert_array_equal(scores, expected)


@pytest.mark.parametrize(("hole_cards", "board_cards"), [(4, 3), (5, 4), (6, 5)])
@pytest.mark.parametrize("single", [0, 1])
def test_one_side_for_all(guarded, hole_cards, board_cards, single):
    dealt = list(of.deal(200_000, hole_cards=hole_cards, board_cards=board_cards, seed=1))
    dealt[single] = of.parse_cards("As2s3s4h5h6h")[: dealt[single].shape[1]]
    dealt[1 - single] = dealt[1 - single][of.valid(*dealt)][: SIZES[-1]]
    expected = of.evaluate(*dealt)
    assert_array_equal(of.evaluate(*map(guarded, dealt), out=guarded(0 * expected)), expected)


def test_padded_rows(guarded):
    for size in SIZES:
        hole, board = of.deal(size, seed=size)
        board[::2, 3:] = of.NO_CARD
        expected = of.evaluate(hole, board, method="subsets")
        assert_array_equal(of.evaluate(guarded(hole), guarded(board)), expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_columns_of_one_array(guarded, dtype):
    for size in SIZES:
        dealt = of.deal(size, seed=size)
        both = guarded(np.hstack(dealt).astype(dtype))
        assert_array_equal(of.evaluate(both[:, :4], both[:, 4:]), of.evaluate(*dealt))


@pytest.mark.parametrize(("kind", "bound"), [(pa.string(), "i4"), (pa.large_string(), "i8")])
def test_columns_of_text(guarded, kind, bound):
    def column(ids):
        _, offsets, text = pa.array(of.format_cards(ids).tolist(), kind).buffers()
        parts = np.frombuffer(offsets, bound, len(ids) + 1), np.frombuffer(text, np.uint8)
        return pa.Array.from_buffers(
            kind, len(ids), [None, *map(pa.py_buffer, map(guarded, parts))]
        )

    for size in SIZES:
        dealt = of.deal(size, seed=size)
        assert_array_equal(of.evaluate(*map(column, dealt)), of.evaluate(*dealt))


@pytest.mark.parametrize("players", [2, 3, 9])
def test_tables_of_hands(guarded, players):
    for size in SIZES[:-1]:
        dealt = of.deal(size, players=players, seed=size)
        shown, expected = (of.showdown(*d, hilo=True) for d in (map(guarded, dealt), dealt))
        assert_array_equal(shown.shares, expected.shares)


REFILLED = """
import threading
from contextlib import suppress
from functools import partial
import numpy as np
import omaha_fast as of

legal = of.deal(70_000, seed=1)
other = [side[::-1].copy() for side in legal]
junk = [np.random.default_rng(0).integers(256, size=side.shape, dtype=np.uint8) for side in legal]
hole, board = (side.copy() for side in legal)
calls = [
    of.evaluate, of.evaluate_low, of.best_five, partial(of.best_five, low=True), of.valid,
    of.canonical, lambda hole, _: of.hand_index(hole), lambda *d: of.evaluate(*d, method="subsets"),
]
for call in calls:
    call(hole, board)

def refill():
    while not done.is_set():
        for source in (other, legal, junk, legal):
            hole[-500:], board[-500:] = (side[-500:] for side in source)

done = threading.Event()
refiller = threading.Thread(target=refill)
refiller.start()
try:
    for call in calls * 10:
        with suppress(of.CardError):
            call(hole, board)
finally:
    done.set()
refiller.join()
print("survived")
"""


def test_cards_that_another_thread_refills(python):
    assert python(REFILLED) == "survived"


@pytest.mark.parametrize("rivals", [1, 2, 3, 17, 30, 35])
def test_the_weights_and_values_of_a_fold(guarded, rivals):
    """These lists end inside runs of neighbours, where a vector would reach past them."""
    listed = of.all_hands()[[*range(-90, -30), *range(35)]]
    for hands in (listed, listed[:29], listed[:2]):
        node = of.Terminal("2c9s9h", hands, rivals=listed[:rivals])
        expected = node.fold(reach := np.arange(1.0, rivals + 1))
        assert_array_equal(node.fold(guarded(reach), out=guarded(0 * expected)), expected)
