"""No content of an array takes a kernel out of bounds. A failure here is a crash of the child."""

import sys

import pytest


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
def test_cards_at_the_very_ends_of_their_memory(python):
    code = """
import ctypes, mmap, numpy as np, pyarrow as pa, omaha_fast as of

def guarded(array, at_end):
    "A copy that touches a page which may not be read."
    page = mmap.PAGESIZE
    room = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    for start in (0, page + room):
        assert not ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + start), page, 0)
    start = page + (room - array.nbytes) * at_end
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy

def strings(bounds, text):
    buffers = [None, pa.py_buffer(np.int32(bounds)), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.string(), len(bounds) - 1, buffers)

for rows in (4096, 4097, 4127):
    hole, board = of.deal(rows, seed=1)
    text = of.format_cards(hole).astype("S8")
    for at_end in (False, True):
        both = guarded(np.hstack([board, hole]), at_end)
        wide = guarded(both.astype(np.int64), at_end)
        forms = [
            guarded(hole, at_end), both[:, 5:], wide[:, 5:], guarded(text, at_end),
            guarded(text.astype("S9"), at_end),
            strings(8 * np.arange(rows + 1), guarded(text, at_end).view(np.uint8)),
        ]
        for form in forms:
            assert of.valid(form, guarded(board, at_end)).all()
            assert (of.parse_cards(form) == hole).all()

        # Arrow's offsets, overwritten with ones that point outside the text.
        for wrong in (np.arange(rows + 1) * 8 + 64, np.arange(rows + 1) % 2 * 10**6):
            bounds = np.arange(rows + 1, dtype=np.int32) * 8
            column = strings(bounds, guarded(text, at_end).view(np.uint8))
            bounds[:] = wrong
            assert not of.valid(column, board).all()
print("done")
"""
    assert python(code) == "done"


def test_cards_that_another_thread_refills(python):
    code = """
import contextlib, sys, threading, numpy as np, omaha_fast as of

hands, board = of.deal(5000, players=2, seed=1)
text = of.format_cards(hands[:, 0]).astype("S9")
noise = np.random.default_rng(1).integers(0, 256, 50_000, dtype=np.uint8)
views = [array.reshape(-1).view(np.uint8) for array in (hands, board, text)]
fills = [(view, content) for view in views for content in (noise[: len(view)], view.copy())]
calls = [
    lambda: of.evaluate(text, board),
    lambda: of.evaluate(hands[:, 1], board),
    lambda: of.showdown(hands, board),
    lambda: of.hand_index(hands),
    lambda: of.format_cards(hands),
    lambda: of.valid(of.parse_cards(board), "AsKsQs"),
]
for call in calls:
    call()

def refill():
    while True:
        for view, content in fills:
            view[:] = content

sys.setswitchinterval(1e-5)
threading.Thread(target=refill, daemon=True).start()
for call in calls * 20:
    with contextlib.suppress(of.CardError):
        call()
print("done")
"""
    assert python(code) == "done"
