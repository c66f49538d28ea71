"""Long columns of text, which are read in vectors, against a plain table of spellings."""

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of
from omaha_fast._inputs.compact_text import bounded_decoder, decode_packed

ROWS = 5003  # enough for vectors, and no whole number of them
SPELLINGS = {
    (ord(rank), ord(suit)): card
    for card in range(52)
    for rank in ("23456789TJQKA"[card // 4], "23456789tjqka"[card // 4])
    for suit in ("cdhs"[card % 4], "CDHS"[card % 4])
}


def test_every_two_bytes_are_their_card_or_are_refused():
    text, ids, found = np.frombuffer(bytearray(b"As" * 64), np.uint8), np.empty((64, 1), "u1"), {}
    for pair in np.ndindex(256, 256):
        text[10:12] = pair
        if decode_packed(text, ids):
            found[pair] = ids[5, 0]
    assert found == SPELLINGS


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize("row", [10, 2500, ROWS - 2])
def test_a_card_in_the_next_row_stays_there(kind, row):
    """The text as a whole is still two bytes a card. Only the bounds show the odd rows."""
    hole, board = of.deal(ROWS, seed=1, hole_cards=4, board_cards=4)
    texts = of.format_cards(board).tolist()
    texts[row : row + 2] = "2c3c4c", "2c3c4c5c6c"
    hole[row : row + 2] = of.parse_cards("AsKsAd2d")
    expected = of.evaluate(hole, [of.parse_cards(text).tolist() for text in texts])
    assert_array_equal(of.evaluate(hole[1:], pa.array(texts, kind)[1:]), expected[1:])


@pytest.mark.parametrize("bound", [np.int32, np.int64])
@pytest.mark.parametrize(("start", "fits"), [(-2, False), (0, True), (2, True), (4, False)])
def test_bounds_outside_the_text_are_not_followed(bound, start, fits):
    text = np.frombuffer(b"As" * 70, np.uint8)[2:132]
    bounds = start + 2 * np.arange(65, dtype=bound)
    assert bounded_decoder(bounds.itemsize)(text, bounds, np.empty((64, 1), np.uint8)) == fits


def test_bounds_need_not_be_aligned():
    hole, board = of.deal(ROWS, seed=1)
    _, bounds, text = pa.array(of.format_cards(hole).tolist()).buffers()
    shifted = pa.py_buffer(b"\0" + bounds.to_pybytes())[1:]
    column = pa.Array.from_buffers(pa.string(), ROWS, [None, shifted, text])
    assert_array_equal(of.evaluate(column, board), of.evaluate(hole, board))
